export * as Standalone from "./standalone.js"

import { Effect, type Scope } from "effect"
import { worktrees } from "../sdk/effect.js"
import { Registry } from "../sdk/registry.js"
import { WorktreeRpc } from "../sdk/rpc.js"
import { Configuration } from "./configuration.js"
import { Engine } from "./engine.js"
import { attempt, type LifecycleError } from "./error.js"
import { Features } from "./features/index.js"
import type { Instance } from "./features/instance.js"
import { Plugins } from "./features/plugins.js"
import { Retention } from "./features/retention/retention.js"
import { Activity } from "./features/sessions/activity.js"
import { Entry } from "./git/entry.js"
import { Repository } from "./git/repository.js"
import { Host } from "./host.js"
import { Name } from "./name.js"
import type { Options } from "./options.js"
import { Recover } from "./operations/recover.js"
import { printableLogs } from "./report.js"
import { Janitor } from "./store/janitor.js"
import { Record } from "./store/record.js"
import { Paths } from "./system/paths.js"

export interface Input {
  /** The real path of the primary checkout. */
  readonly primary: string
  /** The folder that worktrees are made in, unless a create names another. */
  readonly parent: string
  /** The options as the plugin's entry has them. The options file is read again for each call. */
  readonly options?: unknown
  /** Replaces parts of the host. `publish` is the exception: it sees each event, which the plugins then get too. */
  readonly host?: Partial<Host.Interface>
  /** The sessions and terminals that `list` and retention see. By default there are none. */
  readonly activity?: Activity.Interface
  /** Options that count in place of the configured ones. */
  readonly override?: Partial<Options.Info>
  readonly brief?: Engine.Adapter["brief"]
}

export interface Opened {
  readonly engine: Engine.Interface
  /** The same for one caller. */
  readonly as: (caller: Partial<Host.Caller>) => Engine.Interface
  /** Waits for the events' handlers and the background work that this process has begun. */
  readonly settled: Effect.Effect<void>
}

/** Opens a repository with no OpenCode. The features, and the plugins that use the SDK, work until the scope closes. */
export const open = Effect.fnUntraced(function* (input: Input): Effect.fn.Return<Opened, never, Scope.Scope> {
  const { primary, parent, activity = Engine.idle } = input
  const options = Effect.map(Configuration.options(input.options, primary), (found) => ({
    ...found,
    ...input.override,
  }))
  const handling = new Set<Promise<unknown>>()
  const withHost = <A>(
    use: (host: Host.Interface) => Effect.Effect<A, LifecycleError>,
    asker?: Partial<Host.Caller>,
  ) => {
    const caller = { ...asker, hooks: Registry.calling() }
    return printableLogs(Effect.flatMap(options, (now) => use(hostOf(input, now, caller, handling))))
  }
  const run: Activity.Run = (step) =>
    withHost((host) => Recover.before(host, Effect.provideService(step, Activity.Service, activity)))
  const instance: Instance = {
    directory: primary,
    checkout: primary,
    primary,
    options,
    primaryOptions: () => options,
    activated: Effect.void,
    // Recovery runs hooks and publishes events, so an event's handler must not wait for it.
    run: (step) => withHost((host) => Effect.provideService(step, Host.Service, host)),
  }

  const context = { directory: primary, project: {} }
  yield* Features.attach(context, instance)
  yield* Features.attachPrimary(context, instance)
  const tree = yield* worktrees(context, { id: Host.ID })
  yield* Retention.attach(tree, instance, run)

  const names = [
    ...Object.keys(WorktreeRpc.methods),
    "refresh",
    "problems",
    "locate",
    "removeLanded",
    "collect",
  ] as (keyof Engine.Interface)[]
  const as: Opened["as"] = (caller) =>
    Object.fromEntries(
      names.map((name) => [
        name,
        (request: object = {}) =>
          withHost<unknown>(
            (host) => Engine.make(host, { activity, parent, brief: input.brief })[name](request as never),
            caller,
          ),
      ]),
    ) as unknown as Engine.Interface
  const settled: Effect.Effect<void> = Effect.gen(function* () {
    yield* Effect.promise(() => Promise.all(handling))
    yield* Janitor.idle
    if (handling.size > 0) yield* settled
  })
  return { engine: as({}), as, settled }
}, printableLogs)

function hostOf(
  { primary, host }: Input,
  options: Host.Interface["options"],
  caller: Host.Caller,
  handling: Set<Promise<unknown>>,
): Host.Interface {
  return {
    projectID: Name.hash(primary),
    primary,
    options,
    caller,
    inventory: { list: rows(primary), add: () => Effect.void, drop: () => Effect.void },
    strategies: new Map(),
    sessions: { running: () => Effect.succeed([]), interrupt: () => Effect.void },
    evict: () => Effect.void,
    hooks: (name) => Effect.sync(() => Plugins.hooks(primary, name, caller.hooks)),
    ...host,
    publish: (name, payload) =>
      Effect.andThen(host?.publish?.(name, payload) ?? Effect.void, Plugins.deliver(primary, name, payload)).pipe(
        Effect.map((handled) => void (handling.add(handled), handled.then(() => handling.delete(handled)))),
      ),
  }
}

/** A row for each directory that is there and that git has an entry for, or that has a record. */
const rows = Effect.fnUntraced(function* (primary: string): Effect.fn.Return<readonly Host.Row[], LifecycleError> {
  const repository = yield* Repository.open(primary)
  const checkouts = yield* attempt(() => Entry.checkouts(repository.common))
  const strategies = new Map(checkouts.map((directory) => [directory, "git"]))
  for (const record of yield* Record.store.all(repository)) strategies.set(record.directory, record.strategy)
  return Array.from(strategies, ([directory, strategy]) => ({ directory, strategy })).filter(
    ({ directory }) => !Paths.same(directory, primary) && !Paths.closed(directory) && Paths.exists(directory),
  )
})
