export * as Steps from "./steps.js"

import path from "node:path"
import { z } from "zod"
import { Record } from "./record.js"

// What a journal says of each change, before that change is made. Each has all that its inverse needs.

/** An operation's id. It becomes a file name, so nothing else may pass. */
export const ID = z.string().regex(/^\d{8}-\d{6}-[0-9a-f]{6}$/)

/** A path in a checkout, in the form of `Bytes`. It is joined to other paths, so it may not lead out. */
export const Relative = z.string().refine((name) => !path.isAbsolute(name) && !name.split("/").includes(".."))

const Fields = z.record(z.string(), z.unknown())

/** What is still to be done once an operation has committed. Each can be done twice. */
export const Owed = z.discriminatedUnion("type", [
  /** The host lists a worktree, or without a strategy no longer does. */
  z.object({ type: z.literal("row"), directory: z.string(), strategy: z.string().optional() }),
  /** The events then have the worktree as this hook left it. */
  z.object({ type: z.literal("hook"), name: z.enum(["create.after", "reset.after"]), directory: z.string() }),
  z.object({ type: z.literal("event"), name: z.enum(["created", "removed", "reset", "landed"]), payload: Fields }),
  /** The worktree is removed, if it is still at this commit. With `landed`, only if it holds no other work. */
  z.object({ type: z.literal("remove"), directory: z.string(), head: z.string().nullable(), landed: z.boolean() }),
])
export type Owed = z.infer<typeof Owed>

/** Files of a checkout are moved aside, and others are put there. */
const Swap = z.object({
  type: z.literal("swap"),
  root: z.string(),
  /** The operation's folder on that file system, and where in it the old files go and the new ones wait. */
  side: z.string(),
  old: Relative,
  fresh: Relative,
  aside: z.array(Relative),
  /** Those of them that were files, which an undo cannot do without. It checks a print, where one is known. */
  needed: z.array(z.object({ name: Relative, print: z.string().optional() })),
  /** With the print of each. */
  placed: z.array(z.tuple([Relative, z.string()])),
  /** The folders that are made for them. */
  made: z.array(Relative),
  /** The checkout whose uncommitted work the new files are, and the print that each has there. */
  source: z.object({ root: z.string(), prints: z.array(z.tuple([Relative, z.string()])) }).optional(),
  /** The user's own command made this change. An undo takes it back, but a rollback does not. */
  seen: z.boolean().optional(),
})
export type Swap = z.infer<typeof Swap>

/** A whole folder is renamed. */
const Move = z.object({ type: z.literal("move"), from: z.string(), to: z.string() })
export type Move = z.infer<typeof Move>

/** Some paths of an index get other lines, each `FLAG MODE OBJECT STAGE`. */
const Index = z.object({
  type: z.literal("index"),
  root: z.string(),
  changes: z.array(z.tuple([Relative, z.array(z.string()), z.array(z.string())])),
})
export type Index = z.infer<typeof Index>

/** A commit, `ref: NAME` for a HEAD that is on a branch, or null for none. */
const Value = z.union([Record.ObjectID, z.string().startsWith("ref: refs/"), z.null()])

export function isCommit(value: z.infer<typeof Value> | undefined): value is string {
  return typeof value === "string" && !value.startsWith("ref: ")
}

const Ref = z.object({
  type: z.literal("ref"),
  /** The checkout whose HEAD it is, or that has this branch checked out. */
  root: z.string().nullable(),
  name: z.string().regex(/^[^-]/),
  from: Value,
  /** Absent while `git commit` is working it out. */
  to: Value.optional(),
  /** The move takes commits off the ref, to be committed anew. Meanwhile their changes are in the index, as this tree. */
  staged: Record.ObjectID.optional(),
  /** It is the branch that work lands on, which moves last. This is owed if the operation is cut short and the move stands. */
  owes: z.array(Owed).optional(),
})
export type Ref = z.infer<typeof Ref>

const Settings = z.array(z.tuple([z.string(), z.string()]))
/** A branch gets other settings in git's configuration. */
const Config = z.object({ type: z.literal("config"), branch: z.string(), from: Settings, to: Settings })
export type Config = z.infer<typeof Config>

/** Some fields of one of a worktree's stored files change. Null stands for none. */
const Fact = z.object({
  type: z.literal("fact"),
  slug: Record.Slug,
  file: z.enum(["record", "writes"]),
  from: Fields,
  to: Fields,
})
export type Fact = z.infer<typeof Fact>

/** Git or another plugin makes a worktree. */
const Add = z.object({
  type: z.literal("add"),
  record: Record.Info,
  /** Its files are all there, and git's entry is known by its identity. */
  filled: z.boolean(),
  /** The branch that git makes or moves along with it. */
  branch: z.object({ name: z.string(), from: Record.ObjectID.nullable(), to: Record.ObjectID.nullable() }).optional(),
})
export type Add = z.infer<typeof Add>

export const Step = z.discriminatedUnion("type", [Swap, Move, Index, Ref, Config, Fact, Add])
export type Step = z.infer<typeof Step>
