export * as Evict from "./evict.js"

import { Effect, Layer, type Scope } from "effect"
import { Drain } from "../core/drain.js"
import { type LifecycleError, refuse } from "../core/error.js"
import { Eviction } from "../core/eviction.js"
import { Paths } from "../core/paths.js"
import { wrap } from "../core/wrap.js"
import type { Seam } from "./seam.js"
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
  yield* Eviction.closed(directory, yield* Drain.start(seam.LocationServiceMap, inside))
  yield* Eviction.exited(
    directory,
    terminals.flatMap((terminal) => terminal.pid ?? []),
    force,
  )
})

/** Makes a Location wait to start while its directory is being removed. */
export function install(seam: Seam.Info): void {
  const contextEffect = wrap(
    seam.LocationServiceMap,
    "contextEffect",
    (stock) => (ref) => Effect.andThen(admit(ref), stock(ref)),
  )
  wrap(
    seam.LocationServiceMap,
    "get",
    () => (ref) => Layer.effectContext(Effect.andThen(admit(ref), contextEffect(ref))),
  )
}

function admit(ref: Seam.Ref): Effect.Effect<void, LifecycleError> {
  return Effect.suspend(() => {
    const lifted = Eviction.fenced(ref.directory)
    if (!lifted) return Effect.void
    return Effect.flatMap(
      Effect.promise(() => lifted),
      (inTime) => (inTime ? admit(ref) : refuse(`${ref.directory} is being removed`)),
    )
  })
}
