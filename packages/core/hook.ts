export * as Hook from "./hook.js"

import { Effect } from "effect"
import type { Hooks } from "../schema/payload.js"
import { refuse, toError } from "./error.js"
import { Host } from "./host.js"
import { explain, logged } from "./report.js"

/** If a hook ran, time has passed and anything may have changed. */
export type Outcome = "ran" | "noneRegistered"

/**
 * Awaits a hook's registrations one at a time.
 * The first failure stops them, unless `force` says to log it and go on.
 */
export const run = Effect.fn("Worktree.hook")(function* <Name extends keyof Hooks>(
  name: Name,
  input: Hooks[Name],
  options?: { readonly force: boolean },
): Host.Steps<Outcome> {
  const host = yield* Host.Service
  const seconds = host.options.hookTimeout
  const hooks = yield* host.hooks(name)
  for (const hook of hooks) {
    const call = Effect.tryPromise({
      try: (signal) => hook.run(input, signal),
      catch: (error) => toError(error, "hook"),
    }).pipe(
      Effect.timeoutOrElse({
        // A command gets to report its own timeout first, with its last lines.
        duration: seconds * 1000 + 250,
        orElse: () => refuse("hook", `it timed out after ${seconds} seconds (option hookTimeout)`),
      }),
      explain((message) => `The worktree.${name} hook${hook.plugin ? ` of ${hook.plugin}` : ""} failed: ${message}`),
    )
    yield* options?.force ? call.pipe(logged("Going on, as the removal is forced")) : call
  }
  return hooks.length > 0 ? "ran" : "noneRegistered"
})
