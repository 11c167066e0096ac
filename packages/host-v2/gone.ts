export * as Gone from "./gone.js"

import { Effect } from "effect"
import path from "node:path"
import { Slash } from "../commands/slash.js"
import { Gone as Removals, Instruction, Paths, Repository } from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { HostErrors } from "./seam/errors.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// A session whose directory is missing gets a bare 404 for everything. If that was a worktree, a message is told
// what to do, and the commands that bring it back are served from a checkout that is still there.

/** The Location that is to serve the running request. */
export const admit = Effect.fnUntraced(function* (
  ref: Seam.Ref,
): Effect.fn.Return<Seam.Ref, HostErrors.LocationNotFound> {
  const { directory } = ref
  const found = (yield* Seam.sendsMessage) && removed(directory)
  if (!found) return ref
  if (Slash.all.get(Object(yield* Seam.requestBody).name)?.rescues) return { directory: found.other }
  return yield* new HostErrors.LocationNotFound({
    location: { directory },
    message: `${Instruction.GONE} It was at ${directory}.`,
  })
})

export function install(seam: Seam.Info): void {
  wrap(seam.Session, "command", (stock) =>
    Effect.fnUntraced(function* (input) {
      const session = Slash.all.get(input.command)?.rescues ? yield* seam.Session.get(input.sessionID) : undefined
      const found = session && removed(session.location.directory)
      const binding = found && Server.state.bindings.get(found.other)
      if (!binding) return yield* stock(input)
      yield* Effect.mapError(
        binding.command(input.command, session, found.worktree, input.text),
        ({ message }) => new HostErrors.InvalidRequest({ message }),
      )
    }),
  )
}

/** The worktree that a missing directory was in, and a loaded directory of its repository. */
function removed(directory: string): { readonly worktree: string; readonly other: string } | undefined {
  if (Paths.exists(directory) || path.dirname(directory) === directory) return undefined
  const other = Server.state.bindings.keys().find((loaded) => {
    const repository = Paths.exists(loaded) && Repository.find(loaded)
    return repository && Removals.wasAt(repository, directory)
  })
  return other ? { worktree: directory, other } : removed(path.dirname(directory))
}
