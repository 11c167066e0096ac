import { expect, test } from "bun:test"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { landable, lines, task } from "../../support/landing.js"
import { state } from "../../support/state.js"
import { failure, read, reason } from "../../support/suite.js"

const t = engine()

test("update rebases, and keeps staged, unstaged, untracked and ignored files as they were", async () => {
  const project = await landable(t, { branch: "feat/{name}" })
  const directory = await task(project, "task", { "a.txt": lines([1, "committed"]) })
  write(directory, { "a.txt": lines([1, "committed"], [5, "staged"]) })
  t.git(directory, "add", "a.txt")
  write(directory, {
    "a.txt": lines([1, "committed"], [5, "staged"], [10, "edited"]),
    "new.txt": "new",
    ".env": "mine",
  })
  const tip = t.commit(project.directory, { "a.txt": lines([15, "main"]), "main.txt": "main" })

  const updated = await project.rpc("update", { directory })
  expect(updated).toMatchObject({ branch: "feat/task", head: t.git(directory, "rev-parse", "HEAD") })
  expect([t.git(directory, "rev-parse", "HEAD^"), t.git(directory, "status", "--short", "--ignored")]).toEqual([
    tip,
    "MM a.txt\n?? new.txt\n!! .env",
  ])
  expect(`${t.git(directory, "show", ":a.txt")}\n`).toBe(lines([1, "committed"], [5, "staged"], [15, "main"]))
  expect(read(directory, "a.txt")).toBe(lines([1, "committed"], [5, "staged"], [10, "edited"], [15, "main"]))
  const before = state(t.git, directory)
  expect(await project.rpc("update", { directory })).toEqual({
    ...updated,
    operation: expect.any(String),
    updated: false,
  })
  expect([state(t.git, directory), project.git("stash", "list")]).toEqual([before, ""])
})

test("a detached worktree's record stays readable through an update, a land and their undoing", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  t.commit(project.directory, { "main.txt": "main" })
  const ids = []
  for (const method of ["update", "land"]) {
    ids.unshift((await project.rpc(method, { directory, remove: false })).operation)
    expect((await project.rpc("status")).problems).toEqual([])
  }
  for (const id of ids) await project.rpc("undo", { id })
  expect((await project.rpc("status")).problems).toEqual([])
})

test("update merges when a commit has been pushed", async () => {
  const project = await landable(t, { branch: "feat/{name}" })
  const directory = await task(project, "task", { "new.txt": "new" })
  const remote = t.sandbox.folder("remote")
  t.git(remote, "init", "--quiet", "--bare")
  project.git("remote", "add", "origin", remote)
  project.git("push", "--quiet", "origin", "feat/task")
  const [pushed, tip] = [project.git("rev-parse", "feat/task"), t.commit(project.directory, { "main.txt": "main" })]
  await project.rpc("update", { directory })
  expect(t.git(directory, "log", "-1", "--format=%P")).toBe(`${pushed} ${tip}`)
})

test.each([
  ["a commit", [{ "a.txt": lines([1, "task"]) }], {}, "conflict"],
  ["an edit", [], { "a.txt": lines([1, "task"]) }, "conflict"],
  ["an untracked file", [], { "main.txt": "mine" }, "conflict"],
  ["an ignored file", [], { ".env": "mine" }, "dirty"],
])("update changes nothing when the base collides with %s", async (_, commits, files, why) => {
  const project = await landable(t)
  const directory = await task(project, "task", ...commits)
  write(directory, files)
  write(project.directory, { ".env": "main" })
  project.git("add", "--force", ".env")
  t.commit(project.directory, { "a.txt": lines([1, "main"]), "main.txt": "main" })
  const before = state(t.git, directory)
  expect([await reason(project.rpc("update", { directory })), state(t.git, directory)]).toEqual([why, before])
})

test("handoff applies the work as uncommitted changes, all or nothing, and leaves the worktree", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "a.txt": lines([1, "task"]) })
  write(directory, { "new.txt": "new", ".env": "secret" })
  t.git(directory, "rm", "--quiet", "README.md")
  const tip = t.commit(project.directory, { "a.txt": lines([15, "main"]) })
  write(project.directory, { "b.txt": "mine", "new.txt": "mine" })
  const before = [state(t.git, directory), state(t.git, project.directory)]
  expect(await failure(project.rpc("handoff", { directory }))).toMatchObject({ reason: "dirty", files: ["new.txt"] })
  expect([state(t.git, directory), state(t.git, project.directory)]).toEqual(before)

  project.git("clean", "--force", "--quiet")
  expect((await project.rpc("handoff", { directory })).files).toEqual(["README.md", "a.txt", "new.txt"])
  expect(project.git("status", "--short", "--ignored")).toBe(" D README.md\n M a.txt\n M b.txt\n?? new.txt")
  expect([read(project.directory, "a.txt"), project.git("rev-parse", "HEAD"), state(t.git, directory)]).toEqual([
    lines([1, "task"], [15, "main"]),
    tip,
    before[0],
  ])

  // What was handed off is no obstacle to landing the same work.
  await project.rpc("land", { directory })
  expect(project.git("status", "--short")).toBe(" M b.txt")
})

test("handoff to another branch brings the work without the base's commits", async () => {
  const project = await landable(t)
  project.git("branch", "old")
  t.commit(project.directory, { "main.txt": "main" })
  const directory = await task(project, "task", { "new.txt": "new" })
  project.git("switch", "--quiet", "old")
  expect((await project.rpc("handoff", { directory })).files).toEqual(["new.txt"])
})
