export * as Progress from "./progress.js"

import type { Plugin } from "@opencode/plugin/tui"
import { Dialogs } from "./dialogs.js"
import { Project } from "./project.js"
import { Signal } from "./signal.js"

/** Ends a flow whose dialog the user has closed. What it has to say comes as a toast, and no dialog opens again. */
export class Closed extends Error {
  constructor(readonly toast?: { readonly message: string; readonly variant: "success" | "error" }) {
    super("The dialog was closed")
  }
}

/**
 * Shows work on the server, with the time it has taken. The work goes on if the user closes the dialog;
 * `done` then gives the words for its result.
 */
export async function show<A>(
  context: Plugin.Context,
  title: string,
  work: Promise<A>,
  done?: (result: A) => string,
): Promise<A> {
  const started = Date.now()
  const seconds = Signal.make(context, "clock", 0)
  const timer = setInterval(() => seconds.set(Math.round((Date.now() - started) / 1000)), 1000)
  let closed = false
  const dialog = {
    title,
    get message(): string {
      return `Working for ${seconds.get()} s. It goes on if you close this.`
    },
  }
  void Dialogs.make(context)
    .alert(dialog)
    .then(() => (closed = true))
  const [outcome] = await Promise.allSettled([work])
  clearInterval(timer)
  if (outcome.status === "rejected")
    throw closed ? new Closed({ message: Project.refusal(outcome.reason).message, variant: "error" }) : outcome.reason
  if (closed) throw new Closed(done && { message: done(outcome.value), variant: "success" })
  return outcome.value
}
