export * as Server from "./server.js"

import { type Effect, Semaphore } from "effect"
import { type LifecycleError, type Options, type Plan, shared } from "../engine/index.js"
import type { Seam } from "./seam.js"

interface State {
  /** This plugin's options in each instance that has it. A project is patched while its primary checkout has some. */
  readonly options: Map<string, Effect.Effect<Options.Info, LifecycleError>>
  /** The loaded instances, by directory. */
  readonly instances: Map<string, Seam.Instance>
  /** The disposals under way, each with its directory, or undefined if it is of every instance. */
  readonly disposals: Map<Promise<void>, string | undefined>
  /** The host reads a project's sandboxes and writes them back, so two changes at once would lose one. */
  readonly inventories: Map<string, Semaphore.Semaphore>
  /** A workspace is named in one call and created in another. Its plan waits here, by directory. */
  readonly plans: Map<string, Plan.Info>
}

/** What outlives an instance, and is shared by the server's projects. */
export const state = shared<State>("host-v1/v2", () => ({
  options: new Map(),
  instances: new Map(),
  disposals: new Map(),
  inventories: new Map(),
  plans: new Map(),
}))

/** The turn to change one project's inventory. Projects do not wait for each other. */
export function inventory(projectID: string): Semaphore.Semaphore {
  const semaphore = state.inventories.get(projectID) ?? Semaphore.makeUnsafe(1)
  state.inventories.set(projectID, semaphore)
  return semaphore
}
