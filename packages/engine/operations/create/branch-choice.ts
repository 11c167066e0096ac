export * as BranchChoice from "./branch-choice.js"

import { Effect } from "effect"
import { messageOf, refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Refs } from "../../git/refs.js"
import { Remotes } from "../../git/remotes.js"
import { Host } from "../../host.js"
import { explain } from "../../report.js"
import { fetch, fetchUnknown } from "../fetch.js"
import type { Plan } from "./plan.js"

/** The branch that a new worktree gets: one made at the base, one that exists, or one set to a remote's and tracking it. */
export type Info =
  | { readonly kind: "new"; readonly name: string; readonly commit?: undefined }
  | { readonly kind: "existing"; readonly name: string; readonly commit: string }
  | {
      readonly kind: "tracking"
      readonly name: string
      readonly commit: string
      readonly upstream: Upstream
      readonly was?: string | undefined
    }

/** A remote's branch, and why it may be out of date. */
interface Upstream extends Remotes.Fetched {
  readonly stale?: string | undefined
}

/** Decides what a branch name means. A templated one that cannot be used gives way to the next suffix. */
export const choose = Effect.fnUntraced(function* (
  plan: Plan.Info,
  asked: NonNullable<Plan.Info["branch"]>,
  spelled: string,
): Host.Steps<Info | { readonly kind: "tryNextSuffix" }> {
  const { repository } = plan
  const named = yield* Branch.find(repository, spelled)
  if (named.commit && !asked.local && "name" in asked) yield* refuseHiding(plan, spelled)
  const remote = named.commit || asked.local ? undefined : yield* onRemote(plan, spelled, "name" in asked)
  const local = remote && remote.name !== spelled ? yield* Branch.find(repository, remote.name) : named
  const { name } = local
  const commit = remote?.commit ?? local.commit

  if ("template" in asked && (local.checkedOutAt || (commit && (asked.local || plan.baseAsked))))
    return { kind: "tryNextSuffix" }
  if (local.checkedOutAt)
    return yield* refuse(
      "taken",
      `The branch ${name} is already checked out at ${local.checkedOutAt}. Nothing was created. Name another branch.`,
    )
  if (!local.commit) yield* Branch.refuseClash(repository, name)
  if (!commit) return { kind: "new", name }
  if (plan.baseAsked && plan.commit && !(yield* Refs.contains(repository.checkout, commit, plan.commit)))
    return yield* refuse(
      "conflict",
      `The branch ${spelled} exists, and ${plan.base} is not in its history. Nothing was created. ` +
        "Leave the base out to work on that branch, or name a new one.",
    )
  if (!remote) return { kind: "existing", name, commit }
  if (local.commit && !(yield* Refs.contains(repository.checkout, commit, local.commit)))
    return yield* refuse(
      "conflict",
      `The local branch ${name} has commits that ${spelled} does not. Nothing was created. ` +
        `Ask for ${name} to work on those, or for a new branch with ${spelled} as its base.`,
    )
  const follows = local.commit && (yield* Remotes.behind(repository.checkout, `refs/heads/${name}`))
  if (follows && follows.tracking !== remote.tracking)
    return yield* refuse(
      "conflict",
      `The local branch ${name} follows ${Refs.short(follows.tracking)}, not ${spelled}. Nothing was created. ` +
        `Ask for a new branch with ${spelled} as its base.`,
    )
  return { kind: "tracking", name, commit, upstream: remote, was: local.commit }
})

/** A local branch may be called `origin/topic` too, and either may be the one that is meant. */
const refuseHiding = Effect.fnUntraced(function* ({ repository }: Plan.Info, spelled: string): Host.Steps {
  if (!spelled.includes("/") || !(yield* Refs.find(repository.checkout, `refs/remotes/${spelled}`))) return
  return yield* refuse(
    "conflict",
    `${spelled} names both a local branch and a remote's. Nothing was created. Rename the local one with \`git branch -m\`.`,
  )
})

/** A local branch called `origin/topic` would hide the remote's for good, so that name is fetched or refused. */
const onRemote = Effect.fnUntraced(function* (
  { repository }: Plan.Info,
  spelled: string,
  outright: boolean,
): Host.Steps<Upstream | undefined> {
  const host = yield* Host.Service
  const { checkout } = repository
  const known = yield* Remotes.find(checkout, spelled)
  let stale: string | undefined
  if (known && !known.commit && outright)
    yield* fetch(repository, known).pipe(
      explain(
        (message) =>
          `Nothing was created. ${spelled} means a branch of the remote ${known.remote}; ` +
          `give a new branch a name that does not start with "${known.remote}/". ${message}`,
      ),
    )
  else if (!host.options.fetch) return known?.commit ? known : undefined
  else if (known)
    stale = yield* Effect.match(fetch(repository, known), { onFailure: messageOf, onSuccess: () => undefined })
  else if (outright) yield* fetchUnknown(repository, spelled)
  const found = yield* Remotes.find(checkout, spelled)
  return found?.commit ? { ...found, stale } : undefined
})
