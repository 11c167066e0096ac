export * as Changes from "./changes.js"

import { Effect } from "effect"
import { lstatSync, type Stats } from "node:fs"
import { Git } from "../git/git.js"
import { Host } from "../host.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Disposable } from "./disposable.js"

/** A checkout's branch, and what it has not committed. */
export interface Info {
  /** The `# branch.NAME` lines of `git status`, by name. */
  readonly branch: ReadonlyMap<string, string>
  /** Staged, unstaged, untracked, or changed inside a submodule. */
  readonly paths: readonly string[]
}

// Each of these overrides a setting that would hide a change.
const flags = ["--untracked-files=normal", "--ignore-submodules=none", "--no-renames"]
const fieldsBeforePath: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1 }

/** Reads a worktree's status. A link to the dependencies of `source` is no change. */
export const read = Effect.fnUntraced(function* (
  directory: string,
  source: string,
  ...more: "--branch"[]
): Host.Steps<Info> {
  const args = ["-c", "core.fsmonitor=false", "status", "--porcelain=v2", "-z", ...flags, ...more]
  const disposable = Disposable.rule((yield* Host.Service).options.disposable)
  const place = { root: directory, directory, source, disposable }
  const branch = new Map<string, string>()
  const paths: string[] = []
  for (const line of Git.split(yield* Git.run(directory, args, { encoding: "latin1" }))) {
    const [, header, value = ""] = line.match(/^# branch\.(\w+) (.*)$/s) ?? []
    if (header) branch.set(header, Bytes.text(value))
    const before = fieldsBeforePath[line.charAt(0)]
    const name = line.split(" ").slice(before).join(" ")
    if (before && !(line.startsWith("?") && Disposable.link(place, name))) paths.push(Bytes.text(name))
  }
  return { branch, paths }
})

/** The uncommitted, untracked and ignored files that going from one commit to another would overwrite or delete. */
export const inTheWay = Effect.fnUntraced(function* (
  directory: string,
  from: string,
  to: string,
): Host.Steps<string[]> {
  const git = (...args: string[]): Host.Step<string[]> =>
    Effect.map(Git.run(directory, args, { encoding: "latin1" }), (listed) => Git.split(listed))
  const diff = (filter: string): Host.Step<string[]> =>
    git("diff-tree", "-r", "-z", "--name-only", "--no-renames", `--diff-filter=${filter}`, from, to, "--")
  const [added, others] = [yield* diff("A"), yield* diff("a")]
  const changed = new Set((yield* read(directory, directory)).paths)
  const leaving = new Set(others)
  const folders = Tree.parents(others)
  const stat = (name: string): Stats | undefined => Paths.orMissing(() => lstatSync(Bytes.file(directory, name)))
  // A folder of tracked files that becomes a file is in the way only with other files in it, which git sees to.
  const occupied = added.filter((name) => stat(name) && !folders.has(name))
  const notFolders = Array.from(Tree.parents(added)).filter(
    (name) => stat(name)?.isDirectory() === false && !leaving.has(name),
  )
  return [...others.filter((name) => changed.has(Bytes.text(name))), ...occupied, ...notFolders].map(Bytes.text)
})
