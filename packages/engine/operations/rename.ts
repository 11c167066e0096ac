export * as Rename from "./rename.js"

import { Effect, type Scope } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout } from "../git/checkout.js"
import { Reflog } from "../git/reflog.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { Record } from "../store/record.js"
import { Facts } from "../transaction/facts.js"
import { RefStep } from "../transaction/ref-step.js"
import { Transaction } from "../transaction/transaction.js"
import type { Switch } from "./switch.js"

/** Gives a worktree's branch another name, or a detached worktree a branch. */
export const run = Effect.fn("Worktree.rename")(function* (directory: string, branch: string): Host.Steps<Switch.Done> {
  const found = yield* Lookup.resolve(directory)
  return (yield* Transaction.run({ kind: "rename", repository: found.repository }, (tx) => rename(tx, found, branch)))
    .value
})

const rename = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  found: Target.Info,
  branch: string,
): Host.Steps<Switch.Done, Scope.Scope> {
  const target = yield* Lookup.claimLive(found)
  const { repository, directory, slug } = target
  tx.about(directory, target.record)
  tx.title = `Could not rename the branch of ${directory}`
  yield* (yield* Checkout.open(directory)).atRest()
  const record = yield* Target.describe(target)
  const { branch: old, head } = record
  if (!head) return yield* refuse("invalid", "Its branch has no commit yet.")
  const settings = old === null ? [] : yield* RefStep.settings(repository, old)
  if (settings.some(([key, value]) => key.endsWith(".merge") && value === RefStep.nameOf(old)))
    return yield* refuse(
      "invalid",
      `${old} has been pushed, and the remote and its pull request would keep the old name.`,
    )
  yield* Target.remember(repository, record)
  yield* attach(tx, { ...record, head }, branch)
  if (old !== null) {
    yield* RefStep.move(tx, { root: null, name: RefStep.nameOf(old), from: head, to: null }, "rename")
    yield* RefStep.configure(
      tx,
      branch,
      settings.map(([key, value]) => [`branch.${branch}${key.slice(`branch.${old}`.length)}`, value]),
    )
    yield* RefStep.configure(tx, old, [])
    // A branch that the person had before is still not ours to delete.
    if (record.ownBranch !== old) yield* Facts.set(tx, slug, "record", { ownBranch: record.ownBranch })
    for (const other of yield* Record.store.all(repository))
      if (other.baseBranch === old) yield* Facts.set(tx, other.slug, "record", { baseBranch: branch, base: branch })
  }
  yield* tx.commit()
  return { branch, head, operation: tx.id }
})

/** Puts a worktree on a new branch, where it is. */
export const attach = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  record: Record.Info & { readonly head: string },
  branch: string,
): Effect.fn.Return<void, LifecycleError> {
  const { repository } = tx
  const { directory, head } = record
  yield* Branch.validate(repository, branch)
  if ((yield* Branch.find(repository, branch)).commit)
    return yield* refuse("taken", `The branch ${branch} exists. Name another.`)
  yield* Branch.refuseClash(repository, branch)
  // The first line of a branch's reflog tells where its work began.
  const [first] = record.branch === null ? [] : yield* Reflog.read(repository.common, RefStep.nameOf(record.branch))
  const made = first ?? { commit: head, subject: tx.journal.kind }
  const ref = { root: null, name: RefStep.nameOf(branch) }
  yield* RefStep.move(tx, { ...ref, from: null, to: made.commit }, made.subject || tx.journal.kind)
  yield* RefStep.move(tx, { ...ref, from: made.commit, to: head }, tx.journal.kind, "forward")
  yield* RefStep.moveHead(tx, directory, record, { branch, head }, tx.journal.kind)
  yield* Facts.set(tx, record.slug, "record", { branch, ownBranch: branch })
})
