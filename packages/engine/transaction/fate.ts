export * as Fate from "./fate.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Branch } from "../git/branch.js"
import type { Checkout } from "../git/checkout.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import { Trees } from "../git/trees.js"
import type { Journal } from "../store/journal.js"
import { isCommit, type Ref } from "../store/steps.js"
import { Paths } from "../system/paths.js"

// What has become of a ref between its step and the rollback.

/** It is as the step left it; somebody counts on that move; or it has never moved, or has been taken elsewhere. */
export type Info = "untouched" | "builtOn" | "elsewhere"

/** `git` is the checkout that the step names, or else the repository. */
export const of = Effect.fnUntraced(function* (
  journal: Journal.Info,
  git: Checkout,
  step: Ref,
  now: Ref["from"],
): Effect.fn.Return<Info, LifecycleError> {
  if (now === step.from) return "elsewhere"
  const to =
    step.to === undefined
      ? (yield* Reflog.read(git.gitdir)).findLast(({ subject }) => subject.includes(journal.id))?.commit
      : step.to
  if (now === to) {
    if (step.root !== null && (yield* underWay(journal, git))) return "builtOn"
    const stays = isCommit(to) && ((yield* reliedOn(journal, git, step, to)) || (yield* unstaged(git, step, to)))
    return stays ? "builtOn" : "untouched"
  }
  const has = (tip: string, commit: string): Effect.Effect<boolean, LifecycleError> =>
    Effect.map(git.exec(["merge-base", "--is-ancestor", commit, tip]), ({ code }) => code === 0)
  if (!isCommit(now) || !isCommit(to) || !(yield* has(now, to))) return "elsewhere"
  // After a step backwards, a commit on top of the old value has the new one in its history too.
  return isCommit(step.from) && (yield* has(now, step.from)) && (yield* has(step.from, to)) ? "elsewhere" : "builtOn"
})

/** Whether the person has begun a merge or the like. Its commit would undo whatever a rollback took from under it. */
const underWay = Effect.fnUntraced(function* (
  { steps, holds }: Journal.Info,
  checkout: Checkout,
): Effect.fn.Return<boolean, LifecycleError> {
  // An operation may open a conflict itself, or give back one that a reset had taken.
  const own = (name: string, file = path.join(checkout.gitdir, name)): boolean =>
    (holds.has(file) && Paths.read(file) === holds.get(file)) ||
    steps.some((step) =>
      step.type === "swap" ? step.root === checkout.gitdir : step.type === "ref" && step.name === name,
    )
  return (yield* checkout.underWay()).some((name) => !own(name))
})

/** Whether a change of the commits that were taken off has left the index. With them back, the index would undo it. */
const unstaged = Effect.fnUntraced(function* (
  checkout: Checkout,
  { from, staged }: Ref,
  to: string,
): Effect.fn.Return<boolean, LifecycleError> {
  if (!staged || !isCommit(from)) return false
  const now = names(Trees.parse(yield* checkout.list(["diff-index", "--cached", ...Trees.RAW, to, "--"])))
  const gone = names(yield* Trees.diff(checkout, to, from)).difference(now)
  if (gone.size === 0) return false
  // An uncommitted change may have undone one already. `git gc` prunes that tree in time.
  const [tree = from] = yield* Objects.present(checkout, [staged])
  return !gone.isDisjointFrom(names(yield* Trees.diff(checkout, to, tree)))
})

function names(changes: readonly Trees.Change[]): Set<string> {
  return new Set(changes.map(({ name }) => name))
}

/**
 * Whether a branch's new commit has been pushed, or the branch has left its checkout or come to one. Its files would not
 * go back with it then, and work that the operation has committed would be nowhere.
 */
const reliedOn = Effect.fnUntraced(function* (
  { repository }: Journal.Info,
  git: Checkout,
  { root, name, from, owes }: Ref,
  to: string,
): Effect.fn.Return<boolean, LifecycleError> {
  if (!name.startsWith("refs/heads/") || !isCommit(from)) return false
  const branch = name.slice("refs/heads/".length)
  const lands = owes?.some((owed) => owed.type === "event" && owed.name === "landed")
  if (lands && (yield* git.git(["for-each-ref", "--count=1", "--contains", to, `refs/remotes/*/${branch}`])))
    return true
  return root === null
    ? (yield* Branch.find(repository, branch)).checkedOutAt !== undefined
    : !Branch.same(repository, (yield* git.head()).branch, branch)
})
