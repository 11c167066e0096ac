export * as Isolate from "./isolate.js"

import type { PluginInput } from "@opencode-ai/plugin"
import { Effect } from "effect"
import { Slash } from "../commands/slash.js"
import {
  attempt,
  Configuration,
  type Engine,
  explain,
  Here,
  type LifecycleError,
  Paths,
  refuse,
} from "../engine/index.js"
import { SlashCommands } from "./commands.js"
import { Engines } from "./engine.js"
import { Notes } from "./notes.js"
import { Primary } from "./primary.js"
import type { Seam } from "./seam.js"
import { Sessions } from "./seam/sessions.js"
import { Server } from "./server.js"

// Where a new session's first message runs: in a worktree of its own if that was asked for, and never in the primary
// checkout because that worktree could not be made.

const UNSENT = "Your message was not sent, so that it does not run in the primary checkout."

/** `/isolate TASK`: moves the session, and gives the task as a message. */
export const command = Effect.fnUntraced(function* (
  link: Seam.Link,
  session: Sessions.Info,
  worktree: string | undefined,
  input: Sessions.Input,
  text: string,
): Effect.fn.Return<Sessions.Route, LifecycleError> {
  const running = (yield* attempt(() => link.running())).includes(session.id)
  const asked = yield* Slash.isolate.parse(text, { subagent: session.parentID !== undefined, running })
  const fresh = yield* isNew(link, session)
  const at = yield* move(link, session, Slash.isolate.request(asked, worktree))
  const prompt = promptOf(input, asked.task)
  // Its earlier turns name the old paths.
  const reminder = Notes.reminder("This session has moved to a new worktree.", at.instance.directory)
  return { at, input: { kind: "prompt", value: fresh ? prompt : { ...prompt, parts: [...prompt.parts, reminder] } } }
})

/** The instance that an input to a session in the primary checkout is to run in. */
export const first = Effect.fnUntraced(function* (
  link: Seam.Link,
  session: Sessions.Info,
  { kind, value }: Sessions.Input,
): Effect.fn.Return<Seam.Link, LifecycleError> {
  if (kind === "shell" || (kind === "prompt" && value.noReply && !speaks(value.parts))) return link
  if (!wanted(link.instance) || !(yield* isNew(link, session))) return link
  const obstacle = yield* Here.obstacle(rootOf(link.instance))
  if (obstacle)
    return yield* Effect.as(
      Notes.toast(link, "info", `This session runs here, without a worktree of its own: ${obstacle}.`),
      link,
    )
  const text = kind === "command" ? `${value.command} ${value.arguments}` : SlashCommands.textOf(value.parts)
  return yield* move(link, session, Slash.isolate.request({ task: text, changes: "leave" }, undefined))
})

/** Rejects a message that wants a worktree and has reached the primary checkout all the same, as when a patch is off. */
export async function holdBack(input: PluginInput, id: string, parts: readonly Sessions.Part[]): Promise<void> {
  const { client } = input
  if (!speaks(parts) || (await Effect.runPromise(Primary.linked(input)))) return
  if (!/^\s*\/isolate(\s|$)/.test(SlashCommands.textOf(parts))) {
    if (!wanted(input) || (await client.session.get({ path: { id } })).data?.parentID) return
    const { data = [] } = await client.session.messages({ path: { id }, query: { limit: 50 } })
    if (data.length === 50 || data.some(isHistory) || (await Effect.runPromise(Here.obstacle(rootOf(input))))) return
  }
  await Notes.reject(input, `${UNSENT} The session could not be moved. Make a worktree with /move, and send it there.`)
}

/** Makes a worktree, moves a session to it, and gives its instance there. The session's other messages wait. */
function move(
  from: Seam.Link,
  session: Sessions.Info,
  request: Engine.CreateInput,
): Effect.Effect<Seam.Link, LifecycleError> {
  return Effect.gen(function* () {
    if (Sessions.isHeadless(session))
      return yield* refuse(
        "session",
        "`opencode run` cannot follow a session to a worktree on OpenCode 1. Make one with `opencode-worktree new`, and name it with --dir.",
      )
    const { engine, link } = yield* Engines.open(from)
    // A toast that comes before the terminal has opened the session is drawn beneath its messages.
    const slow = Effect.delay(Notes.toast(link, "info", "Making a worktree for this session."), "2 seconds")
    const made = Effect.raceFirst(engine.create(request), Effect.andThen(slow, Effect.never))
    const { name, directory, notes = [] } = yield* made
    const place = Paths.counterpart(from.instance.directory, from.instance.worktree, directory)
    const at = yield* attempt(async () => {
      const loaded = await link.load(place)
      await Sessions.move(link, session.id, place)
      return loaded
    }).pipe(explain((message) => `The worktree ${name} was made, but the session could not move there. ${message}`))
    yield* Notes.toast(link, "info", [`This session is now in the worktree ${name}.`, ...notes].join(" "))
    return at
  }).pipe(explain((message) => `${UNSENT} ${message}`))
}

/** Rejects the message of a subagent that is to be isolated, which this host cannot do. */
export async function holdSubagent(input: PluginInput, primary: string, id: string, agent: string): Promise<void> {
  const found = configured(input, primary)
  if (!(found.kind === "valid" ? found.options.isolateAgents.includes(agent) : found.isolate)) return
  if (!(await input.client.session.get({ path: { id } })).data?.parentID) return
  const why =
    found.kind === "valid"
      ? "The option `isolateAgents` names it, and only OpenCode 2 can give a subagent a worktree."
      : found.message
  await Notes.reject(input, `The subagent ${agent} was not started. ${why}`, (message) => new Error(message))
}

/** Options that cannot be read may ask for it too. */
function wanted(instance: Seam.Instance): boolean {
  const found = configured(instance, rootOf(instance))
  return found.kind === "valid" ? found.options.isolate : found.isolate
}

function configured(instance: Seam.Instance, primary: string): Configuration.Info {
  const { entries } = Server.state
  return Configuration.read(entries.get(entries.has(primary) ? primary : instance.directory), primary)
}

function rootOf({ directory, worktree, project }: Seam.Instance): string {
  return project.vcs === "git" ? worktree : directory
}

/** Subagents stay with their parent, and a session with history stays where it is. */
function isNew(link: Seam.Link, { id, parentID }: Sessions.Info): Effect.Effect<boolean, LifecycleError> {
  return attempt(async () => !parentID && !(await Sessions.has(link, id, isHistory)))
}

function isHistory({ info, parts }: Sessions.Message): boolean {
  return info.role === "user" && speaks(parts)
}

/** Notes, reminders and shell commands do not begin a task. */
function speaks(parts: readonly Sessions.Part[]): boolean {
  return parts.some((part) => !part.synthetic && !part.ignored)
}

function promptOf({ kind, value }: Sessions.Input, text: string): Sessions.Prompt {
  if (kind === "prompt") {
    const typed = SlashCommands.textOf(value.parts)
    return { ...value, parts: value.parts.map((part) => (part.text === typed ? { ...part, text } : part)) }
  }
  const { sessionID, messageID, agent, variant, model, parts = [] } = value as Sessions.Command
  const [providerID, ...rest] = model?.split("/") ?? []
  const chosen = providerID ? { providerID, modelID: rest.join("/") } : undefined
  return { sessionID, messageID, agent, variant, model: chosen, parts: [{ type: "text", text }, ...parts] }
}
