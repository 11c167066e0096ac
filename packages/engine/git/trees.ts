export * as Trees from "./trees.js"

import { Array as Arr, Effect } from "effect"
import { createHash } from "node:crypto"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "./checkout.js"
import { Git } from "./git.js"

// Comparing and merging git's trees. None of it touches a checkout's files, its index or a ref.

export const GITLINK = "160000"
export const SYMLINK = "120000"
export const ABSENT = "000000"

/** What a tree has at one path. */
export interface Item {
  readonly mode: string
  readonly object: string
}

/** How one path differs. Its name is in the form of `Bytes`. */
export interface Change {
  readonly name: string
  readonly from?: Item | undefined
  readonly to?: Item | undefined
}

export interface Merged {
  /** Where there are conflicts, its files have git's markers. */
  readonly tree: string
  /** For each path that conflicts, its sides as an index has them: `MODE OBJECT STAGE`. */
  readonly conflicts: ReadonlyMap<string, readonly string[]>
  /** What the markers call the two sides. */
  readonly labels?: readonly [ours: string, theirs: string]
}

// A commit that only carries a tree into a merge is never on a branch, so it needs no author.
const nobody = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "OpenCode"],
    [`GIT_${role}_EMAIL`, "opencode@localhost"],
  ]),
)

/** An item from git's fields, which have a mode of zeros for none. */
export function item(mode = ABSENT, object = ""): Item | undefined {
  return mode === ABSENT ? undefined : { mode, object }
}

export function same(left: Item | undefined, right: Item | undefined): boolean {
  return left?.mode === right?.mode && left?.object === right?.object
}

/** The hash function of a repository that has this object. */
export function algorithm(object: string): "sha1" | "sha256" {
  return object.length > 40 ? "sha256" : "sha1"
}

/** The id of the empty tree or blob in a repository that has the object `like`. */
export function empty(kind: "tree" | "blob", like: string): string {
  return createHash(algorithm(like)).update(`${kind} 0\0`).digest("hex")
}

/** How two trees or commits differ, file by file. */
export function diff(checkout: Checkout, from: string, to: string): Effect.Effect<Change[], LifecycleError> {
  if (from === to) return Effect.succeed([])
  return Effect.map(checkout.list(["diff-tree", ...RAW, from, to, "--"]), parse)
}

/** The flags whose output `parse` reads. No setting may hide a submodule's change. */
export const RAW = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"]

export function parse(records: readonly string[]): Change[] {
  return Arr.chunksOf(records, 2).map(([fields, name = ""]) => {
    const [fromMode, toMode, from, to] = fields.slice(1).split(" ")
    return { name, from: item(fromMode, from), to: item(toMode, to) }
  })
}

/** All the files of a tree, by path. */
export function files(checkout: Checkout, tree: string): Effect.Effect<Map<string, Item>, LifecycleError> {
  return Effect.map(checkout.list(["ls-tree", "-r", "-z", "--full-tree", tree]), (lines) => {
    const entries = lines.map((line): [string, Item] => {
      const tab = line.indexOf("\t")
      const [mode = "", , object = ""] = line.slice(0, tab).split(" ")
      return [line.slice(tab + 1), { mode, object }]
    })
    return new Map(entries)
  })
}

/** The trees of some commits. */
export function of(checkout: Checkout, ...commits: string[]): Effect.Effect<string[], LifecycleError> {
  const known = trees.get(checkout) ?? new Map<string, string>()
  trees.set(checkout, known)
  return Effect.suspend(() => {
    const found = commits.flatMap((commit) => known.get(commit) ?? [])
    if (found.length === commits.length) return Effect.succeed(found)
    return Effect.map(checkout.git(["rev-parse", ...commits.map((commit) => `${commit}^{tree}`)]), (listed) => {
      const all = listed.split("\n")
      for (const [at, commit] of commits.entries())
        if (/^[0-9a-f]{40,}$/.test(commit) && all[at]) known.set(commit, all[at])
      return all
    })
  })
}

/** A commit's tree never changes, and one operation asks for it many times. */
const trees = new WeakMap<Checkout, Map<string, string>>()

/** Makes the changes from `base` to `theirs` in `ours`. All three are trees. */
export const merge = Effect.fnUntraced(function* (
  checkout: Checkout,
  base: string,
  ours: string,
  theirs: string,
): Effect.fn.Return<Merged, LifecycleError> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: new Map() }
  if (base === theirs) return { tree: ours, conflicts: new Map() }
  // Before 2.40 git cannot be told the base, so it gets a history that has no other.
  const parent = yield* carry(checkout, base)
  const sides = yield* Effect.all([carry(checkout, ours, parent), carry(checkout, theirs, parent)], { concurrency: 2 })
  return yield* mergeCommits(checkout, ...sides)
})

/** Merges two commits as `git merge` would. */
export const mergeCommits = Effect.fnUntraced(function* (
  checkout: Checkout,
  ours: string,
  theirs: string,
): Effect.fn.Return<Merged, LifecycleError> {
  const args = ["merge-tree", "--write-tree", "--no-messages", "--allow-unrelated-histories", "-z", ours, theirs]
  const result = yield* checkout.exec(args, { encoding: "latin1", group: true })
  const [tree, ...lines] = Git.split(result.stdout)
  if (result.code > 1 || !tree) return yield* Git.failed(checkout.root, args, result)
  const conflicts = new Map<string, string[]>()
  for (const line of lines) {
    const name = line.slice(line.indexOf("\t") + 1)
    conflicts.set(name, [...(conflicts.get(name) ?? []), line.slice(0, line.indexOf("\t"))])
  }
  // Git has conflicts of folders, for which it lists no file.
  if (result.code === 1 && conflicts.size === 0) conflicts.set(".", [])
  return { tree, conflicts, labels: [ours, theirs] }
})

function carry(checkout: Checkout, tree: string, parent?: string): Effect.Effect<string, LifecycleError> {
  const args = ["commit-tree", "--no-gpg-sign", "-m", "Changes", ...(parent ? ["-p", parent] : []), tree]
  return checkout.git(args, { env: nobody })
}
