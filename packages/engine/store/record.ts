export * as Record from "./record.js"

import path from "node:path"
import { z } from "zod"
import type { Repository } from "../git/repository.js"
import { Store } from "./store.js"

/** A slug as it is stored. It becomes a file name, so nothing else may pass. */
export const Slug = z.string().regex(/^[a-z][a-z0-9-]{0,39}$/)

/** The id of a git object. It is passed to git, so nothing else may pass. */
export const ObjectID = z.string().regex(/^[0-9a-f]{40,64}$/)

const Start = z.object({
  /** Commits whose history is not the worktree's work: where it began, and what it has been brought up to since. */
  outside: z.array(ObjectID),
  /** While the work begins at `commit`, it is measured from these files in place of that commit's. */
  files: z.object({ commit: ObjectID, tree: ObjectID }).optional(),
  /** The branch that it last landed on, and that branch's commit before and after. */
  landed: z.object({ into: z.string(), from: ObjectID, to: ObjectID }).optional(),
  /** The last commits of earlier work that a land or an update has taken off its branch. A removal saves them. */
  leftOut: z.array(ObjectID).optional(),
  /** The commits of the worktrees that it was stacked on, once those have landed. */
  arrived: z.array(ObjectID).optional(),
})
export type Start = z.infer<typeof Start>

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
  /** The branch that its work belongs on. Without one, the default branch stands in. */
  baseBranch: z.string().optional(),
  /** The remote that the person named with it, as in `origin/main`. What is only on the local branch is not for a push. */
  baseRemote: z.string().optional(),
  /** A land or an update has put it on the local branch since, so it follows that and no longer the remote's. */
  baseLocal: z.literal(true).optional(),
  /** Where its work begins. Without this, that is worked out from git's reflog. */
  start: Start.optional(),
  /** A stranger's pull request that nobody has trusted yet. `config` says that it changes OpenCode's own configuration. */
  untrusted: z.object({ config: z.boolean() }).optional(),
  /** It is a subagent's: it began with the uncommitted files of `source`, and its work belongs there. */
  subagent: z.literal(true).optional(),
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
export const store = Store.files("worktrees/*/record.json", Info)

/** The folder with all that is stored of one worktree. It goes when the worktree does. */
export function folder(repository: Repository.Info, slug: string): string {
  return path.join(repository.state, "worktrees", slug)
}
