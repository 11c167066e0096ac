export * as Overlap from "./overlap.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Blobs } from "../git/blobs.js"
import type { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Log } from "../git/log.js"
import { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import { Values } from "./values.js"

// Finds a commit's changes again in other trees. A squash keeps neither the author nor the message, and later edits
// spoil a comparison of patches. So this looks for its lines in the same file, and for its values anywhere.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** A change that a commit made. */
type Made = Trees.Change & { readonly commit: string }

export interface Sides {
  /** The files that our changes are measured from, and those of the tip that they go on. */
  readonly held: readonly [from: ReadonlyMap<string, Trees.Item>, tip: ReadonlyMap<string, Trees.Item>]
  readonly ours: readonly Trees.Change[]
  readonly theirs: readonly Made[]
}

/** Where something of a commit's is: in a file, or else in a message. */
export interface Find {
  readonly commit: string
  readonly name?: string
}

interface Input {
  /** The tree that is to go on `tip`, and the tree or commit that it is measured from. */
  readonly tree: string
  readonly from: string
  readonly tip: string
  /** The commits that go along. */
  readonly own: readonly Log.Commit[]
}

/** Sets the changes of some commits beside ours. */
export const sides = Effect.fnUntraced(function* (
  checkout: Checkout,
  commits: readonly Log.Commit[],
  { tree, from, tip, own }: Input,
): Step<Sides> {
  const all = [...(yield* Trees.diff(checkout, from, tree)), ...(yield* changesOf(checkout, own))]
  const ours = new Map(all.map((change) => [JSON.stringify([change.name, change.from, change.to]), change]))
  const held = [yield* Trees.files(checkout, from), yield* Trees.files(checkout, tip)] as const
  const theirs = (yield* changesOf(checkout, commits)).filter(({ name, to }) => !Trees.same(held[1].get(name), to))
  return { held, ours: [...ours.values()], theirs }
})

const changesOf = Effect.fnUntraced(function* (checkout: Checkout, commits: readonly Log.Commit[]): Step<Made[]> {
  const made: Made[] = []
  for (const one of commits)
    for (const change of yield* Log.edits(checkout, one)) made.push({ ...change, commit: one.commit })
  return made
})

/** Our files that would bring a line of theirs to the tip, or take one out as they did. */
export const lines = Effect.fnUntraced(function* (checkout: Checkout, { held, ours, theirs }: Sides): Step<Find[]> {
  const [byName, byObject] = [Map.groupBy(ours, ({ name }) => name), Map.groupBy(ours, ({ to }) => to?.object)]
  const found: Find[] = []
  for (const change of theirs) {
    const there = held.map((files) => files.get(change.name))
    if (Trees.same(there[0], change.to)) continue
    const moved = change.to && byObject.get(change.to.object)
    const names = yield* withLines(checkout, change, there, [...(byName.get(change.name) ?? []), ...(moved ?? [])])
    found.push(...names.map((name) => ({ commit: change.commit, name })))
  }
  return found
})

interface Search {
  /** The commits whose values are no secrets, and those whose messages go out. */
  readonly tips: readonly string[]
  readonly messages: readonly Log.Commit[]
  readonly counts?: (value: string) => boolean
}

/** A value of a commit's, and where the work has it. */
export type Use = Find & { readonly place: string; readonly value: string }

/**
 * Where our files, their names or our messages gain a value that they added, and that no file of the tips has. A file of
 * either side that is too large to search is `unread`.
 */
export const values = Effect.fnUntraced(function* (
  checkout: Checkout,
  { held, ours, theirs }: Sides,
  { tips, messages, counts = () => true }: Search,
): Step<{ readonly uses: Use[]; readonly unread: Find[] }> {
  const added = yield* gained(checkout, theirs, Values.of)
  const unread = added.flatMap(({ change: { commit, name }, large }) => (large ? { commit, name } : []))
  if (added.every(({ fresh }) => fresh.length === 0)) return { uses: [], unread }
  // Either side may have a value joined to other text, so the pieces of each are looked for in the other.
  const within = Values.search((yield* piecesOf(checkout, ours, messages)).map(Values.start))
  const origins = Map.groupBy(
    added.flatMap(({ change: { commit }, fresh }) =>
      [...new Set([...fresh.map(Values.start), ...within(fresh.join("\n")).keys()])].flatMap((value) =>
        counts(value) ? { commit, value } : [],
      ),
    ),
    ({ value }) => value,
  )
  if (origins.size === 0) return { uses: [], unread }
  const search = Values.search(origins.keys())
  const inside = (bytes: string, place: string): { place: string; value: string }[] =>
    [...search(bytes).keys()].map((value) => ({ place, value }))
  const written = yield* gained(checkout, ours, search)
  const found = [
    ...written.flatMap(({ change: { name, from }, fresh, after }) =>
      fresh
        .map((value) => ({ place: `${Bytes.text(name)}:${after?.get(value)}`, value }))
        .concat(from ? [] : inside(name, `the name of ${Bytes.text(name)}`))
        .map((use) => ({ ...use, name })),
    ),
    ...messages.flatMap(({ commit, message }) => inside(Bytes.of(message), `the message of ${commit.slice(0, 12)}`)),
  ]
  const unknown = yield* lacking(checkout, tips, held[1], new Set(found.map(({ value }) => value)), theirs)
  const uses = found.flatMap((use) =>
    unknown.has(use.value) ? (origins.get(use.value)?.map((from) => ({ ...use, ...from })) ?? []) : [],
  )
  const commits = [...new Set(added.map(({ change }) => change.commit))]
  for (const { change, large } of written)
    if (large) unread.push(...commits.map((commit) => ({ commit, name: change.name })))
  return { uses, unread }
})

/** The pieces that some changes and messages bring. */
const piecesOf = Effect.fnUntraced(function* (
  checkout: Checkout,
  changes: readonly Trees.Change[],
  messages: readonly Log.Commit[],
): Step<string[]> {
  const texts = [...changes.map(({ name }) => name), ...messages.map(({ message }) => Bytes.of(message))]
  const written = yield* gained(checkout, changes, Values.of)
  return [...Values.of(texts.join("\n")), ...written.flatMap(({ fresh }) => fresh)]
})

interface Gain<Change, Read> {
  readonly change: Change
  readonly fresh: string[]
  readonly after: Read | undefined
  /** Its file was not read. */
  readonly large: boolean
}

/** For each change but a deletion, the values that `read` finds in its file only afterwards. */
const gained = Effect.fnUntraced(function* <
  Change extends Trees.Change,
  Read extends Set<string> | Map<string, number>,
>(checkout: Checkout, changes: readonly Change[], read: (bytes: string) => Read): Step<Gain<Change, Read>[]> {
  const all = new Map<string | undefined, Read>()
  const left = changes.filter(({ to }) => to)
  const objects = left.flatMap(({ from, to }) => blobs(to, from))
  yield* Blobs.each(checkout, objects, (object, bytes) => all.set(object, read(bytes)))
  return left.map((change) => {
    const [before, after] = [all.get(change.from?.object), all.get(change.to?.object)]
    const fresh = [...(after?.keys() ?? [])].filter((value) => !before?.has(value))
    return { change, fresh, after, large: !after && blobs(change.to).length > 0 }
  })
})

/** The objects of those items that are files. A submodule's is in another repository. */
function blobs(...items: (Trees.Item | undefined)[]): string[] {
  return items.flatMap((item) => (item && item.mode !== Trees.GITLINK ? item.object : []))
}

/** Those of some values that the tips have in no file, nor `files` in a name. Those that are `likely` to are read first. */
const lacking = Effect.fnUntraced(function* (
  checkout: Checkout,
  tips: readonly string[],
  files: ReadonlyMap<string, Trees.Item>,
  wanted: ReadonlySet<string>,
  likely: readonly Trees.Change[],
): Step<Set<string>> {
  const [rest, search] = [new Set(wanted), Values.search(wanted)]
  const strike = (_: string, bytes: string): void => search(bytes).forEach((_line, value) => rest.delete(value))
  if (rest.size > 0) strike("", [...files.keys()].join("\n"))
  if (rest.size === 0) return rest
  // What a partial clone has not fetched is passed over.
  const args = [
    "rev-list",
    "--objects",
    "--no-object-names",
    "--missing=allow-any",
    ...tips.map((tip) => `${tip}^{tree}`),
  ]
  const present = new Set(Git.split(yield* checkout.git(args), "\n"))
  const first = likely.flatMap(({ name }) => blobs(files.get(name))).filter((object) => present.has(object))
  yield* Blobs.each(checkout, [...first, ...present], strike, () => rest.size === 0)
  return rest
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
  const [before, after] = [yield* linesOf(checkout, from), yield* linesOf(checkout, to)]
  // Whoever replaces a line that it wrote takes out the old line too, so those count only where it wrote none.
  const adds = !after.isSubsetOf(before)
  const absent = (part: Set<string>, text: Set<string>): Set<string> =>
    adds ? part.difference(text) : part.intersection(text)
  let wanted = adds ? after.difference(before) : before.difference(after)
  for (const item of there) wanted = absent(wanted, yield* linesOf(checkout, item))
  const names: string[] = []
  for (const version of wanted.size > 0 ? versions : [])
    if (absent(wanted, yield* linesOf(checkout, version.to)).size < wanted.size) names.push(version.name)
  return names
})

/** A file's lines, less what a formatter changes. One of brackets alone shows nothing. A submodule or large file is one line. */
const linesOf = Effect.fnUntraced(function* (checkout: Checkout, item: Trees.Item | undefined): Step<Set<string>> {
  if (!item) return new Set()
  let found = [item.object]
  yield* Blobs.each(checkout, blobs(item), (_, text) => {
    found = text.split("\n").flatMap((line) => (/[\w\x80-\xff]/.test(line) ? line.replace(/[ \t\r"'`;,]/g, "") : []))
  })
  return new Set(found)
})
