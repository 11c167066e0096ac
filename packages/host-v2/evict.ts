export * as Evict from "./evict.js"

import { Effect, type Scope } from "effect"
import { Eviction, type LifecycleError, Paths, refuse } from "../engine/index.js"
import { Boundary } from "./boundary.js"
import { Gone } from "./gone.js"
import { Locations } from "./seam/locations.js"
import type { Seam } from "./seam/seam.js"
import { Terminals } from "./terminals.js"

/** Stops every Location, terminal and child process at or under a directory, and keeps new Locations out for the scope. */
export const run = Effect.fn("Worktree.evict")(function* (
  seam: Seam.Info,
  directory: string,
  force: boolean,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  if (seam.off.eviction) return
  yield* Eviction.fence(directory)
  const terminals = yield* Terminals.inside(seam, directory)
  yield* Effect.forEach(terminals, (terminal) => terminal.close, { concurrency: "unbounded" })
  const inside = (ref: Seam.Ref): boolean => !ref.workspaceID && Paths.leadsInto(directory, ref.directory)
  yield* Eviction.closed(directory, yield* Locations.evict(seam, inside))
  yield* Eviction.exited(
    directory,
    terminals.flatMap((terminal) => terminal.pid ?? []),
    force,
  )
})

/** Makes a Location wait to start while its directory is being removed. */
export function install(seam: Seam.Info): void {
  Locations.gate(
    seam,
    (ref) => admit(ref).pipe(Effect.andThen(Boundary.admit(ref)), Effect.andThen(Gone.admit(ref))),
    Boundary.adopt,
  )
}

function admit(ref: Seam.Ref): Effect.Effect<void, LifecycleError> {
  return Effect.suspend(() => {
    const fence = Eviction.fenced(ref.directory)
    if (!fence) return Effect.void
    return Effect.flatMap(
      Effect.promise(() => fence),
      (outcome) => (outcome === "lifted" ? admit(ref) : refuse("busy", `${ref.directory} is being removed`)),
    )
  })
}
