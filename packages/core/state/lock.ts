export * as Lock from "./lock.js"

import { Effect, Result, type Scope } from "effect"
import { rmSync, unlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import lockfile from "proper-lockfile"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Name } from "../name.js"
import { logged } from "../report.js"
import { Paths } from "../system/paths.js"
import { Owner } from "./owner.js"

// A hook that reaches its own worktree over HTTP cannot be told from another caller, so no wait may be endless.
const WAIT_SECONDS = 20
const STALE_MILLIS = 60_000

/** What came of one try at a lock. */
export type Attempt = "acquired" | "inUse"

/** Takes a lock that holds across servers until the scope closes, if nobody has it. */
export const take = Effect.fnUntraced(function* (
  repository: Repository.Info,
  key: string,
): Effect.fn.Return<Attempt, LifecycleError, Scope.Scope> {
  const release = yield* attempt(() => acquire(repository, Name.hash(key))).pipe(
    Effect.catch((error) => (error.code === "ELOCKED" ? Effect.undefined : Effect.fail(error))),
  )
  if (release) yield* Effect.addFinalizer(() => attempt(release).pipe(logged("Could not release a lock")))
  return release ? "acquired" : "inUse"
}, Effect.uninterruptible)

/** Takes the lock on one worktree if it is free. */
export function takeWorktree(
  repository: Repository.Info,
  directory: string,
): Effect.Effect<Attempt, LifecycleError, Scope.Scope> {
  return take(repository, Paths.key(directory))
}

/** Waits for the lock on one worktree. */
export const worktree = Effect.fnUntraced(function* (
  repository: Repository.Info,
  directory: string,
): Host.Steps<"immediately" | "afterAnother", Scope.Scope> {
  const host = yield* Host.Service
  if (host.caller.hooks.some((held) => Paths.same(held, directory)))
    return yield* refuse(
      "busy",
      `A hook of ${directory} asked for another operation on it, which would wait for that hook forever. ` +
        "The inner call changed nothing. Make it from an event handler instead.",
    )
  if ((yield* takeWorktree(repository, directory)) === "acquired") return "immediately"
  if ((yield* wait(repository, Paths.key(directory), WAIT_SECONDS)) === "acquired") return "afterAnother"
  return yield* refuse(
    "busy",
    `Another operation on ${directory} is still running after ${WAIT_SECONDS} seconds. ` +
      "This one changed nothing. Try again when it has ended.",
  )
})

/** Runs a step that no two operations on one repository may take at once. No hook may run inside it. */
export function exclusive(repository: Repository.Info, key: string) {
  return <A, E, R>(step: Effect.Effect<A, E, R>): Effect.Effect<A, E | LifecycleError, Exclude<R, Scope.Scope>> =>
    Effect.gen(function* () {
      if ((yield* take(repository, key)) === "acquired" || (yield* wait(repository, key, 600)) === "acquired")
        return yield* step
      return yield* refuse("busy", `Another operation has held the ${key} lock in ${repository.state} for ten minutes.`)
    }).pipe(Effect.scoped)
}

function wait(
  repository: Repository.Info,
  key: string,
  seconds: number,
): Effect.Effect<Attempt, LifecycleError, Scope.Scope> {
  return take(repository, key).pipe(
    Effect.delay(15),
    Effect.repeat({ until: (attempt) => attempt === "acquired" }),
    Effect.timeoutOrElse({ duration: seconds * 1000, orElse: () => Effect.succeed<Attempt>("inUse") }),
  )
}

/**
 * Frees the locks of servers that were killed. The library would wait for them to go stale, so a file named for the
 * holder lies beside each lock. Only one contender can unlink that file, so only one breaks the lock.
 */
export function freeAbandoned(repository: Repository.Info): void {
  const folder = path.join(repository.state, "locks")
  for (const name of Paths.list(folder)) {
    const [lock, holder] = name.split("@")
    if (holder && Owner.dead(holder) && Result.isSuccess(Result.try(() => unlinkSync(path.join(folder, name)))))
      rmSync(path.join(folder, `${lock}.lock`), { recursive: true, force: true })
  }
}

function acquire(repository: Repository.Info, name: string): () => void {
  const folder = Repository.makeFolder(repository, "locks")
  const file = path.join(folder, name)
  if (Paths.exists(`${file}.lock`)) freeAbandoned(repository)
  // The default on a lost lock is to throw from a timer, which would end the server.
  const release = lockfile.lockSync(file, { realpath: false, stale: STALE_MILLIS, onCompromised: () => {} })
  // The holder of a lock that went stale must not pass for this one's.
  for (const old of Paths.list(folder)) if (old.startsWith(`${name}@`)) rmSync(path.join(folder, old), { force: true })
  writeFileSync(`${file}@${Owner.self}`, "")
  return () => {
    rmSync(`${file}@${Owner.self}`, { force: true })
    release()
  }
}
