export * as Status from "./status.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Git } from "../git/git.js"

export const GITLINK = "160000"
const ABSENT = "000000"

/** A checkout's files and its git directory, which need not name each other. */
export interface Checkout {
  readonly root: string
  readonly gitdir: string
}

/** One line of the index. */
export interface Indexed {
  /** `H` for an ordinary file; `S` or a small letter for one that git was told not to look at. */
  readonly flag: string
  readonly mode: string
  readonly object: string
  readonly stage: string
  readonly path: string
}

/** What git says of one checkout, submodules' contents aside. Paths are in the form of `Bytes`. */
export interface Info {
  readonly index: readonly Indexed[]
  readonly staged: string[]
  /** Tracked files and symlinks that differ from the index. */
  readonly edited: string[]
  readonly deleted: string[]
  /** In these two, a folder has a slash at its end. */
  readonly untracked: string[]
  readonly ignored: string[]
  /** Git could not say, so no file is known to be unchanged or ignored. */
  readonly unknown?: true
}

const settings = ["fsmonitor=false", "untrackedCache=false", "trustctime=true", "checkStat=default"]
/** Arguments that override every setting that could hide a change. */
export const strict = settings.flatMap((setting) => ["-c", `core.${setting}`])
const flags = ["--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty", "--no-renames"]
const status = [...strict, "status", "--porcelain=v2", "-z", ...flags]

/** Runs git on a checkout, with names in the form of `Bytes`, and returns its records. */
export function git(
  { root, gitdir }: Checkout,
  args: readonly string[],
  options?: Git.Options,
): Effect.Effect<string[], LifecycleError> {
  const aimed = ["--git-dir", gitdir, "--work-tree", root, ...args]
  return Effect.map(Git.run(root, aimed, { encoding: "latin1", ...options }), (output) => Git.split(output))
}

/** Reads the status of a checkout. A damaged index or a filter that fails only means that more is kept. */
export const read = Effect.fnUntraced(function* (
  checkout: Checkout,
  indexed: Effect.Effect<Indexed[] | undefined> = index(checkout),
): Effect.fn.Return<Info> {
  const [lines, entries] = yield* Effect.all([doubt(git(checkout, status)), indexed], { concurrency: 2 })
  const info = blank(entries)
  if (!lines || !entries) return { ...info, unknown: true }
  for (const line of lines) {
    if (line.startsWith("! ")) info.ignored.push(line.slice(2))
    else if (line.startsWith("? ")) info.untracked.push(line.slice(2))
    else if (/^[1u] /.test(line)) {
      const fields = line.split(" ")
      const unmerged = fields[0] === "u"
      const path = fields.slice(unmerged ? 10 : 8).join(" ")
      const mode = fields[unmerged ? 6 : 5]
      if (line[2] !== ".") info.staged.push(path)
      if (line[3] !== "." && mode !== GITLINK) info[mode === ABSENT ? "deleted" : "edited"].push(path)
    }
  }
  return info
})

/** A checkout's index, unless it is damaged. */
export function index(checkout: Checkout): Effect.Effect<Indexed[] | undefined> {
  return doubt(listIndex(checkout))
}

/** What is left to read when the files are gone: the index. */
export const readIndex = Effect.fnUntraced(function* (gitdir: string): Effect.fn.Return<Info, LifecycleError> {
  const checkout = { root: gitdir, gitdir }
  const info = blank(yield* listIndex(checkout))
  if (info.index.length === 0) return info
  const staged = ["diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"]
  return { ...info, staged: yield* git(checkout, staged) }
})

/** The status of a folder that git knows nothing of. */
export function blank(entries: readonly Indexed[] = []): Info {
  return { index: entries, staged: [], edited: [], deleted: [], untracked: [], ignored: [] }
}

/** The attributes that are set for each of some paths. */
export const attributes = Effect.fnUntraced(function* (
  { root, gitdir }: Checkout,
  names: readonly string[],
): Effect.fn.Return<Map<string, Map<string, string>>, LifecycleError> {
  const found = new Map<string, Map<string, string>>()
  if (names.length === 0) return found
  const args = ["--git-dir", gitdir, "--work-tree", root, "check-attr", "--all", "-z", "--stdin"]
  const fields = (yield* Git.run(root, args, { input: `${names.join("\0")}\0`, encoding: "latin1" })).split("\0")
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [name = "", attribute = "", value = ""] = fields.slice(at, at + 3)
    if (value !== "unset") found.set(name, (found.get(name) ?? new Map()).set(attribute, value))
  }
  return found
})

function doubt<A>(question: Effect.Effect<A, LifecycleError>): Effect.Effect<A | undefined> {
  return Effect.catch(question, (error) =>
    Effect.as(Effect.logWarning(`Every file is kept. ${error.message}`), undefined),
  )
}

function listIndex(checkout: Checkout): Effect.Effect<Indexed[], LifecycleError> {
  return Effect.map(git(checkout, ["ls-files", "--stage", "-v", "-z"]), (lines) =>
    lines.map((line) => {
      const tab = line.indexOf("\t")
      const [flag = "", mode = "", object = "", stage = ""] = line.slice(0, tab).split(" ")
      return { flag, mode, object, stage, path: line.slice(tab + 1) }
    }),
  )
}
