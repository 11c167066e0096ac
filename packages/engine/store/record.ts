export * as Record from "./record.js"

import { z } from "zod"
import { Store } from "./store.js"

/** A slug as it is stored. It becomes a file name, so nothing else may pass. */
const Slug = z.string().regex(/^[a-z][a-z0-9-]{0,39}$/)

/** What is remembered of a worktree, for when git can no longer say. */
export const Info = z.object({
  slug: Slug,
  directory: z.string(),
  /** Where it was before its last move. The host may still have a row for that path. */
  former: z.string().nullable(),
  /** The identity of git's entry, which finds the worktree again after a move. */
  entry: z.string().nullable(),
  strategy: z.string(),
  branch: z.string().nullable(),
  head: z.string().nullable(),
  /** The branch that was made with the worktree: the only one its removal may delete. */
  ownBranch: z.string().nullable(),
  /** Whether this plugin made the worktree. */
  managed: z.boolean(),
  source: z.string(),
  base: z.string().nullable(),
  /** The branch that it started from. Without one, the default branch stands in. */
  baseBranch: z.string().optional(),
  created: z.number(),
  /** When git had written all its files, on their file system's clock. One that is older is as git wrote it. */
  checkedOut: z.number().optional(),
  /** Which folder its parent was. Another at that path may be an empty mount point, or another container's. */
  parent: z.object({ inode: z.string(), born: z.number().optional() }).optional(),
  /** It went missing with its parent, which has been made again since. Cleared when it is seen to be back. */
  away: z.literal(true).optional(),
})
export type Info = z.infer<typeof Info>

/** The records, by slug. */
export const store = Store.folder("worktrees", Info)
