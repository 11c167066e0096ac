import { describe, expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { session } from "../../support/model.js"
import { entries, hosts, read, startCommand, suite } from "../../support/suite.js"

describe.each(hosts)("events on OpenCode %d", (host) => {
  const t = suite(host)

  test("create, reset and remove each reach the stream, the bus and the SDK once, with the branch", async () => {
    t.probe.on("create.before", (draft) => void (draft.branch = "feat/once"))
    const directory = await t.project.create("once")
    await t.project.load(directory)
    await t.project.reset(directory)
    await t.project.remove(directory)

    const head = t.project.git("rev-parse", "HEAD")
    const slug = expect.stringMatching(/^once-[0-9a-f]{8}$/)
    const common = { projectID: t.project.id, name: "once", directory, branch: "feat/once", head, slug }
    const expected = {
      created: { ...common, info: { name: "once", branch: "feat/once", directory } },
      reset: { ...common, previousHead: head, snapshot: null },
      removed: { ...common, reason: "removed", snapshot: null },
    }
    await Promise.all([
      t.project.event("removed", directory),
      t.probe.next("removed", directory),
      t.probe.next("bus:worktree.removed", directory),
    ])
    for (const [name, payload] of Object.entries(expected)) {
      expect(t.project.events(name, directory)).toEqual([payload])
      expect(t.probe.seen(name, directory)).toMatchObject([{ instance: t.project.directory, input: payload }])
      const onBus = t.probe
        .seen(`bus:worktree.${name}`, directory)
        .filter((call) => call.instance === t.project.directory)
      expect(onBus.map((call) => call.input)).toEqual([payload])
    }
  })

  test("created comes after the row and before the start command; removed after directory, entry and row", async () => {
    const project = await t.another()
    const gate = path.join(t.server.sandbox.folder("gate"), "open")
    await startCommand(
      project,
      `until [ -e ${gate} ]; do sleep 0.02; done; echo "$OPENCODE_WORKTREE_PATH" > ${gate}.ran`,
    )
    const creating = project.create("ordered")
    const { directory } = await until(() => project.events("created")[0])
    expect(await project.rows()).toEqual([directory])
    write(path.dirname(gate), { open: "" })
    await creating
    await until(() => existsSync(`${gate}.ran`) && read(`${gate}.ran`) === `${directory}\n`)

    const seen = Promise.withResolvers()
    t.probe.on("removed", async () => seen.resolve([existsSync(directory), entries(project), await project.rows()]))
    await project.remove(directory)
    expect(await seen.promise).toEqual([false, [], []])
  })

  test("an own handler runs in the worktree's instances and not in a sibling's", async () => {
    const [directory, sibling] = [await t.project.create("own"), await t.project.create("own")]
    expect(sibling).toBe(`${directory}-2`)
    await Promise.all([t.project.load(directory), t.project.load(sibling)])
    await t.project.reset(directory)
    await Promise.all([t.probe.next("own:reset", directory), t.probe.next("reset", directory)])
    expect(t.probe.seen("own:reset", directory).map((call) => call.instance)).toEqual([directory])
  })

  test("onEvent gets the host's events of its own instance", async () => {
    const directory = await t.project.create("listening")
    await t.project.load(directory)
    const ids = [await session(t.project, directory), await session(t.project, t.project.directory)]
    const heard = (id) =>
      t.probe.calls.filter((call) => call.input.type === "session.created" && JSON.stringify(call).includes(id))
    await until(() => ids.every((id) => heard(id).length > 0))
    expect(ids.map((id) => heard(id).map((call) => call.instance))).toEqual([[directory], [t.project.directory]])
  })

  test("a handler that throws is logged, and the next event still arrives", async () => {
    t.probe.on("created", () => Promise.reject(new Error("handler broke")))
    const directory = await t.project.create("throws")
    await t.project.remove(directory)
    await t.probe.next("removed", directory)
    await until(() => /of probe failed.*handler broke/.test(t.server.log))
  })

  test("removing a worktree that was deleted by hand publishes its renamed branch, and frees the name", async () => {
    t.probe.on("create.before", (draft) => void (draft.branch = "before"))
    const directory = await t.project.create("by-hand")
    t.git(directory, "branch", "-m", "after")
    rmSync(directory, { recursive: true })
    await t.project.remove(directory)
    expect(await t.project.event("removed", directory)).toMatchObject({ branch: "after", reason: "pruned" })
    expect([...entries(t.project), ...(await t.project.rows())]).not.toContain(directory)
    expect(await t.project.create("by-hand")).toBe(directory)
  })
})
