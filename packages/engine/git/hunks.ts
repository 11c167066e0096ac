export * as Hunks from "./hunks.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "./checkout.js"
import { IndexFile } from "./index-file.js"
import { Trees } from "./trees.js"

// Git's merge gives up where two changes only touch. Lines that one of them added can still be told by their text.

/**
 * Settles the conflicts of a merge that was to take some `changes` back in the tree `now`. `mixed` are the files in
 * which some stay. `file` is a free path.
 */
export const settle = Effect.fnUntraced(function* (
  checkout: Checkout,
  file: string,
  { tree, conflicts }: Trees.Merged,
  now: string,
  changes: readonly Trees.Change[],
): Effect.fn.Return<{ readonly tree: string; readonly mixed: string[] }, LifecycleError> {
  const mixed = new Set(conflicts.keys())
  const edits: Trees.Change[] = []
  for (const { name, to } of mixed.size > 0 ? yield* Trees.diff(checkout, tree, now) : []) {
    if (!conflicts.has(name)) continue
    const change = changes.find((other) => other.name === name)
    const found = change && to && (yield* takeBack(checkout, change, to))
    edits.push({ name, to: found?.item ?? to })
    if (found?.whole) mixed.delete(name)
  }
  return { tree: yield* IndexFile.editTree(checkout, file, tree, edits), mixed: [...mixed] }
})

/** Takes a change back in a later version of its file, wherever the lines that it added can be found. */
const takeBack = Effect.fnUntraced(function* (
  checkout: Checkout,
  { from, to }: Trees.Change,
  now: Trees.Item,
): Effect.fn.Return<{ readonly item: Trees.Item; readonly whole: boolean }, LifecycleError> {
  if (!from || !to || [from, to, now].some(({ mode }) => !mode.startsWith("100"))) return { item: now, whole: false }
  const read = (...args: string[]): Effect.Effect<string, LifecycleError> => checkout.raw(args, { encoding: "latin1" })
  const lines = ({ object }: Trees.Item): Effect.Effect<string[], LifecycleError> =>
    Effect.map(read("cat-file", "blob", object), (text) => text.split("\n"))
  const flags = ["--unified=0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv"]
  const patch = yield* read("diff", ...flags, from.object, to.object, "--")
  const [before, after] = [yield* lines(from), yield* lines(to)]
  let text = yield* lines(now)
  const hunks = [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)]
  let found = 0
  for (const [, oldFirst = "", oldCount = "1", first = "", count = "1"] of hunks) {
    const at = locate(after, +first - 1, +count, text)
    if (at === undefined) continue
    const old = before.slice(+oldFirst - 1, +oldFirst - 1 + +oldCount)
    text = [...text.slice(0, at), ...old, ...text.slice(at + +count)]
    found++
  }
  const input = text.join("\n")
  const object = yield* checkout.git(["hash-object", "-w", "--stdin"], { input, encoding: "latin1" })
  return { item: { ...now, object }, whole: found > 0 && found === hunks.length }
})

/** Where some lines of one text are in a later one. They have to say something, stand once, and have an old neighbour. */
function locate(
  earlier: readonly string[],
  first: number,
  count: number,
  later: readonly string[],
): number | undefined {
  const block = earlier.slice(first, first + count)
  const places = (all: readonly string[]): number[] =>
    [...all.keys()].filter((at) => block.every((line, offset) => all[at + offset] === line))
  if (!/\w.*\w/s.test(block.join()) || places(earlier).length > 1) return undefined
  const [at, second] = places(later)
  if (at === undefined || second !== undefined) return undefined
  return [-1, count].some((offset) => later[at + offset] === earlier[first + offset]) ? at : undefined
}
