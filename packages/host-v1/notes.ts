export * as Notes from "./notes.js"

import type { PluginInput } from "@opencode-ai/plugin"
import { Effect } from "effect"
import { attempt, Host, type LifecycleError, logged, Paths } from "../engine/index.js"
import type { Seam } from "./seam.js"
import { HostErrors } from "./seam/errors.js"
import { Sessions } from "./seam/sessions.js"

// What the person is told. This host has no notes, so one is a message that starts no turn and that the model never sees.

export function toast(link: Seam.Link, variant: "info" | "error", message: string): Effect.Effect<void> {
  const duration = variant === "error" ? 15_000 : 8000
  return attempt(() => link.publish("tui.toast.show", { title: Host.ID, variant, message, duration })).pipe(
    logged("Could not show a toast"),
  )
}

/** Rejects a hook, through the public API alone. Not every client shows the answer to a message, so there is a toast. */
export async function reject(
  { client, directory }: PluginInput,
  message: string,
  error: (message: string) => unknown = (text) => HostErrors.configuration(directory, text),
): Promise<never> {
  await client.tui.showToast({ body: { title: Host.ID, variant: "error", message, duration: 15_000 } }).catch(() => {})
  throw error(message)
}

/** Leaves a note in a session. It is a toast if a running turn would answer it, it would end a /redo, or storing fails. */
export const add = Effect.fnUntraced(function* (
  link: Seam.Link,
  sessionID: string,
  text: string,
): Effect.fn.Return<Sessions.Message> {
  const now = Date.now()
  // `opencode run` prints the parts that have an end.
  const parts = [{ type: "text", text, ignored: true, time: { start: now, end: now } }]
  const stored = yield* Effect.orElseSucceed(store(link, sessionID, parts), () => undefined)
  if (!stored) yield* toast(link, "info", text)
  return stored ?? unstored(sessionID, text)
})

/** Moves a session, and tells its agent, whose earlier turns name the old paths. */
export const move = Effect.fnUntraced(function* (
  link: Seam.Link,
  sessionID: string,
  directory: string,
  why: string,
): Effect.fn.Return<void, LifecycleError> {
  yield* attempt(() => Sessions.move(link, sessionID, directory))
  yield* store(link, sessionID, [reminder(why, directory)]).pipe(logged("Could not tell the agent"))
})

/** What an agent reads after a move. */
export function reminder(why: string, directory: string): Sessions.Part {
  const text = `<system-reminder>${why} The working directory is now ${directory}.</system-reminder>`
  return { type: "text", text, synthetic: true }
}

/** The agent and model that a session last used. A message that names none would change them to the defaults. */
export function settings({ id, agent, model }: Sessions.Info): Omit<Sessions.Prompt, "parts"> {
  return {
    sessionID: id,
    agent,
    model: model && { providerID: model.providerID, modelID: model.id },
    variant: model?.variant === "default" ? undefined : model?.variant,
  }
}

function store(
  link: Seam.Link,
  sessionID: string,
  parts: readonly Sessions.Part[],
): Effect.Effect<Sessions.Message | undefined, LifecycleError> {
  return attempt(async () => {
    const session = await Sessions.get(link, sessionID)
    if (Sessions.redoable(session)) return undefined
    const at = Paths.exists(session.directory) ? await link.load(session.directory) : link
    if ((await at.running()).includes(sessionID)) return undefined
    return Sessions.send(at, { ...settings(session), noReply: true, parts })
  })
}

/** The routes must answer with a message, even if none was stored. */
export function unstored(sessionID: string, text: string): Sessions.Message {
  const [id, model] = ["msg_unstored", { providerID: Host.ID, modelID: "none" }]
  const info = { id, sessionID, role: "user", time: { created: Date.now() }, agent: Host.ID, model }
  const part = { id: "prt_unstored", messageID: id, sessionID, type: "text", text, ignored: true }
  return { info, parts: [part] }
}
