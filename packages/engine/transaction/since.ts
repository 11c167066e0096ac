export * as Since from "./since.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Trees } from "../git/trees.js"
import type { Journal } from "../store/journal.js"
import { Paths } from "../system/paths.js"

// A rollback can come minutes after a step, or days after a kill. A checkout is the operation's only while it has git's
// lock there. Without that the person can go on working, and a rollback must not take that work out of the checkout.

/** What may have happened in a checkout since a step. */
export interface Info {
  /** Whether the lock has gone. If not, a file that has appeared was written into a half-changed checkout. */
  readonly unlocked: boolean
  /** Whether a commit or a switch of branches has changed a path. */
  readonly committed: (name: string) => boolean
}

/** The locks that the operation had until it stopped. Those in `failed` it gave up only because of that. */
export function held({ locks, holds }: Journal.Info, failed: ReadonlySet<string>): Set<Journal.Lock> {
  const last = new Map(locks.map((lock) => [lock.file, lock]))
  return new Set([...last.values()].filter(({ file }) => failed.has(file) || Paths.read(file) === holds.get(file)))
}

/** For step number `at`, once all later steps have been taken back. */
export const step = Effect.fnUntraced(function* (
  journal: Journal.Info,
  at: number,
  root: string,
  still: ReadonlySet<Journal.Lock>,
): Effect.fn.Return<Info, LifecycleError> {
  const lock = journal.locks.findLast((item) => item.root === root && item.firstStep <= at)
  const checkout = Checkout.at(root)
  if (!lock || !checkout || still.has(lock)) return { unlocked: false, committed: () => false }
  return { unlocked: true, committed: yield* committed(checkout, lock) }
})

/** Whether a commit or a switch of branches has changed a path since a lock was taken. */
export const committed = Effect.fnUntraced(function* (
  checkout: Checkout,
  lock: Journal.Lock,
): Effect.fn.Return<Info["committed"], LifecycleError> {
  const { head } = yield* checkout.head()
  if (head === lock.head) return () => false
  // If the two cannot be compared, any path may have changed.
  const changes =
    head && lock.head ? yield* Effect.orElseSucceed(Trees.diff(checkout, lock.head, head), () => undefined) : undefined
  const names = changes && new Set(changes.map(({ name }) => name))
  return (name) => names?.has(name) ?? true
})
