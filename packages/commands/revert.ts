export * as Revert from "./revert.js"

import { Effect } from "effect"
import { type LifecycleError, Paths, refuse } from "../engine/index.js"

// OpenCode's own /undo and /redo put a turn's files back as if the session had never moved. OpenCode 2 writes them over
// those of the checkout that it is in now, and OpenCode 1 deletes them in the one that it has left.

/** Refuses unless all of the turns' files are from the checkout `here`. */
export function allow(here: string, origins: readonly string[]): Effect.Effect<void, LifecycleError> {
  const other = [...new Set(origins)].findLast(
    (origin) => !Paths.same(Paths.realOrGiven(origin), Paths.realOrGiven(here)),
  )
  if (!other) return Effect.void
  const advice = Paths.exists(other)
    ? "Use git there to take them back."
    : "If that worktree has landed, /worktree-undo takes the land back, and this session returns there."
  return refuse(
    "session",
    `/undo and /redo cannot reach edits from before this session moved, so nothing was changed. They were made in ${other}. ${advice}`,
  )
}
