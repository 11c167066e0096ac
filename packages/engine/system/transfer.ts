export * as Transfer from "./transfer.js"

import { randomUUID } from "node:crypto"
import { constants, type Stats } from "node:fs"
import {
  chmod,
  copyFile,
  link,
  lutimes,
  mkdir,
  readlink,
  rename,
  rm,
  rmdir,
  stat,
  symlink,
  unlink,
} from "node:fs/promises"
import path from "node:path"
import { Bytes } from "./bytes.js"
import { Held } from "./held.js"
import { Tree } from "./tree.js"

// Bringing a file or folder from one tree to the same place in another. Folders are merged, and nothing is ever
// overwritten. Names are in the form of `Bytes`.

const CLONE_NEW = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE

/** Two trees. */
export interface Way {
  readonly from: string
  readonly to: string
  /** What to leave out. */
  readonly skip?: (name: string) => boolean
  /** For a move: takes away what is in the way of a name. */
  readonly displace?: (name: string) => Promise<void>
  /** For a copy: each file appears in one step, for a reader that would trust half of one. */
  readonly whole?: boolean
  /** Takes the failure of one file or folder, in place of failing the whole. */
  readonly failed?: (name: string, error: unknown) => Promise<void>
}

/** Moves by renaming. Without `displace`, what is in the way stays, and so does what it is in the way of. */
export async function move(way: Way, name = ""): Promise<void> {
  const [stats, there] = await Promise.all([Tree.stat(way.from, name), Tree.stat(way.to, name)])
  if (!stats) return
  if (there && !(there.isDirectory() && stats.isDirectory())) return way.displace?.(name).then(() => move(way, name))
  const [from, to] = [Bytes.file(way.from, name), Bytes.file(way.to, name)]
  if (!there) {
    const error: unknown = await renameHeld(from, to, stats).then(
      () => undefined,
      (caught: unknown) => caught,
    )
    if (!error) return
    // Overlayfs will not rename a folder of a lower layer, though it does rename its files.
    if (Object(error).code !== "EXDEV" || !stats.isDirectory()) throw error
    await mkdir(to, { mode: stats.mode | 0o700 })
  }
  await eachChild(way.from, name, (inner) => move(way, inner))
  await rmdir(from).catch(Tree.unless("ENOTEMPTY", "EEXIST"))
}

/** Makes the folders above a name in `to`, as closed as those in `from`. It never passes through a symlink. */
export async function parents(way: Way, name: string, made = new Set<string>()): Promise<void> {
  for (const folder of Array.from(Tree.parents([name])).toReversed()) {
    if (made.has(folder)) continue
    const there = await Tree.stat(way.to, folder)
    if (there && !there.isDirectory()) await way.displace?.(folder)
    if (!there?.isDirectory())
      await mkdir(Bytes.file(way.to, folder), { mode: ((await Tree.stat(way.from, folder))?.mode ?? 0o777) | 0o700 })
    made.add(folder)
  }
}

/** Copies some names, and makes the folders above them. A `to` that is new is closed to other users. */
export async function copyAll(way: Way, names: readonly string[]): Promise<void> {
  const made = new Set<string>()
  await mkdir(way.to, { recursive: true, mode: 0o700 })
  for (const name of names) await parents(way, name, made)
  await Tree.each(names, (name) => copy(way, name))
}

/** Whether a rename can lead from one folder to another. Linux tells two mounts of one disk apart only when asked to. */
export async function near(from: string, to: string): Promise<boolean> {
  if ((await stat(from)).dev !== (await stat(to)).dev) return false
  const none = randomUUID()
  return rename(path.join(from, none), path.join(to, none)).then(
    () => true,
    (error: unknown) => Object(error).code !== "EXDEV",
  )
}

/** Renames, with patience for a program that holds the path for a moment. */
export async function renameHeld(from: string | Buffer, to: string | Buffer, stats?: Stats): Promise<void> {
  // Moving a folder changes its `..`, so it must be writable.
  if (stats?.isDirectory() && !(stats.mode & 0o200)) {
    await chmod(from, stats.mode | 0o200)
    await renameHeld(from, to).catch((error: unknown) => chmod(from, stats.mode).then(() => Promise.reject(error)))
    return chmod(to, stats.mode)
  }
  return Held.patiently(() => rename(from, to))
}

/** Copies, with modes and times, as copy-on-write clones where the file system has them. */
export function copy(way: Way, name = ""): Promise<void> {
  return merge(way, name, (from, to, stats, inner) =>
    way.whole ? copyWhole(way, inner, Tree.sync) : copyOne(from, to, stats).catch(Tree.unless("EEXIST")),
  )
}

/**
 * Copies a file that is not there yet, so that it appears in one step. Since nothing is overwritten, a part that a kill
 * or a full disk left under the real name would stay for good. `finish` gets the draft, which lies beside that name.
 * A draft that an earlier copy left under the same `draftName` is deleted.
 */
export async function copyWhole(
  way: Way,
  name: string,
  finish: (draft: Buffer) => Promise<void>,
  // Git deletes what has this prefix, should it be left behind.
  draftName = `tmp_obj_${randomUUID()}`,
): Promise<void> {
  await withDraft(way, name, draftName, async (draft) => {
    if (await Tree.stat(way.to, name)) return rm(draft, { force: true })
    const write = (): Promise<void> => copyFile(Bytes.file(way.from, name), draft, CLONE_NEW)
    await write().catch((error: unknown) =>
      Object(error).code === "EEXIST" ? unlink(draft).then(write) : Promise.reject(error),
    )
    await finish(draft)
    // Somebody may have made it meanwhile.
    await ((await Tree.stat(way.to, name)) ? unlink(draft) : renameHeld(draft, Bytes.file(way.to, name)))
  })
}

/** Gives `use` a path beside a name in `to`, and returns it. A failure leaves nothing at that path. */
async function withDraft(
  way: Way,
  name: string,
  draftName: string,
  use: (draft: Buffer) => Promise<void>,
): Promise<Buffer> {
  const draft = Bytes.file(way.to, Tree.under(path.posix.dirname(name), draftName))
  await use(draft).catch((error: unknown) => rm(draft, { force: true }).then(() => Promise.reject(error)))
  return draft
}

/** Gives each file a second name, which takes no room and outlives the first. Where that is not allowed, it copies. */
export function mirror(way: Way, name = ""): Promise<void> {
  return merge(way, name, async (from, to, stats, inner) => {
    if (!stats.isFile()) return copyOne(from, to, stats)
    const finish = (draft: Buffer): Promise<void> =>
      lutimes(draft, stats.atime, stats.mtime).then(() => Tree.sync(draft))
    await link(from, to).catch(() => copyWhole(way, inner, finish))
  })
}

/** Moves to another file system. A file goes only when its copy is on disk, and stays if it changed meanwhile. */
export async function carry(way: Way): Promise<void> {
  const copied: (() => Promise<void>)[] = []
  await merge(way, "", async (from, to, stats, name) => {
    const spare = await withDraft(way, name, `.copy-${randomUUID()}`, async (draft) => {
      await copyOne(from, draft, stats)
      if (stats.isFile()) await Tree.sync(draft)
    })
    copied.push(async () => {
      if ((await Tree.stat(way.from, name))?.ctimeMs !== stats.ctimeMs) return unlink(spare)
      // A process has made a file of this name again since an earlier one was carried.
      const taken = await Tree.stat(way.to, name)
      await rename(spare, taken ? Buffer.concat([to, Buffer.from(`.${Date.now()}`)]) : to)
      await Tree.sync(Bytes.file(way.to, path.posix.dirname(name)))
      await unlink(from)
    })
  }).finally(() => Tree.each(copied, (finish) => finish()))
}

async function merge(
  way: Way,
  name: string,
  leaf: (from: Buffer, to: Buffer, stats: Stats, name: string) => Promise<void>,
): Promise<void> {
  const to = Bytes.file(way.to, name)
  try {
    const stats = way.skip?.(name) ? undefined : await Tree.stat(way.from, name)
    if (!stats || !Tree.isData(stats)) return
    if (!stats.isDirectory()) return await leaf(Bytes.file(way.from, name), to, stats, name)
    const there = await Tree.stat(way.to, name)
    if (there && !there.isDirectory()) return
    if (!there) await mkdir(to, { mode: 0o700 })
    await eachChild(way.from, name, (inner) => merge(way, inner, leaf))
    if (!there) await chmod(to, stats.mode)
  } catch (error) {
    // It was deleted while we looked.
    if (Object(error).code === "ENOENT" && !(await Tree.stat(way.from, name))) return
    if (!way.failed) throw error
    await way.failed(name, error)
  }
}

/** Files go first, so that a move to another file system fails before it has changed anything. */
async function eachChild(root: string, folder: string, step: (name: string) => Promise<void>): Promise<void> {
  const all = await Tree.children(root, folder)
  const { files = [], folders = [] } = Object.groupBy(all, (child) => (child.isDirectory() ? "folders" : "files"))
  await Tree.each(files, (child) => step(Tree.under(folder, child.name)))
  for (const child of folders) await step(Tree.under(folder, child.name))
}

async function copyOne(from: Buffer, to: Buffer, stats: Stats): Promise<void> {
  if (stats.isSymbolicLink()) await symlink(await readlink(from, "buffer"), to)
  else await copyFile(from, to, CLONE_NEW)
  await lutimes(to, stats.atime, stats.mtime)
}
