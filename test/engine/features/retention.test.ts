import { expect, test } from "bun:test"
import { existsSync, rmSync, symlinkSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { read } from "../../support/suite.js"

const t = engine()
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
  t.sessions.add(made.talked)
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

test("it runs after creates; a failed teardown keeps the worktree, which is then left alone for a while", async () => {
  const file = path.join(t.sandbox.folder("teardown"), "tried")
  const teardown = `echo "$OPENCODE_WORKTREE_NAME" >> ${file}; test "$OPENCODE_WORKTREE_NAME" != stubborn`
  const project = await t.another({ options: { keep: 1, teardown } })
  const stubborn = await project.create("stubborn")
  const second = await project.create("second")
  await until(() => t.log.includes(`Retention kept ${stubborn}`))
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
  const link = path.join(t.sandbox.folder("links"), "parent")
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
