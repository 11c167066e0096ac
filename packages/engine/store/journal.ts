export * as Journal from "./journal.js"

import { randomBytes } from "node:crypto"
import { z } from "zod"
import { Events } from "../../schema/payload.js"
import { Record } from "./record.js"
import { Store } from "./store.js"

/** An operation's id, which also names its snapshot and its trash. It becomes a file name, so nothing else may pass. */
export const ID = z.string().regex(/^\d{8}-\d{6}-[0-9a-f]{6}$/)

const common = {
  id: ID,
  /** The server that is at work on it. */
  owner: z.string(),
  /** The worktree as it was when the step began. */
  record: Record.Info,
}

const Create = z.object({
  ...common,
  operation: z.literal("create"),
  /** Only `announce` is finished after a crash; the steps before it are rolled back. */
  step: z.enum(["checkout", "setup", "announce"]),
  notes: z.array(z.string()).optional(),
  restored: z.object({ snapshot: ID, directory: z.string() }).optional(),
})
export type Create = z.infer<typeof Create>

const Remove = z.object({
  ...common,
  operation: z.literal("remove"),
  /**
   * In `sort` the directory is being taken, and goes back after a crash; by `taken` it has gone for good. A worktree
   * that stays in place while it is saved goes through `snapshot` and `take`, as all did in release 0.1.0.
   */
  step: z.enum(["sort", "taken", "snapshot", "take"]),
  /** `rollback` undoes a create, which is announced to nobody. */
  reason: z.enum([...Events.removed.shape.reason.options, "rollback"]),
  /** The work on its own branch has arrived in other commits, so that branch goes, and the snapshot keeps its commits. */
  superseded: z.boolean().optional(),
  snapshot: ID.nullable(),
})
export type Remove = z.infer<typeof Remove>

const Reset = z.object({
  ...common,
  operation: z.literal("reset"),
  /** In `sort` files are being moved aside, and go back after a crash. Release 0.1.0 copied them, in `snapshot`. */
  step: z.enum(["sort", "snapshot", "wipe", "announce"]),
  commit: z.string().regex(/^[0-9a-f]+$/),
  /** The branch is somebody's own, so it stays where it is. */
  detach: z.boolean().optional(),
  snapshot: ID.nullable(),
})
export type Reset = z.infer<typeof Reset>

const Move = z.tuple([z.string().regex(/^[0-9a-f]+$/), z.string().regex(/^[0-9a-f]+$/)])
/** From where to where a checkout's files, index and branch go. For a land, `files` are the worktree's, which stay. */
const Plan = z.object({
  files: Move,
  index: Move.optional(),
  head: Move.optional(),
  into: z.string().optional(),
  remove: z.boolean().optional(),
})
export type Plan = z.infer<typeof Plan>

const Landing = z.object({
  ...common,
  operation: z.enum(["land", "update", "handoff"]),
  /** In `combine` nothing but a scratch checkout has changed. The later steps are finished after a crash. */
  step: z.enum(["combine", "move", "remove"]),
  plan: Plan.optional(),
})
export type Landing = z.infer<typeof Landing>

/** What an operation is about to do. It is written before each step that cannot be undone. */
export const Info = z.discriminatedUnion("operation", [Create, Remove, Reset, Landing])
export type Info = z.infer<typeof Info>

/** The operations under way, by id. */
export const store = Store.folder("intents", Info, 2)

/** A new id, such as `20260131-093000-1a2b3c`. */
export function id(now: number): string {
  const time = new Date(now).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-")
  return `${time}-${randomBytes(3).toString("hex")}`
}
