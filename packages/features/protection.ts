export * as Protection from "./protection.js"

import { Effect } from "effect"
import { z } from "zod"
import { refuse } from "../core/error.js"
import type { Host } from "../core/host.js"
import { Paths } from "../core/paths.js"
import type { Worktree } from "../core/payload.js"
import { Repository } from "../core/repository.js"
import { Store } from "../core/store.js"
import { Target } from "../core/target.js"
import type { Listed, Protection as Reason } from "../sdk/rpc.js"
import { Activity } from "./activity.js"
import { Presence } from "./presence.js"

const pins = Store.folder("pins", z.object({}))

/** A worktree, what is going on in it, and why retention must leave it alone. */
export interface Info {
  readonly target: Target.Info
  readonly managed: boolean
  readonly activity: Listed["activity"]
  readonly protectedBy: readonly Reason[]
}

/** Looks at every worktree of the project. It runs no git command and writes nothing. */
export const survey = Effect.fnUntraced(function* (): Host.Steps<readonly Info[], Activity.Service> {
  const activities = yield* Activity.Service
  const now = yield* Effect.orElseSucceed(activities.now, () => undefined)
  const found: Info[] = []
  for (const [repository, targets] of Map.groupBy(yield* Target.scan(), (target) => target.repository)) {
    const busy = yield* Target.busy(repository)
    const elsewhere = yield* Presence.elsewhere(repository)
    for (const target of targets) {
      const has = (places: readonly string[] = []): boolean =>
        places.some((place) => Paths.contains(target.directory, place))
      const creating = busy.get(Paths.key(target.directory))?.operation === "create"
      const managed = creating || (Target.origin(target)?.managed ?? false)
      const facts: Partial<Record<Reason, boolean>> = {
        unmanaged: !managed,
        // A pin that cannot be read still pins.
        pinned: pins.has(repository, target.slug),
        locked: target.entry?.locked !== undefined && !creating,
        creating,
        session: has(now?.sessions),
        terminal: has(now?.terminals),
        unknown: !now || has(elsewhere),
      }
      const activity = facts.session ? "working" : facts.terminal ? "terminal" : facts.unknown ? "unknown" : "idle"
      found.push({
        target,
        managed,
        activity,
        protectedBy: (Object.keys(facts) as Reason[]).filter((reason) => facts[reason]),
      })
    }
  }
  return found
})

/** Pins a worktree against retention, or unpins it. */
export const pin = Effect.fn("Worktree.pin")(function* (directory: string, pinned: boolean): Host.Steps {
  const target = yield* Target.resolve(directory)
  if (pinned) return yield* pins.write(target.repository, target.slug, {})
  yield* pins.remove(target.repository, target.slug)
  if (pins.has(target.repository, target.slug))
    return yield* refuse(`The pin of ${directory} cannot be read, so it stays; \`status\` names the file.`)
})

/** Drops a removed worktree's pin, so that the next worktree at its path does not inherit it. */
export const forget = Effect.fnUntraced(function* (worktree: Worktree): Host.Steps {
  for (const repository of yield* Repository.all()) yield* pins.remove(repository, worktree.slug)
})
