export * as Remove from "./remove.js"

import { Clock, Effect, type Scope } from "effect"
import { rename, rmdir } from "node:fs/promises"
import path from "node:path"
import { attempt, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import type { Repository } from "../git/repository.js"
import { Hook } from "../hook.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import { Save } from "../snapshot/save.js"
import { Snapshots } from "../snapshot/snapshots.js"
import type { Work } from "../snapshot/work.js"
import { Journal } from "../state/journal.js"
import { Lock } from "../state/lock.js"
import { Owner } from "../state/owner.js"
import { Record } from "../state/record.js"
import { Trash } from "../state/trash.js"
import { Paths } from "../system/paths.js"
import { Guard } from "./guard.js"

export interface Input {
  readonly directory: string
  readonly force: boolean
  /** Retention saves uncommitted changes without force, so a running session or a failed hook still stops it. */
  readonly reason?: "removed" | "retention"
  /** The caller's own refusals, which are made each time that the guard's are. */
  readonly veto?: Host.Step
}

/** Removes a worktree, or clears the leftover of one. If it fails, the worktree is whole. */
export const run = Effect.fn("Worktree.remove")(function* (input: Input): Host.Steps<void, Scope.Scope> {
  const host = yield* Host.Service
  const { force, reason = "removed" } = input
  const claim = yield* Target.claim(input.directory)
  if (claim.kind === "removedMeanwhile") return
  const { target } = claim
  const check = (saveChanges: boolean): Host.Step =>
    Effect.andThen(
      input.veto ?? Effect.void,
      Guard.check(target.directory, { operation: "remove", force, saveChanges }),
    )
  yield* check(reason === "retention")
  if (Target.state(target) !== "live") return yield* prune(target)
  if (target.foreign && !host.strategies.has(target.strategy))
    return yield* refuse(
      "strategy",
      `Worktree strategy unavailable: ${target.strategy}. ${target.directory} was left as it is.`,
    )

  const payload = yield* Target.payload(yield* Target.describe(target))
  const hooks = yield* Hook.run("remove.before", { ...payload, force }, { force })
  // Hooks take time, in which a session may have started.
  if (hooks === "ran") yield* check(true)
  yield* stop(target, force)
  yield* discard(target, { reason, force, lastCheck: check(true) })
}, Effect.scoped)

/** Clears the row, git's entry and the record of a worktree whose files are gone. The caller has its lock. */
export const prune = Effect.fn("Worktree.prune")(function* (target: Target.Info): Host.Steps<void, Scope.Scope> {
  yield* stop(target, true)
  yield* discard(target, { reason: "pruned", force: true })
}, Effect.scoped)

/** Stops what works in a worktree, and lets nothing start there until the scope closes. */
export const stop = Effect.fnUntraced(function* (target: Target.Info, force: boolean): Host.Steps<void, Scope.Scope> {
  const host = yield* Host.Service
  if (force) yield* host.sessions.interrupt(target.directory)
  yield* host.evict(target.directory, force)
  // Git's own file watcher holds the directory open too.
  const gitdir = target.entry?.gitdir
  if (gitdir && Paths.exists(path.join(gitdir, "fsmonitor--daemon")))
    yield* Git.run(gitdir, Git.at(gitdir, ["fsmonitor--daemon", "stop"])).pipe(Effect.ignore)
  yield* Hook.run("remove.evicted", { ...(yield* Target.payload(yield* Target.describe(target))), force }, { force })
})

interface Discard {
  readonly reason: Journal.Remove["reason"]
  readonly force: boolean
  readonly needsSnapshot?: (work: Work.Info) => boolean
  /** Runs just before the directory goes. */
  readonly lastCheck?: Host.Step
}

/** Saves a stopped worktree's work, takes its directory away, and forgets it. */
export const discard = Effect.fnUntraced(function* (target: Target.Info, options: Discard): Host.Steps {
  const { repository, entry } = target
  const id = Journal.id(yield* Clock.currentTimeMillis)
  const record = yield* Target.describe(target)
  const begun = { id, owner: yield* Owner.of(repository), operation: "remove", record, reason: options.reason } as const
  yield* Journal.store.write(repository, id, { ...begun, step: "snapshot", snapshot: null })
  const intent = yield* Effect.gen(function* () {
    const snapshot = entry
      ? yield* Save.ifNeeded({ repository, id, entry, record }, "remove", options.needsSnapshot)
      : null
    yield* options.lastCheck ?? Effect.void
    const taking = { ...begun, step: "take", snapshot } as const
    yield* Journal.store.write(repository, id, taking)
    yield* take(target, taking, options.force)
    return taking
  }).pipe(Effect.onError(() => abandon(target, id).pipe(logged("Could not tidy up after a failed removal"))))
  yield* finish(repository, intent)
})

/** The steps after the directory has gone. Each can run twice, so recovery runs them all. */
export const finish = Effect.fnUntraced(function* (repository: Repository.Info, intent: Journal.Remove): Host.Steps {
  const host = yield* Host.Service
  const { record, reason, snapshot } = intent
  yield* clearEntry(repository, intent)
  const keptBranch = yield* dropBranch(repository, record)
  yield* host.inventory.drop(record.directory)
  yield* Record.store.remove(repository, record.slug)
  if (reason !== "rollback")
    yield* host.publish("removed", {
      ...(yield* Target.payload(record)),
      reason,
      snapshot,
      ...(keptBranch && { keptBranch }),
    })
  yield* Journal.store.remove(repository, intent.id)
  yield* Effect.forkDetach(Trash.empty(repository))
})

/** Deletes the branch that was made with the worktree, if nothing is lost by that. Returns its name if it stays. */
const dropBranch = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { ownBranch, branch }: Record.Info,
): Effect.fn.Return<string | undefined> {
  if (ownBranch === null || ownBranch !== branch) return undefined
  const outcome = yield* Branch.deleteIfMerged(repository, ownBranch).pipe(
    Lock.exclusive(repository, "entries"),
    Effect.catch((error) => Effect.as(Effect.logWarning(error.message), "kept")),
  )
  if (outcome === "gone") return undefined
  yield* Effect.logInfo(`Kept the branch ${ownBranch}. Delete it with git when you no longer need its commits.`)
  return ownBranch
})

const take = Effect.fnUntraced(function* (target: Target.Info, intent: Journal.Remove, force: boolean): Host.Steps {
  const host = yield* Host.Service
  const { repository, directory } = target
  if (!Paths.exists(directory)) return
  // `rmdir` takes only an empty directory, so a file that has just appeared is safe.
  if (intent.reason === "pruned") return yield* attempt(() => rmdir(directory))
  const strategy = host.strategies.get(target.strategy)
  // Retention has saved the changes that the strategy would refuse to lose.
  if (strategy)
    return yield* strategy.remove({ directory, force: force || (intent.reason === "retention" && !!target.entry) })
  yield* Trash.take(repository, intent.id, directory).pipe(
    Effect.flatMap((trash) =>
      clearEntry(repository, intent).pipe(Effect.tapError(() => attempt(() => rename(trash, directory)))),
    ),
    explain(
      (message) =>
        `Could not take ${directory} away: ${message}. The worktree is whole. ` +
        "Close what is using it, or correct the permissions, and try again.",
    ),
  )
})

const clearEntry = Effect.fnUntraced(function* (repository: Repository.Info, intent: Journal.Remove): Host.Steps {
  const id = intent.record.entry?.replace(/@\d+$/, "")
  const entry = id === undefined ? undefined : Entry.read(path.join(repository.common, "worktrees", id))
  if (entry?.identity !== intent.record.entry || Entry.isLive(entry)) return
  yield* Trash.takeEntry(repository, intent.id, entry.gitdir).pipe(Lock.exclusive(repository, "entries"))
})

const abandon = Effect.fnUntraced(function* (target: Target.Info, id: string): Host.Steps {
  // If the directory could not be put back, the intent keeps its trash until recovery finishes the removal.
  if (Trash.holds(target.repository, id, target.directory)) return
  yield* Journal.store.remove(target.repository, id)
  // Another plugin's strategy may have deleted some files before it failed.
  if (!target.foreign) yield* Snapshots.discard(target.repository, id)
})
