import type { PluginInput } from "@opencode-ai/plugin"
import type { Plugin } from "@opencode/plugin"
import type { Plugin as EffectPlugin } from "@opencode/plugin/effect"
import { expectTypeOf } from "bun:test"
import { Effect, type Scope } from "effect"
import { worktrees } from "opencode-worktree-lifecycle"
import { worktrees as effectful } from "opencode-worktree-lifecycle/effect"

// Checked by `npm run typecheck`, and never run.

declare const v1: PluginInput
declare const v2: Plugin.Context
declare const effect: EffectPlugin.Context

worktrees(v1).on("removed", (event) => expectTypeOf(event.reason).toEqualTypeOf<"removed" | "pruned" | "retention">())
worktrees(v2).on("created", (event) => expectTypeOf(event.branch).toEqualTypeOf<string | null>())
worktrees(v2).hook("create.before", (draft) => {
  draft.branch = null
  // @ts-expect-error The source is only to be read.
  draft.source = "/"
})
// @ts-expect-error There is no such hook.
worktrees(v2).hook("remove.after", () => {})

expectTypeOf(
  Effect.flatMap(effectful(effect), (tree) => tree.hook("remove.before", (input) => Effect.fail(input.force))),
).toEqualTypeOf<Effect.Effect<void, never, Scope.Scope>>()
