export * as Locations from "./locations.js"

import { type Context, Deferred, Effect, type Fiber, Layer, RcMap } from "effect"
import { wrap } from "../../patching/wrap.js"
import type { Seam } from "./seam.js"

// The host's map of Locations has no way to look without loading, or to wait for a shutdown, so this reads its insides.

/** A Location that has finished starting, with its services. */
export interface Loaded {
  readonly ref: Seam.Ref
  readonly context: Context.Context<never>
}

/** The Locations that have finished starting. Looking does not keep them loaded. */
export const loaded = Effect.fnUntraced(function* (seam: Seam.Info): Effect.fn.Return<readonly Loaded[]> {
  const state = seam.LocationServiceMap.rcMap.state
  const started =
    state._tag === "Open" ? Array.from(state.map).filter(([, entry]) => Deferred.isDoneUnsafe(entry.deferred)) : []
  const found = yield* Effect.forEach(started, ([ref, entry]) =>
    Deferred.await(entry.deferred).pipe(
      Effect.map((context) => [{ ref, context }]),
      Effect.catchCause(() => Effect.succeed([])),
    ),
  )
  return found.flat()
})

/** Starts evicting each matching Location, in fibers that go on if the caller stops waiting. */
export function evict(
  seam: Seam.Info,
  matches: (ref: Seam.Ref) => boolean,
): Effect.Effect<readonly Fiber.Fiber<void>[]> {
  return Effect.flatMap(RcMap.keys(seam.LocationServiceMap.rcMap), (refs) =>
    Effect.forEach(Array.from(refs).filter(matches), (ref) =>
      Effect.forkDetach(drain(seam.LocationServiceMap, ref), { startImmediately: true }),
    ),
  )
}

/** Makes every use of a Location wait for `admit` first, which gives the one to use, and shows its services to `seen`. */
export function gate(
  seam: Seam.Info,
  admit: (ref: Seam.Ref) => Effect.Effect<Seam.Ref, unknown>,
  seen: (ref: Seam.Ref, context: Context.Context<never>) => void,
): void {
  const map = seam.LocationServiceMap
  wrap(
    map,
    "contextEffect",
    (stock) => (asked) =>
      Effect.flatMap(admit(asked), (ref) => Effect.tap(stock(ref), (context) => Effect.sync(() => seen(ref, context)))),
  )
  wrap(map, "get", () => (ref) => Layer.effectContext(map.contextEffect(ref)))
}

/**
 * Ends when a Location's services have shut down. `invalidate` alone returns at once while anything still borrows
 * them, so this borrows them too, waits to be the last, and runs the shutdown itself by letting go.
 */
function drain(map: Seam.Services["LocationServiceMap"], ref: Seam.Ref): Effect.Effect<void> {
  return Effect.gen(function* () {
    const state = map.rcMap.state
    const entry = state._tag === "Open" ? Array.from(state.map).find(([other]) => other === ref)?.[1] : undefined
    if (!entry) return
    // The borrow is counted before this waits for a boot that is under way. One that fails has nothing to shut down.
    yield* RcMap.getOption(map.rcMap, ref).pipe(Effect.ignoreCause)
    yield* map.invalidate(ref)
    while (entry.refCount > 1) yield* Effect.sleep(10)
  }).pipe(Effect.scoped)
}
