export * as Choose from "./choose.js"

import { Effect } from "effect"
import type { Operation, Snapshot } from "../sdk/rpc.js"
import { type LifecycleError, refuse } from "./error.js"
import { Paths } from "./system/paths.js"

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

/** Without a name, the person means the worktree that went last. An older one's snapshot would be a surprise. */
export function snapshot(
  all: readonly Snapshot[],
  text: string | undefined,
  operations: readonly Operation[],
): Effect.Effect<Snapshot, LifecycleError> {
  const found = all.find(({ id, name }) => !text || id === text || name === text)
  const last = text
    ? undefined
    : operations.find(
        ({ kind, directory, undoable }) => ["land", "remove"].includes(kind) && undoable && !Paths.exists(directory),
      )
  if (last && last.directory !== found?.directory && last.at > (found?.created ?? 0))
    return refuse(
      "unknown",
      `${last.name} went last, and had nothing to save. To get it back, undo its ${last.kind === "land" ? "land" : "removal"}.${found ? ` For an older snapshot, give its name, such as ${found.name}.` : ""}`,
    )
  const back = operations.some(
    ({ kind, directory, at }) => kind === "undo" && directory === found?.directory && at > found.created,
  )
  if (!text && found && back && Paths.exists(found.directory))
    return refuse("unknown", `${found.name} went last, and is back already. For a snapshot, give its name or id.`)
  if (found) return Effect.succeed(found)
  return refuse(
    "unknown",
    text
      ? `No snapshot has the id or name ${JSON.stringify(text.slice(0, 100))}. A worktree that had nothing to save comes back with undo.`
      : "There are no snapshots.",
  )
}
