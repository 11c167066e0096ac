export * as Janitor from "./janitor.js"

import { Effect, Fiber } from "effect"
import type { LifecycleError } from "../error.js"
import type { Repository } from "../git/repository.js"
import { explain, logged } from "../report.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"

// Work that nobody's answer waits for, such as deleting. It has no caller to fail, so `status` reports its failures.
// All of it can be found again on disk, so the next upkeep does what a process did not live to.

const state = shared("janitor/v1", () => ({
  running: new Set<Fiber.Fiber<void>>(),
  failures: new Map<string, { readonly state: string; readonly message: string }>(),
}))

/** Starts some work in the background. */
export function soon<R>(work: Effect.Effect<unknown, unknown, R>): Effect.Effect<Fiber.Fiber<void>, never, R> {
  // The caller's answer goes out first.
  return Effect.tap(Effect.forkDetach(Effect.delay(work, 5).pipe(logged("Could not tidy up"))), (fiber) =>
    Effect.sync(() => {
      state.running.add(fiber)
      fiber.addObserver(() => state.running.delete(fiber))
    }),
  )
}

/** Waits until this process has no such work left. */
export const idle: Effect.Effect<void> = Effect.suspend(() =>
  state.running.size === 0
    ? Effect.void
    : Effect.andThen(Effect.forEach(Array.from(state.running), Fiber.await), Effect.andThen(Effect.yieldNow, idle)),
)

/** Remembers the failure of some work on a path, until that work succeeds or the path has gone. */
export function noting(repository: Repository.Info, file: string) {
  return <A, R>(work: Effect.Effect<A, LifecycleError, R>): Effect.Effect<A, LifecycleError, R> =>
    work.pipe(
      Effect.tap(() => Effect.sync(() => state.failures.delete(file))),
      Effect.tapError(({ message }) =>
        Effect.sync(() => state.failures.set(file, { state: repository.state, message })),
      ),
    )
}

/** The same for work that has no caller to fail. */
export function watch(repository: Repository.Info, file: string, what: string) {
  return <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<void, never, R> =>
    work.pipe(
      explain((message) => `${what}: ${message}`),
      noting(repository, file),
      Effect.catch(({ message }) => Effect.logWarning(message)),
      Effect.asVoid,
    )
}

/** What is still wrong in a repository. */
export function problems(repository: Repository.Info): string[] {
  return Array.from(state.failures).flatMap(([file, failure]) =>
    failure.state === repository.state && Paths.exists(file) ? failure.message : [],
  )
}
