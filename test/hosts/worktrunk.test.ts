import { describe, expect, test } from "bun:test"
import path from "node:path"
import { until } from "../../packages/testkit/index.js"
import { Inside } from "../support/inside.js"
import { hosts, suite } from "../support/suite.js"

describe.each(hosts)("worktrunk's marker on OpenCode %d", (host) => {
  const t = suite(host, () => ({ options: { worktrunk: true, branch: "wt/{name}" }, files: { "src/a": "" } }))
  const raw = (name, project = t.project) => project.git("config", "--default", "", `worktrunk.state.wt/${name}.marker`)
  const shows = (name, marker) =>
    until(() => (raw(name) && JSON.parse(raw(name)).marker) === marker, { what: `the marker "${marker}"` })
  const dispose = (directory) =>
    t.server.request(...(host === 2 ? ["DELETE", "/api/debug/location"] : ["POST", "/instance/dispose"]), { directory })
  const idle = (id) =>
    until(() =>
      t.server.events.some(
        (event) => /session\.(idle|execution\.succeeded)/.test(event.type) && event.data.sessionID === id,
      ),
    )

  test("working while any session runs, waiting when all are idle, and gone with the worktree", async () => {
    const directory = await t.project.create("two")
    const first = await t.model.run(t.project, directory)
    await t.model.run(t.project, path.join(directory, "src"))
    await shows("two", "🤖")
    expect(JSON.parse(raw("two"))).toEqual({ marker: "🤖", set_at: expect.closeTo(Date.now() / 1000, -2.5) })
    t.model.finish(1)
    await idle(first)
    await dispose(directory)
    await t.probe.next("cleanup", directory)
    await shows("two", "🤖")
    t.model.finish()
    await shows("two", "💬")
    await t.project.remove(directory)
    expect([raw("two"), Inside.markers(t.project)]).toEqual(["", []])
  })

  test("after idle followed at once by shutdown, the last write is the clear", async () => {
    const directory = await t.project.create("quick")
    const id = await t.model.run(t.project, directory)
    await shows("quick", "🤖")
    t.model.finish()
    await idle(id)
    await dispose(directory)
    // The note of a loaded worktree is the last thing that the plugin lets go of.
    await until(() => Inside.presence(t.project).length === 0)
    expect(raw("quick")).toBe("")
  })

  if (host === 2)
    test("a session that is moved while it runs no longer counts where it was", async () => {
      const [from, to] = [await t.project.create("from"), await t.project.create("to")]
      const id = await t.model.run(t.project, from)
      await shows("from", "🤖")
      await t.server.request("POST", `/api/session/${id}/move`, { body: { directory: to } })
      t.model.finish()
      await shows("from", "💬")
      for (const directory of [from, to]) await t.project.remove(directory, { force: true })
    })

  test("a marker that the user set, before or meanwhile, is never touched", async () => {
    const mine = '{"marker":"🚧","set_at":1}'
    const [before, meanwhile] = [await t.project.create("before"), await t.project.create("meanwhile")]
    t.project.git("config", "worktrunk.state.wt/before.marker", mine)
    await t.model.run(t.project, before)
    await t.model.run(t.project, meanwhile)
    await shows("meanwhile", "🤖")
    t.project.git("config", "worktrunk.state.wt/meanwhile.marker", mine)
    for (const directory of [before, meanwhile]) await t.project.remove(directory, { force: true })
    expect([raw("before"), raw("meanwhile")]).toEqual([mine, mine])
  })

  test("the primary checkout's option decides, not the worktree's copy", async () => {
    const project = await t.another({ options: { branch: "wt/{name}" } })
    const directory = await project.create("off")
    t.commit(directory, { "opencode.json": await Bun.file(path.join(t.project.directory, "opencode.json")).text() })
    await dispose(directory)
    const id = await t.model.run(project, directory)
    t.model.finish()
    await idle(id)
    expect([raw("off", project), Inside.markers(project)]).toEqual(["", []])
  })

  test("a marker that a killed server left is cleared at the next start", async () => {
    const id = await t.model.run(t.project, await t.project.create("killed"))
    t.model.finish()
    await Promise.all([idle(id), shows("killed", "💬")])
    await t.server.kill()
    await t.server.start()
    expect(raw("killed")).not.toBe("")
    await t.project.load(t.project.directory)
    await shows("killed", "")
  })
})
