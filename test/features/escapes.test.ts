import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { failure, read, stored, suite } from "../support/suite.js"

const t = suite(2)

test("control characters are shown escaped in refusals and in the log", async () => {
  const directory = await t.project.create("odd")
  write(directory, { "a\x1b[2J\r\u009b.txt": "" })
  expect((await failure(t.project.remove(directory))).message).toContain(String.raw`a\x1b[2J\x0d\x9b.txt`)

  const project = await t.another({ options: { setup: String.raw`printf 'by-setup\302\233\n'` } })
  write(project.directory, { ".git/hooks/post-checkout": "#!/bin/sh\nprintf 'by-hook\\302\\233' >&2\n" })
  chmodSync(path.join(project.directory, ".git/hooks/post-checkout"), 0o755)
  await project.create("logged")
  await until(() => t.server.log.includes("setup: by-setup"))
  expect(t.server.log).toMatch(/by-hook\\+x9b[^]*by-setup\\+x9b/)
})

test("the agent is told a base only if it is a ref name or a commit", async () => {
  const { directory, slug, head } = await t.project.rpc("create", { name: "told" })
  const record = JSON.parse(read(stored(t.project, "worktrees", `${slug}.json`)))
  for (const base of ["HEAD^{/.|any words}", `any-words-g${head}`]) {
    write(stored(t.project, "worktrees"), { [`${slug}.json`]: JSON.stringify({ ...record, base }) })
    await t.model.run(t.project, directory)
    t.model.finish()
    expect(JSON.stringify(t.model.requests.at(-1).messages)).toContain("before you push). Work here")
  }
})
