export * as Reserve from "./reserve.js"

import { Effect, Exit, Scope } from "effect"
import path from "node:path"
import { refuse } from "../../error.js"
import type { Host } from "../../host.js"
import { Target } from "../../inventory/target.js"
import { Name } from "../../name.js"
import { logged } from "../../report.js"
import { Claims } from "../../store/claims.js"
import { Paths } from "../../system/paths.js"
import { Remove } from "../remove.js"
import { BranchChoice } from "./branch-choice.js"
import type { Plan } from "./plan.js"

const MAX_SUFFIX = 1000

/** Where a new worktree goes, and on which branch. */
export interface Place {
  readonly directory: string
  readonly branch: BranchChoice.Info | null
}

/** Finds the first name that is not in use, and claims it for the scope. */
export const place = Effect.fnUntraced(function* (plan: Plan.Info): Host.Steps<Place, Scope.Scope> {
  if (!Paths.exists(plan.parent)) yield* noteAway(plan.parent)
  for (let attempt = 1; attempt <= (plan.exact ? 1 : MAX_SUFFIX); attempt++) {
    const directory = path.join(plan.parent, Name.folder(Name.numbered(plan.name, attempt)))
    if (Paths.exists(directory)) continue
    const scope = yield* Scope.fork(yield* Effect.scope)
    const free = yield* consider(plan, attempt, directory).pipe(Scope.provide(scope))
    if (free) return free
    yield* Scope.close(scope, Exit.void)
  }
  return yield* refuse(
    "taken",
    `The name ${plan.name} is in use in ${plan.parent}. Nothing was created. Choose another name.`,
  )
})

const consider = Effect.fnUntraced(function* (
  plan: Plan.Info,
  attempt: number,
  directory: string,
): Host.Steps<Place | undefined, Scope.Scope> {
  if ((yield* Claims.take(plan.repository, directory)) !== "taken" || Paths.exists(directory)) return undefined
  // A worktree that was deleted by hand gives up its name.
  const old = yield* Target.find(directory)
  if (old && Target.state(old) === "away") return undefined
  if (old) yield* Remove.prune(old).pipe(logged(`Could not clear the leftover of ${directory}`))
  if (old && (yield* Target.find(directory))) return undefined

  if (plan.branch === null) return { directory, branch: null }
  const wanted =
    "name" in plan.branch
      ? plan.branch.name
      : Name.branch(plan.branch.template, Name.numbered(plan.branch.spelled, attempt))
  const branch = yield* BranchChoice.choose(plan, plan.branch, wanted)
  return branch.kind === "tryNextSuffix" ? undefined : { directory, branch }
})

/** Once the parent has been made again, the worktrees on a disk that is not mounted would pass for deleted ones. */
const noteAway = Effect.fnUntraced(function* (parent: string): Host.Steps {
  for (const target of yield* Target.scan()) {
    const folder = path.dirname(target.directory)
    if (!(target.record || target.listed) || !Paths.contains(folder, parent) || Paths.exists(folder)) continue
    yield* Target.remember(target.repository, { ...(yield* Target.describe(target)), away: true })
  }
})
