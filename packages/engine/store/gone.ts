export * as Gone from "./gone.js"

import { Clock, Effect } from "effect"
import { rmSync, statSync, writeFileSync } from "node:fs"
import { rm } from "node:fs/promises"
import path from "node:path"
import { z } from "zod"
import { attempt, type LifecycleError } from "../error.js"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import { Name } from "../name.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Journal } from "./journal.js"
import { Record } from "./record.js"
import { Store } from "./store.js"
import { Trash } from "./trash.js"

// What is remembered of worktrees that have gone.

export const DAY_MILLIS = 24 * 60 * 60 * 1000

const Pruned = z.object({ id: Journal.ID, record: Record.Info, at: z.number(), expires: z.number() })
export type Pruned = z.infer<typeof Pruned>

/** Git's entries for pruned worktrees, by operation. One may only have been moved, and turn up again. */
export const pruned = Store.folder("pruned", Pruned)

/** Notes that a worktree's removal is being announced, since another host on this repository still has a row for it. */
export function announce(repository: Repository.Info, directory: string): Effect.Effect<void, LifecycleError> {
  return attempt(() => {
    Repository.makeFolder(repository, "removed")
    rmSync(mark(repository, directory), { force: true })
    writeFileSync(mark(repository, directory), "")
    Repository.share(repository, mark(repository, directory))
  })
}

/** Whether the removal of a worktree at this path has been announced. */
export function announced(repository: Repository.Info, directory: string): boolean {
  return Paths.exists(mark(repository, directory))
}

/** Takes a pruned worktree's entry from git, and keeps it for some days. */
export const keepEntry = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { id, record }: Journal.Remove,
  gitdir: string,
  days: number,
): Effect.fn.Return<void, LifecycleError> {
  const at = yield* Clock.currentTimeMillis
  yield* pruned.write(repository, id, { id, record, at, expires: at + days * DAY_MILLIS }, "synced")
  yield* attempt(() => Transfer.renameHeld(gitdir, entry(repository, id)))
  yield* Effect.logInfo(
    `Pruned ${record.directory}. If it was only moved, \`reconnect\` brings it back; git's entry is in ${entry(repository, id)}`,
  )
})

/**
 * The kept entry of a directory whose `.git` file names the entry `name`. Git uses a name again, but for one worktree
 * at a time, so it is the entry that had the name when that file was written.
 */
export const entryOf = Effect.fnUntraced(function* (
  repository: Repository.Info,
  directory: string,
  name: string,
): Effect.fn.Return<Pruned | undefined> {
  const written = Paths.orMissing(() => statSync(path.join(directory, ".git")))?.mtimeMs
  if (written === undefined) return undefined
  const [next] = (yield* pruned.all(repository))
    .filter(({ record, at }) => record.entry !== null && Entry.nameOf(record.entry) === name && at >= written)
    .toSorted((left, right) => left.at - right.at)
  const made = Number(next?.record.entry?.slice(name.length + 1))
  // The two times may come from different disks.
  return next && made < written + 60_000 && Paths.exists(entry(repository, next.id)) ? next : undefined
})

/** Where a pruned worktree's entry is kept. */
export function entry(repository: Repository.Info, id: string): string {
  return path.join(repository.state, "pruned", id)
}

/** Forgets what has been remembered long enough. */
export const expire = Effect.fnUntraced(function* (
  repository: Repository.Info,
): Effect.fn.Return<void, LifecycleError> {
  const now = yield* Clock.currentTimeMillis
  for (const { id, record, expires } of yield* pruned.all(repository)) {
    if (expires > now) continue
    if (Paths.exists(entry(repository, id))) yield* attempt(() => Trash.put(repository, id, entry(repository, id)))
    yield* pruned.remove(repository, id)
    yield* Effect.logInfo(`Git's entry for the pruned worktree ${record.directory} has expired, and is deleted`)
  }
  const folder = path.join(repository.state, "removed")
  const marks = Paths.list(folder).map((name) => path.join(folder, name))
  const due = (file: string): boolean => (Paths.orMissing(() => statSync(file))?.mtimeMs ?? now) < now - 90 * DAY_MILLIS
  yield* attempt(async () => Tree.each(await Tree.filter(marks, due), (file) => rm(file, { force: true })))
})

function mark(repository: Repository.Info, directory: string): string {
  return path.join(repository.state, "removed", Name.hash(Paths.key(directory)))
}
