export * as Recover from "./recover.js"

import { Effect, type Scope } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import type { Folder } from "../snapshot/folder.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Journal } from "../store/journal.js"
import { Lock } from "../store/lock.js"
import { Owner } from "../store/owner.js"
import { Trash } from "../store/trash.js"
import { Paths } from "../system/paths.js"
import { Create } from "./create.js"
import { Rollback } from "./create/rollback.js"
import { Guard } from "./guard.js"
import { Handoff } from "./handoff.js"
import { Land } from "./land.js"
import { Attempt } from "./landing/attempt.js"
import { Remove } from "./remove.js"
import { Take } from "./remove/take.js"
import { Reset } from "./reset.js"
import { Update } from "./update.js"

/** Runs an operation on a host, after settling any that a crash cut short. */
export function before<A>(host: Host.Interface, operation: Host.Step<A>): Effect.Effect<A, LifecycleError> {
  return all().pipe(Effect.andThen(operation), Effect.provideService(Host.Service, host), explain())
}

/** Finishes or rolls back every operation whose server has ended, and publishes the events that were owed. */
const all = Effect.fnUntraced(function* (): Host.Steps {
  const host = yield* Host.Service
  if (host.caller.hooks.length > 0) return
  for (const repository of yield* Repository.all()) {
    // Files that were taken go back first. A rollback is itself a removal, and is settled before the create that it undoes.
    const rank = ({ operation, step }: Journal.Info): number => (step === "sort" ? 0 : operation === "remove" ? 1 : 2)
    const intents = (yield* Journal.store.all(repository)).toSorted((left, right) => rank(left) - rank(right))
    for (const intent of intents)
      yield* settle(repository, intent).pipe(
        Effect.scoped,
        logged(`Could not settle the interrupted ${intent.operation} of ${intent.record.directory}`),
      )
  }
})

const settle = Effect.fn("Worktree.recover")(function* (
  repository: Repository.Info,
  seen: Journal.Info,
): Host.Steps<void, Scope.Scope> {
  // A live operation has its lock. If its server is dead and the lock is taken, another caller is settling it.
  if (Owner.dead(repository, seen.owner)) yield* Lock.worktree(repository, seen.record.directory)
  else if (Lock.heldByOldRelease(repository, seen.record.directory)) return
  else if ((yield* Lock.takeWorktree(repository, seen.record.directory)) === "inUse") return
  const intent = yield* Journal.store.read(repository, seen.id)
  if (!intent) return
  yield* Effect.logInfo(`Settling the interrupted ${intent.operation} of ${intent.record.directory}`)
  if (intent.operation === "create") return yield* create(repository, intent)
  const key = { repository, ...intent }
  if (intent.operation !== "remove" && intent.operation !== "reset")
    return yield* landing(key, intent).pipe(Effect.ensuring(Attempt.end(key)))
  if (intent.step === "snapshot") yield* Snapshots.drop(key)
  if (intent.operation === "remove") return yield* remove(repository, intent)
  if (intent.step === "sort") return yield* Reset.undo(key)
  yield* reset(intent).pipe(Effect.ensuring(Reset.end(key)))
})

function landing(key: Folder.Key, intent: Journal.Landing): Host.Step {
  if (intent.step === "combine") return Effect.void
  if (intent.operation === "update") return Effect.asVoid(Update.move(key, intent, true))
  return (intent.operation === "land" ? Land.resume : Handoff.resume)(key, intent)
}

function create(repository: Repository.Info, intent: Journal.Create): Host.Step {
  if (intent.step === "announce" && Paths.exists(intent.record.directory))
    return Effect.asVoid(Create.announce(repository, intent))
  return Rollback.create(repository, intent.id)
}

/** Until all was saved, the worktree is made whole again. From then on, the removal is finished. */
const remove = Effect.fnUntraced(function* (repository: Repository.Info, intent: Journal.Remove): Host.Steps {
  const { id, step, record } = intent
  const key = { repository, id, record }
  // A removal that failed at its last step had begun to put the directory back.
  const back =
    step === "taken" &&
    Entry.list(repository.common).some((entry) => entry.identity === record.entry && Entry.isLive(entry))
  if (step === "sort" || back) return yield* Take.undo(key)
  const missing = !Paths.exists(record.directory) && Paths.exists(path.dirname(record.directory))
  if (step === "taken" || (step === "take" && (missing || Trash.holds(repository, id, record.directory))))
    return yield* Effect.asVoid(Remove.finish(repository, intent))
  yield* Journal.store.remove(repository, id)
  yield* Snapshots.sweepLater(key)
})

const reset = Effect.fnUntraced(function* (intent: Journal.Reset): Host.Steps {
  const target = yield* Target.find(intent.record.directory)
  const entry = target?.entry
  if (intent.step === "snapshot" || !target || entry?.identity !== intent.record.entry) return
  if (intent.step === "announce") return yield* Effect.asVoid(Reset.announce(target, intent))

  const record = yield* Target.describe(target)
  if (
    ![intent.record.branch, intent.detach ? null : undefined].includes(record.branch) ||
    ![intent.record.head, intent.commit].includes(record.head)
  )
    return yield* Effect.logWarning(
      `${target.directory} has moved on since its reset was cut short, and is left as it is`,
    )
  yield* Guard.check(target.directory, { operation: "reset", force: false, saveChanges: true })
  for (const name of ["index.lock", "HEAD.lock"])
    yield* attempt(() => rm(path.join(entry.gitdir, name), { force: true }))
  // Somebody may have worked here since the crash.
  yield* Reset.wipe(target, entry, intent, intent)
})
