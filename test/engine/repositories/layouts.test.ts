import { expect, test } from "bun:test"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { list, read, submodule } from "../../support/suite.js"

const t = engine()

test("setup runs in bash", async () => {
  const project = await t.another({
    options: { setup: 'source ./env.sh && echo "$GREETING" > said' },
    files: { "env.sh": "GREETING=hello" },
  })
  expect(read(await project.create("bash"), "said")).toBe("hello\n")
})

test("a link to the source's node_modules needs neither force nor a snapshot", async () => {
  const project = await t.another({
    options: { setup: 'ln -s "$OPENCODE_WORKTREE_BASE/node_modules" .' },
    files: { ".gitignore": "node_modules/\n" },
  })
  write(project.directory, { "node_modules/a": "a" })
  const directory = await project.create("linked")
  expect((await project.rpc("list")).worktrees[0].dirty).toBe(false)
  await project.remove(directory)
  expect((await project.event("removed", directory)).snapshot).toBeNull()
  await project.settled()
  expect(read(project.directory, "node_modules/a")).toBe("a")
})

test("a second entry for a submodule's path does not get a local repository cloned", async () => {
  const project = await t.another()
  submodule(project)
  const other = t.sandbox.repository({ "private.txt": "" })
  const theirs = t.git(other, "rev-parse", "HEAD")
  project.git("switch", "--quiet", "-c", "theirs")
  const entry = `[submodule "second"]\n\tpath = lib\n\turl = ${other}\n`
  write(project.directory, { ".gitmodules": read(project.directory, ".gitmodules") + entry })
  project.git("update-index", "--cacheinfo", `160000,${theirs},lib`, ".gitmodules")
  project.git("commit", "--quiet", "-m", "Name another repository")
  project.git("switch", "--quiet", "main")
  const config = read(project.directory, ".git/config")
  t.probe.on("create.before", (draft) => void (draft.base = "theirs"))
  expect(list(path.join(await project.create("theirs"), "lib"))).toEqual([])
  expect(read(project.directory, ".git/config")).toBe(config)
})

test("a submodule that is a partial clone can read its history", async () => {
  const project = await t.another()
  const origin = t.sandbox.repository({ "lib.txt": "first\n" })
  t.commit(origin, { "lib.txt": "second\n" })
  t.git(origin, "config", "uploadpack.allowFilter", "true")
  project.git("clone", "--quiet", "--filter=blob:none", `file://${origin}`, "lib")
  project.git("submodule", "--quiet", "add", `file://${origin}`, "lib")
  t.commit(project.directory, {})
  expect(t.git(path.join(await project.create("partial"), "lib"), "log", "-p")).toContain("+first")
})

test("in a repository that a group shares, our objects and folders are the group's too", async () => {
  await using child = spawnEngine(t.sandbox, { line: "umask 077; exec" })
  const directory = t.sandbox.folder("shared")
  t.git(directory, "init", "--quiet", "--shared=group")
  t.commit(directory, { "README.md": "" })
  const project = await child.open(directory)
  const worktree = await project.create("shared")
  write(worktree, { "draft.txt": "draft" })
  await project.remove(worktree, { force: true })
  await project.create("stays")
  await project.settled()
  const closed = await Bun.$`find objects refs '(' -type d ! -perm -g+rwx -o -type f ! -perm -g+r ')' -print`
    .cwd(path.join(directory, ".git"))
    .text()
  expect([closed, Inside.closedToGroup(project)]).toEqual(["", []])
})
