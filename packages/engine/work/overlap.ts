export * as Overlap from "./overlap.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Blobs } from "../git/blobs.js"
import type { Checkout } from "../git/checkout.js"
import { Log } from "../git/log.js"
import { Trees } from "../git/trees.js"
import { Vocabulary } from "./vocabulary.js"

// Finds a commit's changes again in other trees. A squash keeps neither the author nor the message, and later edits
// spoil a comparison of patches. So this looks for its lines in the same file, and for its words in any.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** Some trees that are measured from the tree or commit `from`, and that are to go on `tip`. */
export interface Input {
  readonly from: string
  readonly trees: readonly string[]
  readonly tip: string
  /** The commits that are on the base no more, and so may have a secret. */
  readonly withdrawn: ReadonlySet<string>
}

/** A file with a change of a commit's or, with a `line`, only with a word of it. */
export interface Find {
  readonly commit: string
  readonly name: string
  readonly line?: number
}

/** Where the trees would bring something of these commits to `tip`. */
export const find = Effect.fnUntraced(function* (
  checkout: Checkout,
  commits: readonly Log.Commit[],
  { from, trees, tip, withdrawn }: Input,
): Step<Find[]> {
  const all = (yield* Effect.forEach(new Set(trees), (tree) => Trees.diff(checkout, from, tree))).flat()
  const ours = [...new Map(all.map((change) => [JSON.stringify([change.name, change.to]), change])).values()]
  const [byName, byObject] = [Map.groupBy(ours, ({ name }) => name), Map.groupBy(ours, ({ to }) => to?.object)]
  const held = yield* Effect.forEach([from, tip], (tree) => Trees.files(checkout, tree))
  const found: Find[] = []
  const sources: Vocabulary.Source[] = []
  for (const one of commits.filter(({ parents }) => parents.length < 2))
    for (const change of yield* Log.changes(checkout, one)) {
      const there = held.map((files) => files.get(change.name))
      if (there.some((item) => Trees.same(item, change.to))) continue
      const [{ commit }, moved] = [one, change.to && byObject.get(change.to.object)]
      const names = yield* withLines(checkout, change, there, [...(byName.get(change.name) ?? []), ...(moved ?? [])])
      found.push(...names.map((name) => ({ commit, name })))
      sources.push({ ...change, commit, withdrawn: withdrawn.has(commit) })
    }
  const named = new Set(found.map(({ name }) => name))
  const rest = ours.filter(({ name }) => !named.has(name))
  return [...found, ...(yield* Vocabulary.shared(checkout, rest, sources, tip))]
})

/** The names of the versions that have a line of a change which none of `there` has. */
const withLines = Effect.fnUntraced(function* (
  checkout: Checkout,
  { name, from, to }: Trees.Change,
  there: readonly (Trees.Item | undefined)[],
  versions: readonly Trees.Change[],
): Step<string[]> {
  if (versions.length === 0) return []
  // The very same change needs no reading, and may have no line, as one of a mode.
  const whole = versions.some((version) => version.name === name && Trees.same(version.to, to))
  if (whole && there.every((item) => Trees.same(item, from))) return [name]
  const [before, after] = [yield* lines(checkout, from), yield* lines(checkout, to)]
  // Whoever replaces a line that it wrote takes out the old line too, so those count only where it wrote none.
  const adds = !after.isSubsetOf(before)
  const absent = (part: Set<string>, text: Set<string>): Set<string> =>
    adds ? part.difference(text) : part.intersection(text)
  let wanted = adds ? after.difference(before) : before.difference(after)
  for (const item of there) wanted = absent(wanted, yield* lines(checkout, item))
  const names: string[] = []
  for (const version of wanted.size > 0 ? versions : [])
    if (absent(wanted, yield* lines(checkout, version.to)).size < wanted.size) names.push(version.name)
  return names
})

/** A file's lines, less what a formatter changes. One of brackets alone shows nothing. A submodule or large file is one line. */
const lines = Effect.fnUntraced(function* (checkout: Checkout, item: Trees.Item | undefined): Step<Set<string>> {
  if (!item) return new Set()
  let found = [item.object]
  yield* Blobs.each(checkout, item.mode === Trees.GITLINK ? [] : [item.object], (_, text) => {
    found = text.split("\n").flatMap((line) => (/[\w\x80-\xff]/.test(line) ? line.replace(/[ \t\r"'`;,]/g, "") : []))
  })
  return new Set(found)
})
