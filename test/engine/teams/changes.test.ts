import { expect, test } from "bun:test"
import { existsSync, rmSync, symlinkSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { identify } from "../../support/landing.js"
import { files } from "../../support/state.js"
import { failure, read, refusal } from "../../support/suite.js"

const t = engine()
const lines = (first = "1", last = "9") => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`
const status = (directory) => t.git(directory, "status", "--short", "--untracked-files=all")

/** A project whose primary checkout has every kind of uncommitted change. */
async function busy(options = {}) {
  const project = await t.another({
    options,
    files: {
      "a.txt": lines(),
      "gone.txt": "",
      "folder/inner": "",
      "notes.nb": "code\n",
      ".gitattributes": "*.nb filter=strip\n",
      ".gitignore": "ignored\n",
    },
  })
  identify(project)
  project.git("config", "filter.strip.clean", "grep -v output")
  const primary = project.directory
  write(primary, { "a.txt": lines("staged"), "added.txt": "staged" })
  project.git("add", ".")
  for (const name of ["gone.txt", "folder"]) rmSync(path.join(primary, name), { recursive: true })
  write(primary, {
    "a.txt": lines("edited"),
    folder: "now a file",
    "notes.nb": "more code\noutput\n",
    "new/é.txt": "\ufeffnew\r\n",
    ".env.local": "TOKEN=1",
  })
  symlinkSync("a.txt", path.join(primary, "link"))
  return { project, primary }
}

test.each(["copy", "move"])("a create can %s the changes, byte for byte and as they were staged", async (changes) => {
  const { project, primary } = await busy({ setup: "echo port > setup.txt" })
  const [before, shown] = [files(primary), status(primary)]
  const directory = await project.create("task", { changes })
  expect((await project.rpc("diff", { directory })).left).toEqual(["setup.txt"])
  rmSync(path.join(directory, "setup.txt"))
  expect([files(directory), status(directory), t.git(directory, "show", ":added.txt")]).toEqual([
    before,
    shown,
    "staged",
  ])
  expect(status(primary)).toBe(changes === "move" ? "" : shown)
})

test("a create that fails gives moved changes back, and one at another commit is refused", async () => {
  const { project, primary } = await busy({ setup: "exit 1" })
  const [before, shown] = [files(primary), status(primary)]
  await failure(project.create("task", { changes: "move" }))
  const other = project.git("commit-tree", "-m", "Other", project.git("write-tree"))
  expect(await failure(project.create("task", { changes: "move", base: other }))).toMatchObject({
    reason: "conflict",
    files: ["a.txt", "added.txt"],
  })
  expect([files(primary), status(primary), await project.rows()]).toEqual([before, shown, []])
})

test("changes that stay behind are named, can be carried later, overwrite nothing, and come back with undo", async () => {
  const { project, primary } = await busy()
  const before = files(primary)
  const { directory, notes } = await project.rpc("create", { name: "task", changes: "leave" })
  expect(notes).toEqual([expect.stringContaining("stay behind")])
  for (const name of ["a.txt", "link"]) {
    write(directory, { [name]: "the agent's" })
    expect(await failure(project.rpc("carry", { directory }))).toMatchObject({ reason: "dirty", files: [name] })
    t.git(directory, "stash", "--quiet", "--include-untracked")
  }
  await project.rpc("carry", { directory })
  expect([files(directory), status(primary)]).toEqual([before, ""])
  await project.rpc("undo")
  expect([files(primary), status(directory)]).toEqual([before, ""])
})

test("a file that the worktree ignores is moved there only once it is added", async () => {
  const { project, primary } = await busy()
  write(primary, { ".gitignore": "data.csv\n", "data.csv": "the only copy" })
  const directory = await project.create("task", { changes: "move" })
  expect(await failure(project.rpc("carry", { directory }))).toMatchObject({ reason: "review", files: ["data.csv"] })
  expect([read(primary, "data.csv"), existsSync(path.join(directory, "data.csv"))]).toEqual(["the only copy", false])
  project.git("add", "data.csv")
  expect((await project.rpc("carry", { directory })).files).toEqual(["data.csv"])
})

test("a move names an ignored file that is in the way of a committed one", async () => {
  const { project, primary } = await busy()
  write(primary, { "gone.txt/new": "new", "gone.txt/ignored": "mine" })
  const before = files(primary)
  const refused = await failure(project.create("task", { changes: "move" }))
  expect([refused.reason, refused.files?.join(), files(primary)]).toEqual([
    "dirty",
    expect.stringContaining("gone.txt"),
    before,
  ])
})

test("subagents start from their parent's files, and their work arrives one at a time", async () => {
  const { project, primary } = await busy({ setup: "echo $OPENCODE_WORKTREE_NAME > setup.txt" })
  const [head, staged] = [project.git("rev-parse", "HEAD"), project.git("write-tree")]
  const [one, two, three] = await Promise.all(
    ["one", "two", "three"].map((name) => project.create(name, { changes: "start", branch: null })),
  )
  expect(read(one, "a.txt")).toBe(lines("edited"))
  write(one, { "a.txt": lines("edited", "one's"), "one.key": "needs no look" })
  t.git(two, "add", "a.txt")
  write(two, { "a.txt": lines("two's"), "two.txt": "" })
  t.git(two, "commit", "--quiet", "--message", "Two", "a.txt")
  rmSync(path.join(two, "new"), { recursive: true })
  write(three, { "a.txt": lines("edited", "three's"), "three.txt": "" })

  const done = await Promise.all([one, two].map((directory) => project.send("collect", directory)))
  expect(done.map(({ files, notes }) => [files.map((file) => file.path), notes])).toEqual([
    [["a.txt", "one.key"], []],
    [["a.txt", "new/é.txt", "two.txt"], []],
  ])
  expect([read(primary, "a.txt"), project.git("rev-parse", "HEAD"), project.git("write-tree")]).toEqual([
    lines("two's", "one's"),
    head,
    staged,
  ])
  const before = files(primary)
  expect(await failure(project.send("collect", three))).toMatchObject({ reason: "conflict", files: ["a.txt"] })
  expect([files(primary), await project.rows(), existsSync(path.join(primary, "setup.txt"))]).toEqual([
    before,
    [three],
    false,
  ])
  expect((await project.rpc("snapshots")).snapshots.filter(({ expires }) => expires === null)).toEqual([])

  const { id } = (await project.rpc("history")).operations.find(({ undoable }) => undoable)
  const { directory } = await project.rpc("undo", { id })
  expect(read(directory, "a.txt")).toMatch(/one's|two's/)
})

test("a row has the work against its base, and cleanup takes only the worktrees with none", async () => {
  const project = await t.another({ files: { "a.txt": lines() } })
  identify(project)
  const [idle, task, noted] = [
    await project.create("idle"),
    await project.create("task"),
    await project.create("noted"),
  ]
  t.commit(task, { "a.txt": lines("mine") })
  write(task, { "new.txt": "1\n2\n" })
  t.commit(noted, { "n.txt": "" })
  t.commit(project.directory, { "a.txt": lines("theirs") })
  const work = async (name) =>
    (await project.rpc("list", { work: true, only: [name] })).worktrees.map((row) => row.work)
  expect(await work("task")).toEqual([{ commits: 1, behind: 1, files: 2, added: 3, deleted: 1, conflicts: ["a.txt"] }])
  expect(await work("idle")).toEqual([{ commits: 0, behind: 1, files: 0, added: 0, deleted: 0, conflicts: [] }])
  write(task, { "new.txt": "1\n" })
  expect(await work("task")).toMatchObject([{ added: 2 }])
  await project.rpc("update", { directory: task, resolve: true })
  expect(await work("task")).toMatchObject([{ conflicts: ["a.txt"] }])
  expect((await project.rpc("cleanup", { empty: true })).removed).toEqual([idle])
})

test("a branch is renamed with its stacked worktrees, and that can be undone", async () => {
  const project = await t.another({ options: { branch: "feat/{name}" } })
  const directory = await project.create("old")
  await project.create("stacked", { base: "feat/old" })
  await refusal(project.rpc("rename", { directory, branch: "main" }), "taken")
  await project.rpc("rename", { directory, branch: "feat/new" })
  const seen = async () => [
    (await project.rpc("list")).worktrees.map((row) => `${row.branch} ${row.baseBranch}`),
    project.git("branch", "--list", "feat/old") !== "",
  ]
  expect(await seen()).toEqual([["feat/new main", "feat/stacked feat/new"], false])
  await project.rpc("undo")
  expect(await seen()).toEqual([["feat/old main", "feat/stacked feat/old"], true])
})

test("`save` removes a worktree with changes, and a failed teardown still stops it", async () => {
  const project = await t.another({ options: { teardown: "test ! -e stop" } })
  const directory = await project.create("dropped")
  write(directory, { stop: "", "mine.txt": "mine" })
  await refusal(project.rpc("remove", { directory, save: true }), "command")
  rmSync(path.join(directory, "stop"))
  const { snapshot } = await project.rpc("remove", { directory, save: true })
  expect(read((await project.rpc("restore", { id: snapshot })).directory, "mine.txt")).toBe("mine")
})

test("the parent is told where a subagent's ignored files are", async () => {
  const project = await t.another({ files: { ".gitignore": "reports\n" } })
  const directory = await project.create("report", { changes: "start" })
  write(directory, { "reports/one.md": "found" })
  const [note] = (await project.send("collect", directory)).notes
  expect(read(note.match(/kept in (.*)\.$/)[1], "reports/one.md")).toBe("found")
})

test("a subagent's conflict is opened against its parent's files, and handed off once settled", async () => {
  const project = await t.another({ files: { "a.txt": lines(), ".gitignore": "forced\n" } })
  identify(project)
  const parent = await project.create("parent")
  const directory = await project.create("child", { changes: "start", source: parent })
  write(directory, { "a.txt": lines("child's") })
  t.sessions.run(directory)
  write(parent, { "a.txt": lines("parent's"), forced: "tracked all the same" })
  t.git(parent, "add", "--force", "forced")
  await refusal(project.rpc("land", { directory: parent }), "session")
  t.sessions.finish()

  await refusal(project.rpc("handoff", { directory }), "conflict")
  expect((await project.rpc("list", { only: ["child"] })).worktrees).toMatchObject([{ parent }])
  expect((await project.rpc("update", { directory, resolve: true })).conflicts).toEqual(["a.txt"])
  await refusal(project.rpc("handoff", { directory }), "conflict")
  write(directory, { "a.txt": lines("both's") })
  expect(await project.rpc("handoff", { directory })).toMatchObject({ files: ["a.txt"], to: parent })
  expect([read(parent, "a.txt"), existsSync(directory)]).toEqual([lines("both's"), false])
})
