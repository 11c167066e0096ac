import { Effect } from "effect"
import path from "node:path"
import { Gone, Instruction, Paths, Repository } from "../engine/index.js"
import { HostErrors } from "./seam/errors.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

/** A message to a session whose directory is missing gets a bare 404. If we removed that worktree, it says what to do. */
export function explainGone({ directory }: Seam.Ref): Effect.Effect<void, HostErrors.LocationNotFound> {
  return Effect.flatMap(Seam.sendsMessage, (sending) => {
    if (!sending || Paths.exists(directory)) return Effect.void
    const repositories = Array.from(Server.state.bindings.keys()).flatMap((loaded) => Repository.find(loaded) ?? [])
    const removed = (place: string): boolean =>
      repositories.some((repository) => Gone.announced(repository, place)) ||
      (path.dirname(place) !== place && removed(path.dirname(place)))
    if (!removed(directory)) return Effect.void
    return Effect.fail(
      new HostErrors.LocationNotFound({
        location: { directory },
        message: `${Instruction.GONE} It was at ${directory}.`,
      }),
    )
  })
}
