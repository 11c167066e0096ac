export * as Host from "./host.js"

import { Context, type Effect, type Scope } from "effect"
import type { Events, Hook, Hooks } from "../schema/payload.js"
import type { LifecycleError } from "./error.js"
import type { Options } from "./options.js"

/** The plugin's id, and the name that its hooks have in messages. */
export const ID = "worktree-lifecycle"

/** One line of the host's inventory. A row without a strategy is a clone, not a worktree. */
export interface Row {
  readonly directory: string
  readonly strategy?: string | undefined
}

/** Another plugin's way of making and removing worktrees. */
export interface Strategy {
  readonly id: string
  readonly create: (input: {
    readonly sourceDirectory: string
    readonly directory: string
    readonly branch?: string | undefined
  }) => Effect.Effect<{ readonly directory: string }, LifecycleError>
  readonly remove: (input: {
    readonly directory: string
    readonly force: boolean
  }) => Effect.Effect<void, LifecycleError>
}

/** Who asked for the operation. */
export interface Caller {
  /** The directory of the Location that called, if one did. */
  readonly directory?: string | undefined
  /** The variables of the session or the command that asked, if they are not the server's own. */
  readonly environment?: NodeJS.ProcessEnv | undefined
  /** The worktrees whose hooks are waiting for this call, outermost first. */
  readonly hooks: readonly string[]
  readonly watcher?: Watcher | undefined
}

/** A caller that looks on while its operation runs, and may stop it. */
export interface Watcher {
  readonly cancelled: () => boolean
  readonly step: (progress: Progress) => void
}

/** What an operation is doing, and the slug that names its worktree's log. */
export interface Progress {
  readonly kind: string
  readonly step: string
  readonly slug: string
}

/** What the lifecycle needs from OpenCode, for one call in one project. */
export interface Interface {
  readonly projectID: string
  readonly primary: string
  readonly options: Options.Info
  readonly caller: Caller
  readonly inventory: {
    readonly list: Effect.Effect<readonly Row[], LifecycleError>
    readonly add: (row: Row) => Effect.Effect<void, LifecycleError>
    /** Drops the row of a directory that is gone. */
    readonly drop: (directory: string) => Effect.Effect<void, LifecycleError>
  }
  /** Other plugins' strategies by id. The host's own git strategy is not among them. */
  readonly strategies: ReadonlyMap<string, Strategy>
  readonly sessions: {
    /** The sessions that are running at or under a directory. */
    readonly running: (directory: string) => Effect.Effect<readonly string[], LifecycleError>
    /** Interrupts those sessions and waits until they have stopped. */
    readonly interrupt: (directory: string) => Effect.Effect<void, LifecycleError>
  }
  /** Refuses the removal of a worktree that the host cannot let go of for this caller. */
  readonly needs?: (directory: string) => Effect.Effect<void, LifecycleError>
  /** Stops all that the host runs at or under a directory, and lets nothing start there until the scope closes. */
  readonly evict: (directory: string, force: boolean) => Effect.Effect<void, LifecycleError, Scope.Scope>
  readonly hooks: <Name extends keyof Hooks>(name: Name) => Effect.Effect<readonly Hook<Hooks[Name]>[], LifecycleError>
  readonly publish: <Name extends keyof Events>(
    name: Name,
    payload: Events[Name],
  ) => Effect.Effect<void, LifecycleError>
}

export class Service extends Context.Service<Service, Interface>()("opencode-worktree-lifecycle/Host") {}

/** A step of an operation. */
export type Step<A = void, R = never> = Effect.Effect<A, LifecycleError, Service | R>

/** The return type of a generator that is a step of an operation. */
export type Steps<A = void, R = never> = Effect.fn.Return<A, LifecycleError, Service | R>
