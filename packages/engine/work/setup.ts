export * as Setup from "./setup.js"

import { Effect, Option } from "effect"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Objects } from "../git/objects.js"
import { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Disposable } from "../inventory/disposable.js"
import type { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Record } from "../store/record.js"
import { Writes } from "../store/writes.js"
import { Bytes } from "../system/bytes.js"
import { Print } from "../system/print.js"
import { Tree } from "../system/tree.js"
import { Advance } from "../transaction/advance.js"
import { Facts } from "../transaction/facts.js"
import { Swap } from "../transaction/swap.js"
import type { Transaction } from "../transaction/transaction.js"
import type { Work } from "./work.js"

// What provisioning and `setup` write, such as a port in a tracked file, belongs to the worktree and not to its work.

/**
 * Runs the hooks that set a worktree up, and stores what they wrote. A `used` one has somebody's changes already.
 * People may be at work in a `wiped` one meanwhile, so there only the files that the hooks wrote before count as theirs.
 */
export const watch = Effect.fnUntraced(function* <A>(
  tx: Transaction.Info,
  { directory, slug }: Target.Info,
  state: "fresh" | "used" | "wiped",
  hooks: Host.Step<A>,
): Host.Steps<A> {
  const { repository } = tx
  const checkout = Checkout.at(directory)
  if (!checkout) return yield* hooks
  const earlier = state === "fresh" ? [] : ((yield* Writes.store.read(repository, slug))?.setup ?? [])
  // Git may be unable to read a restored worktree, which has to come back all the same.
  const before = state === "used" ? yield* Effect.option(Status.read(checkout, "work")) : Option.some(Status.blank())
  if (Option.isNone(before)) return yield* hooks
  const theirs = new Set(Status.changed(before.value)).difference(yield* Changes.bySetup(repository, slug, directory))
  const result = yield* hooks
  // OpenCode 1 answers a create before its setup, so an agent may be writing there already.
  if (
    state === "fresh" &&
    (yield* Effect.orElseSucceed((yield* Host.Service).sessions.running(directory), () => [])).length > 0
  )
    return result
  const note = Effect.gen(function* () {
    const status = yield* Status.read(checkout, state === "wiped" ? "everything" : "work")
    const own = (names: readonly string[]): string[] => names.filter((name) => !theirs.has(name))
    const [edited, deleted, untracked] = [own(status.edited), own(status.deleted), own(status.untracked)]
    const tracked = yield* changes(tx, checkout, edited, deleted)
    const known = new Set(earlier.map(({ name }) => name))
    const written = [...edited, ...deleted, ...untracked].filter((name) => state !== "wiped" || known.has(name))
    const prints = yield* attempt(() => Print.all(directory, written))
    // What the hooks wrote the last time may have been committed, and is still theirs.
    const first = ({ name, from }: Trees.Change): Trees.Item | undefined =>
      earlier.find((item) => item.name === name && item.to && Trees.same(item.to, from))?.from ?? from
    const blobs = new Map(tracked.map((change) => [change.name, { ...change, from: first(change) }]))
    const setup = [
      ...earlier.filter(({ name }) => !prints.has(name)),
      ...Array.from(prints, ([name, print]) => ({ ...blobs.get(name), name, print })),
    ]
    yield* Objects.keep(
      repository,
      Record.folder(repository, slug),
      tracked.flatMap(({ from, to }) => [from ?? [], to ?? []].flat().map((item) => item.object)),
      [],
    )
    if (setup.length > 0)
      yield* Writes.store.write(repository, slug, { ...(yield* Writes.store.read(repository, slug)), setup })
    if (state === "wiped") yield* forUndo(tx, checkout, tracked, [...untracked, ...status.ignored])
  })
  yield* note.pipe(logged(`Could not note what was set up in ${directory}, so that counts as its work`))
  return result
})

/** Notes that a reset has taken away what `setup` wrote. The names stay, for `watch` to know those files again. */
export const wiped = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  slug: string,
): Effect.fn.Return<void, LifecycleError> {
  const { setup } = (yield* Writes.store.read(tx.repository, slug)) ?? {}
  if (setup) yield* Facts.set(tx, slug, "writes", { setup: setup.map(({ name, print }) => ({ name, print })) })
})

/** A tree less what `setup` wrote in tracked files. `mixed` are those where that cannot be told from the rest. */
export const without = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  slug: string,
  { start, files }: { readonly start: string; readonly files: string },
): Effect.fn.Return<{ readonly tree: string; readonly mixed: string[] }, LifecycleError> {
  const all = ((yield* Writes.store.read(tx.repository, slug))?.setup ?? []).filter(({ from }) => from)
  const changed = new Map(
    all.length > 0 ? (yield* Trees.diff(checkout, start, files)).map((change) => [change.name, change]) : [],
  )
  // What the start has too is no longer ours alone.
  const written = all.filter(({ name, to }) => changed.has(name) && !Trees.same(changed.get(name)?.from, to))
  if (written.length === 0) return { tree: files, mixed: [] }
  yield* Objects.load(tx.repository, Record.folder(tx.repository, slug))
  const edit = (tree: string, edits: readonly Trees.Change[]): Effect.Effect<string, LifecycleError> =>
    IndexFile.editTree(checkout, tx.temp(), tree, edits)
  const [after, before] = [
    yield* edit(files, written),
    yield* edit(
      files,
      written.map(({ name, from }) => ({ name, to: from })),
    ),
  ]
  const { tree, conflicts } = yield* Trees.merge(checkout, after, before, files)
  const mixed = [...conflicts.keys()].flatMap((name) => changed.get(name) ?? [])
  return { tree: yield* edit(tree, mixed), mixed: mixed.flatMap(({ name, to }) => (to ? name : [])) }
})

/** Refuses commits that have what `setup` wrote, for a land that would put them in the branch's history as they are. */
export const refuseCommitted = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { checkout, record, start }: Work.Info,
  advice: string,
): Effect.fn.Return<void, LifecycleError> {
  for (const commit of start.commits) {
    const { tree } = yield* without(tx, checkout, record.slug, { start: start.tree, files: commit.tree })
    const files = (yield* Trees.diff(checkout, tree, commit.tree)).map(({ name }) => Bytes.text(name))
    if (files.length > 0)
      return yield* refuse(
        "review",
        `The commit ${commit.commit.slice(0, 7)} has what \`setup\` wrote in ${some(files)}. ${advice}`,
        files,
      )
  }
})

/** How some tracked files differ from the index, as git's objects. */
const changes = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  edited: readonly string[],
  deleted: readonly string[],
): Effect.fn.Return<Trees.Change[], LifecycleError> {
  if (edited.length + deleted.length === 0 || (yield* checkout.underWay()).length > 0) return []
  const draft = yield* IndexFile.copy(checkout, tx.temp())
  const before = yield* draft(["write-tree"])
  return yield* Trees.diff(checkout, before, yield* IndexFile.add(draft, edited, deleted))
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
