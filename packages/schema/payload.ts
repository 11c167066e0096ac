import { z } from "zod"

// What events, hooks and RPC carry. The SDK takes only the types, so a plugin that uses it loads no zod.

const nullable = z.string().nullable()

/** The fields of every event, and of every hook that is about an existing worktree. */
export const Worktree = z.object({
  projectID: z.string(),
  name: z.string(),
  /** The real, absolute path. */
  directory: z.string(),
  /** The branch checked out at that moment, or the last one known. Null for a detached HEAD. */
  branch: nullable,
  head: nullable,
  /** The same in every event for one worktree, and safe as the name of a database, bucket or compose project. */
  slug: z.string(),
})
export type Worktree = Readonly<z.infer<typeof Worktree>>

/** A worktree that has just been made. */
export const Made = Worktree.extend({
  /** Present when something did not go as the person may expect, such as a fetch that failed. */
  notes: z.array(z.string()).optional(),
  /** Present for a stranger's pull request, whose code is not to be run. `create.after` comes when it is trusted. */
  state: z.literal("untrusted").optional(),
})
export type Made = Readonly<z.infer<typeof Made>>

/** What `create.before` may change. The worktree goes to `parent/name`. */
export const Editable = z.object({
  name: z.string(),
  parent: z.string().min(1),
  /** The branch to check out: a new one is made at `base`, an existing one is attached, and null is detached. */
  branch: nullable,
  /** The starting ref. */
  base: z.string().trim().min(1).max(1000),
})

/** What `create.before` receives. */
export type Draft = z.infer<typeof Editable> & {
  readonly projectID: string
  /** The checkout that the worktree is made from. */
  readonly source: string
}

/** Each event's payload. */
export const Events = {
  created: Made.extend({
    info: Worktree.pick({ name: true, branch: true, directory: true }),
    /** Present when the worktree came back from a snapshot: which one, and where the worktree was then. */
    restored: z.object({ snapshot: z.string(), directory: z.string() }).optional(),
  }),
  removed: Worktree.extend({
    reason: z.enum(["removed", "pruned", "retention"]),
    snapshot: nullable,
    /** Present when the branch that was made with the worktree stays, since it has commits of its own. */
    keptBranch: z.string().optional(),
  }),
  reset: Worktree.extend({ previousHead: nullable, snapshot: nullable }),
  landed: Worktree.extend({ into: z.string(), commit: z.string() }),
  prepared: Worktree.extend({
    ok: z.boolean(),
    /** Why not, with the first and last lines of the output. */
    error: z.string().optional(),
    /** Present when somebody, a removal or a reset ended it. */
    cancelled: z.literal(true).optional(),
    /** What the person should know, such as where a file is that it has overwritten. */
    notes: z.array(z.string()).optional(),
  }),
}
export type Events = { [Name in keyof typeof Events]: Readonly<z.infer<(typeof Events)[Name]>> }

/** What each hook receives. */
export type Hooks = {
  "create.before": Draft
  "create.after": Worktree
  "remove.before": Worktree & { readonly force: boolean }
  "remove.evicted": Worktree & { readonly force: boolean }
  "reset.before": Worktree
  "reset.after": Worktree
  "land.before": Worktree & { readonly into: string }
}

/** One plugin's registration for a hook. */
export interface Hook<Input> {
  readonly plugin: string | undefined
  readonly run: (input: Input, signal: AbortSignal) => Promise<unknown>
}

/** A pull or merge request, as it was last seen. */
export const PullRequest = z.object({
  number: z.number(),
  url: z.string(),
  state: z.enum(["open", "draft", "merged", "closed"]),
  /** Null if it has none. */
  checks: z.enum(["passing", "failing", "pending"]).nullable(),
})
