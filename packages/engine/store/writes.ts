export * as Writes from "./writes.js"

import { z } from "zod"
import { Record } from "./record.js"
import { Relative } from "./steps.js"
import { Store } from "./store.js"

// What was written on a worktree's behalf, and so is nobody's work while it stays as it was.

const Item = z.object({ mode: z.string().regex(/^\d{6}$/), object: Record.ObjectID })

/** The user's commands that run in a worktree. */
export const Command = z.enum(["setup", "prepare", "check", "teardown"])

const Info = z.object({
  /** What provisioning and `setup` wrote, with the print of each. A tracked file has its blobs too, and a new one a gist. */
  setup: z
    .array(
      z.object({
        name: Relative,
        print: z.string(),
        gist: z.string().optional(),
        from: Item.optional(),
        to: Item.optional(),
      }),
    )
    .optional(),
  /**
   * Unstaged changes that may be nobody's work: a command was running when they were written, git ignored them, they
   * were taken out of git, or git may have forgotten that. It holds for as long as the index has the same `object` for
   * the file, or none.
   */
  doubted: z
    .array(
      z.object({
        name: Relative,
        cause: z.enum([...Command.options, "ignored", "untracked", "forgotten"]),
        object: Record.ObjectID.optional(),
      }),
    )
    .optional(),
  /** The files that an update left in conflict, and the marker that it wrote there. */
  conflicts: z.object({ names: z.array(Relative), marker: z.string() }).optional(),
  /** What the last handoff left in a checkout, with the print of each file. */
  handoff: z
    .object({ root: z.string(), files: z.array(z.object({ name: Relative, to: Item.optional(), print: z.string() })) })
    .optional(),
})
export type Info = z.infer<typeof Info>
export type Setup = NonNullable<Info["setup"]>

/** By slug. */
export const store = Store.files("worktrees/*/writes.json", Info)
