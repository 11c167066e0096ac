export * as Actions from "./actions.js"

import { Say } from "../schema/say.js"
import type { Listed, Snapshot } from "../sdk/rpc.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Scene } from "./scene.js"
import { Sessions } from "./sessions.js"
import { Words } from "./words.js"

const FORCED = "The removal goes on even if a teardown or hook fails."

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
    const { snapshot: id, head, notes = [] } = await rpc.reset({ directory, ref, force }, at)
    const snapshot = id && (await snapshotOf(scene, id))
    const saved = snapshot ? Words.saved(snapshot, Words.UNDO) : "It had nothing to save."
    return [`Reset ${name} to ${head?.slice(0, 7)}.`, saved, ...notes].join(" ")
  })
}

/** Removes a worktree, and says how to get it back. */
export async function remove(scene: Scene.Info, shown: Listed): Scene.Outcome {
  const { project } = scene
  const { name, directory } = shown
  const { patches } = project.status
  if (!patches.remove?.applied) return removeUnsaved(scene, shown)
  // This one question also agrees to force, so it has to be about the worktree as it is now.
  const worktree = await Progress.show(scene.context, `Reading ${name}`, Scene.current(scene, directory))
  if (!worktree) return `${name} has been removed.`
  const running = worktree.protectedBy.includes("session")
  const agreed = running ? ["session"] : []
  const does = [
    running && "Its running session is interrupted.",
    worktree.dirty && "It has uncommitted changes.",
    Words.DISCARDS,
    worktree.server === "running" && `Its server on port ${worktree.port} is stopped.`,
    `Its MCP servers and terminals are ${patches.eviction?.applied ? "" : "not "}stopped.`,
    agreed.length > 0 && FORCED,
  ]
  if (!(await Scene.confirm(scene, `Remove ${name}?`, does.filter(Boolean).join(" "), "remove"))) return undefined
  const attempt = async (force: boolean): Promise<string> => {
    const { snapshot, keptBranch, notes } = await project.rpc.remove(
      { directory, force, save: worktree.dirty === true },
      scene.outside,
    )
    const kept = keptBranch ? ` The branch ${keptBranch} was kept.` : ""
    const back = snapshot ? Words.saved(await snapshotOf(scene, snapshot)) : Words.UNSAVED
    return Words.noted(`Removed ${name}. ${back}${kept}${await Sessions.leave(scene, directory)}`, notes)
  }
  return forcible(scene, `Removing ${name}`, attempt, ` ${FORCED}`, agreed)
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

/** Renames a worktree's branch, or gives a detached one a branch. */
export async function rename(scene: Scene.Info, { name, directory, branch: old }: Listed): Scene.Outcome {
  const description = "Its new name. The worktree's folder and any remote's branch stay as they are"
  const branch = (await scene.dialog.prompt({ title: `The branch of ${name}`, description, value: old ?? "" }))?.trim()
  if (!branch || branch === old) return undefined
  return Scene.work(scene, `Renaming the branch of ${name}`, async () => {
    await scene.project.rpc.rename({ directory, branch }, scene.project.at)
    return `${name} is on ${branch} now.`
  })
}

/** Brings the uncommitted changes of the checkout that a worktree was made from. */
export async function carry(scene: Scene.Info, { name, directory }: Listed): Scene.Outcome {
  const changes = await scene.dialog.select<"move" | "copy">({
    title: `Take changes to ${name}`,
    placeholder: "All that is uncommitted in the checkout that it was made from",
    options: [
      { title: "Move", description: "They leave that checkout", value: "move" },
      { title: "Copy", description: "They stay there too", value: "copy" },
    ],
  })
  if (!changes) return undefined
  return Scene.work(scene, `Taking changes to ${name}`, async () => {
    const carried = await scene.project.rpc.carry({ directory, changes }, scene.project.at)
    return `${Say.carried(carried)}\n\n${Words.UNDO}`
  })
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
  already: readonly string[] = [],
): Scene.Outcome {
  const turn = (agreed: readonly (string | undefined)[]): Scene.Outcome => {
    // A yes covers only the reason that was shown, and a session may have started since.
    const force = (error: unknown): Promise<string> => {
      const now = Project.refusal(error)
      return now.forceRequired && agreed.includes(now.reason) ? attempt(true) : Promise.reject(error)
    }
    return Scene.work(scene, title, () => attempt(false).catch(force)).catch(async (error: unknown) => {
      const refusal = Project.refusal(error)
      if (!refusal.forceRequired) throw error
      const why = `${Say.brief(refusal.message, scene.worktrees)}${also}`
      return (await Scene.confirm(scene, `${title} needs force`, why, "force")) ? turn([refusal.reason]) : undefined
    })
  }
  return turn(already)
}
