export * as Consent from "./consent.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Objects } from "../git/objects.js"
import type { Work } from "./work.js"

// The person's yes about a commit and those before it. It is a setting of git's, which adds nothing to the history. It
// is for one worktree, as another may have more of that commit.

/** `keep` lets the commit go out. `values` lets only values go out that the work has in common with it. */
export type Kind = "keep" | "values"

/** The command that gives it. */
export function command(work: Work.Info, kind: Kind, commit: string): string {
  return `\`git config ${prefix(work, kind)}${commit} true\``
}

/** The commits that it has been given for. */
export const given = Effect.fnUntraced(function* (
  work: Work.Info,
  kind: Kind,
): Effect.fn.Return<string[], LifecycleError> {
  const [{ checkout }, start] = [work, prefix(work, kind)]
  const keys = [...(yield* checkout.settings()).keys()].filter(
    (key) => key.startsWith(start) && /^[0-9a-f]{40,}$/.test(key.slice(start.length)),
  )
  const enabled = yield* Effect.filter(keys, (key) => checkout.enabled(key))
  return yield* Objects.present(
    checkout,
    enabled.map((key) => key.slice(start.length)),
  )
})

function prefix({ record }: Work.Info, kind: Kind): string {
  return `opencode-worktree.${record.slug}.${kind}-`
}
