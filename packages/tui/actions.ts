export * as Actions from "./actions.js"

import type { Plugin } from "@opencode/plugin/tui"
import type { Made } from "../schema/payload.js"
import type { Cleanup, Listed, Snapshot } from "../sdk/rpc.js"
import type { Dialogs } from "./dialogs.js"
import { Progress } from "./progress.js"
import { Project } from "./project.js"
import { Words } from "./words.js"

/** What each action works with. */
export interface Scene {
  readonly context: Plugin.Context
  readonly dialog: Dialogs.Info
  readonly project: Project.Info
}

/** What to tell the user, or nothing if they backed out. */
export type Outcome = Promise<string | undefined>

const DISCARDS = "Work is saved in a snapshot. Only what tools make again, such as node_modules, is deleted."
/** A cleanup removes no more worktrees than its question has room to name. */
const AT_ONCE = 25

/** Asks for a name, a branch and a base. An empty answer leaves that one to the configuration. */
export async function create(scene: Scene): Outcome {
  const questions = [
    ["name", "Empty for a made-up name"],
    ["branch", "A new or existing branch. Empty for the configured one, or else a detached HEAD"],
    ["base", "The ref to start from. Empty for the configured one, or else HEAD"],
  ] as const
  const input: { name?: string; branch?: string; base?: string } = {}
  for (const [field, description] of questions) {
    const answer = await scene.dialog.prompt({ title: `New worktree: ${field}`, description, placeholder: field })
    if (answer === undefined) return undefined
    input[field] = answer.trim() || undefined
  }
  const made = scene.project.rpc.create(input, scene.project.at).then(placed(scene, "Created"))
  return work(scene, `Creating ${input.name ?? "a worktree"}`, made)
}

/** Resets a worktree to a ref that the user names, or to the default branch. */
export async function reset(scene: Scene, { name, directory }: Listed): Outcome {
  const { rpc, at } = scene.project
  const description = "The ref to reset to. Empty for the default branch"
  const answer = await scene.dialog.prompt({ title: `Reset ${name}`, description, placeholder: "ref" })
  if (answer === undefined) return undefined
  const ref = answer.trim() || undefined
  const question = `Reset ${name} to ${ref ?? "the default branch"}?`
  if (!(await confirm(scene, question, DISCARDS, "reset"))) return undefined
  return forcible(scene, `Resetting ${name}`, async (force) => {
    const { snapshot: id, head } = await rpc.reset({ directory, ref, force }, at)
    const snapshot = id && (await snapshotsOf(scene, directory)).find((item) => item.id === id)
    return `Reset ${name} to ${head?.slice(0, 7)}. ${snapshot ? Words.saved(snapshot) : "It had nothing to save."}`
  })
}

/** Removes a worktree, and says how to get it back. */
export async function remove(scene: Scene, worktree: Listed): Outcome {
  const { project } = scene
  const { name, directory } = worktree
  if (directory === project.here)
    throw new Error(`You are working in ${name}, so it was left as it is. Move elsewhere with /worktrees first.`)
  const { patches } = project.status
  if (!patches.remove?.applied) return removeUnsaved(scene, worktree)
  const stops = `Its MCP servers and terminals are ${patches.eviction?.applied ? "" : "not "}stopped. ${DISCARDS}`
  if (!(await confirm(scene, `Remove ${name}?`, stops, "remove"))) return undefined
  // The host's route answers with nothing, so the snapshot is the one that was not there before.
  return forcible(scene, `Removing ${name}`, async (force) => {
    const before = (await snapshotsOf(scene, directory)).map((item) => item.id)
    const branch = await project.remove(directory, force)
    const kept = branch ? ` The branch ${branch} was kept.` : ""
    const snapshot = (await snapshotsOf(scene, directory)).find(({ id }) => !before.includes(id))
    return `Removed ${name}. ${snapshot ? Words.saved(snapshot) : Words.unsaved(worktree)}${kept}`
  })
}

/** With the removal patch off, the host's own removal runs. */
async function removeUnsaved(scene: Scene, { name, directory }: Listed): Outcome {
  const loses =
    "No snapshot is saved, as the remove patch is off. " +
    "Ignored files such as .env, commits on no branch and, with force, uncommitted changes are lost for good."
  if (!(await confirm(scene, `Remove ${name}?`, loses, "remove"))) return undefined
  return forcible(scene, `Removing ${name}`, async (force) => {
    await scene.project.remove(directory, force)
    return `Removed ${name}, with no snapshot.`
  })
}

/** Pins a worktree, or unpins it. The list shows the result. */
export async function pin({ project }: Scene, { directory, protectedBy }: Listed): Outcome {
  await project.rpc.pin({ directory, pinned: !protectedBy.includes("pinned") }, project.at)
  return undefined
}

/** Shows what a cleanup would remove, and runs it if the user agrees. */
export async function cleanup(scene: Scene): Outcome {
  const { rpc, at } = scene.project
  const plan = await Progress.show(scene.context, "Planning the cleanup", rpc.cleanup({ dryRun: true }, at))
  if (plan.removed.length === 0)
    return "There is nothing to clean up. The option keep says how many unprotected worktrees stay; without it, all do."
  const only = plan.removed.slice(0, AT_ONCE)
  const later = plan.removed.length > AT_ONCE ? ` Clean up again for ${plan.removed.length - AT_ONCE} more.` : ""
  const preview = `${only.map(nameOf).join(", ")}\n\n${plan.kept.length} will stay.${later} ${DISCARDS}`
  if (!(await confirm(scene, `Remove ${only.length} of the worktrees?`, preview, "clean up"))) return undefined
  return work(scene, "Cleaning up", rpc.cleanup({ only }, at).then(summary))
}

/** Makes a worktree again from a snapshot that the user picks. */
export async function restore(scene: Scene): Outcome {
  const { rpc, at } = scene.project
  const { snapshots } = await Progress.show(scene.context, "Reading the snapshots", rpc.snapshots({}, at))
  if (snapshots.length === 0) return "There are no snapshots. One is made when a removal or a reset would lose work."
  const options = snapshots.map((item) => ({
    title: item.name,
    value: item.id,
    description: `${Words.head(item)} · ${item.id}`,
    footer: new Date(item.created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  }))
  const id = await scene.dialog.select({ title: "Restore a snapshot", options })
  if (id === undefined) return undefined
  return work(scene, `Restoring ${id}`, rpc.restore({ id }, at).then(placed(scene, "Restored")))
}

async function snapshotsOf({ project }: Scene, directory: string): Promise<Snapshot[]> {
  return (await project.rpc.snapshots({}, project.at)).snapshots.filter((item) => item.directory === directory)
}

async function confirm({ dialog }: Scene, title: string, message: string, verb: string): Promise<boolean> {
  return (await dialog.confirm({ title, message, label: { confirm: verb } })) === true
}

function work({ context }: Scene, title: string, outcome: Promise<string>): Promise<string> {
  return Progress.show(context, title, outcome, (message) => message)
}

/** Tries without force. If force would overcome the refusal, the server's own words say what it would stop or save. */
function forcible(scene: Scene, title: string, attempt: (force: boolean) => Promise<string>): Outcome {
  return work(scene, title, attempt(false)).catch(async (error: unknown) => {
    const { message, forceRequired } = Project.refusal(error)
    if (!forceRequired) throw error
    const agreed = await confirm(scene, `${title} needs force`, message, "force")
    return agreed ? work(scene, title, attempt(true)) : undefined
  })
}

function placed({ context }: Scene, verb: string): (worktree: Made) => string {
  return (worktree) =>
    `${verb} ${worktree.name} (${Words.head(worktree)}) in ${context.ui.format.path(worktree.directory)}` +
    (worktree.notes ?? []).map((note) => `\n\n${note}`).join("")
}

function summary({ removed, kept }: Cleanup): string {
  const failed = kept.flatMap((item) => (item.error ? `${nameOf(item.directory)}: ${item.error}` : []))
  return [
    `Removed ${removed.length} of the worktrees. To get back any work they held, choose "Restore a snapshot".`,
    ...(failed.length > 0 ? [`These could not be removed:\n${Words.lines(failed)}`] : []),
  ].join("\n\n")
}

/** The server may be on another system than the terminal, so either slash divides its paths. */
function nameOf(directory: string): string {
  return directory.replace(/^.*[/\\]/, "")
}
