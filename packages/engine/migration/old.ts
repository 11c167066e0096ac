export * as Old from "./old.js"

import path from "node:path"
import { z } from "zod"
import type { Repository } from "../git/repository.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import { Record } from "../store/record.js"
import { ID, Relative } from "../store/steps.js"
import { Store } from "../store/store.js"

// What releases 0.1.0 and 0.2.0 stored, as far as it is needed. As these are declared here, `status` names the unreadable.

const { ObjectID } = Record
const common = { id: ID, record: Record.Info }
const names = z.array(Relative)
const modes = z.array(z.object({ path: Relative, mode: z.int() }))

/** In both formats `commit` has the shape of a stash. Its last parent is the index, whose parents are the other commits. */
const Format2 = Manifest.Info.pick({ gitdir: true, checkouts: true, refs: true, large: true }).extend({
  ...common,
  created: z.number(),
  days: z.number(),
  commit: ObjectID.nullable(),
})

/** 0.1.0 kept edited and untracked files in the commit alone. */
const Format1 = z.object({
  ...common,
  created: z.number(),
  gitdir: z.string(),
  commit: ObjectID,
  index: ObjectID,
  edited: modes,
  ignored: modes,
  /** The tracked files that were there though git was told not to look at them. */
  hidden: names,
})
export type Format1 = z.infer<typeof Format1>
export type Snapshot = Format1 | z.infer<typeof Format2>

const Move = z.tuple([ObjectID, ObjectID])
const Intent = z.discriminatedUnion("operation", [
  z.object({
    ...common,
    operation: z.literal("create"),
    step: z.enum(["checkout", "setup", "announce"]),
    restored: z.object({ snapshot: ID, directory: z.string() }).optional(),
  }),
  z.object({
    ...common,
    operation: z.literal("remove"),
    step: z.enum(["sort", "taken", "snapshot", "take"]),
    reason: z.enum(["removed", "pruned", "retention", "rollback"]),
    snapshot: ID.nullable(),
  }),
  z.object({
    ...common,
    operation: z.literal("reset"),
    step: z.enum(["sort", "snapshot", "wipe", "announce"]),
    snapshot: ID.nullable(),
  }),
  z.object({
    ...common,
    operation: z.enum(["land", "update", "handoff"]),
    step: z.enum(["combine", "move", "remove"]),
    plan: z
      .object({ files: Move, index: Move.optional(), head: Move.optional(), into: z.string().optional() })
      .optional(),
  }),
])
export type Intent = z.infer<typeof Intent>

export const snapshots = Store.files<Snapshot>("snapshots/*.json", z.union([Format2, Format1]))

/** The operations that a crash cut short. */
export const intents = Store.files("intents/*.json", Intent)

export const sweeps = Store.files(
  "sweeps/*.json",
  z.object({
    record: Record.Info,
    changed: z.number().optional(),
    written: z.number().optional(),
    folders: names,
    files: names,
    ignored: names,
  }),
)

/** Each has git's entry in the folder of its name. */
export const pruned = Store.files("pruned/*.json", z.object({ ...common, at: z.number() }))

/** The commit and files that a worktree had when it last landed, and the commit that came of them. */
export const landed = Store.files(
  "landed/*.json",
  z.object({ entry: z.string().nullable(), head: ObjectID, tree: ObjectID, commit: ObjectID }),
)

/** 0.1.0's notes of trash that lies beside its worktree, on another file system. */
export const trash = Store.files("trash/*.json", z.object({ directory: z.string() }))

/** A path in the plugin's state. */
export function at(repository: Repository.Info, ...parts: string[]): string {
  return path.join(repository.state, ...parts)
}

/** An operation's folder beside its worktree. */
export function beside(directory: string, kind: "snapshot" | "trash" | "landing", id: string): string {
  return path.join(path.dirname(directory), `.opencode-${kind}-${id}`)
}

/** When an operation began, to the second. */
export function timeOf({ id }: Journal.Key): number {
  return Date.parse(id.replace(/^(....)(..)(..)-(..)(..)(..).*/, "$1-$2-$3T$4:$5:$6Z")) || 0
}
