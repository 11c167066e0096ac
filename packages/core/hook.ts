export * as Hook from "./hook.js"

import { Effect } from "effect"
import { refuse, toError } from "./error.js"
import { Host } from "./host.js"
import type { Hooks } from "./payload.js"
import { explain, logged } from "./report.js"

/**
 * Awaits a hook's registrations one at a time, and returns whether there were any.
 * The first failure stops them, unless `force` says to log it and go on.
 */
export const run = Effect.fn("Worktree.hook")(function* <Name extends keyof Hooks>(
  name: Name,
  input: Hooks[Name],
  options?: { readonly force: boolean },
): Host.Steps<boolean> {
  const host = yield* Host.Service
  const seconds = host.options.hookTimeout
  const hooks = yield* host.hooks(name)
  for (const hook of hooks) {
    const call = Effect.tryPromise({ try: (signal) => hook.run(input, signal), catch: toError }).pipe(
      Effect.timeoutOrElse({
        // A command gets to report its own timeout first, with its last lines.
        duration: seconds * 1000 + 250,
        orElse: () => refuse(`it timed out after ${seconds} seconds (option hookTimeout)`),
      }),
      explain((message) => `The worktree.${name} hook${hook.plugin ? ` of ${hook.plugin}` : ""} failed: ${message}`),
    )
    yield* options?.force ? call.pipe(logged("Going on, as the removal is forced")) : call
  }
  return hooks.length > 0
})
