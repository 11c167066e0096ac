export * as WorktreeEviction from "./eviction.js"

import { Effect, Fiber } from "effect"
import { FSUtil } from "@opencode/util/fs-util"
import { LocationGate } from "../location-gate.js"
import { LocationServiceMap } from "../location-service-map.js"
import { PersistentPty } from "../persistent-pty.js"
import { SessionExecution } from "../session/execution.js"
import { SessionStore } from "../session/store.js"

export type Interface = Effect.Success<typeof make>

export const within = (directory: string, child: string) =>
  Effect.map(LocationGate.real(child), (resolved) => FSUtil.contains(directory, resolved))

export const make = Effect.gen(function* () {
  const scope = yield* Effect.scope
  const locations = yield* LocationServiceMap.Service
  const execution = yield* SessionExecution.Service
  const store = yield* SessionStore.Service
  const terminals = yield* PersistentPty.Service

  /** The sessions that are running in a directory. */
  const sessions = Effect.fnUntraced(function* (directory: string) {
    const active = yield* Effect.forEach(yield* execution.active, (id) => store.get(id))
    const local = active.flatMap((session) => (session && !session.location.workspaceID ? [session] : []))
    return (yield* Effect.filter(local, (session) => within(directory, session.location.directory))).map(({ id }) => id)
  })

  const interrupt = Effect.fnUntraced(function* (directory: string) {
    const ids = yield* sessions(directory)
    yield* Effect.forEach(ids, (id) => execution.interrupt(id))
    yield* Effect.forEach(ids, (id) => execution.awaitIdle(id)).pipe(Effect.timeoutOption("3 seconds"))
  })

  // Persistent terminals belong to no Location.
  const hangUp = (directory: string) =>
    terminals.list().pipe(
      Effect.flatMap((all) => Effect.filter(all, (terminal) => within(directory, terminal.cwd))),
      Effect.flatMap(Effect.forEach((terminal) => Effect.ignore(terminals.remove(terminal.id)))),
      Effect.timeout("3 seconds"),
      Effect.ignore({ log: "Warn" }),
    )

  const unload = Effect.fnUntraced(function* (directory: string) {
    const running = yield* LocationGate.shut(directory)
    const detach = Effect.forEach(running, (entry) => locations.invalidate(entry.ref), { concurrency: "unbounded" })
    // Invalidation leaves a borrowed Location running, and its children with it.
    const close = Effect.forEach(running, (entry) => entry.close, { concurrency: "unbounded" })
    const both = Effect.all([detach, Effect.andThen(interrupt(directory), close)], { concurrency: "unbounded" })
    // A slow cleanup goes on in the background.
    yield* Fiber.await(yield* Effect.forkIn(both, scope, { startImmediately: true })).pipe(
      Effect.timeoutOrElse({
        duration: "5 seconds",
        orElse: () => Effect.logWarning("worktree eviction timed out", { directory }),
      }),
    )
  })

  /** Ends everything that runs in a directory, and keeps Locations out of it for the calling scope. */
  const evict = Effect.fn("Worktree.evict")(function* (directory: string) {
    yield* Effect.all([unload(directory), hangUp(directory)], { concurrency: "unbounded" })
  })

  /**
   * Unloads a directory that is already gone. Its sessions finish their turns first, and a caller inside gets its answer.
   * Persistent terminals stay: the directory may only have moved.
   */
  const evictGone = Effect.fnUntraced(function* (directory: string, fromInside = false) {
    if (!fromInside && (yield* sessions(directory)).length === 0) return yield* Effect.scoped(unload(directory))
    yield* Effect.gen(function* () {
      yield* Effect.sleep("1 second")
      for (let ids = yield* sessions(directory); ids.length > 0; ids = yield* sessions(directory))
        yield* execution.awaitIdle(ids[0])
      yield* unload(directory)
    }).pipe(Effect.scoped, Effect.forkIn(scope))
  })

  return { sessions, interrupt, hangUp, evict, evictGone }
})
