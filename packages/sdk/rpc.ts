import { z } from "zod"
import { Events, Made, PullRequest, Worktree } from "../schema/payload.js"
import type { Reason } from "../schema/reason.js"

export type { Reason }

/** Every method takes the variables of whoever asks, for git and the commands that it runs. */
const Environment = z.record(z.string().regex(/^[^=\0]+$/), z.string().regex(/^[^\0]*$/))

type Input<Shape extends z.ZodRawShape> = Pick<
  z.ZodObject<Shape & { environment: z.ZodOptional<typeof Environment> }, z.core.$strict>,
  "~standard"
>

/** The host reports only an issue's message, so an input's schema puts the field's name into it. */
function input<Shape extends z.ZodRawShape>(shape: Shape): Input<Shape> {
  const schema = z.strictObject({ ...shape, environment: Environment.optional() })
  const validate = (value: unknown): { value: z.output<typeof schema> } | { issues: { message: string }[] } => {
    const result = schema.safeParse(value ?? {})
    if (result.success) return { value: result.data }
    return { issues: result.error.issues.map((issue) => ({ message: [...issue.path, issue.message].join(": ") })) }
  }
  return { "~standard": { ...schema["~standard"], validate } }
}

const text = z.string().min(1).max(4096)

const Status = z.object({
  /** The versions of OpenCode and of this plugin. */
  version: z.string(),
  plugin: z.string(),
  patches: z.record(z.string(), z.object({ applied: z.boolean(), reason: z.string().optional() })),
  /** What is wrong, or was left as it is for want of certainty. */
  problems: z.array(z.string()),
  /** The options in force, and whether each is from the `entry`, the `file` or the `default`. Absent if they are invalid. */
  options: z.record(z.string(), z.unknown()).optional(),
  sources: z.record(z.string(), z.string()).optional(),
  /** The path of the host's log. */
  log: z.string().optional(),
})
/** What `status` answers. */
export type Status = z.infer<typeof Status>

const Snapshot = Worktree.pick({ name: true, directory: true, branch: true, head: true }).extend({
  id: z.string(),
  /** Milliseconds since 1970. */
  created: z.number(),
  /** When it is deleted, or null for never. */
  expires: z.number().nullable(),
  bytes: z.number(),
  /** The folder that has its files as they were. */
  files: z.string(),
  /** The ignored folders of over 100 MiB, which may be deleted sooner. */
  large: z.array(z.object({ path: z.string(), bytes: z.number(), expires: z.number() })).optional(),
})
/** One item of what `snapshots` answers. */
export type Snapshot = z.infer<typeof Snapshot>

const Protection = z.enum(["unmanaged", "pinned", "locked", "creating", "session", "terminal", "unknown", "caller"])
/** A reason that retention leaves a worktree alone. */
export type Protection = z.infer<typeof Protection>

const Running = z.object({
  id: z.string(),
  kind: z.string(),
  /** When it began, in milliseconds since 1970. */
  at: z.number(),
  /** What it is doing, in words, and the last lines of the command that it is running. */
  step: z.string(),
  output: z.string(),
})
/** An operation that is under way. */
export type Running = z.infer<typeof Running>

const WorkSummary = z.object({
  /** Its own commits, and those of the base that it lacks. */
  commits: z.number(),
  behind: z.number(),
  /** How many files it changes, and how many lines it adds and deletes. */
  files: z.number(),
  added: z.number(),
  deleted: z.number(),
  /** The files that conflict with the base. */
  conflicts: z.array(z.string()),
})
/** The size of a worktree's work. */
export type WorkSummary = z.infer<typeof WorkSummary>

const Listed = Worktree.extend({
  managed: z.boolean(),
  /** The branch that it started from, or else the default branch. */
  baseBranch: z.string().nullable(),
  /** These three are null when git could not say; `diagnostic` then tells why. */
  dirty: z.boolean().nullable(),
  ahead: z.number().nullable(),
  behind: z.number().nullable(),
  activity: z.enum(["waiting", "working", "terminal", "idle", "unknown"]),
  /** Present for a subagent's worktree: the checkout that its work goes back to. */
  parent: z.string().optional(),
  /** The title of its latest session. */
  title: z.string().optional(),
  /** Whether a remote has its branch at its last commit. */
  pushed: z.boolean(),
  request: PullRequest.optional(),
  /** Present if it was asked for, and git could say. */
  work: WorkSummary.optional(),
  port: z.number().nullable(),
  /** Whether it is clean, has made commits, and all their changes are on its base. */
  merged: z.boolean(),
  /** Milliseconds since 1970. */
  lastUsed: z.number(),
  state: z.enum(["preparing", "ready", "failed", "untrusted"]),
  /** Why it has failed. */
  error: z.string().optional(),
  server: z.enum(["running", "stopped"]).nullable(),
  protectedBy: z.array(Protection),
  diagnostic: z.string().optional(),
  operation: Running.optional(),
})
/** One item of what `list` answers. */
export type Listed = z.infer<typeof Listed>

const Cleanup = z.object({
  removed: z.array(z.string()),
  notes: Made.shape.notes,
  kept: z.array(z.object({ directory: z.string(), protectedBy: z.array(Protection), error: z.string().optional() })),
})
/** What `cleanup` answers. */
export type Cleanup = z.infer<typeof Cleanup>

const names = z.array(z.string())
/** The id that `undo` takes. */
const operation = z.string()

const Landed = Events.landed.extend({
  /** A dry run has null here, and no `operation`. */
  commit: z.string().nullable(),
  operation: operation.optional(),
  /** The worktree's own commits, oldest first. */
  commits: z.array(z.object({ commit: z.string(), subject: z.string() })),
  files: z.array(z.object({ path: z.string(), status: z.enum(["added", "modified", "deleted"]) })),
  /** What is in the worktree and is not work. */
  left: names,
  message: z.string(),
  /** Only a dry run has this. */
  conflicts: names.optional(),
  notes: Made.shape.notes,
})
/** What `land` answers. */
export type Landed = z.infer<typeof Landed>

const Difference = Landed.pick({ files: true, left: true }).extend({
  /** The ids of two trees, for `git diff`. */
  from: z.string(),
  to: z.string(),
  /** The new files that need a look. They are not in `to`. */
  review: names,
})
/** What `diff` answers. */
export type Difference = z.infer<typeof Difference>

const Publication = Made.extend({
  branch: z.string(),
  remote: z.string(),
  /** The pull request, or else the page at which to open one. Null if the remote is on no web host. */
  url: z.string().nullable(),
  request: z.enum(["opened", "updated"]).nullable(),
})
/** What `publish` answers. */
export type Publication = z.infer<typeof Publication>

const Starts = z.object({
  /** A remote's has that remote in its name. `at` is null until it is fetched, and `directory` has it checked out. */
  branches: z.array(
    z.object({ name: z.string(), remote: z.boolean(), at: z.number().nullable(), directory: z.string().nullable() }),
  ),
  requests: z.array(z.object({ number: z.number(), title: z.string() })),
  /** Who could not be asked. */
  notes: names,
})
/** What `branches` answers. */
export type Starts = z.infer<typeof Starts>

const Initialised = z.object({ path: z.string(), options: z.record(z.string(), z.unknown()), notes: names })
/** What `init` answers. */
export type Initialised = z.infer<typeof Initialised>

const Operation = Worktree.pick({ name: true, directory: true }).extend({
  id: z.string(),
  kind: z.string(),
  /** Milliseconds since 1970. */
  at: z.number(),
  undoable: z.boolean(),
  /** For an undo, the kind of operation that it has left undone, and that undoing it does again. */
  undid: z.string().optional(),
})
/** One item of what `history` answers. */
export type Operation = z.infer<typeof Operation>

const Undone = Operation.extend({
  operation,
  /** Present if a worktree has come back. */
  restored: z.literal(true).optional(),
  notes: Made.shape.notes,
})
/** What `undo` answers: the operation that it took back, and in `operation` its own id. */
export type Undone = z.infer<typeof Undone>

const Refusal = z.object({
  // Any word passes, so that this definition also reads the reasons of a later release.
  reason: z.string() as z.ZodType<Reason | (string & {})>,
  forceRequired: z.boolean(),
  /** The files that conflict, are in the way or need a look. */
  files: names.optional(),
  /** Present if a part of the operation has stayed. */
  operation: operation.optional(),
})
/** The `data` of a refusal. */
export type Refusal = z.infer<typeof Refusal>

const errors = { WorktreeError: Refusal }

/** The RPC definition, for `client.rpc(WorktreeRpc)` and `ctx.rpc(WorktreeRpc)`. docs/rpc.md describes each method. */
export const WorktreeRpc = {
  id: "worktree",
  methods: {
    status: { input: input({}), output: Status },
    create: {
      input: input({
        name: z.string().optional(),
        branch: text.nullable().optional(),
        base: text.optional(),
        pr: z.int().positive().optional(),
        from: text.optional(),
        source: text.optional(),
        changes: z.enum(["move", "copy", "leave"]).optional(),
      }),
      output: Made.extend({
        port: z.number().nullable().optional(),
        /** Where a pull request came from. */
        remote: z.string().optional(),
      }),
      errors,
    },
    reset: {
      input: input({ directory: text, ref: text.optional(), force: z.boolean().optional() }),
      output: Events.reset.extend({ operation, notes: Made.shape.notes }),
      errors,
    },
    remove: {
      input: input({ directory: text, force: z.boolean().optional(), save: z.boolean().optional() }),
      output: Events.removed.extend({ operation, notes: Made.shape.notes }),
      errors,
    },
    prepare: { input: input({ directory: text, cancel: z.boolean().optional() }), output: z.object({}), errors },
    serve: { input: input({ directory: text, stop: z.boolean().optional() }), output: z.object({}), errors },
    log: {
      input: input({ directory: text }),
      output: z.object({ path: z.string(), text: z.string(), operation: Running.optional() }),
      errors,
    },
    init: { input: input({}), output: Initialised, errors },
    diff: { input: input({ directory: text }), output: Difference, errors },
    switch: {
      input: input({ directory: text, branch: text }),
      output: Worktree.pick({ branch: true, head: true }).extend({ operation }),
      errors,
    },
    update: {
      input: input({ directory: text, onto: text.optional(), resolve: z.boolean().optional() }),
      output: Made.extend({ operation, updated: z.boolean(), conflicts: names.optional() }),
      errors,
    },
    land: {
      input: input({
        directory: text,
        into: text.optional(),
        mode: z.enum(["squash", "rebase", "merge"]).optional(),
        message: z.string().trim().min(1).max(100_000).optional(),
        remove: z.boolean().optional(),
        check: z.boolean().optional(),
        dryRun: z.boolean().optional(),
      }),
      output: Landed,
      errors,
    },
    handoff: {
      input: input({ directory: text }),
      output: z.object({
        files: names,
        left: names,
        operation,
        unchanged: z.boolean().optional(),
        to: z.string().optional(),
      }),
      errors,
    },
    publish: {
      input: input({
        directory: text,
        message: z.string().trim().min(1).max(100_000).optional(),
        branch: text.optional(),
        draft: z.boolean().optional(),
      }),
      output: Publication,
      errors,
    },
    carry: {
      input: input({ directory: text, changes: z.enum(["move", "copy"]).optional() }),
      output: z.object({ files: names, left: names, operation }),
      errors,
    },
    rename: {
      input: input({ directory: text, branch: text }),
      output: Worktree.pick({ branch: true, head: true }).extend({ operation }),
      errors,
    },
    branches: { input: input({ online: z.boolean().optional() }), output: Starts, errors },
    history: { input: input({}), output: z.object({ operations: z.array(Operation) }), errors },
    undo: { input: input({ id: text.optional() }), output: Undone, errors },
    cancel: { input: input({ directory: text }), output: z.object({}), errors },
    snapshots: { input: input({}), output: z.object({ snapshots: z.array(Snapshot) }), errors },
    restore: { input: input({ id: text }), output: Made, errors },
    discard: { input: input({ id: text }), output: z.object({}), errors },
    reconnect: { input: input({ directory: text }), output: Made, errors },
    list: {
      input: input({
        work: z.boolean().optional(),
        online: z.boolean().optional(),
        only: z.array(text).optional(),
        quick: z.boolean().optional(),
      }),
      output: z.object({ worktrees: z.array(Listed) }),
      errors,
    },
    pin: { input: input({ directory: text, pinned: z.boolean() }), output: z.object({}), errors },
    cleanup: {
      input: input({
        dryRun: z.boolean().optional(),
        only: z.array(text).optional(),
        keep: z.int().nonnegative().optional(),
        merged: z.boolean().optional(),
        empty: z.boolean().optional(),
      }),
      output: Cleanup,
      errors,
    },
  },
  events: {
    created: { schema: Events.created },
    removed: { schema: Events.removed },
    reset: { schema: Events.reset },
    prepared: { schema: Events.prepared },
    landed: { schema: Events.landed },
  },
} as const

export default WorktreeRpc
