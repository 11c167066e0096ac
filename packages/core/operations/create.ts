export * as Create from "./create.js"

import { Clock, Effect, Fiber, type Scope } from "effect"
import type { Worktree } from "../../schema/payload.js"
import type { LifecycleError } from "../error.js"
import { Entry } from "../git/entry.js"
import type { Repository } from "../git/repository.js"
import { Hook } from "../hook.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import { Journal } from "../state/journal.js"
import { Lock } from "../state/lock.js"
import { Owner } from "../state/owner.js"
import { Record } from "../state/record.js"
import { Paths } from "../system/paths.js"
import { Checkout } from "./create/checkout.js"
import type { Plan } from "./create/plan.js"
import { Reserve } from "./create/reserve.js"
import { Rollback } from "./create/rollback.js"

/** Whether the host stored the row, or its request ended before it could. */
export type Storing = "stored" | "callerLeft"

export interface Options {
  /** Runs once git knows the worktree, before its files are checked out. OpenCode 1 answers its request here. */
  readonly registered?: (worktree: Worktree) => Effect.Effect<void, LifecycleError>
  /** Lets the host store the row in its own way. OpenCode 2 does so in its own create. */
  readonly store?: (worktree: Worktree) => Effect.Effect<Storing>
  /** Fills the worktree from a snapshot in place of a checkout. */
  readonly restore?: {
    readonly snapshot: string
    readonly record: Record.Info
    readonly unpack: (entry: Entry.Info) => Effect.Effect<void, LifecycleError>
  }
}

/** Creates a worktree and publishes `created`. If it fails, it is rolled back. */
export const run = Effect.fn("Worktree.create")(function* (
  plan: Plan.Info,
  options: Options = {},
): Host.Steps<Worktree, Scope.Scope> {
  const host = yield* Host.Service
  const { repository } = plan
  const place = yield* Reserve.place(plan)
  const begun = yield* begin(plan, place, options)
  const save = (step: Journal.Create["step"], record: Record.Info): Host.Step<Journal.Create> =>
    Effect.as(Journal.store.write(repository, begun.id, { ...begun, step, record }), { ...begun, step, record })

  const intent = yield* Effect.gen(function* () {
    // No other strategy can fill a worktree from a snapshot.
    const strategy = options.restore ? undefined : host.strategies.get(plan.strategy)
    const record = strategy
      ? locate(repository, begun.record, yield* Checkout.delegate(strategy, plan, place))
      : yield* checkOut(plan, place, begun, options)
    // An intent whose directory is not locked passes for one that a crash left.
    if (!Paths.same(record.directory, place.directory)) yield* Lock.worktree(repository, record.directory)
    yield* save("setup", record)
    yield* Record.store.write(repository, record.slug, record)
    if (strategy && place.branch) yield* Checkout.attach(record.directory, place.branch)
    const entry = entryOf(repository, record.directory)
    if (entry && !strategy) yield* Checkout.unlock(entry)
    const current = Target.describe({ ...record, repository, entry, record, foreign: !!strategy, listed: false })
    yield* Hook.run("create.after", yield* Target.payload(yield* current))
    // A hook may have switched branches.
    return yield* save("announce", yield* current)
  }).pipe(
    Effect.onError(() => Rollback.create(repository, begun.id).pipe(logged(`Could not roll back ${place.directory}`))),
    explain((message) => `Could not create ${place.directory}. ${message}`),
  )
  return yield* announce(repository, intent, options.store)
}, Effect.scoped)

/** The steps after the worktree is complete. Each can run twice, so recovery runs them all. */
export const announce = Effect.fnUntraced(function* (
  repository: Repository.Info,
  intent: Journal.Create,
  store?: Options["store"],
): Host.Steps<Worktree> {
  const host = yield* Host.Service
  const payload = yield* Target.payload(intent.record)
  const { name, branch, directory } = payload
  yield* Target.remember(repository, intent.record)
  if (!store || (yield* store(payload)) === "callerLeft")
    yield* host.inventory.add({ directory, strategy: intent.record.strategy })
  const restored = intent.restored && { restored: intent.restored }
  yield* host.publish("created", { ...payload, info: { name, branch, directory }, ...restored })
  yield* Journal.store.remove(repository, intent.id)
  return payload
})

const begin = Effect.fnUntraced(function* (
  plan: Plan.Info,
  place: Reserve.Place,
  options: Options,
): Host.Steps<Journal.Create> {
  const now = yield* Clock.currentTimeMillis
  const taken = (slug: string): boolean => Record.store.has(plan.repository, slug)
  const was = options.restore?.record
  const back = was?.directory === place.directory && !taken(was.slug)
  const made = place.branch && !place.branch.commit ? place.branch.name : null
  const base = plan.base === "HEAD" ? (plan.commit ?? null) : plan.base
  const intent: Journal.Create = {
    id: Journal.id(now),
    owner: Owner.self,
    operation: "create",
    step: "checkout",
    restored: options.restore && { snapshot: options.restore.snapshot, directory: options.restore.record.directory },
    record: {
      slug: back ? was.slug : Target.freeSlug(place.directory, taken),
      directory: place.directory,
      former: null,
      entry: null,
      strategy: plan.strategy,
      branch: place.branch?.name ?? null,
      head: place.branch?.commit ?? plan.commit ?? null,
      ownBranch: made ?? (was?.ownBranch === place.branch?.name ? (was?.ownBranch ?? null) : null),
      managed: true,
      source: plan.source,
      // A branch that exists is attached where it is, whatever the base.
      base: place.branch?.commit ? (was?.base ?? null) : base,
      created: now,
    },
  }
  yield* Journal.store.write(plan.repository, intent.id, intent)
  return intent
})

const checkOut = Effect.fnUntraced(function* (
  plan: Plan.Info,
  place: Reserve.Place,
  intent: Journal.Create,
  options: Options,
): Host.Steps<Record.Info> {
  const settings = yield* Effect.forkChild(Checkout.settings(plan))
  const entry = yield* Checkout.register(plan, place, intent.id)
  if (options.registered) yield* options.registered(yield* Target.payload(intent.record))
  yield* options.restore
    ? options.restore.unpack(entry)
    : Checkout.populate(entry, intent.record.head ?? "", yield* Fiber.join(settings))
  return { ...intent.record, entry: entry.identity }
})

/** The record of a worktree that another strategy has made, perhaps somewhere else than it was asked to. */
function locate(repository: Repository.Info, record: Record.Info, directory: string): Record.Info {
  const slug = Target.freeSlug(directory, (other) => Record.store.has(repository, other))
  return { ...record, slug, directory, entry: entryOf(repository, directory)?.identity ?? null }
}

function entryOf(repository: Repository.Info, directory: string): Entry.Info | undefined {
  const gitdir = Entry.gitdir(directory)
  return gitdir && Entry.common(directory) === repository.common ? Entry.read(gitdir) : undefined
}
