export * as Collect from "./collect.js"

import { Effect, type Scope } from "effect"
import { attempt, refuse } from "../error.js"
import { IndexFile } from "../git/index-file.js"
import { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import type { Target } from "../inventory/target.js"
import { Claims } from "../store/claims.js"
import { Lease } from "../store/lease.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Advance } from "../transaction/advance.js"
import { Transaction } from "../transaction/transaction.js"
import type { Landed } from "../../sdk/rpc.js"
import { Bring } from "../work/bring.js"
import { Move } from "../work/move.js"
import { Uncommitted } from "../work/uncommitted.js"
import { Work } from "../work/work.js"
import { Guard } from "./guard.js"
import { helpers } from "./helpers.js"

// Brings a subagent's work back to the checkout that it started from. That checkout has changes of its own, and others'
// results, so the work is merged with its files as they are now. Nothing is committed, so no file needs a look.

export interface Done {
  readonly files: Landed["files"]
  /** Why the worktree stays, if it does. */
  readonly notes: readonly string[]
  readonly operation: string
}

/** Applies the work and removes the worktree, or else changes nothing. */
export const run = Effect.fn("Worktree.collect")(function* (directory: string): Host.Steps<Done> {
  const found = yield* Lookup.resolve(directory)
  const { value, notes } = yield* Transaction.run({ kind: "handoff", repository: found.repository, ...helpers }, (tx) =>
    collect(tx, found),
  )
  return { ...value, notes: [...value.notes, ...notes] }
})

const collect = Effect.fnUntraced(function* (tx: Transaction.Info, found: Target.Info): Host.Steps<Done, Scope.Scope> {
  const target = yield* Lookup.claimLive(found)
  const { repository, directory, record } = target
  const began = record?.start?.outside.at(-1)
  if (!record || !began) return yield* refuse("invalid", `${directory} was not made for a subagent.`)
  tx.about(directory, record)
  tx.title = `Could not bring the work in ${directory} back to ${record.source}`
  yield* Guard.idle(repository, directory)
  const work = yield* whole(tx, yield* Work.read(tx, target, began))
  const { checkout, start } = work
  // Many may end at once, and a claim is not waited for that long.
  yield* tx.wait(Lease.wait(repository, "turn", `collect ${Paths.key(record.source)}`, 600))
  yield* Claims.wait(repository, record.source)
  const parent = yield* Uncommitted.read(tx, record.source)
  const now = yield* Uncommitted.tree(tx, parent)
  const { tree, conflicts } = yield* Trees.merge(checkout, start.files, now, work.tree)
  if (conflicts.size > 0)
    return yield* Bring.refuseConflict({ conflicts: [...conflicts.keys()] }, "what has changed there since", "")
  const files = yield* Trees.diff(checkout, now, tree)
  const link = files.find(({ from, to }) => [from?.mode, to?.mode].includes(Trees.GITLINK))
  if (link) return yield* refuse("invalid", `It changes the submodule ${Bytes.text(link.name)}, which takes a commit.`)
  if (files.length > 0)
    yield* Advance.run(tx, { checkout: parent.checkout, head: yield* parent.checkout.head(), files, index: [] })

  const head = yield* empty(tx, work, record.source)
  yield* tx.commit(...(head ? [{ type: "remove", directory, head, landed: true } as const] : []))
  const notes = head ? [] : [`${directory} stays, as some of its files have more than git sees in them.`]
  return { files: Work.files(files), notes, operation: tx.id }
})

/** Takes the work out of the worktree, so that its removal leaves no snapshot that is kept for good. Returns its HEAD if it could. */
const empty = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  source: string,
): Host.Steps<string | undefined> {
  const { start, record, status } = work
  const [head = record.head] = start.bases
  // What a filter hides may go if the source has those very bytes.
  const prints = yield* attempt(() => Print.all(source, Status.changed(status)))
  const ours = new Map(Array.from(prints, ([name, print]) => [name, { print }]))
  const goal = {
    head: { branch: record.branch, head },
    index: start.tree,
    files: yield* Bring.withSetup(tx, work, start.tree),
    ours,
  }
  if (!(yield* Effect.isSuccess(Advance.check(tx, yield* Move.advance(work, goal))))) return undefined
  return yield* Effect.as(Move.run(tx, work, goal, head), head)
})

/** Adds the new files that a land would stop at. */
const whole = Effect.fnUntraced(function* (tx: Transaction.Info, work: Work.Info): Host.Steps<Work.Info> {
  yield* Work.refuseSubmodules(work)
  const names = work.status.untracked.filter((name) => work.review.has(name) && !name.endsWith("/"))
  if (names.length === 0) return work
  const draft = IndexFile.blank(work.checkout, tx.temp())
  const add = (tree: string): Host.Step<string> =>
    Effect.andThen(draft(["read-tree", tree]), IndexFile.add(draft, names, []))
  return { ...work, files: yield* add(work.files), tree: yield* add(work.tree) }
})
