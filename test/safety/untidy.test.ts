import { afterAll, beforeAll, expect, test } from "bun:test"
import { renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import { Sandbox, startServer, write } from "../../packages/testkit/index.js"
import { gitPause } from "../support/git-pause.js"
import { files } from "../support/state.js"
import { read, submodule } from "../support/suite.js"

const sandbox = new Sandbox()
const pause = gitPause(sandbox)
const git = (...args) => sandbox.git(...args)
const tracked = { ".gitignore": "data\n", "src/a.txt": "a\n", "b.txt": "b\n" }
let server, project

beforeAll(async () => {
  server = await startServer({ sandbox, env: pause.env })
  project = await server.project({ files: tracked })
})
afterAll(async () => {
  await server.stop()
  sandbox.remove()
})

const newest = async (of = project) => (await of.rpc("snapshots")).snapshots[0].id
const restore = async (of = project) => (await of.rpc("restore", { id: await newest(of) })).directory
const remove = (directory, of = project) => of.remove(directory, { force: true })

test("a second snapshot of a rebase needs nothing from the first", async () => {
  const directory = await project.create("twice")
  git(directory, "switch", "--quiet", "-c", "theirs")
  sandbox.commit(directory, { "b.txt": "theirs" })
  git(directory, "switch", "--quiet", "-c", "ours", "main")
  sandbox.commit(directory, { "b.txt": "ours" })
  write(directory, { "src/a.txt": "stashed" })
  expect(() => git(directory, "rebase", "--autostash", "theirs")).toThrow()
  await remove(directory)
  const id = await newest()
  await remove(await restore())
  await project.rpc("discard", { id })
  project.git("gc", "--quiet", "--prune=now")
  git(await restore(), "rebase", "--abort")
  expect(read(directory, "src/a.txt")).toBe("stashed")
})

test("a submodule that the branch no longer has is restored with a repository of its own", async () => {
  const other = await server.project()
  submodule(other)
  const directory = await other.create("leftover")
  git(directory, "checkout", "--quiet", "HEAD~1")
  await other.reset(directory)
  const lib = path.join(await restore(other), "lib")
  expect(git(lib, "rev-parse", "--show-toplevel")).toBe(lib)
})

test("a file that the source checkout reaches through a link is no copy", async () => {
  const directory = await project.create("linked")
  write(directory, { "data/db": "the only one" })
  symlinkSync(path.join(directory, "data"), path.join(project.directory, "data"))
  expect((await project.rpc("reset", { directory })).snapshot).toBeString()
  rmSync(path.join(project.directory, "data"))
  expect(read(await restore(), "data/db")).toBe("the only one")
})

test("an old file that is renamed into place during a reset is kept", async () => {
  const { directory } = await project.rpc("create", { name: "late", branch: "late" })
  const ref = sandbox.commit(directory, { "b.txt": "newer" })
  git(directory, "checkout", "--quiet", "HEAD~1")
  const drafts = sandbox.folder("drafts")
  write(drafts, { draft: "draft" })
  pause.at("after", "ls-tree")
  const reset = project.rpc("reset", { directory, ref })
  await pause.reached()
  renameSync(path.join(drafts, "draft"), path.join(directory, "b.txt"))
  pause.resume()
  expect((await reset).snapshot).toBeString()
  expect(read(await restore(), "b.txt")).toBe("draft")
})

test("a reset clears a pipe that is in the way", async () => {
  const directory = await project.create("pipe")
  rmSync(path.join(directory, "b.txt"))
  sandbox.commit(directory, { "b.txt/inside": "" })
  Bun.spawnSync(["mkfifo", path.join(directory, "b.txt/pipe")])
  await project.reset(directory)
  expect(read(directory, "b.txt")).toBe("b\n")
})

test.each([
  [
    "a file in the place of one that git assumes unchanged",
    (directory) => {
      git(directory, "update-index", "--assume-unchanged", "src/a.txt")
      rmSync(path.join(directory, "src"), { recursive: true })
      write(directory, { src: "mine" })
    },
  ],
  [
    "new rules for line endings",
    (directory) => {
      write(directory, { ".gitattributes": "*.txt text eol=crlf\n" })
      git(directory, "add", ".gitattributes")
      git(directory, "commit", "--quiet", "--message", "Rules")
    },
  ],
  [
    "a staged object that git has lost",
    (directory, of) => {
      write(directory, { "staged.txt": "lost" })
      git(directory, "add", "staged.txt")
      const object = git(directory, "rev-parse", ":staged.txt")
      rmSync(path.join(of.directory, ".git/objects", object.slice(0, 2), object.slice(2)))
    },
  ],
  [
    "a damaged branch elsewhere",
    (directory, of) => {
      write(directory, { "draft.txt": "draft" })
      write(of.directory, { ".git/refs/heads/damaged": `${"1".repeat(40)}\n` })
    },
  ],
])("a worktree with %s is removed and restored", async (_, arrange) => {
  const other = await server.project({ files: tracked })
  const directory = await other.create("odd")
  arrange(directory, other)
  const before = files(directory)
  await remove(directory, other)
  expect(files(await restore(other))).toEqual(before)
})

test("a submodule that git cannot read is kept whole", async () => {
  const other = await server.project()
  submodule(other)
  const directory = await other.create("unreadable")
  write(directory, { "lib/lib.txt": "edited" })
  writeFileSync(path.join(other.directory, ".git/worktrees/unreadable/modules/lib/HEAD"), "")
  await remove(directory, other)
  expect(read(await restore(other), "lib/lib.txt")).toBe("edited")
})
