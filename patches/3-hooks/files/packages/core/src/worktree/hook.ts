export * as WorktreeHook from "./hook.js"

import { Effect } from "effect"
import type { WorktreeHooks } from "@opencode/plugin/effect/worktree"
import { Worktree } from "@opencode/schema/worktree"
import type { PluginHooks } from "../plugin/hooks.js"

export const create = (hooks: PluginHooks.Interface, draft: WorktreeHooks["experimental.create.before"]) =>
  limit(hooks.trigger("worktree", "experimental.create.before", draft))

export const remove = (hooks: PluginHooks.Interface, event: WorktreeHooks["experimental.remove.before"]) =>
  limit(hooks.trigger("worktree", "experimental.remove.before", { ...event })).pipe(
    // A broken plugin must not make a worktree impossible to remove.
    Effect.catchCause((cause) =>
      event.force ? Effect.logWarning("worktree hook failed", cause) : Effect.failCause(cause),
    ),
  )

function limit<A>(hook: Effect.Effect<A, Worktree.OperationError>) {
  const orElse = () => Effect.fail(new Worktree.OperationError({ message: "A plugin's worktree hook timed out" }))
  return Effect.timeoutOrElse(hook, { duration: "60 seconds", orElse })
}
