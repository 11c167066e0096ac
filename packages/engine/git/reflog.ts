export * as Reflog from "./reflog.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Paths } from "../system/paths.js"
import { Checkout } from "./checkout.js"
import { Git } from "./git.js"

export const AMEND = "commit (amend)"
const WALK = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix"]

/** One move of a HEAD. */
export interface Move {
  readonly commit: string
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
    Array.from(text.matchAll(line), ([, commit = "", seconds, subject = ""]) => ({
      commit,
      time: Number(seconds) * 1000,
      subject,
    }))
  return Effect.suspend(() => {
    const file = Paths.read(path.join(gitdir, "logs", ref))
    if (file !== undefined) return Effect.succeed(parse(file, /^\w+ (\w+) [^\t\n]*> (\d+) \S+\t?(.*)$/gm))
    // A reftable has no such file.
    const args = [...WALK, "--format=%H %gd %gs", ref, "--"]
    return new Checkout(gitdir).git(args).pipe(
      Effect.map((listed) => parse(listed, /^(\w+) \S+@\{(\d+)\} ?(.*)$/gm).toReversed()),
      Effect.orElseSucceed(() => []),
    )
  })
}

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
