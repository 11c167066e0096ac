export * as Files from "./files.js"

import { Effect } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Bytes } from "../system/bytes.js"
import { Git } from "./git.js"

// Changing what is checked out, by commands that cannot overwrite or delete a file that differs from the index.

// `git reset` ends a merge, but leaves these under way.
const unfinished = ["rebase-merge", "rebase-apply", "sequencer"]
const slow = { seconds: Git.SECONDS }

/** Has git write the files of the index that are missing, apart from those in `except`. */
export const fillIn = Effect.fnUntraced(function* (
  directory: string,
  except: readonly string[] = [],
): Effect.fn.Return<void, LifecycleError> {
  const unwanted = new Set(except)
  const missing = Effect.map(
    Git.run(directory, Git.here(["ls-files", "--deleted", "-z"]), { encoding: "latin1" }),
    (listed) => Git.split(listed).filter((name) => !unwanted.has(name)),
  )
  const names = yield* missing
  if (names.length === 0) return
  const write = Git.here(["checkout-index", "--index", "-z", "--stdin"])
  yield* Git.run(directory, write, { ...Bytes.input(names), ...slow }).pipe(
    // Git also fails if somebody has just written one of them.
    Effect.catch((error) => Effect.flatMap(missing, (left) => (left.length > 0 ? Effect.fail(error) : Effect.void))),
  )
})

/** Moves HEAD and the index to a commit, and checks out what is missing. The files that differ must be out of the way. */
export const reset = Effect.fnUntraced(function* (
  { directory, gitdir }: { readonly directory: string; readonly gitdir: string },
  { commit, detach }: { readonly commit: string; readonly detach?: boolean | undefined },
): Effect.fn.Return<void, LifecycleError> {
  const git = (...args: string[]): Effect.Effect<string, LifecycleError> => Git.run(directory, args, slow)
  for (const name of unfinished) yield* attempt(() => rm(path.join(gitdir, name), { recursive: true, force: true }))
  const leave = (at: string): Effect.Effect<string, LifecycleError> =>
    git("update-ref", "--no-deref", "-m", "reset: leaving the branch as it is", "HEAD", at)
  // A branch may have no commit yet.
  if (detach) yield* Effect.catch(leave("HEAD"), () => leave(commit))
  yield* git("reset", "--mixed", "--quiet", "--no-recurse-submodules", commit, "--")
  const sparse = (yield* Git.ask(directory, ["config", "--type=bool", "core.sparseCheckout"])) === "true"
  yield* sparse ? git("sparse-checkout", "reapply") : unhide(directory)
  yield* fillIn(directory)
})

// Git would not write a file that is marked skip-worktree.
const unhide = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<void, LifecycleError> {
  const listed = Git.split(yield* Git.run(directory, ["ls-files", "-t", "-z"], { encoding: "latin1" }))
  const names = listed.flatMap((line) => (line.startsWith("S ") ? line.slice(2) : []))
  if (names.length > 0)
    yield* Git.run(directory, ["update-index", "--no-skip-worktree", "-z", "--stdin"], Bytes.input(names))
})
