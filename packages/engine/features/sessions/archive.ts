export * as Archive from "./archive.js"

import { Effect } from "effect"
import { z } from "zod"
import { Repository } from "../../git/repository.js"
import type { Host } from "../../host.js"
import { History } from "../../operations/history.js"
import { logged } from "../../report.js"
import { Store } from "../../store/store.js"
import { Paths } from "../../system/paths.js"
import type { Events } from "../../../schema/payload.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { Activity } from "./activity.js"

/** The sessions that went with the worktree of each removal. Those that the user had archived are not among them. */
const store = Store.files("operations/*/sessions.json", z.object({ sessions: z.array(z.string()) }))

/** Archives a removed worktree's sessions, and brings them back when it is restored. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, run: Activity.Run): Effect.fn.Return<void> {
  yield* tree.on("removed", (event) => run(archive(event)))
  yield* tree.on("created", ({ restored, directory }) => (restored ? run(revive(restored, directory)) : Effect.void))
})

const archive = Effect.fnUntraced(function* (event: Events["removed"]): Host.Steps<void, Activity.Service> {
  const activity = yield* Activity.Service
  const sessions = (yield* activity.sessions).flatMap((session) =>
    !session.archived && Paths.contains(event.directory, session.directory) ? session.id : [],
  )
  if (sessions.length === 0) return
  const removal = yield* History.lastRemoval(event.slug)
  if (removal) yield* store.write(removal.repository, removal.id, { sessions })
  for (const id of sessions) yield* activity.archive(id).pipe(logged(`Could not archive the session ${id}`))
})

const revive = Effect.fnUntraced(function* (
  restored: NonNullable<Events["created"]["restored"]>,
  directory: string,
): Host.Steps<void, Activity.Service> {
  const activity = yield* Activity.Service
  for (const repository of yield* Repository.all()) {
    const ids = (yield* store.read(repository, restored.snapshot))?.sessions ?? []
    for (const session of (yield* activity.sessions).filter((item) => ids.includes(item.id))) {
      // One that the user has moved on since stays where it is.
      if (!Paths.contains(restored.directory, session.directory)) continue
      const place = Paths.counterpart(session.directory, restored.directory, directory)
      yield* activity
        .revive(session.id, place === session.directory ? undefined : place)
        .pipe(logged(`Could not bring back the session ${session.id}`))
    }
    yield* store.remove(repository, restored.snapshot)
  }
})
