export * as Reset from "./reset.js"

import { Clock, Effect, Exit, type Scope } from "effect"
import type { Events } from "../../schema/payload.js"
import { refuse } from "../error.js"
import type { Entry } from "../git/entry.js"
import { HardReset } from "../git/hard-reset.js"
import { Refs } from "../git/refs.js"
import { Remotes } from "../git/remotes.js"
import type { Repository } from "../git/repository.js"
import { Hook } from "../hook.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { explain } from "../report.js"
import { Save } from "../snapshot/save.js"
import { Journal } from "../state/journal.js"
import { Owner } from "../state/owner.js"
import { fetch } from "./fetch.js"
import { Guard } from "./guard.js"

export interface Input {
  readonly directory: string
  readonly ref?: string | undefined
  readonly force?: boolean | undefined
}

/** Makes a worktree a clean checkout of a ref, or of the default branch, after saving what that would lose. */
export const run = Effect.fn("Worktree.reset")(function* (input: Input): Host.Steps<Events["reset"], Scope.Scope> {
  const host = yield* Host.Service
  const force = input.force ?? false
  const claim = yield* Target.claim(input.directory)
  const target = claim.kind === "claimed" ? claim.target : undefined
  if (!target?.entry)
    return yield* refuse(
      "unknown",
      `Cannot reset ${input.directory}: it is not a linked git checkout. Nothing was changed.`,
    )
  const { repository, directory, entry } = target
  const check = Guard.check(directory, { operation: "reset", force, saveChanges: true })
  yield* check
  const { commit } = yield* input.ref === undefined ? usualTarget(repository) : Refs.resolve(directory, input.ref)

  yield* Hook.run("reset.before", yield* Target.payload(yield* Target.describe(target)))
  // The fetch and the hooks take time, in which a session may have started.
  yield* check
  if (force) yield* host.sessions.interrupt(directory)

  const id = Journal.id(yield* Clock.currentTimeMillis)
  const record = yield* Target.describe(target)
  const theirs = record.branch !== null && record.branch !== record.ownBranch
  const detach = theirs && record.head !== null && !(yield* Refs.contains(directory, commit, record.head))
  const begun = { id, owner: yield* Owner.of(repository), operation: "reset", record, commit, detach } as const
  yield* Journal.store.write(repository, id, { ...begun, step: "snapshot", snapshot: null })
  yield* Effect.addFinalizer(() => Effect.ignore(Journal.store.remove(repository, id)))
  const snapshot = yield* Save.ifNeeded({ repository, id, entry, record }, "reset")
  return yield* finish(target, entry, { ...begun, step: "wipe", snapshot })
}, Effect.scoped)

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

/** The steps after the snapshot, from the one that the intent names. */
export const finish = Effect.fnUntraced(function* (
  target: Target.Info,
  entry: Entry.Info,
  intent: Journal.Reset,
): Host.Steps<Events["reset"]> {
  const host = yield* Host.Service
  const { snapshot } = intent
  const saved = snapshot ? ` Its earlier state is in snapshot ${snapshot}.` : ""
  if (intent.step === "wipe") {
    yield* Journal.store.write(target.repository, intent.id, intent)
    yield* HardReset.to(entry, intent, host.options.hookTimeout).pipe(
      explain((message) => `The reset of ${target.directory} stopped part of the way.${saved} ${message}`),
    )
    yield* Journal.store.write(target.repository, intent.id, { ...intent, step: "announce" })
  }
  const after = yield* Hook.run("reset.after", yield* Target.payload(yield* Target.describe(target))).pipe(
    explain((message) => `${target.directory} was reset.${saved} ${message}`),
    Effect.exit,
  )
  const record = { ...(yield* Target.describe(target)), base: intent.commit }
  yield* Target.remember(target.repository, record)
  const payload = { ...(yield* Target.payload(record)), previousHead: intent.record.head, snapshot }
  yield* host.publish("reset", payload)
  return Exit.isFailure(after) ? yield* Effect.failCause(after.cause) : payload
})
