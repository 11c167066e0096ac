export * as LeftOut from "./left-out.js"

import { Effect } from "effect"
import { printable } from "../error.js"
import type { Target } from "../inventory/target.js"
import { Logs } from "../store/logs.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"

// Stock provisions nothing, so a file or a submodule that cannot be had does not fail a create or a reset. But the
// person has to hear of it, and a hook has no answer of its own.

const listening = shared("left-out/v1", () => new Map<string, string[]>())

/** Says what provisioning has left out of a worktree, in the host's log and to the operation that is setting it up. */
export function report(directory: string, note: string): Effect.Effect<void> {
  return Effect.suspend(() => {
    listening.get(Paths.key(directory))?.push(printable(note))
    return Effect.logWarning(note)
  })
}

/** Runs the hooks of a claimed worktree, and adds what they report to `notes` and to the worktree's log. */
export function collect({ repository, directory, slug }: Target.Info, notes: string[]) {
  return <A, E, R>(hooks: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.suspend(() => {
      const reported: string[] = []
      listening.set(Paths.key(directory), reported)
      const end = Effect.sync(() => {
        listening.delete(Paths.key(directory))
        for (const note of reported) Logs.note(repository, slug, note)
        notes.push(...reported)
      })
      return Effect.ensuring(hooks, end)
    })
}
