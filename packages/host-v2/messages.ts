export * as Messages from "./messages.js"

import { Deferred, Effect, type Scope } from "effect"
import { logged, Turns } from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { Notes } from "./notes.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// A message waits while its worktree is being changed, or its session is being moved. It waits before the host has
// admitted it, so its whole turn runs where the session is afterwards.

export function install(seam: Seam.Info): void {
  const ready = Effect.fnUntraced(function* (sessionID: string): Effect.fn.Return<void, unknown> {
    const { location, projectID } = yield* seam.Session.get(sessionID)
    if (location.workspaceID || !Server.serves(projectID)) return
    yield* Turns.wait(location.directory)
    const held = Server.state.held.get(sessionID)
    yield* held ? Effect.andThen(Deferred.await(held), ready(sessionID)) : Notes.drop(sessionID, "progress")
  })
  for (const name of ["prompt", "shell"] as const)
    wrap(
      seam.Session,
      name,
      (stock) => (input) =>
        // The host has its own answer for a session that does not exist.
        Effect.andThen(
          Effect.ignore(ready(input.sessionID)).pipe(logged("Could not hold a message back")),
          stock(input),
        ),
    )
}

/** Keeps a session's messages waiting until the scope closes. */
export const hold = Effect.fnUntraced(function* (sessionID: string): Effect.fn.Return<void, never, Scope.Scope> {
  const { held } = Server.state
  if (held.has(sessionID)) return
  const released = yield* Deferred.make<void>()
  held.set(sessionID, released)
  yield* Effect.addFinalizer(() =>
    Effect.andThen(
      Effect.sync(() => held.delete(sessionID)),
      Deferred.succeed(released, undefined),
    ),
  )
}, Effect.uninterruptible)
