import { expect, test } from "bun:test"
import { renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { gitPause } from "../../support/git-pause.js"
import { files } from "../../support/state.js"
import { read, submodule } from "../../support/suite.js"

const tracked = { ".gitignore": "data\n", "src/a.txt": "a\n", "b.txt": "b\n" }
const t = engine(() => ({ files: tracked }))
const { git, sandbox } = t
const pause = gitPause(sandbox)
Object.assign(t.env, pause.env)

const newest = async (of = t.project) => (await of.rpc("snapshots")).snapshots[0].id
const restore = async (of = t.project) => (await of.rpc("restore", { id: await newest(of) })).directory
const remove = (directory, of = t.project) => of.remove(directory, { force: true })

test("a second snapshot of a rebase needs nothing from the first", async () => {
  const directory = await t.project.create("twice")
  git(directory, "switch", "--quiet", "-c", "theirs")
  sandbox.commit(directory, { "b.txt": "theirs" })
  git(directory, "switch", "--quiet", "-c", "ours", "main")
  sandbox.commit(directory, { "b.txt": "ours" })
  write(directory, { "src/a.txt": "stashed" })
  expect(() => git(directory, "rebase", "--autostash", "theirs")).toThrow()
  await remove(directory)
  const id = await newest()
  await remove(await restore())
  await t.project.rpc("discard", { id })
  t.project.git("gc", "--quiet", "--prune=now")
  git(await restore(), "rebase", "--abort")
  expect(read(directory, "src/a.txt")).toBe("stashed")
})

test("a submodule that the branch no longer has is restored with a repository of its own", async () => {
  const other = await t.another()
  submodule(other)
  const directory = await other.create("leftover")
  git(directory, "checkout", "--quiet", "HEAD~1")
  await other.reset(directory)
  const lib = path.join(await restore(other), "lib")
  expect(git(lib, "rev-parse", "--show-toplevel")).toBe(lib)
})

test("a file that the source checkout reaches through a link is no copy", async () => {
  const directory = await t.project.create("linked")
  write(directory, { "data/db": "the only one" })
  symlinkSync(path.join(directory, "data"), path.join(t.project.directory, "data"))
  expect((await t.project.rpc("reset", { directory })).snapshot).toBeString()
  rmSync(path.join(t.project.directory, "data"))
  expect(read(await restore(), "data/db")).toBe("the only one")
})

test("an old file that is renamed into place during a reset is kept", async () => {
  const { directory } = await t.project.rpc("create", { name: "late", branch: "late" })
  const ref = sandbox.commit(directory, { "b.txt": "newer" })
  git(directory, "checkout", "--quiet", "HEAD~1")
  const drafts = sandbox.folder("drafts")
  write(drafts, { draft: "draft" })
  pause.at("after", "ls-tree")
  const reset = t.project.rpc("reset", { directory, ref })
  await pause.reached()
  renameSync(path.join(drafts, "draft"), path.join(directory, "b.txt"))
  pause.resume()
  expect((await reset).snapshot).toBeString()
  expect(read(await restore(), "b.txt")).toBe("draft")
})

test("a reset clears a pipe that is in the way", async () => {
  const directory = await t.project.create("pipe")
  rmSync(path.join(directory, "b.txt"))
  sandbox.commit(directory, { "b.txt/inside": "" })
  Bun.spawnSync(["mkfifo", path.join(directory, "b.txt/pipe")])
  await t.project.reset(directory)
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
  const other = await t.another({ files: tracked })
  const directory = await other.create("odd")
  arrange(directory, other)
  const before = files(directory)
  await remove(directory, other)
  expect(files(await restore(other))).toEqual(before)
})

test("a submodule that git cannot read is kept whole", async () => {
  const other = await t.another()
  submodule(other)
  const directory = await other.create("unreadable")
  write(directory, { "lib/lib.txt": "edited" })
  writeFileSync(path.join(other.directory, ".git/worktrees/unreadable/modules/lib/HEAD"), "")
  await remove(directory, other)
  expect(read(await restore(other), "lib/lib.txt")).toBe("edited")
})
