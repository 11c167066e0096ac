export * as Create from "./create.js"

import { Clock, Effect, type Scope } from "effect"
import { mkdir, stat } from "node:fs/promises"
import path from "node:path"
import type { Made, Worktree } from "../../schema/payload.js"
import { attempt, type LifecycleError, printable } from "../error.js"
import { Entry } from "../git/entry.js"
import { Refs } from "../git/refs.js"
import type { Repository } from "../git/repository.js"
import { Trash } from "../store/trash.js"
import { Spare } from "./create/spare.js"
import { Hook } from "./hook.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import { Headroom } from "../store/headroom.js"
import { Journal } from "../store/journal.js"
import { Lock } from "../store/lock.js"
import { Logs } from "../store/logs.js"
import { Owner } from "../store/owner.js"
import { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"
import { Add } from "./create/add.js"
import type { Plan } from "./create/plan.js"
import { Reserve } from "./create/reserve.js"
import { Rollback } from "./create/rollback.js"

/** Whether the host stored the row, or its request ended before it could. */
export type Storing = "stored" | "callerLeft"

export interface Options {
  /** Runs once git knows the worktree, perhaps before all its files are there. OpenCode 1 answers its request here. */
  readonly registered?: (worktree: Worktree) => Effect.Effect<void, LifecycleError>
  /** Lets the host store the row in its own way. OpenCode 2 does so in its own create. */
  readonly store?: (worktree: Made) => Effect.Effect<Storing>
  /** Fills the worktree from a snapshot in place of a checkout. */
  readonly restore?: {
    readonly snapshot: string
    readonly record: Record.Info
    /** Returns what the person should know. */
    readonly unpack: (directory: string, entry: Entry.Info | undefined) => Effect.Effect<string[], LifecycleError>
  }
}

/** Creates a worktree and publishes `created`. If it fails, it is rolled back. */
export const run = Effect.fn("Worktree.create")(function* (
  plan: Plan.Info,
  options: Options = {},
): Host.Steps<Made, Scope.Scope> {
  const host = yield* Host.Service
  const { repository } = plan
  const place = yield* Reserve.place(plan)
  const begun = yield* begin(plan, place, options)
  const save = (change: Partial<Journal.Create>): Host.Step<Journal.Create> =>
    Effect.as(Journal.store.write(repository, begun.id, { ...begun, ...change }), { ...begun, ...change })

  const intent = yield* Effect.gen(function* () {
    // No other strategy can fill a worktree from a snapshot.
    const strategy = options.restore ? undefined : host.strategies.get(plan.strategy)
    const { record, ...made } = yield* checkOut(plan, place, begun, strategy, options)
    const notes = [...startNotes(plan, place), ...made.notes].map(printable)
    for (const note of notes) yield* Effect.logWarning(`${record.directory}: ${note}`)
    for (const text of [made.output ?? [], notes].flat()) Logs.note(repository, record.slug, text)
    // An intent whose directory is not locked passes for one that a crash left.
    if (!Paths.same(record.directory, place.directory)) yield* Lock.worktree(repository, record.directory)
    yield* save({ step: "setup", record })
    yield* Record.store.write(repository, record.slug, record)
    if (strategy && place.branch) yield* Add.attach(record.directory, place.branch)
    const entry = entryOf(repository, record.directory)
    if (entry) yield* attempt(() => Entry.stamp(entry))
    if (entry && !strategy) yield* Add.unlock(entry)
    yield* Headroom.keep(repository)
    const current = Target.describe({
      ...record,
      repository,
      entry,
      record,
      foreign: !!strategy || !entry,
      listed: false,
    })
    yield* Hook.run("create.after", yield* Target.payload(yield* current))
    // A hook may have switched branches.
    return yield* save({ step: "announce", record: yield* current, ...(notes.length > 0 && { notes }) })
  }).pipe(
    Effect.onError(() => Rollback.create(repository, begun.id).pipe(logged(`Could not roll back ${place.directory}`))),
    explain((message) => {
      const left = Paths.exists(place.directory) ? "\nIt could not be taken away again. Remove it when you can." : ""
      return `Could not create ${place.directory}. ${message}${left}`
    }),
  )
  const made = yield* announce(repository, intent, options.store)
  if (host.options.spare)
    yield* Effect.andThen(Trash.empty(repository), Spare.keep()).pipe(
      logged("Could not make a spare"),
      Effect.forkDetach,
    )
  return made
}, Effect.scoped)

/** The steps after the worktree is complete. Each can run twice, so recovery runs them all. */
export const announce = Effect.fnUntraced(function* (
  repository: Repository.Info,
  intent: Pick<Journal.Create, "id" | "record" | "notes" | "restored">,
  store?: Options["store"],
): Host.Steps<Made> {
  const host = yield* Host.Service
  const payload = { ...(yield* Target.payload(intent.record)), ...(intent.notes && { notes: intent.notes }) }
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
  const made = place.branch?.kind === "new" ? place.branch.name : null
  const intent: Journal.Create = {
    id: Journal.id(now),
    owner: yield* Owner.of(plan.repository),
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
      base: was ? was.base : place.branch?.commit || plan.base === "HEAD" ? null : plan.base,
      baseBranch: was ? was.baseBranch : place.branch?.commit && !plan.baseAsked ? undefined : plan.baseBranch,
      created: now,
    },
  }
  yield* Journal.store.write(plan.repository, intent.id, intent)
  return intent
})

/** Has git, another plugin's strategy or a snapshot put the files in place. */
const checkOut = Effect.fnUntraced(function* (
  plan: Plan.Info,
  place: Reserve.Place,
  { id, record }: Journal.Create,
  strategy: Host.Strategy | undefined,
  options: Options,
): Host.Steps<{
  readonly record: Record.Info
  readonly notes: readonly string[]
  readonly output?: string | undefined
}> {
  if (strategy)
    return { record: locate(plan.repository, record, yield* Add.delegate(strategy, plan, place)), notes: [] }
  if (options.restore) {
    const entry = options.restore.record.entry === null ? undefined : yield* Add.addEmpty(plan, place, id)
    yield* attempt(() => mkdir(place.directory, { recursive: true }))
    const notes = yield* options.restore.unpack(place.directory, entry)
    return { record: { ...record, entry: entry?.identity ?? null }, notes }
  }
  const registered = Effect.flatMap(Target.payload(record), options.registered ?? (() => Effect.void))
  const { entry, ...made } = yield* Add.add(plan, place, id, registered)
  // Git writes the index after the files.
  const { mtimeMs: checkedOut } = yield* attempt(() => stat(path.join(entry.gitdir, "index")))
  return { record: { ...record, entry: entry.identity, checkedOut }, ...made }
})

/** A branch that exists is attached where it is, which may not be where the person expects to start. */
function startNotes(plan: Plan.Info, { branch }: Reserve.Place): readonly string[] {
  const upstream = branch?.kind === "tracking" ? branch.upstream : undefined
  const stale = upstream?.stale ? [upstream.stale] : []
  if (!branch?.commit || branch.commit === plan.commit) return [...plan.notes, ...stale]
  const which = upstream ? Refs.short(upstream.tracking) : `the existing branch ${branch.name}`
  return [`It is on ${which}, at ${branch.commit.slice(0, 12)}, and does not start from ${plan.base}.`, ...stale]
}

/** The record of a worktree that another strategy has made, perhaps somewhere else than it was asked to. */
function locate(repository: Repository.Info, record: Record.Info, directory: string): Record.Info {
  const slug = Target.freeSlug(directory, (other) => Record.store.has(repository, other))
  return { ...record, slug, directory, entry: entryOf(repository, directory)?.identity ?? null }
}

function entryOf(repository: Repository.Info, directory: string): Entry.Info | undefined {
  const gitdir = Entry.gitdir(directory)
  return gitdir && Entry.common(directory) === repository.common ? Entry.read(gitdir) : undefined
}
