export * as Choose from "./choose.js"

import { Effect } from "effect"
import type { Operation, Snapshot } from "../sdk/rpc.js"
import { type LifecycleError, refuse } from "./error.js"

// What a person means by an id, by a name or by nothing at all.

/** The id to undo. With many agents at work the latest operation may be another's, so in a worktree only its own count. */
export function operation(
  all: readonly Operation[],
  text: string | undefined,
  worktree: string | undefined,
): Effect.Effect<string, LifecycleError> {
  const found = all.find(
    ({ id, name, directory, undoable }) =>
      id === text || (undoable && (text ? name === text : !worktree || directory === worktree)),
  )
  if (found) return Effect.succeed(found.id)
  return refuse(
    "unknown",
    `There is nothing to undo${text ? ` by the id or name ${JSON.stringify(text.slice(0, 100))}` : worktree ? " in this worktree" : ""}.`,
  )
}

export function snapshot(all: readonly Snapshot[], text: string | undefined): Effect.Effect<Snapshot, LifecycleError> {
  const found = all.find(({ id, name }) => !text || id === text || name === text)
  if (found) return Effect.succeed(found)
  return refuse(
    "unknown",
    text
      ? `No snapshot has the id or name ${JSON.stringify(text.slice(0, 100))}. A worktree that had nothing to save comes back with undo.`
      : "There are no snapshots.",
  )
}
