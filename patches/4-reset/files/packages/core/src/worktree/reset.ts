export * as WorktreeReset from "./reset.js"

import { Worktree } from "@opencode/schema/worktree"
import { Effect } from "effect"
import { Changes } from "./lifecycle/changes.js"
import { Entry } from "./lifecycle/entry.js"
import { LifecycleError, refuse } from "./lifecycle/error.js"
import { Paths } from "./lifecycle/paths.js"
import { Refs } from "./lifecycle/refs.js"
import { Wipe } from "./lifecycle/wipe.js"

/** Makes a linked worktree a clean checkout. Every refusal comes before the first change. */
export const run = Effect.fnUntraced(
  function* (directory: string, input: Worktree.ResetInput, rows: readonly { readonly directory: string }[]) {
    const entry = Entry.read(Entry.gitdir(directory) ?? directory)
    if (!entry || !Paths.same(entry.directory, directory))
      return yield* refuse(`${directory} is not a linked git worktree`)
    const inner = [...rows, ...Entry.list(Entry.common(directory) ?? directory)].find(
      (other) => Paths.contains(directory, other.directory) && !Paths.same(directory, other.directory),
    )
    if (inner) return yield* refuse(`Cannot reset ${directory}: the worktree ${inner.directory} is inside it`)
    if (!input.force && (yield* Changes.list(directory)).length > 0)
      return yield* new LifecycleError({
        message: `${directory} contains modified or untracked files`,
        forceRequired: true,
      })
    const commit = yield* input.ref === undefined ? Refs.defaultTip(directory) : Refs.commit(directory, input.ref)
    yield* Wipe.to(entry, commit)
  },
  Effect.mapError(
    (error) => new Worktree.OperationError({ message: error.message, forceRequired: error.forceRequired ?? false }),
  ),
)
