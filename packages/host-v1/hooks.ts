export * as Hooks from "./hooks.js"

import type { Draft, Hook, Hooks as Inputs } from "../schema/payload.js"
import { Registry } from "../sdk/registry.js"

type Keyed = (input: object, output: object) => unknown

/**
 * The registrations for a hook: those that are keys of the object a plugin returned, and those made with the SDK.
 * A plugin whose `dispose` is the SDK's own keeps its place among the keyed ones. Another is known only to come
 * before the next such plugin.
 */
export function of<Name extends keyof Inputs>(
  plugins: readonly Record<string, unknown>[],
  members: readonly Registry.Member[],
  name: Name,
): Hook<Inputs[Name]>[] {
  const waiting = [...members]
  const through = (count: number): Hook<Inputs[Name]>[] =>
    waiting.splice(0, count).flatMap((member) => Registry.hooksOf(member, name))
  const placed = plugins.flatMap((plugin) => {
    const own = waiting.findLastIndex(
      (member) => member.dispose === plugin.dispose || member.id === (plugin.id ?? null),
    )
    const keyed = plugin[`worktree.${name}`]
    return [...through(own + 1), ...(typeof keyed === "function" ? [adapt(keyed as Keyed, name)] : [])]
  })
  return [...placed, ...through(waiting.length)]
}

/** This host's hooks take what is to be read, then what may be changed. */
function adapt<Name extends keyof Inputs>(keyed: Keyed, name: Name): Hook<Inputs[Name]> {
  return {
    plugin: undefined,
    run: async (input) => (name === "create.before" ? keyed({ ...(input as Draft) }, input) : keyed(input, {})),
  }
}
