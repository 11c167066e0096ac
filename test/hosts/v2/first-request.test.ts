import { expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import { lifecycle, startServer, until } from "../../../packages/testkit/index.js"
import { plugin } from "../../support/probe.js"
import { entries, failure, locations, suite } from "../../support/suite.js"

const t = suite(2)

async function restart() {
  await t.server.kill("SIGTERM")
  await t.server.start()
  t.probe.clear()
}

test("the first request to a new server: create", async () => {
  await restart()
  t.probe.on("create.before", (draft) => void (draft.branch = draft.name))
  const directory = await t.project.create("feat/first")
  expect(await t.project.event("created", directory)).toMatchObject({ name: "feat-first", branch: "feat/first" })
  expect(await t.project.rows()).toContain(directory)
})

test("the first request to a new server: a name that leaves the parent", async () => {
  await restart()
  const before = entries(t.project)
  expect((await failure(t.project.create("../out"))).message).toContain("would leave the parent")
  expect(entries(t.project)).toEqual(before)
})

test("the first request to a new server: remove", async () => {
  const directory = await t.project.create("doomed")
  t.commit(directory, { "work.txt": "" })
  await restart()
  await t.project.remove(directory)
  expect((await t.project.event("removed", directory)).snapshot).toBeString()
  expect([t.probe.seen("remove.before", directory).length, existsSync(directory)]).toEqual([1, false])
})

test("the first request to a new server: refresh", async () => {
  const directory = await t.project.create("pruned")
  rmSync(directory, { recursive: true })
  await restart()
  await t.project.refresh()
  expect(entries(t.project)).not.toContain(directory)
  expect((await t.project.event("removed", directory)).reason).toBe("pruned")
})

test.each(["route", "RPC"])(
  "another project's plugin, not a request, is the first to load ours: %s",
  async (through) => {
    await restart()
    const { directory: elsewhere } = await t.another({ options: false })
    const input = { method: "refresh", input: { projectID: t.project.id } }
    await t.server.request("POST", "/api/rpc/probe/call", { directory: elsewhere, body: { input } })
    expect(await locations(t.server)).toContain(t.project.directory)
    const directory = through === "RPC" ? (await t.project.rpc("create")).directory : await t.project.create()
    await t.project.event("created", directory)
    expect(t.probe.seen("create.after", directory)).toHaveLength(1)
  },
)

test("a patch whose seam is missing stays off, and the log and status say why", async () => {
  expect(Object.values((await t.project.rpc("status")).patches).every((patch) => patch.applied)).toBe(true)

  await using server = await startServer()
  const older = plugin(
    server.sandbox,
    `import { Fiber } from "effect"
     export default { id: "older-host", effect: (ctx) => ctx.worktree.transform(() => {
       delete Fiber.getCurrent().context.mapUnsafe.get("@opencode/PersistentPty").remove
     }) }`,
  )
  const project = await server.project({ options: false, plugins: [older, lifecycle] })
  const off = { applied: false, reason: "this OpenCode has no PersistentPty.remove" }
  expect(await project.rpc("status")).toMatchObject({
    version: expect.stringMatching(/^2\./),
    patches: {
      create: { applied: true },
      reset: { applied: true },
      remove: { applied: true },
      eviction: off,
      refresh: off,
    },
  })
  await until(() => server.log.includes(`eviction patch is off: ${off.reason}`))
  const directory = await project.create("half")
  server.sandbox.commit(directory, { "work.txt": "work" })
  await project.remove(directory)
  expect([existsSync(directory), (await project.event("removed", directory)).snapshot]).toEqual([
    false,
    expect.any(String),
  ])
})
