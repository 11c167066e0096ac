export * as Overlap from "./overlap.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { Log } from "../git/log.js"
import { Trees } from "../git/trees.js"

// Finds a commit's changes again in other trees. A squash keeps neither the author nor the message, and later edits
// spoil a comparison of patches. So this looks for its lines in the same file, and for its keys in any.

type Step<A> = Effect.fn.Return<A, LifecycleError>
type Split = (text: string) => string[]

/** Some trees that are measured from the tree or commit `from`, and that are to go on `tip`. */
export interface Input {
  readonly from: string
  readonly trees: readonly string[]
  readonly tip: string
}

const LARGE = 20 * 2 ** 20

/** Lines, less what a formatter changes. One of brackets alone shows nothing. */
const lines: Split = (text) =>
  text.split("\n").flatMap((line) => (/[\w\x80-\xff]/.test(line) ? line.replace(/[ \t\r"'`;,]/g, "") : []))
/** Long words with a digit, as keys and tokens are. */
const keys: Split = (text) => (text.match(/[\w+-]{16,}/g) ?? []).filter((word) => /\d/.test(word))

/** For each commit with a change that the trees would bring to `tip`, their files that have it. */
export const find = Effect.fnUntraced(function* (
  checkout: Checkout,
  commits: readonly Log.Commit[],
  { from, trees, tip }: Input,
): Step<Map<Log.Commit, string[]>> {
  const all = (yield* Effect.forEach(new Set(trees), (tree) => Trees.diff(checkout, from, tree))).flat()
  const ours = [...new Map(all.map((change) => [`${change.to?.object} ${change.name}`, change])).values()]
  const [byName, byObject] = [Map.groupBy(ours, ({ name }) => name), Map.groupBy(ours, ({ to }) => to?.object)]
  let ourKeys: Set<string>[] | undefined
  const held = yield* Effect.forEach([from, tip], (tree) => Trees.files(checkout, tree))
  const found = new Map<Log.Commit, string[]>()
  for (const commit of commits.filter(({ parents }) => parents.length < 2))
    for (const change of yield* Log.changes(checkout, commit)) {
      const there = held.map((files) => files.get(change.name))
      if (there.some((item) => Trees.same(item, change.to))) continue
      const moved = change.to && byObject.get(change.to.object)
      const names = yield* withLines(checkout, change, there, [...(byName.get(change.name) ?? []), ...(moved ?? [])])
      // Either side may have thousands of files, so one is read only while the other may have a key.
      const none = ourKeys?.every(({ size }) => size === 0)
      const theirs = none ? undefined : yield* added(checkout, keys, change.to, [change.from, ...there])
      if (theirs?.size) {
        ourKeys ??= yield* Effect.forEach(ours, ({ from: old, to }) => added(checkout, keys, to, [old]))
        names.push(...ours.flatMap(({ name }, at) => (ourKeys?.[at]?.isDisjointFrom(theirs) ? [] : name)))
      }
      if (names.length > 0) found.set(commit, [...(found.get(commit) ?? []), ...names])
    }
  return found
})

/** The names of the versions that have a line of a change which none of `there` has. */
const withLines = Effect.fnUntraced(function* (
  checkout: Checkout,
  { from, to }: Trees.Change,
  there: readonly (Trees.Item | undefined)[],
  versions: readonly Trees.Change[],
): Step<string[]> {
  if (versions.length === 0) return []
  const [before, after] = [yield* read(checkout, lines, from), yield* read(checkout, lines, to)]
  // Whoever replaces a line that it wrote takes out the old line too, so those count only where it wrote none.
  const adds = !after.isSubsetOf(before)
  const absent = (part: Set<string>, text: Set<string>): Set<string> =>
    adds ? part.difference(text) : part.intersection(text)
  let wanted = adds ? after.difference(before) : before.difference(after)
  for (const item of there) wanted = absent(wanted, yield* read(checkout, lines, item))
  const names: string[] = []
  for (const version of wanted.size > 0 ? versions : [])
    if (absent(wanted, yield* read(checkout, lines, version.to)).size < wanted.size) names.push(version.name)
  return names
})

/** The parts of a file that none of some other versions has. */
const added = Effect.fnUntraced(function* (
  checkout: Checkout,
  split: Split,
  item: Trees.Item | undefined,
  others: readonly (Trees.Item | undefined)[],
): Step<Set<string>> {
  let parts = yield* read(checkout, split, item)
  for (const other of others) if (parts.size > 0) parts = parts.difference(yield* read(checkout, split, other))
  return parts
})

/** The parts of a file. A submodule or a large file is one part. */
const read = Effect.fnUntraced(function* (
  checkout: Checkout,
  split: Split,
  item: Trees.Item | undefined,
): Step<Set<string>> {
  if (!item) return new Set()
  const { mode, object } = item
  if (mode === Trees.GITLINK || Number(yield* checkout.git(["cat-file", "-s", object])) > LARGE)
    return new Set([object])
  return new Set(split(yield* checkout.raw(["cat-file", "blob", object], { encoding: "latin1" })))
})
