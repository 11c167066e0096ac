import { expect, test } from "bun:test"
import { chmodSync, existsSync, mkdtempSync, rmSync, statSync, symlinkSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { state } from "../../support/state.js"
import { entries, failure, list, read, refusal } from "../../support/suite.js"

const t = engine(() => ({ files: { ".gitignore": "node_modules\n" } }))

// Permissions do not stop root, and only root can set the immutable flag.
const root = process.getuid() === 0
const chattr = (flag, file) => Bun.which("chattr") && Bun.spawnSync(["chattr", flag, file]).success
const freeze = (folder) => (root ? chattr("+i", folder) : chmodSync(folder, 0o500))
const thaw = (folder) => (root ? chattr("-i", folder) : chmodSync(folder, 0o700))
const probe = mkdtempSync(path.join(tmpdir(), "freeze-"))
const canFreeze = !root || Boolean(freeze(probe) && thaw(probe))
rmSync(probe, { recursive: true })

test.if(canFreeze)("if the rename fails, the worktree is whole, and the removal can be tried again", async () => {
  const parent = t.sandbox.folder("frozen")
  const directory = await t.project.create("held", { directory: parent })
  write(directory, { "draft.txt": "draft" })
  const before = state(t.git, directory)
  freeze(parent)
  const error = await failure(t.project.remove(directory, { force: true })).finally(() => thaw(parent))
  expect(error.message).toContain("nothing was changed")
  expect(state(t.git, directory)).toEqual(before)
  expect([await t.project.rows(), t.project.events("removed", directory)]).toEqual([[directory], []])
  await t.project.remove(directory, { force: true })
  expect(list(parent)).toEqual([])
})

test.if(canFreeze)("if git's entry cannot be cleared, the directory is put back", async () => {
  const directory = await t.project.create("entry")
  const folder = path.join(t.project.directory, ".git/worktrees")
  freeze(folder)
  expect(await refusal(t.project.remove(directory), "permission").finally(() => thaw(folder))).toContain(
    "nothing was changed",
  )
  expect(t.git(directory, "status", "--short")).toBe("")
})

test.if(canFreeze && root)("what cannot be deleted stays in the trash, and is tried again later", async () => {
  const directory = await t.project.create("undeletable")
  write(directory, { "node_modules/frozen/file": "" })
  freeze(path.join(directory, "node_modules/frozen"))
  await t.project.remove(directory)
  const [, trash] = await until(() => t.log.match(/Could not delete the trash (\S+);/))
  thaw(path.join(trash, "frozen"))
  expect([existsSync(directory), entries(t.project).includes(directory)]).toEqual([false, false])
  await until(() => Inside.locks(t.project).length === 0)
  await t.project.refresh()
  await until(() => !existsSync(trash))
})

test("deleting gets through read-only folders, and never follows a symlink", async () => {
  const outside = t.sandbox.folder("outside")
  write(outside, { "precious.txt": "precious" })
  const directory = await t.project.create("links")
  write(directory, { "node_modules/cache/file": "" })
  symlinkSync(outside, path.join(directory, "node_modules/cache/link"))
  chmodSync(path.join(directory, "node_modules/cache"), 0o500)
  await t.project.remove(directory)
  await t.project.settled()
  expect(read(outside, "precious.txt")).toBe("precious")
})

const otherDisk = existsSync("/dev/shm") && statSync("/dev/shm").dev !== statSync(tmpdir()).dev
test.if(otherDisk)("a worktree on another file system is trashed there, and its snapshot restores", async () => {
  const parent = mkdtempSync("/dev/shm/opencode-test-")
  try {
    const directory = await t.project.create("far", { directory: parent })
    write(directory, { node_modules: Buffer.alloc(2 << 20) })
    await t.project.remove(directory)
    await until(() => list(parent).length === 0 && Inside.trash(t.project).length === 0)
    await t.project.rpc("restore", { id: (await t.project.event("removed", directory)).snapshot })
    expect(statSync(path.join(directory, "node_modules")).size).toBe(2 << 20)
  } finally {
    rmSync(parent, { recursive: true })
  }
})
