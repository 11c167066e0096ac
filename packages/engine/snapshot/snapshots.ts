export * as Snapshots from "./snapshots.js"

import { Effect, Fiber, type Scope } from "effect"
import path from "node:path"
import { attempt, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import { Manifest } from "../store/manifest.js"
import { Trash } from "../store/trash.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Sweep } from "../transaction/sweep.js"
import { Expiry } from "./expiry.js"

// A snapshot is the folder of a removal or a reset that holds work.

export interface Info {
  readonly journal: Journal.Info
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
  readonly expires: number | null
  readonly bytes: number
  /** The folder with its plain files. */
  readonly files: string
  readonly large?: { readonly path: string; readonly bytes: number; readonly expires: number }[]
}

/** The project's snapshots, newest first. */
const list = Effect.fnUntraced(function* (): Host.Steps<Info[]> {
  const found: Info[] = []
  for (const repository of yield* Repository.all())
    for (const manifest of (yield* Manifest.store.all(repository)).filter(({ work }) => work)) {
      const journal = Journal.peek({ repository, id: manifest.id })
      if (journal?.committed) found.push({ journal, manifest })
    }
  return found.toSorted((left, right) => right.manifest.created - left.manifest.created)
})

/** The same, with sizes and expiry. Sweeps change the sizes and may add a snapshot, so they get some seconds to end. */
export const describe = Effect.fnUntraced(function* (): Host.Steps<Described[]> {
  const { snapshotDays } = (yield* Host.Service).options
  const sweeps = Effect.forEach(yield* Repository.all(), (repository) =>
    Effect.forEach(Sweep.store.keys(repository), (id) => Sweep.run({ repository, id })),
  )
  yield* Effect.timeoutOption(Fiber.join(yield* Effect.forkDetach(sweeps)), "5 seconds")
  return yield* Effect.forEach(
    yield* list(),
    Effect.fnUntraced(function* ({ journal, manifest }) {
      const {
        id,
        created,
        bytes,
        record: { directory, branch, head },
      } = manifest
      const expires = Expiry.of(manifest, snapshotDays)
      const large = (manifest.large ?? []).map((item) => ({
        path: Bytes.text(item.path),
        bytes: item.bytes,
        expires: Math.min(expires ?? Infinity, Expiry.ofLarge(journal.repository, manifest, item.bytes)),
      }))
      return {
        id,
        name: path.basename(directory),
        directory,
        branch,
        head,
        created,
        expires,
        bytes: bytes ?? (yield* Effect.promise(() => Tree.size(Journal.folder(journal)))),
        files: Journal.places(journal, "files")[0] ?? Journal.folder(journal, "files"),
        ...(large.length > 0 && { large }),
      }
    }),
  )
})

/** Finds a snapshot, and keeps others from changing it until the scope closes. */
export const claim = Effect.fnUntraced(function* (id: string): Host.Steps<Info, Scope.Scope> {
  const found = (yield* list()).find(({ manifest }) => manifest.id === id)
  if (!found)
    return yield* refuse(
      "unknown",
      `No snapshot has the id ${JSON.stringify(id.slice(0, 100))}; it may have expired. Nothing was changed.`,
    )
  const manifest = (yield* hold(found.journal)) && (yield* Manifest.store.read(found.journal.repository, id))
  if (manifest) return { ...found, manifest }
  return yield* refuse("busy", `Snapshot ${id} is being restored already, or made or deleted. Nothing was changed.`)
})

/** Keeps an operation's folder as it is until the scope closes, once that operation and its sweep have ended. */
export const hold = Effect.fnUntraced(function* (key: Journal.Key): Host.Steps<boolean, Scope.Scope> {
  // The event that names an operation comes just before its end.
  const ending = (): boolean => Paths.exists(Journal.pendingFile(key))
  if (ending()) yield* Effect.sleep(20).pipe(Effect.repeat({ while: ending }), Effect.timeoutOption("20 seconds"))
  if (ending() || !(yield* Lease.take(key.repository, "turn", `use ${key.id}`))) return false
  yield* Sweep.run(key)
  return Boolean(yield* Lease.wait(key.repository, "turn", `folder ${key.id}`, 600))
})

/** Deletes a snapshot because somebody asked for that, and answers when its room is free. */
export const discard = Effect.fn("Worktree.discard")(function* (id: string): Host.Steps<void, Scope.Scope> {
  const { journal } = yield* claim(id)
  yield* Expiry.empty((yield* attempt(() => Journal.read(journal))) ?? journal)
  yield* Effect.logInfo(`Discarded snapshot ${id} of ${journal.directory}`)
  yield* Trash.empty(journal.repository)
}, Effect.scoped)
