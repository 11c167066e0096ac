export * as Remove from "./remove.js"

import { Effect, Fiber, type Scope } from "effect"
import path from "node:path"
import type { Events } from "../../schema/payload.js"
import { attempt, refuse } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { DatedIndex } from "../git/dated-index.js"
import { Entry } from "../git/entry.js"
import { Submodule } from "../git/submodule.js"
import { Host } from "../host.js"
import { Evidence } from "../inventory/evidence.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { Eviction } from "../process/eviction.js"
import { explain, logged } from "../report.js"
import { Gone } from "../store/gone.js"
import { Headroom } from "../store/headroom.js"
import { Janitor } from "../store/janitor.js"
import { Jobs } from "../store/jobs.js"
import type { Journal } from "../store/journal.js"
import { Paths } from "../system/paths.js"
import { Hook } from "../transaction/hook.js"
import { Sweep } from "../transaction/sweep.js"
import { Transaction } from "../transaction/transaction.js"
import { Shield } from "../work/shield.js"
import { Guard } from "./guard.js"
import { Take } from "./remove/take.js"

// A removal refuses, runs the hooks, stops all that works in the worktree, and only then takes it. Each of those takes
// time, in which a session may start, so the guard is asked again after each.

export interface Input {
  readonly directory: string
  readonly force: boolean
  /** Saves uncommitted changes without force, so a running session or a failed hook still stops it. A `reason` does too. */
  readonly save?: boolean | undefined
  readonly reason?: "retention" | "landed" | "undone"
  /** The operation that it is a part of. */
  readonly parent?: Journal.Info
  /** The caller's own refusals, which are made each time that the guard's are. */
  readonly veto?: (tx: Transaction.Info) => Host.Step
}

export type Removed = Events["removed"] & { readonly operation: string; readonly notes?: string[] }

const TORN_DOWN = "`teardown` has run, so prepare the worktree again before you go on working there."

/** Removes a worktree, or clears the leftover of one. Undefined if somebody else's removal came first. */
export const run = Effect.fn("Worktree.remove")(function* (input: Input): Host.Steps<Removed | undefined> {
  const found = yield* Lookup.resolve(input.directory)
  const { repository } = found
  const disk = yield* attempt(() => Headroom.release(repository))
  const { value, notes } = yield* Transaction.run(
    { kind: "remove", repository, parent: input.parent },
    Effect.fnUntraced(function* (tx) {
      const target = yield* Lookup.claim(found)
      return { journal: tx.journal, event: target && (yield* remove(tx, target, input)) }
    }),
  )
  const { journal, event } = value
  // The hosts' own routes have no place for these in their answers.
  for (const note of notes) yield* Effect.logWarning(note)
  // Whoever removes a worktree from a full disk is waiting for the room.
  if (disk === "full") yield* Janitor.idle
  // Most snapshots on another file system reach the repository's within this time.
  else if (event?.snapshot && journal.sides.length > 0)
    yield* Effect.timeoutOption(Fiber.join(yield* Janitor.soon(Sweep.run(journal))), "2 seconds")
  return event && { ...event, operation: journal.id, ...(notes.length > 0 && { notes: [...notes] }) }
})

/** Forgets a worktree that is not at its path if it is gone, and follows it if it has moved. The caller has claimed it. */
export function prune(target: Target.Info): Host.Step {
  return Effect.asVoid(Transaction.run({ kind: "prune", repository: target.repository }, (tx) => leftover(tx, target)))
}

/** Runs `remove.before`. The snapshot comes after it, so the changes that it discards are put back. */
export const tearDown = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  force: boolean,
): Host.Steps<Hook.Outcome> {
  const payload = yield* Target.payload(yield* Target.describe(target))
  const hooks = Hook.run("remove.before", { ...payload, force }, { force })
  if (!target.entry || !(yield* Hook.users("remove.before"))) return yield* hooks
  return yield* Shield.around(
    target,
    { command: "teardown", ignored: true, back: "gone", anyway: force, say: (note) => tx.notes.push(note) },
    hooks,
  )
})

/** Stops what works in a worktree, and lets nothing start there until the scope closes. */
export const stop = Effect.fnUntraced(function* (target: Target.Info, force: boolean): Host.Steps<void, Scope.Scope> {
  const host = yield* Host.Service
  if (force) yield* host.sessions.interrupt(target.directory)
  yield* Jobs.stopAll(target.repository, target.slug)
  yield* host.evict(target.directory, force)
  // Git's own file watcher holds the directory open too.
  const gitdir = target.entry?.gitdir
  if (gitdir && Paths.exists(path.join(gitdir, "fsmonitor--daemon")))
    yield* Effect.ignore(new Checkout(gitdir).git(["fsmonitor--daemon", "stop"]))
  yield* Hook.run("remove.evicted", { ...(yield* Target.payload(yield* Target.describe(target))), force }, { force })
})

const remove = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  { force, save = false, reason, veto }: Input,
): Host.Steps<Events["removed"] | undefined, Scope.Scope> {
  const { directory } = target
  tx.about(directory)
  const check = (saveChanges: boolean): ReturnType<typeof Guard.check> =>
    Effect.andThen(veto?.(tx) ?? Effect.void, Guard.check(directory, { operation: "remove", force, saveChanges }))
  const saving = save || reason !== undefined
  const dated =
    target.entry && !force && !saving ? yield* DatedIndex.make(target.entry.gitdir, () => tx.temp()) : undefined
  const verified = (yield* check(saving))?.asIndexed ? dated : undefined
  if (Target.state(target) !== "live") {
    const evidence = yield* leftover(tx, target)
    if (evidence.kind === "gone") return evidence.event
    const why =
      evidence.kind === "moved" ? `it has been moved to ${evidence.to}, and is listed there now` : evidence.why
    return yield* refuse("missing", `Cannot remove ${directory}: ${why}. Nothing was deleted.`)
  }
  const host = yield* Host.Service
  if (host.needs) yield* host.needs(directory)
  if (target.foreign && !host.strategies.has(target.strategy))
    return yield* refuse(
      "strategy",
      `Worktree strategy unavailable: ${target.strategy}. ${directory} was left as it is.`,
    )

  tx.say("running the hooks")
  const ran = (yield* tx.wait(tearDown(tx, target, force))) === "ran"
  const tornDown = ran && host.options.teardown.length > 0 && !target.record?.untrusted
  return yield* Effect.gen(function* () {
    if (ran) yield* check(true)
    yield* stop(target, force)
    yield* check(true)
    return yield* Take.run(tx, target, reason ?? "removed", force || (save && !!target.entry), verified)
  }).pipe(explain((message) => (tornDown ? `${message} ${TORN_DOWN}` : message)))
})

const leftover = Effect.fn("Worktree.prune")(function* (
  tx: Transaction.Info,
  target: Target.Info,
): Host.Steps<Evidence.Info & { readonly event?: Events["removed"] | undefined }, Scope.Scope> {
  const host = yield* Host.Service
  const { repository, directory, entry } = target
  // Another host on this repository has removed it, and published that.
  const announced = !entry && !target.record && Gone.announced(repository, directory)
  const evidence: Evidence.Info = announced ? { kind: "gone" } : yield* Evidence.of(target)
  if (evidence.kind === "gone" && !announced) {
    yield* stop(target, true)
    return { ...evidence, event: yield* Take.run(tx, target, "pruned", true) }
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
})
