export * as Server from "./server.js"

import { Effect, type Scope, Semaphore } from "effect"
import { type LifecycleError, type Options, type Plan, shared } from "../engine/index.js"
import type { Seam } from "./seam.js"

interface State {
  /** This plugin's options in each instance that has it. A project is patched while its primary checkout has some. */
  readonly options: Map<string, Effect.Effect<Options.Info, LifecycleError>>
  /** The options as each of those instances has them in its configuration, valid or not. */
  readonly entries: Map<string, unknown>
  /** The loaded instances, by directory. */
  readonly instances: Map<string, Seam.Instance>
  /** The disposals under way, each with its directory, or undefined if it is of every instance. */
  readonly disposals: Map<Promise<void>, string | undefined>
  /** The host reads a project's sandboxes and writes them back, so two changes at once would lose one. */
  readonly inventories: Map<string, Semaphore.Semaphore>
  /** A workspace is named in one call and created in another. Its plan waits here, by directory. */
  readonly plans: Map<string, Plan.Info>
  /** The worktrees that are about to be announced, or whose start command is running. */
  readonly starting: Set<string>
  /** What messages wait for, each with the worktree that is landing or the id of the session that is moving. */
  readonly held: Map<Promise<void>, string>
  /** Why a worktree's check last failed, for `/resolve`. */
  readonly failures: Map<string, string>
}

/** What outlives an instance, and is shared by the server's projects. */
export const state = shared<State>("host-v1/v3", () => ({
  options: new Map(),
  entries: new Map(),
  instances: new Map(),
  disposals: new Map(),
  inventories: new Map(),
  plans: new Map(),
  starting: new Set(),
  held: new Map(),
  failures: new Map(),
}))

/** Keeps the messages for a worktree, or for a session, waiting until the scope closes. */
export function hold(key: string): Effect.Effect<unknown, never, Scope.Scope> {
  const { promise, resolve } = Promise.withResolvers<void>()
  return Effect.acquireRelease(
    Effect.sync(() => state.held.set(promise, key)),
    () => Effect.sync(() => (state.held.delete(promise), resolve())),
  )
}

/** The turn to change one project's inventory. Projects do not wait for each other. */
export function inventory(projectID: string): Semaphore.Semaphore {
  const semaphore = state.inventories.get(projectID) ?? Semaphore.makeUnsafe(1)
  state.inventories.set(projectID, semaphore)
  return semaphore
}
