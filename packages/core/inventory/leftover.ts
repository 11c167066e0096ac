export * as Leftover from "./leftover.js"

import path from "node:path"
import type { Entry } from "../git/entry.js"
import { Paths } from "../system/paths.js"

/**
 * - `leftover`: missing, or an empty directory.
 * - `away`: the same, but locked or with its parent missing, as on a disk that is not mounted.
 * - `orphan`: holds files.
 */
export type State = "leftover" | "away" | "orphan"

/** What has become of a directory that is no longer a checkout. Only a `leftover` may be cleared unasked. */
export function state(directory: string, entry: Entry.Info | undefined): State {
  if (Paths.exists(directory) && (!Paths.isDirectory(directory) || Paths.list(directory).length > 0)) return "orphan"
  return entry?.locked !== undefined || !Paths.exists(path.dirname(directory)) ? "away" : "leftover"
}
