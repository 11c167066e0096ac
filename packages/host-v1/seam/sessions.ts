export * as Sessions from "./sessions.js"

import { Effect, type Option } from "effect-v1"
import type { Revert } from "../../commands/revert.js"
import { original, wrap } from "../../patching/wrap.js"
import type { Seam } from "../seam.js"
import type { Tools } from "./tools.js"

// The host's sessions, the three ways in which a person's input reaches one, and its /undo.

interface Model {
  readonly providerID: string
  readonly modelID: string
}

export interface Info {
  readonly id: string
  readonly projectID: string
  readonly directory: string
  readonly title?: string
  readonly workspaceID?: string
  readonly parentID?: string
  readonly agent?: string
  readonly model?: { readonly providerID: string; readonly id: string; readonly variant?: string }
  readonly permission?: readonly Tools.Rule[]
  /** An /undo that can still be redone. Storing any message ends it. */
  readonly revert?: { readonly diff?: string }
  readonly time: { readonly updated: number; readonly archived?: number }
}

/** The person does not see a `synthetic` part, and the model does not see an `ignored` one. */
export interface Part {
  readonly type: string
  readonly text?: string
  readonly synthetic?: boolean
  readonly ignored?: boolean
  /** Those that a `patch` changed. */
  readonly files?: readonly string[]
}

interface Common {
  readonly sessionID: string
  readonly messageID?: string | undefined
  readonly agent?: string | undefined
  readonly variant?: string | undefined
}

export interface Prompt extends Common {
  readonly model?: Model | undefined
  readonly noReply?: boolean
  readonly parts: readonly Part[]
}

export interface Command extends Common {
  readonly command: string
  readonly arguments: string
  /** As `provider/model`. */
  readonly model?: string | undefined
  readonly parts?: readonly Part[] | undefined
}

export interface Message {
  /** An answer has the checkout that its turn ran in. */
  readonly info: {
    readonly id: string
    readonly role: string
    readonly time: { readonly created: number }
    readonly path?: { readonly root: string }
  }
  readonly parts: readonly Part[]
}

export type Input =
  | { readonly kind: "prompt"; readonly value: Prompt }
  | { readonly kind: "command"; readonly value: Command }
  | { readonly kind: "shell"; readonly value: Common }

/** An input for the host to run in an instance, or the answer to one that has been dealt with. */
export type Route = { readonly at: Seam.Link; readonly input: Input } | { readonly answer: Message }

type Inputs = Record<Input["kind"], (value: never) => Seam.Call<Message>>

interface Store {
  readonly get: (id: string) => Seam.Call<Info>
  readonly create: (input: object) => Seam.Call<Info>
  readonly list: (input: { scope: "project"; limit: number }) => Seam.Call<readonly Info[]>
  readonly messages: (input: { sessionID: string }) => Seam.Call<readonly Message[]>
  readonly findMessage: (id: string, test: (message: Message) => boolean) => Seam.Call<Option.Option<Message>>
  readonly setArchived: (input: { sessionID: string; time: number | undefined }) => Seam.Call
}

interface Mover {
  readonly moveSession: (input: {
    sessionID: string
    destination: { directory: string }
    moveChanges: false
  }) => Seam.Call
}

/** Lets `route` decide on each message, slash command and shell command. If it rejects, so does the request. */
export function intercept(link: Seam.Link, route: (caller: Seam.Link, input: Input) => Promise<Route>): void {
  const service = link.optional<Inputs>("SessionPrompt", "prompt", "command", "shell")
  if (!service) return
  for (const kind of ["prompt", "command", "shell"] as const)
    wrap(service, kind, (stock) =>
      Effect.fnUntraced(function* (value: never) {
        const caller = yield* link.request
        if (!caller) return yield* stock(value)
        const found = yield* Effect.promise(() => route(caller, { kind, value }))
        if ("answer" in found) return found.answer
        return yield* found.at.within(original(service, found.input.kind)(found.input.value as never))
      }),
    )
}

/** Lets `allow` decide on each /undo and /redo, given the edits that it is about. If it rejects, so does the request. */
export function interceptUndo(
  link: Seam.Link,
  allow: (caller: Seam.Link, session: Info, turns: readonly Revert.Turn[]) => Promise<void>,
): void {
  type Reverts = Record<"revert" | "unrevert", (input: { sessionID: string; messageID?: string }) => Seam.Call<unknown>>
  const reverts = link.optional<Reverts>("SessionRevert", "revert", "unrevert")
  const store = link.optional<Store>("Session", "get", "messages")
  if (!reverts || !store) return
  for (const method of ["revert", "unrevert"] as const)
    wrap(reverts, method, (stock) =>
      Effect.fnUntraced(function* (input) {
        const caller = yield* link.request
        if (!caller) return yield* stock(input)
        const session = yield* store.get(input.sessionID)
        const messages = yield* store.messages({ sessionID: input.sessionID })
        const first = messages.findIndex(({ info }) => info.id === input.messageID)
        const turns = (first < 0 ? [] : messages.slice(first)).flatMap(({ info, parts }) => {
          const files = parts.flatMap((part) => (part.type === "patch" && part.files) || [])
          return info.path && files.length > 0 ? { checkout: info.path.root, at: info.time.created, files } : []
        })
        // Both first put every file back as it was at an open /undo, which is the session's latest change.
        if (session.revert) turns.push({ checkout: caller.instance.worktree, at: session.time.updated, files: ["."] })
        yield* Effect.promise(() => allow(caller, session, turns))
        return yield* stock(input)
      }),
    )
}

/** Whether a session has undone edits that /redo would bring back. */
export function redoable({ revert }: Info): boolean {
  return Boolean(revert?.diff)
}

/** Gives up a session's /redo. */
export async function endUndo(link: Seam.Link, session: Info): Promise<void> {
  return link.run(
    required<{ cleanup: (session: Info) => Seam.Call }>(link, "SessionRevert", "cleanup").cleanup(session),
  )
}

/** Sends a message past `intercept`. */
export async function send(link: Seam.Link, prompt: Prompt): Promise<Message> {
  return link.run(original(required<Inputs>(link, "SessionPrompt", "prompt"), "prompt")(prompt as never))
}

export async function get(link: Seam.Link, id: string): Promise<Info> {
  return link.run(required<Store>(link, "Session", "get").get(id))
}

/** The project's sessions, the latest first. Those of a workspace are not ours to move. */
export async function all(link: Seam.Link): Promise<Info[]> {
  const listed = required<Store>(link, "Session", "list").list({ scope: "project", limit: Number.MAX_SAFE_INTEGER })
  return (await link.run(listed)).filter((session) => !session.workspaceID)
}

export async function has(link: Seam.Link, id: string, test: (message: Message) => boolean): Promise<boolean> {
  return (await link.run(required<Store>(link, "Session", "findMessage").findMessage(id, test)))._tag === "Some"
}

export async function archive(link: Seam.Link, sessionID: string, time: number | undefined): Promise<void> {
  return link.run(required<Store>(link, "Session", "setArchived").setArchived({ sessionID, time }))
}

/** Moves a session and no file. With `moveChanges`, the host would discard the source's changes with no snapshot. */
export async function move(link: Seam.Link, sessionID: string, directory: string): Promise<void> {
  const mover = required<Mover>(link, "ControlPlaneMoveSession", "moveSession")
  return link.run(mover.moveSession({ sessionID, destination: { directory }, moveChanges: false }))
}

export async function create(link: Seam.Link): Promise<Info> {
  return link.run(required<Store>(link, "Session", "create").create({}))
}

/** Says that a session that is not running has stopped. `opencode run` waits for that, even if no turn began. */
export async function rest(link: Seam.Link, sessionID: string): Promise<void> {
  if ((await link.running()).includes(sessionID)) return
  await link.publish("session.status", { sessionID, status: { type: "idle" } })
}

/** Whether an instance has a question or a request for permission open. */
export async function waiting(link: Seam.Link): Promise<boolean> {
  for (const name of ["Permission", "Question"]) {
    const service = link.optional<{ list: () => Seam.Call<readonly unknown[]> }>(name, "list")
    if (service && (await link.run(service.list())).length > 0) return true
  }
  return false
}

/** Whether `opencode run` made a session. Nobody is there to answer questions, so it denies them. */
export function isHeadless({ permission = [] }: Info): boolean {
  return ["question", "plan_enter", "plan_exit"].every((name) =>
    permission.some((rule) => rule.permission === name && rule.action === "deny"),
  )
}

/** The template of one of an instance's slash commands. */
export async function template(link: Seam.Link, name: string): Promise<unknown> {
  type Commands = { get: (name: string) => Seam.Call<{ readonly template: unknown } | undefined> }
  return (await link.run(required<Commands>(link, "Command", "get").get(name)))?.template
}

function required<Service extends object>(link: Seam.Link, name: string, method: keyof Service & string): Service {
  const service = link.optional<Service>(name, method)
  if (!service) throw new Error(`This OpenCode has no ${name}.${method}.`)
  return service
}
