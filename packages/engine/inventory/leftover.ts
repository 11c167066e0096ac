export * as Leftover from "./leftover.js"

import { statSync } from "node:fs"
import path from "node:path"
import type { Entry } from "../git/entry.js"
import type { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"

/**
 * - `leftover`: missing, or an empty directory.
 * - `away`: the same, but locked or with its parent missing or replaced, as on a disk that is not mounted; or closed to us.
 * - `orphan`: holds files.
 */
export type State = "leftover" | "away" | "orphan"

/** What has become of a directory that is no longer a checkout. Only a `leftover` may be cleared unasked. */
export function state(directory: string, entry: Entry.Info | undefined, record: Record.Info | undefined): State {
  if (Paths.closed(path.join(directory, ".git"))) return "away"
  if (Paths.exists(directory) && (!Paths.isDirectory(directory) || Paths.list(directory).length > 0)) return "orphan"
  const [was, now] = [record?.directory === directory ? record.parent : undefined, parent(directory)]
  const replaced = was && now && (was.inode !== now.inode || (was.born && now.born && was.born !== now.born))
  return entry?.locked !== undefined || !now || replaced || record?.away ? "away" : "leftover"
}

/** What tells a directory's parent from another folder at that path. Device numbers change between boots. */
export function parent(directory: string): Record.Info["parent"] {
  const stats = Paths.orMissing(() => statSync(path.dirname(directory), { bigint: true }))
  // Where a file system has no time of birth, the time of the last change may stand in for it.
  const born = stats && stats.birthtimeNs !== stats.ctimeNs && Number(stats.birthtimeMs)
  return stats && { inode: String(stats.ino), ...(born && { born }) }
}
