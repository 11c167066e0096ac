export * as Headroom from "./headroom.js"

import { Effect } from "effect"
import { randomBytes } from "node:crypto"
import { rmSync, statfsSync, statSync } from "node:fs"
import { writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt } from "../error.js"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import { Paths } from "../system/paths.js"

// People remove worktrees to free a full disk, and a removal has to write before it may delete. One file holds the room.

const KIB = 1024
const MIB = 1024 * KIB

/** The bytes that are free on the repository's disk. */
export function free(repository: Repository.Info): number {
  const { bavail, bsize } = statfsSync(repository.common)
  return bavail * bsize
}

/** Sets the room aside, or as much of it as there is. */
export function keep(repository: Repository.Info): Effect.Effect<void> {
  return attempt(async () => {
    const has = sizeOf(file(repository))
    const more = Math.min(wanted(repository) - has, free(repository) - 64 * KIB)
    if (more <= 64 * KIB || !Paths.exists(repository.state) || Entry.gitdirs(repository.common).length === 0) return
    // Random bytes, since some file systems compress.
    await writeFile(file(repository), randomBytes(more), { flag: "a" })
    Repository.share(repository, file(repository))
  }).pipe(Effect.ignore)
}

/** Gives the room up if the disk is full. */
export function release(repository: Repository.Info): "full" | "roomy" {
  if (free(repository) > 2 * wanted(repository)) return "roomy"
  rmSync(file(repository), { force: true })
  return "full"
}

/** A snapshot writes an index twice, and a list of the files. */
function wanted(repository: Repository.Info): number {
  return Math.min(MIB + 4 * sizeOf(path.join(repository.common, "index")), 64 * MIB)
}

function sizeOf(name: string): number {
  return Paths.orMissing(() => statSync(name))?.size ?? 0
}

function file(repository: Repository.Info): string {
  return path.join(repository.state, "headroom")
}
