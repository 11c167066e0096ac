export * as Evidence from "./evidence.js"

import { Effect, Result } from "effect"
import path from "node:path"
import { Entry } from "../git/entry.js"
import { Presence } from "../store/presence.js"
import { Paths } from "../system/paths.js"
import { Pruned } from "./pruned.js"
import type { Target } from "./target.js"

/** What has become of a worktree that is not at its path. */
export type Info =
  | { readonly kind: "gone" }
  | { readonly kind: "moved"; readonly to: string }
  | { readonly kind: "unsure"; readonly why: string }

/** A missing path does not show that a worktree was deleted, so this looks for signs that it was not. */
export const of = Effect.fnUntraced(function* ({ repository, directory, entry }: Target.Info): Effect.fn.Return<Info> {
  const parent = path.dirname(directory)
  const beside = (entry ? Paths.list(parent) : [])
    .map((name) => path.join(parent, name))
    .filter((other) => Result.getOrUndefined(Result.try(() => Entry.gitdir(other))) === entry?.gitdir)
  // One that was pruned earlier still names the entry, whose name git has used again.
  const unpruned = yield* Effect.filter(beside, (other) =>
    Effect.map(Pruned.find(repository, other, path.basename(entry?.gitdir ?? "")), (kept) => !kept),
  )
  const [to, ...more] = new Set(unpruned.map(Paths.real))
  if (to && more.length === 0) return { kind: "moved", to }
  if (to)
    return {
      kind: "unsure",
      why: `${[to, ...more].join(" and ")} could each be it. Run \`git worktree repair\` in the right one`,
    }
  if (Presence.elsewhere(repository, "loaded").some((loaded) => Paths.same(loaded.directory, directory)))
    return { kind: "unsure", why: "another server has it loaded, perhaps in a container. Remove it from there" }
  return { kind: "gone" }
})
