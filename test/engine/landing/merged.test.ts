import { expect, test } from "bun:test"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { landable, lines, task } from "../../support/landing.js"
import { branches } from "../../support/suite.js"

const t = engine()
const merged = async (project) => (await project.rpc("list")).worktrees.flatMap((row) => (row.merged ? row.name : []))
const squash = (project, branch) => {
  project.git("merge", "--quiet", "--squash", branch)
  t.commit(project.directory, {})
}

test("merges, rebases and squashes count, also after the base has moved on, and cleanup removes just those", async () => {
  const project = await landable(t, { branch: "feat/{name}" })
  const trees = {}
  for (const name of ["merge", "rebase", "squash", "partly", "open", "dirty", "pinned"])
    trees[name] = await task(project, name, { [name]: lines() }, { [name]: lines([1, name]) })
  await project.create("fresh")
  await project.create("updated")
  t.commit(project.directory, { "main.txt": "main" })
  for (const name of ["merge", "dirty", "pinned"]) project.git("merge", "--quiet", "--no-edit", `feat/${name}`)
  project.git("cherry-pick", "feat/rebase^", "feat/rebase", "feat/partly^")
  squash(project, "feat/squash")
  write(trees.dirty, { "draft.txt": "" })
  await project.rpc("update", { directory: "updated" })
  await project.rpc("pin", { directory: "pinned", pinned: true })
  expect(await merged(project)).toEqual(["merge", "pinned", "rebase", "squash"])
  t.commit(project.directory, { merge: "later", rebase: "later", squash: "later" })
  expect(await merged(project)).toEqual(["merge", "pinned", "rebase", "squash"])

  const head = project.git("rev-parse", "feat/squash")
  expect((await project.rpc("cleanup", { merged: true, keep: 2, dryRun: true })).removed).toHaveLength(1)
  expect((await project.rpc("cleanup", { merged: true })).removed.toSorted()).toEqual([
    trees.merge,
    trees.rebase,
    trees.squash,
  ])
  expect(branches(project).filter((name) => /merge|rebase|squash/.test(name))).toEqual([])
  project.git("reflog", "expire", "--expire=now", "--all")
  project.git("gc", "--quiet", "--prune=now")
  const { snapshot } = await project.event("removed", trees.squash)
  expect((await project.rpc("restore", { id: snapshot })).head).toBe(head)
})

test("a squash on the remote counts, and a commit after it does not", async () => {
  const project = await landable(t, { branch: "feat/{name}" })
  const directory = await task(project, "task", { "a.txt": lines([1, "task"]) }, { "new.txt": "new" })
  const remote = t.sandbox.folder("remote")
  t.git(remote, "init", "--quiet", "--bare")
  project.git("remote", "add", "origin", remote)
  squash(project, "feat/task")
  project.git("push", "--quiet", "--set-upstream", "origin", "main")
  project.git("reset", "--quiet", "--hard", "HEAD^")
  expect(await merged(project)).toEqual(["task"])
  t.commit(directory, { "new.txt": " new" })
  expect(await merged(project)).toEqual([])
  expect((await project.rpc("remove", { directory })).keptBranch).toBe("feat/task")
})

test("a squash that differs only in indentation does not count", async () => {
  const project = await landable(t)
  await task(project, "task", { "a.py": "if x:\n  y()\n  z()\n" })
  t.commit(project.directory, { "a.py": "if x:\n  y()\nz()\n" })
  expect(await merged(project)).toEqual([])
})
