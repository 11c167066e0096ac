export * as Shield from "./shield.js"

import { Effect, Exit, Scope } from "effect"
import { attempt, type LifecycleError, toError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Status } from "../git/status.js"
import { Host } from "../host.js"
import { Disposable } from "../inventory/disposable.js"
import type { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import { Kept } from "../store/kept.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Copies } from "./copies.js"
import { Doubt } from "./doubt.js"
import { Exposed } from "./exposed.js"
import { Written } from "./written.js"

// The user's commands are written for a clean checkout, but also run among uncommitted changes. So those are copied
// first. Where one is different afterwards, one version is in the worktree, and the other is kept and named.

export interface How {
  readonly command: Kept.Info["command"]
  /** Whether the worktree is known to have no changes. */
  readonly clean?: boolean
  /** Whether ignored files are guarded too. */
  readonly ignored?: boolean
  /** The changes to put back. `gone` are those of which nothing is left, so no later edit is in their place. */
  readonly back?: "all" | "gone"
  /** Of some changed files that the command has written in, those that have lost nothing by it, and so can stay. */
  readonly whole?: (names: readonly string[]) => Effect.Effect<readonly string[], LifecycleError>
  /** Once it has succeeded, notes what it wrote, so that this needs no look. Answers whether that was every change. */
  readonly note?: Host.Step<boolean>
  /** Whether it has run on these files before. The lines that it then adds a second time are taken out again. */
  readonly again?: boolean
  /** Whether it runs even if the copies cannot be made. */
  readonly anyway?: boolean
  /** Takes what the person should know. */
  readonly say: (note: string) => void
}

/** What is guarded in a worktree. Names are in the form of `Bytes`. */
interface Guarded {
  readonly changes: readonly string[]
  /** The tracked files in which a teardown may take back the lines of `setup`. */
  readonly lines: ReadonlySet<string>
  /** Those of them that have no other change, so that `setup` can start afresh there. */
  readonly plain: ReadonlySet<string>
  /** The files that are never put back. */
  readonly others: readonly string[]
  readonly copies: Copies.Info
}

/** Runs a command, or the hooks that it is among, in a worktree. */
export function around<A>(target: Target.Info, how: How, step: Host.Step<A>): Host.Step<A> {
  const checkout = Checkout.at(target.directory)
  if (!checkout) return step
  const note = Effect.orElseSucceed(how.note ?? Effect.succeed(false), () => false)
  const doubt = Effect.fnUntraced(function* (run: Doubt.Run, succeeded: boolean): Host.Steps {
    if (!(succeeded && (yield* note))) yield* Doubt.after(target.repository, run)
  })
  const end = Effect.fnUntraced(function* (guarded: Guarded, succeeded: boolean): Host.Steps {
    const { copies } = guarded
    // Somebody has deleted the worktree meanwhile, so the copies are all that is left.
    if (!Paths.exists(target.directory)) return
    // After a failure or a cancel, what is there may be a person's later edit rather than the command's.
    yield* settle(checkout, how.back && !succeeded ? { ...how, back: "gone" } : how, guarded)
    yield* doubt(copies.run, succeeded)
    yield* Copies.close(copies)
  })
  // What is left undone here is recovered like a kill.
  const left = logged(`Could not look at what \`${how.command}\` has changed`)
  // Without a look beforehand, any change may be the command's.
  const blind = { directory: target.directory, slug: target.slug, command: how.command, known: [], made: [] }
  return Effect.scopedWith((scope) =>
    Effect.matchEffect(explain()(Scope.provide(save(target, checkout, how), scope)), {
      onSuccess: (guarded) => Effect.onExit(step, (exit) => left(end(guarded, Exit.isSuccess(exit)))),
      onFailure: (error) =>
        Effect.andThen(
          unguarded(how, "your changes", error),
          Effect.onExit(step, (exit) => left(doubt(blind, Exit.isSuccess(exit)))),
        ),
    }),
  )
}

function unguarded({ command, anyway, say }: How, what: string, error: LifecycleError): Host.Step {
  const why = `${what} could not be copied first. ${error.message}`
  return anyway
    ? Effect.sync(() => say(`\`${command}\` ran, though ${why}`))
    : Effect.fail(error.with({ message: `\`${command}\` was not run, as ${why}` }))
}

const save = Effect.fnUntraced(function* (
  target: Target.Info,
  checkout: Checkout,
  how: How,
): Host.Steps<Guarded, Scope.Scope> {
  const { repository, directory: root, slug } = target
  const { command, again } = how
  const { options, primary } = yield* Host.Service
  // Where changes are not put back, somebody may be at work, and may amend a commit.
  const status = how.clean ? Status.blank() : yield* Status.read(checkout, "everything", { branch: !!how.back })
  const bySetup = yield* Written.untouched(repository, slug, root)
  const disposable = Disposable.rule(options.disposable)
  const place = { root, directory: root, source: target.record?.source ?? primary, disposable }
  const byTools = new Set(Disposable.holding(place, status.untracked).keys()).union(bySetup)
  // `setup` writes its own files whole, so an edit of one is at risk even once it is committed.
  const own = how.clean ? [] : (yield* Written.ownFiles(repository, slug)).map(({ name }) => name)
  const written = command === "teardown" ? yield* Written.stored(repository, slug) : []
  const lines = new Set(written.flatMap(({ name, from }) => (from ? name : [])))
  const plain = new Set(
    written.flatMap(({ name, to, print }) => (to && print === Print.ofBlob(to) ? name : [])),
  ).intersection(bySetup)
  const changed = Status.changed(status)
  const changes = yield* Copies.files(root, [...new Set([...changed, ...own]).difference(byTools).union(lines)])
  const exposed = how.clean ? Exposed.NONE : yield* Exposed.read(place, checkout, status, how.ignored ?? false)
  const more = again ? yield* Copies.files(root, [...bySetup]) : []
  // The other two have their way with those files.
  const made = ["prepare", "check"].includes(command) ? status.untracked.filter((name) => bySetup.has(name)) : []
  const { files: others, ...inGit } = exposed
  const run = { directory: root, slug, command, again, made, known: [...new Set([...changed, ...changes])], ...inGit }
  const { missed: all, ...copies } = yield* Copies.make(repository, run, [...changes, ...others, ...more])
  // A file that we may not read is another user's, such as a container's.
  const missed = [...all].filter(([, error]) => toError(error).reason !== "permission")
  if (missed[0])
    yield* unguarded(how, Copies.listed(missed.map(([name]) => name)), toError(missed[0][1])).pipe(
      Effect.tapError(() => Effect.andThen(Copies.keepOnly(copies, []), Effect.ignore(Copies.close(copies)))),
    )
  return { lines, plain, changes, others, copies }
})

/** Puts changes back, and says what is where. */
const settle = Effect.fnUntraced(function* (
  checkout: Checkout,
  { command, back, whole, say }: How,
  { copies, ...guarded }: Guarded,
): Host.Steps {
  yield* attempt(() => Copies.dropRepeats(copies))
  const touched = yield* attempt(() => Copies.differing(copies, guarded.changes))
  const joined = whole && touched.length > 0 ? yield* Effect.orElseSucceed(whole(touched), () => []) : []
  const changes = [...new Set(touched).difference(new Set(joined))]
  const others = yield* attempt(() => Copies.differing(copies, guarded.others))
  const status = back === "gone" && changes.length > 0 ? yield* Status.read(checkout, "work") : Status.blank()
  // These have something that git does not.
  const left = new Set([...status.edited, ...status.untracked])
  // Unless an agent is still at work, it was the teardown that changed a file in which `setup` wrote.
  const alone = guarded.lines.size > 0 && (yield* (yield* Host.Service).sessions.running(checkout.root)).length === 0
  const { returning = [], staying = [] } = Object.groupBy(changes, (name) => {
    if (guarded.plain.has(name) && !left.has(name)) return "takenBack"
    return back && (!left.has(name) || (alone && guarded.lines.has(name))) ? "returning" : "staying"
  })
  const aside = Kept.folder(copies, `by-${command}`)
  const blocked = yield* attempt(() => Copies.putBack(copies, returning, aside))
  const kept = [...new Set([...staying, ...others, ...blocked])].toSorted()
  const displaced = returning.filter((name) => back === "all" || left.has(name))
  const changedAs = (names: string[]): string => `${Copies.listed(names)} changed while \`${command}\` ran.`
  if (kept.length > 0) say(`${changedAs(kept)} What was there before is in ${copies.before}.`)
  if (displaced.length > 0) say(`${changedAs(displaced)} What you had is back, and what replaced it is in ${aside}.`)
  yield* Copies.keepOnly(copies, [...kept, ...joined])
  yield* Exposed.rescue(copies, say)
})
