export * as Head from "./head.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Paths } from "../system/paths.js"
import { Git } from "./git.js"

/** What a checkout has checked out. */
export interface Info {
  /** Null for a detached HEAD. */
  readonly branch: string | null
  /** Null on a branch that has no commit yet. */
  readonly head: string | null
}

/** Reads HEAD from a git directory, so it also works when the checkout is gone. */
export const read = Effect.fnUntraced(function* (gitdir: string): Effect.fn.Return<Info, LifecycleError> {
  // A detached HEAD, the usual case, is in the file itself. Git has several ways to store a branch, so it is asked.
  const text = Paths.read(path.join(gitdir, "HEAD")) ?? ""
  if (/^[0-9a-f]{40,}$/.test(text)) return { branch: null, head: text }
  const [ref, head] = yield* Effect.all(
    [
      Git.ask(gitdir, Git.at(gitdir, ["symbolic-ref", "--quiet", "HEAD"])),
      Git.ask(gitdir, Git.at(gitdir, ["rev-parse", "--quiet", "--verify", "HEAD"])),
    ],
    { concurrency: 2 },
  )
  return { branch: ref?.replace(/^refs\/heads\//, "") ?? null, head: head ?? null }
})
