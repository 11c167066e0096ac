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
  yield* drop(sessionID, "refusal")
  yield* aside(seam, sessionID, seam.Session.move({ sessionID, directory }))
})

/** For a step that wakes a session. If only our notes wait there, the agent would take a turn that nobody asked for. */
export const unread = Effect.fnUntraced(function* <A>(
  seam: Seam.Info,
  sessionID: string,
  step: Effect.Effect<A, unknown>,
): Effect.fn.Return<A, unknown> {
  if (seam.off.isolate || (yield* seam.Session.active).has(sessionID)) return yield* step
  const inbox = yield* seam.Session.inbox(sessionID)
  const ours = inbox.every(({ type, payload }) => type === "synthetic" && payload.metadata?.source === SOURCE)
  return yield* ours && inbox.length > 0 ? aside(seam, sessionID, step) : step
})

/** Takes the waiting notes out of a session until it has done a step and is idle again. */
const aside = Effect.fnUntraced(function* <A>(
  { Session }: Seam.Info,
  sessionID: string,
  step: Effect.Effect<A, unknown>,
): Effect.fn.Return<A, unknown> {
  const waiting = (yield* Session.inbox(sessionID)).filter((item) => item.type === "synthetic")
  for (const { id } of waiting) yield* Session.cancelInbox({ sessionID, inboxID: id })
  const again = Effect.forEach(waiting, ({ payload }) => Session.synthetic({ sessionID, ...payload, resume: false }))
  return yield* step.pipe(Effect.tap(Session.wait(sessionID)), Effect.ensuring(Effect.ignore(again)))
})

function sessions(): Seam.Info["Session"] | undefined {
  const { seam } = Server.state
  return seam?.off.isolate ? undefined : seam?.Session
}
