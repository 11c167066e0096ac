import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { refusal } from "../../support/suite.js"

const t = engine()

test("control characters are shown escaped in refusals and in the log", async () => {
  const directory = await t.project.create("odd")
  write(directory, { "a\x1b[2J\r\u009b.txt": "" })
  expect(await refusal(t.project.remove(directory), "dirty")).toContain(String.raw`a\x1b[2J\x0d\x9b.txt`)

  const project = await t.another({ options: { setup: String.raw`printf 'by-setup\302\233\n'` } })
  write(project.directory, { ".git/hooks/post-checkout": "#!/bin/sh\nprintf 'by-hook\\302\\233' >&2\n" })
  chmodSync(path.join(project.directory, ".git/hooks/post-checkout"), 0o755)
  await project.create("logged")
  await until(() => t.log.includes("setup: by-setup"))
  expect(t.log).toMatch(/by-hook\\+x9b[^]*by-setup\\+x9b/)
})
