export * as Revert from "./revert.js"

import { Effect } from "effect"
import { Here, type LifecycleError, Paths, refuse } from "../engine/index.js"

// OpenCode's own /undo and /redo put a turn's files back as if the session had never moved. OpenCode 2 writes them over
// those of the checkout that it is in now, and OpenCode 1 deletes them in the one that it has left.

/** A turn that changed files: where it ran, and when. */
export interface Turn {
  readonly checkout: string
  readonly at: number
}

/** Refuses unless all of the turns ran in this checkout. */
export const allow = Effect.fnUntraced(function* (
  checkout: string,
  turns: readonly Turn[],
): Effect.fn.Return<void, LifecycleError> {
  const here = Paths.realOrGiven(checkout)
  const { record } = (yield* Here.find(here)) ?? {}
  const other = turns.findLast((turn) => !Paths.same(Paths.realOrGiven(turn.checkout), here))?.checkout
  const refused = (where: string): Effect.Effect<never, LifecycleError> =>
    refuse(
      "session",
      `/undo and /redo cannot reach edits from before this session moved, so nothing was changed. They were made in ${where}`,
    )
  if (other && Paths.exists(other)) return yield* refused(`${other}. Use git there to take them back.`)
  if (other)
    return yield* refused(
      `${other}. If that worktree has landed, /worktree-undo takes the land back, and this session returns there.`,
    )
  // A restored worktree keeps its time of creation.
  if (record?.managed && turns.some(({ at }) => at < record.created))
    return yield* refused("an earlier worktree at this path. If they have landed, use git to take them back.")
})
