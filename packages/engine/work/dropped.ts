export * as Dropped from "./dropped.js"

import { Effect } from "effect"
import { type LifecycleError, refuse, some } from "../error.js"
import { Branch } from "../git/branch.js"
import type { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import { Overlap } from "./overlap.js"
import { Start } from "./start.js"
import type { Work } from "./work.js"

// A commit leaves a base because it had a secret, or because it was meant for the task. Nothing tells which, so where
// such a commit or its changes would go out with a worktree's work, the person decides. The yes is a setting of git's,
// which adds nothing to the history.

type Step<A> = Effect.fn.Return<A, LifecycleError>
type Base = { readonly tip: string; readonly name: string }

/** The moves of HEAD that can take a commit out of the history and leave its changes. */
const rewriting = /^(rebase|pull|reset|checkout|commit \(amend\))/
const picking = /^(?:cherry-pick|commit \(cherry-pick\)): (.*)/
const working = /^(commit|cherry-pick|revert|am|rebase|pull|merge|reset)\b/
const keeping = /^opencode-worktree\.([0-9a-f]{40,})\.keep$/
const SHOWN = 10

/** Refuses if the work has changes from a commit of the base's that `tip` lacks. `out` is how much of it goes out. */
export const refuseChanges = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  { tip, name }: Base,
  out: "files" | "commits",
): Step<void> {
  const { checkout, record, base, start } = work
  const earlier = yield* recorded(repository, work)
  const moves = yield* Reflog.read(checkout.gitdir)
  const lost = yield* leftHistory(work, moves, earlier, tip)
  if (lost.size === 0) return
  const former = yield* Start.former({ repository, checkout, record, base: base.name })
  const tips = yield* Objects.present(checkout, [...new Set([...former, ...base.tips, ...earlier])])
  const picked = new Set(moves.map(({ subject }) => subject.match(picking)?.[1]))
  const dropped = (yield* Log.read(checkout, tips, [tip, ...(yield* kept(checkout))])).filter(
    (commit) => lost.has(commit.commit) && !picked.has(Log.subject(commit).replace(/\s+/g, " ")),
  )
  if (dropped.length === 0) return
  // Of an amended start only the change is work, but the commit has all of it.
  const from = out === "commits" && start.amended ? (start.bases[0] ?? start.tree) : start.tree
  const trees = [work.tree, ...(out === "commits" ? start.commits.map(({ tree }) => tree) : [])]
  const found = yield* Overlap.find(checkout, dropped, { from, trees, tip })
  if (found.size === 0) return
  const files = [...new Set([...found.values()].flat())].map(Bytes.text).toSorted()
  const rest = out === "commits" ? `, \`git add\` that, ${anew(yield* fork(work, tip))}` : "."
  yield* refuseThem(
    [...found.keys()],
    files,
    `Its work has changes from commits that were not made here, and that ${name} does not have`,
    `A rebase, an amend or a reset can bring those in. To leave them out, take them out of ${some(files, SHOWN)}${rest}`,
  )
})

/**
 * Refuses if a push would publish, in the worktree's history, a commit that its base has dropped, or one of an earlier
 * base that no remote has. `pushed` is what the remote's branch is at.
 */
export const refuseHistory = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  { tip, name }: Base,
  pushed: string | undefined,
): Step<void> {
  const { checkout, record, start, base } = work
  const outside = [
    ...base.tips,
    ...(yield* kept(checkout)),
    ...(yield* Objects.present(checkout, pushed ? [pushed] : [])),
  ]
  const outgoing = yield* Log.read(checkout, start.bases, outside)
  if (outgoing.length === 0) return
  const former = yield* Start.former({ repository, checkout, record, base: base.name })
  const dropped = yield* Log.graph(checkout, former, outside)
  const earlier = yield* Log.graph(checkout, yield* recorded(repository, work), outside, "--remotes")
  const found = outgoing.filter(({ commit }) => dropped.has(commit) || earlier.has(commit))
  if (found.length === 0) return
  // A rebase of the base, as by a pull, leaves commits whose changes it still has.
  const same = new Set<string>()
  for (const one of start.bases)
    for (const other of base.tips)
      for (const line of Git.split(yield* checkout.raw(["cherry", other, one]), "\n"))
        if (line.startsWith("- ")) same.add(line.slice(2))
  // Whoever merges one from `Behind.apart` can never merge those commits again, which matters if they live on.
  const matters = ({ commit, parents: [, other] }: Log.Commit): Effect.Effect<boolean, LifecycleError> =>
    other ? Branch.heldElsewhere(repository, [record.branch ?? ""], other) : Effect.succeed(!same.has(commit))
  const commits = yield* Effect.filter(found, matters)
  if (commits.length === 0) return
  const since = yield* fork(work, tip)
  const [tree] = yield* Trees.of(checkout, since)
  const changes = yield* Effect.forEach(commits.slice(0, SHOWN), (commit) => Log.changes(checkout, commit))
  yield* refuseThem(
    commits,
    [...new Set(changes.flat().map((change) => Bytes.text(change.name)))].toSorted(),
    `A push would publish commits that are not its work, and that ${name} does not have`,
    tree === start.tree
      ? `Their changes are not in its files. To publish without them, ${anew(since)}`
      : "To leave them out, update it first.",
  )
})

/** The command that lets a commit go out, with those before it. */
export function yes(commit: string): string {
  return `\`git config opencode-worktree.${commit}.keep true\``
}

/** The commits that were not made here, and that the person has taken out of its history, or may have. */
const leftHistory = Effect.fnUntraced(function* (
  { checkout, record, start }: Work.Info,
  moves: readonly Reflog.Move[],
  earlier: readonly string[],
  tip: string,
): Step<Set<string>> {
  const heads = moves.map(({ commit }) => commit)
  const rewrites = moves.flatMap(({ commit, subject }, at) => {
    const before = heads[at - 1] ?? commit
    return before !== commit && rewriting.test(subject) ? [[before, commit] as const] : []
  })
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

/** What its bases were at, in its own operations. On a branch that it took up, that branch's own commits are not. */
const recorded = Effect.fnUntraced(function* ({ common }: Repository.Info, { record }: Work.Info): Step<string[]> {
  const taken = record.branch !== null && record.branch !== record.ownBranch
  const moves = taken ? yield* Reflog.read(common, `refs/heads/${record.branch}`) : []
  const its = new Set(moves.flatMap(({ commit, subject }) => (working.test(subject) ? commit : [])))
  return (record.start?.outside ?? []).filter((commit) => !its.has(commit))
})

/** The commits that the person has said yes to. */
const kept = Effect.fnUntraced(function* (checkout: Checkout): Step<string[]> {
  const keys = [...(yield* checkout.settings()).keys()].filter((key) => keeping.test(key))
  const named = (yield* Effect.filter(keys, (key) => checkout.enabled(key))).map((key) => key.replace(keeping, "$1"))
  return yield* Objects.present(checkout, named)
})

/** The latest commit of its history that `tip` or its base has. */
function fork({ checkout, record, base }: Work.Info, tip: string): Effect.Effect<string, LifecycleError> {
  return checkout.git(["merge-base", record.head, tip, ...base.tips])
}

function anew(since: string): string {
  return `run \`git reset --soft ${since.slice(0, 12)}\` and commit again.`
}

/** The commits are oldest first. */
function refuseThem(
  commits: readonly Log.Commit[],
  files: string[],
  what: string,
  advice: string,
): Effect.Effect<never, LifecycleError> {
  const listed = commits.map((commit) => `${commit.commit.slice(0, 12)} ${JSON.stringify(Log.subject(commit))}`)
  const keep = `To keep them, run ${yes(commits.at(-1)?.commit ?? "")}.`
  return refuse("review", `${what}: ${some(listed, SHOWN)}. ${advice} ${keep}`, files)
}
