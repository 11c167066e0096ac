export * as Notes from "./notes.js"

import { Effect } from "effect"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// Notes in a session, which the person sees and the agent reads at its next turn. They start no turn themselves.

const SOURCE = "worktree-lifecycle"

/** Adds a note, unless it is waiting there already. A `refusal` is for the person, and is withdrawn when it no longer holds. */
export const add = Effect.fnUntraced(function* (
  sessionID: string,
  text: string,
  kind: "refusal" | "news",
): Effect.fn.Return<void, unknown> {
  const Session = sessions()
  if (!Session || (yield* Session.inbox(sessionID)).some(({ payload }) => payload.text === text)) return
  const note = { sessionID, text, description: text, metadata: { source: SOURCE, kind }, resume: false }
  yield* Session.synthetic(note)
})

/** Withdraws the refusals that no turn has read yet. */
export const dropRefusals = Effect.fnUntraced(function* (sessionID: string): Effect.fn.Return<void, unknown> {
  const Session = sessions()
  if (!Session) return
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

function sessions(): Seam.Info["Session"] | undefined {
  const { seam } = Server.state
  return seam?.off.isolate ? undefined : seam?.Session
}
