export * as Kept from "./kept.js"

import path from "node:path"
import { z } from "zod"
import type { Journal } from "./journal.js"
import { Relative } from "./steps.js"
import { Store } from "./store.js"

// A folder of copies has this record while nobody has been told of it: as its command runs, and after a kill.

const Info = z.object({
  directory: z.string(),
  command: z.string(),
  /** The files that were different when the command was found to have been cut short. */
  changed: z.array(Relative).optional(),
})

/** By id. */
export const store = Store.files("kept/*/command.json", Info)

/** Where the copies with an id are. */
export function folder({ repository, id }: Journal.Key, ...inside: string[]): string {
  return path.join(repository.state, "kept", id, ...inside)
}
