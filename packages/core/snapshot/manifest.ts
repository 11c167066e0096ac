export * as Manifest from "./manifest.js"

import path from "node:path"
import { z } from "zod"
import type { Repository } from "../git/repository.js"
import { Journal } from "../state/journal.js"
import { Record } from "../state/record.js"
import { Store } from "../state/store.js"
import { Commits } from "./commits.js"

const Commit = z.string().regex(/^[0-9a-f]+$/)
const Relative = z.string().refine((name) => !path.isAbsolute(name) && !name.split("/").includes(".."))
const File = z.object({ path: Relative, mode: z.int() })

/** What a snapshot holds. It is written last, so a snapshot that has one is complete. */
export const Info = z.object({
  id: Journal.ID,
  created: z.number(),
  /** The worktree as it was. */
  record: Record.Info,
  /** Where its git directory was. */
  gitdir: z.string(),
  /** Its files, tracked and untracked. */
  commit: Commit,
  /** Its index. */
  index: Commit,
  /** The permissions of edited and untracked files, of which a commit keeps only one bit. */
  edited: z.array(File),
  ignored: z.array(File),
  /** The tracked files that were there though git was told not to look at them. */
  hidden: z.array(Relative),
  folders: z.array(Relative),
  modules: z.array(Relative),
})
export type Info = z.infer<typeof Info>

/** The manifests, by id. */
export const store = Store.folder("snapshots", Info)

/** The ref that keeps a snapshot's commits from `git gc`. */
export function ref(id: string): string {
  return `${Commits.NAMESPACE}/${id}`
}

/** The folder, closed to other users, for what stays out of git objects: `files` from the worktree, and its `git` state. */
export function folder(repository: Repository.Info, id: string, part: "files" | "git" | "" = ""): string {
  return path.join(repository.state, "snapshots", id, part)
}
