export * as Hook from "./hook.js"

import { Effect } from "effect"
import type { Hooks } from "../../schema/payload.js"
import { refuse, toError } from "../error.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Asker } from "../process/asker.js"
import { explain, logged } from "../report.js"
import { Logs } from "../store/logs.js"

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
  const note = (message: string): void => {
    const repository = Repository.find(host.primary)
    if (repository && "slug" in input) Logs.note(repository, input.slug, message)
  }
  if ("directory" in input) Asker.note(input.directory, host.caller.environment)
  const hooks = yield* host.hooks(name)
  for (const hook of hooks) {
    const call = Effect.tryPromise({
      try: (signal) => hook.run(input, signal),
      catch: (error) => toError(error, "hook"),
    }).pipe(
      Effect.timeoutOrElse({
        // Our own hooks give each of their commands the whole time.
        duration: hook.plugin === Host.ID ? Infinity : seconds * 1000,
        orElse: () => refuse("hook", `it timed out after ${seconds} seconds (option hookTimeout)`),
      }),
      explain((message) => `The worktree.${name} hook${hook.plugin ? ` of ${hook.plugin}` : ""} failed: ${message}`),
      // A command has written its own failure there.
      Effect.tapError((error) => Effect.sync(() => error.reason === "command" || note(error.message))),
    )
    yield* options?.force ? call.pipe(logged("Going on, as the removal is forced")) : call
  }
  return hooks.length > 0 ? "ran" : "noneRegistered"
})

/** Whether a hook runs the user's commands or another plugin's code. Our own overwrite nothing. */
export const users = Effect.fnUntraced(function* (name: "create.after" | "remove.before"): Host.Steps<boolean> {
  const host = yield* Host.Service
  const commands = host.options[name === "create.after" ? "setup" : "teardown"]
  return commands.length > 0 || (yield* host.hooks(name)).some(({ plugin }) => plugin !== Host.ID)
})
