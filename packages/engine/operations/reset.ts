export * as Reset from "./reset.js"

import { Clock, Effect, Exit, type Scope } from "effect"
import type { Events } from "../../schema/payload.js"
import { refuse } from "../error.js"
import type { Entry } from "../git/entry.js"
import { Files } from "../git/files.js"
import { Refs } from "../git/refs.js"
import { Remotes } from "../git/remotes.js"
import type { Repository } from "../git/repository.js"
import { Eviction } from "../process/eviction.js"
import { Hook } from "./hook.js"
import { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { explain } from "../report.js"
import { Folder } from "../snapshot/folder.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Jobs } from "../store/jobs.js"
import { Journal } from "../store/journal.js"
import { Owner } from "../store/owner.js"
import { fetch } from "./fetch.js"
import { Guard } from "./guard.js"
import { Aside } from "./reset/aside.js"

export interface Input {
  readonly directory: string
  readonly ref?: string | undefined
  readonly force?: boolean | undefined
}

/** Makes a worktree a clean checkout of a ref, or of the default branch, after saving what that would lose. */
export const run = Effect.fn("Worktree.reset")(function* (input: Input): Host.Steps<Events["reset"], Scope.Scope> {
  const host = yield* Host.Service
  const force = input.force ?? false
  const claim = yield* Lookup.claim(input.directory)
  const target = claim.kind === "claimed" ? claim.target : undefined
  if (!target?.entry)
    return yield* refuse(
      "unknown",
      `Cannot reset ${input.directory}: it is not a linked git checkout. Nothing was changed.`,
    )
  const { repository, directory, entry } = target
  const check = Guard.check(directory, { operation: "reset", force, saveChanges: true })
  yield* check
  yield* Guard.ownFiles(directory)
  const { commit } = yield* input.ref === undefined ? usualTarget(repository) : Refs.resolve(directory, input.ref)

  yield* Hook.run("reset.before", yield* Target.payload(yield* Target.describe(target)))
  // The fetch and the hooks take time, in which a session may have started.
  yield* check
  if (force) yield* host.sessions.interrupt(directory)
  yield* Jobs.stopAll(repository, target.slug)

  const record = yield* Target.describe(target)
  const theirs = record.branch !== null && record.branch !== record.ownBranch
  const detach = theirs && record.head !== null && !(yield* Refs.contains(directory, commit, record.head))
  return yield* wipe(target, entry, { commit, detach })
}, Effect.scoped)

/** Moves the files aside and checks the commit out. `earlier` is the snapshot of a reset that a crash cut short. */
export const wipe = Effect.fnUntraced(function* (
  target: Target.Info,
  { gitdir }: Entry.Info,
  { commit, detach }: Pick<Journal.Reset, "commit" | "detach">,
  earlier?: Journal.Reset,
): Host.Steps<Events["reset"]> {
  const { repository, directory } = target
  const id = Journal.id(yield* Clock.currentTimeMillis)
  const key = { repository, id, record: yield* Target.describe(target) }
  const record = earlier?.record ?? key.record
  const begun = { id, owner: yield* Owner.of(repository), operation: "reset", record, commit, detach } as const
  yield* Journal.store.write(repository, id, { ...begun, step: "sort", snapshot: null }, "synced")
  const { steps, intent } = yield* Effect.gen(function* () {
    const { steps, work } = yield* Aside.move(key, { gitdir, commit, unfinished: earlier !== undefined })
    const intent = { ...begun, step: "wipe", snapshot: earlier?.snapshot ?? (work ? id : null) } as const
    yield* Journal.store.write(repository, id, intent, "synced")
    return { steps, intent }
  }).pipe(
    Eviction.nameHolders(directory),
    explain((message) => `Could not move the files of ${directory} aside, so it is left as it is: ${message}`),
    Effect.tapError(() => undo(key)),
  )
  return yield* Effect.gen(function* () {
    for (const step of steps)
      yield* Files.reset(step, { commit: step.commit, detach: detach || step.gitdir !== gitdir }).pipe(
        explain((message) => `The reset of ${directory} stopped part of the way.${saved(intent)} ${message}`),
      )
    yield* Journal.store.write(repository, id, { ...intent, step: "announce" })
    return yield* announce(target, intent)
  }).pipe(Effect.ensuring(end(key)))
})

/** Puts back what a reset has moved aside, and forgets that reset. */
export function undo(key: Folder.Key): Host.Step {
  return Effect.andThen(Snapshots.putBack(key), end(key))
}

/** Forgets a reset, which lets its sweep begin. */
export function end(key: Folder.Key): Effect.Effect<void> {
  return Journal.store.remove(key.repository, key.id).pipe(Effect.andThen(Snapshots.sweepLater(key)), Effect.ignore)
}

/** The option `base` if that names a branch, or else the default branch; at its remote tip where it has one. */
const usualTarget = Effect.fnUntraced(function* (repository: Repository.Info): Host.Steps<Refs.Named> {
  const { base = "HEAD" } = (yield* Host.Service).options
  const { checkout } = repository
  const named = ["HEAD", "@"].includes(base)
    ? undefined
    : ((yield* Refs.named(checkout, base)) ?? { ref: (yield* Remotes.find(checkout, base))?.tracking })
  const ref = Refs.branchOf(named?.ref) ? named?.ref : yield* Refs.defaultBranch(checkout)
  if (!ref) return yield* refuse("invalid", "This repository has no default branch. Nothing was changed; name a ref.")
  const remote = yield* Remotes.behind(checkout, ref)
  if (remote) yield* fetch(repository, remote).pipe(explain((message) => `Nothing was changed. ${message}`))
  const tip = yield* Refs.resolve(checkout, remote?.tracking ?? ref)
  // As in a create, a base with commits of its own does not give way to its remote tip.
  return ref === named?.ref && !(yield* Refs.contains(checkout, tip.commit, ref))
    ? yield* Refs.resolve(checkout, ref)
    : tip
})

/** The steps after the checkout. Each can run twice, so recovery runs them all. */
export const announce = Effect.fnUntraced(function* (
  target: Target.Info,
  intent: Journal.Reset,
): Host.Steps<Events["reset"]> {
  const host = yield* Host.Service
  const { snapshot } = intent
  const after = yield* Hook.run("reset.after", yield* Target.payload(yield* Target.describe(target))).pipe(
    explain((message) => `${target.directory} was reset.${saved(intent)} ${message}`),
    Effect.exit,
  )
  const record = { ...(yield* Target.describe(target)), base: intent.commit }
  yield* Target.remember(target.repository, record)
  const payload = { ...(yield* Target.payload(record)), previousHead: intent.record.head, snapshot }
  yield* host.publish("reset", payload)
  return Exit.isFailure(after) ? yield* Effect.failCause(after.cause) : payload
})

function saved({ snapshot }: Journal.Reset): string {
  return snapshot ? ` Its earlier state is in snapshot ${snapshot}.` : ""
}
