export * as Rules from "./rules.js"

import path from "node:path"
import { Paths } from "../engine/index.js"
import type { Seam } from "./seam.js"
import { Tools } from "./seam/tools.js"

// The host reads permission rules for each folder, from its files and its parents'. A worktree has only the committed
// ones, so the primary checkout is asked too, and the stricter answer holds.

/** The rules to add to a request, for what the primary checkout would ask about or deny. */
export async function inPrimary(caller: Seam.Link, request: Tools.Request, primary: string): Promise<Tools.Rule[]> {
  const { directory, worktree } = caller.instance
  const { permission, patterns, sessionID } = request
  const ruleset = await Tools.rules(await caller.load(Paths.counterpart(directory, worktree, primary)), sessionID)
  const found = patterns.flatMap((pattern) => {
    const file = path.resolve(worktree, pattern)
    // There, its own files are not external, and the paths of other files start from another folder.
    if (permission === "external_directory" && Paths.contains(primary, file)) return []
    const moved = ["read", "edit"].includes(permission) && !path.isAbsolute(pattern) && !Paths.contains(worktree, file)
    const action = Tools.evaluate(ruleset, permission, moved ? path.relative(primary, file) : pattern)
    return action === "allow" ? [] : { permission, pattern, action }
  })
  // The last match wins, and one pattern may match another.
  return found.toSorted((a, b) => Number(a.action === "deny") - Number(b.action === "deny"))
}
