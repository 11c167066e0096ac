export * as Seam from "./seam.js"

import { Context, type DateTime, Effect, Fiber, type LayerMap, Predicate, type Scope } from "effect"

// Only this folder knows OpenCode 2's internals. Here are the keys of its services, and their shapes. None of it is public API.

type Call<A = void> = Effect.Effect<A, unknown>
/** A strategy is called in the scope of the host's operation. */
export type Within<A> = Effect.Effect<A, unknown, Scope.Scope>

export interface Ref {
  readonly directory: string
  readonly workspaceID?: string | undefined
}

export interface CreateInput {
  readonly projectID: string
  readonly from?: string | undefined
  readonly branch?: string | undefined
  readonly directory?: string | undefined
  readonly name?: string | undefined
}

export interface Strategy {
  readonly id: string
  readonly create: (input: {
    readonly sourceDirectory: string
    readonly directory: string
    readonly branch?: string | undefined
  }) => Within<{ readonly directory: string }>
  readonly remove: (input: { readonly directory: string; readonly force: boolean }) => Within<void>
  readonly list: (
    directory: string,
  ) => Within<readonly { readonly directory: string; readonly type: "root" | "worktree" }[]>
}

export interface Settings {
  readonly directory: string
  readonly strategies: ReadonlyMap<string, Strategy>
  readonly selected: string
}

/** Given one of these for the primary checkout, `Worktree` uses its strategies and loads nothing. */
export interface Current {
  readonly directory: string
  readonly get: () => Settings
}

export interface Strategies extends Current {
  readonly reload: () => Effect.Effect<void>
}

export interface Session {
  readonly id: string
  readonly projectID: string
  readonly agent?: string
  readonly title?: string
  readonly parentID?: string
  readonly fork?: object
  readonly location: Ref
  readonly time: { readonly updated: DateTime.Utc; readonly archived?: DateTime.Utc }
  readonly metadata?: Readonly<Record<string, unknown>>
  /** An /undo that can still be redone. */
  readonly revert?: { readonly messageID: string; readonly files?: readonly unknown[] }
}

export interface Message {
  readonly id: string
  readonly type: string
  readonly time: { readonly created: DateTime.Utc }
  /** The files that a step of the agent changed. */
  readonly snapshot?: { readonly files?: readonly string[] }
  /** Where the session was before a `location-switched`. */
  readonly previous?: { readonly location: Ref }
}

/** What a note in a session says. */
export interface Note {
  readonly text: string
  readonly metadata?: Readonly<Record<string, unknown>>
}

export interface Terminal {
  readonly id: string
  readonly pid?: number
  readonly cwd: string
  readonly status: string
  readonly metadata?: { readonly sessionID?: string }
}

export interface Terminals {
  readonly list: () => Call<readonly Terminal[]>
  readonly remove: (id: string) => Call
}

/** How a terminal is to start. */
export interface Opening {
  readonly cwd?: string | undefined
  readonly env?: Readonly<Record<string, string>> | undefined
}

/** A subagent's run, or a command in the background. A subagent's `id` is its session's. */
export interface Job {
  readonly id: string
  readonly recovery?: { readonly kind: string }
  readonly run: Call<string>
}

/** What waits for the person's answer. */
interface Pending {
  readonly list: () => Call<readonly unknown[]>
}

/** What a tool wants to do. */
export interface Permission {
  readonly sessionID: string
  readonly agent?: string | undefined
  readonly action: string
  readonly resources: readonly string[]
}

/** The services that every project on the server shares. */
export interface Services {
  readonly Worktree: {
    readonly list: (input: { projectID: string }) => Call<readonly { directory: string; strategy?: string }[]>
    readonly create: (input: CreateInput, current?: Current) => Call<{ readonly directory: string }>
    readonly remove: (input: { projectID: string; directory: string; force: boolean }, current?: Current) => Call
    readonly refresh: (input: { projectID: string }, current?: Current) => Call
  }
  readonly Project: {
    readonly list: (input: {
      archived: boolean
    }) => Call<readonly { id: string; canonical: string; commands?: { start?: string } }[]>
  }
  readonly Bus: {
    readonly listen: (listener: (event: { type: string }) => Effect.Effect<void>) => Effect.Effect<unknown>
  }
  readonly Job: { readonly start: (job: Job) => Call<unknown> }
  readonly LocationServiceMap: LayerMap.LayerMap<Ref, never, unknown>
  readonly PersistentPty: Terminals & { readonly create: (sessionID: string, input: Opening) => Call<unknown> }
  readonly Session: {
    readonly active: Effect.Effect<ReadonlySet<string>>
    readonly get: (id: string) => Call<Session>
    readonly prompt: (input: { sessionID: string; text?: string }) => Call<unknown>
    readonly shell: (input: { sessionID: string; text?: string }) => Call<unknown>
    readonly command: (input: { sessionID: string; command: string; text: string }) => Call<unknown>
    readonly environment: (input: { sessionID: string }) => Call<NodeJS.ProcessEnv | undefined>
    readonly interrupt: (id: string) => Call<boolean>
    readonly wait: (id: string) => Call
    readonly list: (input: { project?: string; limit: number; cursor?: string }) => Call<{
      readonly data: readonly Session[]
      readonly cursor: { readonly next?: string }
    }>
    readonly archive: (id: string) => Call
    readonly unarchive: (id: string) => Call
    readonly move: (input: { sessionID: string; directory: string }) => Call<unknown>
    readonly context: (id: string) => Call<readonly { type: string }[]>
    readonly messages: (input: { sessionID: string; order: "asc" }) => Call<readonly Message[]>
    readonly setMetadata: (input: { sessionID: string; metadata: object }) => Call
    readonly revert: {
      readonly stage: (input: { sessionID: string; messageID: string; files?: boolean }) => Call<unknown>
      readonly clear: (id: string) => Call
      readonly commit: (id: string) => Call
    }
    readonly inbox: (id: string) => Call<readonly { id: string; type: string; payload: Note }[]>
    readonly cancelInbox: (input: { sessionID: string; inboxID: string }) => Call
    readonly synthetic: (input: Note & { sessionID: string; resume: boolean }) => Call<unknown>
  }
}

/** The services that each Location has its own of. */
export interface Local {
  readonly Plugin: { readonly awaitActivation: Effect.Effect<void> }
  readonly WorktreeStrategies: Strategies
  readonly Pty: Terminals & { readonly create: (input: Opening) => Call<unknown> }
  readonly Agent: {
    readonly get: (id: string) => Call<object | undefined>
    readonly transform: (
      edit: (editor: { update: (id: string, change: (agent: object) => void) => void }) => void,
    ) => Within<unknown>
    readonly resolve: () => Call<{ id: string } | undefined>
  }
  readonly Form: Pending
  /** The names are from the root of the checkout. */
  readonly Snapshot: { readonly restore: (input: { files: ReadonlyMap<string, string> }) => Call }
  readonly Vcs: { readonly base: () => Call<{ name: string; ref: string; source: string } | null> }
  readonly Permission: Pending & {
    readonly allows: (input: Permission) => Call<boolean>
    readonly assertNotDenied: (input: Permission) => Call
  }
  readonly PluginHooks: { readonly trigger: (domain: string, name: string, input: never) => Call<unknown> }
  readonly Shell: Terminals & {
    readonly create: (input: Opening & Pick<Terminal, "metadata">, ...rest: unknown[]) => Call<unknown>
  }
}

const base = [
  "Worktree.list",
  "Worktree.refresh",
  "Project.list",
  "LocationServiceMap.contextEffect",
  "Plugin.awaitActivation",
  "WorktreeStrategies.get",
  "WorktreeStrategies.reload",
]
const sessions = ["Session.active", "Session.get", "Session.interrupt", "Session.wait", "LocationServiceMap.rcMap"]
const eviction = [
  ...sessions,
  "LocationServiceMap.get",
  "LocationServiceMap.invalidate",
  "PersistentPty.list",
  "PersistentPty.remove",
]
const isolate = [
  ...base,
  "Worktree.create",
  "Bus.listen",
  ...["get", "wait", "move", "context", "inbox", "cancelInbox", "synthetic", "prompt", "shell", "command"].map(
    (name) => `Session.${name}`,
  ),
]

/** What each patch needs. One that lacks any of it stays off, and the host goes on as it would without us. */
const needs = {
  create: [...base, "Worktree.create", "Bus.listen"],
  eviction: [...base, ...eviction],
  // The host's own removal saves nothing, so ours stays on even where it can stop nothing.
  remove: [...base, "Worktree.remove"],
  refresh: [...base, ...eviction],
  reset: [...base, ...sessions],
  sessions: [...base, "Session.list", "Session.archive", "Session.unarchive", "Session.move"],
  boundary: [
    ...base,
    "Session.get",
    "Session.environment",
    "Agent.get",
    "Agent.resolve",
    "Permission.allows",
    "Permission.assertNotDenied",
    "PluginHooks.trigger",
  ],
  isolate,
  revert: [
    ...base,
    ...["get", "move", "messages", "setMetadata"].map((name) => `Session.${name}`),
    ...["stage", "clear", "commit"].map((name) => `Session.revert.${name}`),
  ],
  subagents: [...isolate, "Job.start", "Agent.get", "Agent.transform", "Session.unarchive"],
}
export type Patch = keyof typeof needs
export const patches = Object.keys(needs) as readonly Patch[]

/** Why every patch is off when `current` never finds anything. */
export const UNREACHED = "this OpenCode does not run plugins' transforms with its core services"

export interface Info extends Services {
  /** The members that no fiber of the host's has had so far. */
  readonly missing: readonly string[]
  /** Why each patch is off, for those that are. */
  readonly off: Partial<Record<Patch, string>>
}

/**
 * Reads the services from one of the host's own contexts, and adds them to those that are known.
 * A Location that a session starts has fewer of them than one that a request starts.
 */
export function capture(context: Context.Context<never>, known: Info | undefined): Info {
  const missing = (known?.missing ?? Array.from(new Set(Object.values(needs).flat()))).filter(
    (name) => !present(context, name),
  )
  const off = patches.flatMap((patch) => {
    const lacks = needs[patch].filter((name) => missing.includes(name))
    return lacks.length > 0 ? [[patch, `this OpenCode has no ${lacks.join(", ")}`]] : []
  })
  const names = ["Worktree", "Project", "Bus", "Job", "LocationServiceMap", "PersistentPty", "Session"] as const
  const services = Object.fromEntries(names.map((name) => [name, known?.[name] ?? service(context, name)]))
  return { ...(services as unknown as Services), missing, off: Object.fromEntries(off) }
}

/** The context of the running fiber, if that is one of the host's own, as it is in a `transform` callback. */
export function current(): Context.Context<never> | undefined {
  const context = Fiber.getCurrent()?.context
  return context && service(context, "Worktree") ? context : undefined
}

/** A plugin's subscription gets every Location's events. With this context it gets those of its own. */
export function located(context: Context.Context<never>): Context.Context<never> {
  return Context.makeUnsafe(new Map(Array.from(context.mapUnsafe).filter(([key]) => key === "@opencode/Location")))
}

/** One of a Location's own services. */
export function local<Name extends keyof Local>(context: Context.Context<never>, name: Name): Local[Name] {
  return service(context, name) as Local[Name]
}

/** The JSON body of the HTTP request that the running fiber is serving, which the host has already read. */
export const requestBody: Effect.Effect<unknown> = Effect.flatMap(Effect.context<never>(), (context) => {
  const body: unknown = Object(context.mapUnsafe.get("effect/http/HttpServerRequest")).json
  return Effect.isEffect(body) ? Effect.orElseSucceed(body as Call<unknown>, () => undefined) : Effect.undefined
})

/** Whether the running fiber is serving a request that sends a message or a command to a session. */
export const sendsMessage: Effect.Effect<boolean> = Effect.map(Effect.context<never>(), (context) =>
  /^\/api\/session\/[^/]+\/(prompt|command)(\?|$)/.test(
    Object(context.mapUnsafe.get("effect/http/HttpServerRequest")).url,
  ),
)

function service(context: Context.Context<never>, name: string): unknown {
  return context.mapUnsafe.get(`@opencode/${name}`) ?? context.mapUnsafe.get(`@opencode/example/${name}`)
}

function present(context: Context.Context<never>, name: string): boolean {
  const [owner = "", ...members] = name.split(".")
  const value = members.reduce((found, key): unknown => Object(found)[key], service(context, owner))
  const member = members.at(-1) ?? ""
  if (member === "rcMap") return Predicate.isIterable(Object(value).state?.map)
  return ["active", "awaitActivation"].includes(member) ? Effect.isEffect(value) : typeof value === "function"
}
