import type { Plugin } from "@opencode/plugin/tui"
import { Say } from "../schema/say.js"
import { Cleanup } from "./cleanup.js"
import { Create } from "./create.js"
import { Dialogs } from "./dialogs.js"
import { History } from "./history.js"
import { Live } from "./live.js"
import { Manage } from "./manage.js"
import { Picker } from "./picker.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Rows } from "./rows.js"
import { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Sessions } from "./sessions.js"
import { Snapshots } from "./snapshots.js"
import { Words } from "./words.js"

type Command = Picker.Row & { readonly run: (scene: Scene.Info) => Scene.Outcome }
/** The worktree that was last acted on, where the list opens again. */
type Cursor = { directory?: string }

const commands: readonly Command[] = [
  { value: "create", title: "Create a worktree", run: Create.named },
  { value: "from", title: "Create from a branch or pull request", run: Create.from },
  { value: "restore", title: "Restore a snapshot", run: Snapshots.open },
  { value: "history", title: "History and undo", run: History.open },
  { value: "cleanup", title: "Clean up merged, old and empty worktrees", run: Cleanup.run },
]
const primary: Command = {
  value: "primary",
  title: "Go to the primary checkout",
  run: (scene) => Sessions.enter(scene, scene.primary),
}
// A few worktrees push the commands off a small screen, so each has a key too.
const keys: readonly Picker.Key[] = [
  { bind: "tab", title: "actions" },
  { bind: "ctrl+a", title: "new", value: "create" },
  { bind: "ctrl+r", title: "restore", value: "restore" },
  { bind: "ctrl+y", title: "undo", value: "history" },
  { bind: "ctrl+l", title: "clean up", value: "cleanup" },
]

/** Lists the worktrees, and comes back to the list after each action until the user closes it or opens a session. */
export async function open(context: Plugin.Context): Promise<void> {
  const cursor: Cursor = {}
  try {
    while (await round(context, cursor));
  } catch (error) {
    if (!(error instanceof Progress.Closed)) return failed(context, Project.refusal(error).message)
    if (error.toast) context.ui.toast.show({ title: Words.TITLE, duration: 15_000, ...error.toast })
  }
}

/** Shows the list once and runs what is chosen. False when the list is not to come back. */
async function round(context: Plugin.Context, cursor: Cursor): Promise<boolean> {
  const first = await Progress.show(context, "Reading the worktrees", Scene.read(context))
  const { project } = first
  const above = warning(project)
  const below = [...(project.here === first.primary && !project.stranded ? [] : [primary]), ...commands].map(
    (command) => ({ ...command, always: true }),
  )
  const start = cursor.directory ?? (first.worktrees.some(Say.needy) ? undefined : project.here)
  let inView: string[] = []
  const live = Live.watch(first, () => inView)
  const choice = await Picker.pick(context, {
    title: Words.TITLE,
    placeholder: "Search. Enter opens a worktree; tab lands, publishes or removes it",
    rows: () => [...above, ...Rows.worktrees(live.get(), project.here, Screen.line(context)), ...below],
    keys,
    start,
    // The host does not say how far a list has scrolled, so this is the page on which it opens.
    adjust: (found, query) => {
      const values = found.map(({ value }) => value)
      const page = Math.ceil(Screen.rows(context) / 2)
      const middle = query ? 0 : Math.max(0, values.indexOf(start ?? ""))
      inView = values.slice(Math.max(0, middle - page), middle + page)
      return found
    },
  }).finally(live.stop)
  if (!choice) return false
  cursor.directory = live.get().find((item) => item.directory === choice.value)?.directory
  try {
    const outcome = await act(first, live.get(), choice, [...above, ...below])
    if (outcome === Scene.LEFT) return false
    if (outcome) await first.dialog.alert({ title: Words.TITLE, message: outcome })
  } catch (error) {
    if (error instanceof Progress.Closed) throw error
    await failed(context, Say.brief(Project.refusal(error).message, live.get()))
  }
  return true
}

async function act(
  first: Scene.Info,
  shown: readonly Live.Shown[],
  choice: Picker.Choice,
  offered: readonly Command[],
): Scene.Outcome {
  const stranded = shown.some((item) => item.removed && item.directory === first.project.here)
  const project = stranded ? { ...first.project, at: first.outside } : first.project
  const scene = { ...first, project, worktrees: shown.filter((item) => !item.removed) }
  const worktree = shown.find((item) => item.directory === choice.value)
  if (worktree?.removed)
    return `${worktree.name} has been removed. Any work that it held is under "Restore a snapshot".`
  if (!worktree) return offered.find((command) => command.value === choice.value)?.run(scene)
  return choice.key ? Manage.open(scene, worktree) : Sessions.enter(scene, worktree.directory)
}

function warning({ status }: Project.Info): Command[] {
  const warnings = Say.warnings(status)
  const title = `Warning: ${warnings.length} ${warnings.length === 1 ? "problem" : "problems"}`
  const run = async (): Scene.Outcome => warnings.join("\n\n")
  return warnings.length > 0 ? [{ value: "warning", title, description: "Choose this for the details", run }] : []
}

function failed(context: Plugin.Context, message: string): Promise<void> {
  return Dialogs.make(context).alert({ title: `${Words.TITLE}: failed`, message })
}
