import { expect, test } from "bun:test"
import { existsSync, mkdirSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { failure, read, refusal, submodule } from "../../support/suite.js"

const t = engine(() => ({ files: { "src/index.ts": "" } }))

test("a worktree with another inside an ignored folder is refused, naming the inner one", async () => {
  const directory = await t.project.create("outer")
  const inner = path.join(directory, "ignored", "inner")
  t.commit(directory, { ".gitignore": "ignored/\n" })
  t.project.git("worktree", "add", "--quiet", "--detach", inner)
  expect(await refusal(t.project.remove(directory, { force: true }), "nested")).toContain(`${inner} is inside it`)
  expect(await refusal(t.project.reset(directory), "nested")).toContain(`${inner} is inside it`)
  expect(existsSync(path.join(inner, "README.md"))).toBe(true)
})

test("the primary checkout, its subfolder, a plain folder and another clone are refused", async () => {
  const [plain, clone] = [t.sandbox.folder("plain"), t.sandbox.folder("clone")]
  write(plain, { "index.ts": "" })
  t.git(clone, "clone", "--quiet", t.project.directory, ".")
  for (const directory of [t.project.directory, path.join(t.project.directory, "src"), plain, clone]) {
    expect((await failure(t.project.remove(directory, { force: true }))).message).toMatch(/not a worktree/)
    expect((await failure(t.project.reset(directory))).message).toMatch(/not a worktree/)
    expect(existsSync(path.join(directory, "index.ts")) || existsSync(path.join(directory, "src/index.ts"))).toBe(true)
  }
})

test("a folder that took a worktree's place is refused", async () => {
  const directory = await t.project.create("replaced")
  await Bun.$`rm -r ${directory}`
  mkdirSync(directory)
  write(directory, { "mine.txt": "mine" })
  expect(await refusal(t.project.remove(directory, { force: true }), "unknown")).toContain("git no longer knows it")
  expect(read(directory, "mine.txt")).toBe("mine")
})

test("a worktree with a clean, initialised submodule is removed without force or snapshot", async () => {
  const project = await t.another()
  submodule(project)
  const directory = await project.create("with-submodule")
  t.git(directory, "submodule", "--quiet", "update", "--init")
  await project.remove(directory)
  expect((await project.event("removed", directory)).snapshot).toBeNull()
})
