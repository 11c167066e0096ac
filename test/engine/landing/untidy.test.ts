import { expect, test } from "bun:test"
import { existsSync, rmSync, symlinkSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { base, landable, lines, task } from "../../support/landing.js"
import { state } from "../../support/state.js"
import { failure, misdirect, read, reason, refusal, submodule } from "../../support/suite.js"

const t = engine()

/** Leaves `main` one commit behind its remote, and returns that commit. */
function fallBehind(project) {
  const remote = t.sandbox.folder("remote")
  t.git(remote, "init", "--quiet", "--bare")
  project.git("remote", "add", "origin", remote)
  const theirs = t.commit(project.directory, { "theirs.txt": "theirs" })
  project.git("push", "--quiet", "--set-upstream", "origin", "main")
  project.git("reset", "--quiet", "--hard", "HEAD^")
  return theirs
}

test("update keeps an edit outside a sparse checkout, which stays sparse", async () => {
  const project = await landable(t)
  t.commit(project.directory, { "in/a": "a", "out/edited": lines(), "out/other": "old" })
  const directory = await task(project, "task", { "in/b": "b" })
  t.git(directory, "sparse-checkout", "set", "in")
  write(directory, { "out/edited": lines([1, "mine"]) })
  t.commit(project.directory, { "out/edited": lines([15, "main"]), "out/other": "new", "out/added": "new" })
  await project.rpc("update", { directory })
  expect(read(directory, "out/edited")).toBe(lines([1, "mine"], [15, "main"]))
  expect(t.git(directory, "status", "--short")).toBe(" M out/edited")
  expect(["other", "added"].filter((name) => existsSync(path.join(directory, "out", name)))).toEqual([])
})

test("handoff writes files that lie outside a sparse primary checkout", async () => {
  const project = await landable(t)
  t.commit(project.directory, { "in/a": "a", "out/a": "old" })
  const directory = await task(project, "task", { "out/a": "changed", "out/new": "new" })
  project.git("sparse-checkout", "set", "in")
  await project.rpc("handoff", { directory })
  expect(project.git("status", "--short")).toBe(" M out/a\n?? out/new")
})

test("a folder that a handoff has made a link is handed off again, and lands", async () => {
  const project = await landable(t)
  t.commit(project.directory, { "folder/file": "file" })
  const directory = await task(project, "task", { "new.txt": "new" })
  rmSync(path.join(directory, "folder"), { recursive: true })
  symlinkSync("a.txt", path.join(directory, "folder"))
  await project.rpc("handoff", { directory })
  const before = state(t.git, project.directory)
  expect(before.files).toMatchObject({ folder: "-> a.txt" })
  await project.rpc("handoff", { directory })
  expect(state(t.git, project.directory)).toEqual(before)
  await project.rpc("land", { directory })
  expect([state(t.git, project.directory).files, project.git("status", "--short")]).toEqual([before.files, ""])
})

test.each(["squash", "rebase"])("%s does not take the remote's commits for the worktree's", async (mode) => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  const theirs = fallBehind(project)
  await project.rpc("update", { directory })
  t.commit(project.directory, { "mine.txt": "mine" })
  expect(await refusal(project.rpc("land", { directory, mode }), "conflict")).toContain("pull in main")
  project.git("reset", "--quiet", "--hard", "HEAD^")
  await project.rpc("land", { directory, mode })
  expect([project.git("log", "-1", "--format=%P %s"), read(project.directory, "theirs.txt")]).toEqual([
    `${theirs} Change new.txt`,
    "theirs",
  ])
})

test("commits that have landed are left out of the next message, and out of an update", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "a.txt": lines([1, "first"]) }, { "a.txt": lines([1, "second"]) })
  await project.rpc("land", { directory, remove: false })
  const third = t.commit(directory, { "a.txt": lines([1, "third"]) })
  const { commit } = await project.rpc("land", { directory, remove: false })
  expect(project.git("log", "-1", "--format=%B")).toBe(
    `${project.git("log", "-1", "--format=%B", third)}\n\nCo-authored-by: Test <test@example.com>`,
  )
  t.commit(directory, { "a.txt": lines([1, "fourth"]) })
  await project.rpc("update", { directory })
  expect([t.git(directory, "rev-parse", "HEAD^"), read(directory, "a.txt")]).toEqual([commit, lines([1, "fourth"])])
})

test("the same edit in another place of the file is not a merge", async () => {
  const project = await landable(t)
  const flags = (first, second) => ({ flags: lines([2, `on: ${first}`], [15, `on: ${second}`]) })
  t.commit(project.directory, flags(false, false))
  await task(project, "task", flags(true, false))
  t.commit(project.directory, flags(false, true))
  expect((await project.rpc("cleanup", { merged: true })).removed).toEqual([])
})

test("a commit that repeats one that the base has since undone is not merged", async () => {
  const project = await landable(t, { branch: "feat/{name}" })
  const [on, off] = [{ "a.txt": lines([1, "on"]) }, { "a.txt": lines() }]
  const directory = await task(project, "task", { "new.txt": "new" }, on, off)
  t.commit(project.directory, { "main.txt": "main" })
  project.git("cherry-pick", "..feat/task")
  t.commit(directory, on)
  expect((await project.rpc("cleanup", { merged: true })).removed).toEqual([])
})

test("update changes nothing while another git has the index", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  t.commit(project.directory, { "main.txt": "main" })
  write(t.git(directory, "rev-parse", "--absolute-git-dir"), { "index.lock": "" })
  expect([await reason(project.rpc("update", { directory })), t.git(directory, "status", "--short")]).toEqual([
    "busy",
    "",
  ])
})

test("land stages nothing in a checkout that is in the middle of a merge", async () => {
  const project = await landable(t, { branch: "feat/{name}" })
  await task(project, "other", { "other.txt": "other" })
  const directory = await task(project, "task", { "new.txt": "new" })
  await project.rpc("handoff", { directory })
  project.git("merge", "--quiet", "--no-ff", "--no-commit", "feat/other")
  const before = state(t.git, project.directory)
  const { message } = await failure(project.rpc("land", { directory }))
  expect([state(t.git, project.directory), message]).toEqual([before, expect.stringContaining("under way")])
})

test("handoff refuses work that moves a submodule, which it could not carry", async () => {
  const project = await landable(t)
  const origin = submodule(project)
  const directory = await task(project, "task", { "new.txt": "new" })
  t.commit(origin, { more: "more" })
  t.git(directory, "-c", "protocol.file.allow=always", "submodule", "update", "--init", "--remote", "--quiet")
  t.git(directory, "add", "lib")
  expect(await refusal(project.rpc("handoff", { directory }), "invalid")).toContain("submodule lib")
  expect(project.git("status", "--short")).toBe("")
})

test("a worktree that was updated before its merge is merged", async () => {
  const project = await landable(t, { branch: "feat/{name}" })
  const directory = await task(project, "task", { "new.txt": "new" })
  t.commit(project.directory, { "main.txt": "main" })
  await project.rpc("update", { directory })
  project.git("merge", "--quiet", "--no-ff", "--no-edit", "feat/task")
  expect((await project.rpc("cleanup", { merged: true })).removed).toHaveLength(1)
})

test("a rebase does not drop what a merge commit changed", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  t.commit(project.directory, { "main.txt": "main" })
  t.git(directory, "merge", "--quiet", "--no-commit", "main")
  t.commit(directory, { "new.txt": "adapted" })
  expect(await refusal(project.rpc("land", { directory, mode: "rebase" }), "conflict")).toContain("new.txt")
  await project.rpc("land", { directory, mode: "merge" })
  expect(read(project.directory, "new.txt")).toBe("adapted")
})

test("a rebase leaves out a merge commit that changed nothing itself", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  t.commit(project.directory, { "main.txt": "main" })
  t.git(directory, "merge", "--quiet", "--no-edit", "main")
  await project.rpc("land", { directory, mode: "rebase" })
  expect([project.git("rev-list", "--merges", "main"), read(project.directory, "new.txt")]).toEqual(["", "new"])
})

test("discarding changes that have landed does not take them off the base", async () => {
  const project = await landable(t)
  const directory = await task(project, "task")
  write(directory, { "a.txt": lines([1, "landed"]) })
  await project.rpc("land", { directory, remove: false })
  t.git(directory, "reset", "--quiet", "--hard")
  write(directory, { "a.txt": read(directory, "a.txt").replace("line 15", "next") })
  await project.rpc("land", { directory })
  expect(read(project.directory, "a.txt")).toBe(lines([1, "landed"], [15, "next"]))
})

test("update takes the base branch, not a tag of that name", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  project.git("tag", "main", t.commit(await task(project, "other"), { "other.txt": "other" }))
  const tip = t.commit(project.directory, { "main.txt": "main" })
  await project.rpc("update", { directory })
  expect(t.git(directory, "rev-parse", "HEAD^")).toBe(tip)
})

test("nothing is done where core.worktree leads git to the primary checkout's files", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "task.txt": "task" })
  t.commit(project.directory, { "main.txt": "main" })
  misdirect(project)
  write(project.directory, { "README.md": "work" })
  const both = () => [project.directory, directory].map((checkout) => state(t.git, checkout))
  const before = both()
  project.git("branch", "other")
  for (const [operation, more] of [["land"], ["update"], ["handoff"], ["reset"], ["switch", { branch: "other" }]]) {
    expect(await reason(project.rpc(operation, { directory, ...more }))).toBe("invalid")
    expect(both()).toEqual(before)
  }
})

test.each(["a submodule", "apart from its git directory"])("work lands in a project that is %s", async (layout) => {
  const { sandbox } = t
  const origin = sandbox.repository(base)
  const top = sandbox.repository({})
  if (layout === "a submodule") t.git(top, "submodule", "--quiet", "add", origin, "project")
  else t.git(top, "clone", "--quiet", "--separate-git-dir", path.join(top, "store"), origin, "project")
  const project = await t.open(path.join(top, "project"))
  project.git("config", "user.name", "Owner")
  project.git("config", "user.email", "owner@example.com")
  const directory = await task(project, "task", { "a.txt": "task" })
  write(project.directory, { "a.txt": "work" })
  expect(await reason(project.rpc("land", { directory }))).toBe("dirty")
  write(project.directory, { "a.txt": lines(), "b.txt": "work" })
  await project.rpc("land", { directory })
  expect([read(project.directory, "a.txt"), project.git("status", "--short")]).toEqual(["task", " M b.txt"])
})
