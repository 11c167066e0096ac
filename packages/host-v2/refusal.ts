export * as Refusal from "./refusal.js"

import { Worktree } from "@opencode/plugin/effect"
import type { ToolEditor } from "@opencode/plugin/effect/tool"
import { Context, Effect } from "effect"
import { isLifecycleError } from "../engine/index.js"

// How the reason for a refusal reaches whoever asked.

const Reason = Context.Reference<{ message?: string }>("opencode-worktree-lifecycle/Reason", {
  defaultValue: () => ({}),
})

/** The session whose tool is running. The host passes no id on to its worktree service. */
export const Asking = Context.Reference<string | undefined>("opencode-worktree-lifecycle/Asking", {
  defaultValue: () => undefined,
})

/** Only the host's own error class reaches a client with its message and `forceRequired`. */
export function toHost<A, R>(effect: Effect.Effect<A, unknown, R>): Effect.Effect<A, unknown, R> {
  return Effect.catch(effect, (error) => {
    if (!isLifecycleError(error)) return Effect.fail(error)
    const { message, forceRequired = false } = error
    return Reason.use((reason) => {
      reason.message = message
      return Effect.fail(new Worktree.OperationError({ message, forceRequired }))
    })
  })
}

/** The agent's worktree tools say only "Unable to remove worktree", and `subagent` no more. This makes them pass the reason on. */
export function toAgent(editor: ToolEditor): void {
  for (const { id, name } of editor.list()) {
    if (!/(worktree_(create|remove)|^subagent)$/.test(name)) continue
    editor.update(id, (tool) => {
      const execute = tool.execute
      tool.execute = (input, context) =>
        Effect.suspend(() => {
          const reason: { message?: string } = {}
          return execute(input, context).pipe(
            Effect.provideService(Reason, reason),
            Effect.provideService(Asking, context.sessionID),
            Effect.mapError((error) => Object.assign(error, reason)),
          )
        })
    })
  }
}
