export * as Facts from "./facts.js"

import { Effect } from "effect"
import { isDeepStrictEqual } from "node:util"
import { attempt, type LifecycleError } from "../error.js"
import type { Repository } from "../git/repository.js"
import { Journal } from "../store/journal.js"
import { Record } from "../store/record.js"
import type { Fact } from "../store/steps.js"
import type { Store } from "../store/store.js"
import { Writes } from "../store/writes.js"
import { Transfer } from "../system/transfer.js"
import type { Transaction } from "./transaction.js"

// What is stored of a worktree changes in step with its files, and goes back with them.

type Fields = Fact["to"]
const stores = { record: Record.store, writes: Writes.store } as unknown as {
  [File in Fact["file"]]: Store.Files<Fields>
}
/** The fields of a record that are stored as null when they have no value, such as a detached worktree's branch. */
const nullable = new Set(
  Object.entries(Record.Info.shape).flatMap(([key, field]) => (field.safeParse(null).success ? key : [])),
)

/** Changes some fields of a worktree's record, or of what was written on its behalf. Null takes one away. */
export const set = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  slug: string,
  file: Fact["file"],
  fields: Fields,
): Effect.fn.Return<void, LifecycleError> {
  const now = (yield* stores[file].read(tx.repository, slug)) ?? {}
  const to: Fields = JSON.parse(JSON.stringify(fields))
  const from = Object.fromEntries(Object.keys(to).map((key) => [key, now[key] ?? null]))
  if (isDeepStrictEqual(from, to)) return
  yield* tx.step({ type: "fact", slug, file, from, to })
  yield* write(tx.repository, slug, file, to)
})

export function revert({ repository }: Journal.Key, { slug, file, from }: Fact): Effect.Effect<void, LifecycleError> {
  return write(repository, slug, file, from)
}

const write = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  file: Fact["file"],
  fields: Fields,
): Effect.fn.Return<void, LifecycleError> {
  // A worktree that has gone, or whose record is unreadable, has nothing to change.
  if (!(yield* Record.store.read(repository, slug))) return
  const now = (yield* stores[file].read(repository, slug)) ?? {}
  const stays = (key: string): boolean => fields[key] !== null || (file === "record" && nullable.has(key))
  const next = Object.fromEntries(Object.entries({ ...now, ...fields }).filter(([key]) => stays(key)))
  if (!isDeepStrictEqual(now, next)) yield* stores[file].write(repository, slug, next, "synced")
})

/** Gives a worktree some of the stored files that went into a removal's folder. */
export function inherit(
  removal: Journal.Key,
  slug: string,
  names: readonly string[],
): Effect.Effect<void, LifecycleError> {
  const way = { from: Journal.folder(removal, "worktree"), to: Record.folder(removal.repository, slug) }
  return Effect.forEach(names, (name) => attempt(() => Transfer.copy(way, name)), { discard: true })
}
