export * as IndexFile from "./index-file.js"

import { Effect } from "effect"
import { copyFile, mkdir, rm, stat, utimes } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Bytes } from "../system/bytes.js"
import { Tree } from "../system/tree.js"
import { Checkout } from "./checkout.js"
import type { Git } from "./git.js"
import { Trees } from "./trees.js"

// Reading a checkout's index, and working on drafts: indexes of our own, which nobody else reads.

/** One line of an index. */
export interface Line extends Trees.Item {
  /** `H` for an ordinary file; `S` or a small letter for one that git was told not to look at; `N` for `git add -N`. */
  readonly flag: string
  readonly stage: string
  readonly path: string
}

/** Runs git on a draft. */
export type Draft = (args: readonly string[], options?: Git.Options) => Effect.Effect<string, LifecycleError>

const settings = ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "core.ignoreStat", "index.sparse"]
const plain = settings.flatMap((setting) => ["-c", `${setting}=false`])

/** A checkout's index. With `wanted`, it has those paths and may have others. */
export function read(checkout: Checkout, wanted?: readonly string[]): Effect.Effect<Line[], LifecycleError> {
  // An argument has to be text, and a command line short.
  const only = wanted && wanted.length <= 50 && wanted.every((name) => /^[ -[\]-~]{1,150}$/.test(name)) ? wanted : []
  return Effect.map(checkout.list(["--literal-pathspecs", "ls-files", "--stage", "-v", "-z", "--", ...only]), (lines) =>
    lines.map((line) => {
      const tab = line.indexOf("\t")
      const [flag = "", mode = "", object = "", stage = ""] = line.slice(0, tab).split(" ")
      return { flag, mode, object, stage, path: line.slice(tab + 1) }
    }),
  )
}

/** The same by path, with the files marked that are only announced. Git lists those as if they were empty. */
export const byPath = Effect.fnUntraced(function* (
  checkout: Checkout,
  wanted?: readonly string[],
): Effect.fn.Return<Map<string, Line[]>, LifecycleError> {
  const lines = yield* read(checkout, wanted)
  const [blob, tree] = [Trees.empty("blob", lines[0]?.object ?? ""), Trees.empty("tree", lines[0]?.object ?? "")]
  const doubtful = (line: Line): boolean => line.object === blob && line.flag === "H"
  const args = ["diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z", tree, "--"]
  const added = new Set(lines.some(doubtful) ? yield* checkout.list(args) : [])
  const marked = lines.map((line) => (doubtful(line) && !added.has(line.path) ? { ...line, flag: "N" } : line))
  return Map.groupBy(marked, (line) => line.path)
})

/** Whether git was told that a file need not be there. */
export function skipped(line: Line | undefined): boolean {
  return line?.flag.toUpperCase() === "S"
}

/** Copies a checkout's index with its time, by which git knows when not to trust it. */
export function copy(checkout: Checkout, file: string): Effect.Effect<Draft, LifecycleError> {
  const index = path.join(checkout.gitdir, "index")
  return attempt(async (): Promise<Draft> => {
    for (const old of [file, `${file}.lock`]) await rm(old, { force: true })
    const stats = await stat(index).catch(Tree.unless("ENOENT"))
    if (stats) await copyFile(index, file).then(() => utimes(file, stats.atime, stats.mtime))
    return (args, options) => checkout.git(args, { ...options, env: { GIT_INDEX_FILE: file } })
  })
}

/** An empty draft, at a path that is free. */
export function blank(checkout: Checkout, file: string): Draft {
  return (args, options) => checkout.git([...plain, ...args], { ...options, env: { GIT_INDEX_FILE: file } })
}

/** Gives some paths their `to` in a draft. */
export function set(draft: Draft, changes: readonly Trees.Change[]): Effect.Effect<unknown, LifecycleError> {
  const gone = changes.flatMap(({ name, to }) => (to ? [] : name))
  const lines = changes.flatMap(({ name, to }) => (to ? `${to.mode} ${to.object}\t${name}` : []))
  return Effect.andThen(each(draft, ["--force-remove", "--stdin"], gone), each(draft, ["--index-info"], lines))
}

/** Brings some of a checkout's files into a draft as they are now, and returns its tree. */
export const add = Effect.fnUntraced(function* (
  draft: Draft,
  present: readonly string[],
  deleted: readonly string[],
): Effect.fn.Return<string, LifecycleError> {
  yield* each(draft, ["--force-remove", "--stdin"], deleted)
  if (present.length > 0)
    yield* draft(["update-index", "-z", "--add", "--replace", "--stdin"], { ...Bytes.input(present), group: true })
  return yield* draft(["write-tree"])
})

/** Runs `git update-index` on some records, unless there are none. */
export function each(
  draft: Draft,
  flags: readonly string[],
  records: readonly string[],
): Effect.Effect<unknown, LifecycleError> {
  return records.length > 0 ? draft(["update-index", "-z", ...flags], Bytes.input(records)) : Effect.void
}

/** A tree with some paths changed. `file` is a path that is free. */
export const editTree = Effect.fnUntraced(function* (
  checkout: Checkout,
  file: string,
  tree: string,
  changes: readonly Trees.Change[],
): Effect.fn.Return<string, LifecycleError> {
  if (changes.length === 0) return tree
  const draft = blank(checkout, file)
  yield* draft(["read-tree", tree])
  yield* set(draft, changes)
  return yield* draft(["write-tree", "--missing-ok"])
})

/** Has git write the `to` of some paths under a folder, as it would in the checkout: with its filters and line endings. */
export const render = Effect.fnUntraced(function* (
  checkout: Checkout,
  file: string,
  changes: readonly Trees.Change[],
  folder: string,
): Effect.fn.Return<void, LifecycleError> {
  if (changes.length === 0) return
  const draft = blank(checkout, file)
  yield* set(draft, changes)
  yield* draft(["checkout-index", "--all", yield* prefix(folder)], { group: true })
})

/** Makes a folder, and returns the flag by which `git checkout-index` writes there. On Windows git would not make it. */
export function prefix(folder: string): Effect.Effect<string, LifecycleError> {
  return Effect.as(
    attempt(() => mkdir(folder, { recursive: true })),
    `--prefix=${folder}${path.sep}`,
  )
}

/** Those of some paths that lie outside a sparse checkout. `file` is a path that is free. */
export const outside = Effect.fnUntraced(function* (
  checkout: Checkout,
  file: string,
  changes: readonly Trees.Change[],
): Effect.fn.Return<Set<string>, LifecycleError> {
  if (changes.length === 0 || !(yield* checkout.enabled("core.sparsecheckout"))) return new Set()
  // Git applies the patterns to an index only together with a folder, so it gets an empty one.
  const empty = new Checkout(checkout.gitdir, `${file}.files`)
  yield* attempt(() => mkdir(empty.root))
  yield* set(blank(empty, file), changes)
  const options = { env: { GIT_INDEX_FILE: file } }
  yield* empty.git(["-c", "index.sparse=false", "-c", "core.splitIndex=false", "sparse-checkout", "reapply"], options)
  return new Set(
    (yield* empty.list(["ls-files", "-t", "-z"], options)).flatMap((line) => (line[0] === "S" ? line.slice(2) : [])),
  )
})
