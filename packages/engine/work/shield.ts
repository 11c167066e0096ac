export * as Shield from "./shield.js"

import { Effect, Option } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Status } from "../git/status.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import type { Target } from "../inventory/target.js"
import { Bytes } from "../system/bytes.js"
import { Print } from "../system/print.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Swap } from "../transaction/swap.js"
import type { Transaction } from "../transaction/transaction.js"

// `setup` is written for a fresh checkout, but also runs where somebody's changes have just been moved or restored.

/** A larger file is not copied for this. */
const BYTES = 5 * 1024 ** 2

/**
 * Runs the hooks, and puts back each file with uncommitted changes that they have written in. An ignored file stays as
 * they wrote it, since a password there may be new, and the earlier one is kept. Returns what the person should know.
 */
export const around = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { directory: root, slug }: Target.Info,
  hooks: Host.Step<unknown>,
): Host.Steps<string[]> {
  const host = yield* Host.Service
  // Provisioning overwrites nothing.
  const writing =
    host.options.setup.length > 0 || (yield* host.hooks("create.after")).some(({ plugin }) => plugin !== Host.ID)
  const checkout = writing ? Checkout.at(root) : undefined
  // Git may be unable to read a restored worktree, which has to come back all the same.
  const status = checkout && Option.getOrUndefined(yield* Effect.option(Status.read(checkout, "everything")))
  if (!status) return yield* Effect.as(hooks, [])

  const ignored = new Set(status.ignored)
  const theirs = new Set([...Status.changed(status), ...ignored]).difference(
    yield* Changes.bySetup(tx.repository, slug, root),
  )
  const copies = tx.temp()
  const before = yield* attempt(() => save({ from: root, to: copies }, [...theirs]))
  yield* hooks
  const after = yield* attempt(() => Print.all(root, [...before.keys()]))
  const { rewritten = [], edited = [] } = Object.groupBy(
    [...before.keys()].filter((name) => before.get(name) !== after.get(name)).toSorted(),
    (name) => (ignored.has(name) ? "rewritten" : "edited"),
  )
  const listed = (names: string[]): string => some(names.map(Bytes.text), 20)

  const notes: string[] = []
  if (rewritten.length > 0) {
    const to = path.join(yield* tx.folder(), "before-setup")
    yield* attempt(() => Transfer.copyAll({ from: copies, to }, rewritten))
    notes.push(`\`setup\` has rewritten ${listed(rewritten)}. What was there before is in ${to}.`)
  }
  if (edited.length > 0) {
    const to = path.join(yield* tx.folder(), "by-setup")
    // The worktree is still being made, so this is no step: a rollback takes all of it away.
    yield* attempt(async () => {
      const written = (await Swap.inside(root, edited)).filter((name) => after.get(name) !== Print.NONE)
      await Transfer.copyAll({ from: root, to }, written)
      await Tree.each(written, (name) => rm(Bytes.file(root, name), { recursive: true }))
      const earlier = edited.filter((name) => before.get(name) !== Print.NONE)
      await Transfer.copyAll({ from: copies, to: root }, earlier)
    })
    notes.push(`Your changes to ${listed(edited)} stay, though \`setup\` wrote there too. What it wrote is in ${to}.`)
  }
  return notes
})

/** Copies those of some files that can be, and returns their prints. One that is missing has a print too. */
async function save(way: Transfer.Way, names: readonly string[]): Promise<Map<string, string>> {
  const prints = new Map<string, string>()
  for (const name of await Swap.inside(way.from, names)) {
    const stats = await Tree.stat(way.from, name)
    if (!stats) prints.set(name, Print.NONE)
    else if (Tree.isData(stats) && !stats.isDirectory() && stats.size <= BYTES)
      await Transfer.copyAll(way, [name]).then(
        async () => prints.set(name, await Print.at(way.to, name)),
        () => {},
      )
  }
  return prints
}
