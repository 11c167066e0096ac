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
import { Start } from "./start.js"
import type { Work } from "./work.js"

// A commit leaves a base because it had a secret, or because it was meant for the task. Nothing tells which, so where
// such a commit would go out with a worktree's work, the person decides.

type Step<A> = Effect.fn.Return<A, LifecycleError>
type Base = { readonly tip: string; readonly name: string }

const rewriting = /^(rebase|pull|commit \(amend\))/
const writing = /^(?:commit|cherry-pick|revert): (.*)/
const SHOWN = 10

/** The commits that the base has had, and that none of `outside` has, oldest first. `earlier` are other bases' tips. */
export const find = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { checkout, record, base }: Work.Info,
  outside: readonly string[],
  earlier: readonly string[] = [],
): Step<Log.Commit[]> {
  const former = yield* Start.former({ repository, checkout, record, base: base.name })
  const tips = new Set([...former, ...base.tips, ...earlier]).difference(new Set(outside))
  return yield* Log.read(checkout, yield* Objects.present(checkout, [...tips]), outside)
})

/** Refuses if a rebase or an amend has copied into the work a commit of the base's that `tip` lacks. */
export const refuseCopies = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  { tip, name }: Base,
): Step<void> {
  const { checkout, record, start } = work
  // Of an amended start, only the change is work.
  const commits = start.commits.slice(start.amended ? 1 : 0)
  const moves = commits.length > 0 ? yield* Reflog.read(checkout.gitdir) : []
  if (!moves.some(({ subject }) => rewriting.test(subject))) return
  const written = new Set(moves.map(({ subject }) => subject.match(writing)?.[1]))
  const others = commits.filter((commit) => !written.has(Log.subject(commit).replace(/\s+/g, " ")))
  if (others.length === 0) return
  // Git keeps the author and the date through both.
  const origin = ({ author }: Log.Commit): string => `${author.email} ${author.date}`
  const found = yield* find(repository, work, [tip, record.head], recorded(work))
  // Neither copies a merge, and one from `Behind.apart` has the date of the update's other commits.
  const dropped = new Set(found.filter(({ parents }) => parents.length < 2).map(origin))
  const copies = others.filter((commit) => dropped.has(origin(commit)))
  if (copies.length === 0) return
  yield* refuseThem(
    work,
    copies,
    `A rebase or an amend has brought in commits that were not made here, and that ${name} does not have`,
    `To leave them out, drop them with \`git rebase --interactive ${name}\`. To keep their changes, ${anew(yield* fork(work, tip))}`,
  )
})

/** Refuses if a push would publish, in the worktree's history, a commit that was its base's and is no longer. */
export const refuseHistory = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  { tip, name }: Base,
): Step<void> {
  const { checkout, start, base } = work
  const unpushed = yield* Log.graph(checkout, start.bases, base.tips, "--remotes")
  if (unpushed.size === 0) return
  const found = (yield* find(repository, work, base.tips, recorded(work))).filter(({ commit }) => unpushed.has(commit))
  // A rebase of the base, as by a pull, leaves commits whose changes it still has.
  const same = new Set<string>()
  for (const one of start.bases)
    for (const other of base.tips)
      for (const line of Git.split(yield* checkout.raw(["cherry", other, one]), "\n"))
        if (line.startsWith("- ")) same.add(line.slice(2))
  // Whoever merges one from `Behind.apart` can never merge those commits again, which matters if they live on.
  const matters = ({ commit, parents: [, other] }: Log.Commit): Effect.Effect<boolean, LifecycleError> =>
    other ? Branch.heldElsewhere(repository, [work.record.branch ?? ""], other) : Effect.succeed(!same.has(commit))
  const commits = yield* Effect.filter(found, matters)
  if (commits.length === 0) return
  const since = yield* fork(work, tip)
  const [tree] = yield* Trees.of(checkout, since)
  yield* refuseThem(
    work,
    commits,
    `A push would publish commits that are not its work, and that ${name} does not have`,
    tree === start.tree
      ? `Their changes are not in its files. To publish without them, ${anew(since)}`
      : `To leave them out, update it first. To keep their changes, ${anew(since)}`,
  )
})

/** What its bases were at, in its own operations. A branch that it was switched to may be among those. */
function recorded({ record }: Work.Info): readonly string[] {
  return record.branch === null || record.branch === record.ownBranch ? (record.start?.outside ?? []) : []
}

/** The latest commit of its history that `tip` or its base has. */
function fork({ checkout, record, base }: Work.Info, tip: string): Effect.Effect<string, LifecycleError> {
  return checkout.git(["merge-base", record.head, tip, ...base.tips])
}

function anew(since: string): string {
  return `run \`git reset --soft ${since.slice(0, 12)}\` and commit again.`
}

const refuseThem = Effect.fnUntraced(function* (
  { checkout }: Work.Info,
  commits: readonly Log.Commit[],
  what: string,
  advice: string,
): Step<void> {
  const files = new Set<string>()
  for (const { parents, tree } of commits.slice(0, SHOWN))
    for (const { name } of yield* Trees.diff(checkout, parents[0] ?? Trees.empty("tree", tree), tree))
      files.add(Bytes.text(name))
  const listed = commits.map((commit) => `${commit.commit.slice(0, 12)} ${JSON.stringify(Log.subject(commit))}`)
  yield* refuse("review", `${what}: ${some(listed, SHOWN)}. ${advice}`, [...files].toSorted())
})
