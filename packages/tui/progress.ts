export * as Progress from "./progress.js"

import type { Plugin } from "@opencode/plugin/tui"
import { Say } from "../schema/say.js"
import type { Running } from "../sdk/rpc.js"
import { Pager } from "./pager.js"
import { Project } from "./project.js"
import { Signal } from "./signal.js"

/** Ends a flow whose dialog the user has closed. What it has to say comes as a toast, and no dialog opens again. */
export class Closed extends Error {
  constructor(readonly toast?: { readonly message: string; readonly variant: "success" | "error" }) {
    super("The dialog was closed")
  }
}

/** Cancels the operation that is showing, if there is one. */
let cancel: (() => void) | undefined

/** Binds the key that cancels. Enter and escape only close the dialog, so that no habit stops a land. */
export function bind(context: Plugin.Context): void {
  context.keymap.layer(() => ({
    mode: "modal",
    commands: [{ bind: "ctrl+k", run: () => (cancel ? cancel() : false) }],
  }))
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
  operation?: { readonly read: () => Promise<Running | undefined>; readonly cancel: () => Promise<unknown> },
): Promise<A> {
  const started = Date.now()
  const seconds = Signal.make(context, "clock", 0)
  const timer = setInterval(() => seconds.set(Math.round((Date.now() - started) / 1000)), 1000)
  const running = Signal.make<Running | undefined>(context, "operation", undefined)
  const stop = operation && Signal.poll(() => operation.read().then(running.set))
  let [closed, cancelling] = [false, false]
  const dialog = {
    title,
    get message(): string {
      const now = running.get()
      const how = cancelling ? "Cancelling." : `It goes on if you close this${operation ? "; ctrl+k cancels it" : ""}.`
      return [`Working for ${seconds.get()} s. ${how}`, ...(now ? [Say.progress(now)] : [])].join("\n\n")
    },
  }
  const own = (): void => {
    cancelling = true
    operation?.cancel().catch(() => (cancelling = false))
  }
  cancel = operation && own
  void Pager.show(context, dialog, operation !== undefined).then(() => {
    closed = true
    if (cancel === own) cancel = undefined
  })
  const [outcome] = await Promise.allSettled([work]).finally(stop)
  clearInterval(timer)
  if (outcome.status === "rejected")
    throw closed ? new Closed({ message: Project.refusal(outcome.reason).message, variant: "error" }) : outcome.reason
  if (closed) throw new Closed(done && { message: done(outcome.value), variant: "success" })
  return outcome.value
}
