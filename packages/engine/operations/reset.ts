export * as Reset from "./reset.js"

import { Effect, type Scope } from "effect"
import type { Events } from "../../schema/payload.js"
import { LifecycleError, refuse } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Refs } from "../git/refs.js"
import { Remotes } from "../git/remotes.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { explain } from "../report.js"
import { Jobs } from "../store/jobs.js"
import { Facts } from "../transaction/facts.js"
import { Hook } from "../transaction/hook.js"
import { LeftOut } from "../transaction/left-out.js"
import { Transaction } from "../transaction/transaction.js"
import { Setup } from "../work/setup.js"
import { fetch } from "./fetch.js"
import { Guard } from "./guard.js"
import { Wipe } from "./reset/wipe.js"
import { Trust } from "./trust.js"

export interface Input {
  readonly directory: string
  readonly ref?: string | undefined
  readonly force?: boolean | undefined
}

export type Done = Events["reset"] & { readonly operation: string; readonly notes?: string[] }

/** Makes a worktree a clean checkout of a ref, or of the default branch, after saving what that would lose. */
export const run = Effect.fn("Worktree.reset")(function* (input: Input): Host.Steps<Done> {
  const found = yield* Lookup.resolve(input.directory)
  const { value } = yield* Transaction.run({ kind: "reset", repository: found.repository }, (tx) =>
    reset(tx, found, input),
  )
  const { failures, ...done } = value
  if (failures.length === 0) return done
  const saved = done.snapshot ? ` Its earlier state is in snapshot ${done.snapshot}.` : ""
  const [{ reason, message } = {}] = failures
  return yield* new LifecycleError({
    reason: reason ?? "hook",
    message: `${done.directory} was reset.${saved} ${message}`,
    operation: done.operation,
  })
})

const reset = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  found: Target.Info,
  { ref, force = false }: Input,
): Host.Steps<Done & { readonly failures: readonly LifecycleError[] }, Scope.Scope> {
  const { repository, directory } = found
  const target = yield* Lookup.claim(found)
  if (!target?.entry)
    return yield* refuse("unknown", `Cannot reset ${directory}: it is not a linked git checkout. Nothing was changed.`)
  tx.about(directory)
  yield* Trust.required(target)
  const check = Guard.check(directory, { operation: "reset", force, saveChanges: true })
  yield* check
  const checkout = yield* Checkout.open(directory)
  const { commit } = yield* ref === undefined ? tx.wait(usualTarget(repository)) : Refs.resolve(directory, ref)

  yield* tx.wait(Hook.run("reset.before", yield* Target.payload(yield* Target.describe(target))))
  // The fetch and the hooks take time, in which a session may have started.
  yield* check
  if (force) yield* (yield* Host.Service).sessions.interrupt(directory)
  yield* Jobs.stopAll(repository, target.slug)

  const record = yield* Target.describe(target)
  tx.about(directory, record)
  tx.title = `Could not reset ${directory}`
  yield* Target.remember(repository, record)
  // A branch that is somebody else's keeps its commits.
  const theirs = record.branch !== null && record.branch !== record.ownBranch
  const detach = theirs && record.head !== null && !(yield* Refs.contains(directory, commit, record.head))
  const head = { branch: detach ? null : record.branch, head: commit }
  const snapshot = yield* Wipe.run(tx, checkout, record, head)
  yield* Facts.set(tx, record.slug, "record", { base: commit, start: { outside: [commit] } })
  yield* Setup.wiped(tx, record.slug)

  const event = { ...(yield* Target.payload({ ...record, ...head })), previousHead: record.head, snapshot }
  yield* tx.commit({ type: "hook", name: "reset.after", directory }, { type: "event", name: "reset", payload: event })
  const notes: string[] = []
  const failures = yield* Setup.watch(tx, target, "wiped", tx.pay().pipe(LeftOut.collect(target, notes)))
  const now = yield* refreshed(target).pipe(Effect.orElseSucceed(() => head))
  return {
    ...event,
    branch: now.branch,
    head: now.head,
    operation: tx.id,
    failures,
    ...(notes.length > 0 && { notes }),
  }
})

const refreshed = Effect.fnUntraced(function* (before: Target.Info) {
  const record = yield* Target.describe((yield* Target.find(before.directory)) ?? before)
  return yield* Effect.as(Target.remember(before.repository, record), record)
})

/** The option `base` if that names a branch, or else the default branch; at its remote tip where it has one. */
const usualTarget = Effect.fnUntraced(function* (repository: Repository.Info): Host.Steps<Refs.Named> {
  const { base = "HEAD" } = (yield* Host.Service).options
  const { checkout } = repository
  const named = ["HEAD", "@"].includes(base)
    ? undefined
    : ((yield* Refs.named(checkout, base)) ?? { ref: (yield* Remotes.find(checkout, base))?.tracking })
  const ref = Refs.branchOf(named?.ref) ? named?.ref : yield* Refs.defaultBranch(checkout)
  if (!ref) return yield* refuse("invalid", "This repository has no default branch. Nothing was changed; name a ref.")
  const known = yield* Remotes.behind(checkout, ref)
  const remote =
    known &&
    (yield* Effect.as(fetch(repository, known), known).pipe(
      Effect.catch((error) => (ref === named?.ref ? error : Effect.mapError(renamed(repository, known), () => error))),
      explain((message) => `Nothing was changed. ${message}`),
    ))
  const tip = yield* Refs.resolve(checkout, remote?.tracking ?? ref)
  // As in a create, a base with commits of its own does not give way to its remote tip.
  return ref === named?.ref && !(yield* Refs.contains(checkout, tip.commit, ref))
    ? yield* Refs.resolve(checkout, ref)
    : tip
})

/** Fetches the branch that a remote now calls its default, and notes that as `git remote set-head` would. */
const renamed = Effect.fnUntraced(function* (
  repository: Repository.Info,
  old: Remotes.Branch,
): Host.Steps<Remotes.Branch> {
  const now = yield* Remotes.defaultOf(
    repository.checkout,
    old.remote,
    Math.min((yield* Host.Service).options.hookTimeout, 30),
  )
  if (!now || now.name === old.name) return yield* refuse("git", "It has no other default branch.")
  yield* fetch(repository, now)
  yield* Git.run(repository.checkout, ["symbolic-ref", `refs/remotes/${old.remote}/HEAD`, now.tracking])
  return now
})
