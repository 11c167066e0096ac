export * as Moved from "./moved.js"

import { Effect } from "effect"
import { z } from "zod"
import type { Landed, Undone } from "../../../sdk/rpc.js"
import type { LifecycleError } from "../../error.js"
import { Repository } from "../../git/repository.js"
import type { Host } from "../../host.js"
import { logged } from "../../report.js"
import { Store } from "../../store/store.js"
import { Paths } from "../../system/paths.js"
import type { Activity } from "./activity.js"

// A land takes sessions out of their worktree. Its undo takes them back, or their agents would go on in the primary checkout.

const Session = z.object({ id: z.string(), from: z.string(), to: z.string() })
export type Session = z.infer<typeof Session>

const store = Store.files("operations/*/moved.json", z.object({ sessions: z.array(Session) }))

/** Notes the sessions that a land has moved. */
export function note(
  repository: Repository.Info | undefined,
  { operation }: Pick<Landed, "operation">,
  sessions: Session[],
): Effect.Effect<void> {
  if (!repository || !operation || sessions.length === 0) return Effect.void
  return store.write(repository, operation, { sessions }).pipe(logged("Could not note where the sessions were"))
}

/** Those to take back after an undo. One that is at work, or that the user has moved on since, stays where it is. */
export const returning = Effect.fnUntraced(function* (
  { id, directory }: Undone,
  host: Host.Interface,
  activity: Activity.Interface,
): Effect.fn.Return<Session[], LifecycleError> {
  const repository = Repository.find(directory)
  const moved = (repository && (yield* store.read(repository, id))?.sessions) ?? []
  const now = moved.length > 0 ? yield* activity.sessions : []
  const still = moved.filter(
    (one) => Paths.exists(one.from) && now.some((other) => other.id === one.id && Paths.same(other.directory, one.to)),
  )
  return yield* Effect.filter(still, (one) => Effect.map(host.sessions.running(one.to), (ids) => !ids.includes(one.id)))
})
