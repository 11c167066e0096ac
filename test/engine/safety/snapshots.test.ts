import { describe, expect, test } from "bun:test"
import { chmodSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { files, state } from "../../support/state.js"
import { entries, failure, list, misdirect, read, submodule } from "../../support/suite.js"

const tracked = {
  ".gitignore": ".env\n*.db\nnode_modules\n",
  "a.txt": "a\n",
  "b.txt": "b\n",
  "dir/c.txt": "c\n",
  "far/d.txt": "d\n",
}
const t = engine(() => ({ files: tracked }))

/** Removes a worktree, lets git throw away all it can, and checks that restore brings back the same checkout. */
async function roundTrip(project, directory, force = true) {
  const before = state(t.git, directory)
  await project.remove(directory, { force })
  const { snapshot, slug } = await project.event("removed", directory)
  project.git("-c", "core.hooksPath=/none", "reflog", "expire", "--expire=now", "--all")
  project.git("-c", "core.hooksPath=/none", "gc", "--quiet", "--prune=now")
  expect(await project.rpc("restore", { id: snapshot })).toMatchObject({ directory, slug })
  expect(state(t.git, directory)).toEqual(before)
  project.git("fsck", "--no-dangling")
  return snapshot
}

function mess(directory) {
  write(directory, { "a.txt": "staged\n", "added.txt": "added\n" })
  t.git(directory, "add", "a.txt", "added.txt")
  write(directory, { "a.txt": "unstaged\r\n", "new/untracked.txt": "line\r\nmixed\n", ".env": "SECRET=hunter2\n" })
  rmSync(path.join(directory, "b.txt"))
}

function conflict(directory, ...command) {
  const theirs = t.commit(directory, { "a.txt": "theirs\n" })
  t.git(directory, "checkout", "--quiet", "HEAD~1")
  t.commit(directory, { "a.txt": "ours\n" })
  expect(() => t.git(directory, ...command, theirs)).toThrow()
}

const states = {
  "staged, unstaged, untracked and ignored changes": mess,
  "only an ignored file, in a folder of its own": (d) => write(d, { "config/.env": "x" }),
  "a large ignored file": (d) => write(d, { "dev.db": Buffer.alloc(3 << 20, "db") }),
  "a merge conflict": (d) => conflict(d, "merge"),
  "a file that is only intended to be added": (d) => (write(d, { "i.txt": "i" }), t.git(d, "add", "-N", "i.txt")),
  "a file taken out of the index": (d) => t.git(d, "rm", "--quiet", "--cached", "a.txt"),
  "edits hidden from git": (d) => {
    t.git(d, "update-index", "--assume-unchanged", "a.txt")
    t.git(d, "update-index", "--skip-worktree", "b.txt")
    write(d, { "a.txt": "assumed", "b.txt": "skipped" })
  },
  "a file hidden from git but not edited": (d) => (t.git(d, "update-index", "--skip-worktree", "dir/c.txt"), mess(d)),
  "a name that git's index rejects": (d) => (write(d, { "backup/.Git/config": "kept" }), mess(d)),
  "a sparse checkout": (d) => (t.git(d, "sparse-checkout", "set", "--sparse-index", "dir"), mess(d)),
  "a split index": (d) => (t.git(d, "update-index", "--split-index"), mess(d)),
  "a branch with no commit yet": (d) => (t.git(d, "checkout", "--quiet", "--orphan", "unborn"), mess(d)),
  "files and folders that swapped places": (d) => {
    for (const name of ["a.txt", "dir", "far"]) rmSync(path.join(d, name), { recursive: true })
    write(d, { "a.txt/inside": "", dir: "now a file" })
    symlinkSync("/nowhere", path.join(d, "far"))
  },
  "modes and symlinks": (d) => {
    write(d, { "key.pem": "private", ".env": "shared" })
    for (const [name, mode] of [
      ["a.txt", 0o755],
      ["key.pem", 0o600],
      [".env", 0o640],
    ])
      chmodSync(path.join(d, name), mode)
    symlinkSync("../outside", path.join(d, "link.db"))
  },
  "awkward names": (d) => {
    write(d, { "-rf": "1", ":(glob)*": "2", 'line\nbreak "quoted"': "3", "登录.db": "4" })
    for (const suffix of [".txt", ".db"])
      writeFileSync(Buffer.concat([Buffer.from(`${d}/`), Buffer.from(`caf\xe9${suffix}`, "latin1")]), "5")
  },
}

describe("restore brings back", () => {
  test.each(Object.keys(states))("%s", async (name) => {
    const directory = await t.project.create(name)
    states[name](directory)
    await roundTrip(t.project, directory)
  })

  test("a rebase that stopped on a conflict, which can then go on", async () => {
    const directory = await t.project.create("rebase")
    conflict(directory, "rebase")
    await roundTrip(t.project, directory)
    t.git(directory, "add", "a.txt")
    t.git(directory, "-c", "core.editor=true", "rebase", "--continue")
    expect(t.git(directory, "rev-list", "--count", "main..HEAD")).toBe("2")
  })

  test("detached commits, also those that HEAD has left, with no force needed", async () => {
    const directory = await t.project.create("detached")
    const left = t.commit(directory, { "left.txt": "left" })
    t.git(directory, "checkout", "--quiet", "HEAD~1")
    t.commit(directory, { "head.txt": "" })
    await roundTrip(t.project, directory, false)
    expect(t.project.git("show", `${left}:left.txt`)).toBe("left")
  })

  test("repositories that were cloned or started inside", async () => {
    const directory = await t.project.create("embedded")
    const commits = ["vendor", "dir"].map((name) => {
      mkdirSync(path.join(directory, name), { recursive: true })
      t.git(path.join(directory, name), "init", "--quiet")
      return t.commit(path.join(directory, name), { "own.txt": name })
    })
    await roundTrip(t.project, directory)
    expect(["vendor", "dir"].map((name) => t.git(path.join(directory, name), "rev-parse", "HEAD"))).toEqual(commits)
  })

  test("a submodule's commits and changes, at the old path and beside it", async () => {
    const project = await t.another()
    submodule(project, "libs/one")
    const directory = await project.create("submodule")
    const lib = path.join(directory, "libs/one")
    t.git(directory, "submodule", "--quiet", "update", "--init")
    const commit = t.commit(lib, { "fix.txt": "fix" })
    write(lib, { "lib.txt": "edited", ".env": "secret" })
    project.git("config", "submodule.libs/one.ignore", "all")
    expect((await failure(project.remove(directory))).forceRequired).toBe(true)
    const id = await roundTrip(project, directory)

    const beside = path.join((await project.rpc("restore", { id })).directory, "libs/one")
    expect(beside).toBe(path.join(`${directory}-2`, "libs/one"))
    for (const each of [lib, beside])
      expect(t.git(each, "rev-parse", "--show-toplevel", "HEAD") + t.git(each, "status", "--short")).toBe(
        `${each}\n${commit} M lib.txt`,
      )
  })

  test("the same, however git is configured", async () => {
    const project = await t.another({ files: { ...tracked, ".gitattributes": "*.txt filter=lossy\n" } })
    const directory = await project.create("configured")
    mess(directory)
    const hooks = t.sandbox.folder("hooks")
    writeFileSync(path.join(hooks, "reference-transaction"), "#!/bin/sh\n! grep -q refs/opencode\n", { mode: 0o755 })
    const settings = {
      "status.showUntrackedFiles": "no",
      "core.autocrlf": "input",
      "core.safecrlf": "true",
      "commit.gpgSign": "true",
      "user.useConfigOnly": "true",
      "filter.lossy.clean": "head -n 1",
      "core.hooksPath": hooks,
      "color.ui": "always",
    }
    for (const [key, value] of Object.entries(settings)) project.git("config", key, value)
    writeFileSync(path.join(project.directory, ".git/worktrees/configured/index.lock"), "")
    await roundTrip(project, directory)
  })
})

test("a reset's snapshot is restored beside the worktree, and its branch stays where the reset put it", async () => {
  const { directory } = await t.project.rpc("create", { name: "reset", branch: "reset" })
  const head = t.commit(directory, { "work.txt": "" })
  mess(directory)
  const before = state(t.git, directory)
  const { snapshot } = await t.project.rpc("reset", { directory })
  const restored = await t.project.rpc("restore", { id: snapshot })
  expect(restored).toMatchObject({ directory: `${directory}-2`, branch: null, head })
  expect(state(t.git, restored.directory)).toMatchObject({ files: before.files, index: before.index })
  expect(t.probe.seen("create.after", restored.directory)).toHaveLength(1)
  expect((await t.project.event("created", restored.directory)).restored).toEqual({ snapshot, directory })
})

test("a reset in the middle of a rebase saves the commits that were still to be picked", async () => {
  const project = await t.another({ files: tracked })
  const directory = await project.create("picking")
  const tip = t.commit(directory, { "a.txt": "ours\n" })
  t.commit(project.directory, { "a.txt": "theirs\n" })
  expect(() => t.git(directory, "rebase", "main")).toThrow()
  const { snapshot } = await project.rpc("reset", { directory })
  project.git("reflog", "expire", "--expire=now", "--all")
  project.git("gc", "--quiet", "--prune=now")
  const restored = (await project.rpc("restore", { id: snapshot })).directory
  t.git(restored, "rebase", "--abort")
  expect([t.git(restored, "rev-parse", "HEAD"), read(restored, "a.txt")]).toEqual([tip, "ours\n"])
})

test("an included secret stays out of git on a branch that does not ignore it", async () => {
  const project = await t.another({ options: { base: "older" } })
  project.git("branch", "older")
  t.commit(project.directory, { ".gitignore": ".env\nlocal/\n", ".worktreeinclude": ".env\nlocal/\n" })
  write(project.directory, { ".env": "hunter2", "local/key": "hunter2" })
  const directory = await project.create("older")
  write(directory, { "draft.txt": "draft" })
  await roundTrip(project, directory)
  expect(project.git("cat-file", "--batch-all-objects", "--batch")).not.toContain("hunter2")
})

test("an ignored file that was written before a create failed is saved by its rollback", async () => {
  const project = await t.another({ files: tracked })
  t.probe.on(
    "create.after",
    ({ directory }) => (write(directory, { ".env": "typed" }), Promise.reject(new Error("no"))),
  )
  await failure(project.create("failed"))
  t.probe.clear()
  const [{ id }] = (await project.rpc("snapshots")).snapshots
  expect(read((await project.rpc("restore", { id })).directory, ".env")).toBe("typed")
})

test("a snapshot's files are plain files, which stay out of git and are their owner's alone", async () => {
  const { directory } = await t.project.rpc("create", { name: "plain", branch: "plain" })
  mess(directory)
  write(directory, { "node_modules/big/index.js": "" })
  await t.project.remove(directory, { force: true })
  const { snapshot: id, head } = await t.project.event("removed", directory)
  expect((await t.project.rpc("snapshots")).snapshots[0]).toEqual({
    id,
    name: "plain",
    directory,
    branch: "plain",
    head,
    created: expect.any(Number),
    expires: null,
    files: Inside.snapshotFiles(t.project, id),
    bytes: expect.any(Number),
  })

  expect(read(Inside.snapshotFiles(t.project, id), "a.txt")).toBe("unstaged\r\n")
  expect(t.project.git("cat-file", "--batch-all-objects", "--batch")).not.toContain("hunter2")
  expect(files(Inside.snapshotFiles(t.project, id), /^$/)).toContainAllKeys([
    ".env",
    "a.txt",
    "added.txt",
    "new/untracked.txt",
  ])
  expect(statSync(Inside.snapshotFolder(t.project, id)).mode & 0o777).toBe(0o700)
  expect((await t.project.rpc("restore", { id })).branch).toBe("plain")
})

test("a worktree with nothing of its own makes no snapshot", async () => {
  const project = await t.another({ files: tracked })
  const copies = { ".env": "the same", "large.db": Buffer.alloc(2 << 20, "db") }
  write(project.directory, copies)
  const directory = await project.create("clean")
  write(directory, { "node_modules/x/index.js": "", ...copies })
  await project.remove(directory)
  expect((await project.event("removed", directory)).snapshot).toBeNull()
  expect(project.git("for-each-ref", "refs/opencode")).toBe("")
})

test("changes that appear after the refusals are in the snapshot", async () => {
  const directory = await t.project.create("late")
  t.probe.on("remove.evicted", () => write(directory, { "late.txt": "late" }))
  await t.project.remove(directory)
  await t.project.rpc("restore", { id: (await t.project.event("removed", directory)).snapshot })
  expect(read(directory, "late.txt")).toBe("late")
})

test("if the snapshot fails, the worktree stays whole and nothing of the snapshot is left", async () => {
  const project = await t.another({ files: tracked })
  const directory = await project.create("unsaved")
  mess(directory)
  const before = state(t.git, directory)
  const folder = Inside.snapshotsFolder(project)
  for (const method of ["remove", "reset"]) {
    await project.settled()
    rmSync(folder, { recursive: true, force: true })
    writeFileSync(folder, "a file in the folder's place")
    await failure(project[method](directory, { force: true }))
    expect(state(t.git, directory)).toEqual(before)
    rmSync(folder)
    expect([(await project.rpc("snapshots")).snapshots, (await project.rpc("status")).problems]).toEqual([[], []])
  }
  expect(state(t.git, directory)).toEqual(before)
  expect([entries(project), project.git("for-each-ref", "refs/opencode"), Inside.pending(project)]).toEqual([
    [directory],
    "",
    [],
  ])
})

test("snapshots are listed newest first", async () => {
  const project = await t.another({ files: tracked })
  const ids = []
  for (const name of ["b", "a", "c"]) {
    const directory = await project.create(name)
    write(directory, { "draft.txt": name })
    ids.unshift((await project.rpc("reset", { directory })).snapshot)
  }
  expect((await project.rpc("snapshots")).snapshots.map((item) => item.id)).toEqual(ids)
})

test("what .worktreeinclude names is saved once it is edited, even in a disposable folder", async () => {
  const project = await t.another({
    files: {
      ".gitignore": "local/\nnode_modules/\n*.link\n",
      ".worktreeinclude": "local/\nnode_modules/config.json\n*.link\n",
    },
  })
  write(project.directory, { "local/a.json": "copied", "node_modules/config.json": "copied" })
  symlinkSync(path.join(project.directory, "local"), path.join(project.directory, "a.link"))
  const untouched = await project.create("untouched")
  write(untouched, { "node_modules/bundle.js": "" })
  await project.remove(untouched)
  expect((await project.rpc("snapshots")).snapshots).toEqual([])

  for (const name of ["local/a.json", "node_modules/config.json"]) {
    const directory = await project.create(name)
    write(directory, { [name]: "edited", "node_modules/bundle.js": "" })
    await project.remove(directory)
    await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
    expect([read(directory, name), list(path.join(directory, "node_modules"))]).toEqual(["edited", ["config.json"]])
  }
})

test("a restore fills the worktree, not the checkout that core.worktree names", async () => {
  const project = await t.another({ files: tracked })
  const directory = await project.create("astray")
  t.commit(directory, { "task.txt": "task\n" })
  misdirect(project)
  rmSync(path.join(project.directory, "b.txt"))
  const before = [files(project.directory), files(directory)]
  await project.remove(directory, { force: true })
  await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
  expect([files(project.directory), files(directory)]).toEqual(before)
})
