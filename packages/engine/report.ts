import { Cause, Effect, Logger } from "effect"
import type { Reason } from "../schema/reason.js"
import { type LifecycleError, printable, toError } from "./error.js"

/** Makes any failure or defect a `LifecycleError`. `rewrite` can add what was left and what to do. */
export function explain(rewrite: (message: string) => string = (message) => message, blame?: Reason) {
  return <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, LifecycleError, R> =>
    Effect.catchCause(effect, (cause) => {
      if (Cause.hasInterruptsOnly(cause)) return Effect.interrupt
      const error = toError(Cause.squash(cause), blame)
      const told = error.with({ message: rewrite(error.message) })
      // Only the stack can lead to a fault in the program.
      return Cause.hasDies(cause) ? Effect.andThen(Effect.logError(Cause.pretty(cause)), told) : told
    })
}

/** Escapes control characters in all that an effect logs. Each host puts this around the plugin's work. */
export function printableLogs<A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
  const escaping = (logger: Logger.Logger<unknown, unknown>): Logger.Logger<unknown, unknown> =>
    Logger.make((entry) => {
      const message = [entry.message].flat().map((part) => (typeof part === "string" ? printable(part) : part))
      return logger.log({ ...entry, message })
    })
  return Effect.withFiber((fiber) =>
    Effect.provideService(
      effect,
      Logger.CurrentLoggers,
      new Set(Array.from(fiber.getRef(Logger.CurrentLoggers), escaping)),
    ),
  )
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
