import { Data, Effect } from "effect"

/** A refused or failed operation. The message says what happened, what was left as it was, and what to do. */
export class LifecycleError extends Data.TaggedError("LifecycleError")<{
  readonly message: string
  /** The same request with `force` would go ahead. */
  readonly forceRequired?: boolean
  /** The system's error code, such as `EBUSY`. */
  readonly code?: string
}> {}

/** Fails with a message for the user. */
export function refuse(message: string): Effect.Effect<never, LifecycleError> {
  return Effect.fail(new LifecycleError({ message }))
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Turns anything that was thrown into a `LifecycleError`. */
export function toError(error: unknown): LifecycleError {
  if (error instanceof LifecycleError) return error
  const fields: { code?: unknown; forceRequired?: unknown } = Object(error)
  return new LifecycleError({
    message: messageOf(error),
    code: typeof fields.code === "string" ? fields.code : undefined,
    forceRequired: fields.forceRequired === true || undefined,
  })
}

/** Runs a call that may throw or reject, such as one to the file system. */
export function attempt<A>(run: () => A): Effect.Effect<Awaited<A>, LifecycleError> {
  return Effect.tryPromise({ try: async (): Promise<Awaited<A>> => await run(), catch: toError })
}
