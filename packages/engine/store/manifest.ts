export * as Manifest from "./manifest.js"

import { z } from "zod"
import { Record } from "./record.js"
import { ID, Relative } from "./steps.js"
import { Store } from "./store.js"

/** What the folder of a removal or a reset holds of a worktree: enough to make it again as it was. */
export const Info = z.object({
  id: ID,
  created: z.number(),
  /** The worktree as it was. */
  record: Record.Info,
  /** Whether it has anything that exists nowhere else. Only then is it listed as a snapshot; otherwise it serves `undo`. */
  work: z.boolean(),
  /** Whether some of that is commits, changes or untracked files. */
  authored: z.boolean(),
  /** The option `snapshotDays` when it was made, or null if that was not set. Without this field, it follows the option. */
  days: z.number().nullable().optional(),
  /** The worktree's directory was missing. It may only have been moved, and `reconnect` can use the entry. */
  pruned: z.boolean().optional(),
  /** Where git's entry was. Null if it was not there to be saved. */
  gitdir: z.string().nullable(),
  /** The worktree and its submodules, with their git directories from the entry, and the tracked files that they lacked. */
  checkouts: z.array(
    z.object({
      folder: Relative,
      gitdir: Relative,
      deleted: z.array(Relative),
      /** Git could not read its index, so every file was kept and `deleted` is empty. */
      damaged: z.literal(true).optional(),
    }),
  ),
  /** The worktree's own refs, where a reftable held them. */
  refs: z.record(z.string().regex(/^[^-]/), Record.ObjectID),
  /** Where the files are that `teardown` took before the snapshot could. A restore repeats this. */
  notes: z.array(z.string()).optional(),
  /** The commits and staged files that only it keeps. */
  tips: z.array(Record.ObjectID),
  /** Some of those were found to be unreadable. */
  broken: z.boolean().optional(),
  /** These two are known once it has been sorted. `large` has the ignored folders of over 100 MiB. */
  bytes: z.number().optional(),
  large: z.array(z.object({ path: Relative, bytes: z.number() })).optional(),
})
export type Info = z.infer<typeof Info>

/** The manifests, by operation. */
export const store = Store.files("operations/*/snapshot.json", Info)

export const NAMESPACE = "refs/opencode/snapshots"

/** The ref that keeps a snapshot's HEAD from `git gc`. It never leads to anything that was not committed. */
export function ref(id: string): string {
  return `${NAMESPACE}/${id}`
}
