export * as Server from "./server.js"

import { Deferred, Effect, type Fiber, type Scope, Semaphore } from "effect"
import { type Host, type LifecycleError, shared } from "../engine/index.js"
import type { Seam } from "./seam/seam.js"

/** This plugin, as loaded for one Location. */
export interface Binding {
  readonly projectID: string
  /** Its project's primary checkout, as far as could be told when it loaded. */
  readonly primary: string
  readonly instance: object
  /** The options in the plugin's entry, as they were written. */
  readonly entry: unknown
  /** Adds the features that only the primary checkout has, once. In a bare repository that role can change hands. */
  readonly asPrimary: Effect.Effect<void>
  /** Runs one of our slash commands for a session whose own Location cannot be loaded. */
  readonly command: (
    name: string,
    session: Seam.Session,
    worktree: string,
    text: string,
  ) => Effect.Effect<void, LifecycleError>
  /** Gives a new session the worktree that the option `isolate` asks for, ahead of the hook that would. */
  readonly isolate: (sessionID: string, text: string) => Effect.Effect<void, unknown>
  readonly emit: Host.Interface["publish"]
}

/** What was in the prompt, and the command in it that was meant. */
export interface FailedCommand {
  readonly typed: string
  readonly meant: string
}

interface State {
  /** By the Location's directory. A project is patched while its primary checkout has one. */
  readonly bindings: Map<string, Binding>
  /** Keeps a refresh that has already seen a worktree from putting back the row that its removal drops. */
  readonly inventories: Map<string, Semaphore.Semaphore>
  /** What to do when the host has stored a new row, by the fiber that is storing it. */
  readonly storing: WeakMap<Fiber.Fiber<unknown, unknown>, Effect.Effect<void>>
  /** The Buses that are being listened to. */
  readonly listening: WeakSet<object>
  /** The worktrees whose start command is running. */
  readonly starting: Set<string>
  /** The creates that have lately failed on the host's own route, and have held no message back yet. */
  readonly failedCreates: Set<{ readonly projectID: string; readonly message: string }>
  /** The sessions that are getting a worktree of their own. */
  readonly isolating: Map<string, Fiber.Fiber<string, LifecycleError>>
  /** The sessions whose messages have to wait. */
  readonly held: Map<string, Deferred.Deferred<void>>
  /** What the check said in each worktree whose last land it stopped. */
  readonly failures: Map<string, string>
  /** Each session's last slash command, if that failed. */
  readonly failedCommands: Map<string, FailedCommand>
  /** The Locations whose terminals and hooks have been wrapped. */
  readonly adopted: WeakSet<object>
  seam?: Seam.Info
}

/** What outlives a reload of the plugin, and is shared by the server's projects. */
export const state = shared<State>("host-v2/v7", () => ({
  bindings: new Map(),
  inventories: new Map(),
  storing: new WeakMap(),
  listening: new WeakSet(),
  starting: new Set(),
  failedCreates: new Set(),
  isolating: new Map(),
  adopted: new WeakSet(),
  held: new Map(),
  failures: new Map(),
  failedCommands: new Map(),
}))

/** This plugin in any loaded Location of a project. */
export function serves(projectID: string): Binding | undefined {
  return state.bindings.values().find((binding) => binding.projectID === projectID)
}

/** Keeps a session's messages waiting until the scope closes. */
export const hold = Effect.fnUntraced(function* (sessionID: string): Effect.fn.Return<void, never, Scope.Scope> {
  const { held } = state
  if (held.has(sessionID)) return
  const released = Deferred.makeUnsafe<void>()
  held.set(sessionID, released)
  yield* Effect.addFinalizer(() =>
    Effect.andThen(
      Effect.sync(() => held.delete(sessionID)),
      Deferred.succeed(released, undefined),
    ),
  )
}, Effect.uninterruptible)

/** The same, once nothing else holds them. */
export function holdNext(sessionID: string): Effect.Effect<void, never, Scope.Scope> {
  return Effect.suspend(() => {
    const held = state.held.get(sessionID)
    return held ? Effect.andThen(Deferred.await(held), holdNext(sessionID)) : hold(sessionID)
  })
}

/** Counts a worktree as starting until the scope closes. */
export function starting(directory: string): Effect.Effect<void, never, Scope.Scope> {
  return Effect.suspend(() => {
    state.starting.add(directory)
    return Effect.addFinalizer(() => Effect.sync(() => state.starting.delete(directory)))
  })
}

/** The turn to change one project's inventory. Projects do not wait for each other. */
export function inventory(projectID: string): Semaphore.Semaphore {
  const semaphore = state.inventories.get(projectID) ?? Semaphore.makeUnsafe(1)
  state.inventories.set(projectID, semaphore)
  return semaphore
}
