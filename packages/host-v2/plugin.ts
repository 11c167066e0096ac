import type { Plugin } from "@opencode/plugin/effect"
import { type Context, Deferred, Effect, Scope, Stream } from "effect"
import { Features, logged, Plugins, printableLogs, Refresh, toError } from "../engine/index.js"
import { Registry } from "../sdk/registry.js"
import { WorktreeRpc } from "../sdk/rpc.js"
import { SlashCommands } from "./commands.js"
import { attachFeatures, attachPrimary, instanceOf, primaryOf } from "./features.js"
import { Isolate } from "./isolate.js"
import { Patch } from "./patch.js"
import { Project } from "./project.js"
import { Refusal } from "./refusal.js"
import { Rpc } from "./rpc.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

/** The plugin on OpenCode 2. The host runs it once for each Location, and again on each reload. */
export const effect = Effect.fnUntraced(function* (
  context: Plugin.Context,
): Effect.fn.Return<void, never, Scope.Scope> {
  const { location } = context
  // A remote workspace's worktrees are not on this machine.
  if (location.workspaceID) return
  const rpc = yield* context.rpc.register(WorktreeRpc, Rpc.handlers(context)).pipe(Effect.orDie)
  const emit = rpc.events.emit as (name: string, payload: object) => Effect.Effect<void, unknown>
  const reached = yield* Deferred.make<Context.Context<never>>()
  const activated = Effect.asVoid(Deferred.await(reached))
  const scope = yield* Effect.scope
  const own = yield* Effect.context<never>()
  const asPrimary = yield* Effect.cached(
    Effect.andThen(attachPrimary(context, activated), Effect.forkScoped(maintain(location, reached))).pipe(
      Scope.provide(scope),
      Effect.asVoid,
      Effect.updateContext<never, never>(() => own),
    ),
  )
  yield* bind(location.directory, {
    asPrimary,
    projectID: location.project.id,
    primary: primaryOf(location),
    instance: location,
    entry: context.options,
    command: (name, { id, location: own }, worktree, text) =>
      SlashCommands.run(context, name, { sessionID: id, text, folder: own.directory, worktree }),
    isolate: (sessionID, text) =>
      Isolate.first(context, instanceOf(context, activated, primaryOf(location)), sessionID, text),
    emit: (name, payload) => emit(name, payload).pipe(Effect.mapError(toError)),
  })

  // These callbacks run at the end of activation, in the host's own fiber. Either is enough, and there are two
  // because a plugin that reads one of these lists during its setup makes that callback run early, in its own fiber.
  const reach = (): void => {
    const found = Deferred.isDoneUnsafe(reached) ? undefined : Seam.current()
    if (!found) return
    Patch.install(found)
    Deferred.doneUnsafe(reached, Effect.succeed(Seam.located(found)))
  }
  yield* context.worktree.transform(reach)
  yield* context.tool.transform((editor) => {
    reach()
    Refusal.toAgent(editor)
  })

  const log = yield* Plugins.logger
  const relay = Stream.runForEach(context.event.subscribe(), (event) =>
    Effect.sync(() => Registry.relay(location.directory, event, log)),
  )
  yield* Deferred.await(reached).pipe(
    Effect.flatMap((located) => Effect.provideContext(relay, located)),
    logged("Stopped relaying events"),
    Effect.forkScoped({ startImmediately: true }),
  )
  yield* attachFeatures(context, activated)
  // A request that comes while the project loads would find no patch applied yet.
  const ready = Effect.timeoutOption(activated, "15 seconds")
  yield* Features.takeRequests(location.project.directory, (...request) =>
    Effect.andThen(ready, Rpc.requests(context)(...request)),
  )
  if (location.directory === primaryOf(location)) yield* asPrimary
}, printableLogs)

function bind(directory: string, binding: Server.Binding): Effect.Effect<void, never, Scope.Scope> {
  const { bindings } = Server.state
  const before = bindings.get(directory)
  if (before && before.instance !== binding.instance) Registry.supersede(before.instance)
  bindings.set(directory, binding)
  return Effect.addFinalizer(() => Effect.sync(() => bindings.get(directory) === binding && bindings.delete(directory)))
}

/** Reports the patches that are off, settles what a crash left, and from then on tidies up every hour. */
const maintain = Effect.fnUntraced(function* (
  location: Plugin.Context["location"],
  reached: Deferred.Deferred<Context.Context<never>>,
): Effect.fn.Return<void> {
  const slow = Effect.logWarning(`No worktree patch has been applied yet; perhaps ${Seam.UNREACHED}`)
  yield* Effect.raceFirst(Deferred.await(reached), slow.pipe(Effect.delay("15 seconds"), Effect.andThen(Effect.never)))
  for (const [patch, reason] of Object.entries(Server.state.seam?.off ?? {}))
    yield* Effect.logWarning(`The worktree ${patch} patch is off: ${reason}`)
  const upkeep = Effect.gen(function* () {
    const { seam } = Server.state
    const project = seam && !seam.off.refresh && (yield* Project.open(seam, location.project.id, { hooks: [] }))
    if (project) yield* Project.run(project, Effect.all([Refresh.catchUp(), Refresh.remember(), Refresh.tidy()]))
  })
  yield* upkeep.pipe(
    Project.detached,
    logged("Could not look after the worktrees"),
    Effect.andThen(Effect.sleep("1 hour")),
    Effect.forever,
  )
})
