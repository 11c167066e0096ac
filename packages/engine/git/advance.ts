export * as Advance from "./advance.js"

import { Effect } from "effect"
import { accessSync, constants, copyFileSync, lstatSync, rmSync, type Stats, statSync, utimesSync } from "node:fs"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Entry } from "./entry.js"
import { Git } from "./git.js"

// Taking a checkout that somebody is working in from one tree to another. Git would overwrite an ignored file, and
// would refuse a file that is already as it should be, as it is after a crash or a handoff.

export interface Input {
  readonly directory: string
  readonly from: string
  readonly to: string
  /** A path that is free for a copy of the index. */
  readonly spare: string
  /** It was cut short before, so a missing file may be one that git was about to write. */
  readonly resumed?: boolean
}

type Side = "from" | "to"

export interface Look {
  /** Every path that differs between the trees, as text. */
  readonly changed: readonly string[]
  /** The files that would be overwritten or deleted, or whose folder may not be written, as text. */
  readonly blocking: readonly string[]
  /** The entries of those that are as `to` has them already, for `git update-index --index-info`. */
  readonly done: readonly string[]
}

/** Copies a checkout's index with its time, by which git knows when not to trust it. Returns the variable that selects it. */
export function copyIndex(directory: string, to: string): Record<string, string> {
  const index = path.join(Entry.gitdir(directory) ?? directory, "index")
  for (const file of [to, `${to}.lock`]) rmSync(file, { force: true })
  const stats = Paths.orMissing(() => statSync(index))
  if (stats) copyFileSync(index, to)
  if (stats) utimesSync(to, stats.atime, stats.mtime)
  return { GIT_INDEX_FILE: to }
}

/** Finds what is in the way. It changes nothing but the spare index, which then has the changed paths as they are on disk. */
export const look = Effect.fnUntraced(function* (input: Input): Effect.fn.Return<Look, LifecycleError> {
  const { directory, from, to } = input
  const env = yield* attempt(() => copyIndex(directory, input.spare))
  const git = (args: readonly string[], options?: Git.Options): Effect.Effect<string[], LifecycleError> =>
    Effect.map(Git.run(directory, args, { encoding: "latin1", env, ...options }), (listed) => Git.split(listed))
  const flags = ["-z", "--no-renames", "--ignore-submodules=all"]
  const differing = (tree: string): Effect.Effect<Set<string>, LifecycleError> =>
    Effect.map(git(["diff-index", "--cached", "--name-only", ...flags, tree, "--"]), (listed) => new Set(listed))
  const neither = Effect.map(Effect.all([differing(from), differing(to)]), ([notFrom, notTo]) => ({
    notFrom,
    names: changed.filter((name) => notFrom.has(name) && notTo.has(name)),
  }))
  const all = changes(yield* git(["diff-tree", "-r", ...flags, from, to, "--"]))
  const changed = Array.from(all.keys())
  const stat = (name: string): Stats | undefined => Paths.orMissing(() => lstatSync(Bytes.file(directory, name)))
  const parents = Array.from(Tree.parents(changed))
  const notFolders = new Set(parents.filter((name) => stat(name)?.isDirectory() === false))
  const reachable = changed.filter((name) => !Array.from(Tree.parents([name])).some((folder) => notFolders.has(folder)))
  const {
    folders = [],
    files = [],
    missing = [],
  } = Object.groupBy(reachable, (name) => (stat(name) ? (stat(name)?.isDirectory() ? "folders" : "files") : "missing"))
  const holdsMore = async (folder: string): Promise<boolean> => {
    for (const child of await Tree.children(directory, folder)) {
      const name = Tree.under(folder, child.name)
      if (child.isDirectory() ? await holdsMore(name) : !all.has(name)) return true
    }
    return false
  }
  const full = yield* Effect.filter(folders, (name) => attempt(() => holdsMore(name)))
  const closed = parents.filter((name) => stat(name)?.isDirectory() && !writable(Bytes.file(directory, name)))

  const sparse = new Set(
    (yield* git(["ls-files", "-t", "-z"])).flatMap((line) => (line.startsWith("S ") ? line.slice(2) : [])),
  )
  const gone = input.resumed ? [] : missing.filter((name) => !sparse.has(name))
  const entries = (side: Side, names: readonly string[]): string[] =>
    names.map((name) => `${all.get(name)?.[side]}\t${name}`)
  const has = (side: Side, name: string): boolean => !all.get(name)?.[side].startsWith("000000")
  // Where case is ignored, both names of a file that is renamed only in case lead to it.
  const identity = (name: string): string => `${stat(name)?.ino} ${Bytes.text(name).toLowerCase()}`
  const twins = Array.from(Map.groupBy(files, identity).values()).filter((group) => group.length > 1)
  const doubled = new Set(twins.flat())
  // Git reads a file in the light of its entry, which gives the line endings, and the mode where the disk has none.
  // A new entry also makes it look at a file that it was told to assume unchanged.
  const readAs = Effect.fnUntraced(function* (side: Side, names: readonly string[]) {
    const present = names.filter((name) => !doubled.has(name) || has(side, name))
    yield* git(["update-index", "-z", "--index-info"], Bytes.input(entries(side, names)))
    yield* git(["update-index", "--add", "--replace", "--info-only", "-z", "--stdin"], Bytes.input(present))
    return yield* neither
  })
  yield* git(["update-index", "--force-remove", "-z", "--stdin"], Bytes.input(gone))
  const first = yield* readAs("from", files)
  const doubts = new Set(first.names)
  for (const group of twins) if (group.some((name) => doubts.has(name))) for (const name of group) doubts.add(name)
  const again = files.filter((name) => doubts.has(name))
  const now = again.length > 0 ? yield* readAs("to", again) : first
  // Git cannot take a file in a folder's place as done.
  const inPlace = Array.from(notFolders).filter((name) => !all.has(name) || now.notFrom.has(name))
  const others = [...inPlace, ...full, ...closed]
  const blocking = new Set([...now.names, ...others])
  return {
    changed: changed.map(Bytes.text),
    blocking: Array.from(blocking, Bytes.text),
    done: entries(
      "to",
      changed.filter((name) => now.notFrom.has(name) && !blocking.has(name)),
    ),
  }
})

/** Changes the files, after `look` has found nothing in the way. The checkout's own index stays as it is. */
export function files({ directory, from, to, spare }: Input): Effect.Effect<string, LifecycleError> {
  // A sparse checkout would take the edits for committed files, and delete those that lie outside it.
  const args = ["read-tree", "-m", "-u", "--no-recurse-submodules", "--no-sparse-checkout", from, to]
  return Git.run(directory, args, { env: { GIT_INDEX_FILE: spare }, seconds: Git.SECONDS })
}

/** The mode and object on each side, by path, from the output of `git diff-tree -z`. */
function changes(fields: readonly string[]): Map<string, Record<Side, string>> {
  const all = new Map<string, Record<Side, string>>()
  for (let at = 0; at < fields.length; at += 2) {
    const [fromMode, toMode, from, to] = (fields[at] ?? "").slice(1).split(" ")
    all.set(fields[at + 1] ?? "", { from: `${fromMode} ${from}`, to: `${toMode} ${to}` })
  }
  return all
}

function writable(folder: Buffer): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}
