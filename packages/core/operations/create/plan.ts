export * as Plan from "./plan.js"

import { Effect } from "effect"
import path from "node:path"
import { type Draft, Editable } from "../../../schema/payload.js"
import { type LifecycleError, refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Git } from "../../git/git.js"
import { Refs } from "../../git/refs.js"
import { Repository } from "../../git/repository.js"
import { Hook } from "../../hook.js"
import { Host } from "../../host.js"
import { Name } from "../../name.js"
import { Options } from "../../options.js"
import { Lock } from "../../state/lock.js"
import { Paths } from "../../system/paths.js"

const MAX_NESTED_HOOKS = 8

export interface Request {
  readonly source: string
  readonly parent: string
  readonly name: string
  /** The name as it was typed, if the host has tidied it. That is what the option's branch template sees. */
  readonly spelled?: string | undefined
  readonly base?: string | undefined
  /** A branch that is named outright, or null for a detached HEAD. */
  readonly branch?: string | null | undefined
  /** The host's own branch template, for when neither the request nor the options name one. */
  readonly template?: string | undefined
  readonly strategy?: string | undefined
}

/** A request that the hooks have seen and that has been checked. */
export interface Info {
  readonly repository: Repository.Info
  readonly source: string
  readonly parent: string
  readonly name: string
  readonly strategy: string
  /** The starting ref as it was named, and its commit. Another plugin's strategy resolves its own refs. */
  readonly base: string
  readonly commit: string | undefined
  /** A template follows the name through its suffixes. With `fresh`, a branch that exists puts that name in use. */
  readonly branch:
    { readonly name: string } | { readonly template: string; readonly spelled: string; readonly fresh: boolean } | null
  /** Refuse a name in use, in place of adding a suffix. */
  readonly exact?: boolean
}

/** Refuses a name that breaks the limits. */
export function checkName(name: string): Effect.Effect<void, LifecycleError> {
  const problem = Name.problem(name)
  if (!problem) return Effect.void
  return refuse(
    "invalid",
    `Invalid worktree name ${JSON.stringify(name.slice(0, 100))}: ${problem}. Nothing was created.`,
  )
}

/** Applies the options and `create.before` to a request, and checks the result. It creates nothing. */
export const make = Effect.fn("Worktree.plan")(function* (request: Request): Host.Steps<Info> {
  const host = yield* Host.Service
  if (host.caller.hooks.length >= MAX_NESTED_HOOKS)
    return yield* refuse(
      "hook",
      "Worktree hooks keep creating worktrees, whose hooks create more. This one was not created.",
    )
  yield* checkName(request.name)
  const repository = yield* Repository.open(request.source)
  const configured = host.options.branch === undefined ? request.template : host.options.branch
  const template = request.branch === undefined ? configured : undefined
  const fresh = host.options.branch === undefined
  const spelled = (fresh ? undefined : request.spelled) ?? request.name
  const offered = template ? Name.branch(template, Name.numbered(spelled, 1)) : (request.branch ?? null)
  const draft: Draft = {
    projectID: host.projectID,
    source: request.source,
    name: request.name,
    parent: request.parent,
    branch: offered,
    base: request.base ?? host.options.base ?? "HEAD",
  }
  yield* Hook.run("create.before", draft)

  const edited = Editable.safeParse(draft)
  if (!edited.success)
    return yield* refuse("invalid", `Invalid worktree draft (${Options.describe(edited.error)}). Nothing was created.`)
  const { name, branch, base } = edited.data
  yield* checkName(name)
  if (edited.data.parent.includes("\0"))
    return yield* refuse("invalid", "Invalid parent: it contains NUL. Nothing was created.")
  const parent = Paths.real(path.resolve(host.primary, edited.data.parent))
  const templated =
    template && branch === offered ? { template, fresh, spelled: name === request.name ? spelled : name } : undefined
  if (!templated && branch !== null) yield* Branch.validate(repository, branch)
  const strategy = request.strategy ?? "git"
  const commit = yield* start(repository, base, host.strategies.has(strategy))
  return {
    repository,
    source: request.source,
    parent,
    name,
    strategy,
    base,
    commit,
    branch: templated ?? (branch === null ? null : { name: branch }),
  }
})

/** Bounds a step that fetches, and keeps it from colliding with another fetch of the same ref. */
export function fetching(repository: Repository.Info, step: Effect.Effect<string, LifecycleError>): Host.Step<string> {
  return Host.Service.use((host) =>
    step.pipe(
      Effect.timeoutOrElse({
        duration: host.options.hookTimeout * 1000,
        orElse: () => refuse("git", `The fetch took over ${host.options.hookTimeout} seconds. Nothing was changed.`),
      }),
      Lock.exclusive(repository, "fetch"),
    ),
  )
}

const start = Effect.fnUntraced(function* (
  repository: Repository.Info,
  base: string,
  foreign: boolean,
): Host.Steps<string | undefined> {
  const host = yield* Host.Service
  if (host.options.fetch) return yield* fetching(repository, fetched(repository.checkout, base))
  return foreign ? undefined : yield* Refs.commit(repository.checkout, base)
})

/** The commit a ref names after fetching it. A local branch gives way to its remote tip unless it is ahead. */
const fetched = Effect.fnUntraced(function* (checkout: string, ref: string): Effect.fn.Return<string, LifecycleError> {
  const remote = yield* Refs.remoteOf(checkout, ref)
  if (!remote) return yield* Refs.commit(checkout, ref)
  yield* Refs.fetch(checkout, remote)
  const local = yield* Refs.commit(checkout, ref)
  const tip = yield* Refs.commit(checkout, remote.tracking)
  return (yield* Git.ask(checkout, ["merge-base", "--is-ancestor", local, tip])) === undefined ? local : tip
})
