import { describe, expect, test } from "bun:test"
import { Project, until } from "../../packages/testkit/index.js"
import { answer, config } from "../support/dev-server.js"
import { Inside } from "../support/inside.js"
import { alive, hosts, read, suite } from "../support/suite.js"

describe.each(hosts)("serve on OpenCode %d", (host) => {
  const t = suite(host, () => config)

  test("it ends with its server, and comes back when the worktree is next opened", async () => {
    const directory = await t.project.create("back")
    const { slug } = await t.project.event("created", directory)
    const { port } = JSON.parse(read(Inside.portFile(t.project, slug)))
    const pids = () => until(() => answer(port), { what: "the dev server" })
    const first = await pids()
    if (host === 2) {
      await t.model.run(t.project, directory)
      expect(JSON.stringify(t.model.requests.at(-1).messages[0])).toMatch(
        new RegExp(`running on port ${port}.*stash is shared`),
      )
      t.model.finish()
    }
    await t.server.kill()
    await until(() => !first.some(alive))
    await t.server.start()
    await Project.open(t.server, directory)
    const second = await pids()
    await t.project.remove(directory, { force: true })
    expect(second.map(alive)).toEqual([false, false])
  })
})
