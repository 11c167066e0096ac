export * as Pins from "./pins.js"

import { Effect } from "effect"
import { z } from "zod"
import { refuse } from "../../error.js"
import { Repository } from "../../git/repository.js"
import type { Host } from "../../host.js"
import { Lookup } from "../../inventory/lookup.js"
import { Target } from "../../inventory/target.js"
import { Store } from "../../store/store.js"
import type { Worktree } from "../../../schema/payload.js"

const store = Store.folder("pins", z.object({}))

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

/** Drops a removed worktree's pin, so that the next worktree at its path does not inherit it. */
export const forget = Effect.fnUntraced(function* (worktree: Worktree): Host.Steps {
  for (const repository of yield* Repository.all()) yield* store.remove(repository, worktree.slug)
})
