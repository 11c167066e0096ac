export * as Revert from "./revert.js"

import { Effect } from "effect"
import path from "node:path"
import { Arrivals, Here, type LifecycleError, Paths, refuse, shared, some } from "../engine/index.js"

// OpenCode's own /undo and /redo put whole files back as if nothing else had happened. After a session has moved,
// OpenCode 2 writes them over those of the checkout that it is in now, and OpenCode 1 deletes them in the one that it has
// left. After an update, they take the base's changes out, which would land as work.
//
// An /undo also takes the person's own edits to those files, and only /redo has them. So we end none without being asked.

/** Edits that are to be taken back or redone. */
export interface Turn {
  readonly checkout: string
  readonly at: number
  /** Absolute, or from the root of the checkout. They may be folders. */
  readonly files: readonly string[]
}

/** The command that each session has been warned about. */
const warned = shared("revert.warned/v1", () => new Map<string, string>())

/** Refuses an /undo or a /redo that would do more than its turns did. */
export const allow = Effect.fnUntraced(function* (
  sessionID: string,
  checkout: string,
  turns: readonly Turn[],
): Effect.fn.Return<void, LifecycleError> {
  warned.delete(sessionID)
  const here = Paths.realOrGiven(checkout)
  const where = yield* elsewhere(here, turns)
  if (where)
    return yield* refuse(
      "session",
      `/undo and /redo cannot reach edits from before this session moved, so nothing was changed. They were made in ${where}`,
    )
  const busy = turns.length > 0 && Arrivals.underWay(here)
  if (busy)
    return yield* refuse(
      "busy",
      `This worktree's ${busy} is under way, so nothing was changed. Wait for it, or stop it with /worktree-cancel.`,
    )
  const seen = new Set<string>()
  for (const turn of turns) {
    // A file goes back to before the first turn that changed it.
    const files = turn.files.filter((file) => !seen.has(file) && seen.add(file))
    for (const { id, kind, names } of files.length > 0 ? yield* Arrivals.since(here, turn.at) : []) {
      const both = names.filter((name) => files.some((file) => overlap(here, name, file)))
      if (both.length > 0)
        return yield* refuse(
          "conflict",
          `A later ${kind} changed ${some(both, 5)}. /undo and /redo would take that out too, so nothing was changed. Take the ${kind} back first, from another session if you want to /redo: /worktree-undo ${id}`,
        )
    }
  }
})

/** For a command in a session whose /undo has changed files. It refuses the first use, and lets a second one pass. */
export function confirm(sessionID: string, command: string): Effect.Effect<void, LifecycleError> {
  return Effect.suspend(() => {
    if (warned.get(sessionID) === command) return Effect.sync(() => void warned.delete(sessionID))
    warned.set(sessionID, command)
    return refuse(
      "session",
      `Nothing was done, as ${command} would end your chance to /redo. Send it again to give up the undone edits, your own in those files too. To keep them, /redo or use another session.`,
    )
  })
}

/** Where some of the turns ran and what to do about it, unless all of them ran here. */
const elsewhere = Effect.fnUntraced(function* (
  here: string,
  turns: readonly Turn[],
): Effect.fn.Return<string | undefined> {
  const turn = turns.findLast(({ checkout }) => !Paths.same(Paths.realOrGiven(checkout), here)) ?? turns[0]
  if (!turn) return undefined
  const there = Paths.realOrGiven(turn.checkout)
  if (!Paths.exists(there))
    return `${turn.checkout}. If that worktree has landed, /worktree-undo takes the land back, and this session returns there.`
  // A restored worktree keeps its time of creation.
  const { record } = (yield* Here.find(there)) ?? {}
  if (record?.managed && turn.at < record.created)
    return `an earlier worktree at ${there}. If they have landed, use git to take them back.`
  return Paths.same(there, here) ? undefined : `${turn.checkout}. Use git there to take them back.`
})

function overlap(root: string, left: string, right: string): boolean {
  const [one, other] = [path.resolve(root, left), path.resolve(root, right)]
  return Paths.contains(one, other) || Paths.contains(other, one)
}
