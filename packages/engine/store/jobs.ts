export * as Jobs from "./jobs.js"

import { Effect, Exit, Fiber, Scope } from "effect"
import { rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"
import { Lock } from "./lock.js"

// Work that goes on in a worktree's background. A job holds a lock while it runs, so every server on the repository can
// see it, and it ends when any of them leaves a file that asks it to.

const STOP_SECONDS = 15
const kinds = ["prepare", "serve"] as const

/** One kind of job in one worktree. */
export interface Key {
  readonly repository: Repository.Info
  readonly slug: string
  readonly kind: (typeof kinds)[number]
}

const own = shared("jobs/v1", () => new Map<string, Fiber.Fiber<unknown>>())

/** Starts a job, unless one of its kind is running there. It outlives its caller, and a reload of the plugin. */
export const start = Effect.fnUntraced(function* <R>(
  key: Key,
  work: Effect.Effect<void, never, R>,
): Effect.fn.Return<"started" | "running", LifecycleError, R> {
  const scope = yield* Scope.make()
  // A server that is only looking holds the lock for a moment.
  const taken = yield* Lock.take(key.repository, name(key)).pipe(
    Effect.tap((outcome) => (outcome === "inUse" ? Effect.sleep(10) : Effect.void)),
    Effect.repeat({ while: (outcome) => outcome === "inUse", times: 3 }),
    Scope.provide(scope),
  )
  if (taken === "inUse") return "running"
  const file = request(key)
  rmSync(file, { force: true })
  const asked = Effect.repeat(Effect.sleep(250), { until: () => Paths.exists(file) })
  const fiber = yield* Effect.raceFirst(Effect.interruptible(work), Effect.interruptible(asked)).pipe(
    Effect.ensuring(Effect.sync(() => own.delete(file))),
    Effect.ensuring(Scope.close(scope, Exit.void)),
    Effect.interruptible,
    (job) => Effect.forkDetach(job, { startImmediately: true }),
  )
  if (!fiber.pollUnsafe()) own.set(file, fiber)
  return "started"
}, Effect.uninterruptible)

/** Whether any server is running a job. */
export function running(key: Key): boolean {
  return Lock.held(key.repository, name(key))
}

/** Ends a job, in whichever server it runs, and waits until it has. */
export const stop = Effect.fnUntraced(function* (key: Key): Effect.fn.Return<void, LifecycleError> {
  const file = request(key)
  const fiber = own.get(file)
  if (fiber) return yield* Fiber.interrupt(fiber)
  if (!running(key)) return
  yield* attempt(() => (Repository.makeFolder(key.repository, "jobs"), writeFileSync(file, "")))
  yield* Effect.repeat(Effect.sleep(25), { while: () => running(key) }).pipe(
    Effect.timeoutOrElse({
      duration: STOP_SECONDS * 1000,
      orElse: () => refuse("held", `Another server has not stopped \`${key.kind}\`. Try again when it has.`),
    }),
    Effect.ensuring(Effect.sync(() => rmSync(file, { force: true }))),
  )
})

/** Ends all of a worktree's jobs. `prepare` goes first, as it may yet start `serve`. */
export function stopAll(repository: Repository.Info, slug: string): Effect.Effect<void, LifecycleError> {
  return Effect.forEach(kinds, (kind) => stop({ repository, slug, kind }), { discard: true })
}

function name({ kind, slug }: Key): string {
  return `${kind} ${slug}`
}

function request({ repository, slug, kind }: Key): string {
  return path.join(repository.state, "jobs", `${slug}.${kind}.stop`)
}
