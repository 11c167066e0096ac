export * as Jobs from "./jobs.js"

import { Effect, Exit, Fiber, Scope } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import type { Repository } from "../git/repository.js"
import { shared } from "../system/shared.js"
import { Lease } from "./lease.js"

// Work that goes on in a worktree's background. A job has a lease while it runs, so every server on the repository can
// see it and stop it.

const STOP_SECONDS = 15
const kinds = ["prepare", "serve"] as const

/** One kind of job in one worktree. */
export interface Key {
  readonly repository: Repository.Info
  readonly slug: string
  readonly kind: (typeof kinds)[number]
}

const own = shared("jobs/v2", () => new Map<string, Fiber.Fiber<unknown>>())

/** Starts a job, unless one of its kind is running there. It outlives its caller, and a reload of the plugin. */
export const start = Effect.fnUntraced(function* <R>(
  key: Key,
  work: Effect.Effect<void, never, R>,
): Effect.fn.Return<"started" | "running", LifecycleError, R> {
  const scope = yield* Scope.make()
  const lease = yield* Scope.provide(Lease.wait(key.repository, "job", name(key), 0.1), scope)
  if (!lease) return "running"
  const asked = Effect.repeat(Effect.sleep(250), { until: lease.asked })
  const fiber = yield* Effect.raceFirst(Effect.interruptible(work), Effect.interruptible(asked)).pipe(
    Effect.ensuring(Effect.sync(() => own.delete(ownName(key)))),
    Effect.ensuring(Scope.close(scope, Exit.void)),
    Effect.interruptible,
    (job) => Effect.forkDetach(job, { startImmediately: true }),
  )
  if (!fiber.pollUnsafe()) own.set(ownName(key), fiber)
  return "started"
}, Effect.uninterruptible)

/** Whether any server is running a job. */
export function running(key: Key): boolean {
  return Lease.held(key.repository, "job", name(key))
}

/** Ends a job, in whichever server it runs, and waits until it has. */
export const stop = Effect.fnUntraced(function* (key: Key): Effect.fn.Return<void, LifecycleError> {
  const fiber = own.get(ownName(key))
  if (fiber) return yield* Fiber.interrupt(fiber)
  if (!running(key)) return
  yield* Lease.ask(key.repository, "job", name(key))
  yield* Effect.repeat(Effect.sleep(25), { while: () => running(key) }).pipe(
    Effect.timeoutOrElse({
      duration: STOP_SECONDS * 1000,
      orElse: () => refuse("held", `Another server has not stopped \`${key.kind}\`. Try again when it has.`),
    }),
  )
})

/** Ends all of a worktree's jobs. `prepare` goes first, as it may yet start `serve`. */
export function stopAll(repository: Repository.Info, slug: string): Effect.Effect<void, LifecycleError> {
  return Effect.forEach(kinds, (kind) => stop({ repository, slug, kind }), { discard: true })
}

function name({ kind, slug }: Key): string {
  return `${kind} ${slug}`
}

function ownName(key: Key): string {
  return `${key.repository.state} ${name(key)}`
}
