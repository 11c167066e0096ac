export * as Eviction from "./eviction.js"

import { Effect, Fiber, Result, type Scope } from "effect"
import { rmdir } from "node:fs/promises"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { explain } from "../report.js"
import { Held } from "../system/held.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"
import { Tree } from "../system/tree.js"
import { Processes } from "./processes.js"

/** How long sessions, cleanups and requests get to let go of a worktree. */
export const WAIT_SECONDS = 10

interface Fence {
  readonly directory: string
  readonly lifted: Promise<void>
}

// What an eviction could not stop in time is remembered, since the host has forgotten it and a retry must wait too.
const state = shared("eviction/v1", () => ({
  fences: new Set<Fence>(),
  closing: new Map<Fiber.Fiber<void>, string>(),
  stubborn: new Map<number, string>(),
}))

/** Marks a directory as closed to new Locations until the scope ends. */
export function fence(directory: string): Effect.Effect<void, never, Scope.Scope> {
  return Effect.suspend(() => {
    const { promise, resolve } = Promise.withResolvers<void>()
    const raised = { directory, lifted: promise }
    state.fences.add(raised)
    return Effect.addFinalizer(() => Effect.sync(() => (state.fences.delete(raised), resolve())))
  }).pipe(Effect.uninterruptible)
}

/**
 * If a directory is behind a fence, a promise of what becomes of the fence. The wait is short, because the one
 * waiting may be a request or cleanup that the removal is itself waiting for.
 */
export function fenced(directory: string): Promise<"lifted" | "stillUp"> | undefined {
  const found = Array.from(state.fences).find((item) => Paths.leadsInto(item.directory, directory))
  if (!found) return undefined
  return new Promise((resolve) => {
    setTimeout(resolve, 3000, "stillUp").unref()
    void found.lifted.then(() => resolve("lifted"))
  })
}

/** Waits until shutdowns have ended, those that an earlier attempt began included. */
export const closed = Effect.fnUntraced(function* (
  directory: string,
  fibers: readonly Fiber.Fiber<void>[],
): Effect.fn.Return<void, LifecycleError> {
  for (const fiber of fibers) {
    state.closing.set(fiber, directory)
    fiber.addObserver(() => state.closing.delete(fiber))
  }
  const pending = Array.from(state.closing).flatMap(([fiber, at]) => (at === directory ? [fiber] : []))
  yield* Effect.timeoutOrElse(Effect.forEach(pending, Fiber.await), {
    duration: WAIT_SECONDS * 1000,
    orElse: () => stuck(directory, "a request or a plugin's cleanup is still running there"),
  })
})

/**
 * Waits until the given processes and the server's other children in the directory have exited. The host has asked
 * most of them to; the rest are asked now, and killed only under `force`.
 */
export const exited = Effect.fnUntraced(function* (
  directory: string,
  pids: readonly number[],
  force: boolean,
): Effect.fn.Return<void, LifecycleError> {
  // A server that was started inside the worktree gives that directory to children that have nothing to do with it.
  const own = Result.getOrUndefined(Result.try(() => process.cwd()))
  const inside = own && Paths.leadsInto(directory, own) ? [] : yield* Processes.inside(directory)
  const children = inside.filter((item) => item.parent === process.pid)
  const earlier = inside.filter((item) => state.stubborn.get(item.pid) === directory)
  for (const child of children) if (child.terminal) Processes.signal(child.pid, "SIGHUP")
  const all = Array.from(new Set([...pids, ...[...children, ...earlier].map((item) => item.pid)]))
  const left = yield* Processes.stop(yield* Processes.outlast(all, 1000), { kill: force })
  for (const [pid, at] of state.stubborn) if (at === directory) state.stubborn.delete(pid)
  for (const pid of left) state.stubborn.set(pid, directory)
  if (left.length > 0) return yield* stuck(directory, `process ${left.join(", ")} is still running there`)
})

/** The failure of a wait that has run out. */
export function stuck(directory: string, why: string): Effect.Effect<never, LifecycleError> {
  return refuse(
    "held",
    `Could not stop everything in ${directory}: ${why}. The worktree is whole. Try again when it has ended.`,
  )
}

/** Says what to close, if a step has failed because a program holds something in the directory. */
export function nameHolders(directory: string) {
  return <A, R>(step: Effect.Effect<A, LifecycleError, R>): Effect.Effect<A, LifecycleError, R> =>
    Effect.catchIf(step, Held.is, (error) =>
      Effect.flatMap(Processes.inside(directory), (inside) => {
        const advice =
          inside.length > 0
            ? `Close what is working there: ${Processes.names(inside)}`
            : "Close any editor, terminal or file manager that has it open, and check that you may change it"
        // Windows calls a held folder a forbidden one.
        const reason = process.platform === "win32" ? "held" : error.reason
        return refuse(reason, `${error.message}. ${advice}`)
      }),
    )
}

/** Removes a directory if it is there. `rmdir` takes only an empty one, so a file that has just appeared is safe. */
export function clear(directory: string): Effect.Effect<void, LifecycleError> {
  return attempt(() => Held.patiently(() => rmdir(directory).catch(Tree.unless("ENOENT")))).pipe(
    nameHolders(directory),
    explain((message) => `Could not remove the empty folder ${directory}: ${message}. Then try again.`),
  )
}

/** Bounds the wait for interrupted sessions. */
export function interrupted(directory: string) {
  return (stopping: Effect.Effect<void, LifecycleError>): Effect.Effect<void, LifecycleError> =>
    Effect.timeoutOrElse(stopping, {
      duration: WAIT_SECONDS * 1000,
      orElse: () => stuck(directory, "a session has not stopped"),
    })
}
