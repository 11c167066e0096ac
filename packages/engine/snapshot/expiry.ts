export * as Expiry from "./expiry.js"

import { Clock, Effect, type Scope } from "effect"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { logged } from "../report.js"
import { Contents } from "../store/contents.js"
import { Headroom } from "../store/headroom.js"
import { Journal } from "../store/journal.js"
import { Kept } from "../store/kept.js"
import { Lease } from "../store/lease.js"
import { Manifest } from "../store/manifest.js"
import { Trash } from "../store/trash.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"

// How long an operation's folder keeps what it holds. The only copy of something that a person made has no limit.

const GIB = 1024 ** 3
const { DAY_MILLIS } = Journal
/** For this long an operation can be undone. */
export const UNDO_MILLIS = 30 * DAY_MILLIS
/** For this long it is in the history. */
export const HISTORY_MILLIS = 90 * DAY_MILLIS

/** When a snapshot goes, or null for never. */
export function of({ created, authored, days }: Manifest.Info, option: number | undefined): number | null {
  const set = days === undefined ? option : days
  return set ? created + set * DAY_MILLIS : authored ? null : created + UNDO_MILLIS
}

/** When one of its large ignored folders goes, as the disk is now. */
export function ofLarge(repository: Repository.Info, { created }: Manifest.Info, bytes: number): number {
  return created + (bytes > GIB && Headroom.free(repository) < 10 * GIB ? DAY_MILLIS : UNDO_MILLIS)
}

/** Deletes all whose time is up. */
export const run = Effect.fn("Worktree.expire")(function* (repository: Repository.Info): Host.Steps {
  const now = yield* Clock.currentTimeMillis
  const old = Journal.id(now - UNDO_MILLIS)
  for (const id of Journal.ids(repository, "operations"))
    if (id < old || Manifest.store.peek(repository, id)?.work)
      yield* expire({ repository, id }, now).pipe(Effect.scoped, logged(`Could not delete what has expired of ${id}`))
  const kept = path.join(repository.state, "kept")
  for (const id of Paths.list(kept).filter((name) => Journal.ID.safeParse(name).success && name < old))
    if (!Kept.store.has(repository, id))
      yield* destroy(Kept.folder({ repository, id })).pipe(logged(`Could not delete the expired copies in ${kept}`))
})

const expire = Effect.fnUntraced(function* (key: Journal.Key, now: number): Host.Steps<void, Scope.Scope> {
  const { repository, id } = key
  if (Paths.exists(Journal.pendingFile(key)) || !(yield* Lease.take(repository, "turn", `folder ${id}`))) return
  const journal = yield* attempt(() => Journal.read(key))
  const manifest = yield* Manifest.store.read(repository, id)
  // What cannot be read, or has not been sorted, may be the only copy.
  const unsure = (!manifest && Manifest.store.has(repository, id)) || Paths.exists(Journal.folder(key, "sweep.json"))
  if (!journal || unsure) return
  const end = manifest?.work ? of(manifest, (yield* Host.Service).options.snapshotDays) : journal.at + UNDO_MILLIS
  if (end === null || end > now) return yield* manifest ? dropLarge(journal, manifest, now) : Effect.void
  if (manifest || !journal.emptied) yield* empty(journal)
  if (manifest?.work) yield* Effect.logInfo(`Snapshot ${id} of ${journal.directory} has expired, and is deleted`)
  if (journal.at + HISTORY_MILLIS < now && !Journal.troubled(journal) && Journal.lasting(journal).length === 0)
    yield* attempt(() => Trash.put(repository, id, Journal.folder(key)))
})

/** Deletes what an operation kept, apart from what lasts or the person has yet to look at. The manifest goes last. */
export const empty = Effect.fnUntraced(function* (journal: Journal.Info): Effect.fn.Return<void, LifecycleError> {
  const { repository, id } = journal
  const git = new Checkout(repository.common)
  if (!journal.emptied) yield* attempt(() => Journal.append(journal, { emptied: true }))
  if (Manifest.store.has(repository, id))
    yield* git.git([...(yield* git.withoutHooks()), "update-ref", "-d", Manifest.ref(id)])
  const spared = new Set([...journal.troubles.map((trouble) => trouble.path), ...Journal.lasting(journal)])
  const stays = (file: string): boolean => spared.has(file)
  for (const side of journal.sides) {
    const all = Paths.list(side).map((name) => path.join(side, name))
    for (const file of all.some(stays) ? all.filter((other) => !stays(other) && Paths.isDirectory(other)) : [side])
      yield* destroy(file)
  }
  for (const name of Paths.list(Journal.folder(journal)))
    if (name !== "journal" && name !== "snapshot.json" && !stays(Journal.folder(journal, name)))
      yield* attempt(() => Trash.put(repository, id, Journal.folder(journal, name)))
  yield* Manifest.store.remove(repository, id)
})

const dropLarge = Effect.fnUntraced(function* (
  journal: Journal.Info,
  manifest: Manifest.Info,
  now: number,
): Effect.fn.Return<void, LifecycleError> {
  const { repository, id } = journal
  const { due = [], large = [] } = Object.groupBy(manifest.large ?? [], ({ bytes }) =>
    ofLarge(repository, manifest, bytes) < now ? "due" : "large",
  )
  if (due.length === 0) return
  const folders = due.map((item) => item.path)
  const names = folders.map(Bytes.text)
  for (const root of Journal.places(journal, "files")) for (const name of names) yield* destroy(path.join(root, name))
  yield* attempt(() => Contents.drop(journal, folders))
  const bytes = yield* Effect.promise(() => Tree.size(Journal.folder(journal)))
  yield* Manifest.store.write(repository, id, { ...manifest, bytes, large }, "synced")
  yield* Effect.logInfo(`${names.join(", ")} in snapshot ${id} of ${journal.directory} has expired, and is deleted`)
})
