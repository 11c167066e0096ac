export * as Drain from "./drain.js"

import { Effect, Fiber, type LayerMap, RcMap } from "effect"

/**
 * Evicts one key and ends when its services have shut down. `invalidate` alone returns at once while anything
 * still borrows them, so this borrows them too, waits to be the last, and runs the shutdown itself by letting go.
 */
export function evict<K, I, E>(map: LayerMap.LayerMap<K, I, E>, key: K): Effect.Effect<void> {
  return Effect.gen(function* () {
    const state = map.rcMap.state
    const entry = state._tag === "Open" ? Array.from(state.map).find(([other]) => other === key)?.[1] : undefined
    if (!entry) return
    // The borrow is counted before this waits for a boot that is under way. One that fails has nothing to shut down.
    yield* RcMap.getOption(map.rcMap, key).pipe(Effect.ignoreCause)
    yield* map.invalidate(key)
    while (entry.refCount > 1) yield* Effect.sleep(10)
  }).pipe(Effect.scoped)
}

/** Starts evicting each matching key, in fibers that go on if the caller stops waiting. */
export function start<K, I, E>(
  map: LayerMap.LayerMap<K, I, E>,
  matches: (key: K) => boolean,
): Effect.Effect<readonly Fiber.Fiber<void>[]> {
  return Effect.flatMap(RcMap.keys(map.rcMap), (keys) =>
    Effect.forEach(Array.from(keys).filter(matches), (key) =>
      Effect.forkDetach(evict(map, key), { startImmediately: true }),
    ),
  )
}

/** Waits for evictions, and returns whether they all ended in time. */
export function ended(fibers: readonly Fiber.Fiber<void>[], seconds: number): Effect.Effect<boolean> {
  return Effect.forEach(fibers, Fiber.await).pipe(
    Effect.as(true),
    Effect.timeoutOrElse({ duration: seconds * 1000, orElse: () => Effect.succeed(false) }),
  )
}
