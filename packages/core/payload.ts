/** The fields of every event, and of every hook that is about an existing worktree. */
export type Worktree = {
  readonly projectID: string
  readonly name: string
  /** The real, absolute path. */
  readonly directory: string
  /** The branch checked out at that moment, or the last one known. Null for a detached HEAD. */
  readonly branch: string | null
  readonly head: string | null
  /** The same in every event for one worktree, and safe as the name of a database, bucket or compose project. */
  readonly slug: string
}

/** What `create.before` receives. The worktree goes to `parent/name`. */
export type Draft = {
  readonly projectID: string
  /** The checkout that the worktree is made from. */
  readonly source: string
  name: string
  parent: string
  /** The branch to check out: a new one is made at `base`, an existing one is attached, and null is detached. */
  branch: string | null
  /** The starting ref. */
  base: string
}

/** Each event's payload. */
export type Events = {
  created: Worktree & {
    readonly info: { readonly name: string; readonly branch: string | null; readonly directory: string }
    /** Present when the worktree came back from a snapshot: which one, and where the worktree was then. */
    readonly restored?: { readonly snapshot: string; readonly directory: string }
  }
  removed: Worktree & { readonly reason: "removed" | "pruned" | "retention"; readonly snapshot: string | null }
  reset: Worktree & { readonly previousHead: string | null; readonly snapshot: string | null }
}

/** What each hook receives. */
export type Hooks = {
  "create.before": Draft
  "create.after": Worktree
  "remove.before": Worktree & { readonly force: boolean }
  "remove.evicted": Worktree & { readonly force: boolean }
  "reset.before": Worktree
  "reset.after": Worktree
}

/** One plugin's registration for a hook. */
export interface Hook<Input> {
  readonly plugin: string | undefined
  readonly run: (input: Input, signal: AbortSignal) => Promise<unknown>
}
