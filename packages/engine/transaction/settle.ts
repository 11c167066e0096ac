export * as Settle from "./settle.js"

import { Effect, Result } from "effect"
import { renameSync } from "node:fs"
import path from "node:path"
import type { Events } from "../../schema/payload.js"
import { attempt, type LifecycleError } from "../error.js"
import { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import { Gone } from "../store/gone.js"
import { Headroom } from "../store/headroom.js"
import { Janitor } from "../store/janitor.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import type { Add, Owed, Step } from "../store/steps.js"
import { Trash } from "../store/trash.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Facts } from "./facts.js"
import { Holds } from "./holds.js"
import { Hook } from "./hook.js"
import { IndexStep } from "./index-step.js"
import { RefStep } from "./ref-step.js"
import { Since } from "./since.js"
import { Stranded } from "./stranded.js"
import { SwapBack } from "./swap-back.js"
import { Sweep } from "./sweep.js"

// The two ends of a transaction. Each reads nothing but the journal and can run twice, so recovery is the same code.

/** The two things in a journal that take an operation of their own. */
export interface Helpers {
  /** Takes away a worktree that was being made. */
  readonly unmake?: (journal: Journal.Info, step: Add) => Host.Step
  /** Removes a worktree, and returns what the person should know. */
  readonly remove?: (journal: Journal.Info, owed: Extract<Owed, { type: "remove" }>) => Host.Step<string[]>
}

/** Takes the steps back, last first. If that fails, the journal stays pending and the next operation tries again. */
export const rollBack = Effect.fn("Worktree.rollback")(
  function* (
    journal: Journal.Info,
    helpers: Helpers,
    ended: "killed" | { readonly failedUnder: ReadonlySet<string> },
  ): Host.Steps {
    const killed = ended === "killed"
    if (!Paths.exists(Journal.pendingFile(journal))) return
    // A commit whose line was written counts, though waiting for the disk failed.
    Object.assign(journal, yield* attempt(() => Journal.read(journal)))
    if (journal.committed) return
    yield* attempt(() => Headroom.release(journal.repository))
    const held = yield* attempt(() => Since.held(journal, killed ? new Set() : ended.failedUnder))
    yield* releaseHolds(journal, (file) => file.endsWith(".lock"))
    for (let at = journal.steps.length - 1; at >= (journal.keep ?? 0); at--) {
      const step = journal.steps[at]
      if (!step || journal.reverted.has(at) || (step.type === "swap" && step.seen)) continue
      // What somebody has built on stays, and so does all that led up to it. A stage that was finished stays whole.
      if (
        (yield* RefStep.builtOn(journal, Journal.stage(journal, at + 1))) ||
        (yield* revert(journal, step, helpers, killed, (root) => Since.step(journal, at, root, held))) === "builtOn"
      )
        yield* attempt(() => Journal.append(journal, { keep: at + 1 }))
      // The disk may be full, and taking a step back twice does no harm.
      else if (Result.isFailure(Result.try(() => Journal.append(journal, { reverted: at })))) journal.reverted.add(at)
    }
    yield* SwapBack.rescue(journal)
    yield* Stranded.keep(journal)
    for (const root of new Set(journal.steps.flatMap((step) => (step.type === "swap" ? step.root : []))))
      yield* Effect.ignore(IndexStep.refresh(journal, root))
    if (journal.keep === undefined) return yield* close(journal)
    const last = journal.steps[journal.keep - 1]
    yield* attempt(() => Journal.append(journal, { committed: (last?.type === "ref" && last.owes) || [] }))
  },
  (effect, journal) =>
    effect.pipe(
      explain(
        (message) =>
          `The ${Journal.noun(journal)} of ${journal.directory} could not be rolled back: ${message}. Nothing is lost: what it ` +
          `moved aside is in ${[Journal.folder(journal), ...journal.sides].join(" or ")}, and each later operation tries again.`,
      ),
      Janitor.noting(journal.repository, Journal.pendingFile(journal)),
    ),
)

/** Does what a committed operation still owes. Returns what failed, and what else the person should know. */
export const pay = Effect.fnUntraced(function* (
  journal: Journal.Info,
  helpers: Helpers,
  when: "claimed" | "released",
): Host.Steps<{ readonly failures: LifecycleError[]; readonly notes: string[] }> {
  const failures: LifecycleError[] = []
  const notes: string[] = []
  for (const [at, owed] of (journal.committed ?? []).entries()) {
    if (journal.paid.has(at) || (when === "claimed" && owed.type !== "row" && owed.type !== "hook")) continue
    const result = yield* Effect.result(explain()(payOne(journal, owed, helpers)))
    if (Result.isFailure(result)) failures.push(result.failure)
    else notes.push(...(result.success ?? []))
    // A hook or a removal that fails has had its turn. The host is told again until it has heard.
    if (Result.isFailure(result) && (owed.type === "row" || owed.type === "event")) break
    if (Result.isFailure(Result.try(() => Journal.append(journal, { paid: at })))) journal.paid.add(at)
  }
  return { failures, notes }
})

/** Pays the rest, and files the journal. The operation has succeeded, whatever happens here. */
export const finish = Effect.fnUntraced(function* (journal: Journal.Info, helpers: Helpers): Host.Steps<string[]> {
  const { failures, notes } = yield* pay(journal, helpers, "released")
  notes.push(...failures.map(({ message }) => message))
  for (const note of notes) yield* Effect.logWarning(note)
  if (journal.paid.size === journal.committed?.length)
    yield* close(journal).pipe(
      Janitor.watch(journal.repository, Journal.pendingFile(journal), "Could not file a journal"),
    )
  return notes
})

/** The background work after an operation. */
export const tidy = Effect.fnUntraced(function* (journal: Journal.Info): Effect.fn.Return<void> {
  yield* Sweep.run(journal)
  yield* Trash.empty(journal.repository)
  yield* Headroom.keep(journal.repository)
})

function revert(
  journal: Journal.Info,
  step: Step,
  helpers: Helpers,
  killed: boolean,
  since: (root: string) => Effect.Effect<Since.Info, LifecycleError>,
): Host.Step<"builtOn" | void> {
  if (step.type === "swap") return Effect.flatMap(since(step.root), (found) => SwapBack.files(journal, step, found))
  if (step.type === "move") return SwapBack.folder(journal, step)
  if (step.type === "index") return Effect.flatMap(since(step.root), (found) => IndexStep.revert(journal, step, found))
  if (step.type === "ref") return RefStep.revert(journal, step, killed)
  if (step.type === "config") return RefStep.revertConfig(journal, step)
  if (step.type === "fact") return Facts.revert(journal, step)
  return helpers.unmake?.(journal, step) ?? Effect.die(new Error("This operation cannot take a new worktree away"))
}

const payOne = Effect.fnUntraced(function* (
  journal: Journal.Info,
  owed: Owed,
  helpers: Helpers,
): Host.Steps<string[] | void> {
  const host = yield* Host.Service
  if (owed.type === "remove") return helpers.remove && (yield* helpers.remove(journal, owed))
  if (owed.type === "row") {
    if (owed.strategy) return yield* Paths.exists(owed.directory) ? host.inventory.add(owed) : Effect.void
    yield* attempt(() => Gone.announce(journal.repository, owed.directory)).pipe(logged("Could not tell other servers"))
    return yield* host.inventory.drop(owed.directory)
  }
  // A hook may have switched branches.
  const hooked = journal.committed?.find((item) => item.type === "hook")
  const target = hooked && (yield* Target.find(hooked.directory))
  const now = target && Target.state(target) === "live" && (yield* Target.payload(yield* Target.describe(target)))
  if (owed.type === "hook") return yield* now ? Effect.asVoid(Hook.run(owed.name, now)) : Effect.void
  yield* host.publish(owed.name, { ...owed.payload, ...now } as Events[typeof owed.name])
})

function releaseHolds(journal: Journal.Info, which: (file: string) => boolean): Host.Step {
  return attempt(() => journal.holds.forEach((text, file) => which(file) && Holds.release(file, text)))
}

const close = Effect.fnUntraced(function* (journal: Journal.Info): Host.Steps {
  yield* releaseHolds(journal, () => true)
  if (!journal.committed) yield* Manifest.store.remove(journal.repository, journal.id)
  yield* attempt(() => renameSync(Journal.pendingFile(journal), path.join(Journal.makeFolder(journal), "journal")))
  // A folder beside a checkout would be in the person's view until the janitor came.
  if (!journal.committed && journal.troubles.length === 0)
    for (const side of journal.sides) yield* Effect.ignore(destroy(side))
})
