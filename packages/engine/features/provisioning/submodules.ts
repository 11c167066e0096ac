export * as Submodules from "./submodules.js"

import { Effect } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../../error.js"
import { Entry } from "../../git/entry.js"
import { Submodule } from "../../git/submodule.js"
import { logged } from "../../report.js"
import { Paths } from "../../system/paths.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"

/** Initialises, in each worktree that is created, restored or reset, the submodules that its source has initialised. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  const steps = [
    ["create.after", initialise],
    ["reset.before", catchUp],
    ["reset.after", initialise],
  ] as const
  for (const [name, step] of steps)
    yield* tree.hook(name, (worktree) =>
      Effect.flatMap(Effect.all([homeOf(instance, worktree), instance.options]), ([{ source }, options]) =>
        // A remote that does not answer is asked twice, for each submodule.
        step(source, worktree.directory, options.hookTimeout / 4).pipe(
          logged(`Could not bring the submodules of ${source} to ${worktree.directory}`),
        ),
      ),
    )
})

/** Initialises the submodules that another checkout has, from that checkout's copies. */
export const initialise = Effect.fnUntraced(function* (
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
        logged(`Could not initialise the submodule ${to}`),
      )
    if (Entry.gitdir(to)) yield* initialise(from, to, seconds)
  }
})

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
