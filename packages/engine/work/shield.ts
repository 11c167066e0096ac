export * as Shield from "./shield.js"

import { Effect, Exit, Scope } from "effect"
import path from "node:path"
import { attempt, type LifecycleError, some, toError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Status } from "../git/status.js"
import { Submodule } from "../git/submodule.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Disposable } from "../inventory/disposable.js"
import type { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import { Compare } from "../snapshot/compare.js"
import { Kept } from "../store/kept.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Tree } from "../system/tree.js"
import { Copies } from "./copies.js"
import { Review } from "./review.js"
import { Written } from "./written.js"

// The user's commands are written for a clean checkout, but also run among uncommitted changes. So those are copied
// first. Where one is different afterwards, one version is in the worktree, and the other is kept and named.

/** An ignored file or folder that is larger is taken for a tool's. */
const IGNORED = { bytes: 5 * 1024 ** 2, items: 1000 }

export interface How {
  readonly command: "setup" | "prepare" | "check" | "teardown"
  /** Whether ignored files are guarded too. They are never put back, since a password there may be new. */
  readonly ignored?: boolean
  /** The changes to put back. `gone` are those of which nothing is left, so no later edit is in their place. */
  readonly back?: "all" | "gone"
  /** Of some changed files that the command has written in, those that have lost nothing by it, and so can stay. */
  readonly whole?: (names: readonly string[]) => Effect.Effect<readonly string[], LifecycleError>
  /** Whether it has run on these files before. The lines that it then adds a second time are taken out again. */
  readonly again?: boolean
  /** Whether it runs even if the copies cannot be made. */
  readonly anyway?: boolean
  /** Takes what the person should know. */
  readonly say: (note: string) => void
}

/** A worktree before a command. Names are in the form of `Bytes`. */
interface Before {
  readonly checkout: Checkout
  readonly status: Status.Info
  readonly bySetup: ReadonlySet<string>
  /** The tracked files in which a teardown may take back the lines of `setup`. */
  readonly lines: ReadonlySet<string>
  /** Those of them that have no other change, so that `setup` can start afresh there. */
  readonly plain: ReadonlySet<string>
  readonly changes: readonly string[]
  /** What is guarded and never put back: ignored files, and the changes in other repositories. */
  readonly others: readonly string[]
  readonly copies: Copies.Info
}

/** Runs a command, or the hooks that it is among, in a worktree. */
export function around<A>(target: Target.Info, how: How, step: Host.Step<A>): Host.Step<A> {
  const checkout = Checkout.at(target.directory)
  if (!checkout) return step
  // After a failure or a cancel, what is there may be a person's later edit rather than the command's.
  const after = (exit: Exit.Exit<A, unknown>): How =>
    Exit.isFailure(exit) ? { ...how, again: false, ...(how.back && { back: "gone" }) } : how
  const guarded = (before: Before): Host.Step<A> =>
    Effect.onExit(step, (exit) =>
      settle(target, after(exit), before).pipe(logged(`Could not look at what \`${how.command}\` has changed`)),
    )
  return Effect.scopedWith((scope) =>
    Effect.matchEffect(explain()(Scope.provide(save(target, checkout, how), scope)), {
      onSuccess: guarded,
      onFailure: (error) => Effect.andThen(unguarded(how, "your changes", error), step),
    }),
  )
}

function unguarded({ command, anyway, say }: How, what: string, error: LifecycleError): Host.Step {
  if (anyway)
    return Effect.sync(() => say(`\`${command}\` ran, though ${what} could not be copied first. ${error.message}`))
  return Effect.fail(
    error.with({ message: `\`${command}\` was not run, as ${what} could not be copied first. ${error.message}` }),
  )
}

const save = Effect.fnUntraced(function* (
  target: Target.Info,
  checkout: Checkout,
  how: How,
): Host.Steps<Before, Scope.Scope> {
  const { repository, directory: root, slug } = target
  const { options, primary } = yield* Host.Service
  const status = yield* Status.read(checkout, "everything")
  const bySetup = yield* Written.untouched(repository, slug, root)
  const disposable = Disposable.rule(options.disposable)
  const place = { root, directory: root, source: target.record?.source ?? primary, disposable }
  const byTools = new Set(Disposable.holding(place, status.untracked).keys()).union(bySetup)
  // `setup` writes its own files whole, so an edit of one is at risk even once it is committed.
  const own = (yield* Written.ownFiles(repository, slug)).map(({ name }) => name)
  const written = how.command === "teardown" ? yield* Written.stored(repository, slug) : []
  const lines = new Set(written.flatMap(({ name, from }) => (from ? name : [])))
  const plain = new Set(
    written.flatMap(({ name, to, print }) => (to && print === Print.ofBlob(to) ? name : [])),
  ).intersection(bySetup)
  const changed = new Set([...Status.changed(status), ...own]).difference(byTools).union(lines)
  const changes = yield* Copies.files(root, [...changed])
  const others = yield* Copies.files(root, yield* inSubmodules(root))
  const tops = how.ignored ? [...status.ignored, ...[...changed].filter((name) => name.endsWith("/"))] : []
  yield* attempt(async () => {
    for (const top of tops)
      for (const name of await small(place, top.replace(/\/$/, "")))
        if (!(await Compare.every([name], () => Compare.provisioned(place, name)))) others.push(name)
  })
  const more = how.again ? yield* Copies.files(root, [...bySetup]) : []
  const copies = yield* Copies.make(target, how.command, [...new Set([...changes, ...others, ...more])])
  // A file that we may not read is another user's, such as a container's.
  const missed = [...copies.missed].filter(([, error]) => toError(error).reason !== "permission")
  if (missed[0])
    yield* unguarded(how, listed(missed.map(([name]) => name)), toError(missed[0][1])).pipe(
      Effect.tapError(() => Effect.ignore(Copies.keep(copies, []))),
    )
  return { checkout, status, bySetup, lines, plain, changes, others, copies }
})

const settle = Effect.fnUntraced(function* (
  target: Target.Info,
  { command, back, whole, again, say }: How,
  before: Before,
): Host.Steps {
  const { copies } = before
  // Somebody has deleted the worktree meanwhile, so the copies are all that is left.
  if (!Paths.exists(target.directory)) return
  if (again) yield* attempt(() => Copies.dropRepeats(copies))
  const status = yield* Effect.cached(Status.read(before.checkout, "work"))
  const touched = yield* attempt(() => Copies.differing(copies, before.changes))
  const joined = whole && touched.length > 0 ? yield* Effect.orElseSucceed(whole(touched), () => []) : []
  const changes = [...new Set(touched).difference(new Set(joined))]
  const others = yield* attempt(() => Copies.differing(copies, before.others))
  const left = new Set(back === "gone" && changes.length > 0 ? Status.changed(yield* status) : [])
  for (const name of left.size > 0 ? (yield* status).deleted : []) left.delete(name)
  // Unless an agent is still at work, it was the teardown that changed a file in which `setup` wrote.
  const alone = before.lines.size > 0 && (yield* (yield* Host.Service).sessions.running(copies.root)).length === 0
  const { returning = [], staying = [] } = Object.groupBy(changes, (name) => {
    if (before.plain.has(name) && !left.has(name)) return "takenBack"
    return back && (!left.has(name) || (alone && before.lines.has(name))) ? "returning" : "staying"
  })
  const aside = Kept.folder(copies, `by-${command}`)
  const blocked = yield* attempt(() => Copies.putBack(copies, returning, aside))
  const kept = [...new Set([...staying, ...others, ...blocked])].toSorted()
  // What took the place of a change that was only discarded is in git.
  const displaced = returning.filter((name) => back === "all" || left.has(name))
  const changedAs = (names: string[]): string => `${listed(names)} changed while \`${command}\` ran.`
  if (kept.length > 0) say(`${changedAs(kept)} What was there before is in ${copies.before}.`)
  if (displaced.length > 0) say(`${changedAs(displaced)} What you had is back, and what replaced it is in ${aside}.`)
  yield* Copies.keep(copies, [...kept, ...joined])
  if (command !== "setup") yield* doubt(target, command, before, status)
})

/** What a command has written cannot be told from what a person saved meanwhile, so it needs a look before it lands. */
const doubt = Effect.fnUntraced(function* (
  { repository, slug, directory }: Target.Info,
  command: Exclude<How["command"], "setup">,
  before: Before,
  status: Effect.Effect<Status.Info, LifecycleError>,
): Effect.fn.Return<void, LifecycleError> {
  const made = new Set(command === "teardown" ? [] : before.status.untracked).intersection(before.bySetup)
  const edited = made.size > 0 ? made.difference(yield* Changes.bySetup(repository, slug, directory)) : made
  // An agent works on while `prepare` runs, and a check may format tracked files.
  const now = command === "prepare" ? Status.blank() : yield* status
  const fresh = new Set(command === "check" ? now.untracked : Status.changed(now))
  const names = fresh.difference(new Set([...Status.changed(before.status), ...before.changes]))
  yield* Review.mark(repository, slug, [...edited, ...names], command)
})

function listed(names: readonly string[]): string {
  return some(names.map(Bytes.text), 20)
}

/** The changes in a checkout's submodules, at any depth. In one that git cannot read, no git command can discard any. */
const inSubmodules = Effect.fnUntraced(function* (root: string): Host.Steps<string[]> {
  const disposable = Disposable.rule((yield* Host.Service).options.disposable)
  const found: string[][] = []
  for (const { folder } of yield* Effect.orElseSucceed(Submodule.list(root), () => [])) {
    const checkout = Checkout.at(path.join(root, folder))
    if (!checkout) continue
    const status = yield* Effect.orElseSucceed(Status.read(checkout, "work"), Status.blank)
    const byTools = Disposable.holding({ root: checkout.root, disposable }, status.untracked)
    const names = [
      ...Status.changed(status).filter((name) => !byTools.has(name)),
      ...(yield* inSubmodules(checkout.root)),
    ]
    found.push(names.map((name) => Tree.under(Bytes.of(folder), name)))
  }
  return found.flat()
})

/** The files at or under an ignored name, or none if they are many or large. */
async function small({ root, disposable }: Disposable.Place, top: string): Promise<string[]> {
  const queue = [top]
  const found: string[] = []
  let bytes = 0
  for (const name of queue) {
    const stats = await Tree.stat(root, name).catch(() => undefined)
    if (!stats || !Tree.isData(stats)) continue
    if (!stats.isDirectory()) found.push(name)
    else if (!disposable(root, name))
      for (const child of await Tree.children(root, name).catch(() => [])) queue.push(Tree.under(name, child.name))
    bytes += stats.isFile() ? stats.size : 0
    if (bytes > IGNORED.bytes || queue.length > IGNORED.items) return []
  }
  return found
}
