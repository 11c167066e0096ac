export * as Messages from "./messages.js"

import { Deferred, Effect } from "effect"
import { logged, Turns } from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { Notes } from "./notes.js"
import { Refusal } from "./refusal.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"
import { Subagents } from "./subagents.js"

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
  // The host has its own answer for a session that does not exist.
  const wait = (sessionID: string): Effect.Effect<void> =>
    Effect.ignore(ready(sessionID)).pipe(logged("Could not hold a message back"))
  wrap(seam.Session, "shell", (stock) => (input) => Effect.andThen(wait(input.sessionID), stock(input)))
  wrap(seam.Session, "prompt", (stock) =>
    Effect.fnUntraced(function* (input) {
      yield* wait(input.sessionID)
      const session = yield* Effect.orElseSucceed(seam.Session.get(input.sessionID), () => undefined)
      if (!session?.parentID || session.location.workspaceID) return yield* stock(input)
      return yield* Effect.scoped(
        Effect.gen(function* () {
          // Its worktree may not be collected between this look and the message's admission.
          yield* Server.holdNext(session.id)
          const where = yield* Refusal.toHost(Subagents.enter(seam, session.id, input.text ?? ""))
          return yield* stock(where ? { ...input, text: `${where}\n\n${input.text ?? ""}` } : input)
        }),
      )
    }),
  )
}
