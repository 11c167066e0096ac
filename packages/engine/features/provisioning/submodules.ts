export * as Submodules from "./submodules.js"

import { Effect } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../../error.js"
import { Entry } from "../../git/entry.js"
import { Submodule } from "../../git/submodule.js"
import { explain, logged } from "../../report.js"
import { Paths } from "../../system/paths.js"
import { LeftOut } from "../../transaction/left-out.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"

/** Initialises, in each worktree that is created, restored or reset, the submodules that its source has initialised. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  for (const name of ["create.after", "reset.after"] as const)
    yield* tree.hook(name, (worktree) =>
      Effect.flatMap(Effect.all([homeOf(instance, worktree), instance.options]), ([{ source }, options]) =>
        // A remote that does not answer is asked twice, for each submodule.
        initialise(worktree.directory, source, worktree.directory, options.hookTimeout / 4),
      ),
    )
  yield* tree.hook("reset.before", (worktree) =>
    Effect.flatMap(homeOf(instance, worktree), ({ source }) =>
      catchUp(source, worktree.directory).pipe(
        logged(`Could not bring the submodules of ${source} to ${worktree.directory}`),
      ),
    ),
  )
})

/** Initialises, in a worktree or in one of its submodules, those that another checkout has, from that checkout's copies. */
const initialise = Effect.fnUntraced(
  function* (
    worktree: string,
    source: string,
    directory: string,
    seconds: number,
  ): Effect.fn.Return<void, LifecycleError> {
    for (const submodule of yield* Submodule.list(directory)) {
      const [from, to] = [path.join(source, submodule.folder), path.join(directory, submodule.folder)]
      if (!Entry.gitdir(from)) continue
      // A restored submodule is there already, with its own work in it.
      if (Paths.list(to).length === 0)
        yield* Submodule.clone(directory, submodule, from).pipe(
          Effect.andThen(Submodule.checkOut(directory, submodule, seconds)),
          Effect.tapError(() => unlink(to)),
          reported(worktree, `submodule ${to}`),
        )
      if (Entry.gitdir(to)) yield* initialise(worktree, from, to, seconds)
    }
  },
  (effect, worktree, _source, directory): Effect.Effect<void> =>
    reported(worktree, `submodules in ${directory}`)(effect),
)

/** Names what a step that fails has left out of a worktree, and goes on. */
function reported(worktree: string, what: string) {
  const advice = "Run `git submodule update --init --recursive` in the worktree."
  return (step: Effect.Effect<void, LifecycleError>): Effect.Effect<void> =>
    Effect.catch(explain()(step), ({ message }) =>
      LeftOut.report(worktree, `Could not initialise the ${what}. ${advice} ${message}`),
    )
}

/** A reset's target may name commits that only the source's copies have. Without them it can still ask the remotes. */
const catchUp = Effect.fnUntraced(function* (
  source: string,
  directory: string,
): Effect.fn.Return<void, LifecycleError> {
  for (const { folder } of yield* Submodule.list(directory)) {
    const [from, to] = [path.join(source, folder), path.join(directory, folder)]
    if (!Entry.gitdir(from) || !Entry.gitdir(to)) continue
    yield* Submodule.catchUp(to, from)
    yield* catchUp(from, to)
  }
})

/** A clone that was never checked out would count as a change. Without its `.git` file, it is as the host leaves it. */
function unlink(directory: string): Effect.Effect<void, LifecycleError> {
  return Paths.list(directory).join() === ".git" ? attempt(() => rm(path.join(directory, ".git"))) : Effect.void
}
