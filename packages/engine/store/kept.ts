export * as Kept from "./kept.js"

import path from "node:path"
import { z } from "zod"
import type { Journal } from "./journal.js"
import { Relative } from "./steps.js"
import { Store } from "./store.js"
import { Writes } from "./writes.js"

// One run of one of the user's commands. It has this record while it lasts, and after a kill.

const Info = z.object({
  directory: z.string(),
  slug: z.string(),
  command: Writes.Command,
  /** The files that had changes before, and those of them that were new and as `setup` made them. */
  known: z.array(z.string()),
  made: z.array(z.string()),
  /** Whether it has run on these files before. */
  again: z.boolean().optional(),
  /** The versions that only the index had. */
  staged: z.array(z.object({ name: Relative, to: z.object({ mode: z.string(), object: z.string() }) })),
  /** The commits that it may move a checkout away from: the worktree's, and a submodule's that the index does not name. */
  heads: z.array(z.object({ gitdir: z.string(), root: z.string(), head: z.string() })),
  /** Once it is found to have been cut short: the files that were unlike their copies, and notes on what else was saved. */
  changed: z.array(z.string()).optional(),
  rescued: z.array(z.string()).optional(),
})
export type Info = z.infer<typeof Info>

/** By id. */
export const store = Store.files("kept/*/command.json", Info)

/** Where the copies of a run are. */
export function folder({ repository, id }: Journal.Key, ...inside: string[]): string {
  return path.join(repository.state, "kept", id, ...inside)
}
