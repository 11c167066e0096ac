export * as Attempt from "./attempt.js"

import { Clock, Effect, Schedule, type Scope } from "effect"
import path from "node:path"
import { refuse } from "../../error.js"
import { Advance } from "../../git/advance.js"
import { Entry } from "../../git/entry.js"
import { Git } from "../../git/git.js"
import type { Host } from "../../host.js"
import { Target } from "../../inventory/target.js"
import { logged } from "../../report.js"
import type { Folder } from "../../snapshot/folder.js"
import { Journal } from "../../store/journal.js"
import { Owner } from "../../store/owner.js"
import { Trash } from "../../store/trash.js"
import { Paths } from "../../system/paths.js"
import { Guard } from "../guard.js"
import { Scratch } from "./scratch.js"

// What `land`, `update` and `handoff` have in common.

export interface Info extends Folder.Key {
  readonly entry: Entry.Info
  /** Notes the next step, on disk. */
  readonly note: (step: Journal.Landing["step"], plan: Journal.Landing["plan"]) => Host.Step<Journal.Landing>
}

/** Journals an operation on a worktree whose lock the caller has, until the scope closes. */
export const begin = Effect.fnUntraced(function* (
  target: Target.Info,
  operation: Journal.Landing["operation"],
): Host.Steps<Info, Scope.Scope> {
  const { repository, entry } = target
  if (!entry) return yield* refuse("unknown", "It is not a linked git checkout.")
  const id = Journal.id(yield* Clock.currentTimeMillis)
  const key = { repository, id, record: yield* Target.describe(target) }
  const begun = { id, owner: yield* Owner.of(repository), operation, record: key.record }
  yield* Journal.store.write(repository, id, { ...begun, step: "combine" })
  yield* Effect.addFinalizer(() => end(key))
  const note: Info["note"] = (step, plan) =>
    Effect.as(Journal.store.write(repository, id, { ...begun, step, plan }, "synced"), { ...begun, step, plan })
  return { ...key, entry, note }
})

/** Forgets an operation, and deletes its scratch checkout. */
export function end(key: Folder.Key): Effect.Effect<void> {
  return Scratch.close(key).pipe(
    Effect.andThen(Journal.store.remove(key.repository, key.id)),
    Effect.andThen(Effect.forkDetach(Trash.empty(key.repository))),
    logged(`Could not tidy up beside ${key.record.directory}`),
  )
}

/** Looks at a checkout that is to go from one tree to another, and refuses if anything there would be lost. */
export const clear = Effect.fnUntraced(function* (
  key: Folder.Key,
  move: Omit<Advance.Input, "spare">,
): Host.Steps<Advance.Input & Advance.Look> {
  const input = { ...move, spare: yield* Scratch.spare(key) }
  const look = yield* Advance.look(input)
  if (look.blocking.length > 0) return yield* inTheWay(move.directory, look.blocking)
  return { ...input, ...look }
})

/** Waits for another git, such as an editor's, to let go of a checkout's index. */
export function indexFree(directory: string): Host.Step {
  const lock = path.join(Entry.gitdir(directory) ?? directory, "index.lock")
  return Effect.suspend(() =>
    Paths.exists(lock)
      ? refuse("busy", `Another git is working in ${directory}. Try again, or delete ${lock} if none is.`)
      : Effect.void,
  ).pipe(Effect.retry({ times: 20, schedule: Schedule.spaced(100) }))
}

/** The refusal for files that would be overwritten. */
export function inTheWay(directory: string, names: readonly string[]): Host.Step<never> {
  return refuse(
    "dirty",
    `It would overwrite ${Guard.some(names, 20)} in ${directory}. Commit those changes, or move them away.`,
  )
}

/** The commit that a checkout is on. */
export function head(directory: string): Host.Step<string | undefined> {
  return Git.ask(directory, ["rev-parse", "--quiet", "--verify", "HEAD"])
}
