import { describe, expect, test } from "bun:test"
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { Inside } from "../support/inside.js"
import { base, identify, lines, task } from "../support/landing.js"
import { mcp } from "../support/mcp.js"
import { alive, failure, list, read } from "../support/suite.js"
import { windows } from "./support.js"

const t = windows()
const files = {
  ...base,
  ".worktreeinclude": "\ufeff.env\r\nconfig\\local.json\r\n",
  ".gitignore": ".env\nconfig/\nnode_modules/\n",
}

describe("a removal while an MCP server works in the worktree", () => {
  async function running(options) {
    const child = mcp(t.server)
    const project = await t.server.project({ options, config: child.config })
    const directory = await project.create("one")
    return { project, directory, pid: await child.start(directory) }
  }

  test("fails half-way on stock, and leaves a row that cannot be removed", async () => {
    const { project, directory, pid } = await running(false)
    await failure(project.remove(directory, { force: true }))
    expect([list(directory), existsSync(directory), alive(pid)]).toEqual([[], true, true])
    await failure(project.remove(directory, { force: true }))
    expect(await project.rows()).toEqual([directory])
    process.kill(pid)
  })

  test("succeeds with the plugin", async () => {
    const { project, directory, pid } = await running({})
    await project.remove(directory)
    expect([existsSync(directory), alive(pid), await project.rows()]).toEqual([false, false, []])
    await until(() => Inside.trash(project).length === 0, { seconds: 60 })
  })
})

test("create provisions; a forced removal and a reset save work, which restore brings back", async () => {
  const project = await t.server.project({ files, options: { branch: "feat/{name}" } })
  write(project.directory, { ".env": "secret", "config/local.json": "{}" })
  const directory = await project.create("späti")
  expect((await project.event("created", directory)).branch).toBe("feat/späti")
  expect([read(directory, ".env"), read(directory, "config/local.json")]).toEqual(["secret", "{}"])

  t.sandbox.commit(directory, { "committed.txt": "committed" })
  write(directory, { "a.txt": "edited\r\n", "sub/nöte.txt": "note", ".env": "changed", "node_modules/x/i.js": "" })
  t.git(directory, "init", "--quiet", "node_modules/clone")
  t.sandbox.commit(path.join(directory, "node_modules/clone"), { "read-only-objects": "" })
  const work = () => ["committed.txt", "a.txt", "sub/nöte.txt", ".env"].map((name) => read(directory, name))
  const before = work()
  expect((await failure(project.remove(directory))).forceRequired).toBe(true)
  await project.remove(directory, { force: true })
  await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
  expect(work()).toEqual(before)

  const { snapshot } = await project.rpc("reset", { directory })
  expect([t.git(directory, "status", "--short"), read(directory, "a.txt"), read(directory, ".env")]).toEqual([
    "",
    lines(),
    "secret",
  ])
  expect(read((await project.rpc("restore", { id: snapshot })).directory, "sub/nöte.txt")).toBe("note")
  const ids = (await project.rpc("snapshots")).snapshots.map(({ id }) => id)
  expect(ids).toHaveLength(2)
  for (const id of ids) await project.rpc("discard", { id })
  await until(() => Inside.trash(project).length === 0, { seconds: 60 })
  // Each operation's journal stays, for the history.
  const operations = list(Inside.snapshotsFolder(project))
  expect(operations).toEqual(expect.arrayContaining(ids))
  expect(operations.flatMap((id) => Inside.traces(project, id))).toEqual([])
  expect((await project.rpc("status")).problems).toEqual([])
})

const drive = process.env.OPENCODE_TEST_OTHER_DRIVE
test.if(!!drive)("the work of a worktree on another drive is carried to the repository", async () => {
  const project = await t.server.project()
  const parent = mkdtempSync(path.join(drive, "worktrees-"))
  const directory = await project.create("far", { directory: parent })
  write(directory, { "top.txt": "top", "süb/inner.txt": "inner" })
  const { snapshot } = await project.rpc("remove", { directory, force: true })
  await until(() => Inside.unfinished(project).length === 0, { seconds: 60 })
  const kept = Inside.snapshotFiles(project, snapshot)
  expect([list(parent), read(kept, "top.txt"), read(kept, "süb/inner.txt")]).toEqual([[], "top", "inner"])
})

test("refresh prunes a worktree that was deleted, and a path may be spelled in any case", async () => {
  const project = await t.server.project()
  const [gone, other] = [await project.create("gone"), await project.create("other")]
  rmSync(gone, { recursive: true })
  await project.refresh()
  expect((await project.event("removed", gone)).reason).toBe("pruned")
  await project.remove(other.toUpperCase().replaceAll("\\", "/"))
  expect(await project.rows()).toEqual([])
})

test("update, handoff and land, with a check", async () => {
  const project = identify(await t.server.project({ files, options: { check: "type new.txt" } }))
  const directory = await task(project, "task", { "new.txt": "new" })
  write(directory, { "a.txt": lines([1, "task"]) })
  t.sandbox.commit(project.directory, { "a.txt": lines([15, "main"]) })
  write(project.directory, { "b.txt": "mine" })
  await project.rpc("update", { directory })
  expect((await project.rpc("handoff", { directory })).files).toEqual(["a.txt", "new.txt"])
  await project.rpc("land", { directory })
  expect([project.git("status", "--short"), read(project.directory, "a.txt")]).toEqual([
    " M b.txt",
    lines([1, "task"], [15, "main"]),
  ])
  expect(list(path.dirname(directory))).toEqual([])
})

describe("a folder that another program holds", () => {
  test("is refused, whole, with the program's name; and removed if it lets go meanwhile", async () => {
    const project = await t.server.project({ options: { stopProcesses: true } })
    const directory = await project.create("held")
    const holder = await t.hold(directory)
    const { body, message } = await failure(project.rpc("remove", { directory }))
    expect([body.data.reason, message]).toEqual(["held", expect.stringContaining(`bun.exe (${holder.pid})`)])
    expect([t.git(directory, "status", "--short"), alive(holder.pid)]).toEqual(["", true])

    const removal = project.remove(directory)
    await until(() => existsSync(path.join(project.directory, ".git/worktrees/held/locked")), { seconds: 60 })
    await holder[Symbol.asyncDispose]()
    await removal
    expect(existsSync(directory)).toBe(false)
  })

  test("stops a reset with nothing changed", async () => {
    const project = await t.server.project({ files })
    const directory = await project.create("reset")
    write(directory, { ".env": "mine", "config/local.json": "mine" })
    await using holder = await t.hold(path.join(directory, "config"))
    expect((await failure(project.reset(directory))).message).toContain(`bun.exe (${holder.pid})`)
    expect([read(directory, ".env"), read(directory, "config/local.json")]).toEqual(["mine", "mine"])
  })

  test("is named when it is an empty leftover", async () => {
    const project = await t.server.project()
    const directory = await project.create("leftover")
    rmSync(directory, { recursive: true })
    mkdirSync(directory)
    await using holder = await t.hold(directory)
    expect((await failure(project.remove(directory))).message).toContain(`working there: bun.exe (${holder.pid})`)
  })
})
