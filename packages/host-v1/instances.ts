export * as Instances from "./instances.js"

import { Effect, type Scope } from "effect"
import {
  Agent,
  attempt,
  Eviction,
  Here,
  type Host,
  type LifecycleError,
  logged,
  Paths,
  Processes,
  refuse,
} from "../engine/index.js"
import type { Seam } from "./seam.js"
import { HostErrors } from "./seam/errors.js"
import { Server } from "./server.js"

/** Keeps track of the host's instances, and keeps new ones out of a directory that is being removed. */
export function watch(link: Seam.Link): void {
  const track = (instance: Seam.Instance): void => void Server.state.instances.set(instance.directory, instance)
  track(link.instance)
  link.watch(
    (directory) =>
      Eviction.fenced(directory)?.then((fence) => {
        // This host would load a directory that is not there.
        if (fence === "stillUp" || !Paths.exists(directory)) throw new Error(`${directory} is being removed`)
        return trusted(directory)
      }) ?? trusted(directory),
    track,
  )
  link.watchDisposals((directory) => {
    const { promise, resolve } = Promise.withResolvers<void>()
    Server.state.disposals.set(promise, directory)
    return () => (Server.state.disposals.delete(promise), resolve())
  })
}

/** Opening a folder runs its plugins and MCP servers, so a stranger's have to be trusted first. */
function trusted(directory: string): Promise<void> | undefined {
  if (Server.state.instances.has(directory)) return undefined
  return Effect.runPromise(Here.find(Paths.realOrGiven(directory))).then((here) => {
    if (here?.record?.untrusted?.config) throw HostErrors.configuration(directory, Agent.CLOSED)
  })
}

/** Waits for a disposal of the instance at a directory. Until that ends, the host hands out the half-closed instance. */
export const settled = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<void, LifecycleError> {
  const pending = Array.from(Server.state.disposals).flatMap(([ended, at]) =>
    Paths.same(at ?? directory, directory) ? ended : [],
  )
  if (pending.length === 0) return
  yield* Effect.logInfo(`Waiting for ${directory} to be disposed of`)
  // The caller may be the very cleanup that the disposal is waiting for.
  yield* Effect.timeoutOrElse(
    Effect.promise(() => Promise.all(pending)),
    {
      duration: Eviction.WAIT_SECONDS * 1000,
      orElse: () =>
        refuse("busy", `The plugins of ${directory} are still shutting down. Try again when they have ended.`),
    },
  )
})

/** Disposes of every instance at or under a directory, and waits for the server's child processes there. */
export const evict = Effect.fn("Worktree.evict")(function* (
  link: Seam.Link,
  directory: string,
  force: boolean,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  yield* Eviction.fence(directory)
  const loaded = new Set([directory, ...inside(directory).map((instance) => instance.directory)])
  const closing = yield* Effect.forEach(loaded, (item) =>
    attempt(() => link.dispose(item).then(() => Server.state.instances.delete(item))).pipe(
      logged(`Could not dispose of the instance at ${item}`),
      Effect.forkDetach,
    ),
  )
  yield* Eviction.closed(directory, closing)
  yield* Eviction.exited(directory, [], force)
})

/** An instance that the app opened before `setup` had ended lacks the agents and settings that `setup` added. */
export const unloadIfIdle = Effect.fnUntraced(function* (
  link: Seam.Link,
  directory: string,
): Effect.fn.Return<void, LifecycleError> {
  const early = inside(directory)
  if (early.length === 0) return
  if ((yield* hasTerminal(directory)) || (yield* sessions(link).running(directory)).length > 0)
    return yield* Effect.logWarning(
      `${directory} was in use before its setup ended. Reload it to get what setup added.`,
    )
  for (const instance of early) yield* attempt(() => link.dispose(instance.directory))
})

/** The host loads a directory even while it is missing, and would go on taking it for a folder of no project. */
export function forgetStale(link: Seam.Link, directory: string): Effect.Effect<void> {
  return Effect.forEach(
    inside(directory).filter(({ worktree }) => !Paths.leadsInto(directory, worktree)),
    (stale) => attempt(() => link.dispose(stale.directory).then(() => Server.state.instances.delete(stale.directory))),
  ).pipe(logged(`Could not reload ${directory}`))
}

/** Whether one of this server's terminals is at or under a directory. */
export const hasTerminal = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<boolean, LifecycleError> {
  return (yield* Processes.inside(directory)).some((item) => item.terminal && item.parent === process.pid)
})

/** Each instance knows its own sessions. */
export function sessions(link: Seam.Link): Host.Interface["sessions"] {
  const each = <A>(directory: string, use: (at: Seam.Link) => Promise<A>): Effect.Effect<A[], LifecycleError> =>
    attempt(() => Promise.all(inside(directory).map((instance) => use(link.at(instance)))))
  return {
    running: (directory) =>
      Effect.map(
        each(directory, (at) => at.running()),
        (ids) => ids.flat(),
      ),
    interrupt: (directory) =>
      each(directory, async (at) => Promise.all((await at.running()).map((id) => at.cancel(id)))).pipe(
        Effect.asVoid,
        Eviction.interrupted(directory),
      ),
  }
}

function inside(directory: string): Seam.Instance[] {
  return Array.from(Server.state.instances.values()).filter((instance) =>
    Paths.leadsInto(directory, instance.directory),
  )
}
