export * as HardReset from "./hard-reset.js"

import { Effect } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Entry } from "./entry.js"
import { Git } from "./git.js"
import { Submodule } from "./submodule.js"

// `git reset --hard` ends a merge, but leaves these under way.
const unfinished = ["rebase-merge", "rebase-apply", "sequencer"]

/** Makes a worktree a clean checkout of a commit. Everything else in it is discarded, ignored files too. */
export const to = Effect.fn("Worktree.wipe")(function* (
  entry: Entry.Info,
  { commit, detach }: { readonly commit: string; readonly detach?: boolean | undefined },
  fetchSeconds: number,
): Effect.fn.Return<void, LifecycleError> {
  const git = (...args: string[]): Effect.Effect<string, LifecycleError> =>
    Git.run(entry.directory, args, { seconds: Git.SECONDS })
  for (const name of unfinished)
    yield* attempt(() => rm(path.join(entry.gitdir, name), { recursive: true, force: true }))
  yield* unhide(entry.directory)
  if (detach) yield* git("update-ref", "--no-deref", "-m", "reset: leaving the branch as it is", "HEAD", "HEAD")
  yield* git("reset", "--hard", "--quiet", "--no-recurse-submodules", commit, "--")
  yield* clean(entry.directory, fetchSeconds)
})

const clean = Effect.fnUntraced(function* (directory: string, seconds: number): Effect.fn.Return<void, LifecycleError> {
  yield* Git.run(directory, ["clean", "-ffdxq"])
  for (const submodule of yield* Submodule.list(directory)) {
    const folder = path.join(directory, submodule.folder)
    if (!Entry.gitdir(folder)) continue
    yield* Submodule.checkOut(directory, submodule, seconds)
    yield* clean(folder, seconds)
  }
})

// Git passes over a file marked skip-worktree, so its edits would outlive the reset. A sparse checkout marks its own again.
const unhide = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<void, LifecycleError> {
  const listed = Git.split(yield* Git.run(directory, ["ls-files", "-t", "-z"], { encoding: "latin1" }))
  const input = listed.flatMap((line) => (line.startsWith("S ") ? `${line.slice(2)}\0` : [])).join("")
  if (input)
    yield* Git.run(directory, ["update-index", "--no-skip-worktree", "-z", "--stdin"], { input, encoding: "latin1" })
})
