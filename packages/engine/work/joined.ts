export * as Joined from "./joined.js"

import { Effect, Option } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Trees } from "../git/trees.js"
import type { Transaction } from "../transaction/transaction.js"

// `setup` may write its port in a file that has an uncommitted edit elsewhere. Then the file can have both.

export interface Info {
  /** Those of some files that still have their edits. */
  readonly whole: (names: readonly string[]) => Effect.Effect<string[], LifecycleError>
  /** What has been written in those. */
  readonly joined: readonly Trees.Change[]
}

/** Notes how some edited files are before a command. Where git cannot say, none will count as whole. */
export const watch = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  edited: readonly string[],
): Effect.fn.Return<Info> {
  const joined: Trees.Change[] = []
  const files = Effect.flatMap(
    Effect.suspend(() => IndexFile.copy(checkout, tx.temp())),
    (draft) => IndexFile.add(draft, edited, []),
  )
  const before = edited.length > 0 ? Option.getOrUndefined(yield* Effect.option(files)) : undefined
  const whole = Effect.fnUntraced(function* (names: readonly string[]) {
    if (!before) return []
    const [[committed = ""], after] = [yield* Trees.of(checkout, "HEAD"), yield* files]
    // Making the edits once more changes nothing in a file that has them.
    const { tree, conflicts } = yield* Trees.merge(checkout, committed, after, before)
    const lacking = new Set([
      ...conflicts.keys(),
      ...(yield* Trees.diff(checkout, after, tree)).map(({ name }) => name),
    ])
    const written = yield* Trees.diff(checkout, before, after)
    joined.push(...written.filter(({ name, from, to }) => from && to && names.includes(name) && !lacking.has(name)))
    return joined.map(({ name }) => name)
  })
  return { whole, joined }
})
