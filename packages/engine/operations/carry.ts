export * as Carry from "./carry.js"

import { Effect, type Scope } from "effect"
import { refuse, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Objects } from "../git/objects.js"
import { Status } from "../git/status.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Lookup } from "../inventory/lookup.js"
import { Here } from "../inventory/here.js"
import { Target } from "../inventory/target.js"
import { Claims } from "../store/claims.js"
import { Record } from "../store/record.js"
import { Bytes } from "../system/bytes.js"
import { Facts } from "../transaction/facts.js"
import { Transaction } from "../transaction/transaction.js"
import { Setup } from "../work/setup.js"
import { Uncommitted } from "../work/uncommitted.js"
import { Guard } from "./guard.js"

/**
 * What a new worktree gets of its source's uncommitted changes. `leave` only says that there are some. `start` copies
 * them, and its work is then measured from those files, as a subagent's is.
 */
export type How = "move" | "copy" | "leave" | "start"

export interface Done {
  readonly files: string[]
  readonly left: string[]
  readonly operation: string
}

/** Takes the uncommitted changes of the checkout that a worktree was made from into it. */
export const run = Effect.fn("Worktree.carry")(function* (directory: string, how: "move" | "copy"): Host.Steps<Done> {
  const found = yield* Lookup.resolve(directory)
  const { value } = yield* Transaction.run({ kind: "carry", repository: found.repository }, (tx) =>
    Effect.gen(function* (): Host.Steps<Done, Scope.Scope> {
      const target = yield* Lookup.claimLive(found)
      const source = target.record?.source ?? target.repository.checkout
      tx.about(target.directory, target.record)
      tx.title = `Could not take the changes in ${source} to ${target.directory}`
      yield* Guard.idle(target.repository, target.directory)
      const { names, left } = yield* take(tx, target, source, how)
      if (names.length === 0) return yield* refuse("invalid", "There are none.")
      yield* tx.commit()
      return { files: names.map(Bytes.text), left: left.map(Bytes.text), operation: tx.id }
    }),
  )
  return value
})

/** The same as a part of a create. Returns what the person should know. */
export const into = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  source: string,
  how: How,
): Host.Steps<string[], Scope.Scope> {
  if (how === "leave") return yield* Effect.orElseSucceed(staying(target, source), () => [])
  const { left } = yield* take(tx, target, source, how)
  const { slug, directory, record } = target
  if (how === "start" && record?.head) {
    const tree = yield* Uncommitted.tree(tx, yield* Uncommitted.read(tx, directory))
    yield* Objects.keep(tx.repository, Record.folder(tx.repository, slug), [tree], [`${record.head}^{tree}`])
    yield* Facts.set(tx, slug, "record", {
      subagent: true,
      start: { outside: [record.head], files: { commit: record.head, tree } },
    })
  }
  return left.length > 0
    ? [`These are repositories of their own, and their changes stay in ${source}: ${some(left.map(Bytes.text), 20)}.`]
    : []
})

const take = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  source: string,
  how: Exclude<How, "leave">,
): Host.Steps<Uncommitted.Info, Scope.Scope> {
  // No other operation may be half-way through the files that are read.
  yield* Claims.wait(tx.repository, source)
  if (how === "move") yield* Guard.idle(tx.repository, source)
  const changes = yield* Uncommitted.read(tx, source)
  const to = yield* Checkout.open(target.directory)
  yield* to.atRest()
  yield* Uncommitted.carry(tx, changes, to, how === "move" ? "move" : "copy")
  // A subagent's work goes back to those very lines.
  if (changes.slug && how !== "start") yield* Setup.carried(tx, { from: changes.slug, to: target.slug }, changes.names)
  return changes
})

const staying = Effect.fnUntraced(function* ({ repository }: Target.Info, source: string): Host.Steps<string[]> {
  const record = (yield* Here.find(source))?.record
  const paths = record
    ? (yield* Changes.read({ ...record, repository, record })).paths
    : Status.changed(yield* Status.read(yield* Checkout.open(source), "brief")).map(Bytes.text)
  if (paths.length === 0) return []
  return [
    `The uncommitted changes to ${some(paths)} stay behind in ${source}. To take them along, use /worktree-carry, "Take changes" in the dialog, or \`opencode-worktree carry\`.`,
  ]
})
