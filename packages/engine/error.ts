import { Data, Effect } from "effect"
import type { Reason } from "../schema/reason.js"

/** A refused or failed operation. The message says what happened, what was left as it was, and what to do. */
export class LifecycleError extends Data.TaggedError("LifecycleError")<Fields> {
  constructor(fields: Fields) {
    super({ ...fields, message: printable(fields.message) })
  }

  /** The same failure in other words, or with more fields. */
  with(fields: Partial<Fields>): LifecycleError {
    const { reason, message, forceRequired, code, files, operation, cause } = this
    const changed = new LifecycleError({ reason, message, forceRequired, code, files, operation, cause, ...fields })
    return Object.assign(changed, { stack: this.stack })
  }
}

interface Fields {
  readonly reason: Reason
  readonly message: string
  /** The same request with `force` would go ahead. */
  readonly forceRequired?: boolean
  /** The system's error code, such as `EBUSY`. */
  readonly code?: string
  /** The files that conflict, are in the way or need a look. */
  readonly files?: readonly string[]
  /** The operation that `undo` takes back, if a part of it has stayed. */
  readonly operation?: string
  /** What was thrown, with its stack. */
  readonly cause?: unknown
}

/** Escapes the characters that a terminal would obey, and those that reorder text. Line ends and indents stay. */
export function printable(text: string): string {
  return text.replace(/\r\n|(?<=\n)\t+|[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (found, at: number) => {
    if (found.endsWith("\n")) return "\n"
    if (found.startsWith("\t") && text[at - 1] === "\n") return found
    const code = found.charCodeAt(0).toString(16)
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`
  })
}

const systemReasons: Readonly<Record<string, Reason>> = {
  ENOSPC: "space",
  EDQUOT: "space",
  EBUSY: "held",
  EACCES: "permission",
  EPERM: "permission",
  EROFS: "permission",
}

/** Fails with a reason for programs and a message for the user. */
export function refuse(
  reason: Reason,
  message: string,
  files?: readonly string[],
): Effect.Effect<never, LifecycleError> {
  return Effect.fail(new LifecycleError({ reason, message, files }))
}

/** A few names, for a message. */
export function some(items: readonly string[], count = 3): string {
  const shown = items.slice(0, count).map((item) => item.replaceAll("\n", "\\n"))
  return shown.join(", ") + (items.length > count ? ` and ${items.length - count} more` : "")
}

/** Goes by the tag, since the host evaluates this module again for each Location. */
export function isLifecycleError(error: unknown): error is LifecycleError {
  return Object(error)._tag === "LifecycleError"
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Turns anything that was thrown into a `LifecycleError`. Somebody else's failure gets the reason `blame`, if given. */
export function toError(error: unknown, blame?: Reason): LifecycleError {
  if (isLifecycleError(error)) return error
  const fields: { code?: unknown; forceRequired?: unknown } = Object(error)
  const code = typeof fields.code === "string" ? fields.code : undefined
  return new LifecycleError({
    reason: blame ?? systemReasons[code ?? ""] ?? "failed",
    message: messageOf(error),
    code,
    forceRequired: fields.forceRequired === true || undefined,
    cause: error,
  })
}

/** Runs a call that may throw or reject, such as one to the file system. */
export function attempt<A>(run: () => A): Effect.Effect<Awaited<A>, LifecycleError> {
  return Effect.tryPromise({ try: async (): Promise<Awaited<A>> => await run(), catch: toError })
}
