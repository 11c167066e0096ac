export * as Actions from "./actions.js"

import { Say } from "../schema/say.js"
import type { Listed, Snapshot } from "../sdk/rpc.js"
import { Project } from "./project.js"
import { Scene } from "./scene.js"
import { Sessions } from "./sessions.js"
import { Words } from "./words.js"

/** Resets a worktree to a ref that the user names, or to the default branch. */
export async function reset(scene: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  const { rpc, at } = scene.project
  const description = "Empty for the default branch, or the option base if that names a branch"
  const answer = await scene.dialog.prompt({ title: `Reset ${name}`, description, placeholder: "ref" })
  if (answer === undefined) return undefined
  const ref = answer.trim() || undefined
  const question = ref ? `Reset ${name} to ${ref}?` : `Reset ${name}?`
  if (!(await Scene.confirm(scene, question, Words.DISCARDS, "reset"))) return undefined
  return forcible(scene, `Resetting ${name}`, async (force) => {
    const { snapshot: id, head } = await rpc.reset({ directory, ref, force }, at)
    const snapshot = id && (await snapshotOf(scene, id))
    return `Reset ${name} to ${head?.slice(0, 7)}. ${snapshot ? Words.saved(snapshot) : "It had nothing to save."}`
  })
}

/** Removes a worktree, and says how to get it back. */
export async function remove(scene: Scene.Info, worktree: Listed): Scene.Outcome {
  const { project } = scene
  const { name, directory } = worktree
  const { patches } = project.status
  if (!patches.remove?.applied) return removeUnsaved(scene, worktree)
  const does = [
    worktree.server === "running" && `Its server on port ${worktree.port} is stopped.`,
    `Its MCP servers and terminals are ${patches.eviction?.applied ? "" : "not "}stopped.`,
    Words.DISCARDS,
    // Force does more than save them, so it has a question of its own, which should not come as a surprise.
    worktree.dirty && "It has uncommitted changes, so you are asked once more.",
  ]
  if (!(await Scene.confirm(scene, `Remove ${name}?`, does.filter(Boolean).join(" "), "remove"))) return undefined
  const attempt = async (force: boolean): Promise<string> => {
    const { snapshot, keptBranch } = await project.rpc.remove({ directory, force }, scene.outside)
    const kept = keptBranch ? ` The branch ${keptBranch} was kept.` : ""
    const back = snapshot ? Words.saved(await snapshotOf(scene, snapshot)) : Words.UNSAVED
    return `Removed ${name}. ${back}${kept}${await Sessions.leave(scene, directory)}`
  }
  return forcible(scene, `Removing ${name}`, attempt, " The removal then goes on even if a teardown or hook fails.")
}

/** With the removal patch off, the host's own removal runs. */
async function removeUnsaved(scene: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  const loses =
    "No snapshot is saved, as the remove patch is off. " +
    "Ignored files such as .env, commits on no branch and, with force, uncommitted changes are lost for good."
  if (!(await Scene.confirm(scene, `Remove ${name}?`, loses, "remove"))) return undefined
  return forcible(scene, `Removing ${name}`, async (force) => {
    await scene.context.client.worktree.remove({ projectID: scene.project.id, directory, force })
    return `Removed ${name}, with no snapshot.${await Sessions.leave(scene, directory)}`
  })
}

/** Pins a worktree, or unpins it. The list shows the result. */
export async function pin({ project }: Scene.Info, { directory, protectedBy }: Listed): Scene.Outcome {
  await project.rpc.pin({ directory, pinned: !protectedBy.includes("pinned") }, project.at)
  return undefined
}

async function snapshotOf({ project, outside }: Scene.Info, id: string): Promise<Pick<Snapshot, "id" | "large">> {
  return (await project.rpc.snapshots({}, outside)).snapshots.find((item) => item.id === id) ?? { id }
}

/** Tries without force. If force would overcome the refusal, the server's own words say what it would stop or save. */
function forcible(
  scene: Scene.Info,
  title: string,
  attempt: (force: boolean) => Promise<string>,
  also = "",
): Scene.Outcome {
  const turn = (agreed?: Project.Refusal): Scene.Outcome => {
    // A yes covers only the reason that was shown, and a session may have started since.
    const force = (error: unknown): Promise<string> => {
      const now = Project.refusal(error)
      return agreed && now.forceRequired && now.reason === agreed.reason ? attempt(true) : Promise.reject(error)
    }
    return Scene.work(scene, title, () => attempt(false).catch(force)).catch(async (error: unknown) => {
      const refusal = Project.refusal(error)
      if (!refusal.forceRequired) throw error
      const why = `${Say.brief(refusal.message, scene.worktrees)}${also}`
      return (await Scene.confirm(scene, `${title} needs force`, why, "force")) ? turn(refusal) : undefined
    })
  }
  return turn()
}
