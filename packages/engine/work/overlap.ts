export * as Overlap from "./overlap.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { Log } from "../git/log.js"
import { Trees } from "../git/trees.js"

// Finds a commit's changes again in other trees. It compares lines, as a squash keeps neither the author nor the
// message, and later edits spoil a comparison of patches.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** Some trees that are measured from the tree or commit `from`, and that are to go on `tip`. */
export interface Input {
  readonly from: string
  readonly trees: readonly string[]
  readonly tip: string
}

/** For each commit with a change that the trees would bring to `tip`, their files that have it. */
export const find = Effect.fnUntraced(function* (
  checkout: Checkout,
  commits: readonly Log.Commit[],
  { from, trees, tip }: Input,
): Step<Map<Log.Commit, string[]>> {
  const ours = (yield* Effect.forEach(new Set(trees), (tree) => Trees.diff(checkout, from, tree))).flat()
  const [byName, byObject] = [Map.groupBy(ours, ({ name }) => name), Map.groupBy(ours, ({ to }) => to?.object)]
  const held = yield* Effect.cached(Effect.forEach([from, tip], (tree) => Trees.files(checkout, tree)))
  const found = new Map<Log.Commit, string[]>()
  for (const commit of commits.filter(({ parents }) => parents.length < 2))
    for (const change of yield* Log.changes(checkout, commit)) {
      const moved = change.to && byObject.get(change.to.object)
      const versions = [...(byName.get(change.name) ?? []), ...(moved ?? [])]
      if (versions.length === 0) continue
      const there = (yield* held).map((files) => files.get(change.name))
      const names = yield* bringing(checkout, change, there, versions)
      if (names.length > 0) found.set(commit, [...(found.get(commit) ?? []), ...names])
    }
  return found
})

/** The names of the versions that have a part of a change which none of `there` has. */
const bringing = Effect.fnUntraced(function* (
  checkout: Checkout,
  { from, to }: Trees.Change,
  there: readonly (Trees.Item | undefined)[],
  versions: readonly Trees.Change[],
): Step<string[]> {
  if (there.some((item) => Trees.same(item, to))) return []
  const [before, after] = [yield* lines(checkout, from), yield* lines(checkout, to)]
  // Whoever replaces a line that it wrote takes out the old line too, so those count only where it wrote none.
  const adds = !after.isSubsetOf(before)
  const absent = (part: Set<string>, text: Set<string>): Set<string> =>
    adds ? part.difference(text) : part.intersection(text)
  let wanted = adds ? after.difference(before) : before.difference(after)
  for (const item of there) wanted = absent(wanted, yield* lines(checkout, item))
  const distinct = new Map(versions.map((version) => [`${version.to?.object} ${version.name}`, version]))
  const names: string[] = []
  for (const version of wanted.size > 0 ? distinct.values() : [])
    if (Trees.same(version.to, to) || absent(wanted, yield* lines(checkout, version.to)).size < wanted.size)
      names.push(version.name)
  return names
})

/** A file's lines, less indentation and those that are only punctuation. A submodule's is its commit. */
function lines(checkout: Checkout, item: Trees.Item | undefined): Effect.Effect<Set<string>, LifecycleError> {
  if (!item || item.mode === Trees.GITLINK) return Effect.succeed(new Set(item ? [item.object] : []))
  return Effect.map(
    checkout.raw(["cat-file", "blob", item.object], { encoding: "latin1" }),
    (text) => new Set(text.split("\n").flatMap((line) => (/[\w\x80-\xff]/.test(line) ? line.trim() : []))),
  )
}
