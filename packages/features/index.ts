export * as Features from "./index.js"

import { Effect, Exit, type Scope } from "effect"
import { Presence } from "../core/state/presence.js"
import { type PluginContext, worktrees } from "../sdk/effect.js"
import type { Instance } from "./instance.js"
import { Commands } from "./provisioning/commands.js"
import { Include } from "./provisioning/include.js"
import { Ports } from "./provisioning/ports.js"
import { Strays } from "./provisioning/strays.js"
import { Submodules } from "./provisioning/submodules.js"
import { Worktrunk } from "./worktrunk/worktrunk.js"

/** The plugin's id, and the name that its hooks have in messages. */
export const ID = "worktree-lifecycle"

/** Adds the features that both hosts have to one instance, through the SDK that any plugin can use. */
export const attach = Effect.fnUntraced(function* (
  context: PluginContext,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  yield* Presence.announce(instance.checkout, instance.primary)
  yield* Worktrunk.attach(worktrees(context, { id: ID }), instance)
})

/** Adds the hooks and handlers of the primary checkout's instance, where all of a project's run. */
export const attachPrimary = Effect.fnUntraced(function* (
  context: PluginContext,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  if (Exit.isFailure(instance.options)) return
  const options = instance.options.value
  const tree = yield* worktrees(context, { id: ID })
  yield* Ports.attach(tree, instance)
  yield* Submodules.attach(tree, instance, options)
  yield* Include.attach(tree, instance, options)
  yield* Commands.attach(tree, instance, options)
  yield* Strays.attach(tree, options)
  yield* tree.on("removed", (worktree) => instance.run(Ports.release(worktree)))
})
