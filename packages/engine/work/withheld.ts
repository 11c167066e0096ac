export * as Withheld from "./withheld.js"

import { Clock, Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Journal } from "../store/journal.js"
import type { Record } from "../store/record.js"
import type { Start } from "./start.js"

// What was once kept out of git in a worktree. An amend, a rebase or a merge wipes that from its commits, but not from
// its reflog.

const DIFF = ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames"]
/** By default, `git gc` drops the moves to and from a commit that was left behind after this long. */
const REMEMBERED_MILLIS = 30 * Journal.DAY_MILLIS
const committing = /^commit(?! \(merge)/
/** An update and a land are not among these, as they note the very files that they uncover. */
const arriving = /^(commit \(merge|merge |pull|reset: |checkout: )|^rebase.*\(start\)/

export interface Info {
  /** The files that a commit of its own took out of git. */
  readonly untracked: readonly string[]
  /** The commits and stashes with another `.gitignore` than the one that came next. */
  readonly ignoring: readonly string[]
  /** The reflog may lack a move from before this time, so an older file may have been kept out too. */
  readonly forgotten: number
}

export const read = Effect.fnUntraced(function* (
  { common }: Repository.Info,
  checkout: Checkout,
  record: Record.Info & { readonly head: string },
  { commits, moves }: Start.Info,
): Effect.fn.Return<Info, LifecycleError> {
  const steps = moves.flatMap(({ commit: to, subject }, at) => {
    const from = moves[at - 1]?.commit ?? to
    return from === to ? [] : { from, to, subject }
  })
  const present = new Set(yield* Objects.present(checkout, [...new Set(steps.flatMap(({ from, to }) => [from, to]))]))
  const among = (kind: RegExp): typeof steps =>
    steps.filter(({ from, to, subject }) => kind.test(subject) && present.has(from) && present.has(to))
  // Git compares the first commit of a line with the second, or else with its parent, unless it is a merge.
  const diff = (lines: readonly string[], ...args: string[]): Effect.Effect<string[], LifecycleError> =>
    lines.length > 0 ? checkout.list([...DIFF, ...args], { input: `${lines.join("\n")}\n` }) : Effect.succeed([])
  const withOtherRules = (lines: readonly string[], ...args: string[]): Effect.Effect<string[], LifecycleError> =>
    Effect.map(diff(lines, ...args, "--", ":(glob)**/.gitignore"), (listed) =>
      listed.filter((item) => !item.endsWith(".gitignore")),
    )

  const own = [...commits.map(({ commit }) => commit), ...among(committing).map(({ from, to }) => `${to} ${from}`)]
  const deleted = yield* diff(own, "--no-commit-id", "--diff-filter=D")
  const merges = commits.filter(({ parents }) => parents.length > 1)
  const edits = yield* Effect.forEach(merges, (commit) => Log.edits(checkout, commit))
  const left = yield* withOtherRules(among(arriving).map(({ from, to }) => `${from} ${to}`))
  // Git does not note which checkout a stash came from.
  const stashes = (yield* Reflog.read(common, "refs/stash")).flatMap(({ commit, time }) =>
    time >= (moves[0]?.time ?? 0) ? commit : [],
  )
  const stashed = yield* withOtherRules(yield* Objects.present(checkout, stashes), "--diff-merges=first-parent")
  const gap = yield* Reflog.lastGap(checkout, moves, record.start?.outside[0], record.head)
  // A detour that came back to the same commit leaves no gap when it is dropped.
  const horizon = (yield* Clock.currentTimeMillis) - REMEMBERED_MILLIS
  return {
    untracked: [...deleted, ...edits.flat().flatMap(({ name, to }) => (to ? [] : name))],
    ignoring: [...new Set([...left, ...stashed])],
    forgotten: Math.max(gap, record.created < horizon ? horizon : 0),
  }
})
