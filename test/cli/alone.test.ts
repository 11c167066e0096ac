import { afterAll, expect, test } from "bun:test"
import { existsSync, renameSync, rmSync } from "node:fs"
import path from "node:path"
import { WorktreeRpc } from "../../packages/sdk/rpc.js"
import { Sandbox, write } from "../../packages/testkit/index.js"
import { command } from "../support/command.js"
import { files } from "../support/state.js"
import { list, read } from "../support/suite.js"

// The command with no OpenCode running.

const sandbox = new Sandbox()
const cli = command(sandbox)
const project = (options = {}, more = {}) =>
  sandbox.repository({
    "a.txt": "a\n",
    ".gitignore": "made\n",
    ".opencode/worktree-lifecycle.json": JSON.stringify(options),
    ...more,
  })
afterAll(() => sandbox.remove())

test("a task is made, shown, landed from inside, and taken back", async () => {
  const primary = project({ check: "echo checking $OPENCODE_WORKTREE_NAME" })
  const { directory } = await cli.json(primary, "new", "login")
  write(directory, { "src/new.txt": "hello\n", ".env.local": "TOKEN=1\n" })
  expect((await cli(primary, "path", "login")).out).toBe(`${directory}\n`)
  expect((await cli(directory, "list")).out).toMatch(/^\* +login +ready /m)
  expect(await cli(primary, "diff", "login")).toMatchObject({
    out: expect.stringContaining("+hello"),
    err: expect.stringContaining(".env.local"),
  })

  const refused = await cli(directory, "land", "--json")
  expect([refused.code, JSON.parse(refused.out).error]).toMatchObject([1, { reason: "review", files: [".env.local"] }])
  write(directory, { ".gitignore": "made\n.env.local\n" })
  const landed = await cli(path.join(directory, "src"), "land", "-m", "Add it")
  expect(landed.err).toContain(`cd ${primary}/src`)
  expect(landed).toMatchObject({
    code: 0,
    out: expect.stringContaining("A src/new.txt"),
    err: expect.stringContaining("  checking login\n"),
  })
  expect([sandbox.git(primary, "log", "-1", "--format=%s"), existsSync(directory)]).toEqual(["Add it", false])

  const history = WorktreeRpc.methods.history.output.parse(await cli.json(primary, "history"))
  expect(history.operations[0]).toMatchObject({ kind: "land", undoable: true })
  expect((await cli(primary, "undo")).out).toContain("Undid the land of login")
  expect([read(directory, ".env.local"), existsSync(path.join(primary, "src"))]).toEqual(["TOKEN=1\n", false])
})

test("a conflict with another branch than the base names that branch in its advice", async () => {
  const primary = project()
  const { directory } = await cli.json(primary, "new", "task")
  sandbox.commit(directory, { "a.txt": "mine\n" })
  sandbox.git(primary, "switch", "--quiet", "--create", "release")
  sandbox.commit(primary, { "a.txt": "theirs\n" })
  for (const words of ["update --onto release", "land --into release"])
    expect((await cli(directory, ...words.split(" "))).err).toContain("update --onto release --resolve")
})

test("update, handoff, remove, restore and cleanup", async () => {
  const primary = project()
  const { directory } = await cli.json(primary, "new", "task")
  write(directory, { "a.txt": "mine\n" })
  expect((await cli.json(directory, "handoff")).files).toEqual(["a.txt"])
  await cli.json(directory, "undo")
  sandbox.commit(primary, { "a.txt": "theirs\n" })
  expect(await cli(primary, "update", "task")).toMatchObject({
    code: 1,
    err: expect.stringContaining("opencode-worktree update task --resolve"),
  })
  expect(await cli(primary, "remove", "task")).toMatchObject({
    code: 1,
    err: expect.stringContaining("remove task --force"),
  })
  await cli.json(primary, "remove", "task", "--force")
  await cli.json(primary, "restore", "task")
  expect(read(directory, "a.txt")).toBe("mine\n")
  sandbox.commit(directory, { "a.txt": "theirs\n" })
  expect((await cli.json(directory, "cleanup")).removed).toEqual([])
  expect((await cli.json(primary, "cleanup")).removed).toEqual([directory])
  await cli.json(primary, "remove", (await cli.json(primary, "new", "later")).name)
  expect(await cli(primary, "restore")).toMatchObject({ code: 1, err: expect.stringContaining("later went last") })
})

test("restore without a name makes no second copy of a worktree that an undo has brought back", async () => {
  const primary = project()
  const { directory } = await cli.json(primary, "new", "task")
  sandbox.commit(directory, { "a.txt": "mine\n" })
  await cli.json(primary, "remove", "task", "--force")
  await cli.json(primary, "undo")
  expect(await cli(primary, "restore")).toMatchObject({ code: 1, err: expect.stringContaining("is back already") })
})

test("restore brings back the commits of a worktree whose folder was just deleted by hand", async () => {
  const primary = project()
  const { directory } = await cli.json(primary, "new", "task")
  sandbox.git(directory, "switch", "--quiet", "--detach")
  sandbox.commit(directory, { "a.txt": "mine\n" })
  rmSync(directory, { recursive: true })
  await cli.json(primary, "restore")
  expect(read(directory, "a.txt")).toBe("mine\n")
})

test("update says whether it has changed anything", async () => {
  const primary = project()
  await cli.json(primary, "new", "task")
  sandbox.commit(primary, { "a.txt": "theirs\n" })
  expect((await cli(primary, "update", "task")).out).toMatch(/^Updated task from its base\.\nTo take that back: /)
  expect((await cli(primary, "update", "task")).out.trim()).toBe("task is up to date already.")
})

test("handoff says whether it has changed anything", async () => {
  const primary = project()
  const { directory } = await cli.json(primary, "new", "task")
  sandbox.commit(directory, { "a.txt": "mine\n" })
  expect((await cli(primary, "handoff", "task")).out).toContain("To take that back: ")
  expect((await cli(primary, "handoff", "task")).out.trim()).toBe("task has nothing that the primary checkout lacks.")
})

test("Ctrl+C during the check rolls the land back", async () => {
  const primary = project({ check: "echo begun; sleep 600" })
  const { directory } = await cli.json(primary, "new", "slow")
  write(directory, { "b.txt": "b\n" })
  const tip = sandbox.commit(primary, { "c.txt": "c\n" })
  const before = files(directory)
  const land = cli(directory, "land")
  await land.see("  begun")
  land.interrupt()
  expect(await land).toMatchObject({ code: 1, err: expect.stringContaining("It was cancelled") })
  expect([files(directory), sandbox.git(primary, "rev-parse", "main")]).toEqual([before, tip])
})

test("it finishes its background work, and says that it starts no dev server", async () => {
  const primary = project({
    prepare: "sleep 0.3; echo yes > made",
    serve: "sleep 600",
  })
  const first = await cli(primary, "new", "one", "--json")
  const { directory } = JSON.parse(first.out)
  expect([read(directory, "made"), first.err]).toEqual(["yes\n", expect.stringContaining("dev server was not started")])
  expect((await cli(primary, "serve", "one")).code).toBe(1)
  write(primary, {
    ".opencode/worktree-lifecycle.json": JSON.stringify({ afterRemove: "sleep 0.3; touch made", keep: 1 }),
  })
  await cli.json(primary, "new", "two")
  expect([existsSync(directory), existsSync(path.join(primary, "made"))]).toEqual([false, true])
  expect(list(path.join(primary, ".git/opencode-worktree/trash"))).toEqual([])
})

test("a prepare that fails is a refusal that keeps the worktree", async () => {
  const primary = project({ prepare: "echo no network; exit 3" })
  expect(await cli(primary, "new", "x")).toMatchObject({
    code: 1,
    err: expect.stringMatching(/no network.*is there, but is not ready/s),
  })
  expect((await cli.json(primary, "list")).worktrees).toMatchObject([{ name: "x", state: "failed" }])
})

test("the plugin's entry and OpenCode's folder for worktrees count, and a file that cannot be read stops it", async () => {
  const config = {
    plugins: [{ package: "opencode-worktree-lifecycle", options: { check: "exit {env:CODE}" } }],
    worktree: { directory: "../own-trees" },
  }
  const primary = project({}, { "opencode.jsonc": `\ufeff// Ours\r\n${JSON.stringify(config)}` })
  const { directory } = await cli.json(primary, "new", "x")
  expect(directory).toBe(path.join(sandbox.root, "own-trees/x"))
  write(directory, { "b.txt": "" })
  expect(await command(sandbox, { CODE: "7" })(directory, "land")).toMatchObject({
    code: 1,
    err: expect.stringContaining("`exit 7`"),
  })
  write(primary, { "opencode.jsonc": "{ plugins" })
  expect(await cli(directory, "land")).toMatchObject({
    code: 1,
    err: expect.stringContaining("opencode.jsonc cannot be read"),
  })
})

test.each([
  [["lnad"], 2, "Did you mean land?"],
  [["land"], 2, "Name one"],
  [["land", "a", "b"], 2, "too many arguments"],
  [["remove", ""], 2, "empty"],
  [["new", "--pr", "x"], 2, "whole number"],
  [["land", "nobody"], 1, '"nobody"'],
  [["list", "-C", "/"], 1, "not in a git repository"],
])("%p exits with %d", async (args, code, words) => {
  expect(await cli(project(), ...args)).toEqual({ code, out: "", err: expect.stringContaining(words) })
})

test("changes are taken along, and the work is published under a new name", async () => {
  const [primary, remote] = [project(), sandbox.folder("remote")]
  sandbox.git(remote, "init", "--quiet", "--bare")
  sandbox.git(primary, "remote", "add", "origin", remote)
  write(primary, { "a.txt": "begun here\n" })
  expect((await cli(primary, "new", "idle")).out).toContain("a.txt stay behind")
  const { directory } = await cli.json(primary, "new", "task", "--changes", "move")
  await cli.json(directory, "rename", "--branch", "feat/task")
  expect((await cli(directory, "publish")).out).toContain("Pushed task to origin/feat/task")
  expect([sandbox.git(remote, "show", "feat/task:a.txt"), read(primary, "a.txt")]).toEqual(["begun here", "a\n"])
  expect((await cli(primary, "list")).out).toMatch(/task +ready +1 file \+1 -1 ↑1 +pushed/)
  expect((await cli(primary, "cleanup", "--empty")).out).toMatch(/^Removed:\n  idle\n/)
})

test("a worktree that was moved by hand and pruned is reconnected", async () => {
  const primary = project()
  const { directory } = await cli.json(primary, "new", "moved")
  const to = path.join(sandbox.folder("elsewhere"), "moved")
  renameSync(directory, to)
  await cli.json(primary, "remove", "moved")
  await cli.json(primary, "reconnect", to)
  expect(sandbox.git(to, "status", "--short", "--branch")).toBe("## HEAD (no branch)")
})
