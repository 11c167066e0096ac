export * as Withheld from "./withheld.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import type { Start } from "./start.js"

// What was once kept out of git in a worktree. An amend, a rebase or a merge wipes that from its commits, but not from
// its reflog.

type Step<A> = Effect.fn.Return<A, LifecycleError>

const DIFF = ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames"]
const committing = /^commit(?! \(merge)/
/** An update and a land are not among these, as they note the very files that they uncover. */
const arriving = /^(commit \(merge|merge |pull|reset: |checkout: )|^rebase.*\(start\)/

export interface Info {
  /** The files that a commit of its own took out of git. */
  readonly untracked: readonly string[]
  /** The commits that it has left for ones with another `.gitignore`. */
  readonly ignoring: readonly string[]
}

export const read = Effect.fnUntraced(function* (checkout: Checkout, { commits }: Start.Info): Step<Info> {
  const moves = yield* Reflog.read(checkout.gitdir)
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

  const own = [...commits.map(({ commit }) => commit), ...among(committing).map(({ from, to }) => `${to} ${from}`)]
  const deleted = yield* diff(own, "--no-commit-id", "--diff-filter=D")
  const merges = commits.filter(({ parents }) => parents.length > 1)
  const edits = yield* Effect.forEach(merges, (commit) => Log.edits(checkout, commit))
  const arrivals = among(arriving).map(({ from, to }) => `${from} ${to}`)
  const listed = yield* diff(arrivals, "--", ":(glob)**/.gitignore")
  return {
    untracked: [...deleted, ...edits.flat().flatMap(({ name, to }) => (to ? [] : name))],
    ignoring: [...present.intersection(new Set(listed))],
  }
})
