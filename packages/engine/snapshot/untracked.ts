export * as Untracked from "./untracked.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import type { WorktreeInclude } from "../git/worktreeinclude.js"
import type { Disposable } from "../inventory/disposable.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"

// Sorts what git does not track. All of it is somebody's own, unless it is shown not to be.

/** Past this many folders, the rest is kept without a look. */
const FOLDERS = 5000

/** Something that is not in the index, in a folder that is. */
export interface Item {
  readonly name: string
  readonly kind: "folder" | "file" | "link"
}

export interface Sorted {
  /** Ignored folders that tools make again. */
  readonly folders: string[]
  /** Files and links that may be copies of the source checkout's. */
  readonly copies: string[]
  /** Whether anything else is there. */
  own: boolean
}

export interface Input {
  readonly place: Disposable.Place
  readonly others: readonly Item[]
  /** What git calls ignored and untracked, with a slash at the end of a folder. */
  readonly ignored: readonly string[]
  readonly untracked: readonly string[]
  readonly included: WorktreeInclude.Matcher
}

type Standing = "untracked" | "ignored" | "disposable"

/** Sorts a worktree's other files, those of its submodules included. */
export async function sort({ place, others, ignored, untracked, included }: Input): Promise<Sorted> {
  const { root } = place
  const sorted: Sorted = { folders: [], copies: [], own: false }
  const listed = new Set(ignored.map((name) => name.replace(/\/$/, "")))
  const withUntracked = Tree.parents(untracked)
  const withIgnored = Tree.parents(listed)
  const queue: [name: string, standing: Standing][] = []
  const add = ({ name, kind }: Item, outer: Standing): void => {
    const standing = outer === "untracked" && listed.has(name) ? "ignored" : outer
    if (kind === "folder") queue.push([name, standing])
    else if (standing === "untracked" && kind === "file") sorted.own = true
    else if (standing !== "disposable" || included.matches(Bytes.text(name))) sorted.copies.push(name)
    else sorted.folders.push(name)
  }
  for (const item of others) add(item, "untracked")

  let looks = 0
  for (const [name, outer] of queue) {
    if (sorted.own && outer === "untracked" && !withIgnored.has(name)) continue
    const text = `${Bytes.text(name)}/`
    // Many tools put a `.gitignore` with `*` into their folder, and git then lists what is in it one by one.
    const ignoresItself =
      withIgnored.has(name) && !withUntracked.has(name) && listed.has(Tree.under(name, ".gitignore"))
    const within = outer === "untracked" && ignoresItself ? "ignored" : outer
    const standing =
      within === "disposable" && included.matches(text)
        ? "ignored"
        : within === "ignored" && place.disposable(root, name)
          ? "disposable"
          : within
    if (standing === "disposable" && !included.leadsThrough(text)) {
      sorted.folders.push(name)
      continue
    }
    const children = looks++ < FOLDERS ? await Tree.children(root, name).catch(() => undefined) : undefined
    // In another repository, even a folder called `dist` may be tracked.
    if (!children || name.endsWith(".git") || children.some((child) => child.name === ".git")) sorted.own = true
    else for (const child of children.filter(Tree.isData)) add(item(name, child), standing)
  }
  return sorted
}

/** A folder's child. */
export function item(folder: string, child: { name: string; isDirectory(): boolean; isFile(): boolean }): Item {
  return {
    name: Tree.under(folder, child.name),
    kind: child.isDirectory() ? "folder" : child.isFile() ? "file" : "link",
  }
}

/** The untracked files whose copy in the source is ignored. A secret may have been copied to a branch that lacks the rule. */
export const ignoredInSource = Effect.fnUntraced(function* (
  source: string,
  untracked: readonly string[],
): Effect.fn.Return<Set<string>, LifecycleError> {
  if (untracked.length === 0 || !Entry.gitdir(source)) return new Set()
  const ignored = new Set(yield* Git.excluded(source, "--exclude-standard", "--directory"))
  const matches = (name: string): boolean =>
    ignored.has(name) || Array.from(Tree.parents([name])).some((folder) => ignored.has(`${folder}/`))
  const found = (name: string): boolean => ignored.size > 0 && matches(name) && Paths.exists(Bytes.file(source, name))
  return new Set(yield* Effect.promise(() => Tree.filter(untracked, found)))
})
