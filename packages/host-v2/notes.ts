export * as Notes from "./notes.js"

import { Effect, type Scope } from "effect"
import { logged } from "../engine/index.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// Notes in a session, which the person sees and the agent reads at its next turn. They start no turn themselves.

const SOURCE = "worktree-lifecycle"

/** All but `news` are withdrawn when they no longer hold, unless a turn has read them. */
type Kind = "refusal" | "progress" | "waiting" | "failure" | "news"

/** Adds a note, unless it is waiting there already. */
export const add = Effect.fnUntraced(function* (
  sessionID: string,
  text: string,
  kind: Kind,
): Effect.fn.Return<void, unknown> {
  const Session = sessions()
  if (!Session || (yield* Session.inbox(sessionID)).some(({ payload }) => payload.text === text)) return
  const note = { sessionID, text, description: text, metadata: { source: SOURCE, kind }, resume: false }
  yield* Session.synthetic(note)
})

/** Adds a note in place of the others of its kind. */
export function replace(sessionID: string, text: string, kind: Kind): Effect.Effect<void, unknown> {
  return Effect.andThen(add(sessionID, text, kind), drop(sessionID, kind, text))
}

/** Shows a note until the scope closes. A turn that waits for that never reads it. */
export function during(sessionID: string, text: string): Effect.Effect<void, never, Scope.Scope> {
  return Effect.acquireRelease(add(sessionID, text, "waiting").pipe(logged("Could not tell the session")), () =>
    drop(sessionID, "waiting").pipe(logged("Could not withdraw a note")),
  )
}

/** Withdraws the notes of one kind that no turn has read yet. */
export const drop = Effect.fnUntraced(function* (
  sessionID: string,
  kind: Kind,
  except?: string,
): Effect.fn.Return<void, unknown> {
  const Session = sessions()
  if (!Session) return
  for (const { id, payload } of yield* Session.inbox(sessionID))
    if (payload.metadata?.source === SOURCE && payload.metadata.kind === kind && payload.text !== except)
      yield* Session.cancelInbox({ sessionID, inboxID: id })
})

/** Moves a session before its waiting notes are read. The host would queue the move behind them, and so behind a turn. */
export const moveAhead = Effect.fnUntraced(function* (
  seam: Seam.Info,
  sessionID: string,
  directory: string,
): Effect.fn.Return<void, unknown> {
  const { Session } = seam
  yield* drop(sessionID, "refusal")
  const waiting = (yield* Session.inbox(sessionID)).filter((item) => item.type === "synthetic")
  for (const { id } of waiting) yield* Session.cancelInbox({ sessionID, inboxID: id })
  const again = Effect.forEach(waiting, ({ payload }) => Session.synthetic({ sessionID, ...payload, resume: false }))
  // An open /undo would hide every later note, and cannot be redone elsewhere. So it ends here, as at a message.
  const undone = !seam.off.revert && (yield* Session.get(sessionID)).revert
  yield* (undone ? Session.revert.commit(sessionID) : Effect.void).pipe(
    Effect.andThen(Session.move({ sessionID, directory })),
    Effect.andThen(Session.wait(sessionID)),
    Effect.ensuring(Effect.ignore(again)),
  )
})

function sessions(): Seam.Info["Session"] | undefined {
  const { seam } = Server.state
  return seam?.off.isolate ? undefined : seam?.Session
}
