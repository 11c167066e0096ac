import { expect, test } from "bun:test"
import { rmSync } from "node:fs"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { branches, read, refusal } from "../../support/suite.js"

const t = engine(() => ({ options: { branch: "opencode/{name}" }, files: { ".gitignore": ".env\nbuild/\n" } }))

test("reset goes to the remote tip, and a failed fetch changes nothing", async () => {
  const project = await t.another()
  const origin = t.sandbox.folder("origin")
  t.git(origin, "clone", "--quiet", project.directory, ".")
  project.git("remote", "add", "origin", origin)
  project.git("fetch", "--quiet", "origin")
  const directory = await project.create("remote")
  const tip = t.commit(origin, { "upstream.txt": "" })
  await project.reset(directory)
  expect(t.git(directory, "rev-parse", "HEAD")).toBe(tip)

  rmSync(origin, { recursive: true })
  write(directory, { "draft.txt": "draft" })
  expect(await refusal(project.reset(directory), "git")).toContain("Could not fetch")
  expect(read(directory, "draft.txt")).toBe("draft")
})

test("reset ends a rebase that is under way, and edits that git was told not to see", async () => {
  const directory = await t.project.create("rebasing")
  t.commit(directory, { "a.txt": "" })
  expect(() => t.git(directory, "rebase", "--exec", "false", "main")).toThrow()
  t.git(directory, "update-index", "--skip-worktree", "README.md")
  write(directory, { "README.md": "hidden" })
  await t.project.reset(directory)
  expect(t.git(directory, "status")).not.toContain("rebase")
  expect(read(directory, "README.md")).toBe("# Test\n")
})

test("reset takes a ref, and an unknown one changes nothing", async () => {
  const directory = await t.project.create("to-ref")
  const first = t.commit(directory, { "a.txt": "" })
  t.commit(directory, { "b.txt": "" })
  for (const ref of ["nowhere", "--hard", "^main"])
    expect(await refusal(t.project.rpc("reset", { directory, ref }), "invalid")).toContain(`"${ref}" names no commit`)
  expect(await t.project.rpc("reset", { directory, ref: "HEAD~1" })).toMatchObject({
    head: first,
    branch: "opencode/to-ref",
  })
})

test("removal deletes the worktree's own branch when another branch has all its commits", async () => {
  const directory = await t.project.create("merged")
  t.project.git("merge", "--quiet", "--ff-only", t.commit(directory, { "merged.txt": "" }))
  await t.project.remove(directory)
  expect(branches(t.project)).not.toContain("opencode/merged")
})

test("removal keeps its own branch when it has unmerged commits, pushed or not", async () => {
  const directory = await t.project.create("unmerged")
  const commit = t.commit(directory, { "unmerged.txt": "" })
  t.project.git("update-ref", "refs/remotes/fork/opencode/unmerged", commit)
  await t.project.remove(directory)
  expect(t.project.git("rev-parse", "opencode/unmerged")).toBe(commit)
})

test.each(["main", "my-own"])("removal keeps %s when the worktree was switched to it", async (branch) => {
  const directory = await t.project.create(`on-${branch}`)
  t.project.git("switch", "--quiet", "--detach")
  t.git(directory, "checkout", "--quiet", "-B", branch)
  await t.project.remove(directory)
  t.project.git("switch", "--quiet", "main")
  expect(branches(t.project)).toContainValues([branch, `opencode/on-${branch}`])
})
