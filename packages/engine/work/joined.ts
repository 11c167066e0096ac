export * as Joined from "./joined.js"

import { Effect, Option } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import type { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import type { Transaction } from "../transaction/transaction.js"
import { Written } from "./written.js"

// `setup` may write its port in a file that has an uncommitted edit elsewhere. Then the file can have both.

export interface Info {
  /** Those of some files that still have their edits. */
  readonly whole: (names: readonly string[]) => Effect.Effect<string[], LifecycleError>
  /** What has been written in those. */
  readonly joined: readonly Trees.Change[]
}

/**
 * Notes how the edited files are before `setup`, given what it has `written` earlier. One that still has those
 * lines never counts as whole, since it would have them twice. Nor does any where git cannot say.
 */
export const watch = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  status: Status.Info,
  written: readonly Trees.Change[],
): Effect.fn.Return<Info> {
  const names = new Set([...status.edited, ...status.staged.flatMap(({ name, from, to }) => (from && to ? name : []))])
  for (const name of [...status.deleted, ...written.flatMap((item) => (item.from ? [] : item.name))]) names.delete(name)
  const [edited, earlier] = [[...names], written.filter(({ name }) => names.has(name))]
  const joined: Trees.Change[] = []
  const files = Effect.flatMap(
    Effect.suspend(() => IndexFile.copy(checkout, tx.temp())),
    (draft) => IndexFile.add(draft, edited, []),
  )
  const before = edited.length > 0 ? Option.getOrUndefined(yield* Effect.option(files)) : undefined
  const whole = Effect.fnUntraced(function* (touched: readonly string[]) {
    if (!before) return []
    const [[head = ""], after] = [yield* Trees.of(checkout, "HEAD"), yield* files]
    const committed = yield* Written.strip(tx, checkout, head, earlier)
    const bare = yield* Written.strip(tx, checkout, before, earlier)
    // Making the edits once more changes nothing in a file that has them.
    const { tree, conflicts } = yield* Trees.merge(checkout, committed.tree, after, before)
    const apart = [...(yield* Trees.diff(checkout, after, tree)), ...(yield* Trees.diff(checkout, before, bare.tree))]
    const lacking = new Set([...conflicts.keys(), ...bare.mixed, ...apart.map(({ name }) => name)])
    const added = yield* Trees.diff(checkout, before, after)
    joined.push(...added.filter(({ name, from, to }) => from && to && touched.includes(name) && !lacking.has(name)))
    return joined.map(({ name }) => name)
  })
  return { whole, joined }
})
