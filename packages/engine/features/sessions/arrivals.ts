export * as Arrivals from "./arrivals.js"

import { Effect } from "effect"
import { attempt, type LifecycleError } from "../../error.js"
import { Repository } from "../../git/repository.js"
import { History } from "../../operations/history.js"
import { Journal } from "../../store/journal.js"
import { Bytes } from "../../system/bytes.js"
import { Paths } from "../../system/paths.js"

// The files of a checkout that got other commits' changes. Whoever puts an older copy of one back takes those out.

const KINDS = new Set(["land", "update", "switch", "reset"])

export interface Info {
  readonly id: string
  readonly kind: string
  /** Files or whole folders, from the root of the checkout. */
  readonly names: readonly string[]
}

/** The operations that have brought some since a time, newest first. One that was undone again does not count. */
export const since = Effect.fnUntraced(function* (
  checkout: string,
  time: number,
): Effect.fn.Return<Info[], LifecycleError> {
  const repository = Repository.find(checkout)
  const recent = repository ? yield* attempt(() => Journal.recent(repository, time)) : []
  const all = recent.filter(({ committed, parent, ended, at }) => committed && !parent && (ended ?? at) >= time)
  const undone = (id: string): boolean => all.some((undo) => undo.undoes === id && !undone(undo.id))
  return all
    .filter(({ id, undoes }) => !undone(id) && !all.some((other) => other.id === undoes))
    .filter((journal) => KINDS.has(History.origin(journal).first.kind))
    .toSorted((left, right) => right.at - left.at)
    .map((journal) => ({ id: journal.id, kind: journal.kind, names: replaced(journal, checkout) }))
})

/** The kind of an operation that may be bringing some now, on any server. */
export function underWay(checkout: string): string | undefined {
  const repository = Repository.find(checkout)
  return (repository ? History.running(repository) : []).find(
    ({ kind, directory }) => (KINDS.has(kind) || kind === "undo") && Paths.same(directory, checkout),
  )?.kind
}

function replaced(journal: Journal.Info, checkout: string): string[] {
  const names = Journal.standing(journal).flatMap((step) =>
    step.type === "swap" && !step.seen && Paths.same(step.root, checkout)
      ? [...step.aside, ...step.placed.map(([name]) => name)]
      : [],
  )
  return Array.from(new Set(names), Bytes.text)
}
