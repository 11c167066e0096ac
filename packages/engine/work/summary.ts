export * as Summary from "./summary.js"

import { Clock, Effect } from "effect"
import type { WorkSummary } from "../../sdk/rpc.js"
import { Git } from "../git/git.js"
import { Trees } from "../git/trees.js"
import type { Host } from "../host.js"
import { Merged } from "../inventory/merged.js"
import type { Target } from "../inventory/target.js"
import { Name } from "../name.js"
import { Bytes } from "../system/bytes.js"
import { shared } from "../system/shared.js"
import { Transaction } from "../transaction/transaction.js"
import { Work } from "./work.js"

// The size of a worktree's work, and how it stands to its base. A dialog asks every few seconds, so answers are kept.

/** An edit that leaves a file's time alone shows after this long. */
const KEPT_MILLIS = 60_000
const known = shared(
  "summaries/v1",
  () => new Map<string, { readonly key: string; readonly at: number; readonly summary: WorkSummary }>(),
)

/** What has been read of a worktree already. While it is the same, so is the work. */
export interface Seen {
  readonly head: string
  readonly paths: readonly string[]
  readonly touched: number
  /** The commits of the base branch and of its remote. */
  readonly tips: readonly string[]
}

export const of = Effect.fnUntraced(function* (target: Target.Info, seen: Seen): Host.Steps<WorkSummary> {
  const [key, at] = [Name.hash(JSON.stringify([seen, target.record?.start])), yield* Clock.currentTimeMillis]
  const last = known.get(target.directory)
  if (last?.key === key && (seen.paths.length === 0 || at - last.at < KEPT_MILLIS)) return last.summary
  const summary = yield* measure(target, seen)
  if (known.size > 5000) known.clear()
  known.set(target.directory, { key, at, summary })
  return summary
})

const measure = Effect.fnUntraced(function* (
  target: Target.Info,
  { head, paths, tips }: Seen,
): Host.Steps<WorkSummary> {
  const { repository, directory, record } = target
  const tip = (yield* Merged.latest(directory, tips, record)) ?? head
  const count = (range: string): Host.Step<number> =>
    Effect.map(Git.run(directory, ["rev-list", "--count", range, "--"]), Number)
  const behind = tip === head ? 0 : yield* count(`${head}..${tip}`)
  const nothing = { commits: 0, behind, files: 0, added: 0, deleted: 0, conflicts: [] }
  if (paths.length === 0 && !record?.start?.files && (tip === head || record?.start?.outside.includes(head)))
    return nothing

  const read = Effect.fnUntraced(function* (tx: Transaction.Info): Host.Steps<WorkSummary> {
    const { checkout, start, tree, review } = yield* Work.read(tx, target, tip)
    const lines = (yield* checkout.list([
      "diff-tree",
      "-r",
      "-z",
      "--numstat",
      "--no-renames",
      start.files,
      tree,
      "--",
    ])).map((line) => line.split("\t"))
    const sum = (column: number): number => lines.reduce((total, line) => total + (Number(line[column]) || 0), 0)
    const [theirs = ""] = yield* Trees.of(checkout, tip)
    const { conflicts } = yield* Trees.merge(checkout, start.files, theirs, tree)
    const files = new Set([...lines.map((line) => line.slice(2).join("\t")), ...review.keys()]).size
    return {
      commits: start.commits.length,
      behind,
      files,
      added: sum(0),
      deleted: sum(1),
      conflicts: [...conflicts.keys()].map(Bytes.text),
    }
  })
  return yield* Transaction.run({ kind: "diff", repository }, read).pipe(
    Effect.map(({ value }) => value),
    // A conflict is open there, or a merge is under way.
    Effect.catchIf(
      ({ reason }) => reason === "conflict",
      Effect.fnUntraced(function* ({ files }) {
        const conflicts =
          files ?? Git.split(yield* Git.run(directory, ["diff", "--name-only", "-z", "--diff-filter=U"]))
        return { ...nothing, commits: yield* count(`${tip}..${head}`), files: paths.length, conflicts: [...conflicts] }
      }),
    ),
  )
})
