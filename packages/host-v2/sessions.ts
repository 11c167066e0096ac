export * as Sessions from "./sessions.js"

import { Effect } from "effect"
import path from "node:path"
import { Entry, Eviction, type Host, type LifecycleError, Paths, Processes, toError } from "../engine/index.js"
import type { Seam } from "./seam/seam.js"
import { Terminals } from "./terminals.js"

/** The sessions that are in the middle of a turn. */
export const active = Effect.fnUntraced(function* (
  seam: Seam.Info,
): Effect.fn.Return<readonly Seam.Session[], LifecycleError> {
  // One that was deleted a moment ago is not found.
  const found = yield* Effect.forEach(yield* seam.Session.active, (id) =>
    Effect.orElseSucceed(seam.Session.get(id), () => undefined),
  )
  return found.flatMap((session) => (session && !session.location.workspaceID ? [session] : []))
})

/** The root of the checkout that a session's folder is in. */
export function checkout(folder: string): string {
  for (let at = folder; path.dirname(at) !== at; at = path.dirname(at)) if (Entry.gitdir(at)) return at
  return folder
}

/** A session runs in a worktree while it takes a turn there, or while one of its commands works there. */
export function make(seam: Seam.Info): Host.Interface["sessions"] {
  if (seam.off.reset) return { running: () => Effect.succeed([]), interrupt: () => Effect.void }
  const find = Effect.fnUntraced(function* (directory: string) {
    const turns = (yield* active(seam)).filter((session) => Paths.leadsInto(directory, session.location.directory))
    const commands = (yield* Terminals.inside(seam, directory, ["Shell"])).filter(
      (terminal) => terminal.sessionID !== undefined,
    )
    return { turns: turns.map((session) => session.id), commands }
  })
  return {
    running: (directory) =>
      Effect.map(find(directory), ({ turns, commands }) =>
        Array.from(new Set([...turns, ...commands.flatMap((command) => command.sessionID ?? [])])),
      ),
    interrupt: (directory) =>
      Effect.gen(function* () {
        const { turns, commands } = yield* find(directory)
        yield* Effect.forEach(turns, (id) => Effect.andThen(seam.Session.interrupt(id), seam.Session.wait(id)), {
          concurrency: "unbounded",
        }).pipe(Effect.mapError(toError))
        yield* Effect.forEach(commands, (command) => command.close)
        yield* Processes.outlast(
          commands.flatMap((command) => command.pid ?? []),
          2 * Eviction.WAIT_SECONDS * 1000,
        )
      }).pipe(Eviction.interrupted(directory)),
  }
}
