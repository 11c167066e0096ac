import { Effect } from "effect"
import { type Activity, attempt, type Host, Paths } from "../engine/index.js"
import { Instances } from "./instances.js"
import type { Seam } from "./seam.js"
import { Sessions } from "./seam/sessions.js"
import { Server } from "./server.js"

/** What is going on in a project, read from the host's sessions and terminals. */
export function activityOf(link: Seam.Link, host: Host.Interface): Activity.Interface {
  return {
    now: Effect.gen(function* () {
      const loaded = Array.from(Server.state.instances.values())
      const working = yield* Effect.filter(loaded, (instance) =>
        attempt(async () => (await link.at(instance).running()).length > 0),
      )
      const waiting = yield* Effect.filter(working, (instance) => attempt(() => Sessions.waiting(link.at(instance))))
      const worktrees = (yield* host.inventory.list).flatMap(({ directory, strategy }) => (strategy ? directory : []))
      return {
        sessions: working.map(({ directory }) => Paths.realOrGiven(directory)),
        terminals: yield* Effect.filter(worktrees.map(Paths.realOrGiven), Instances.hasTerminal),
        waiting: waiting.map(({ directory }) => Paths.realOrGiven(directory)),
        starting: Array.from(Server.state.starting),
      }
    }),
    sessions: attempt(async () =>
      (await Sessions.all(link)).map(({ id, directory, parentID, time, title }) => ({
        id,
        // Until a model has named it, a session is called after its time.
        title: title?.startsWith("New session - ") ? undefined : title,
        directory: Paths.realOrGiven(directory),
        updated: time.updated,
        parent: parentID,
        archived: Boolean(time.archived),
      })),
    ),
    archive: (id) => attempt(() => Sessions.archive(link, id, Date.now())),
    revive: (id, directory) =>
      attempt(async () => {
        if (directory) await Sessions.move(link, id, directory)
        await Sessions.archive(link, id, undefined)
      }),
  }
}
