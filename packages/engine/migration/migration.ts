export * as Migration from "./migration.js"

import { Effect, Result } from "effect"
import { rmdirSync, rmSync } from "node:fs"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import type { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { explain, logged } from "../report.js"
import { Headroom } from "../store/headroom.js"
import { Janitor } from "../store/janitor.js"
import { Lease } from "../store/lease.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Old } from "./old.js"
import { Operation } from "./operation.js"
import { Running } from "./running.js"
import { Worktrees } from "./worktrees.js"

// Brings what 0.1.0 and 0.2.0 stored into today's format. Each step can run twice, and an old file goes only when what
// replaces it is on disk, so the next run finishes one that was killed. No other module knows those formats.

/** The folders that only those releases had. They go last, as they are the sign that something is left to do. */
const kept = [
  "pins",
  "ports",
  "preparations",
  "landed",
  "snapshots",
  "sweeps",
  "sessions",
  "pruned",
  "intents",
  "broken",
]
const spent = ["landings", "presence", "jobs", "servers", "locks"]
const folders = new Set([...kept, ...spent])

/** Migrates everything. A snapshot that fails stays as it was, is named in `status`, and is tried again the next time. */
export function run(repository: Repository.Info): Host.Step {
  return ifNeeded(
    repository,
    Effect.gen(function* () {
      const each = (file: string, step: Host.Step): Host.Step =>
        Janitor.watch(repository, file, `Could not migrate ${file}; it is tried again later`)(step)
      for (const slug of Old.landed.keys(repository))
        yield* each(Old.landed.file(repository, slug), Worktrees.landed(repository, slug))
      for (const [id, file] of Operation.list(repository)) yield* each(file, Operation.run({ repository, id }))
      for (const id of Old.trash.keys(repository)) yield* each(Old.trash.file(repository, id), trash(repository, id))
      yield* attempt(() => tidy(repository)).pipe(logged("Could not delete the folders of an earlier release"))
    }),
  )
}

/** Migrates only what is read outside any operation: records, ports, pins and preparations. That needs no git. */
export function worktrees(repository: Repository.Info): Effect.Effect<void, LifecycleError> {
  return ifNeeded(repository, Effect.void)
}

function ifNeeded<R>(
  repository: Repository.Info,
  more: Effect.Effect<void, LifecycleError, R>,
): Effect.Effect<void, LifecycleError, R> {
  const needed = attempt(() => Paths.list(repository.state).some((name) => folders.has(name)))
  const steps = Running.refuse(repository).pipe(
    Effect.andThen(
      attempt(() => Worktrees.move(repository)).pipe(
        explain((message) => `Could not migrate what an earlier release stored in ${repository.state}: ${message}`),
      ),
    ),
    Effect.andThen(more),
    Lease.exclusive(repository, "migration"),
  )
  // The first thing asked of a new release may be to remove a worktree from a full disk.
  const room = Effect.ignore(attempt(() => Headroom.release(repository)))
  return Effect.flatMap(needed, (yes) => (yes ? Effect.andThen(room, steps) : Effect.void))
}

const trash = Effect.fnUntraced(function* (repository: Repository.Info, id: string): Host.Steps {
  const note = yield* Old.trash.read(repository, id)
  const folder = note && Old.beside(note.directory, "trash", id)
  // Its disk may not be mounted.
  if (!folder || Old.intents.has(repository, id) || !Paths.exists(path.dirname(folder))) return
  yield* destroy(folder)
  yield* Old.trash.remove(repository, id)
})

function tidy(repository: Repository.Info): void {
  for (const folder of [...kept, "worktrees"])
    for (const name of Paths.list(Old.at(repository, folder)).filter((item) => item.endsWith(".tmp")))
      rmSync(Old.at(repository, folder, name), { force: true })
  for (const folder of kept) Result.try(() => rmdirSync(Old.at(repository, folder)))
  // The trash is in a folder that stays, so `locks` stands for it.
  const waiting = Old.trash.keys(repository).length > 0
  for (const folder of spent.filter((name) => name !== "locks" || !waiting))
    rmSync(Old.at(repository, folder), { recursive: true, force: true })
}
