export * as Reverts from "./reverts.js"

import { type Context, DateTime, Effect } from "effect"
import path from "node:path"
import { z } from "zod"
import { Revert } from "../commands/revert.js"
import { Entry, Paths } from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { Notes } from "./notes.js"
import { HostErrors } from "./seam/errors.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"
import { Sessions } from "./sessions.js"

// A turn does not say where it ran. The host has a message for each move, but an undo or a fork can drop that and keep
// the turns before it. So each move also goes in the session's metadata, which both of those keep.

const KEY = "worktree-lifecycle.moves"
const Moves = z.array(z.object({ at: z.number(), from: z.string() })).catch([])

export function install(seam: Seam.Info): void {
  const { Session } = seam
  // The host has its own answer for a session that does not exist.
  const ours = (id: string): Effect.Effect<Seam.Session | undefined> =>
    Session.get(id).pipe(
      Effect.map((found) => (!found.location.workspaceID && Server.serves(found.projectID) ? found : undefined)),
      Effect.orElseSucceed(() => undefined),
    )

  /** Looks at the turns from a message on, and at those that are undone now, since the host first redoes them. */
  const guard = Effect.fnUntraced(function* (sessionID: string, messageID?: string): Effect.fn.Return<void, unknown> {
    const session = yield* ours(sessionID)
    if (!session) return
    const starts = [messageID, redoable(session) ? session.revert?.messageID : undefined]
    const messages = yield* Session.messages({ sessionID, order: "asc" })
    const first = messages.findIndex(({ id }) => starts.includes(id))
    const edits = first < 0 ? [] : messages.slice(first).filter(({ snapshot }) => snapshot?.files?.length)
    yield* Revert.allow(checkout(session.location.directory), turns(session, messages, edits)).pipe(
      Effect.mapError(({ message }) => new HostErrors.InvalidRequest({ message })),
    )
  })

  wrap(Session, "move", (stock) =>
    Effect.fnUntraced(function* (input) {
      const session = yield* ours(input.sessionID)
      if (session) {
        const moves = [...Moves.parse(session.metadata?.[KEY]), { at: Date.now(), from: session.location.directory }]
        yield* Session.setMetadata({ sessionID: session.id, metadata: { ...session.metadata, [KEY]: moves } })
      }
      return yield* session ? Notes.unread(seam, session.id, stock(input)) : stock(input)
    }),
  )
  wrap(
    Session.revert,
    "stage",
    (stock) => (input) =>
      Effect.andThen(guard(input.sessionID, input.files === false ? undefined : input.messageID), stock(input)),
  )
  wrap(Session.revert, "clear", (stock) =>
    Effect.fnUntraced(function* (id) {
      yield* guard(id)
      return yield* (yield* ours(id)) ? Notes.unread(seam, id, stock(id)) : stock(id)
    }),
  )
}

/** Whether a session has undone edits that /redo would bring back. */
export function redoable(session: Seam.Session): boolean {
  return Boolean(session.revert?.files?.length)
}

/** Ends a session's /undo before one of our commands, whose answer the terminal would hide. Gives the command's text. */
export const end = Effect.fnUntraced(function* (
  { Session, off }: Seam.Info,
  sessionID: string,
  name: string,
  typed: string,
): Effect.fn.Return<string, unknown> {
  const session = off.revert ? undefined : yield* Session.get(sessionID)
  // Where the worktree is gone, /redo has to wait for the command that brings it back.
  const open = session?.revert !== undefined && Paths.exists(session.location.directory)
  const text = yield* Revert.consent(name, typed, open && redoable(session))
  if (open) yield* Session.revert.commit(sessionID)
  return text
})

/** Keeps an undo out of the worktrees inside a checkout. The host would delete one that appeared during the turn. */
export function adopt(directory: string, context: Context.Context<never>): void {
  const Snapshot = Seam.local(context, "Snapshot")
  if (typeof Snapshot?.restore !== "function") return
  wrap(Snapshot, "restore", (stock) => (input) => {
    const root = Sessions.checkout(Paths.realOrGiven(directory))
    const common = Server.state.bindings.has(directory) && Entry.common(root)
    if (!common) return stock(input)
    const inside = Entry.checkouts(common).filter((other) => !Paths.contains(other, root))
    const own = Array.from(input.files).filter(([name]) => {
      const file = path.join(root, name)
      return !inside.some((other) => Paths.contains(other, file) || Paths.contains(file, other))
    })
    return stock({ ...input, files: new Map(own) })
  })
}

/** Where and when each of some messages was written. */
function turns(
  session: Seam.Session,
  messages: readonly Seam.Message[],
  edits: readonly Seam.Message[],
): Revert.Turn[] {
  const at = ({ time }: Seam.Message): number => DateTime.toEpochMillis(time.created)
  const shown = messages.flatMap((message) =>
    message.type === "location-switched" && message.previous
      ? { at: at(message), from: message.previous.location.directory }
      : [],
  )
  const moves = [...Moves.parse(session.metadata?.[KEY]), ...shown].toSorted((left, right) => left.at - right.at)
  return edits.map((message) => ({
    checkout: checkout(moves.find((move) => move.at > at(message))?.from ?? session.location.directory),
    at: at(message),
    files: message.snapshot?.files ?? [],
  }))
}

/** A worktree that has gone may have been inside the primary checkout, and is not to be taken for that. */
function checkout(folder: string): string {
  return Paths.exists(folder) ? Sessions.checkout(folder) : folder
}
