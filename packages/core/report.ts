import { Cause, Effect } from "effect"
import type { Reason } from "../schema/reason.js"
import { LifecycleError, toError } from "./error.js"

/** Makes any failure or defect a `LifecycleError`. `rewrite` can add what was left and what to do. */
export function explain(rewrite: (message: string) => string = (message) => message, blame?: Reason) {
  return <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, LifecycleError, R> =>
    Effect.catchCause(effect, (cause) => {
      if (Cause.hasInterruptsOnly(cause)) return Effect.interrupt
      const error = toError(Cause.squash(cause), blame)
      return new LifecycleError({
        reason: error.reason,
        message: rewrite(error.message),
        forceRequired: error.forceRequired,
      })
    })
}

/** Logs a failure and goes on, for a step that must not stop the operation around it. */
export function logged(what: string) {
  return <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<void, never, R> =>
    effect.pipe(
      explain((message) => `${what}: ${message}`),
      Effect.catch((error) => Effect.logWarning(error.message)),
      Effect.asVoid,
    )
}
