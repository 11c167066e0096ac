import { DateTime, Effect } from "effect"
import { type Activity, explain, type LifecycleError, Paths } from "../engine/index.js"
import { Locations } from "./seam/locations.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"
import { Sessions } from "./sessions.js"
import { Terminals } from "./terminals.js"

const PAGE = 500

/** The Locations that have a question or a request for permission open. */
const waiting = Effect.fnUntraced(function* (seam: Seam.Info): Effect.fn.Return<string[], unknown> {
  const found = new Set<string>()
  for (const { ref, context } of yield* Locations.loaded(seam))
    for (const service of [Seam.local(context, "Permission"), Seam.local(context, "Form")])
      if (!ref.workspaceID && typeof service?.list === "function" && (yield* service.list()).length > 0)
        found.add(Paths.realOrGiven(ref.directory))
  return Array.from(found)
})

/** What is going on in a project, read from the host's sessions and terminals. */
export function activityOf(seam: Seam.Info, projectID: string): Activity.Interface {
  const call = <A>(run: () => Effect.Effect<A, unknown>): Effect.Effect<A, LifecycleError> =>
    explain()(Effect.suspend(run))
  const page = Effect.fnUntraced(function* (cursor?: string): Effect.fn.Return<Seam.Session[], unknown> {
    const found = yield* seam.Session.list({ project: projectID, limit: PAGE, cursor })
    return [...found.data, ...(found.data.length === PAGE && found.cursor.next ? yield* page(found.cursor.next) : [])]
  })
  return {
    now: call(
      Effect.fnUntraced(function* () {
        const turns = (yield* Sessions.active(seam)).map((session) => session.location.directory)
        const terminals = yield* Terminals.all(seam)
        const places = (ofSession: boolean): string[] =>
          terminals.flatMap((terminal) =>
            (terminal.sessionID !== undefined) === ofSession ? terminal.directories : [],
          )
        return {
          sessions: [...turns, ...places(true)].map(Paths.realOrGiven),
          terminals: places(false).map(Paths.realOrGiven),
          waiting: yield* waiting(seam),
          starting: Array.from(Server.state.starting),
        }
      }),
    ),
    sessions: Effect.map(call(page), (sessions) =>
      sessions
        .filter((session) => !session.location.workspaceID)
        .map((session) => ({
          id: session.id,
          directory: Paths.realOrGiven(session.location.directory),
          updated: DateTime.toEpochMillis(session.time.updated),
          title: session.title,
          parent: session.parentID,
          archived: session.time.archived !== undefined,
        })),
    ),
    archive: (id) => call(() => seam.Session.archive(id)),
    revive: (id, directory) =>
      call(() =>
        Effect.andThen(
          directory ? seam.Session.move({ sessionID: id, directory }) : Effect.void,
          seam.Session.unarchive(id),
        ),
      ),
  }
}
