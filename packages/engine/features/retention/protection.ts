export * as Protection from "./protection.js"

import { Effect } from "effect"
import type { Host } from "../../host.js"
import { Target } from "../../inventory/target.js"
import { Claims } from "../../store/claims.js"
import { Presence } from "../../store/presence.js"
import { Paths } from "../../system/paths.js"
import type { Listed, Protection as Reason } from "../../../sdk/rpc.js"
import { Activity } from "../sessions/activity.js"
import { Preparation } from "../tasks/preparation.js"
import { Pins } from "./pins.js"

/** A worktree, what is going on in it, and why retention must leave it alone. */
export interface Info {
  readonly target: Target.Info
  readonly managed: boolean
  readonly activity: Listed["activity"]
  readonly protectedBy: readonly Reason[]
}

/** Looks at some worktrees. It runs no git command and writes nothing. */
export const survey = Effect.fnUntraced(function* (
  all: readonly Target.Info[],
): Host.Steps<readonly Info[], Activity.Service> {
  const activities = yield* Activity.Service
  const now = yield* Effect.orElseSucceed(activities.now, () => undefined)
  const found: Info[] = []
  for (const [repository, targets] of Map.groupBy(all, (target) => target.repository)) {
    const busy = Claims.unsettled(repository)
    const elsewhere = Presence.elsewhere(repository, "loaded").map(({ directory }) => directory)
    for (const target of targets) {
      const has = (places: readonly string[] = []): boolean =>
        places.some((place) => Paths.contains(target.directory, place))
      const preparing = Preparation.read(repository, target.slug).state === "preparing"
      const creating = busy.get(Paths.key(target.directory))?.steps.some(({ type }) => type === "add") ?? false
      const managed = creating || (Target.origin(target)?.managed ?? false)
      const facts: Partial<Record<Reason, boolean>> = {
        unmanaged: !managed,
        pinned: Pins.has(target),
        locked: target.entry?.locked !== undefined && !creating,
        creating: creating || preparing,
        session: has(now?.sessions),
        terminal: has(now?.terminals),
        unknown: !now || has(elsewhere),
      }
      const activity = has(now?.waiting)
        ? "waiting"
        : facts.session
          ? "working"
          : facts.terminal
            ? "terminal"
            : facts.unknown
              ? "unknown"
              : "idle"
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
