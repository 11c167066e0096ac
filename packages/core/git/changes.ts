export * as Changes from "./changes.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Git } from "./git.js"

/** Flags for `git status`, each of which overrides a setting that would hide a change. */
export const flags = ["--untracked-files=normal", "--ignore-submodules=none", "--no-renames"]

/** The paths that a checkout has not committed: staged, unstaged, untracked, or changed inside a submodule. */
export function list(directory: string): Effect.Effect<string[], LifecycleError> {
  return Git.run(directory, ["-c", "core.fsmonitor=false", "status", "--porcelain", "-z", ...flags]).pipe(
    Effect.map((output) => Git.split(output).map((line) => line.slice(3))),
  )
}
