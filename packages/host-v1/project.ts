export * as Project from "./project.js"

import { Effect, Logger } from "effect"
import { attempt, type Host, type LifecycleError, Paths, Plugins, printableLogs } from "../engine/index.js"
import { Hooks } from "./hooks.js"
import { Instances } from "./instances.js"
import { Primary } from "./primary.js"
import type { Seam } from "./seam.js"
import { Server } from "./server.js"

/** The caller's project. Undefined if its primary checkout lacks this plugin, or it is not a git repository. */
export const open = Effect.fnUntraced(function* (
  caller: Seam.Link,
  { hooks, handler = false }: { readonly hooks: readonly string[]; readonly handler?: boolean },
): Effect.fn.Return<Host.Interface | undefined, LifecycleError> {
  const { project, worktree } = caller.instance
  const found = yield* Primary.find(caller, handler)
  if (!found) return undefined
  const { directory: primary, options } = found
  // Again for each hook and event, since the host may dispose of the instance at any time.
  const loaded = Effect.andThen(
    Instances.settled(primary),
    attempt(() => caller.load(primary)),
  )

  const sandboxes = Effect.map(
    attempt(() => caller.project()),
    (stored) => stored?.sandboxes ?? [],
  )
  const change = (how: "addSandbox" | "removeSandbox", directory: string): Effect.Effect<void, LifecycleError> =>
    Effect.flatMap(sandboxes, (listed) =>
      listed.includes(directory) === (how === "addSandbox")
        ? Effect.void
        : attempt(() => caller.sandbox(how, directory)),
    ).pipe(Server.inventory(project.id).withPermit)
  return {
    projectID: project.id,
    primary,
    options,
    // The request's directory says nothing of who is asking: apps name the worktree that they are removing.
    caller: { hooks },
    inventory: {
      list: Effect.map(sandboxes, (listed) => Array.from(new Set([primary, worktree, ...listed]), row)),
      add: ({ directory }) => Effect.andThen(Instances.forgetStale(caller, directory), change("addSandbox", directory)),
      drop: (directory) => change("removeSandbox", directory),
    },
    strategies: new Map(),
    sessions: Instances.sessions(caller),
    evict: (directory, force) => Instances.evict(caller, directory, force),
    hooks: (name) =>
      Effect.flatMap(loaded, (link) => attempt(() => link.plugins())).pipe(
        Effect.map((plugins) => Plugins.hooks(primary, name, hooks, (members) => Hooks.of(plugins, members, name))),
      ),
    publish: (name, payload) =>
      Effect.flatMap(loaded, (link) => attempt(() => link.publish(`worktree.${name}`, payload))).pipe(
        Effect.andThen(Plugins.deliver(primary, name, payload)),
      ),
  }
})

/** Runs one of our Effects, with its log going to the host's. It runs to its end even if the caller goes away. */
export function promise<A, E>(log: Seam.Link["log"], effect: Effect.Effect<A, E>): Promise<A> {
  const logger = Logger.make(({ logLevel, message }) =>
    log(logLevel === "Info" || logLevel === "Error" ? logLevel : "Warn", message),
  )
  return Effect.runPromise(Effect.provide(printableLogs(effect), Logger.layer([logger])))
}

/** The host lists every checkout of the project that it has opened as a sandbox, other clones among them. */
function row(directory: string): Host.Row {
  return Paths.isDirectory(`${directory}/.git`) ? { directory } : { directory, strategy: "git" }
}
