export * as Written from "./written.js"

import { Array as Arr, Effect } from "effect"
import { readFile } from "node:fs/promises"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { Hunks } from "../git/hunks.js"
import { IndexFile } from "../git/index-file.js"
import { Objects } from "../git/objects.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Changes } from "../inventory/changes.js"
import { Name } from "../name.js"
import { Record } from "../store/record.js"
import { Writes } from "../store/writes.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Tree } from "../system/tree.js"
import type { Transaction } from "../transaction/transaction.js"
import type { Work } from "./work.js"

// Takes what `Setup` has noted out of a worktree's trees.

const GIST_BYTES = 1024 ** 2

/** What is stored of a worktree's setup. Git has the objects that it names when this returns. */
export const stored = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
): Effect.fn.Return<Writes.Setup, LifecycleError> {
  const { setup = [] } = (yield* Writes.store.read(repository, slug)) ?? {}
  if (setup.some(({ from }) => from)) yield* Objects.load(repository, Record.folder(repository, slug))
  return setup
})

/** The files that `setup` made, and did not only write in. */
export function ownFiles(repository: Repository.Info, slug: string): Effect.Effect<Writes.Setup> {
  return Effect.map(Writes.store.read(repository, slug), (writes) => (writes?.setup ?? []).filter(({ from }) => !from))
}

/** The files that `setup` may write again: those that are as it left them, and its own that a teardown has deleted. */
export const untouched = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  root: string,
): Effect.fn.Return<Set<string>> {
  const gone = (yield* ownFiles(repository, slug)).filter(({ name }) => !Paths.exists(Bytes.file(root, name)))
  return (yield* Changes.bySetup(repository, slug, root)).union(new Set(gone.map(({ name }) => name)))
})

/**
 * Those of some new files that `setup` made, though they may have been moved since. The `same` have its very bytes,
 * and the `alike` may only have been formatted.
 */
export const made = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  root: string,
  names: readonly string[],
): Effect.fn.Return<{ readonly same: Set<string>; readonly alike: Set<string> }, LifecycleError> {
  const own = yield* ownFiles(repository, slug)
  const alike = new Set<string>()
  if (own.length === 0 || names.length === 0) return { same: new Set(), alike }
  const same = (yield* Changes.bySetup(repository, slug, root)).intersection(new Set(own.map(({ name }) => name)))
  const changed = new Map(own.flatMap((item) => (item.gist && !same.has(item.name) ? [[item.name, item]] : [])))
  const away = [...changed.values()].filter(({ name }) => !Paths.exists(Bytes.file(root, name)))
  const unsure = names.filter((name) => !same.has(name) && (away.length > 0 || changed.has(name)))
  yield* attempt(() =>
    Tree.each(unsure, async (name) => {
      const hash = await gist(root, name)
      const was = hash && [changed.get(name), ...away].find((item) => item?.gist === hash)
      if (was) (was.print === (await Print.at(root, name)) ? same : alike).add(name)
    }),
  )
  return { same: same.intersection(new Set(names)), alike }
})

/** A hash of a small file, less what formatters change. One with next to no text has none, as any other may be like it. */
export async function gist(root: string, name: string): Promise<string | undefined> {
  const stats = await Tree.stat(root, name)
  if (!stats?.isFile() || stats.size > GIST_BYTES) return undefined
  const text = (await readFile(Bytes.file(root, name), "latin1")).replace(/[ \t\r\n"',;]/g, "")
  return text.length > 3 ? Name.hash(text) : undefined
}

/**
 * A tree less what `setup` wrote: its lines in tracked files, and its own files while they are unchanged. `mixed` are
 * the files where its lines cannot be told from the rest.
 */
export const without = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  slug: string,
  { start, files }: { readonly start: string; readonly files: string },
): Effect.fn.Return<{ readonly tree: string; readonly mixed: string[] }, LifecycleError> {
  const all = yield* stored(tx.repository, slug)
  const changed = new Map(
    all.length > 0 ? (yield* Trees.diff(checkout, start, files)).map((change) => [change.name, change]) : [],
  )
  if (changed.size === 0) return { tree: files, mixed: [] }
  const lines = all.filter(({ from }) => from)
  const added = [...changed.values()].flatMap(({ name, from }) => (from ? [] : name))
  const { same: own } = yield* made(tx.repository, slug, checkout.root, added)
  // What the start has too is no longer ours alone.
  const written = (yield* followed(tx, checkout, lines, changed)).filter(
    ({ name, to }) => changed.has(name) && !Trees.same(changed.get(name)?.from, to),
  )
  const { tree, mixed } = yield* strip(tx, checkout, files, [...written, ...Array.from(own, (name) => ({ name }))])
  return { tree, mixed: mixed.filter((name) => changed.get(name)?.to) }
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

/** The work as if what `setup` wrote had never been staged or committed. Undefined if no commit has any. */
export const uncommit = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
): Effect.fn.Return<Work.Info | undefined, LifecycleError> {
  const { checkout, record, start } = work
  const clean = (files: string): Effect.Effect<string, LifecycleError> =>
    Effect.map(without(tx, checkout, record.slug, { start: start.tree, files }), ({ tree }) => tree)
  const commits = yield* Effect.forEach(start.commits, (commit) =>
    Effect.map(clean(commit.tree), (tree) => ({ ...commit, tree })),
  )
  if (commits.every(({ tree }, at) => tree === start.commits[at]?.tree)) return undefined
  return {
    ...work,
    committed: yield* clean(work.committed),
    index: yield* clean(work.index),
    start: { ...start, commits },
  }
})

/** Takes some changes back in a tree, apart from those in the files that are `mixed` with later ones. */
export const strip = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  files: string,
  written: readonly Trees.Change[],
): Effect.fn.Return<{ readonly tree: string; readonly mixed: string[] }, LifecycleError> {
  const edit = (tree: string, edits: readonly Trees.Change[]): Effect.Effect<string, LifecycleError> =>
    IndexFile.editTree(checkout, tx.temp(), tree, edits)
  const { lines = [], own = [] } = Object.groupBy(written, ({ from }) => (from ? "lines" : "own"))
  const back = (all: readonly Trees.Change[]): Trees.Change[] => all.map(({ name, from }) => ({ name, to: from }))
  const merged = yield* Trees.merge(checkout, yield* edit(files, lines), yield* edit(files, back(lines)), files)
  const { tree, mixed } = yield* Hunks.settle(checkout, tx.temp(), merged, files, lines)
  return { tree: yield* edit(tree, back(own)), mixed }
})

/** Gives each file that has been renamed since the name that it has now, if that is among the `changed`. */
const followed = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  written: readonly Trees.Change[],
  changed: ReadonlyMap<string, Trees.Change>,
): Effect.fn.Return<readonly Trees.Change[], LifecycleError> {
  const gone = written.filter(
    ({ name, to }) =>
      to && (changed.has(name) ? !changed.get(name)?.to : !Paths.exists(Bytes.file(checkout.root, name))),
  )
  if (!gone[0]?.to) return written
  const empty = Trees.empty("tree", gone[0].to.object)
  const [from, to] = yield* Effect.forEach(
    [gone, [...changed.values()].filter((change) => change.to)] as const,
    (all) => IndexFile.editTree(checkout, tx.temp(), empty, all),
  )
  const listing = [
    "diff-tree",
    "-r",
    "-z",
    "--name-status",
    "--find-renames",
    "--diff-filter=R",
    from,
    to ?? empty,
    "--",
  ]
  const renamed = new Map(Arr.chunksOf(yield* checkout.list(listing), 3).map(([, was, now]) => [was, now]))
  return written.map((change) => ({ ...change, name: renamed.get(change.name) ?? change.name }))
})
