export * as WorktreeRemoval from "./removal.js"

import { Worktree } from "@opencode/schema/worktree"
import { Effect, type LayerMap } from "effect"
import { rmdir } from "fs/promises"
import path from "path"
import { Changes } from "./lifecycle/changes.js"
import { Drain } from "./lifecycle/drain.js"
import { Entry } from "./lifecycle/entry.js"
import { attempt } from "./lifecycle/error.js"
import { Leftover } from "./lifecycle/leftover.js"
import { Paths } from "./lifecycle/paths.js"

type Ref = { readonly directory: string; readonly workspaceID?: string }
type Row = { readonly directory: string; readonly strategy?: string }

/** Why the removal would be refused, found out before anything is stopped for it. */
export const refusal = Effect.fnUntraced(function* (row: Row, force: boolean, caller?: string) {
  if (caller && Paths.leadsInto(row.directory, caller))
    return { message: `Cannot remove ${row.directory} from inside it`, forceRequired: false }
  const gitdir = row.strategy === "git" ? Entry.gitdir(row.directory) : undefined
  if (!gitdir) return undefined
  if (Entry.lockReason(gitdir) !== undefined) return { message: `${row.directory} is locked`, forceRequired: false }
  if (force) return undefined
  if (Paths.exists(path.join(gitdir, "modules")))
    return { message: `${row.directory} contains submodules`, forceRequired: true }
  // A checkout that git cannot read gets git's own error from the strategy.
  const changes = yield* Changes.list(row.directory).pipe(Effect.orElseSucceed(() => []))
  if (changes.length === 0) return undefined
  return { message: `${row.directory} contains modified or untracked files`, forceRequired: true }
})

/** Shuts down every local Location at or under a directory, and waits for it. */
export const evict = Effect.fn("Worktree.evict")(function* <K extends Ref, I, E>(
  locations: LayerMap.LayerMap<K, I, E>,
  directory: string,
) {
  const closing = yield* Drain.start(locations, (ref) => !ref.workspaceID && Paths.leadsInto(directory, ref.directory))
  if (yield* Drain.ended(closing, 10)) return
  return yield* new Worktree.OperationError({ message: `${directory} is still in use and was not removed` })
})

/** Removes a git worktree's directory if it is empty and git has forgotten it. Returns whether it did. */
export const clearLeftover = Effect.fnUntraced(
  function* <K extends Ref, I, E>(locations: LayerMap.LayerMap<K, I, E>, primary: string, row: Row) {
    const forgotten = yield* attempt(
      () =>
        row.strategy === "git" &&
        Paths.exists(row.directory) &&
        Leftover.state(row.directory, undefined) === "leftover" &&
        !entry(primary, row.directory),
    )
    if (!forgotten) return false
    yield* evict(locations, row.directory)
    yield* attempt(() => rmdir(row.directory))
    return true
  },
  Effect.catch((error) => Effect.logWarning("worktree leftover not cleared", { error }).pipe(Effect.as(false))),
)

/** Git's entry for a directory, which outlives the directory itself. */
export function entry(primary: string, directory: string) {
  const common = Entry.common(primary)
  return common ? Entry.list(common).find((item) => Paths.same(item.directory, directory)) : undefined
}
