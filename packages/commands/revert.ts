export * as Revert from "./revert.js"

import { Effect } from "effect"
import path from "node:path"
import { Arrivals, Here, type LifecycleError, Paths, refuse, some } from "../engine/index.js"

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

/** Refuses an /undo or a /redo that would do more than its turns did. */
export const allow = Effect.fnUntraced(function* (
  checkout: string,
  turns: readonly Turn[],
): Effect.fn.Return<void, LifecycleError> {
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

/**
 * A command's text, less the `--no-redo` at its end that it needs if the session has undone edits. Sending it twice
 * would not do: OpenCode 2 leaves a refused command in the prompt, where one more Enter sends it again.
 */
export function consent(name: string, text: string, redoable: boolean): Effect.Effect<string, LifecycleError> {
  const rest = text.replace(/(^|\s+)--no-redo\s*$/, "")
  if (!redoable || rest !== text) return Effect.succeed(rest)
  return refuse(
    "session",
    `Nothing was done, as /${name} would end your chance to /redo. Put --no-redo at its end to give up the undone edits, your own in those files too. To keep them, /redo or use another session.`,
  )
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
