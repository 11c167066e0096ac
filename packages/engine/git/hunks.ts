export * as Hunks from "./hunks.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "./checkout.js"
import { Git } from "./git.js"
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

/** Takes a change back in a later version of its file, wherever the lines that it added are still there, and only once. */
const takeBack = Effect.fnUntraced(function* (
  checkout: Checkout,
  { from, to }: Trees.Change,
  now: Trees.Item,
): Effect.fn.Return<{ readonly item: Trees.Item; readonly whole: boolean }, LifecycleError> {
  if (!from || !to || [from, to, now].some(({ mode }) => !mode.startsWith("100"))) return { item: now, whole: false }
  const read = (...args: string[]): Effect.Effect<string, LifecycleError> =>
    Effect.flatMap(checkout.exec(args, { encoding: "latin1" }), (result) =>
      result.code === 0 ? Effect.succeed(result.stdout) : Git.failed(checkout.root, args, result),
    )
  const lines = ({ object }: Trees.Item): Effect.Effect<string[], LifecycleError> =>
    Effect.map(read("cat-file", "blob", object), (text) => text.split(/(?<=\n)/))
  const flags = ["--unified=0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv"]
  const patch = yield* read("diff", ...flags, from.object, to.object, "--")
  const [before, after] = [yield* lines(from), yield* lines(to)]
  let text = (yield* lines(now)).join("")
  const hunks = [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)]
  const block = (all: string[], first = "", count = "1"): string => all.slice(+first - 1, +first - 1 + +count).join("")
  let found = 0
  for (const [, oldFirst, oldCount, first, count] of hunks) {
    const added = `\n${block(after, first, count)}`
    const once = (whole: string): boolean => `\n${whole}`.split(added).length === 2
    // A last line that has no ending may have been continued.
    if (count === "0" || !once(after.join("")) || !once(text) || !(added.endsWith("\n") || `\n${text}`.endsWith(added)))
      continue
    text = `\n${text}`.replace(added, () => `\n${oldCount === "0" ? "" : block(before, oldFirst, oldCount)}`).slice(1)
    found++
  }
  const object = yield* checkout.git(["hash-object", "-w", "--stdin"], { input: text, encoding: "latin1" })
  return { item: { ...now, object }, whole: found > 0 && found === hunks.length }
})
