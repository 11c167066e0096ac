export * as Plugins from "./plugins.js"

import { Effect } from "effect"
import { Paths } from "../system/paths.js"
import type { Events, Hook, Hooks } from "../../schema/payload.js"
import { Registry } from "../../sdk/registry.js"

// Where the lifecycle meets the plugins that use the SDK. Both hosts go through here.

/** A function that writes to the host's log from outside an Effect. */
export const logger: Effect.Effect<Registry.Log> = Effect.map(
  Effect.context(),
  (context) => (message) => void Effect.runForkWith(context)(Effect.logWarning(message)),
)

/** The registrations for a hook in the primary checkout's instance, in plugin order. `collect` can add a host's own kind. */
export function hooks<Name extends keyof Hooks>(
  primary: string,
  name: Name,
  chain: readonly string[],
  collect = (members: readonly Registry.Member[]): Hook<Hooks[Name]>[] =>
    members.flatMap((member) => Registry.hooksOf(member, name)),
): Hook<Hooks[Name]>[] {
  const members = Registry.members((member) => member.directory === primary)
  return collect(members).map((hook) => Registry.tracked(hook, chain))
}

/** Queues an event for the handlers that are to get it. The promise is for their end. */
export function deliver<Name extends keyof Events>(
  primary: string,
  name: Name,
  payload: Events[Name],
): Effect.Effect<Promise<unknown>> {
  return Effect.map(logger, (log) =>
    Registry.deliver(name, payload, {
      primary,
      log,
      inside: (directory) => Paths.leadsInto(payload.directory, directory),
    }),
  )
}
