export * as Turns from "./turns.js"

import { Effect, Exit, Scope } from "effect"
import type { Worktrees } from "../../../sdk/effect.js"
import { Repository } from "../../git/repository.js"
import { Here } from "../../inventory/here.js"
import { History } from "../../operations/history.js"
import { Presence } from "../../store/presence.js"
import { Paths } from "../../system/paths.js"
import { activity } from "../events.js"
import type { Instance } from "../instance.js"

// An operation that changes a worktree's files is refused while a turn runs there, and a turn waits while one runs.

const CHANGING = new Set(["land", "update", "switch", "undo"])

/** Tells other servers of each session that is working in this instance. */
export const attach = Effect.fnUntraced(function* (
  tree: Worktrees,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  const repository = Repository.find(instance.checkout)
  const scope = yield* Effect.scope
  const working = new Map<string, Scope.Closeable>()
  if (!repository) return
  yield* tree.onEvent(
    Effect.fnUntraced(function* (event) {
      const change = activity(event)
      const turn = change && working.get(change.sessionID)
      if (!change || change.working === Boolean(turn)) return
      if (turn)
        return yield* Effect.andThen(
          Effect.sync(() => working.delete(change.sessionID)),
          Scope.close(turn, Exit.void),
        )
      const own = yield* Scope.fork(scope)
      working.set(change.sessionID, own)
      yield* Scope.provide(
        Presence.announce(repository, "session", { directory: instance.checkout, session: change.sessionID }),
        own,
      )
    }),
  )
})

/** Waits until no server is changing the files of the worktree that a directory is in. */
export const wait = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<void, never, Scope.Scope> {
  const here = yield* Here.find(Paths.realOrGiven(directory))
  const busy = (): boolean =>
    !!here &&
    History.running(here.repository).some(
      (other) => CHANGING.has(other.kind) && Paths.same(other.directory, here.entry.directory),
    )
  if (!here || !busy()) return
  yield* Presence.announce(here.repository, "message", { directory: here.entry.directory })
  while (busy()) yield* Effect.sleep(50)
}, Effect.scoped)
