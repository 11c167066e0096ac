import { describe, expect, test } from "bun:test"
import { Project, until } from "../../packages/testkit/index.js"
import { answer, config } from "../support/dev-server.js"
import { Inside } from "../support/inside.js"
import { alive, hosts, pty, read, suite } from "../support/suite.js"

describe.each(hosts)("serve on OpenCode %d", (host) => {
  const t = suite(host, () => config)

  test("it ends with its server, and comes back when the worktree is next used", async () => {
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
    const idle = await t.project.create("idle")
    const other = JSON.parse(read(Inside.portFile(t.project, (await t.project.event("created", idle)).slug))).port
    first.push(...(await until(() => answer(other))))
    await t.server.kill()
    await until(() => !first.some(alive))
    await t.server.start()
    for (const opened of [idle, directory]) await Project.open(t.server, opened)
    await t.model.run(t.project, directory)
    const second = await pids()
    expect(await answer(other)).toBeFalsy()
    await pty(t.server, idle)
    await until(() => answer(other), { what: "the dev server that a terminal starts" })
    t.model.finish()
    await t.project.remove(directory, { force: true })
    expect(second.map(alive)).toEqual([false, false])
  })
})
