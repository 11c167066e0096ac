export * as Agent from "./agent.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import type { LifecycleError } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import { Here } from "../../inventory/here.js"
import { Tools } from "../../inventory/tools.js"
import type { Options } from "../../options.js"
import { Paths } from "../../system/paths.js"
import { Ports } from "../provisioning/ports.js"
import { Dependencies } from "./dependencies.js"
import { Environment } from "./environment.js"
import { Preparation } from "./preparation.js"
import { Serve } from "./serve.js"

/**
 * What a worktree changes in the environment of a shell or a terminal that starts in it.
 * With `wait`, that comes once it is no longer being prepared.
 */
export const shell = Effect.fnUntraced(function* (
  cwd: string,
  base: Environment.Variables,
  options: Effect.Effect<Options.Info, LifecycleError>,
  wait: boolean,
): Effect.fn.Return<Environment.Variables, LifecycleError> {
  const here = yield* Here.find(Paths.realOrGiven(cwd))
  if (!here?.record) return {}
  const { repository, entry, record } = here
  yield* Serve.used(entry.directory)
  if (wait) yield* Preparation.ended(repository, record.slug)
  const { branch } = yield* new Checkout(entry.gitdir).head()
  const { env } = yield* Effect.orElseSucceed(options, () => ({ env: {} }))
  const worktree = { ...record, name: path.basename(entry.directory), directory: entry.directory, branch }
  return Environment.changes(base, { ...worktree, port: yield* Ports.of(repository, record.slug) }, env)
})

/** Waits for the worktree that a command is to run in, if that is being prepared. `show` lasts as long as the wait. */
export const wait = Effect.fnUntraced(function* (
  cwd: string,
  show: (text: string) => Effect.Effect<unknown, never, Scope.Scope>,
): Effect.fn.Return<void, never, Scope.Scope> {
  const here = yield* Here.find(Paths.realOrGiven(cwd))
  if (!here?.record || Preparation.read(here.repository, here.record.slug).state !== "preparing") return
  const name = path.basename(here.entry.directory)
  yield* show(`A command is waiting for \`prepare\` to end in ${name}. Its output: opencode-worktree log ${name}`)
  yield* Preparation.ended(here.repository, here.record.slug)
}, Effect.scoped)

/** What an agent is told of a worktree that is not ready. */
export function notReady({ repository, entry, record }: Here.Info): string | undefined {
  const { state, error } = record ? Preparation.read(repository, record.slug) : {}
  if (state === "untrusted")
    return "This worktree is a stranger's pull request that the user has not trusted yet. Read it, but do not install or run anything in it."
  if (state === "preparing")
    return "This worktree is still being prepared. You can read and edit files; your shell commands wait until that has ended."
  if (error) return failure(error)
  return record && Dependencies.prepared(repository, record.slug) ? undefined : Tools.missing(entry.directory)
}

/** The words for a failure, to the agent and the person alike. */
export function failure(error: string): string {
  return `This worktree could not be prepared, so its dependencies may be missing. ${error.slice(0, 4000)}`
}

/** Why an untrusted worktree is not opened. */
export const CLOSED =
  "This is a fork's pull request with plugins or configuration that OpenCode would run. Read its changes, and prepare it to trust it."
