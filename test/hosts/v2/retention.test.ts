import { expect, test } from "bun:test"
import path from "node:path"
import { Project, startServer } from "../../../packages/testkit/index.js"
import { failure, pty, suite } from "../../support/suite.js"

const t = suite(2)

// Retention is turned on once the worktrees are there, so that only `cleanup` removes any.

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
