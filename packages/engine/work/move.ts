export * as Move from "./move.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Status } from "../git/status.js"
import { Submodule } from "../git/submodule.js"
import { Trees } from "../git/trees.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Target } from "../inventory/target.js"
import { Bytes } from "../system/bytes.js"
import { Advance } from "../transaction/advance.js"
import { Facts } from "../transaction/facts.js"
import { RefStep } from "../transaction/ref-step.js"
import type { Transaction } from "../transaction/transaction.js"
import type { Bring } from "./bring.js"
import { Review } from "./review.js"
import { Setup } from "./setup.js"
import { Start } from "./start.js"
import type { Work } from "./work.js"

// Takes a worktree to where `Bring` has worked out that it goes.

export interface Moved {
  /** The files that changed, in the form of `Bytes`. */
  readonly changed: readonly string[]
  readonly notes: readonly string[]
}

type Goal = Pick<Bring.Plan, "head" | "index" | "files" | "overruled"> &
  Partial<Pick<Bring.Plan, "leftOut">> &
  Pick<Advance.Input, "conflicts" | "ours">

/** What `run` would do to the files and the index. */
export const advance = Effect.fnUntraced(function* (
  work: Work.Info,
  goal: Goal,
): Effect.fn.Return<Advance.Input, LifecycleError> {
  const { checkout } = work
  const files = yield* Trees.diff(checkout, work.files, goal.files)
  const index =
    work.index === work.files && goal.index === goal.files ? files : yield* Trees.diff(checkout, work.index, goal.index)
  return { checkout, head: work.record, files, index, conflicts: goal.conflicts, ours: goal.ours }
})

/** Changes the files, the index and HEAD, and notes that the history of `tip` is not the worktree's work. */
export const run = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  goal: Goal,
  tip: string,
): Host.Steps<Moved> {
  const { checkout, record } = work
  const input = yield* advance(work, goal)
  const changed = input.files.map(({ name }) => name)
  if (
    changed.length + input.index.length === 0 &&
    goal.head.head === record.head &&
    goal.head.branch === record.branch &&
    !goal.conflicts
  )
    return { changed, notes: [] }
  yield* Target.remember(tx.repository, record)
  const written = (yield* Changes.bySetup(tx.repository, record.slug, checkout.root)).intersection(new Set(changed))
  yield* Advance.run(tx, input, RefStep.moveHead(tx, checkout.root, record, goal.head, tx.journal.kind))
  const start = Start.next(record, ...work.start.bases, tip)
  if (goal.leftOut?.[0]) start.leftOut = [...(start.leftOut ?? []), goal.leftOut[0]]
  yield* Facts.set(tx, record.slug, "record", { ...goal.head, start })
  const overruled = yield* Setup.moved(tx, record, written, goal.overruled)
  const unsure = input.index.map(({ name }) => name).filter((name) => work.review.has(name))
  yield* Review.renew(tx.repository, record.slug, checkout, unsure)
  // A staged deletion is gone once the base has deleted the file too.
  const untracked = work.status.staged.flatMap(({ name, to }) => (!to && work.review.has(name) ? name : []))
  yield* Review.mark(tx.repository, record.slug, checkout, untracked, "untracked")
  if (changed.some(Review.isRules)) yield* unhidden(tx, work)
  const notes = yield* Effect.forEach(input.files, (change) => submodule(tx, work, change))
  return { changed, notes: [...overruled, ...notes.flat()] }
})

/** The files that git ignored are no more the worktree's work than they were, now that it has other rules. */
const unhidden = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { checkout, record, status }: Work.Info,
): Effect.fn.Return<void, LifecycleError> {
  const fresh = new Set((yield* Status.read(checkout, "work")).untracked).difference(new Set(Status.changed(status)))
  yield* Review.mark(tx.repository, record.slug, checkout, [...fresh], "ignored")
})

/** A submodule that was at the old commit goes to the new one, unless that would overwrite a change. Returns why not. */
const submodule = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { record }: Work.Info,
  { name, from, to }: Trees.Change,
): Host.Steps<string[]> {
  const folder = Bytes.text(name)
  const checkout =
    from?.mode === Trees.GITLINK && to?.mode === Trees.GITLINK
      ? Checkout.at(path.join(record.directory, folder))
      : undefined
  const head = checkout && (yield* checkout.head())
  if (!checkout || !to || !head?.head || head.head !== from?.object) return []
  const source = path.join(record.source, folder)
  if (Entry.gitdir(source)) yield* Effect.ignore(Submodule.catchUp(checkout.root, source))
  const planned = yield* tx
    .wait(Submodule.obtain(checkout.root, to.object, (yield* Host.Service).options.hookTimeout))
    .pipe(
      Effect.andThen(checkout.atRest()),
      Effect.andThen(Trees.diff(checkout, head.head, to.object)),
      Effect.map((changes) => ({ checkout, head, files: changes, index: changes })),
      Effect.tap((input) => Advance.check(tx, input)),
      Effect.catch(({ message }) => Effect.succeed(`The submodule ${folder} was not updated. ${message}`)),
    )
  if (typeof planned === "string") return [planned]
  yield* Advance.run(
    tx,
    planned,
    RefStep.moveHead(tx, checkout.root, head, { branch: null, head: to.object }, "update"),
  )
  return []
})
