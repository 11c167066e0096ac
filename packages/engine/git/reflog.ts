export * as Reflog from "./reflog.js"

import { Effect } from "effect"
import { statSync } from "node:fs"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Paths } from "../system/paths.js"
import { Checkout } from "./checkout.js"
import { Git } from "./git.js"

export const AMEND = "commit (amend)"
const WALK = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix"]
/** The moves that go from a commit's first parent to that commit. */
const extending = /^(commit(?! \(amend)|cherry-pick|revert)\b|^rebase.*\(pick\)/

/** One move of a HEAD. */
export interface Move {
  readonly commit: string
  /** Where it was before. Git does not show this of a reftable, so there it is known only for a new commit. */
  readonly from?: string | undefined
  /** Milliseconds since 1970. */
  readonly time: number
  /** Such as `commit: Fix the login`. Git does not translate these. */
  readonly subject: string
}

export interface Rename {
  readonly now: string
  readonly time: number
}

/** The moves of a checkout's HEAD, or of a ref in the common directory, oldest first. Without a reflog there are none. */
export function read(gitdir: string, ref = "HEAD"): Effect.Effect<Move[]> {
  const parse = (text: string, line: RegExp): Move[] =>
    Array.from(text.matchAll(line), ([, from, commit = "", seconds, subject = ""]) => ({
      commit,
      from,
      time: Number(seconds) * 1000,
      subject,
    }))
  return Effect.suspend(() => {
    const file = Paths.read(path.join(gitdir, "logs", ref))
    if (file !== undefined) return Effect.succeed(parse(file, /^(\w+) (\w+) [^\t\n]*> (\d+) \S+\t?(.*)$/gm))
    // A reftable has no such file.
    const args = [...WALK, "--format=%P,%H %gd %gs", ref, "--"]
    return new Checkout(gitdir).git(args).pipe(
      Effect.map((listed) => parse(listed, /^(\w+)?[\w ]*,(\w+) \S+@\{(\d+)\} ?(.*)$/gm).toReversed()),
      Effect.map((moves) => moves.map((move) => (extending.test(move.subject) ? move : { ...move, from: undefined }))),
      Effect.orElseSucceed(() => []),
    )
  })
}

/**
 * The time before which some move is missing from those that took a HEAD from `first` to `last`, or 0 if none is.
 * `git gc` drops old moves, and people expire all of them after they have taken a secret out of a commit.
 */
export const lastGap = Effect.fnUntraced(function* (
  checkout: Checkout,
  logged: readonly Move[],
  first: string | undefined,
  last: string,
): Effect.fn.Return<number, LifecycleError> {
  // Zeros stand for a branch that is being made or renamed.
  const moves = logged.filter(({ commit }) => /[^0]/.test(commit))
  if ((moves.at(-1)?.commit ?? first) !== last && (yield* checkout.ask(["reflog", "exists", "HEAD"])) !== undefined) {
    const written = (file: string): number =>
      Paths.orMissing(() => statSync(path.join(checkout.gitdir, file)).mtimeMs) ?? 0
    return Math.max(written("logs/HEAD"), written("reftable/tables.list")) + 1
  }
  const next = moves.findLast(({ commit, from }, at) => {
    if (from && /^0+$/.test(from)) return false
    const before = moves[at - 1]?.commit
    return before ? (from ?? before) !== before : (from ?? commit) !== first
  })
  // Git's times are whole seconds.
  return next ? next.time + 1000 : 0
})

/** The branches that once had a name, with the time at which each lost it, oldest first. A reflog goes with its branch. */
export function renames(cwd: string, name: string): Effect.Effect<Rename[], LifecycleError> {
  const search = ["--fixed-strings", `--grep-reflog=renamed refs/heads/${name} to `, "--branches", "--"]
  return Effect.map(Git.run(cwd, [...WALK, "--format=%gD", ...search]), (listed) =>
    Array.from(listed.matchAll(/^(?:refs\/heads\/)?(\S+)@\{(\d+)\}$/gm), ([, now = "", seconds]) => ({
      now,
      time: Number(seconds) * 1000,
    })).toReversed(),
  )
}

/** Of those, the branch that had the name at some time. Git's times are whole seconds. */
export function renamed(all: readonly Rename[], since = 0): string | undefined {
  return all.find(({ time }) => time + 1000 > since)?.now
}

/** The commits that an amend has replaced on a branch. */
export function amended(common: string, branch: string | undefined): Effect.Effect<Set<string>> {
  return Effect.map(
    branch ? read(common, `refs/heads/${branch}`) : Effect.succeed([]),
    (moves) => new Set(moves.flatMap(({ commit }, at) => (moves[at + 1]?.subject.startsWith(AMEND) ? commit : []))),
  )
}
