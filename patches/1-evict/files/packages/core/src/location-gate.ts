export * as LocationGate from "./location-gate.js"

import { Deferred, Effect, Exit, Scope } from "effect"
import { realpath } from "fs/promises"
import path from "path"
import { FSUtil } from "@opencode/util/fs-util"
import type { Location } from "./location.js"

// Process-wide, like the directories that they stand for.
const running = new Set<{ ref: Location.Ref; directory: string; close: Effect.Effect<void> }>()
const gates = new Set<{ directory: string; opened: Deferred.Deferred<void> }>()

/** Resolves symlinks in a path, whose last parts may be gone. */
export const real = (input: string): Effect.Effect<string> =>
  path.dirname(input) === input
    ? Effect.succeed(input)
    : Effect.tryPromise(() => realpath(input)).pipe(
        Effect.catch(() => Effect.map(real(path.dirname(input)), (parent) => path.join(parent, path.basename(input)))),
      )

/** Precedes a Location's boot. It waits while the directory is shut, then records the scope that the services live in. */
export const enter = Effect.fnUntraced(function* (ref: Location.Ref, scope: Scope.Scope) {
  if (ref.workspaceID) return
  const directory = yield* real(ref.directory)
  const closed = yield* Deferred.make<void>()
  // A layer's scope is a fork, so it is closeable. A second close returns at once, so the last finalizer signals the end.
  const close = Effect.andThen(Scope.close(scope as Scope.Closeable, Exit.void), Deferred.await(closed))
  const entry = { ref, directory, close }
  // Iterating a Set also visits the gates that are shut meanwhile.
  for (const gate of gates) if (FSUtil.contains(gate.directory, directory)) yield* Deferred.await(gate.opened)
  running.add(entry)
  const leave = Effect.sync(() => running.delete(entry))
  yield* Scope.addFinalizer(scope, Effect.andThen(leave, Deferred.succeed(closed, undefined)))
})

/** Keeps Locations from booting in a directory for the calling scope, and returns those that already run there. */
export const shut = Effect.fnUntraced(function* (directory: string) {
  const gate = { directory, opened: yield* Deferred.make<void>() }
  yield* Effect.acquireRelease(
    Effect.sync(() => gates.add(gate)),
    () => Effect.suspend(() => (gates.delete(gate), Deferred.succeed(gate.opened, undefined))),
  )
  return Array.from(running).filter((entry) => FSUtil.contains(directory, entry.directory))
})
