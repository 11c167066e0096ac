export * as Shield from "./shield.js"

import { Clock, Effect, Exit, Option } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Repository } from "../git/repository.js"
import { Status } from "../git/status.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Disposable } from "../inventory/disposable.js"
import type { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Compare } from "../snapshot/compare.js"
import { Headroom } from "../store/headroom.js"
import { Journal } from "../store/journal.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Swap } from "../transaction/swap.js"
import { Review } from "./review.js"
import { Written } from "./written.js"

// The user's commands are written for a clean checkout, but also run among uncommitted changes. So those are copied
// first, and a copy is kept of each that is different afterwards.

/** A larger change gets a second name in place of a copy. That outlives a deleting or replacing, and takes no time. */
const COPY_BYTES = 100 * 1024 ** 2
const BLOCK_BYTES = 4096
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
  readonly ignored: readonly string[]
  /** The folder whose `before` has their copies. */
  readonly folder: string
}

/** Runs a command, or the hooks that it is among, in a worktree. */
export function around<A>(target: Target.Info, how: How, step: Host.Step<A>): Host.Step<A> {
  const checkout = Checkout.at(target.directory)
  if (!checkout) return step
  const unguarded = `Could not guard the changes in ${target.directory} from \`${how.command}\``
  // A removal has to work on a full disk, and a restore in a worktree that git cannot read.
  const saved = save(target, checkout, how).pipe(Effect.tapError((error) => logged(unguarded)(error)))
  // After a failure or a cancel, what is there may be a person's later edit rather than the command's.
  const after = (exit: Exit.Exit<A, unknown>): How =>
    how.back && Exit.isFailure(exit) ? { ...how, back: "gone" } : how
  return Effect.flatMap(Effect.option(saved), (before) =>
    Option.isSome(before)
      ? Effect.onExit(step, (exit) => settle(target, after(exit), before.value).pipe(logged(unguarded)))
      : step,
  )
}

const save = Effect.fnUntraced(function* (target: Target.Info, checkout: Checkout, how: How): Host.Steps<Before> {
  const { repository, directory: root, slug } = target
  const { options, primary } = yield* Host.Service
  const status = yield* Status.read(checkout, "everything")
  const bySetup = yield* Written.untouched(repository, slug, root)
  const disposable = Disposable.rule(options.disposable)
  const place = { root, directory: root, source: target.record?.source ?? primary, disposable }
  const made = new Set([...Tree.parents(status.untracked)].filter((name) => disposable(root, name)))
  const byTools = new Set(status.untracked.filter((name) => !made.isDisjointFrom(Tree.parents([name])))).union(bySetup)
  // `setup` writes its own files whole, so an edit of one is at risk even once it is committed.
  const own = (yield* Written.ownFiles(repository, slug)).map(({ name }) => name)
  const written = how.command === "teardown" ? yield* Written.stored(repository, slug) : []
  const lines = new Set(written.flatMap(({ name, from }) => (from ? name : [])))
  const plain = new Set(
    written.flatMap(({ name, to, print }) => (to && print === Print.ofBlob(to) ? name : [])),
  ).intersection(bySetup)
  const names = new Set([...Status.changed(status), ...own]).difference(byTools).union(lines)
  const id = Journal.id(yield* Clock.currentTimeMillis)
  return yield* attempt(async () => {
    const changes: string[] = []
    for (const name of await Swap.inside(root, [...names]))
      if (!(await Tree.stat(root, name))?.isDirectory()) changes.push(name)
    const ignored: string[] = []
    for (const item of how.ignored ? status.ignored : [])
      for (const name of await small(place, item.replace(/\/$/, "")))
        if (!(await Compare.every([name], () => Compare.provisioned(place, name)))) ignored.push(name)
    const folder = path.join(repository.state, "kept", id)
    const saved = await copy(repository, { from: root, to: path.join(folder, "before") }, [...changes, ...ignored])
    const copied = (names: string[]): string[] => names.filter((name) => saved.has(name))
    return { checkout, status, bySetup, lines, plain, changes: copied(changes), ignored: copied(ignored), folder }
  })
})

/** Copies some files, and returns those that it could. A missing one counts. The copies leave most of the disk free. */
async function copy(repository: Repository.Info, way: Transfer.Way, names: readonly string[]): Promise<Set<string>> {
  const saved = new Set(names)
  if (saved.size === 0) return saved
  const near = await Transfer.near(way.from, Repository.makeFolder(repository, "kept"))
  let room = Headroom.free(repository) / 4
  const large = new Set<string>()
  await Tree.each(names, async (name) => {
    const size = (await Tree.stat(way.from, name))?.size ?? 0
    if (size + BLOCK_BYTES > room || (near && size > COPY_BYTES)) large.add(name)
    else room -= size + BLOCK_BYTES
  })
  const failed = async (name: string): Promise<void> => void saved.delete(name)
  await Transfer.copyAll({ ...way, failed, skip: (name) => large.has(name) }, names)
  await Tree.each([...large], (name) => (near ? Transfer.mirror({ ...way, failed }, name) : failed(name)))
  return saved
}

const settle = Effect.fnUntraced(function* (
  target: Target.Info,
  { command, back, whole, say }: How,
  before: Before,
): Host.Steps {
  const root = target.directory
  const [copies, written] = [path.join(before.folder, "before"), path.join(before.folder, `by-${command}`)]
  // Somebody has deleted the worktree meanwhile, so the copies are all that is left.
  if (!Paths.exists(root)) return
  const status = yield* Effect.cached(Status.read(before.checkout, "work"))
  const touched = yield* attempt(() => differing(root, copies, before.changes))
  const joined = whole && touched.length > 0 ? yield* Effect.orElseSucceed(whole(touched), () => []) : []
  const changes = [...new Set(touched).difference(new Set(joined))]
  const ignored = yield* attempt(() => differing(root, copies, before.ignored))
  const left = new Set(back === "gone" && changes.length > 0 ? Status.changed(yield* status) : [])
  for (const name of left.size > 0 ? (yield* status).deleted : []) left.delete(name)
  // Unless an agent is still at work, it was the teardown that changed a file in which `setup` wrote.
  const alone = before.lines.size > 0 && (yield* (yield* Host.Service).sessions.running(root)).length === 0
  const { returning = [], staying = [] } = Object.groupBy(changes, (name) => {
    if (before.plain.has(name) && !left.has(name)) return "takenBack"
    return back && (!left.has(name) || (alone && before.lines.has(name))) ? "returning" : "staying"
  })
  const kept = [...staying, ...ignored].toSorted()
  const listed = (names: string[]): string => some(names.map(Bytes.text), 20)
  if (kept.length > 0) say(`${listed(kept)} changed while \`${command}\` ran. What was there before is in ${copies}.`)

  yield* attempt(async () => {
    const there = await Swap.inside(root, returning)
    if (there.length > 0) await Transfer.copyAll({ from: root, to: written }, there)
    await Tree.each(there, (name) => rm(Bytes.file(root, name), { recursive: true, force: true }))
    await Transfer.copyAll({ from: copies, to: root }, returning)
    // A file that now stands where a folder was has kept a change from coming back.
    const needed = new Set([...kept, ...joined, ...(await differing(root, copies, returning))])
    const spare = [...before.changes, ...before.ignored].filter((name) => !needed.has(name))
    await Tree.each(spare, (name) => rm(Bytes.file(copies, name), { force: true }))
    await Tree.prune(before.folder)
  })
  if (back === "all" && returning.length > 0)
    say(
      `Your changes to ${listed(returning)} stay, though \`${command}\` wrote there too. What it wrote is in ${written}.`,
    )
  if (command !== "setup") yield* doubt(target, command, before, status)
})

/** What a command has written cannot be told from what a person saved meanwhile, so it needs a look before it lands. */
const doubt = Effect.fnUntraced(function* (
  { repository, slug, directory }: Target.Info,
  command: Exclude<How["command"], "setup">,
  before: Before,
  status: Effect.Effect<Status.Info, LifecycleError>,
): Effect.fn.Return<void, LifecycleError> {
  const known = new Set(before.status.untracked)
  const edited = before.bySetup.difference(yield* Changes.bySetup(repository, slug, directory)).intersection(known)
  // An agent works on while `prepare` runs, and a check may format tracked files.
  const now = command === "prepare" ? Status.blank() : yield* status
  const fresh = new Set(command === "check" ? now.untracked : Status.changed(now))
  const names = fresh.difference(new Set([...Status.changed(before.status), ...before.changes]))
  yield* Review.mark(repository, slug, [...(command === "teardown" ? [] : edited), ...names], command)
})

function differing(root: string, copies: string, names: readonly string[]): Promise<string[]> {
  const found = new Set<string>()
  return Tree.each(names, async (name) => {
    const either = (await Tree.stat(root, name)) ?? (await Tree.stat(copies, name))
    if (either && !(await Compare.every([name], () => Compare.same(root, copies, name)))) found.add(name)
  }).then(() => names.filter((name) => found.has(name)))
}

/** The files at or under an ignored name, or none if they are many or large. */
async function small({ root, disposable }: Disposable.Place, top: string): Promise<string[]> {
  const queue = [top]
  const files: string[] = []
  let bytes = 0
  for (const name of queue) {
    const stats = await Tree.stat(root, name).catch(() => undefined)
    if (!stats || !Tree.isData(stats)) continue
    if (!stats.isDirectory()) files.push(name)
    else if (!disposable(root, name))
      for (const child of await Tree.children(root, name).catch(() => [])) queue.push(Tree.under(name, child.name))
    bytes += stats.isFile() ? stats.size : 0
    if (bytes > IGNORED.bytes || queue.length > IGNORED.items) return []
  }
  return files
}
