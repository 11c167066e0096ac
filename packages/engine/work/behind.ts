export * as Behind from "./behind.js"

import { Effect } from "effect"
import { type LifecycleError, refuse, some } from "../error.js"
import { Log } from "../git/log.js"
import { Reflog } from "../git/reflog.js"
import { Refs } from "../git/refs.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Merged } from "../inventory/merged.js"
import { Start } from "./start.js"
import type { Work } from "./work.js"

// The commits behind a worktree's start are not its work. But plain git would land them, and somebody may expect that.

/** Those that `tip` lacks, latest first: the ones that were made or landed from it, and the ones that its base lacks too. */
export const missing = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { checkout, record, base, start }: Work.Info,
  tip: string,
): Effect.fn.Return<string[], LifecycleError> {
  const graph = yield* Log.graph(checkout, start.bases, [tip])
  // A merge on top of `tip`, as from `apart`, has nothing but what it merged.
  const behind = [...graph].flatMap(([commit, [first = "", other]]) => (other && !graph.has(first) ? [] : commit))
  if (behind.length === 0) return []
  const own = Start.made(record, yield* Reflog.read(checkout.gitdir))
  const stray = yield* Log.graph(checkout, start.bases, [tip, ...base.tips])
  const replaced = (yield* Reflog.amended(repository.common, base.name)).union(new Set(record.start?.arrived))
  const found = behind.filter((commit) => own.has(commit) || (stray.has(commit) && !replaced.has(commit)))
  const [latest] = found
  return !latest || (yield* Merged.contained(repository, latest, tip)) ? [] : found
})

/** Whether a merge of `tip` would leave changes of theirs in the files, or meet a conflict in those. */
export function linger(
  { checkout, start }: Work.Info,
  tip: string,
  tree: string,
): Effect.Effect<boolean, LifecycleError> {
  return Effect.map(
    Effect.forEach(start.bases, (commit) => Trees.mergeCommits(checkout, tip, commit)),
    (all) => all.some((merged) => merged.conflicts.size > 0 || merged.tree !== tree),
  )
}

/**
 * A commit with the files of `tip`, and with them in its history too. To merge that in place of `tip` takes their
 * changes out, as a replay would, and it is the start from then on.
 */
export const apart = Effect.fnUntraced(function* (
  { checkout, start }: Work.Info,
  { commit, tree }: Pick<Log.Commit, "commit" | "tree">,
  name: string,
): Effect.fn.Return<string, LifecycleError> {
  const lacking = yield* Log.graph(checkout, start.bases, [commit])
  const parents = [commit, ...start.bases.filter((one) => lacking.has(one))]
  return yield* Log.write(checkout, { tree, parents, message: `Leave out what ${name} does not have\n` }, "signed")
})

/** Refuses if they have gone with a rename of the base, and another branch has taken its name. Either may be meant. */
export const refuseRenamed = Effect.fnUntraced(function* (
  { checkout, record, base, start }: Work.Info,
  tip: string,
): Effect.fn.Return<void, LifecycleError> {
  const hasStart = (commit: string): Effect.Effect<boolean, LifecycleError> =>
    Effect.map(
      Effect.forEach(start.bases, (one) => Refs.contains(checkout.root, commit, one)),
      (answers) => answers.every(Boolean),
    )
  const now = base.name && Reflog.renamed(yield* Reflog.renames(checkout.root, base.name), record.created)
  if (now && now !== base.name && (yield* hasStart(`refs/heads/${now}`)) && !(yield* hasStart(tip)))
    yield* refuse(
      "invalid",
      `Its base has been renamed to ${now}, and ${base.name} is another branch now. Update it with \`onto\` to say which one you mean.`,
    )
})

/** What to tell the person of the missing ones, if there are any. */
export function notes(commits: readonly string[], name: string): string[] {
  if (commits.length === 0) return []
  const listed = some(commits.map((commit) => commit.slice(0, 12)).toReversed(), 10)
  return [
    `Some commits in its history are left out, though ${name} lacks them, as they were taken off it, came from another branch or have landed before: ${listed}. If you want one, \`git cherry-pick\` it after an update or a land.`,
  ]
}
