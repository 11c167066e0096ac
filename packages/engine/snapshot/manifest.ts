export * as Manifest from "./manifest.js"

import path from "node:path"
import { z } from "zod"
import { Journal } from "../store/journal.js"
import { Record } from "../store/record.js"
import { Store } from "../store/store.js"
import { Commits } from "./commits.js"

const Commit = z.string().regex(/^[0-9a-f]+$/)
/** A path in a worktree. It is joined to other paths, so it may not lead out. */
export const Relative = z.string().refine((name) => !path.isAbsolute(name) && !name.split("/").includes(".."))
const File = z.object({ path: Relative, mode: z.int() })

const common = {
  id: Journal.ID,
  created: z.number(),
  /** The worktree as it was. */
  record: Record.Info,
}

const Current = z.object({
  ...common,
  /** How long it is kept, as the option said when it was made. */
  days: z.number(),
  /** A commit in the shape of a stash. Null if git's entry was not there to be saved. */
  commit: Commit.nullable(),
  /** Where that entry was. */
  gitdir: z.string().nullable(),
  /** The worktree and its submodules, with their git directories from the entry, and the tracked files that they lacked. */
  checkouts: z.array(z.object({ folder: Relative, gitdir: Relative, deleted: z.array(Relative) })),
  /** The worktree's own refs, where a reftable held them. */
  refs: z.record(z.string().regex(/^[^-]/), Commit),
  /** The size of its pack, and once it has been sorted, of its files too. */
  packed: z.number(),
  bytes: z.number().optional(),
  /** The ignored folders that are kept for one day only. */
  large: z.array(z.object({ path: Relative, bytes: z.number() })).optional(),
})
export type Current = z.infer<typeof Current>

/** As release 0.1.0 wrote it, when edits were in the commit alone. */
const Format1 = z.object({
  ...common,
  /** Where its git directory was. */
  gitdir: z.string(),
  commit: Commit,
  index: Commit,
  /** The permissions of edited and untracked files, of which a commit keeps only one bit. */
  edited: z.array(File),
  ignored: z.array(File),
  /** The tracked files that were there though git was told not to look at them. */
  hidden: z.array(Relative),
})
export type Format1 = z.infer<typeof Format1>

/** What a snapshot holds. It is written last, so a snapshot that has one is complete. */
export const Info = z.union([Current, Format1])
export type Info = z.infer<typeof Info>

/** The manifests, by id. */
export const store = Store.folder("snapshots", Info, 2)

/** The ref that keeps a snapshot's commits from `git gc`. */
export function ref(id: string): string {
  return `${Commits.NAMESPACE}/${id}`
}
