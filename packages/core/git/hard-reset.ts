export * as HardReset from "./hard-reset.js"

import { Effect } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Changes } from "./changes.js"
import type { Entry } from "./entry.js"
import { Git } from "./git.js"

// `git reset --hard` ends a merge, but leaves these under way.
const unfinished = ["rebase-merge", "rebase-apply", "sequencer"]

/** Makes a worktree a clean checkout of a commit. Everything else in it is discarded, ignored files too. */
export const to = Effect.fn("Worktree.wipe")(function* (
  entry: Entry.Info,
  commit: string,
): Effect.fn.Return<void, LifecycleError> {
  const git = (...args: string[]): Effect.Effect<string, LifecycleError> => Git.run(entry.directory, args)
  for (const name of unfinished)
    yield* attempt(() => rm(path.join(entry.gitdir, name), { recursive: true, force: true }))
  yield* unhide(entry.directory)
  yield* git("reset", "--hard", "--quiet", "--no-recurse-submodules", commit, "--")
  yield* git("clean", "-ffdxq")
  if ((yield* git("ls-files", "--", ".gitmodules")) !== "") {
    yield* git("submodule", "--quiet", "update", "--recursive", "--checkout", "--force")
    yield* git("submodule", "--quiet", "foreach", "--recursive", "git reset --hard --quiet && git clean -ffdxq")
  }
  const left = yield* Changes.list(entry.directory)
  if (left.length > 0) return yield* refuse("git", `These paths still have changes: ${left.join(", ")}`)
})

// Git passes over a file marked skip-worktree, so its edits would outlive the reset. A sparse checkout marks its own again.
const unhide = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<void, LifecycleError> {
  const listed = Git.split(yield* Git.run(directory, ["ls-files", "-t", "-z"], { encoding: "latin1" }))
  const input = listed.flatMap((line) => (line.startsWith("S ") ? `${line.slice(2)}\0` : [])).join("")
  if (input)
    yield* Git.run(directory, ["update-index", "--no-skip-worktree", "-z", "--stdin"], { input, encoding: "latin1" })
})
