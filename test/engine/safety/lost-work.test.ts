import { describe, expect, test } from "bun:test"
import { closeSync, existsSync, openSync, rmSync, statSync, truncateSync, writeFileSync, writeSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { state } from "../../support/state.js"
import { entries, list, read, refusal } from "../../support/suite.js"
import { writer } from "../../support/writer.js"

const ignore = ".notes/\n.env\nnode_modules/\ndata/\nbuild/\ndist/\n"
const t = engine(() => ({
  files: { ".gitignore": ignore, "src/a.txt": "a\n" },
  options: { disposable: ["build/cache/"] },
}))
const has = (program) => process.env.CI || Bun.which(program)

const snapshotsOf = async (directory, project = t.project) =>
  (await project.rpc("snapshots")).snapshots.filter((item) => item.directory === directory)
const restore = async (id, project = t.project) => (await project.rpc("restore", { id })).directory
async function remove(directory, force = true, project = t.project) {
  await project.remove(directory, { force })
  return (await project.event("removed", directory)).snapshot
}

describe.each(["relative", "absolute"])("a process that writes by %s paths", (by) => {
  test.each(["remove", "reset"])("loses no file to a %s", async (method) => {
    const directory = await t.project.create(`${by}-${method}`)
    using outside = await writer(directory, by)
    await t.project[method](directory, { force: true })
    const sofar = outside.names().length
    if (by === "relative") await until(() => outside.names().length > sofar + 5)
    const written = await outside.stop()
    const inPlace = list(directory)
    const found = [...inPlace, ...list(await restore((await snapshotsOf(directory))[0].id))]
    expect(written.filter((name) => !found.includes(name))).toEqual([])
  })
})

test.if(process.platform === "linux")(
  "a clean file that is written through an open descriptor later is kept",
  async () => {
    const directory = await t.project.create("descriptor")
    const descriptor = openSync(path.join(directory, "src/a.txt"), "a")
    expect(await remove(directory, false)).toBeNull()
    const [{ id }] = await snapshotsOf(directory)
    writeSync(descriptor, "late\n")
    closeSync(descriptor)
    await restore(id)
    expect([read(directory, "src/a.txt"), read(directory, "README.md")]).toEqual(["a\nlate\n", "# Test\n"])
  },
)

test.each(["remove", "reset"])(
  "a %s keeps ignored folders, and deletes only those that tools make again",
  async (method) => {
    const directory = await t.project.create(`ignored-${method}`)
    const kept = { ".notes/plan.md": "plan", "build/report.txt": "report", "dist/.git/HEAD": "a clone" }
    const disposable = [
      "node_modules/a/b.js",
      "src/node_modules/c",
      "build/cache/x",
      "data/tagged/CACHEDIR.TAG",
      ".venv/pyvenv.cfg",
    ]
    write(directory, {
      ...kept,
      ...Object.fromEntries(disposable.map((name) => [name, ""])),
      ".venv/.gitignore": "*\n",
    })
    await t.project[method](directory)
    const restored = await restore((await snapshotsOf(directory))[0].id)
    expect(Object.keys(kept).map((name) => read(restored, name))).toEqual(Object.values(kept))
    expect(disposable.filter((name) => existsSync(path.join(restored, name)))).toEqual([])
  },
)

test("a reset leaves the folders that the target has, for whoever works in them", async () => {
  const directory = await t.project.create("in-place")
  const before = statSync(path.join(directory, "src")).ino
  t.commit(directory, { "gone/b.txt": "" })
  write(directory, { "src/a.txt": "edited" })
  await t.project.reset(directory)
  expect([statSync(path.join(directory, "src")).ino, existsSync(path.join(directory, "gone"))]).toEqual([before, false])
})

test("large and numerous files stay out of git's objects, count in the size, and go with `discard`", async () => {
  const directory = await t.project.create("large")
  write(directory, { "src/a.txt": "staged\n" })
  t.git(directory, "add", "src")
  const many = Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`generated/${index}`, `${index}`]))
  write(directory, { "src/a.txt": "unstaged\n", "new.txt": "new", "video.bin": Buffer.alloc(5 << 20), ...many })
  const before = state(t.git, directory)
  const id = await remove(directory)
  for (const name of ["video.bin", "generated/1499"]) {
    const object = t.project.git("hash-object", path.join(Inside.snapshotFiles(t.project, id), name))
    expect(() => t.project.git("cat-file", "-e", object)).toThrow()
  }
  expect(state(t.git, await restore(id))).toEqual(before)

  expect((await snapshotsOf(directory))[0].bytes).toBeWithin(5 << 20, 6 << 20)
  expect(await t.project.rpc("discard", { id })).toEqual({})
  expect([await snapshotsOf(directory), t.project.git("for-each-ref", Inside.snapshotRef(id))]).toEqual([[], ""])
  expect(Inside.traces(t.project, id)).toEqual([])
  expect(await refusal(t.project.rpc("discard", { id }), "unknown")).toContain("No snapshot has the id")
})

test("a damaged index does not stop a forced removal, which keeps every file", async () => {
  const directory = await t.project.create("damaged")
  write(directory, { "src/a.txt": "edited", ".env": "secret" })
  writeFileSync(path.join(t.project.directory, ".git/worktrees/damaged/index"), "nonsense")
  const id = await remove(directory)
  expect(["src/a.txt", ".env"].map((name) => read(Inside.snapshotFiles(t.project, id), name))).toEqual([
    "edited",
    "secret",
  ])
  await restore(id)
  expect(read(directory, "src/a.txt")).toBe("edited")
})

test.if(has("git-lfs"))("each version of an LFS file outlives `git lfs prune`", async () => {
  const project = await t.another({ files: { ".gitattributes": "*.bin filter=lfs -text\n" } })
  project.git("lfs", "install", "--local")
  project.git("remote", "add", "origin", t.sandbox.folder("origin"))
  const directory = await project.create("lfs")
  t.commit(directory, { "model.bin": "first" })
  t.commit(directory, { "model.bin": "second" })
  const id = await remove(directory, false, project)
  await snapshotsOf(directory, project)
  project.git("lfs", "prune", "--recent")
  expect(Array.from(new Bun.Glob("*/*/*").scanSync(path.join(project.directory, ".git/lfs/objects")))).toEqual([])
  await restore(id, project)
  expect(read(directory, "model.bin")).toBe("second")
  t.git(directory, "checkout", "--quiet", "HEAD~1")
  expect(read(directory, "model.bin")).toBe("first")
})

test.if(has("git-crypt"))("the plain text of a git-crypt file is in the private folder alone", async () => {
  const project = await t.another({ files: { ".gitattributes": "*.key filter=git-crypt\n" } })
  project.git("crypt", "init")
  t.commit(project.directory, { "a.key": "committed" })
  const directory = await project.create("crypt")
  write(directory, { "a.key": "hunter2 edited", "b.key": "hunter2 new" })
  const id = await remove(directory, true, project)
  expect(project.git("cat-file", "--batch-all-objects", "--batch")).not.toContain("hunter2")
  await restore(id, project)
  expect([read(directory, "a.key"), read(directory, "b.key")]).toEqual(["hunter2 edited", "hunter2 new"])
})

test("a clean worktree whose line endings git converts makes no snapshot", async () => {
  const project = await t.another({ files: { ".gitattributes": "* text=auto\n*.bat eol=crlf\n", "run.bat": "a\nb\n" } })
  const { directory } = await project.rpc("create", { name: "endings", branch: "endings" })
  t.commit(directory, { "lf.txt": "a\n", "run.bat": "c\r\n" })
  expect([await remove(directory, false, project), await snapshotsOf(directory, project)]).toEqual([null, []])
})

test.each([
  ["gc", "--quiet", "--prune=now"],
  ["worktree", "prune"],
])("removals beside a loop of `git %s %s` can be restored, or leave the worktree whole", async (...command) => {
  const project = await t.another()
  const worktrees = []
  for (let index = 0; index < 12; index++) {
    const directory = await project.create(`raced-${index}`)
    t.commit(directory, { "committed.txt": directory })
    write(directory, { "staged.txt": directory })
    t.git(directory, "add", "staged.txt")
    write(directory, { "staged.txt": `${directory} edited`, "new.txt": `${directory} new` })
    worktrees.push({ directory, before: state(t.git, directory) })
  }
  const stop = path.join(t.sandbox.folder("loop"), "stop")
  const script = `until [ -e ${stop} ]; do git ${command.join(" ")} 2>/dev/null; done`
  const loop = Bun.spawn(["sh", "-c", script], { cwd: project.directory, env: t.sandbox.env })
  try {
    for (const worktree of worktrees)
      worktree.id = await remove(worktree.directory, true, project).catch((error) => {
        expect([command[0], error.message]).toEqual(["gc", expect.stringContaining("nothing was changed")])
      })
  } finally {
    writeFileSync(stop, "")
    await loop.exited
  }
  project.git("gc", "--quiet", "--prune=now")
  for (const { directory, before, id } of worktrees)
    expect(state(t.git, id ? await restore(id, project) : directory)).toEqual(before)
  expect(worktrees.some(({ id }) => id)).toBe(true)
  project.git("fsck", "--no-dangling")
})

test("an empty object file with an untracked file's id loses nothing", async () => {
  const project = await t.another()
  const directory = await project.create("empty")
  write(directory, { "draft.txt": "draft" })
  const object = t.git(directory, "hash-object", "draft.txt")
  write(path.join(project.directory, ".git/objects"), { [`${object.slice(0, 2)}/${object.slice(2)}`]: "" })
  const id = await remove(directory, true, project)
  expect(read(await restore(id, project), "draft.txt")).toBe("draft")
})

/** A snapshot with a commit and an untracked file. `lose` deletes the commit from a folder of objects. */
async function fragile() {
  const project = await t.another()
  const directory = await project.create("broken")
  const head = t.commit(directory, { "committed.txt": "committed" })
  write(directory, { "draft.txt": "draft" })
  const id = await remove(directory, true, project)
  await project.settled()
  const lose = (objects) => rmSync(path.join(objects, head.slice(0, 2), head.slice(2)))
  return { project, directory, head, id, lose }
}

test.each(["commit", "ref"])("a snapshot whose %s git has lost is mended, and restores whole", async (lost) => {
  const { project, directory, head, id, lose } = await fragile()
  if (lost === "ref") truncateSync(path.join(project.directory, ".git", Inside.snapshotRef(id)))
  else lose(path.join(project.directory, ".git/objects"))
  expect(() => project.git("gc", "--quiet")).toThrow()
  expect((await project.rpc("status")).problems).toEqual([])
  project.git("gc", "--quiet", "--prune=now")
  project.git("log", "--all")
  expect((await project.rpc("restore", { id })).head).toBe(head)
  expect([read(directory, "committed.txt"), read(directory, "draft.txt")]).toEqual(["committed", "draft"])
})

test("a snapshot that has lost its own copy too is named, and still gives its files", async () => {
  const { project, directory, id, lose } = await fragile()
  lose(path.join(project.directory, ".git/objects"))
  lose(Inside.snapshotObjects(project, id))
  expect(() => project.git("gc", "--quiet")).toThrow()
  expect((await project.rpc("status")).problems).toEqual([expect.stringContaining(`Snapshot ${id} is broken`)])
  project.git("gc", "--quiet")
  project.git("log", "--all")
  expect((await project.rpc("restore", { id })).notes[0]).toContain("broken")
  expect([read(directory, "draft.txt"), entries(project)]).toEqual(["draft", [directory]])
  await project.rpc("discard", { id })
  expect((await project.rpc("status")).problems).toEqual([])
})
