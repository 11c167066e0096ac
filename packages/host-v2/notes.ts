export * as Notes from "./notes.js"

import { Effect } from "effect"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// Notes in a session, which the person sees and the agent reads at its next turn. They start no turn themselves.

const SOURCE = "worktree-lifecycle"

/** Adds a note. A `refusal` is for the person, and is withdrawn when it no longer holds. */
export function add(sessionID: string, text: string, kind: "refusal" | "news"): Effect.Effect<void, unknown> {
  const { seam } = Server.state
  if (!seam || seam.off.isolate) return Effect.void
  const note = { sessionID, text, description: text, metadata: { source: SOURCE, kind }, resume: false }
  if (kind === "refusal") Server.state.refused.add(sessionID)
  return Effect.asVoid(seam.Session.synthetic(note))
}

/** Withdraws the refusals that no turn has read yet. */
export const dropRefusals = Effect.fnUntraced(function* (sessionID: string): Effect.fn.Return<void, unknown> {
  const Session = Server.state.seam?.Session
  if (!Session || !Server.state.refused.delete(sessionID)) return
  for (const { id, payload } of yield* Session.inbox(sessionID))
    if (payload.metadata?.source === SOURCE && payload.metadata.kind === "refusal")
      yield* Session.cancelInbox({ sessionID, inboxID: id })
})

/** Moves a session before its waiting notes are read. The host would queue the move behind them, and so behind a turn. */
export const moveAhead = Effect.fnUntraced(function* (
  seam: Seam.Info,
  sessionID: string,
  directory: string,
): Effect.fn.Return<void, unknown> {
  const { Session } = seam
  yield* dropRefusals(sessionID)
  const waiting = (yield* Session.inbox(sessionID)).filter((item) => item.type === "synthetic")
  for (const { id } of waiting) yield* Session.cancelInbox({ sessionID, inboxID: id })
  const again = Effect.forEach(waiting, ({ payload }) => Session.synthetic({ sessionID, ...payload, resume: false }))
  yield* Session.move({ sessionID, directory }).pipe(
    Effect.andThen(Session.wait(sessionID)),
    Effect.ensuring(Effect.ignore(again)),
  )
})
