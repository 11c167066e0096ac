export * as Features from "./index.js"

import { Effect, Exit, type Scope } from "effect"
import { type PluginContext, worktrees } from "../sdk/effect.js"
import { Commands } from "./commands.js"
import { Include } from "./include.js"
import type { Instance } from "./instance.js"
import { Ports } from "./ports.js"
import { Presence } from "./presence.js"
import { Strays } from "./strays.js"
import { Submodules } from "./submodules.js"
import { Worktrunk } from "./worktrunk.js"

/** The plugin's id, and the name that its hooks have in messages. */
export const ID = "worktree-lifecycle"

/** Adds the features that both hosts have to one instance, through the SDK that any plugin can use. */
export const attach = Effect.fnUntraced(function* (
  context: PluginContext,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  yield* Presence.announce(instance)
  yield* Worktrunk.attach(worktrees(context, { id: ID }), instance)
  if (instance.directory !== instance.primary || Exit.isFailure(instance.options)) return
  const options = instance.options.value
  const tree = yield* worktrees(context, { id: ID })
  yield* Ports.attach(tree, instance)
  yield* Submodules.attach(tree, instance)
  yield* Include.attach(tree, instance)
  yield* Commands.attach(tree, instance, options)
  yield* Strays.attach(tree, options)
  yield* tree.on("removed", (worktree) => instance.run(Ports.release(worktree)))
})
