export * as Isolate from "./isolate.js"

import type { PluginInput } from "@opencode-ai/plugin"
import { Effect } from "effect"
import { Configuration, Here, Host } from "../engine/index.js"
import { HostErrors } from "./seam/errors.js"

// This host's sessions are not moved to a worktree, so a message that asks for one must not run without it.

interface Project {
  readonly primary: string
  readonly values: unknown
}

/** Rejects a message that was meant for a worktree of its own, and tells the person why. */
export async function holdBack(
  input: PluginInput,
  project: Project,
  sessionID: string,
  parts: readonly { readonly type: string; readonly text?: string }[],
): Promise<void> {
  if (input.project.vcs === "git" && input.worktree !== project.primary) return
  const typed = parts.some((part) => part.type === "text" && /^\s*\/isolate(\s|$)/.test(part.text ?? ""))
  if (!typed && !(await wanted(input, project, sessionID))) return
  const message =
    "Your message was not sent, so that it does not run in the primary checkout. " +
    `${typed ? "/isolate" : "The option isolate"} needs OpenCode 2. Make a worktree with /move, and send it there.`
  // Not every client shows the answer to a message.
  await input.client.tui
    .showToast({ body: { title: Host.ID, variant: "error", message, duration: 15_000 } })
    .catch(() => {})
  throw HostErrors.configuration(project.primary, message)
}

/** Subagents stay with their parent, and a session with history stays where it is. */
async function wanted({ client }: PluginInput, { primary, values }: Project, id: string): Promise<boolean> {
  const found = Configuration.read(values, primary)
  if (!(found.kind === "valid" ? found.options.isolate : found.isolate)) return false
  if ((await client.session.get({ path: { id } })).data?.parentID) return false
  if ((await client.session.messages({ path: { id }, query: { limit: 1 } })).data?.length) return false
  const obstacle = await Effect.runPromise(Here.obstacle(primary))
  if (!obstacle) return true
  const message = `This session runs here, without a worktree of its own: ${obstacle}.`
  await client.tui.showToast({ body: { title: Host.ID, variant: "info", message } }).catch(() => {})
  return false
}
