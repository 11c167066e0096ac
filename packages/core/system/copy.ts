export * as Copy from "./copy.js"

import { constants, type Stats } from "node:fs"
import { copyFile, cp, lstat, mkdir, readlink, symlink } from "node:fs/promises"
import path from "node:path"

/** Copies one file or symlink, as a copy-on-write clone where the file system has them. It never overwrites. */
export async function file(from: Buffer, to: Buffer): Promise<void> {
  await parent(to)
  if ((await lstat(from)).isSymbolicLink()) return symlink(await readlink(from, "buffer"), to)
  return copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
}

/** Copies a folder with its modes and its symlinks as they are, leaving out what `skip` names relative to it. */
export function folder(from: string, to: string, skip: (name: string) => boolean = () => false): Promise<void> {
  return cp(from, to, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter: async (item) => !skip(path.relative(from, item)) && holdsData(await lstat(item)),
  })
}

/** Makes the folder that a file goes into. */
export async function parent(target: Buffer): Promise<void> {
  await mkdir(Buffer.from(path.dirname(target.toString("latin1")), "latin1"), { recursive: true })
}

/** Sockets, pipes and devices hold nothing to copy. */
export function holdsData(stats: Stats): boolean {
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()
}
