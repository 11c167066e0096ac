export * as Manage from "./manage.js"

import { Say } from "../schema/say.js"
import type { Listed } from "../sdk/rpc.js"
import { Actions } from "./actions.js"
import { Finish } from "./finish.js"
import { Live } from "./live.js"
import { Look } from "./look.js"
import { Picker } from "./picker.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Sessions } from "./sessions.js"
import { Tasks } from "./tasks.js"

type Entry = readonly [title: string, does: string, run: (scene: Scene.Info, worktree: Listed) => Scene.Outcome]

/** The rows that the host gives a list on a screen of 24. */
const VISIBLE = 6

/** Offers what can be done with one worktree. A question may stay open for long, so each change looks at it again. */
export async function open(scene: Scene.Info, shown: Listed): Scene.Outcome {
  const worktree = Live.unread(shown)
    ? await Progress.show(scene.context, `Reading ${shown.name}`, Scene.current(scene, shown.directory))
    : shown
  if (!worktree) return `${shown.name} has been removed.`
  const { rpc } = scene.project
  const { name, directory, branch } = worktree
  // Only the event tells a worktree from a later one of the same name: their paths and slugs are the same.
  let removed = false
  const stop = rpc.events.on("removed", ({ data }) => void (removed ||= data.directory === directory))
  const verify = async (): Promise<void> => {
    const now = await Scene.current(scene, directory)
    if (removed || !now) throw new Error(`${name} was removed meanwhile. Nothing was changed.`)
    if (now.branch !== branch) throw new Error(`${name} is on ${Say.head(now)} now. Nothing was changed.`)
  }
  return choose({ ...scene, verify }, worktree).finally(stop)
}

async function choose(scene: Scene.Info, worktree: Listed): Scene.Outcome {
  const width = Screen.line(scene.context)
  const entries = offers(scene, worktree).filter(
    ([title]) => worktree.state !== "untrusted" || /^(Trust|Remove|New session|Diff|Path)/.test(title),
  )
  const below = entries.slice(VISIBLE).map(([title]) => title.toLowerCase())
  const choice = await Picker.pick(scene.context, {
    title: Screen.clip(`Worktree ${worktree.name} (${Say.head(worktree)})`, width - 5),
    placeholder: below.length > 0 ? Screen.clip(`Also: ${below.join(", ")}`, width) : "Search",
    rows: () =>
      entries.map(([title, does]) => ({
        value: title,
        title: title.padEnd(15),
        description: Screen.clip(does, width - 16),
      })),
  })
  return entries.find(([title]) => title === choice?.value)?.[2](scene, worktree)
}

function offers(scene: Scene.Info, worktree: Listed): Entry[] {
  const { directory, state, server, port, diagnostic, request } = worktree
  const address = `http://localhost:${port}`
  const base = worktree.baseBranch ?? "its base"
  const prepares = state === "failed" || Project.prepares(scene.project)
  const when = (condition: boolean, entry: Entry): Entry[] => (condition ? [entry] : [])
  const log: Entry = [
    "Log",
    state === "failed" ? "See why it is not ready" : "Follow the output of its commands",
    Tasks.log,
  ]
  const prepare: Entry[] =
    state === "untrusted"
      ? [["Trust and prepare", "Let its code run", Tasks.trust]]
      : state === "preparing"
        ? [["Cancel prepare", "Stop preparing it", Tasks.cancel]]
        : when(prepares, ["Prepare again", "Run prepare, and follow its log", Tasks.prepare])
  return [
    ...when(!!diagnostic, ["Unreadable", diagnostic ?? "", async () => diagnostic]),
    ...when(!!worktree.operation, ["Progress", `Follow or cancel its ${worktree.operation?.kind}`, Finish.follow]),
    // Until it is ready, these are what one comes for.
    ...(state === "ready" ? [] : [log, ...prepare]),
    ["Land", `Put its work on ${base}, and remove it`, Finish.land],
    [
      "Publish",
      `Commit, push, and ${Finish.hasRequest(worktree) ? "update its" : "open a"} pull request`,
      Finish.publish,
    ],
    ["Diff", "See its changes beside its session", Look.diff],
    ["Update", `Bring in what is new on ${base}`, Finish.update],
    ["Hand off", "Copy its work to the primary checkout, uncommitted", Finish.handoff],
    ["Remove", "Take it away. Its work is saved first", Actions.remove],
    ...when(state === "ready", log),
    ...when(server === "running", ["Address", address, () => Look.copy(scene, address)]),
    ...when(server === "running", ["Restart server", `It has port ${port}`, Tasks.restart]),
    ...when(server === "stopped" && state === "ready", ["Start server", `It gets port ${port}`, Tasks.restart]),
    ...when(server === "running", ["Stop server", "Until the worktree is next opened", Tasks.halt]),
    ...(state === "ready" ? prepare : []),
    ["Resolve", "Have the agent fix a conflict or a failed check", Finish.resolve],
    ...when(!!request, ["Pull request", request?.url ?? "", () => Look.copy(scene, request?.url ?? "")]),
    ["Path", scene.context.ui.format.path(directory), () => Look.copy(scene, directory)],
    ["Rename branch", worktree.branch ? `Give ${worktree.branch} another name` : "Give it a branch", Actions.rename],
    ["Take changes", "Bring the uncommitted changes that stayed behind", Actions.carry],
    ["New session", "Start another session in it", () => Sessions.enter(scene, directory, true)],
    [worktree.protectedBy.includes("pinned") ? "Unpin" : "Pin", "A cleanup keeps a pinned worktree", Actions.pin],
    ["Reset", "Start again from a clean checkout", Actions.reset],
  ]
}
