export * as Agent from "./agent.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import { Here } from "../../inventory/here.js"
import { Paths } from "../../system/paths.js"
import { Commands } from "./commands.js"
import { Preparation } from "./preparation.js"

/** The variables for a shell that starts in a worktree. With `wait`, they come once it is no longer being prepared. */
export const shell = Effect.fnUntraced(function* (
  cwd: string,
  wait: boolean,
): Effect.fn.Return<Record<string, string>, LifecycleError> {
  const here = yield* Here.find(Paths.realOrGiven(cwd))
  if (!here?.record) return {}
  const { repository, entry, record } = here
  if (wait) yield* Preparation.ended(repository, record.slug)
  const { branch } = yield* new Checkout(entry.gitdir).head()
  const worktree = { name: path.basename(entry.directory), directory: entry.directory, branch, slug: record.slug }
  return yield* Commands.environment({ repository, source: record.source }, worktree)
})

/** What an agent is told of a worktree that is not ready. */
export function notReady({ repository, record }: Here.Info): string | undefined {
  const { state, error } = record ? Preparation.read(repository, record.slug) : {}
  if (state === "preparing")
    return "This worktree is still being prepared. You can read and edit files; your shell commands wait until that has ended."
  return error && failure(error)
}

/** The words for a failure, to the agent and the person alike. */
export function failure(error: string): string {
  return `This worktree could not be prepared, so its dependencies may be missing. ${error.slice(0, 4000)}`
}
