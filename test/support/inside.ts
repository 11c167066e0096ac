export * as Inside from "./inside.js"

import { existsSync, lstatSync, readdirSync } from "node:fs"
import path from "node:path"

// All that the tests know of the engine's modules and of what it stores.
// Where the public API can tell, a test asks that.

export { Janitor } from "../../packages/engine/store/janitor.js"
export { Configuration } from "../../packages/engine/configuration.js"
export { Fence, Here } from "../../packages/engine/index.js"
export { Name } from "../../packages/engine/name.js"
export { Options } from "../../packages/engine/options.js"
export { Processes } from "../../packages/engine/process/processes.js"
export { Runner } from "../../packages/engine/process/runner.js"
export { Held } from "../../packages/engine/system/held.js"
export { Paths } from "../../packages/engine/system/paths.js"
export { Tree } from "../../packages/engine/system/tree.js"
export { whileUnchanged } from "../../packages/engine/system/unchanged.js"

interface Project {
  readonly directory: string
  git(...args: string[]): string
}

const at = (project: Project, ...parts: string[]) => {
  const dotgit = path.join(project.directory, ".git")
  const common = existsSync(path.join(dotgit, "HEAD"))
    ? dotgit
    : path.resolve(project.directory, project.git("rev-parse", "--git-common-dir"))
  return path.join(common, "opencode-worktree", ...parts)
}
const names = (project: Project, folder: string) =>
  existsSync(at(project, folder)) ? readdirSync(at(project, folder)) : []

/** The state folder itself. */
export const stateFolder = (project: Project) => at(project)

/** The file of a worktree's record. */
export const recordFile = (project: Project, slug: string) => at(project, "worktrees", slug, "record.json")

/** The file that reserves a worktree's ports. */
export const portFile = (project: Project, slug: string) => at(project, "worktrees", slug, "ports.json")

/** The file that has the output of a worktree's commands. */
export const logFile = (project: Project, slug: string) => at(project, "logs", `${slug}.log`)

/** The journal of an operation that has ended. */
export const journalFile = (project: Project, id: string) => at(project, "operations", id, "journal")

/** The folder that all snapshots are made in. */
export const snapshotsFolder = (project: Project) => at(project, "operations")

/** The folder of a snapshot that only its owner may enter. */
export const snapshotFolder = (project: Project, id: string) => at(project, "operations", id)

/** The folder in which a snapshot keeps files as they were. */
export const snapshotFiles = (project: Project, id: string) => at(project, "operations", id, "files")

/** The folder in which a snapshot keeps git's objects. */
export const snapshotObjects = (project: Project, id: string) => at(project, "operations", id, "objects")

/** The file that describes a snapshot. */
export const snapshotManifest = (project: Project, id: string) => at(project, "operations", id, "snapshot.json")

/** The ref that keeps a snapshot's commits. */
export const snapshotRef = (id: string) => `refs/opencode/snapshots/${id}`

/** The spare checkout. It has `files`, `index` and `stamp`, and is `making` until it is `ready`. */
export const spareFolder = (project: Project, stage: "ready" | "making" = "ready") => at(project, "spare", stage)

/** The records of the operations that have begun and are not settled, as files. */
export const pending = (project: Project) => names(project, "pending").map((name) => at(project, "pending", name))

/** What is waiting to be deleted. */
export const trash = (project: Project) => names(project, "trash")

const leases = (project: Project, kinds: RegExp) =>
  names(project, "leases").flatMap((name) =>
    kinds.test(name) && !name.includes(".") ? at(project, "leases", name) : [],
  )

/** The files of the locks that are held, or that were left behind. */
export const locks = (project: Project) => leases(project, /^(checkout|branch|operation|turn)-/)

/** The files that say which servers have the repository open. */
export const servers = (project: Project) => leases(project, /^server-/)

/** The notes that a worktree is loaded. */
export const presence = (project: Project) => leases(project, /^loaded-/)

/** The notes of the worktrunk markers that the plugin has set. */
export const markers = (project: Project) => names(project, "markers")

/** The names in the state folder that have a worktree's slug or a snapshot's id in them. Logs outlive a worktree. */
export const traces = (project: Project, key: string) => [
  ...["worktrees", "trash"].flatMap((folder) => names(project, folder).filter((name) => name.includes(key))),
  ...names(project, path.join("operations", key)).filter((name) => name !== "journal"),
]

/** The work that is under way or still owed, by the names of its files. */
export const unfinished = (project: Project) => [
  ...["pending", "trash"].flatMap((folder) => names(project, folder).map((name) => `${folder}/${name}`)),
  ...locks(project),
  ...names(project, "operations").filter((id) => existsSync(at(project, "operations", id, "sweep.json"))),
]

/** What is closed to the group, of the things in the state folder that a shared repository has to share. */
export function closedToGroup(project: Project) {
  const own = /^(operations\/[^/]+\/|trash\/)/
  const ownFolder = /^(operations|leases)\//
  return ["", ...readdirSync(at(project), { recursive: true, encoding: "utf8" })].filter((name) => {
    const stats = lstatSync(at(project, name), { throwIfNoEntry: false })
    if (!stats || own.test(name)) return false
    return stats.isDirectory() ? !ownFolder.test(name) && (stats.mode & 0o070) !== 0o070 : !(stats.mode & 0o040)
  })
}
