export * as Migration from "./migration.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Repository } from "../git/repository.js"

/** Brings what earlier releases stored into today's format. */
export function run(_repository: Repository.Info): Effect.Effect<void, LifecycleError> {
  return Effect.void
}
