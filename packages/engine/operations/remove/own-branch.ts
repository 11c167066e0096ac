export * as OwnBranch from "./own-branch.js"

import { Effect } from "effect"
import { Branch } from "../../git/branch.js"
import { Checkout } from "../../git/checkout.js"
import type { Repository } from "../../git/repository.js"
import type { Host } from "../../host.js"
import { Merged } from "../../inventory/merged.js"
import { Record } from "../../store/record.js"
import { RefStep } from "../../transaction/ref-step.js"
import type { Transaction } from "../../transaction/transaction.js"

// The branch that was made with a worktree goes with it, if nothing is lost by that.

/** `superseded` says that it was rebased or squashed onto its base, so that no other branch has its commits. */
export type Standing = "held" | "superseded" | "needed"

/** Undefined if the worktree is not on a branch of its own. */
export const judge = Effect.fnUntraced(function* (
  repository: Repository.Info,
  record: Record.Info,
): Host.Steps<Standing | undefined> {
  const { ownBranch, branch, head } = record
  if (ownBranch === null || ownBranch !== branch || head === null) return undefined
  // A worktree that is stacked on it lands without its commits, and then that one's branch goes too.
  const stacked = (yield* Record.store.all(repository)).flatMap((other) =>
    other.baseBranch === branch ? (other.ownBranch ?? []) : [],
  )
  if (yield* Branch.heldElsewhere(repository, [branch, ...stacked], head)) return "held"
  for (const tip of yield* Merged.baseTips(repository, record))
    if (yield* Merged.rewritten(repository, head, tip)) return "superseded"
  return "needed"
})

/** Deletes it, unless it is needed. Returns its name if it stays. */
export const drop = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { branch, head }: Record.Info,
  standing: Standing,
): Host.Steps<string | undefined> {
  const { name, commit, checkedOutAt } = yield* Branch.find(tx.repository, branch ?? "")
  if (!commit) return undefined
  if (standing !== "needed" && commit === head && !checkedOutAt) {
    const failure = yield* RefStep.tryMove(
      tx,
      { root: null, name: RefStep.nameOf(name), from: commit, to: null },
      "remove",
    )
    if (!failure) {
      yield* Effect.catchIf(
        RefStep.configure(tx, name, []),
        ({ reason }) => reason === "busy",
        () => Effect.void,
      )
      return undefined
    }
    // Git's lock on the branch, or the user's hook, is no reason to keep the worktree.
    if (failure.reason !== "busy" && !(yield* new Checkout(tx.repository.common).hooked("reference-transaction")))
      return yield* failure
  }
  yield* Effect.logInfo(`Kept the branch ${name}. Delete it with git when you no longer need its commits.`)
  return name
})
