export * as Past from "./past.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Log } from "../git/log.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Start } from "./start.js"
import type { Work } from "./work.js"

// The commits of others that a worktree's history has had, by its record and by git's reflogs.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** The moves that can take a commit out of the history and leave its changes. */
const rewriting = /^(rebase|pull|reset|checkout|commit \(amend\))/
const working = /^(commit|cherry-pick|revert|am|rebase|pull|merge|reset)\b/

/** What its bases were at, in its own operations. On a branch that it took up, that branch's own commits are not. */
export const bases = Effect.fnUntraced(function* (repository: Repository.Info, work: Work.Info): Step<string[]> {
  const moves = yield* takenUp(repository, work)
  const its = new Set(moves.flatMap(({ commit, subject }) => (working.test(subject) ? commit : [])))
  return (work.record.start?.outside ?? []).filter((commit) => !its.has(commit))
})

interface Input {
  /** The moves of its HEAD, and the answer of `bases`. */
  readonly moves: readonly Reflog.Move[]
  readonly earlier: readonly string[]
  readonly tip: string
}

/** The commits that were not made here, that `tip` lacks, and that the person has taken out of its history, or may have. */
export const lost = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  { moves, earlier, tip }: Input,
): Step<Set<string>> {
  const { checkout, record, start } = work
  const logs = [moves, yield* takenUp(repository, work)]
  const heads = logs.flat().map(({ commit }) => commit)
  const rewrites = logs.flatMap((log) =>
    log.flatMap(({ commit, subject }, at) => {
      const before = log[at - 1]?.commit ?? commit
      return before !== commit && rewriting.test(subject) ? [[before, commit] as const] : []
    }),
  )
  const unseen = earlier.filter((commit) => commit !== tip && !heads.includes(commit) && !start.bases.includes(commit))
  if (rewrites.length + unseen.length === 0) return new Set()
  const parents = yield* Log.graph(checkout, [...heads, ...unseen], [tip, record.head])
  const reach = (...tips: readonly string[]): Set<string> => {
    const found = new Set(tips.filter((commit) => parents.has(commit)))
    for (const commit of found)
      for (const parent of parents.get(commit) ?? []) if (parents.has(parent)) found.add(parent)
    return found
  }
  const taken = rewrites.flatMap(([before, after]) => [...reach(before).difference(reach(after))])
  // Git's reflog forgets, and then nothing says how a start was left.
  const forgotten = reach(...unseen).difference(reach(...heads))
  return forgotten.union(new Set(taken)).difference(Start.made(record, moves))
})

/** The moves of a branch that was not made for the worktree, and so may be older than it. */
function takenUp({ common }: Repository.Info, { record }: Work.Info): Effect.Effect<Reflog.Move[]> {
  const { branch, ownBranch } = record
  return branch === null || branch === ownBranch ? Effect.succeed([]) : Reflog.read(common, `refs/heads/${branch}`)
}
