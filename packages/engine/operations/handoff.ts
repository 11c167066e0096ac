export * as Handoff from "./handoff.js"

import { Effect, type Scope } from "effect"
import { attempt, refuse } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { Journal } from "../store/journal.js"
import { Claims } from "../store/claims.js"
import { Bytes } from "../system/bytes.js"
import { Print } from "../system/print.js"
import { Advance } from "../transaction/advance.js"
import { Facts } from "../transaction/facts.js"
import { Transaction } from "../transaction/transaction.js"
import { Bring } from "../work/bring.js"
import { Delivered } from "../work/delivered.js"
import { Dropped } from "../work/dropped.js"
import { Review } from "../work/review.js"
import { Work } from "../work/work.js"
import { Subagent } from "./subagent.js"
import { Trust } from "./trust.js"

export interface Done {
  readonly files: string[]
  /** What is not work, and the new files that need a look. */
  readonly left: string[]
  readonly operation: string
  /** It was all there already, so there is nothing to undo. */
  readonly unchanged?: true
  /** A subagent's work goes to its parent's checkout. */
  readonly to?: string | undefined
}

/** Applies a worktree's work to the primary checkout as unstaged changes, all or nothing. */
export const run = Effect.fn("Worktree.handoff")(function* (directory: string): Host.Steps<Done> {
  const found = yield* Lookup.resolve(directory)
  if (Subagent.is(found)) {
    const { files, operation } = yield* Subagent.collect(directory)
    return { files: files.map((file) => file.path), left: [], operation, to: found.record?.source }
  }
  return (yield* Transaction.run({ kind: "handoff", repository: found.repository }, (tx) => handoff(tx, found))).value
})

const handoff = Effect.fnUntraced(function* (tx: Transaction.Info, found: Target.Info): Host.Steps<Done, Scope.Scope> {
  const target = yield* Lookup.claimLive(found)
  const { repository, directory, slug } = target
  // Two clones are one project to the host, and each has its own primary checkout.
  const primary = repository.checkout
  tx.about(directory, target.record)
  tx.title = `Could not hand off ${directory}`
  yield* Trust.required(target)
  yield* Claims.wait(repository, primary)
  const checkout = yield* Checkout.open(primary)
  yield* checkout.atRest()
  const head = yield* checkout.head()
  if (!head.head) return yield* refuse("invalid", "The primary checkout has no commit yet.")
  const work = yield* Work.read(tx, target, head.head)
  yield* Work.refuseSubmodules(work)
  const branch = head.branch ?? "the primary checkout"
  yield* Dropped.refuseChanges(repository, work, { tip: head.head, name: branch }, "files")
  const [from = ""] = yield* Trees.of(checkout, head.head)
  const { tree, conflicts } = yield* Trees.merge(work.checkout, work.start.files, from, work.tree)
  if (conflicts.size > 0)
    return yield* Bring.refuseConflict(
      { conflicts: [...conflicts.keys()] },
      branch,
      // Trying it on another branch is no reason to change its base.
      Bring.toResolve(branch === work.base.name ? Bring.onto(work, { name: branch, tip: head.head }) : undefined),
    )
  const changes = yield* Trees.diff(checkout, from, tree)
  // A new file that needs a look stays behind, but a tracked one cannot without the rest of its changes.
  const going = new Set(changes.map(({ name }) => name))
  yield* Review.refuseAny(new Map([...work.review].filter(([name]) => going.has(name))))
  const link = changes.find((change) => [change.from?.mode, change.to?.mode].includes(Trees.GITLINK))
  if (link)
    return yield* refuse(
      "invalid",
      `It changes the submodule ${Bytes.text(link.name)}, which takes a commit. Land it instead.`,
    )

  const last = yield* Delivered.read(repository, slug, primary)
  // The person may have worked on in a file that has arrived already, and that the worktree has not changed since.
  const arrived = changes.filter(
    ({ name, to }) => last.all.has(name) && !last.untouched.has(name) && Trees.same(last.all.get(name)?.to, to),
  )
  const status = last.all.size > 0 ? yield* Status.read(checkout, "work") : Status.blank()
  const edited = new Set(Status.changed(status))
  const theirs = new Set(arrived.map(({ name }) => name)).intersection(edited)
  const due = changes.filter(({ name }) => !theirs.has(name))
  const files = [...due, ...(yield* Delivered.withdrawn(checkout, last, changes, tree))]
  // What the person has staged of the last handoff follows too.
  const staged = new Map(status.staged.map(({ name, to }) => [name, to]))
  const index = files.flatMap(({ name, to }) =>
    staged.has(name) && last.untouched.has(name) && Trees.same(staged.get(name), last.all.get(name)?.to)
      ? { name, from: staged.get(name), to }
      : [],
  )
  yield* Target.remember(repository, work.record)
  const read = attempt(() =>
    Print.all(
      primary,
      due.map(({ name }) => name),
    ),
  )
  const before = yield* read
  yield* Advance.run(tx, { checkout, head, files, index, ours: last.untouched, source: work.checkout.root })
  const prints = yield* read
  // What the person had there already, as after a `copy` of their changes, is not ours to take back later.
  const written = changes
    .filter(({ name }) => last.all.has(name) || before.get(name) !== prints.get(name))
    .map(({ name, to }) => ({ name, to, print: prints.get(name) ?? last.all.get(name)?.print }))
  yield* Facts.set(tx, slug, "writes", { handoff: { root: primary, files: written } })
  yield* tx.commit()
  return {
    files: changes.map(({ name }) => Bytes.text(name)),
    left: [...work.left, ...work.review.keys()].map(Bytes.text).toSorted(),
    operation: tx.id,
    ...(Journal.standing(tx.journal).length === 0 && { unchanged: true as const }),
  }
})
