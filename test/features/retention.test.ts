import { expect, test } from "bun:test"
import { existsSync, rmSync, symlinkSync } from "node:fs"
import path from "node:path"
import { Project, startServer, until, write } from "../../packages/testkit/index.js"
import { session } from "../support/model.js"
import { failure, pty, read, suite } from "../support/suite.js"

const t = suite(2)
const names = (directories) => directories.map((directory) => path.basename(directory)).toSorted()

// Retention is turned on once the worktrees are there, so that only `cleanup` removes any.

test("cleanup keeps the most recently used, and removes the rest with a snapshot; a dry run only says so", async () => {
  const project = await t.another()
  const made = {}
  for (const name of ["committed", "talked", "old", "dirty"]) made[name] = await project.create(name)
  write(made.dirty, { "draft.txt": "draft" })
  made.new = await project.create("new")
  // A reflog counts whole seconds.
  const second = Math.ceil(Date.now() / 1000)
  await until(() => Date.now() > second * 1000 + 50)
  t.commit(made.committed, {})
  await session(project, made.talked)
  // This rewrites every reflog, which is no use of a worktree.
  project.git("gc", "--quiet")
  expect((await project.rpc("cleanup")).removed).toEqual([])

  await t.configure(project, { keep: 3 })
  const planned = await project.rpc("cleanup", { dryRun: true })
  expect([names(planned.removed), (await project.rows()).length]).toEqual([["dirty", "old"], 5])
  expect(await project.rpc("cleanup")).toEqual(planned)
  expect(names(await project.rows())).toEqual(["committed", "new", "talked"])
  const event = await project.event("removed", made.dirty)
  expect([event.reason, t.probe.seen("remove.before", made.dirty)[0].input.force]).toEqual(["retention", false])
  expect(read((await project.rpc("restore", { id: event.snapshot })).directory, "draft.txt")).toBe("draft")
})

test("each protection holds, and another tool's worktree is never removed", async () => {
  const project = await t.another()
  const made = {}
  for (const name of ["pinned", "locked", "session", "terminal", "unknown", "caller", "unpinned"])
    made[name] = await project.create(name)
  project.git("worktree", "add", "--quiet", "--detach", path.join(t.server.sandbox.folder("other"), "unmanaged"))
  await project.refresh()
  for (const [name, pinned] of [
    ["pinned", true],
    ["unpinned", true],
    ["unpinned", false],
  ])
    await project.rpc("pin", { directory: made[name], pinned })
  project.git("worktree", "lock", made.locked)
  await Promise.all([t.model.run(project, made.session), pty(t.server, made.terminal), project.load(made.caller)])
  await using second = await startServer()
  await Project.open(second, made.unknown)
  await t.configure(project, { keep: 0 })
  const hook = t.probe.hold("create.after")
  const creating = project.create("creating")
  await hook.reached

  const { removed, kept } = await project.rpc("cleanup", {}, made.caller)
  expect(removed).toEqual([made.unpinned])
  expect(kept).toHaveLength(8)
  for (const { directory, protectedBy } of kept) expect(protectedBy).toEqual([path.basename(directory)])
  t.probe.on("remove.before", () => Promise.reject(new Error("enough")))
  hook.release()
  await creating
  expect((await failure(project.rpc("pin", { directory: project.directory, pinned: true }))).message).toContain(
    "primary checkout",
  )
})

test("it runs after creates; a failed teardown keeps the worktree, which is then left alone for a while", async () => {
  const file = path.join(t.server.sandbox.folder("teardown"), "tried")
  const teardown = `echo "$OPENCODE_WORKTREE_NAME" >> ${file}; test "$OPENCODE_WORKTREE_NAME" != stubborn`
  const project = await t.server.project({ options: { keep: 1, teardown } })
  const stubborn = await project.create("stubborn")
  const second = await project.create("second")
  await until(() => t.server.log.includes(`Retention kept ${stubborn}`))
  await project.create("third")
  expect((await project.event("removed", second)).reason).toBe("retention")
  expect([read(file), existsSync(stubborn), names(await project.rows())]).toEqual([
    "stubborn\nsecond\n",
    true,
    ["stubborn", "third"],
  ])
  expect((await project.rpc("cleanup")).kept.find((item) => item.directory === stubborn).error).toContain(
    "teardown command",
  )
})

test("a pin that is set during the teardown keeps the worktree", async () => {
  const project = await t.another()
  const directory = await project.create("saved")
  await t.configure(project, { keep: 0 })
  t.probe.on("remove.before", () => project.rpc("pin", { directory, pinned: true }))
  expect(await project.rpc("cleanup")).toEqual({ removed: [], kept: [{ directory, protectedBy: ["pinned"] }] })
})

test("cleanup with `only` removes no other, and takes any spelling of a path", async () => {
  const project = await t.another()
  const [named, other] = [await project.create("named"), await project.create("other")]
  const link = path.join(t.server.sandbox.folder("links"), "parent")
  symlinkSync(path.dirname(named), link)
  await t.configure(project, { keep: 0 })
  expect(await project.rpc("cleanup", { only: [path.join(link, "named")] })).toEqual({
    removed: [named],
    kept: [{ directory: other, protectedBy: [] }],
  })
})

test("an edit from outside counts as use: a change, a deletion, or a file deep in an untracked folder", async () => {
  const project = await t.another({ files: { "src/deep/a": "" } })
  const made = {}
  for (const name of ["changed", "deleted", "untracked"]) made[name] = await project.create(name)
  write(made.untracked, { "notes/deep/plan": "" })
  for (const name of ["idle", "idler", "idlest"]) await project.create(name)
  await t.configure(project, { keep: 3 })
  write(made.changed, { "src/deep/a": "edited" })
  rmSync(path.join(made.deleted, "src/deep"), { recursive: true })
  write(made.untracked, { "notes/deep/plan": "edited" })
  expect(names((await project.rpc("cleanup", { dryRun: true })).removed)).toEqual(["idle", "idler", "idlest"])
})
