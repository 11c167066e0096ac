export * as Snapshots from "./snapshots.js"

import { Clock, Effect, Fiber, type Scope } from "effect"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { explain, logged } from "../report.js"
import { Gone } from "../store/gone.js"
import { Journal } from "../store/journal.js"
import { Lock } from "../store/lock.js"
import { Trash } from "../store/trash.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Commits } from "./commits.js"
import { Folder } from "./folder.js"
import { Health } from "./health.js"
import { Manifest } from "./manifest.js"
import { Pack } from "./pack.js"
import { Save } from "./save.js"
import { Sweep } from "./sweep.js"

export interface Info extends Folder.Key {
  readonly manifest: Manifest.Info
}

/** A snapshot as a person sees it. */
export interface Described {
  readonly id: string
  readonly name: string
  readonly directory: string
  readonly branch: string | null
  readonly head: string | null
  readonly created: number
  readonly expires: number
  readonly bytes: number
  readonly large?: { readonly path: string; readonly bytes: number; readonly expires: number }[]
}

/** The project's snapshots, newest first. */
const list = Effect.fnUntraced(function* (): Host.Steps<readonly Info[]> {
  const found = yield* Effect.forEach(yield* Repository.all(), (repository) =>
    Effect.map(Manifest.store.all(repository), (manifests) =>
      manifests.map((manifest) => ({ repository, manifest, id: manifest.id, record: manifest.record })),
    ),
  )
  return found.flat().toSorted((left, right) => right.manifest.created - left.manifest.created)
})

/** The same, with sizes and expiry. Sweeps change the sizes and may add a snapshot, so they get some seconds to end. */
export const describe = Effect.fnUntraced(function* (): Host.Steps<Described[]> {
  const { snapshotDays } = (yield* Host.Service).options
  yield* Effect.timeoutOption(Fiber.join(yield* Effect.forkDetach(sweepAll(yield* Repository.all()))), "5 seconds")
  return yield* Effect.forEach(
    yield* list(),
    Effect.fnUntraced(function* (snapshot) {
      const { id, manifest } = snapshot
      const { directory, branch, head } = manifest.record
      const { bytes, large = [] } = "days" in manifest ? manifest : {}
      const expires = expiry(manifest, snapshotDays)
      const soon = Math.min(expires, manifest.created + Gone.DAY_MILLIS)
      return {
        id,
        name: path.basename(directory),
        directory,
        branch,
        head,
        created: manifest.created,
        expires,
        bytes: bytes ?? (yield* Effect.promise(() => Tree.size(Folder.home(snapshot)))),
        ...(large.length > 0 && {
          large: large.map((item) => ({ ...item, path: Bytes.text(item.path), expires: soon })),
        }),
      }
    }),
  )
})

/** Finds a snapshot, and keeps others from changing it until the scope closes. */
export const claim = Effect.fnUntraced(function* (id: string): Host.Steps<Info, Scope.Scope> {
  const found = (yield* list()).find((item) => item.id === id)
  if (!found)
    return yield* refuse(
      "unknown",
      `No snapshot has the id ${JSON.stringify(id.slice(0, 100))}; it may have expired. Nothing was changed.`,
    )
  const { repository } = found
  // The event that names a snapshot comes just before its operation ends.
  const ending = (): boolean => Journal.store.has(repository, id)
  if (ending()) yield* Effect.sleep(20).pipe(Effect.repeat({ while: ending }), Effect.timeoutOption("20 seconds"))
  yield* Sweep.run(repository, id)
  if (!ending() && (yield* hold(found)) === "acquired" && Manifest.store.has(repository, id)) return found
  return yield* refuse("busy", `Snapshot ${id} is being restored already, or made or deleted. Nothing was changed.`)
})

/** Deletes a snapshot because somebody asked for that, and answers when its room is free. */
export const discard = Effect.fn("Worktree.discard")(function* (id: string): Host.Steps<void, Scope.Scope> {
  const snapshot = yield* claim(id)
  yield* drop(snapshot)
  yield* Effect.logInfo(`Discarded snapshot ${id} of ${snapshot.record.directory}`)
  yield* Trash.empty(snapshot.repository)
}, Effect.scoped)

/** Starts the sweep of an operation that has ended, and the deleting of its trash. Returns the sweep. */
export function sweepLater({ repository, id }: Folder.Key): Effect.Effect<Fiber.Fiber<void>> {
  // Reading its list would hold up the operation's answer.
  return Effect.tap(Effect.forkDetach(Effect.delay(Sweep.run(repository, id), 5)), (sweep) =>
    Effect.forkDetach(Effect.andThen(Fiber.await(sweep), Trash.empty(repository))),
  )
}

/** Does the sweeps that are due. */
export function sweepAll(repositories: readonly Repository.Info[]): Effect.Effect<void> {
  const each = (repository: Repository.Info): Effect.Effect<unknown> =>
    Effect.forEach(Sweep.store.keys(repository), (id) => Sweep.run(repository, id))
  return Effect.forEach(repositories, each, { discard: true })
}

/** Deletes the snapshots and large folders whose time is up. */
export const expire = Effect.fn("Worktree.expireSnapshots")(function* (): Host.Steps {
  const { snapshotDays } = (yield* Host.Service).options
  const now = yield* Clock.currentTimeMillis
  for (const snapshot of yield* list()) {
    const { repository, id, manifest, record } = snapshot
    const large = "days" in manifest && manifest.created + Gone.DAY_MILLIS < now ? (manifest.large ?? []) : []
    const due = expiry(manifest, snapshotDays) < now
    if (!due && large.length === 0) continue
    yield* Effect.gen(function* () {
      if (Journal.store.has(repository, id) || (yield* hold(snapshot)) === "inUse") return
      if (!Manifest.store.has(repository, id)) return
      yield* due ? drop(snapshot) : dropLarge(snapshot, large)
      const what = due ? "Snapshot" : `${large.map((item) => Bytes.text(item.path)).join(", ")} in snapshot`
      yield* Effect.logInfo(`${what} ${id} of ${record.directory} has expired, and is deleted`)
    }).pipe(Effect.scoped, logged(`Could not delete the expired snapshot ${id}`))
  }
  // No `git gc` that began before a snapshot's ref was made runs for a day, and many small packs slow git down.
  const old = Journal.id(now - Gone.DAY_MILLIS)
  for (const repository of yield* Repository.all()) yield* attempt(() => Pack.release(repository, (id) => id < old))
})

/** Deletes a snapshot, or the part of one that was made. The manifest goes last, so a failure is tried again. */
export const drop = Effect.fnUntraced(function* (key: Folder.Key): Effect.fn.Return<void, LifecycleError> {
  const { repository, id } = key
  yield* Sweep.store.remove(repository, id)
  yield* Commits.updateRef(repository, ["-d", Manifest.ref(id)])
  yield* attempt(() => Pack.release(repository, (other) => other === id))
  yield* destroy(Folder.beside(key))
  if (Paths.exists(Folder.home(key))) yield* attempt(() => Trash.put(repository, id, Folder.home(key)))
  yield* Health.broken.remove(repository, id)
  yield* Manifest.store.remove(repository, id)
})

/** Undoes an operation's taking. A file whose place has been filled since stays behind, as a snapshot. */
export const putBack = Effect.fnUntraced(
  function* (key: Folder.Key): Host.Steps {
    const { repository, id, record } = key
    yield* Sweep.store.remove(repository, id)
    for (const from of Folder.files(key)) yield* attempt(() => Transfer.move({ from, to: record.directory }))
    const left = yield* Effect.forEach(Folder.files(key), (from) => attempt(() => Tree.prune(from)))
    if (!left.includes(true)) return yield* drop(key)
    yield* destroy(Folder.home(key, "git"))
    yield* Save.filesOnly(key, (yield* Host.Service).options.snapshotDays)
    yield* Sweep.plan(key, undefined, {})
  },
  (effect, key) =>
    effect.pipe(
      explain(
        (message) =>
          `An operation on ${key.record.directory} failed, and could not be undone: ${message}. ` +
          `Any files that are missing there are in ${Folder.files(key).join(" or ")}, and the next operation puts them back.`,
      ),
    ),
)

const dropLarge = Effect.fnUntraced(function* (
  snapshot: Info,
  large: readonly { readonly path: string }[],
): Effect.fn.Return<void, LifecycleError> {
  const { repository, id, manifest } = snapshot
  for (const root of Folder.files(snapshot))
    for (const item of large) yield* destroy(path.join(root, Bytes.text(item.path)))
  const bytes = yield* Effect.promise(() => Tree.size(Folder.home(snapshot)))
  yield* Manifest.store.write(repository, id, { ...manifest, bytes, large: [] }, "synced")
})

function hold({ repository, id }: Info): Effect.Effect<Lock.Attempt, LifecycleError, Scope.Scope> {
  return Lock.take(repository, `snapshot ${id}`)
}

/** Release 0.1.0 noted no time, so its snapshots follow the option. */
function expiry(manifest: Manifest.Info, snapshotDays: number): number {
  return manifest.created + ("days" in manifest ? manifest.days : snapshotDays) * Gone.DAY_MILLIS
}
