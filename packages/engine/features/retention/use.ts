export * as Use from "./use.js"

import { Effect } from "effect"
import { Reflog } from "../../git/reflog.js"
import type { Target } from "../../inventory/target.js"
import { Paths } from "../../system/paths.js"
import type { Activity } from "../sessions/activity.js"

/** The latest of: a worktree's creation, a move of its HEAD, and anything in one of its sessions. Edits come on top. */
export const last = Effect.fnUntraced(function* (
  target: Target.Info,
  sessions: readonly Activity.Session[],
): Effect.fn.Return<number> {
  const moved = (target.entry && (yield* Reflog.read(target.entry.gitdir)).at(-1)?.time) ?? 0
  return sessions
    .filter((session) => Paths.contains(target.directory, session.directory))
    .reduce((latest, session) => Math.max(latest, session.updated), Math.max(target.record?.created ?? 0, moved))
})
