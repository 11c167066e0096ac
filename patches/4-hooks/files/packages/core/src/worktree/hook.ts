export * as WorktreeHook from "./hook.js"

import { Effect } from "effect"
import path from "path"
import type { WorktreeHooks } from "@opencode/plugin/effect/worktree"
import { Worktree } from "@opencode/schema/worktree"
import type { FSUtil } from "@opencode/util/fs-util"
import type { AppProcess } from "@opencode/util/process"
import type { PluginHooks } from "../plugin/hooks.js"
import { WorktreeCommand } from "./command.js"

export const create = (hooks: PluginHooks.Interface, draft: WorktreeHooks["experimental.create.before"]) =>
  limit(hooks.trigger("worktree", "experimental.create.before", draft))

/** Puts a new worktree on the branch that a hook named. */
export const checkout = Effect.fnUntraced(function* (
  proc: AppProcess.Interface,
  fs: FSUtil.Interface,
  directory: string,
  branch: string,
) {
  const git = (...args: string[]) => WorktreeCommand.git(proc, directory, args)
  // Without its own `.git`, Git would switch an enclosing repository.
  if (!(yield* fs.existsSafe(path.join(directory, ".git"))))
    return yield* new Worktree.OperationError({
      message: `Cannot check out ${branch}: ${directory} is not a Git checkout`,
    })
  const exists = yield* Effect.isSuccess(git("show-ref", "--verify", `refs/heads/${branch}`))
  yield* exists ? git("switch", "--", branch) : git("switch", `--create=${branch}`)
})

/** Says whether there was a hook to run. */
export const remove = (hooks: PluginHooks.Interface, event: WorktreeHooks["experimental.remove.before"]) =>
  limit(hooks.trigger("worktree", "experimental.remove.before", { ...event })).pipe(
    // A broken plugin must not make a worktree impossible to remove.
    Effect.catchCause((cause) =>
      event.force ? Effect.logWarning("worktree hook failed", cause) : Effect.failCause(cause),
    ),
    Effect.andThen(hooks.has("worktree", "experimental.remove.before")),
  )

/** Moves untracked files into the repository. A hook's log cannot be told from a file that the user has just saved. */
export const setAside = Effect.fnUntraced(function* (
  proc: AppProcess.Interface,
  fs: FSUtil.Interface,
  directory: string,
) {
  const git = (...args: string[]) => WorktreeCommand.git(proc, directory, args)
  // Git will refuse over a tracked file, and the worktree must then be whole.
  if (yield* git("status", "--porcelain", "--untracked-files=no")) return
  const files = (yield* git("ls-files", "--others", "--exclude-standard", "-z")).split("\0").filter(Boolean)
  const common = path.resolve(directory, (yield* git("rev-parse", "--git-common-dir")).trim())
  const folder = path.join(common, "opencode-removed", `${path.basename(directory)}-${Date.now()}`)
  if (files.length > 0) yield* Effect.logWarning("keeping files written during a removal", { directory, folder })
  for (const file of files) {
    yield* fs.makeDirectory(path.dirname(path.join(folder, file)), { recursive: true })
    yield* fs.rename(path.join(directory, file), path.join(folder, file))
  }
})

function limit<A>(hook: Effect.Effect<A, Worktree.OperationError>) {
  const orElse = () => Effect.fail(new Worktree.OperationError({ message: "A plugin's worktree hook timed out" }))
  return Effect.timeoutOrElse(hook, { duration: "60 seconds", orElse })
}
