export * as Stash from "./stash.js"

import { Effect } from "effect"
import { accessSync, constants, lstatSync } from "node:fs"
import { attempt, type LifecycleError } from "../error.js"
import { Headroom } from "../store/headroom.js"
import { Bytes } from "../system/bytes.js"
import { Tree } from "../system/tree.js"
import type { Folder } from "./folder.js"
import type { Raw } from "./raw.js"
import { Status } from "./status.js"
import type { Survey } from "./survey.js"

// A snapshot's commits have the shape of a stash, so that git alone brings back the index and the ordinary edits.

/** A larger file stays out of git's objects. */
export const FILE_BYTES = 4 * 1024 * 1024
const ALL_BYTES = 64 * 1024 * 1024
const TRACKED_FILES = 5000
const UNTRACKED_FILES = 1000

/** The edited and untracked files under `root` that are small, few, readable and not filtered. */
export const ordinary = Effect.fnUntraced(function* (
  key: Folder.Key,
  root: string,
  survey: Survey.Info,
): Effect.fn.Return<string[], LifecycleError> {
  const [checkout] = survey.checkouts
  // Without git's word, any of them may be ignored or encrypted.
  if (!checkout || checkout.status.unknown) return []
  const doubtful = new Set(checkout.doubtful)
  const hidden = checkout.status.index.flatMap((item) =>
    item.flag !== "H" && doubtful.has(item.path) ? item.path : [],
  )
  const names = [...checkout.edited, ...hidden].slice(0, TRACKED_FILES)
  // A folder of generated files must not crowd out the few that somebody wrote.
  const groups = Map.groupBy(survey.untracked, (name) => name.slice(0, name.indexOf("/") + 1))
  const limit = names.length + UNTRACKED_FILES
  for (const group of Array.from(groups.values()).toSorted((left, right) => left.length - right.length))
    if (names.length + group.length <= limit) names.push(...group)

  // After a reset has moved some files aside, the attributes that apply to them may be on either side.
  const roots = Array.from(new Set([checkout.root, root]))
  const attributes = yield* Effect.forEach(roots, (at) => Status.attributes({ ...checkout, root: at }, names))
  let room = Math.min(ALL_BYTES, Headroom.free(key.repository) / 8)
  const fits = (name: string): boolean => {
    try {
      const stats = lstatSync(Bytes.file(root, name))
      if (!stats.isSymbolicLink()) accessSync(Bytes.file(root, name), constants.R_OK)
      const bytes = Math.max(stats.size, stats.blksize)
      return !stats.isDirectory() && stats.size <= FILE_BYTES && bytes <= room && (room -= bytes) >= 0
    } catch {
      return false
    }
  }
  const unfiltered = names.filter((name) => !attributes.some((found) => found.get(name)?.has("filter")))
  return yield* attempt(() => Tree.filter(unfiltered, fits))
})

/** Commits the files on top of HEAD and the index. The index's commit also keeps the worktree's other commits alive. */
export const commit = Effect.fnUntraced(function* (
  { record }: Folder.Key,
  { git, real }: Raw.Info,
  survey: Survey.Info,
  edits: readonly string[],
): Effect.fn.Return<string, LifecycleError> {
  const { deleted, ...status } = survey.checkouts[0]?.status ?? Status.blank()
  // A staged object that git has lost cannot be saved. Its file is kept.
  const changed = new Set(status.staged)
  const input = status.index
    .flatMap((item) => (changed.has(item.path) && item.mode !== Status.GITLINK ? `${item.object}\n` : []))
    .join("")
  const lost = new Set(
    input ? (yield* real(["cat-file", "--batch-check"], { input })).match(/^\w+(?= missing$)/gm) : [],
  )
  const index = status.index.filter((item) => !lost.has(item.object))
  const head = record.head ? [record.head] : []
  const commitIndex = Effect.fnUntraced(function* (message: string, parents: readonly string[]) {
    // A partial clone need not have every blob.
    const tree = (yield* git(["write-tree", "--missing-ok"])).trim()
    const flags = Array.from(new Set(parents)).flatMap((parent) => ["-p", parent])
    return (yield* git(["commit-tree", ...flags, tree], { input: `${message} of ${record.directory}\n` })).trim()
  })
  const fill = Effect.fnUntraced(function* (
    items: readonly Status.Indexed[],
    prefix: (item: Status.Indexed) => string,
  ) {
    yield* git(["read-tree", "--empty"])
    const lines = items.map((item) => `${item.mode} ${item.object}\t${prefix(item)}${item.path}`)
    yield* git(["update-index", "-z", "--index-info"], Bytes.input(lines))
  })

  const kept = [...head, ...survey.commits]
  const { merged = [], unmerged = [] } = Object.groupBy(index, (item) => (item.stage === "0" ? "merged" : "unmerged"))
  if (unmerged.length > 0) {
    yield* fill(unmerged, (item) => `stage-${item.stage}/`)
    kept.push(yield* commitIndex("Conflicts", []))
  }
  yield* fill(merged, () => "")
  const staged = yield* commitIndex("Index", kept)
  if (deleted.length > 0) yield* git(["update-index", "--force-remove", "-z", "--stdin"], Bytes.input(deleted))
  // Git writes no object that it can already see, though that copy may be empty or about to be pruned.
  const alone = { ...Bytes.input(edits), env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: "" } }
  if (edits.length > 0) yield* git(["update-index", "--add", "--replace", "-z", "--stdin"], alone)
  return yield* commitIndex("Snapshot", [...head, staged])
})
