export * as Snapshots from "./snapshots.js"

import { Clock, Effect, type Scope } from "effect"
import type { LifecycleError } from "../error.js"
import { Git } from "../git/git.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { logged } from "../report.js"
import { Lock } from "../state/lock.js"
import { destroy } from "../system/destroy.js"
import { Manifest } from "./manifest.js"

const DAY_MILLIS = 24 * 60 * 60 * 1000

export interface Info {
  readonly repository: Repository.Info
  readonly manifest: Manifest.Info
}

/** The project's snapshots, newest first. */
export const list = Effect.fnUntraced(function* (): Host.Steps<readonly Info[]> {
  const found = yield* Effect.forEach(yield* Repository.all(), (repository) =>
    Effect.map(Manifest.store.all(repository), (manifests) => manifests.map((manifest) => ({ repository, manifest }))),
  )
  return found.flat().toSorted((left, right) => right.manifest.created - left.manifest.created)
})

/** Keeps a snapshot from expiring until the scope closes. */
export function hold(snapshot: Info): Effect.Effect<Lock.Attempt, LifecycleError, Scope.Scope> {
  return Lock.take(snapshot.repository, `snapshot ${snapshot.manifest.id}`)
}

/** Deletes the snapshots that are older than the option `snapshotDays`. */
export const expire = Effect.fn("Worktree.expireSnapshots")(function* (): Host.Steps {
  const host = yield* Host.Service
  const oldest = (yield* Clock.currentTimeMillis) - host.options.snapshotDays * DAY_MILLIS
  for (const snapshot of (yield* list()).filter((item) => item.manifest.created < oldest))
    yield* discard(snapshot.repository, snapshot.manifest.id).pipe(
      Effect.when(Effect.map(hold(snapshot), (attempt) => attempt === "acquired")),
      Effect.scoped,
      logged(`Could not delete the expired snapshot ${snapshot.manifest.id}`),
    )
})

/** Deletes a snapshot, or the part of one that was made. The manifest goes last, so a failure is tried again. */
export const discard = Effect.fnUntraced(function* (
  repository: Repository.Info,
  id: string,
): Effect.fn.Return<void, LifecycleError> {
  yield* updateRef(repository, ["-d", Manifest.ref(id)])
  yield* destroy(Manifest.folder(repository, id))
  yield* Manifest.store.remove(repository, id)
})

/** Changes a snapshot's ref. The user's git hooks have no say in whether their work is saved. */
export function updateRef(repository: Repository.Info, args: readonly string[]): Effect.Effect<string, LifecycleError> {
  return Git.run(repository.checkout, [
    "-c",
    `core.hooksPath=${Manifest.folder(repository, "no-hooks")}`,
    "update-ref",
    ...args,
  ])
}
