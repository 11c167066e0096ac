export * as Refresh from "./refresh.js"

import { Clock, Effect, type Scope } from "effect"
import { isDeepStrictEqual } from "node:util"
import { attempt } from "../error.js"
import { Branch } from "../git/branch.js"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Health } from "../snapshot/health.js"
import { Expiry } from "../snapshot/expiry.js"
import { Claims } from "../store/claims.js"
import { Gone } from "../store/gone.js"
import { Headroom } from "../store/headroom.js"
import { Janitor } from "../store/janitor.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import { Record } from "../store/record.js"
import { Requests } from "../store/requests.js"
import { Trash } from "../store/trash.js"
import { Paths } from "../system/paths.js"
import { Sweep } from "../transaction/sweep.js"
import { Spare } from "./create/spare.js"
import { Remove } from "./remove.js"

/**
 * Prunes leftovers and brings the records up to date. `discover` is the host's own part: it adds rows for the
 * worktrees it finds, and drops the rows of missing directories.
 */
export const run = Effect.fn("Worktree.refresh")(function* (discover: Host.Step): Host.Steps {
  yield* prune()
  yield* discover
  yield* remember()
  yield* Janitor.soon(tidy())
})

/** Forgets the worktrees that were deleted from outside, and saves what git still has of each as a snapshot. */
export const prune = Effect.fnUntraced(function* (): Host.Steps {
  const host = yield* Host.Service
  // A worktree that OpenCode never listed is a bystander, and its entry is git's business.
  for (const target of (yield* Target.scan()).filter((item) => item.listed || item.record))
    yield* Effect.gen(function* () {
      const state = Target.state(target)
      const before = target.record?.directory
      if (state === "leftover")
        yield* whenFree(target, (now) => (Target.state(now) === "leftover" ? Remove.prune(now) : Effect.void))
      if (state === "orphan")
        yield* Effect.logWarning(`${target.directory} holds files but git no longer knows it, so it is left as it is`)
      if (state === "live" && before && !Paths.exists(before)) yield* Effect.scoped(host.evict(before, false))
    }).pipe(logged(`Could not refresh ${target.directory}`))
})

/** The rows that are missing for git's worktrees, leaving out those that an operation is at work on. */
export const unlisted = Effect.fnUntraced(function* (): Host.Steps<readonly Target.Info[]> {
  const rows = yield* (yield* Host.Service).inventory.list
  const listed = new Set(
    rows.flatMap(({ directory, strategy }) => (strategy === undefined ? [] : Paths.key(directory))),
  )
  const all = (yield* Repository.all(rows)).flatMap(({ common }) => Entry.checkouts(common))
  // As a rule none is missing, which is far quicker to see than a scan.
  if (all.every((directory) => listed.has(Paths.key(directory)))) return []
  const targets = (yield* Target.scan(rows)).filter((target) => !target.listed && target.entry)
  const free = (target: Target.Info): boolean => !Claims.unsettled(target.repository).has(Paths.key(target.directory))
  return targets.filter((target) => free(target) && Target.state(target) === "live")
})

/** Gives the host's rows what was created and removed while it was not running. */
export const catchUp = Effect.fnUntraced(function* (): Host.Steps {
  const { inventory, primary } = yield* Host.Service
  const repository = yield* Repository.open(primary)
  for (const { directory, record } of yield* unlisted())
    if (record?.managed) yield* inventory.add({ directory, strategy: record.strategy })
  for (const { directory } of yield* inventory.list)
    if (Gone.announced(repository, directory) && !Paths.exists(directory)) yield* inventory.drop(directory)
})

/** Notes each listed worktree's place and branch, so that they are known if it disappears. */
export const remember = Effect.fnUntraced(function* (): Host.Steps {
  const targets = (yield* Target.scan()).filter((target) => target.listed || target.record)
  for (const [repository, group] of Map.groupBy(targets, (target) => target.repository)) {
    const heads = yield* Branch.heads(repository.checkout)
    for (const target of group)
      yield* Effect.gen(function* () {
        const { entry } = target
        if (entry && target.record?.entry === entry.identity) yield* Effect.ignore(attempt(() => Entry.stamp(entry)))
        const head = heads.get(Paths.key(target.directory))
        if (isDeepStrictEqual(target.record, yield* Target.describe(target, head))) return
        if ((yield* Claims.take(repository, target.directory)) !== "taken" || Target.state(target) !== "live") return
        // An operation may have written the record since the scan.
        if (!isDeepStrictEqual(target.record, yield* Record.store.read(repository, target.slug))) return
        yield* Target.remember(repository, yield* Target.describe(target, head))
      }).pipe(Effect.scoped, logged(`Could not update the record of ${target.directory}`))
  }
})

/** Finishes the background work that was left from earlier, and deletes what has expired. */
export function tidy(): Effect.Effect<void, never, Host.Service> {
  const each = (step: (repository: Repository.Info) => Host.Step): Host.Step =>
    Effect.flatMap(Repository.all(), (repositories) => Effect.forEach(repositories, step, { discard: true }))
  const steps = [
    each(Health.check),
    each((repository) =>
      Effect.forEach(Journal.ids(repository, "operations"), (id) => Sweep.run({ repository, id }), { discard: true }),
    ),
    each(Expiry.run),
    each((repository) =>
      Effect.map(Clock.currentTimeMillis, (now) => Gone.forget(repository, now - Expiry.HISTORY_MILLIS)),
    ),
    each((repository) => attempt(() => Lease.tidy(repository))),
    each((repository) => attempt(() => Requests.tidy(repository))),
    each(Trash.empty),
    each(Headroom.keep),
    Spare.keep(),
  ]
  return Effect.forEach(steps, logged("Could not tidy up"), { discard: true })
}

/** Refresh never waits for an operation, which may be waiting for it in a hook. */
const whenFree = Effect.fnUntraced(function* (
  target: Target.Info,
  step: (target: Target.Info) => Host.Step,
): Host.Steps<void, Scope.Scope> {
  if ((yield* Claims.take(target.repository, target.directory)) !== "taken") return
  const now = yield* Target.find(target.directory)
  // Pruning an earlier leftover drops every dead row, which may have been all that was known of this one.
  if (now || !(target.record || target.entry)) yield* step(now ?? target)
}, Effect.scoped)
