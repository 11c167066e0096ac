export * as Project from "./project.js"

import type { Plugin } from "@opencode/plugin/effect"
import { type Context, Effect, Fiber, type Scope } from "effect"
import {
  Activity,
  Configuration,
  explain,
  Host,
  type LifecycleError,
  Plugins,
  Primary,
  printableLogs,
  Recover,
  refuse,
  Repository,
  toError,
} from "../engine/index.js"
import { original } from "../patching/wrap.js"
import { Registry } from "../sdk/registry.js"
import { activityOf } from "./activity.js"
import { Environments } from "./environments.js"
import { Evict } from "./evict.js"
import { Refusal } from "./refusal.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"
import { Sessions } from "./sessions.js"

/** A patched project, opened for one call. */
export interface Info {
  readonly seam: Seam.Info
  readonly host: Host.Interface
  /** What the host takes for the project's directory. In a bare repository it is no checkout. */
  readonly canonical: string
  /** The host's own strategies and default parent directory. */
  readonly settings: Seam.Settings
  readonly startCommand: string | undefined
}

export interface Call extends Host.Caller {
  /** The strategies of the calling Location, when a plugin calls. */
  readonly current?: Seam.Current | undefined
  /** A reload waits for the primary checkout's event handlers, so they must not wait for its activation. */
  readonly handler?: boolean | undefined
  /** The session that asks, if one does. */
  readonly sessionID?: string | undefined
}

const builtins = new WeakSet<Seam.Strategy>()

/**
 * Loads a project's primary checkout as the host would, and keeps it loaded for the scope.
 * Undefined if the project does not have this plugin, or is not a git repository.
 */
export const open = Effect.fnUntraced(function* (
  seam: Seam.Info,
  projectID: string,
  call: Call,
): Effect.fn.Return<Info | undefined, unknown, Scope.Scope> {
  const stored = (yield* seam.Project.list({ archived: true })).find((project) => project.id === projectID)
  if (!stored || !Repository.find(stored.canonical)) return undefined
  const { canonical } = stored
  const found = yield* findPrimary(seam, projectID, canonical, call)
  if (!found) return undefined
  const { primary, binding, context, activated } = found
  const service = context ? Seam.local(context, "WorktreeStrategies") : (call.current as Seam.Strategies)
  const settings = original(service, "get")()
  const builtin = yield* builtinOf(service, settings)
  const reconcile = (strategies: readonly Seam.Strategy[]): Effect.Effect<void, LifecycleError> =>
    refreshWith(seam, projectID, canonical, {
      ...settings,
      strategies: new Map(strategies.map((item) => [item.id, item])),
    })

  const host: Host.Interface = {
    projectID,
    primary,
    options: yield* Configuration.options(binding.entry, primary),
    caller: {
      ...call,
      environment:
        call.environment ?? (yield* Environments.of(seam, projectID, call.sessionID ?? (yield* Refusal.Asking))),
    },
    inventory: {
      list: seam.Worktree.list({ projectID }).pipe(Effect.mapError(toError)),
      // The host changes rows only around a strategy's call, so these are refreshes that find one worktree, or none.
      add: (row) =>
        reconcile([listing(row.strategy ?? "git", Effect.succeed([{ directory: row.directory, type: "worktree" }]))]),
      drop: () => reconcile([]),
    },
    strategies: new Map(
      Array.from(settings.strategies).flatMap(([id, strategy]) =>
        strategy === builtin ? [] : [[id, foreign(strategy)]],
      ),
    ),
    sessions: Sessions.make(seam),
    evict: (directory, force) => Evict.run(seam, directory, force),
    // The plugins may be in the middle of a reload.
    hooks: (name) => Effect.map(activated, () => Plugins.hooks(primary, name, call.hooks)),
    publish: (name, payload) =>
      activated.pipe(
        Effect.andThen(binding.emit(name, payload)),
        Effect.andThen(Plugins.deliver(primary, name, payload)),
      ),
  }
  return { seam, host, canonical, settings, startCommand: stored.commands?.start }
})

interface Found {
  readonly primary: string
  readonly binding: Server.Binding
  /** Its Location's services, unless the caller is one of its plugins. */
  readonly context: Context.Context<never> | undefined
  readonly activated: Effect.Effect<void>
}

/** Loads the checkouts that may be the primary one, until one has this plugin. */
const findPrimary = Effect.fnUntraced(function* (
  seam: Seam.Info,
  projectID: string,
  canonical: string,
  call: Call,
): Effect.fn.Return<Found | undefined, unknown, Scope.Scope> {
  const known = Primary.isBareRoot(canonical) ? yield* seam.Worktree.list({ projectID }) : []
  for (const primary of Primary.candidates(
    canonical,
    known.map((row) => row.directory),
  )) {
    // One of the primary checkout's plugins may be calling from its setup, which activation is waiting for.
    const own = call.current?.directory === primary
    const context = own ? undefined : yield* seam.LocationServiceMap.contextEffect({ directory: primary })
    const activated = context ? Seam.local(context, "Plugin").awaitActivation : Effect.void
    if (!call.handler) yield* activated
    const binding = Server.state.bindings.get(primary)
    if (!binding) continue
    yield* binding.asPrimary
    return { primary, binding, context, activated }
  }
  return undefined
})

/** Runs something in a Location's project, provided that a patch is on. */
export function use<A>(
  location: Plugin.Context["location"],
  patch: Seam.Patch,
  run: (project: Info) => Effect.Effect<A, unknown>,
  options?: Omit<Call, "hooks" | "current">,
): Effect.Effect<A, LifecycleError> {
  const call = { directory: location.directory, ...options, hooks: Registry.calling() }
  return Effect.gen(function* () {
    const seam = Server.state.seam
    const reason = seam ? seam.off[patch] : Seam.UNREACHED
    if (!seam || reason) return yield* refuse("off", `The ${patch} patch is off: ${reason}. Nothing was changed.`)
    const project = yield* open(seam, location.project.id, call)
    if (project) return yield* run(project)
    return yield* refuse(
      "off",
      `${location.project.canonical} is not a git repository with worktree-lifecycle in its configuration. ` +
        "Nothing was changed. Send the request to a directory of a project that is.",
    )
  }).pipe(printableLogs, detached, explain())
}

/** Runs a step in a Location's project, whenever that is needed. */
export function runner(location: Plugin.Context["location"], patch: Seam.Patch): Activity.Run {
  return (step) => use(location, patch, (project) => run(project, step))
}

/** Runs an operation in an open project, after settling any that a crash cut short. */
export function run<A>(project: Info, operation: Host.Step<A, Activity.Service>): Effect.Effect<A, LifecycleError> {
  return printableLogs(Recover.before(project.host, provide(project, operation)))
}

/** Runs a step in an open project, and nothing else. */
export function provide<A>(project: Info, step: Host.Step<A, Activity.Service>): Effect.Effect<A, LifecycleError> {
  return step.pipe(
    Effect.provideService(Activity.Service, activityOf(project.seam, project.host.projectID)),
    Effect.provideService(Host.Service, project.host),
    printableLogs,
  )
}

/** Runs to the end even if the caller goes away, or if the caller's own Location is evicted. */
export function detached<A, E>(effect: Effect.Effect<A, E, Scope.Scope>): Effect.Effect<A, E> {
  return Effect.flatMap(Effect.forkDetach(Effect.scoped(effect), { startImmediately: true }), Fiber.join)
}

/** The host's own refresh, with the strategies that it is given. */
export function refreshWith(
  seam: Seam.Info,
  projectID: string,
  canonical: string,
  settings: Seam.Settings,
): Effect.Effect<void, LifecycleError> {
  const refresh = Effect.suspend(() =>
    original(seam.Worktree, "refresh")({ projectID }, { directory: canonical, get: () => settings }),
  )
  return Server.inventory(projectID).withPermit(refresh).pipe(Effect.mapError(toError))
}

/** A strategy that only lists. */
export function listing(id: string, list: ReturnType<Seam.Strategy["list"]>): Seam.Strategy {
  const unused = (): Effect.Effect<never> => Effect.die("A refresh neither creates nor removes")
  return { id, list: () => list, create: unused, remove: unused }
}

/** A plugin may register its own strategy as "git". Only the host's is the same object after the list is rebuilt. */
const builtinOf = Effect.fnUntraced(function* (
  service: Seam.Strategies,
  settings: Seam.Settings,
): Effect.fn.Return<Seam.Strategy | undefined> {
  const git = settings.strategies.get("git")
  if (!git || builtins.has(git)) return git
  yield* service.reload()
  if (original(service, "get")().strategies.get("git") !== git) return undefined
  builtins.add(git)
  return git
})

function foreign(strategy: Seam.Strategy): Host.Strategy {
  const failed = (verb: string) =>
    explain((message) => `Worktree strategy ${strategy.id} failed to ${verb}: ${message}`, "strategy")
  return {
    id: strategy.id,
    create: (input) => strategy.create(input).pipe(Effect.scoped, failed("create")),
    remove: (input) => strategy.remove(input).pipe(Effect.scoped, failed("remove")),
  }
}
