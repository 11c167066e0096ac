export * as Dropped from "./dropped.js"

import { Effect } from "effect"
import { type LifecycleError, refuse, some } from "../error.js"
import { Branch } from "../git/branch.js"
import { Git } from "../git/git.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import { Overlap } from "./overlap.js"
import { Past } from "./past.js"
import { Start } from "./start.js"
import type { Work } from "./work.js"

// A commit leaves a base because it had a secret, or because it was meant for the task. Nothing tells which, so where
// such a commit or its changes would go out with a worktree's work, the person decides. The yes is a setting of git's,
// which adds nothing to the history. It is for one worktree, as another may have more of that commit.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** A branch, or with `tracking` its copy on a remote, which may have dropped a commit that the branch still has. */
export interface Base {
  readonly tip: string
  readonly name: string
  readonly tracking?: string
}

const picking = /^(?:cherry-pick|commit \(cherry-pick\)): (.*)/
const SHOWN = 10

/** Refuses if the work has changes from a commit of the base's that `tip` lacks. `out` is how much of it goes out. */
export const refuseChanges = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  base: Base,
  out: "files" | "commits",
): Step<void> {
  const [{ checkout, start }, { tip, name }] = [work, base]
  const moves = yield* Reflog.read(checkout.gitdir)
  const earlier = yield* Past.bases(repository, work)
  const lost = yield* Past.lost(repository, work, { moves, earlier, tip })
  if (lost.size === 0) return
  const had = [...(yield* former(repository, work, base)), ...(base.tracking ? [] : [...work.base.tips, ...earlier])]
  const tips = yield* Objects.present(checkout, [...new Set(had)])
  const picked = new Set(moves.map(({ subject }) => subject.match(picking)?.[1]))
  const dropped = (yield* Log.read(checkout, tips, [tip, ...(yield* kept(work))])).filter(
    (commit) => lost.has(commit.commit) && !picked.has(Log.subject(commit).replace(/\s+/g, " ")),
  )
  if (dropped.length === 0) return
  // Of an amended start only the change is work, but the commit has all of it.
  const from = out === "commits" && start.amended ? (start.bases[0] ?? start.tree) : start.tree
  const trees = [work.tree, ...(out === "commits" ? start.commits.map(({ tree }) => tree) : [])]
  const withdrawn = new Set((yield* Log.graph(checkout, tips, current(work, base))).keys())
  const found = yield* Overlap.find(checkout, dropped, { from, trees, tip, withdrawn })
  if (found.length === 0) return
  const files = [...new Set(found.map((one) => Bytes.text(one.name)))].toSorted()
  const places = new Set(found.flatMap((one) => (one.line ? `${Bytes.text(one.name)}:${one.line}` : [])))
  const words = places.size > 0 ? ` Words of theirs that ${name} has nowhere are at ${some([...places], SHOWN)}.` : ""
  const rest = out === "commits" ? `, \`git add\` that, ${anew(yield* fork(work, base))}` : "."
  yield* refuseThem(
    work,
    dropped.filter(({ commit }) => found.some((one) => one.commit === commit)),
    files,
    `Its work ${found.every(({ line }) => line) ? "may have" : "has"} changes from commits that were not made here, and that ${name} does not have`,
    `A rebase, an amend or a reset can bring those in.${words} To leave them out, take their lines out of ${some(files, SHOWN)}${rest}`,
  )
})

/**
 * Refuses if a push would publish, in the worktree's history, a commit that its base has dropped, or one of an earlier
 * base that no remote has. `pushed` is what the remote's branch is at.
 */
export const refuseHistory = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  base: Base,
  pushed: string | undefined,
): Step<void> {
  const { checkout, record, start } = work
  const tips = current(work, base)
  const outside = [...tips, ...(yield* kept(work)), ...(yield* Objects.present(checkout, pushed ? [pushed] : []))]
  const outgoing = yield* Log.read(checkout, start.bases, outside)
  if (outgoing.length === 0) return
  const dropped = yield* Log.graph(checkout, yield* former(repository, work, base), outside)
  const bases = base.tracking ? [] : yield* Past.bases(repository, work)
  const earlier = yield* Log.graph(checkout, bases, outside, "--remotes")
  const found = outgoing.filter(({ commit }) => dropped.has(commit) || earlier.has(commit))
  if (found.length === 0) return
  // A rebase of the base, as by a pull, leaves commits whose changes it still has.
  const same = new Set<string>()
  for (const one of start.bases)
    for (const other of tips)
      for (const line of Git.split(yield* checkout.raw(["cherry", other, one]), "\n"))
        if (line.startsWith("- ")) same.add(line.slice(2))
  // Whoever merges one from `Behind.apart` can never merge those commits again, which matters if they live on.
  const matters = ({ commit, parents: [, other] }: Log.Commit): Effect.Effect<boolean, LifecycleError> =>
    other && !record.start?.arrived?.includes(other)
      ? Branch.heldElsewhere(repository, [record.branch ?? ""], other)
      : Effect.succeed(!other && !same.has(commit))
  const commits = yield* Effect.filter(found, matters)
  if (commits.length === 0) return
  const since = yield* fork(work, base)
  const [tree] = yield* Trees.of(checkout, since)
  const changes = yield* Effect.forEach(commits.slice(0, SHOWN), (commit) => Log.changes(checkout, commit))
  yield* refuseThem(
    work,
    commits,
    [...new Set(changes.flat().map((change) => Bytes.text(change.name)))].toSorted(),
    `A push would publish commits that are not its work, and that ${base.name} does not have`,
    tree === start.tree
      ? `Their changes are not in its files. To publish without them, ${anew(since)}`
      : `To leave them out, ${leaveOut(work, base)}.`,
  )
})

/** The command that lets a commit go out, with those before it. */
export function yes(work: Work.Info, commit: string): string {
  return `\`git config ${keeping(work)}${commit} true\``
}

function keeping({ record }: Work.Info): string {
  return `opencode-worktree.${record.slug}.keep-`
}

/** The commits that a base has been at. */
const former = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { checkout, record, base }: Work.Info,
  { tracking }: Base,
): Step<string[]> {
  if (!tracking) return yield* Start.former({ repository, checkout, record, base: base.name })
  // People start from the remote's branch to stay clear of what the local one has.
  const local = record.baseRemote ? base.tips : []
  const moves = yield* Reflog.read(repository.common, tracking)
  if (moves.length === 0) return [...local]
  // A clone writes no line. For a time before the first one, git answers where that move began.
  const first = yield* checkout.git(["rev-parse", "--quiet", "--verify", `${tracking}@{1980-01-01}`])
  return [...local, first, ...moves.map(({ commit }) => commit)]
})

function current({ base }: Work.Info, { tip, tracking }: Base): readonly string[] {
  return tracking ? [tip] : [...new Set([tip, ...base.tips])]
}

/** The commits that the person has said yes to. */
const kept = Effect.fnUntraced(function* (work: Work.Info): Step<string[]> {
  const [{ checkout }, prefix] = [work, keeping(work)]
  const keys = [...(yield* checkout.settings()).keys()].filter((key) => key.startsWith(prefix))
  const named = (yield* Effect.filter(keys, (key) => checkout.enabled(key))).map((key) => key.slice(prefix.length))
  return yield* Objects.present(
    checkout,
    named.filter((commit) => /^[0-9a-f]{40,}$/.test(commit)),
  )
})

/** The latest commit of its history that the base has. */
function fork(work: Work.Info, base: Base): Effect.Effect<string, LifecycleError> {
  return work.checkout.git(["merge-base", work.record.head, ...current(work, base)])
}

function leaveOut({ record, base }: Work.Info, { name, tracking }: Base): string {
  if (record.baseRemote && tracking) return `update it with \`onto\` ${name}`
  return tracking ? `run \`git pull --rebase\` on ${base.name}, and then update the worktree` : "update it first"
}

function anew(since: string): string {
  return `run \`git reset --soft ${since.slice(0, 12)}\` and commit again.`
}

/** The commits are oldest first. */
function refuseThem(
  work: Work.Info,
  commits: readonly Log.Commit[],
  files: string[],
  what: string,
  advice: string,
): Effect.Effect<never, LifecycleError> {
  const listed = commits.map((commit) => `${commit.commit.slice(0, 12)} ${JSON.stringify(Log.subject(commit))}`)
  const keep = `To go on as it is, run ${yes(work, commits.at(-1)?.commit ?? "")}.`
  return refuse("review", `${what}: ${some(listed, SHOWN)}. ${advice} ${keep}`, files)
}
