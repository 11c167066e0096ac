export * as Changes from "./changes.js"

import { Effect } from "effect"
import { Git } from "../git/git.js"
import { Host } from "../host.js"
import { Bytes } from "../system/bytes.js"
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
  const args = Git.here(["-c", "core.fsmonitor=false", "status", "--porcelain=v2", "-z", ...flags, ...more])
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
