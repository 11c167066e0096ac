export * as Environments from "./environments.js"

import { Effect } from "effect"
import type { Seam } from "./seam/seam.js"

const RECENT = 20

/**
 * The variables of the terminal behind a session. A client of the shared service sends those, as the server's own are
 * from whichever terminal started it. For a call that no session makes, the project's latest terminal stands in.
 */
export const of = Effect.fnUntraced(
  function* ({ Session }: Seam.Info, projectID: string, sessionID: string | undefined) {
    const own = sessionID === undefined ? undefined : yield* Session.environment({ sessionID })
    if (own) return own
    const parent = sessionID === undefined ? undefined : (yield* Session.get(sessionID)).parentID
    const others =
      sessionID === undefined
        ? (yield* Session.list({ project: projectID, limit: RECENT })).data.map(({ id }) => id)
        : [parent ?? []].flat()
    return (yield* Effect.forEach(others, (id) => Session.environment({ sessionID: id }))).find(Boolean)
  },
  Effect.catchCause(() => Effect.undefined),
)
