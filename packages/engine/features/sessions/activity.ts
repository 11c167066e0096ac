export * as Activity from "./activity.js"

import { Context, type Effect } from "effect"
import type { LifecycleError } from "../../error.js"
import type { Host } from "../../host.js"

/** A session, as far as worktrees are concerned. */
export interface Session {
  readonly id: string
  readonly directory: string
  readonly updated: number
  readonly archived: boolean
  readonly title?: string | undefined
  /** For a subagent, the session that started it. */
  readonly parent?: string | undefined
}

/** What listing, retention and the care of sessions need from a host, beyond the lifecycle's own needs. */
export interface Interface {
  /** The real paths where something is going on now. */
  readonly now: Effect.Effect<
    {
      readonly sessions: readonly string[]
      readonly terminals: readonly string[]
      readonly starting: readonly string[]
      /** Where a session has a question, or needs a permission. */
      readonly waiting?: readonly string[]
    },
    LifecycleError
  >
  /** Every session of the project, with the real path of its directory. */
  readonly sessions: Effect.Effect<readonly Session[], LifecycleError>
  readonly archive: (id: string) => Effect.Effect<void, LifecycleError>
  /** Unarchives a session, and moves it if `directory` is given. */
  readonly revive: (id: string, directory: string | undefined) => Effect.Effect<void, LifecycleError>
}

export class Service extends Context.Service<Service, Interface>()("opencode-worktree-lifecycle/Activity") {}

/** Runs a step in the project, with both services. */
export type Run = <A>(
  step: Effect.Effect<A, LifecycleError, Host.Service | Service>,
) => Effect.Effect<A, LifecycleError>
