export * as Create from "./create.js"

import { Effect, type Scope } from "effect"
import { mkdir, stat } from "node:fs/promises"
import path from "node:path"
import type { Events, Made, Worktree } from "../../schema/payload.js"
import { attempt, type LifecycleError, printable } from "../error.js"
import { Entry } from "../git/entry.js"
import { Refs } from "../git/refs.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { Tools } from "../inventory/tools.js"
import { explain, logged } from "../report.js"
import { Claims } from "../store/claims.js"
import { Headroom } from "../store/headroom.js"
import { Janitor } from "../store/janitor.js"
import { Logs } from "../store/logs.js"
import { Record } from "../store/record.js"
import type { Steps } from "../store/steps.js"
import { Trash } from "../store/trash.js"
import { Paths } from "../system/paths.js"
import { Facts } from "../transaction/facts.js"
import { Hook } from "../transaction/hook.js"
import { LeftOut } from "../transaction/left-out.js"
import { Transaction } from "../transaction/transaction.js"
import { Setup } from "../work/setup.js"
import { Carry } from "./carry.js"
import { Add } from "./create/add.js"
import type { Plan } from "./create/plan.js"
import { PullRequest } from "./create/pull-request.js"
import { Reserve } from "./create/reserve.js"
import { Rollback } from "./create/rollback.js"
import { Spare } from "./create/spare.js"

// A worktree is made in two parts: `checkOut` puts its files in place, and `setUp` runs the hooks. A restore and an undo
// take the same two.

/** Whether the host stored the row, or its request ended before it could. */
export type Storing = "stored" | "callerLeft"

export interface Options {
  /** Runs once git knows the worktree, perhaps before all its files are there. OpenCode 1 answers its request here. */
  readonly registered?: (worktree: Worktree) => Effect.Effect<void, LifecycleError>
  /** Lets the host store the row in its own way, as OpenCode 2 does in its own create. */
  readonly store?: (worktree: Made) => Effect.Effect<Storing>
}

/** Fills the worktree from an operation's folder in place of a checkout. */
export interface Restore {
  readonly id: string
  readonly record: Record.Info
  /** Returns what the person should know. */
  readonly unpack: (directory: string, entry: Entry.Info | undefined) => Effect.Effect<string[], LifecycleError>
}

/** A worktree whose files are in place. */
export interface CheckedOut {
  readonly target: Target.Info
  readonly notes: readonly string[]
  readonly restored: Events["created"]["restored"]
  /** Whether it has somebody's changes already. */
  readonly used?: boolean
}

/** Creates a worktree and publishes `created`. If it fails, it is rolled back. */
export const run = Effect.fn("Worktree.create")(function* (plan: Plan.Info, options: Options = {}): Host.Steps<Made> {
  const { repository } = plan
  const { value } = yield* Transaction.run(
    { kind: "create", repository, unmake: Rollback.unmake },
    Effect.fnUntraced(function* (tx) {
      if (plan.request && plan.commit && plan.branch && "name" in plan.branch)
        yield* PullRequest.catchUp(tx, plan.branch.name, plan.commit)
      const checkedOut = yield* checkOut(tx, plan, options)
      const more = plan.changes
        ? yield* Carry.into(tx, checkedOut.target, plan.source, plan.changes).pipe(failing(checkedOut.target.directory))
        : []
      const used = plan.changes !== undefined && plan.changes !== "leave"
      const { made, owed } = yield* setUp(tx, { ...checkedOut, used, notes: [...checkedOut.notes, ...more] })
      yield* tx.commit(...owed)
      if (options.store && (yield* options.store(made)) === "stored") yield* Effect.ignore(tx.write({ paid: 0 }))
      return made
    }),
  )
  if ((yield* Host.Service).options.spare)
    yield* Janitor.soon(Effect.andThen(Trash.empty(repository), Spare.keep()).pipe(logged("Could not make a spare")))
  return value
})

/** Has git, another plugin's strategy or a snapshot put a new worktree's files in place, and stores its record. */
export const checkOut = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  plan: Plan.Info,
  { restore, registered }: Pick<Options, "registered"> & { readonly restore?: Restore },
): Host.Steps<CheckedOut, Scope.Scope> {
  const { repository } = plan
  const place = yield* Reserve.place(plan)
  const step = begin(plan, place, tx.journal.at, restore?.record)
  if (!tx.journal.directory) tx.about(place.directory)
  const at = yield* tx.step(step)
  // No other strategy can fill a worktree from a snapshot, or promise to run none of its code.
  const strategy = restore || plan.request?.untrusted ? undefined : (yield* Host.Service).strategies.get(plan.strategy)
  return yield* Effect.gen(function* () {
    let { record } = step
    const notes = [...startNotes(plan, place)]
    let output: string | undefined
    if (strategy) {
      const directory = yield* Add.delegate(strategy, plan, place)
      if (!Paths.same(directory, place.directory)) yield* Claims.wait(repository, directory)
      const slug = Target.freeSlug(directory, (other) => Record.store.has(repository, other))
      record = { ...record, slug, directory, entry: entryOf(repository, directory)?.identity ?? null }
    } else if (restore) {
      const entry = restore.record.entry === null ? undefined : yield* Add.addEmpty(plan, place, tx.id)
      yield* attempt(() => mkdir(place.directory, { recursive: true }))
      notes.push(...(yield* restore.unpack(place.directory, entry)))
      record = { ...record, entry: entry?.identity ?? null }
    } else {
      const known = Effect.flatMap(Target.payload(record), registered ?? (() => Effect.void))
      const added = yield* tx.wait(Add.add(plan, place, tx.id, known))
      // Git writes the index after the files.
      const { mtimeMs: checkedOut } = yield* attempt(() => stat(path.join(added.entry.gitdir, "index")))
      notes.push(...added.notes)
      output = added.output
      record = { ...record, entry: added.entry.identity, checkedOut }
    }
    const entry = entryOf(repository, record.directory)
    if (entry) yield* attempt(() => Entry.stamp(entry))
    yield* tx.write({ step: { ...step, record, filled: true }, at })
    yield* Record.store.write(repository, record.slug, record)
    if (restore) yield* Facts.inherit({ repository, id: restore.id }, record.slug, Setup.FILES)
    else if (place.branch?.commit) yield* Setup.takenUp(repository, record)
    if (strategy && place.branch) yield* Add.attach(record.directory, place.branch)
    if (entry && !strategy) yield* Add.unlock(entry)
    yield* Headroom.keep(repository)
    for (const note of notes) yield* Effect.logWarning(`${record.directory}: ${note}`)
    for (const text of [output ?? [], notes].flat()) Logs.note(repository, record.slug, printable(text))
    return {
      target: { ...record, repository, entry, record, foreign: !!strategy || !entry, listed: false },
      notes: notes.map(printable),
      restored: restore && { snapshot: restore.id, directory: restore.record.directory },
    }
  }).pipe(failing(place.directory))
})

/** Runs `create.after`, and notes what that wrote. Returns what the operation owes once it commits. */
export const setUp = Effect.fnUntraced(
  function* (
    tx: Transaction.Info,
    { target, restored, ...checkedOut }: CheckedOut,
  ): Host.Steps<{ readonly made: Made; readonly owed: Steps.Owed[] }> {
    const { repository, slug } = target
    tx.say("setting up")
    const now = Effect.flatMap(Record.store.read(repository, slug), (record) =>
      Target.describe({ ...target, record: record ?? target.record }),
    )
    const notes = [...checkedOut.notes]
    const hooks = Effect.flatMap(Effect.flatMap(now, Target.payload), (worktree) =>
      tx.wait(Hook.run("create.after", worktree)).pipe(LeftOut.collect(target, notes)),
    )
    const state = restored ? "restored" : checkedOut.used ? "used" : "fresh"
    if (!target.record?.untrusted) yield* Setup.watch(tx, target, state, hooks, (note) => notes.push(note))
    // A hook may have switched branches.
    const record = yield* now
    yield* Target.remember(repository, record)
    const bare =
      (yield* Host.Service).options.prepare.length === 0 && !record.untrusted && Tools.missing(record.directory)
    if (bare) notes.push(bare)
    const made = {
      ...(yield* Target.payload(record)),
      ...(record.untrusted && { state: "untrusted" as const }),
      ...(notes.length > 0 && { notes }),
    }
    return { made, owed: owed(record, made, restored) }
  },
  (effect, _tx, { target }) => failing(target.directory)(effect),
)

/** The row and the event of a new worktree. */
export function owed(
  { directory, strategy }: Record.Info,
  made: Made,
  restored?: CheckedOut["restored"],
): Steps.Owed[] {
  const payload = { ...made, info: { name: made.name, branch: made.branch, directory }, ...(restored && { restored }) }
  return [
    { type: "row", directory, strategy },
    { type: "event", name: "created", payload },
  ]
}

function begin(
  plan: Plan.Info,
  { directory, branch }: Reserve.Place,
  now: number,
  was: Record.Info | undefined,
): Steps.Add {
  const taken = (slug: string): boolean => Record.store.has(plan.repository, slug)
  const head = branch?.commit ?? plan.commit ?? null
  // A branch that exists is attached where it is, whatever the base, and its commits are the worktree's work.
  const attached = Boolean(branch?.commit)
  const outside = plan.commit && !plan.request && (!attached || plan.baseAsked) ? [plan.commit] : []
  const record: Record.Info = {
    slug: was?.directory === directory && !taken(was.slug) ? was.slug : Target.freeSlug(directory, taken),
    directory,
    former: null,
    entry: null,
    strategy: plan.strategy,
    branch: branch?.name ?? null,
    head,
    ownBranch: branch && (branch.kind === "new" || was?.ownBranch === branch.name) ? branch.name : null,
    managed: was?.managed ?? true,
    source: plan.source,
    base: was ? was.base : attached || plan.base === "HEAD" ? null : plan.base,
    baseBranch: was ? was.baseBranch : attached && !plan.baseAsked ? undefined : plan.baseBranch,
    baseRemote: (was ?? plan).baseRemote,
    baseLocal: (was ?? plan).baseLocal,
    untrusted: was ? was.untrusted : plan.request?.untrusted,
    subagent: was?.subagent,
    start: was ? was.start : head ? { outside } : undefined,
    // An undo knows by this that it is the same worktree, and not a later one of the same name.
    created: was?.directory === directory ? was.created : now,
  }
  const from = branch?.kind === "tracking" ? (branch.was ?? null) : null
  return {
    type: "add",
    record,
    filled: false,
    ...(branch && branch.kind !== "existing" && { branch: { name: branch.name, from, to: head } }),
  }
}

/** A branch that exists is attached where it is, which may not be where the person expects to start. */
function startNotes(plan: Plan.Info, { branch }: Reserve.Place): readonly string[] {
  const upstream = branch?.kind === "tracking" ? branch.upstream : undefined
  const stale = upstream?.stale ? [upstream.stale] : []
  if (!branch?.commit || branch.commit === plan.commit) return [...plan.notes, ...stale]
  const which = upstream ? Refs.short(upstream.tracking) : `the existing branch ${branch.name}`
  return [`It is on ${which}, at ${branch.commit.slice(0, 12)}, and does not start from ${plan.base}.`, ...stale]
}

function failing(directory: string): ReturnType<typeof explain> {
  return explain((message) => `Could not create ${directory}. ${message}`)
}

function entryOf(repository: Repository.Info, directory: string): Entry.Info | undefined {
  const gitdir = Entry.gitdir(directory)
  return gitdir && Entry.common(directory) === repository.common ? Entry.read(gitdir) : undefined
}
