export * as Pins from "./pins.js"

import { Effect } from "effect"
import { z } from "zod"
import { refuse } from "../../error.js"
import type { Host } from "../../host.js"
import { Lookup } from "../../inventory/lookup.js"
import type { Target } from "../../inventory/target.js"
import { Store } from "../../store/store.js"

const store = Store.files("worktrees/*/pin.json", z.object({}))

/** Whether a worktree is pinned. A pin that cannot be read still pins. */
export function has(target: Target.Info): boolean {
  return store.has(target.repository, target.slug)
}

/** Pins a worktree against retention, or unpins it. */
export const set = Effect.fn("Worktree.pin")(function* (directory: string, pinned: boolean): Host.Steps {
  const target = yield* Lookup.resolve(directory)
  if (pinned) return yield* store.write(target.repository, target.slug, {})
  yield* store.remove(target.repository, target.slug)
  if (has(target))
    return yield* refuse("storage", `The pin of ${directory} cannot be read, so it stays; \`status\` names the file.`)
})
