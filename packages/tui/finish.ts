export * as Finish from "./finish.js"

import type { Listed } from "../sdk/rpc.js"
import { Scene } from "./scene.js"
import { Sessions } from "./sessions.js"
import { Words } from "./words.js"

const ways = [
  { title: "Squash", description: "One commit; then remove the worktree", mode: "squash", remove: true },
  { title: "Rebase", description: "Each of its commits; then remove the worktree", mode: "rebase", remove: true },
  { title: "Merge", description: "A merge commit; then remove the worktree", mode: "merge", remove: true },
  { title: "Squash and keep", description: "One commit; the worktree stays", mode: "squash", remove: false },
] as const

/** Asks how and with what message, and puts a worktree's work on its base branch. */
export async function land(scene: Scene.Info, { name, directory, baseBranch, dirty }: Listed): Scene.Outcome {
  const { dialog, project } = scene
  const into =
    baseBranch ?? (await dialog.prompt({ title: `Land ${name}`, description: "The branch to land on" }))?.trim()
  if (!into) return undefined
  const title = `Land ${name} on ${into}`
  const options = ways.map((way) => ({ title: way.title, description: way.description, value: way }))
  const way = await dialog.select({ title, placeholder: "Uncommitted changes land too. Nothing is pushed", options })
  if (!way) return undefined
  const description = "The commit's message. Empty to have one made from the worktree's commits"
  // A rebase makes a commit of its own only for uncommitted changes.
  const message =
    way.mode === "rebase" && !dirty ? "" : await dialog.prompt({ title, description, placeholder: "message" })
  if (message === undefined) return undefined
  const input = { directory, into, mode: way.mode, remove: way.remove, message: message.trim() || undefined }
  const at = { location: { directory: scene.primary } }
  const landing = project.rpc.land(input, at).then(async (landed) => {
    const said = `Landed ${name} on ${landed.into} as ${landed.commit.slice(0, 7)}.`
    const gone = way.remove && !(await project.rpc.list({}, at)).worktrees.some((item) => item.directory === directory)
    const inside = gone && directory === project.here
    if (inside) await Sessions.leave(scene, directory)
    const after = `${gone ? " The worktree was removed." : ""}${inside ? " You are in the primary checkout now." : ""}`
    return Words.noted(said + after, landed.notes)
  })
  return Scene.work(scene, `Landing ${name}`, landing)
}

/** Brings a worktree up to date with its base branch. */
export function update(scene: Scene.Info, { name, directory, baseBranch, head }: Listed): Scene.Outcome {
  const base = baseBranch ?? "its base"
  const updating = scene.project.rpc
    .update({ directory }, scene.project.at)
    .then((now) =>
      now.head === head ? `${name} is up to date with ${base} already.` : `Updated ${name} from ${base}.`,
    )
  return Scene.work(scene, `Updating ${name}`, updating)
}

/** Applies a worktree's work to the primary checkout, if the user agrees. */
export async function handoff(scene: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  const primary = scene.context.ui.format.path(scene.primary)
  const does = `Its work is applied to ${primary} as uncommitted changes. The worktree stays as it is.`
  if (!(await Scene.confirm(scene, `Hand off ${name}?`, does, "hand off"))) return undefined
  const handing = scene.project.rpc
    .handoff({ directory }, scene.project.at)
    .then(({ files }) =>
      files.length === 0
        ? `${name} has nothing that the primary checkout lacks.`
        : `Handed off ${name}. These changed in the primary checkout:\n${Words.lines(files)}`,
    )
  return Scene.work(scene, `Handing off ${name}`, handing)
}
