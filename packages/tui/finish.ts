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
  const options = ways.map((way) => ({ title: way.title.padEnd(16), description: way.description, value: way }))
  const way = await dialog.select({ title, placeholder: "Uncommitted changes land too. Nothing is pushed", options })
  if (!way) return undefined
  const then = way.remove ? "Then the worktree is removed. Ignored work is saved in a snapshot." : "The worktree stays."
  const description = `The commit's message. Empty to make one from the worktree's commits.\n${then}`
  // A rebase makes a commit of its own only for uncommitted changes.
  const silent = way.mode === "rebase" && !dirty
  if (silent && !(await Scene.confirm(scene, `${title}?`, `Its commits are put on ${into}. ${then}`, "land")))
    return undefined
  const message = silent ? "" : await dialog.prompt({ title, description, placeholder: "message" })
  if (message === undefined) return undefined
  const input = { directory, into, mode: way.mode, remove: way.remove, message: message.trim() || undefined }
  return Scene.work(scene, `Landing ${name}`, async () => {
    const { commit, notes = [] } = await project.rpc.land(input, scene.outside)
    const said = `Landed ${name} on ${into} as ${commit?.slice(0, 7)}.`
    const { worktrees } = await project.rpc.list({}, scene.outside)
    const stays = worktrees.some((item) => item.directory === directory)
    const after = stays ? "" : ` The worktree was removed.${await Sessions.leave(scene, directory)}`
    return Words.brief(Words.noted(said + after, notes), scene.worktrees)
  })
}

/** Brings a worktree up to date with its base branch. */
export function update(scene: Scene.Info, { name, directory, baseBranch, head }: Listed): Scene.Outcome {
  const base = baseBranch ?? "its base"
  return Scene.work(scene, `Updating ${name}`, async () => {
    const now = await scene.project.rpc.update({ directory }, scene.project.at)
    const said = now.head === head ? `${name} is up to date with ${base} already.` : `Updated ${name} from ${base}.`
    return Words.noted(said, now.notes)
  })
}

/** Applies a worktree's work to the primary checkout, if the user agrees. */
export async function handoff(scene: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  const does = "Its work is applied to the primary checkout as uncommitted changes. The worktree stays as it is."
  if (!(await Scene.confirm(scene, `Hand off ${name}?`, does, "hand off"))) return undefined
  return Scene.work(scene, `Handing off ${name}`, async () => {
    const { files } = await scene.project.rpc.handoff({ directory }, scene.project.at)
    return files.length === 0
      ? `${name} has nothing that the primary checkout lacks.`
      : `Handed off ${name}. These changed in the primary checkout:\n${Words.lines(files)}`
  })
}
