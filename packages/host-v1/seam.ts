export * as Seam from "./seam.js"

import { Context, Effect, Fiber } from "effect-v1"
import querystring from "node:querystring"
import { original, wrap } from "../patching/wrap.js"

// Only this file and seam/ know OpenCode 1's internals. None of it is public API. That host runs another version of
// `effect`, whose Effects cannot mix with ours, so these files use that version and offer promises.

export type Call<A = void> = Effect.Effect<A, unknown>

/** The host's loaded services for one directory. */
export interface Instance {
  readonly directory: string
  /** The root of the checkout that the directory is in. */
  readonly worktree: string
  readonly project: { readonly id: string; readonly worktree: string; readonly vcs?: string }
}

/** The host passes this after a workspace adapter's documented arguments. */
export interface AdapterCall {
  readonly instance?: Instance
}

export interface WorktreeInfo {
  readonly name: string
  readonly branch?: string | undefined
  readonly directory: string
}

/** The worktree operations, as promises. */
export interface Operations {
  readonly makeWorktreeInfo: (input?: { readonly name?: string; readonly detached?: boolean }) => Promise<WorktreeInfo>
  readonly createFromInfo: (info: WorktreeInfo, startCommand?: string) => Promise<void>
  readonly create: (input?: { readonly name?: string; readonly startCommand?: string }) => Promise<WorktreeInfo>
  readonly remove: (input: { readonly directory: string }) => Promise<boolean>
  readonly reset: (input: { readonly directory: string }) => Promise<boolean>
}

interface Services {
  readonly Worktree: Record<keyof Operations, (...args: never[]) => Call<unknown>> & {
    readonly list: () => Call<readonly WorktreeInfo[]>
  }
  readonly EventV2Bridge: { readonly publish: (event: { type: string }, data: object, options: object) => Call }
  readonly Plugin: { readonly list: () => Call<readonly Record<string, unknown>[]> }
  readonly InstanceStore: {
    readonly load: (input: { directory: string }) => Call<Instance>
    readonly dispose: (instance: Instance) => Call
    readonly disposeDirectory: (directory: string) => Call
    readonly disposeAll: () => Call
  }
  readonly Project: {
    readonly get: (id: string) => Call<{ sandboxes: readonly string[]; commands?: { start?: string } } | undefined>
    readonly addSandbox: (id: string, directory: string) => Call
    readonly removeSandbox: (id: string, directory: string) => Call
  }
  readonly SessionStatus: { readonly list: () => Call<ReadonlyMap<string, unknown>> }
  readonly SessionRunState: { readonly cancel: (id: string) => Call }
}

const needs: { readonly [Name in keyof Services]: readonly (keyof Services[Name])[] } = {
  Worktree: ["makeWorktreeInfo", "createFromInfo", "create", "remove", "reset", "list"],
  EventV2Bridge: ["publish"],
  Plugin: ["list"],
  InstanceStore: ["load", "dispose", "disposeDirectory", "disposeAll"],
  Project: ["get", "addSandbox", "removeSandbox"],
  SessionStatus: ["list"],
  SessionRunState: ["cancel"],
}

/** The errors that the routes know. They read only the tag and the message. */
const tags: Record<keyof Operations, string> = {
  makeWorktreeInfo: "WorktreeCreateFailedError",
  createFromInfo: "WorktreeCreateFailedError",
  create: "WorktreeCreateFailedError",
  remove: "WorktreeRemoveFailedError",
  reset: "WorktreeResetFailedError",
}

const InstanceRef = Context.Reference<Instance | undefined>("~opencode/InstanceRef", { defaultValue: () => undefined })

/** The host's services, as one of its instances sees them. */
export class Link {
  constructor(
    private readonly services: Services,
    private readonly context: Context.Context<never>,
    readonly instance: Instance,
  ) {}

  /** The same services, as another instance sees them. */
  at(instance: Instance): Link {
    return new Link(this.services, Context.add(this.context, InstanceRef, instance), instance)
  }

  /** The same services, as the instance that called a workspace adapter sees them. */
  calling(call: AdapterCall | undefined): Link {
    return this.at(call?.instance ?? this.instance)
  }

  /** A service that only one patch needs, if it has these methods. */
  optional<Service extends object>(name: string, ...methods: (keyof Service)[]): Service | undefined {
    const service = this.context.mapUnsafe.get(`@opencode/${name}`)
    if (methods.every((method) => typeof service?.[method] === "function")) return service
    this.log("Warn", `A worktree patch is off: this OpenCode has no ${name} with ${methods.join(", ")}`)
    return undefined
  }

  /** The same services, as the instance of the running request sees them. */
  get caller(): Call<Link | undefined> {
    return Effect.withFiber(({ context }) => {
      const instance = Context.get(context, InstanceRef)
      return Effect.succeed(instance && this.at(instance))
    })
  }

  /** The running request's instance and services. An instance that a command of the host's loaded has fewer. */
  get request(): Call<Link | undefined> {
    return Effect.withFiber(({ context }) => {
      const instance = Context.get(context, InstanceRef)
      return Effect.succeed(instance && new Link(this.services, Context.merge(this.context, context), instance))
    })
  }

  /** The folder that the request's client was opened in, if it says. That need not be its session's. */
  get home(): string | undefined {
    const said = this.context.mapUnsafe.get("effect/http/HttpServerRequest")?.headers?.["x-opencode-directory"]
    return typeof said === "string" ? querystring.unescape(said) : undefined
  }

  /** Has a call of the running request run in this instance. */
  within<A>(call: Call<A>): Call<A> {
    return Effect.provideService(call, InstanceRef, this.instance)
  }

  /** Loads a directory's instance, with its plugins. */
  async load(directory: string): Promise<Link> {
    return this.at(await this.run(this.services.InstanceStore.load({ directory })))
  }

  /** Disposes of the instance at exactly this directory, if there is one, and waits for its plugins. */
  dispose(directory: string): Promise<void> {
    return this.run(this.services.InstanceStore.disposeDirectory(directory))
  }

  /** The objects that this instance's plugins returned, in plugin order. */
  plugins(): Promise<readonly Record<string, unknown>[]> {
    return this.run(this.services.Plugin.list())
  }

  /** Publishes to the event stream, and to the plugins of the instance at `directory`. */
  publish(type: string, data: object, directory: string = this.instance.directory): Promise<void> {
    return this.run(this.services.EventV2Bridge.publish({ type }, data, { location: { directory } }))
  }

  /** The project as it is stored now. Its sandboxes are this host's inventory. */
  project(): Promise<Effect.Success<ReturnType<Services["Project"]["get"]>>> {
    return this.run(this.services.Project.get(this.instance.project.id))
  }

  sandbox(change: "addSandbox" | "removeSandbox", directory: string): Promise<void> {
    return this.run(this.services.Project[change](this.instance.project.id, directory))
  }

  /** This instance's sessions that are not idle. */
  async running(): Promise<string[]> {
    return Array.from((await this.run(this.services.SessionStatus.list())).keys())
  }

  cancel(sessionID: string): Promise<void> {
    return this.run(this.services.SessionRunState.cancel(sessionID))
  }

  /** Calls a worktree operation as a request would, through our patch. */
  worktree<Name extends keyof Operations>(
    name: Name,
    ...args: Parameters<Operations[Name]>
  ): ReturnType<Operations[Name]> {
    return this.run(this.services.Worktree[name](...(args as unknown as never[]))) as ReturnType<Operations[Name]>
  }

  list(): Promise<readonly WorktreeInfo[]> {
    return this.run(this.services.Worktree.list())
  }

  /** The host's own random name, and the directory it would get. */
  suggest(): Promise<WorktreeInfo> {
    return this.run(
      original(this.services.Worktree, "makeWorktreeInfo")({ detached: true } as never) as Call<WorktreeInfo>,
    )
  }

  log(level: "Info" | "Warn" | "Error", message: unknown): void {
    void this.run(Effect.logWithLevel(level)(...[message].flat()))
  }

  /** Sends each worktree operation to `patched`. Where that gives nothing, the host's own runs. */
  patch(patched: (caller: Link) => Promise<Operations | undefined>): void {
    for (const name of Object.keys(tags) as (keyof Operations)[])
      wrap(this.services.Worktree, name, (stock) => (...args) => {
        const crossed = <A>(run: () => Promise<A>): Call<A> =>
          Effect.tryPromise({
            try: run,
            catch: (error) => Object.assign(new Error(Object(error).message), { _tag: tags[name] }),
          })
        const services = this.services
        return Effect.gen(function* () {
          const instance = yield* InstanceRef
          const context = yield* Effect.context<never>()
          const operations = instance && (yield* crossed(() => patched(new Link(services, context, instance))))
          if (!operations) return yield* stock(...args)
          return yield* crossed(() => (operations[name] as (...input: never[]) => Promise<unknown>)(...args))
        })
      })
  }

  /** Makes each load of an instance wait for `admit`, and tells `loaded` of it. The host cannot list its instances. */
  watch(admit: (directory: string) => Promise<void> | undefined, loaded: (instance: Instance) => void): void {
    wrap(
      this.services.InstanceStore,
      "load",
      (stock) => (input) =>
        Effect.suspend(() => {
          const admitted = admit(input.directory)
          return Effect.andThen(admitted ? Effect.promise(() => admitted) : Effect.void, stock(input))
        }).pipe(Effect.tap((instance) => Effect.sync(() => loaded(instance)))),
    )
  }

  /** Tells `begin` of each disposal, without a directory if it is of every instance, and calls its result at the end. */
  watchDisposals(begin: (directory?: string) => () => void): void {
    const store = this.services.InstanceStore
    const watched = (disposal: Call, directory?: string): Call =>
      Effect.suspend(() => Effect.ensuring(disposal, Effect.sync(begin(directory))))
    wrap(store, "dispose", (stock) => (instance) => watched(stock(instance), instance.directory))
    wrap(store, "disposeDirectory", (stock) => (directory) => watched(stock(directory), directory))
    wrap(store, "disposeAll", (stock) => () => watched(stock()))
  }

  run<A>(effect: Call<A>): Promise<A> {
    return Effect.runPromiseWith(this.context)(effect)
  }
}

export type Capture =
  { readonly kind: "linked"; readonly link: Link } | { readonly kind: "off"; readonly reason: string }

/** Reads the services from the host's fiber, or says what is missing. Call it at the very start of the `config` hook. */
export function capture(): Capture {
  const context = Fiber.getCurrent()?.context
  const instance = context?.mapUnsafe instanceof Map ? Context.get(context, InstanceRef) : undefined
  if (!context || !instance)
    return { kind: "off", reason: "this OpenCode does not run the config hook with its core services" }
  const services = Object.fromEntries(
    Object.keys(needs).map((name) => [name, context.mapUnsafe.get(`@opencode/${name}`)]),
  )
  const missing = Object.entries(needs).flatMap(([name, members]) =>
    members.flatMap((member) => (typeof services[name]?.[member] === "function" ? [] : `${name}.${member}`)),
  )
  return missing.length > 0
    ? { kind: "off", reason: `this OpenCode has no ${missing.join(", ")}` }
    : { kind: "linked", link: new Link(services as unknown as Services, context, instance) }
}
