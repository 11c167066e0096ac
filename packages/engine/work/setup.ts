export * as Setup from "./setup.js"

import { Effect, Option } from "effect"
import path from "node:path"
import { attempt, type LifecycleError, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Objects } from "../git/objects.js"
import type { Repository } from "../git/repository.js"
import { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Disposable } from "../inventory/disposable.js"
import type { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Journal } from "../store/journal.js"
import { Logs } from "../store/logs.js"
import { Manifest } from "../store/manifest.js"
import { Record } from "../store/record.js"
import { Writes } from "../store/writes.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Advance } from "../transaction/advance.js"
import { Facts } from "../transaction/facts.js"
import { Hook } from "../transaction/hook.js"
import { Swap } from "../transaction/swap.js"
import type { Transaction } from "../transaction/transaction.js"
import { Joined } from "./joined.js"
import { Review } from "./review.js"
import { Shield } from "./shield.js"
import { Written } from "./written.js"

// What provisioning and `setup` write, such as a port in a tracked file, belongs to the worktree and not to its work.

/**
 * A `used` worktree has somebody's changes already, and a `restored` one has them in its snapshot too. In all but a
 * `fresh` or `used` one, people may be at work meanwhile, so only the files that the hooks wrote before count as theirs.
 */
export type State = "fresh" | "used" | "restored" | "live" | "wiped"

/** A worktree before its hooks. */
interface Before {
  readonly checkout: Checkout
  readonly state: State
  /** What they wrote the last time, and those of the files that they may write again. */
  readonly earlier: Writes.Setup
  readonly untouched: ReadonlySet<string>
  /** The person's changes. */
  readonly theirs: ReadonlySet<string>
}

/** Runs the hooks that set a worktree up, and stores what they wrote. */
export const watch = Effect.fnUntraced(function* <A>(
  tx: Transaction.Info,
  target: Target.Info,
  state: State,
  hooks: Host.Step<A>,
  say: Shield.How["say"] = (note) => Logs.remark(tx.repository, target.slug, note),
): Host.Steps<A> {
  const { repository, directory, slug } = target
  const checkout = Checkout.at(directory)
  if (!checkout) return yield* hooks
  const restored = state === "restored"
  const still = restored || state === "used"
  const changed = still || state === "live"
  const read = changed ? Status.read(checkout, "work") : Effect.succeed(Status.blank())
  // Git may be unable to read a restored worktree, which has to come back all the same.
  const status = restored ? Option.getOrUndefined(yield* Effect.option(read)) : yield* read
  if (!status) return yield* hooks
  const earlier = yield* Written.stored(repository, slug)
  const untouched = yield* Written.untouched(repository, slug, directory)
  const theirs = new Set(Status.changed(status)).difference(untouched)
  const users = yield* Hook.users("create.after")
  const { whole, joined } = yield* Joined.watch(tx, checkout, users && still ? status : Status.blank(), earlier)
  // OpenCode 1 answers a create before its setup, so an agent may be writing there already.
  const running = Effect.orElseSucceed((yield* Host.Service).sessions.running(directory), () => [])
  const noting = Effect.gen(function* (): Host.Steps<boolean> {
    if (state === "fresh" && (yield* running).length > 0) return false
    yield* note(tx, slug, { checkout, state, earlier, untouched, theirs }, joined)
    return isNew(state)
  }).pipe(Effect.tapError((error) => logged(`Could not note what was set up in ${directory}`)(error)))
  if (!users) return yield* Effect.tap(hooks, Effect.ignore(noting))
  const how = { command: "setup", ignored: true, back: still ? "all" : "gone", whole, say } as const
  return yield* Shield.around(
    target,
    { ...how, clean: !changed, note: noting, again: restored, anyway: restored },
    hooks,
  )
})

function isNew(state: State): boolean {
  return state === "fresh" || state === "used"
}

/** Stores what the hooks have written. `joined` is what they added to the person's edits. */
const note = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  slug: string,
  { checkout, state, earlier, untouched, theirs }: Before,
  joined: readonly Trees.Change[],
): Host.Steps {
  const { repository } = tx
  const status = yield* Status.read(checkout, state === "wiped" ? "everything" : "work")
  const ours = (names: readonly string[]): string[] => names.filter((name) => !theirs.has(name))
  const [edited, deleted, untracked] = [ours(status.edited), ours(status.deleted), ours(status.untracked)]
  const rewritten = earlier.filter(({ name, from }) => edited.includes(name) && (from || untouched.has(name)))
  const tracked = yield* changes(tx, checkout, { edited, deleted }, rewritten)
  const known = new Set(earlier.map(({ name }) => name))
  const own = (name: string): boolean => isNew(state) || known.has(name)
  const written = [...edited, ...deleted, ...untracked].filter(own)
  const { added = [], unsure = [] } = Object.groupBy(joined, ({ name }) => (own(name) ? "added" : "unsure"))
  yield* Review.mark(
    repository,
    slug,
    checkout,
    unsure.map(({ name }) => name),
    "setup",
  )
  const prints = yield* attempt(() => Print.readable(checkout.root, written))
  const blobs = new Map(tracked.map((change) => [change.name, change]))
  const gists = new Map<string, string | undefined>()
  const made = [...prints.keys()].filter((name) => !blobs.get(name)?.from)
  yield* attempt(() => Tree.each(made, async (name) => gists.set(name, await Written.gist(checkout.root, name))))
  const setup = [
    ...earlier.filter(({ name }) => !prints.has(name) && !added.some((change) => change.name === name)),
    ...Array.from(prints, ([name, print]) => ({ ...blobs.get(name), name, print, gist: gists.get(name) })),
    ...added.map((change) => ({ ...change, print: Print.NEVER })),
  ]
  yield* keep(repository, slug, [...tracked, ...added])
  if (setup.length > 0)
    yield* Writes.store.write(repository, slug, { ...(yield* Writes.store.read(repository, slug)), setup })
  if (state === "wiped") yield* forUndo(tx, checkout, tracked, [...untracked, ...status.ignored])
})

/** The files of a worktree's folder that a restored worktree needs, to know what `setup` wrote. */
export const FILES: readonly string[] = ["writes.json", "objects"]

/** Notes that a reset has taken away what `setup` wrote. The names stay, for `watch` to know those files again. */
export const wiped = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  slug: string,
): Effect.fn.Return<void, LifecycleError> {
  const { setup } = (yield* Writes.store.read(tx.repository, slug)) ?? {}
  if (!setup) return
  // Its snapshot may be restored, like a removal's.
  const way = { from: Record.folder(tx.repository, slug), to: path.join(yield* tx.folder(), "worktree") }
  yield* attempt(() => Transfer.copyAll(way, FILES))
  yield* Facts.set(tx, slug, "writes", { setup: setup.map(({ name, print }) => ({ name, print })) })
})

/** Notes that an update has `rewritten` files that were as `setup` left them, or has `overruled` its lines. Returns notes. */
export const moved = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { slug, directory }: Record.Info,
  rewritten: ReadonlySet<string>,
  overruled: readonly string[],
): Effect.fn.Return<string[], LifecycleError> {
  if (rewritten.size + overruled.length === 0) return []
  const prints = yield* attempt(() => Print.all(directory, [...rewritten]))
  const setup = (yield* Written.stored(tx.repository, slug))
    .filter(({ name }) => !overruled.includes(name))
    .map((item) => ({ ...item, print: prints.get(item.name) ?? item.print }))
  yield* Facts.set(tx, slug, "writes", { setup })
  const names = some(overruled.map(Bytes.text), 20)
  return overruled.length > 0 ? [`What \`setup\` wrote in ${names} has given way to a change of those lines.`] : []
})

/** Notes that all but the lines of `setup` have been committed in some files, so that those hold no work as they are. */
export const committed = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { slug, directory }: Record.Info,
  rest: readonly Trees.Change[],
): Effect.fn.Return<void, LifecycleError> {
  if (rest.length === 0) return
  const untouched = yield* Changes.bySetup(tx.repository, slug, directory)
  const items = new Map(rest.map(({ name, to }) => [name, to]))
  const setup = (yield* Written.stored(tx.repository, slug)).map((item) => {
    const to = item.from && !untouched.has(item.name) && items.get(item.name)
    return to ? { ...item, print: Print.ofBlob(to) } : item
  })
  yield* Facts.set(tx, slug, "writes", { setup })
})

/** Changes that have come from another worktree may have the lines that `setup` wrote there. */
export const carried = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { from, to }: { readonly from: string; readonly to: string },
  names: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  const items = (yield* Written.stored(tx.repository, from)).filter((item) => item.from && names.includes(item.name))
  if (items.length === 0) return
  yield* keep(tx.repository, to, items)
  const own = (yield* Written.stored(tx.repository, to)).filter(({ name }) => !names.includes(name))
  yield* Facts.set(tx, to, "writes", { setup: [...own, ...items] })
})

/** A branch's commits may have what `setup` wrote in the last worktree that was on it. */
export const takenUp = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { slug, branch }: Record.Info,
): Effect.fn.Return<void, LifecycleError> {
  const last = Journal.ids(repository, "operations")
    .toSorted()
    .findLast(
      (id) =>
        Paths.exists(Journal.folder({ repository, id }, "worktree")) &&
        Manifest.store.peek(repository, id)?.record.branch === branch,
    )
  if (!last) return
  yield* Facts.inherit({ repository, id: last }, slug, FILES)
  // What else that worktree had noted, such as a handoff, is not this one's.
  yield* Writes.store.write(repository, slug, { setup: yield* Written.stored(repository, slug) })
})

function keep(
  repository: Repository.Info,
  slug: string,
  written: readonly Trees.Change[],
): Effect.Effect<void, LifecycleError> {
  const objects = written.flatMap(({ from, to }) => [from ?? [], to ?? []].flat().map((item) => item.object))
  return Objects.keep(repository, Record.folder(repository, slug), objects, [])
}

/** How some tracked files differ from the index, less what the hooks wrote `earlier`, which may have been committed. */
const changes = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  { edited, deleted }: Pick<Status.Info, "edited" | "deleted">,
  earlier: readonly Trees.Change[],
): Effect.fn.Return<Trees.Change[], LifecycleError> {
  if (edited.length + deleted.length === 0 || (yield* checkout.underWay()).length > 0) return []
  const draft = yield* IndexFile.copy(checkout, tx.temp())
  const { tree } = yield* Written.strip(tx, checkout, yield* draft(["write-tree"]), earlier)
  return yield* Trees.diff(checkout, tree, yield* IndexFile.add(draft, edited, deleted))
})

/** The files from before a reset can only come back if `undo` knows these for ours. */
const forUndo = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  tracked: readonly Trees.Change[],
  others: readonly string[],
): Host.Steps {
  const disposable = Disposable.rule((yield* Host.Service).options.disposable)
  const names = tracked.map(({ name }) => name)
  for (const name of others.filter((other) => !other.endsWith("/") || !disposable(checkout.root, other)))
    names.push(...(yield* attempt(() => Tree.leaves(checkout.root, name.replace(/\/$/, "")))))
  const before = tracked.flatMap(({ name, from }) => (from ? { name, to: from } : []))
  if (names.length > 0)
    yield* (yield* Swap.watch(tx, checkout.root, (folder) => Advance.render(tx, checkout, before, folder)))(names)
})
