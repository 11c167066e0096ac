export * as Stranded from "./stranded.js"

import { Effect } from "effect"
import { attempt, type LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Reflog } from "../git/reflog.js"
import type { Journal } from "../store/journal.js"
import { Notices } from "../store/notices.js"
import { isCommit } from "../store/steps.js"
import { RefStep } from "./ref-step.js"

// Half-way through an operation, a checkout's work may be in a commit that the person has never seen, or in commits that
// were taken off its branch to be squashed. If somebody moves HEAD or clears the index then, a rollback cannot bring that work back there.

/** After a rollback, gives such a commit a branch if nothing else leads to it. */
export const keep = Effect.fnUntraced(function* (journal: Journal.Info): Effect.fn.Return<void, LifecycleError> {
  const root = journal.directory
  const checkout = journal.steps.some(({ type }) => type === "ref") ? Checkout.at(root) : undefined
  const commit = checkout && (yield* find(journal, checkout))
  if (!commit || !(yield* checkout.git(["rev-list", "--max-count=1", commit, "--not", "--all", "--"]))) return
  const branch = `rescued-${commit.slice(0, 12)}`
  const text = `${root} was changed while its ${journal.kind} was unfinished. The work that it had is on the branch ${branch}.`
  yield* attempt(() => Notices.add(journal, branch, text))
  yield* checkout.git([...(yield* checkout.withoutHooks()), "update-ref", RefStep.nameOf(branch), commit, ""])
})

/** The commit that had the work when the operation stopped, if the checkout has lost it since. */
const find = Effect.fnUntraced(function* (
  { id, kind, directory: root, steps, keep: staying = 0 }: Journal.Info,
  checkout: Checkout,
): Effect.fn.Return<string | undefined, LifecycleError> {
  const moves = (yield* Reflog.read(checkout.gitdir)).filter(({ subject }) => subject !== RefStep.ROLLBACK)
  const own = moves.filter(({ subject }) => subject === kind || subject.includes(id))
  const last = moves.at(-1)
  for (const [at, step] of [...steps.entries()].toReversed()) {
    if (step.type !== "ref" || step.root !== root || step.from === step.to) continue
    const to = own.findLast(({ commit, subject }) => (step.to ? commit === step.to : subject.includes(id)))?.commit
    if (!to) continue
    const moved = last !== undefined && !own.includes(last) && last.commit !== to
    if (step.staged && isCommit(step.from)) return moved || at < staying ? step.from : undefined
    return moved ? to : undefined
  }
  return undefined
})
