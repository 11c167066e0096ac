export * as Lease from "./lease.js"

import { Effect, Result, Scope } from "effect"
import { randomBytes } from "node:crypto"
import { renameSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import type { z } from "zod"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Name } from "../name.js"
import { logged } from "../report.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"
import { FileLock } from "./file-lock.js"

// A lease is a lock that every process on the repository sees, and that ends with its holder's process. Beside it the
// holder can say what it is doing, and anybody can ask it to stop.

export type Kind = "checkout" | "branch" | "operation" | "job" | "loaded" | "session" | "message" | "server" | "turn"

export interface Info {
  /** Replaces what others can read. That is a courtesy, so a full disk does not make it fail. */
  readonly say: (payload: object) => void
  /** Whether somebody has asked the holder to stop. */
  readonly asked: () => boolean
}

/** This process's id, to compare with. One that is to be stored comes from `owner`. */
export const self: string = shared("owner/v2", () => randomBytes(16).toString("hex"))

/** Takes a lease until the scope closes, if nobody has it. */
export const take = Effect.fnUntraced(function* (
  repository: Repository.Info,
  kind: Kind,
  key: string,
): Effect.fn.Return<Info | undefined, LifecycleError, Scope.Scope> {
  const file = fileOf(repository, kind, key)
  const release = yield* attempt(() => (Repository.makeFolder(repository, "leases"), FileLock.take(repository, file)))
  if (!release) return undefined
  yield* Effect.addFinalizer(() =>
    attempt(() => (clearNotes(file), release())).pipe(logged("Could not release a lock")),
  )
  clearNotes(file)
  const say = (payload: object): void =>
    void Result.try(() => {
      writeFileSync(`${file}.new`, JSON.stringify(payload))
      Repository.share(repository, `${file}.new`)
      renameSync(`${file}.new`, `${file}.json`)
    })
  return { say, asked: () => Paths.exists(`${file}.stop`) }
}, Effect.uninterruptible)

/** The same, but waits some seconds for it. Somebody who is only looking has a lease for a moment too. */
export function wait(
  repository: Repository.Info,
  kind: Kind,
  key: string,
  seconds: number,
): Effect.Effect<Info | undefined, LifecycleError, Scope.Scope> {
  const again = take(repository, kind, key).pipe(
    Effect.delay(15),
    Effect.repeat({ until: (lease) => lease !== undefined }),
    Effect.timeoutOrElse({ duration: seconds * 1000, orElse: () => Effect.undefined }),
  )
  return Effect.flatMap(take(repository, kind, key), (lease) => (lease ? Effect.succeed(lease) : again))
}

/** Runs a step that no two processes on one repository may take at once. No hook may run inside it. */
export function exclusive(repository: Repository.Info, key: string) {
  return <A, E, R>(step: Effect.Effect<A, E, R>): Effect.Effect<A, E | LifecycleError, R> =>
    Effect.scopedWith((scope) =>
      Effect.flatMap(
        Scope.provide(wait(repository, "turn", key, 600), scope),
        (lease): Effect.Effect<A, E | LifecycleError, R> =>
          lease
            ? step
            : refuse("busy", `Another operation has held the ${key} lock in ${repository.state} for ten minutes.`),
      ),
    )
}

/** Whether somebody has a lease now. One that cannot be tried, as on a read-only disk, may be held. */
export function held(repository: Repository.Info, kind: Kind, key: string): boolean {
  return isHeld(repository, fileOf(repository, kind, key))
}

/** What the holders of one kind of lease say. */
export function all<A>(repository: Repository.Info, kind: Kind, schema: z.ZodType<A>): A[] {
  const folder = path.join(repository.state, "leases")
  return Paths.list(folder).flatMap((name) => {
    const file = path.join(folder, name)
    if (!name.startsWith(`${kind}-`) || !name.endsWith(".json") || !isHeld(repository, file.slice(0, -5))) return []
    return Result.getOrUndefined(Result.try(() => schema.parse(JSON.parse(Paths.read(file) ?? "")))) ?? []
  })
}

/** Asks the holder of a lease to stop. */
export function ask(repository: Repository.Info, kind: Kind, key: string): Effect.Effect<void, LifecycleError> {
  return attempt(() => writeFileSync(`${fileOf(repository, kind, key)}.stop`, ""))
}

/** This process's id, once the others on a repository can see that it is alive. */
export const owner = Effect.fnUntraced(function* (
  repository: Repository.Info,
): Effect.fn.Return<string, LifecycleError> {
  const file = fileOf(repository, "server", self)
  // This scope never closes.
  const taking = Scope.provide(take(repository, "server", self), yield* Scope.make())
  for (let round = 0; round < 200; round++) {
    if (FileLock.ours(file) || (yield* taking)) return self
    yield* Effect.sleep(15)
  }
  return yield* refuse("busy", `Another process has locked ${file}. Try again.`)
})

/** Whether the process with an id from `owner` has certainly ended. */
export function ended(repository: Repository.Info, id: string): boolean {
  return id !== self && !held(repository, "server", id)
}

/** Deletes the files that killed processes left. Their locks were free already. */
export function tidy(repository: Repository.Info): void {
  const folder = path.join(repository.state, "leases")
  for (const name of new Set(Paths.list(folder).map((item) => item.replace(/\..*/, "")))) {
    const release = FileLock.take(repository, path.join(folder, name))
    if (release) clearNotes(path.join(folder, name))
    release?.()
  }
}

function isHeld(repository: Repository.Info, file: string): boolean {
  return Result.getOrElse(
    Result.try(() => !FileLock.clear(repository, file)),
    () => true,
  )
}

function clearNotes(file: string): void {
  for (const ending of [".json", ".new", ".stop"])
    Result.try(() => Paths.exists(file + ending) && rmSync(file + ending))
}

function fileOf(repository: Repository.Info, kind: Kind, key: string): string {
  return path.join(repository.state, "leases", `${kind}-${Name.hash(key)}`)
}
