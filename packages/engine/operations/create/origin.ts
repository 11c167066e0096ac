export * as Origin from "./origin.js"

import { Effect } from "effect"
import path from "node:path"
import { refuse } from "../../error.js"
import { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { Lookup } from "../../inventory/lookup.js"
import { Primary } from "../../inventory/primary.js"
import { Trust } from "../trust.js"
import { Base } from "./base.js"
import type { Plan } from "./plan.js"
import { PullRequest } from "./pull-request.js"

// What a worktree starts from: a checkout, a branch that exists, or a pull request.

type Request = Partial<Pick<Plan.Request, "name" | "source" | "base" | "branch" | "changes" | "pr">>
export type Input = Omit<Request, "pr"> & { readonly pr?: number | undefined; readonly from?: string | undefined }

/** Fetches what is needed, and says it as a base and a branch. */
export const resolve = Effect.fnUntraced(function* ({ pr, from, ...input }: Input): Host.Steps<Request> {
  const { name, branch } = input
  const given = Object.entries({ pr, from, base: input.base }).flatMap(([key, value]) =>
    value === undefined ? [] : `\`${key}\``,
  )
  if (given.length > 1)
    return yield* refuse(
      "invalid",
      `A worktree has one starting point. Nothing was created. Give ${given.join(" or ")}.`,
    )
  const request = { ...input, source: input.source && (yield* source(input.source)) }
  if (pr) {
    const pull = yield* PullRequest.obtain(pr)
    return {
      ...request,
      name: name ?? `pr-${pr}`,
      base: pull.commit,
      branch: branch === undefined ? `pr/${pr}` : branch,
      pr: pull,
    }
  }
  if (from === undefined) return request
  const found = yield* Base.existing(yield* Repository.open(request.source ?? (yield* Host.Service).primary), from)
  // A branch can be checked out only once, so from one that is, the worktree branches off.
  const start = found.taken || branch !== undefined ? { base: found.branch } : { branch: found.branch }
  return { ...request, name: name ?? path.posix.basename(from), ...start }
})

const source = Effect.fnUntraced(function* (name: string): Host.Steps<string> {
  const directory = yield* Lookup.absolute(yield* Lookup.locate(name))
  if (directory === (yield* Host.Service).primary || Primary.isRoot(directory)) return directory
  // A worktree that is made from a stranger's code would run it.
  yield* Trust.required(yield* Lookup.resolve(directory))
  return directory
})
