export * as Vocabulary from "./vocabulary.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Blobs } from "../git/blobs.js"
import type { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import type { Trees } from "../git/trees.js"

// A secret can look like any word, and stays the same when its line is rewritten or moved. What marks it is that the
// branch has it in no file.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** A commit's change. Unless that was `withdrawn`, it lives on in a branch, and only its keys count. */
export interface Source extends Trees.Change {
  readonly commit: string
  readonly withdrawn: boolean
}

export interface Use {
  readonly commit: string
  readonly name: string
  readonly line: number
}

/** Words, each with the first line that it is on. */
type Words = Map<string, number>

/** In a binary file, shorter words recur by chance. */
const LONG = /[\w+-]{8,}/g
/** A password may have any letters, and punctuation too. */
const ANY = [LONG, /\w{4,}/g, /[\w\x80-\xff]{4,}/g, /[^\t\r "'`=:,;()<>[\]{}]{4,}/g]
const KEY = /^(?=.*\d)[\w+-]{16,}$/

/** The lines on which some changes add a word that a source added, and that no file of `tip` has. */
export const shared = Effect.fnUntraced(function* (
  checkout: Checkout,
  changes: readonly Trees.Change[],
  sources: readonly Source[],
  tip: string,
): Step<Use[]> {
  const ours = sources.length > 0 ? yield* added(checkout, changes, () => true) : []
  const wanted = new Set(ours.map(({ word }) => word))
  const theirs = wanted.size > 0 ? yield* added(checkout, sources, (word) => wanted.has(word)) : []
  const unknown = Map.groupBy(
    theirs.filter(({ change, word }) => change.withdrawn || KEY.test(word)),
    ({ word }) => word,
  )
  if (unknown.size === 0) return []
  // What a partial clone has not fetched is passed over.
  const listed = yield* checkout.git([
    "rev-list",
    "--objects",
    "--no-object-names",
    "--missing=allow-any",
    `${tip}^{tree}`,
  ])
  yield* Blobs.each(
    checkout,
    Git.split(listed, "\n"),
    (_, text) => {
      for (const word of words(text, (one) => unknown.has(one)).keys()) unknown.delete(word)
    },
    () => unknown.size === 0,
  )
  return ours.flatMap(({ change: { name }, word, line }) =>
    [...new Set(unknown.get(word)?.map(({ change }) => change.commit))].map((commit) => ({ commit, name, line })),
  )
})

/** The words that each change adds to its file. */
const added = Effect.fnUntraced(function* <Change extends Trees.Change>(
  checkout: Checkout,
  changes: readonly Change[],
  counts: (word: string) => boolean,
): Step<{ readonly change: Change; readonly word: string; readonly line: number }[]> {
  const read = new Map<string | undefined, Words>()
  const objects = changes.flatMap(({ from, to }) => (to ? [to, from].flatMap((item) => item?.object ?? []) : []))
  yield* Blobs.each(checkout, objects, (object, text) => read.set(object, words(text, counts)))
  return changes.flatMap((change) =>
    [...(read.get(change.to?.object) ?? [])].flatMap(([word, line]) =>
      read.get(change.from?.object)?.has(word) ? [] : { change, word, line },
    ),
  )
})

function words(bytes: string, counts: (word: string) => boolean): Words {
  // UTF-16 has a zero byte beside each plain letter.
  const text = /^(\xff\xfe|\xfe\xff)/.test(bytes) ? bytes.slice(2).replaceAll("\0", "") : bytes
  const [kinds, found] = [text.includes("\0") ? [LONG] : ANY, new Map<string, number>()]
  for (const [at, line] of text.split("\n").entries())
    for (const kind of kinds)
      for (const word of line.match(kind) ?? []) if (counts(word) && !found.has(word)) found.set(word, at + 1)
  return found
}
