export * as Lock from "./lock.js"

import { Effect, Result, type Scope } from "effect"
import { rmSync, statSync, unlinkSync } from "node:fs"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Name } from "../name.js"
import { logged } from "../report.js"
import { Paths } from "../system/paths.js"
import { FileLock } from "./file-lock.js"
import { Owner } from "./owner.js"

// A hook that reaches its own worktree over HTTP cannot be told from another caller, so no wait may be endless.
const WAIT_SECONDS = 20
const OLD_STALE_MILLIS = 10 * 60_000

/** What came of one try at a lock. */
export type Attempt = "acquired" | "inUse"

/** Takes a lock that holds across servers until the scope closes, if nobody has it. */
export const take = Effect.fnUntraced(function* (
  repository: Repository.Info,
  key: string,
): Effect.fn.Return<Attempt, LifecycleError, Scope.Scope> {
  const release = yield* attempt(() =>
    FileLock.take(repository, path.join(Repository.makeFolder(repository, "locks"), Name.hash(key))),
  )
  if (release) yield* Effect.addFinalizer(() => attempt(release).pipe(logged("Could not release a lock")))
  return release ? "acquired" : "inUse"
}, Effect.uninterruptible)

/** Whether somebody has a lock now. */
export function held(repository: Repository.Info, key: string): boolean {
  return !FileLock.clear(repository, path.join(repository.state, "locks", Name.hash(key)))
}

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
export function exclusive(repository: Repository.Info, key: string, seconds = 600) {
  return <A, E, R>(step: Effect.Effect<A, E, R>): Effect.Effect<A, E | LifecycleError, Exclude<R, Scope.Scope>> =>
    Effect.gen(function* () {
      if ((yield* take(repository, key)) === "acquired" || (yield* wait(repository, key, seconds)) === "acquired")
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

/** Deletes the files that killed servers left. Their locks were free already, except for those of 0.1.0. */
export function freeAbandoned(repository: Repository.Info): void {
  const folder = path.join(repository.state, "locks")
  for (const name of Paths.list(folder)) {
    const file = path.join(folder, name)
    const [hash, holder] = name.split("@")
    if (holder) {
      // 0.1.0 put a file named for the holder beside each lock. Only one contender can unlink it and go on.
      const lock = path.join(folder, `${hash}.lock`)
      if ((Owner.dead(repository, holder) || !fresh(lock)) && Result.isSuccess(Result.try(() => unlinkSync(file))))
        rmSync(lock, { recursive: true, force: true })
    } else if (!name.endsWith(".lock")) FileLock.clear(repository, file)
    else if (!fresh(file)) rmSync(file, { recursive: true, force: true })
  }
  Owner.tidy(repository)
}

/** Whether a server that runs 0.1.0 may have the lock on a worktree. */
export function heldByOldRelease(repository: Repository.Info, directory: string): boolean {
  return fresh(path.join(repository.state, "locks", `${Name.hash(Paths.key(directory))}.lock`))
}

/** A lock of 0.1.0 is a folder, which its holder touches twice a minute. */
function fresh(folder: string): boolean {
  const stats = statSync(folder, { throwIfNoEntry: false })
  return stats !== undefined && Date.now() - stats.mtimeMs < OLD_STALE_MILLIS
}
