export * as Remove from "./remove.js"

import { Clock, Effect, Fiber, type Scope } from "effect"
import path from "node:path"
import type { Events } from "../../schema/payload.js"
import { attempt, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import type { Repository } from "../git/repository.js"
import { Submodule } from "../git/submodule.js"
import { Eviction } from "../process/eviction.js"
import { Hook } from "./hook.js"
import { Host } from "../host.js"
import { Evidence } from "../inventory/evidence.js"
import { Merged } from "../inventory/merged.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Folder } from "../snapshot/folder.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Gone } from "../store/gone.js"
import { Headroom } from "../store/headroom.js"
import { Jobs } from "../store/jobs.js"
import { Journal } from "../store/journal.js"
import { Lock } from "../store/lock.js"
import { Owner } from "../store/owner.js"
import { Record } from "../store/record.js"
import { Trash } from "../store/trash.js"
import { Paths } from "../system/paths.js"
import { Guard } from "./guard.js"
import { Combine } from "./landing/combine.js"
import { Take } from "./remove/take.js"

export interface Input {
  readonly directory: string
  readonly force: boolean
  /** Retention saves uncommitted changes without force, so a running session or a failed hook still stops it. */
  readonly reason?: "removed" | "retention"
  /** The commit that it was at when its work landed. The uncommitted changes landed too, and are no reason to refuse. */
  readonly landed?: string | undefined
  /** The caller's own refusals, which are made each time that the guard's are. */
  readonly veto?: Host.Step
}

/** Removes a worktree, or clears the leftover of one. If it fails, the worktree is whole. Returns the event, unless somebody else's removal has published it. */
export const run = Effect.fn("Worktree.remove")(function* (
  input: Input,
): Host.Steps<Events["removed"] | undefined, Scope.Scope> {
  const claim = yield* Lookup.claim(input.directory)
  return claim.kind === "claimed" ? yield* claimed(claim.target, input) : undefined
}, Effect.scoped)

/** The same for a caller that has the worktree's lock. */
export const claimed = Effect.fnUntraced(function* (
  target: Target.Info,
  input: Omit<Input, "directory">,
): Host.Steps<Events["removed"] | undefined, Scope.Scope> {
  const host = yield* Host.Service
  const { force, reason = "removed" } = input
  const check = (saveChanges: boolean): Host.Step =>
    Effect.andThen(
      input.veto ?? Effect.void,
      Guard.check(target.directory, { operation: "remove", force, saveChanges }),
    )
  yield* check(reason === "retention" || input.landed !== undefined)
  if (Target.state(target) !== "live") {
    const evidence = yield* prune(target)
    if (evidence.kind === "gone") return evidence.event
    const why =
      evidence.kind === "moved" ? `it has been moved to ${evidence.to}, and is listed there now` : evidence.why
    return yield* refuse("missing", `Cannot remove ${target.directory}: ${why}. Nothing was deleted.`)
  }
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
  yield* check(true)
  return yield* discard(target, reason, force, input.landed)
}, Effect.scoped)

/** Forgets a worktree that is not at its path if it is gone, and follows it if it has moved. The caller has its lock. */
export const prune = Effect.fn("Worktree.prune")(function* (
  target: Target.Info,
): Host.Steps<Evidence.Info & { readonly event?: Events["removed"] | undefined }, Scope.Scope> {
  const host = yield* Host.Service
  const { repository, directory, entry } = target
  // Another host on this repository has removed it, and published that.
  const announced = !entry && !target.record && Gone.announced(repository, directory)
  const evidence: Evidence.Info = announced ? { kind: "gone" } : yield* Evidence.of(target)
  if (evidence.kind === "gone" && !announced) {
    yield* stop(target, true)
    return { ...evidence, event: yield* discard(target, "pruned", true) }
  }
  // If two servers have it loaded, this lets the other one prune it.
  yield* host.sessions.interrupt(directory)
  yield* Jobs.stopAll(repository, target.slug)
  yield* host.evict(directory, true)
  if (evidence.kind === "unsure") return evidence
  yield* Eviction.clear(directory)
  if (evidence.kind === "moved" && entry) {
    yield* attempt(() => Entry.point(entry.gitdir, evidence.to))
    const moved = { ...target, directory: evidence.to, entry: { ...entry, directory: evidence.to } }
    yield* Submodule.follow(entry, moved.entry).pipe(logged(`Could not reconnect the submodules of ${evidence.to}`))
    yield* Target.remember(repository, yield* Target.describe(moved))
    yield* host.inventory.add(moved)
    yield* Effect.logInfo(`${directory} has been moved to ${evidence.to}, and git has been told`)
  }
  yield* host.inventory.drop(directory)
  return evidence
}, Effect.scoped)

/** Stops what works in a worktree, and lets nothing start there until the scope closes. */
export const stop = Effect.fnUntraced(function* (target: Target.Info, force: boolean): Host.Steps<void, Scope.Scope> {
  const host = yield* Host.Service
  if (force) yield* host.sessions.interrupt(target.directory)
  yield* Jobs.stopAll(target.repository, target.slug)
  yield* host.evict(target.directory, force)
  // Git's own file watcher holds the directory open too.
  const gitdir = target.entry?.gitdir
  if (gitdir && Paths.exists(path.join(gitdir, "fsmonitor--daemon")))
    yield* Git.run(gitdir, Git.at(gitdir, ["fsmonitor--daemon", "stop"])).pipe(Effect.ignore)
  yield* Hook.run("remove.evicted", { ...(yield* Target.payload(yield* Target.describe(target))), force }, { force })
})

/** Takes a stopped worktree's directory away, saves its work, and forgets it. */
export const discard = Effect.fnUntraced(function* (
  target: Target.Info,
  reason: Journal.Remove["reason"],
  force: boolean,
  landed?: string,
): Host.Steps<Events["removed"] | undefined> {
  const { repository, entry } = target
  const strategy = (yield* Host.Service).strategies.get(target.strategy)
  const disk = yield* attempt(() => Headroom.release(repository))
  const id = Journal.id(yield* Clock.currentTimeMillis)
  const record = yield* Target.describe(target)
  const superseded = entry && (yield* Effect.orElseSucceed(isSuperseded(repository, record, landed), () => false))
  const begun = { id, owner: yield* Owner.of(repository), operation: "remove", record, reason, superseded } as const
  const input = { repository, id, record, entry, begun }
  const intent = yield* reason === "pruned"
    ? Take.leftover(input)
    : strategy
      ? // The changes that the strategy would refuse to lose are saved.
        Take.byStrategy(input, strategy, force || ((reason === "retention" || !!landed) && !!entry))
      : Take.directory(input)
  const { sweep, event } = yield* finish(repository, intent)
  if (disk === "full")
    yield* Fiber.join(sweep).pipe(Effect.andThen(Trash.empty(repository)), Effect.andThen(Headroom.keep(repository)))
  // Most snapshots on another file system reach the repository's within this time.
  else if (intent.snapshot && Paths.exists(Folder.beside(input)))
    yield* Effect.timeoutOption(Fiber.await(sweep), "2 seconds")
  return event
})

/** The steps after the directory has gone. Each can run twice, so recovery runs them all. */
export const finish = Effect.fnUntraced(function* (
  repository: Repository.Info,
  intent: Journal.Remove,
): Host.Steps<{ readonly event: Events["removed"] | undefined; readonly sweep: Fiber.Fiber<void> }> {
  const host = yield* Host.Service
  const { record, reason, snapshot } = intent
  yield* Gone.announce(repository, record.directory).pipe(logged("Could not note a removal for other servers"))
  yield* Take.clearEntry(repository, intent)
  const keptBranch = yield* dropBranch(repository, intent)
  yield* host.inventory.drop(record.directory)
  yield* Record.store.remove(repository, record.slug)
  yield* Combine.store.remove(repository, record.slug)
  const payload = { ...(yield* Target.payload(record)), snapshot, ...(keptBranch && { keptBranch }) }
  const event = reason === "rollback" ? undefined : { ...payload, reason }
  if (event) yield* host.publish("removed", event)
  yield* Journal.store.remove(repository, intent.id)
  return { event, sweep: yield* Snapshots.sweepLater({ repository, ...intent }) }
})

/** Whether the worktree's own branch was rebased or squashed onto its base, so that no other branch has its commits. */
const isSuperseded = Effect.fnUntraced(function* (
  repository: Repository.Info,
  record: Record.Info,
  landed: string | undefined,
): Host.Steps<boolean> {
  const { ownBranch, branch, head } = record
  if (
    ownBranch === null ||
    ownBranch !== branch ||
    head === null ||
    (yield* Branch.heldElsewhere(repository, branch, head))
  )
    return false
  if (head === landed) return true
  for (const tip of yield* Merged.tips(repository, yield* Merged.base(repository, record)))
    if (yield* Merged.rewritten(repository, head, tip)) return true
  return false
})

/** Deletes the branch that was made with the worktree, if nothing is lost by that. Returns its name if it stays. */
const dropBranch = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { record: { ownBranch, branch, head }, superseded, snapshot }: Journal.Remove,
): Effect.fn.Return<string | undefined> {
  if (ownBranch === null || ownBranch !== branch) return undefined
  const outcome = yield* Branch.deleteIfMerged(repository, ownBranch, superseded && snapshot ? head : null).pipe(
    Lock.exclusive(repository, "entries"),
    Effect.catch((error) => Effect.as(Effect.logWarning(error.message), "kept")),
  )
  if (outcome === "gone") return undefined
  yield* Effect.logInfo(`Kept the branch ${ownBranch}. Delete it with git when you no longer need its commits.`)
  return ownBranch
})
