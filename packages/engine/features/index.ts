export * as Features from "./index.js"

import { Effect, type Scope } from "effect"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Primary } from "../inventory/primary.js"
import { Migration } from "../migration/migration.js"
import { logged } from "../report.js"
import { Presence } from "../store/presence.js"
import { Requests } from "../store/requests.js"
import { type PluginContext, worktrees } from "../../sdk/effect.js"
import type { Instance } from "./instance.js"
import { Include } from "./provisioning/include.js"
import { Ports } from "./provisioning/ports.js"
import { Strays } from "./provisioning/strays.js"
import { Submodules } from "./provisioning/submodules.js"
import { Turns } from "./sessions/turns.js"
import { Commands } from "./tasks/commands.js"
import { Prepare } from "./tasks/prepare.js"
import { Serve } from "./tasks/serve.js"
import { Worktrunk } from "./worktrunk/worktrunk.js"

/** Adds the features that both hosts have to one instance, through the SDK that any plugin can use. */
export const attach = Effect.fnUntraced(function* (
  context: PluginContext,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  const repository = Repository.find(instance.checkout)
  // A shell, a session and a server read a worktree's record and ports outside any operation.
  if (repository) yield* Migration.worktrees(repository).pipe(logged("Could not migrate the stored state"))
  if (repository && instance.checkout !== instance.primary)
    yield* Presence.announce(repository, "loaded", { directory: instance.checkout })
  yield* Turns.attach(yield* worktrees(context, { id: Host.ID }), instance)
  yield* Worktrunk.attach(worktrees(context, { id: Host.ID }), instance)
  yield* Serve.attach(yield* worktrees(context, { id: Host.ID }), instance)
})

/** Adds the hooks and handlers of the primary checkout's instance, where all of a project's run. */
export const attachPrimary = Effect.fnUntraced(function* (
  context: PluginContext,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  const tree = yield* worktrees(context, { id: Host.ID })
  yield* Ports.attach(tree, instance)
  yield* Submodules.attach(tree, instance)
  yield* Include.attach(tree, instance)
  yield* Commands.attach(tree, instance)
  yield* Strays.attach(tree, instance)
  // A queue of its own, so that no worktree's preparing waits for another's `afterRemove`.
  yield* Prepare.attach(yield* worktrees(context, { id: Host.ID }), instance)
})

/** Takes the command's requests for as long as a checkout is loaded. */
export function takeRequests(checkout: string, handler: Requests.Handler): Effect.Effect<void, never, Scope.Scope> {
  const repository = Repository.find(checkout)
  if (!repository) return Effect.void
  return Requests.serve(repository, handler, Primary.isRoot(checkout)).pipe(
    logged("Cannot take requests from opencode-worktree"),
  )
}
