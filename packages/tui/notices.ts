export * as Notices from "./notices.js"

import { Say } from "../schema/say.js"
import type { Plugin } from "@opencode/plugin/tui"
import type { ToastVariant } from "@opencode/plugin/tui/context"
import { WorktreeRpc } from "../sdk/rpc.js"
import { Project } from "./project.js"
import { Screen } from "./screen.js"

const COMMAND = "/manage-worktrees"
/** The worktrees that the dialog's own cleanup is removing. It tells of those itself. */
const expected = new Set<string>()
/** The server has no event for a change of its problems, so they are read again after these. */
const OCCASIONS: ReadonlySet<string> = new Set([
  "plugin.updated",
  "config.updated",
  "session.created",
  "session.execution.started",
])

/** Runs a cleanup whose removals need no toast. */
export function expecting<A>(directories: readonly string[], cleanup: () => Promise<A>): Promise<A> {
  for (const directory of directories) expected.add(directory)
  // An event may come a little after the answer.
  return cleanup().finally(() => setTimeout(() => directories.forEach((item) => expected.delete(item)), 2000))
}

/** Tells in a toast of what happens in this project with no dialog open. Returns how to stop. */
export function watch(context: Plugin.Context): () => void {
  const { events } = context.client.rpc(WorktreeRpc)
  // This outlasts a reload of the plugin, which would else repeat each warning.
  const [told, tell] = context.storage.memory("warned", { initial: { warnings: "" } })
  const toast = (variant: ToastVariant, title: string, message: string): void =>
    context.ui.toast.show({ variant, title, message, duration: 10_000 })
  const ours = async (projectID: string): Promise<boolean> =>
    (await Project.open(context).catch(() => undefined))?.id === projectID

  const warn = soon(async () => {
    const warnings = Say.warnings((await Project.open(context)).status)
    if (warnings.join() === told.warnings) return
    tell((draft) => void (draft.warnings = warnings.join()))
    const more = warnings.length > 1 ? `${warnings.length - 1} more` : "details"
    if (warnings[0])
      toast("warning", "Worktree plugin", `${Screen.clip(warnings[0], 160)}\nSee ${COMMAND} for ${more}.`)
  })
  const removed: string[] = []
  const retained = soon(async () => {
    const names = Screen.clip(removed.splice(0).join(", "), 100)
    toast("info", `Retention removed ${names}`, `To get back any work, choose "Restore a snapshot" in ${COMMAND}.`)
  })
  const stops = [
    warn.stop,
    retained.stop,
    context.data.listen(({ details }) => OCCASIONS.has(details.type) && warn.start()),
    // The host's own question shows the command, and not why it is asked.
    context.data.listen(({ details }) => {
      const { message = "" } = details.type === "permission.asked" ? details.data : {}
      if (/another checkout of this project|share one stash/.test(message))
        toast("warning", "Outside its worktree", message)
    }),
    events.on("prepared", async ({ data }) => {
      const failed = !data.ok && !data.cancelled
      if (!(failed || data.notes) || !(await ours(data.projectID))) return
      if (!failed) return toast("warning", `${data.name} was prepared`, data.notes?.join("\n") ?? "")
      toast("error", `Preparing ${data.name} failed`, `Read its log, or prepare it again, in ${COMMAND}.`)
    }),
    events.on("removed", async ({ data }) => {
      if (data.reason !== "retention" || expected.has(data.directory) || !(await ours(data.projectID))) return
      removed.push(data.name)
      retained.start()
    }),
  ]
  warn.start()
  return () => stops.forEach((stop) => stop())
}

/** Runs once for a burst of calls. A failure is dropped, since the dialog shows it to whoever asks. */
function soon(run: () => Promise<void>): { start: () => void; stop: () => void } {
  let timer: ReturnType<typeof setTimeout> | undefined
  const stop = (): void => clearTimeout(timer)
  const start = (): void => {
    stop()
    timer = setTimeout(() => run().catch(() => undefined), 500)
  }
  return { start, stop }
}
