import type { Plugin } from "@opencode/plugin/tui"
import type { Listed } from "../sdk/rpc.js"
import { Actions } from "./actions.js"
import { Dialogs } from "./dialogs.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Words } from "./words.js"

const TITLE = "Worktrees"
const actions = [
  { title: "Create a worktree", value: Actions.create, category: "Actions" },
  { title: "Clean up", value: Actions.cleanup, category: "Actions" },
  { title: "Restore a snapshot", value: Actions.restore, category: "Actions" },
]

/** Lists the worktrees, and comes back to the list after each action until the user closes it. */
export async function open(context: Plugin.Context): Promise<void> {
  try {
    while (await round(context));
  } catch (error) {
    if (!(error instanceof Progress.Closed)) return failed(context, error)
    if (error.toast) context.ui.toast.show({ title: TITLE, duration: 15_000, ...error.toast })
  }
}

/** Shows the list once and runs what is chosen. False when the user has closed it. */
async function round(context: Plugin.Context): Promise<boolean> {
  const { project, worktrees } = await Progress.show(context, "Reading the worktrees", read(context))
  const scene = { context, project, dialog: Dialogs.make(context) }
  const rows = worktrees.map((worktree) => ({
    title: worktree.name,
    description: Words.state(worktree),
    footer: Words.protection([
      ...worktree.protectedBy,
      ...(worktree.directory === project.here ? ["caller" as const] : []),
    ]),
    value: (): Actions.Outcome => manage(scene, worktree),
  }))
  const warnings = Words.warnings(project.status)
  const warning = {
    title: `Warning: ${warnings.length} ${warnings.length === 1 ? "problem" : "problems"}`,
    description: "Choose this for the details",
    value: async (): Actions.Outcome => Words.lines(warnings),
  }
  const chosen = await scene.dialog.select({
    title: TITLE,
    options: [...(warnings.length > 0 ? [warning] : []), ...rows, ...actions],
  })
  if (!chosen) return false
  await chosen(scene).then(
    (message) => (message ? scene.dialog.alert({ title: TITLE, message }) : undefined),
    (error: unknown) => (error instanceof Progress.Closed ? Promise.reject(error) : failed(context, error)),
  )
  return true
}

async function read(context: Plugin.Context): Promise<{ project: Project.Info; worktrees: Listed[] }> {
  const project = await Project.open(context)
  return { project, ...(await project.rpc.list({}, project.at)) }
}

async function manage(scene: Actions.Scene, worktree: Listed): Actions.Outcome {
  const pinned = worktree.protectedBy.includes("pinned")
  const chosen = await scene.dialog.select({
    title: `Worktree ${worktree.name}`,
    options: [
      { title: pinned ? "Unpin" : "Pin", value: Actions.pin, description: "A cleanup keeps a pinned worktree" },
      { title: "Reset", value: Actions.reset, description: "Start again from a clean checkout" },
      { title: "Remove", value: Actions.remove, description: "Stop what runs there, and take it away" },
    ],
  })
  return chosen?.(scene, worktree)
}

function failed(context: Plugin.Context, error: unknown): Promise<void> {
  return Dialogs.make(context).alert({ title: `${TITLE}: failed`, message: Project.refusal(error).message })
}
