export * as Worktrunk from "./worktrunk.js"

import { Effect, type Scope, Semaphore } from "effect"
import type { LifecycleError } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import { Entry } from "../../git/entry.js"
import { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { logged } from "../../report.js"
import { Lease } from "../../store/lease.js"
import { shared } from "../../system/shared.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { activity } from "../events.js"
import type { Instance } from "../instance.js"
import { Marker } from "./marker.js"

/** One checkout, whose subfolders may each have an instance. */
interface Marked {
  /** The sessions at work in each instance that has had any. */
  readonly instances: Map<object, Set<string>>
  readonly turn: Semaphore.Semaphore
  shown?: { readonly branch: string; readonly mark: keyof typeof Marker.marks } | undefined
}

const checkouts = shared("worktrunk/v1", () => new Map<string, Marked>())

/** Keeps worktrunk's activity marker for this checkout's branch in step with the sessions here. */
export const attach = Effect.fnUntraced(function* (
  connect: Effect.Effect<Worktrees, never, Scope.Scope>,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  const repository = Repository.find(instance.checkout)
  if (!repository) return
  const working = new Set<string>()
  // Added before `connect`, so it runs after the last handler has ended, and the clear is the last write.
  yield* Effect.addFinalizer(() => {
    const checkout = checkouts.get(instance.checkout)
    if (!checkout?.instances.delete(working)) return Effect.void
    return show(repository, instance.checkout, checkout).pipe(logged("Could not clear the worktrunk marker"))
  })
  const tree = yield* connect
  yield* tree.onEvent(
    Effect.fnUntraced(function* (event) {
      const change = activity(event)
      if (!change || !(yield* enabled(instance))) return
      const checkout = checkouts.get(instance.checkout) ?? { instances: new Map(), turn: Semaphore.makeUnsafe(1) }
      checkouts.set(instance.checkout, checkout)
      checkout.instances.set(working, working)
      working[change.working ? "add" : "delete"](change.sessionID)
      yield* show(repository, instance.checkout, checkout)
    }),
  )
  yield* Marker.clear(repository, (marker) => Lease.ended(repository, marker.owner)).pipe(
    logged("Could not clear old worktrunk markers"),
  )
})

/** The primary checkout's option decides. It is loaded just for that only if this checkout's copy says yes. */
function enabled(instance: Instance): Effect.Effect<boolean> {
  const here = Effect.flatMap(instance.options, (own) =>
    own.worktrunk ? instance.run(Host.Service.useSync((host) => host.options)) : Effect.succeed(own),
  )
  return Effect.orElseSucceed(
    Effect.map(instance.primaryOptions() ?? here, (options) => options.worktrunk),
    () => false,
  )
}

function show(repository: Repository.Info, directory: string, checkout: Marked): Effect.Effect<void, LifecycleError> {
  return Effect.gen(function* () {
    const sessions = Array.from(checkout.instances.values())
    const gitdir = sessions.length > 0 ? Entry.gitdir(directory) : undefined
    const branch = gitdir ? (yield* new Checkout(gitdir).head()).branch : null
    const mark = sessions.some((working) => working.size > 0) ? "working" : "waiting"
    const before = checkout.shown
    if (before && before.branch !== branch)
      yield* Marker.clear(repository, (marker) => marker.branch === before.branch && marker.owner === Lease.self)
    if (branch !== null && (before?.branch !== branch || before.mark !== mark))
      yield* Marker.set(repository, branch, mark)
    checkout.shown = branch === null ? undefined : { branch, mark }
    if (checkout.instances.size === 0) checkouts.delete(directory)
  }).pipe(checkout.turn.withPermit)
}
