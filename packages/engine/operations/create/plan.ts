export * as Plan from "./plan.js"

import { Effect } from "effect"
import path from "node:path"
import { type Draft, Editable } from "../../../schema/payload.js"
import { type LifecycleError, refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Refs } from "../../git/refs.js"
import { Remotes } from "../../git/remotes.js"
import { Repository } from "../../git/repository.js"
import { Hook } from "../../transaction/hook.js"
import { Host } from "../../host.js"
import { Here } from "../../inventory/here.js"
import { Primary } from "../../inventory/primary.js"
import { Name } from "../../name.js"
import { Options } from "../../options.js"
import { Paths } from "../../system/paths.js"
import type { Carry } from "../carry.js"
import { Base } from "./base.js"
import type { PullRequest } from "./pull-request.js"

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
  /** The pull request that `base` is the commit of. */
  readonly pr?: PullRequest.Info | undefined
  readonly changes?: Carry.How | undefined
}

/** A request that the hooks have seen and that has been checked. */
export interface Info {
  readonly repository: Repository.Info
  readonly source: string
  readonly parent: string
  readonly name: string
  readonly strategy: string
  /** The starting point, as a ref's name or else a commit, and its commit. Another plugin's strategy resolves its own refs. */
  readonly base: string
  readonly commit: string | undefined
  /** The branch that the starting point is the tip of, if any. */
  readonly baseBranch: string | undefined
  /** As in a record. */
  readonly baseRemote?: string | undefined
  readonly baseLocal?: true | undefined
  /** Whether the request or a hook named the starting point. */
  readonly baseAsked: boolean
  /**
   * A template follows the name through its suffixes. With `local`, remotes are not looked at, and a templated branch
   * that exists puts that name in use.
   */
  readonly branch:
    | (({ readonly name: string } | { readonly template: string; readonly spelled: string }) & {
        readonly local: boolean
      })
    | null
  /** What the person should know of the starting point. */
  readonly notes: readonly string[]
  /** The starting point is a pull request, whose commits are the worktree's work. */
  readonly request?: PullRequest.Info | undefined
  readonly changes?: Carry.How | undefined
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
  const source =
    Primary.isBareRoot(request.source) &&
    Repository.find(request.source)?.common === Repository.find(host.primary)?.common
      ? host.primary
      : request.source
  const repository = yield* Repository.open(source)
  const configured = host.options.branch === undefined ? request.template : host.options.branch
  const template = request.branch === undefined ? configured : undefined
  const fresh = host.options.branch === undefined
  const spelled = (fresh ? undefined : request.spelled) ?? request.name
  const offered = template ? Name.branch(template, Name.numbered(spelled, 1)) : (request.branch ?? null)
  const draft: Draft = {
    projectID: host.projectID,
    source,
    name: request.name,
    parent: request.parent,
    branch: offered,
    base: request.base ?? (request.changes && request.changes !== "leave" ? undefined : host.options.base) ?? "HEAD",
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
    template && branch === offered
      ? { template, local: fresh, spelled: name === request.name ? spelled : name }
      : undefined
  if (!templated && branch !== null) yield* Branch.validate(repository, branch)
  const strategy = request.strategy ?? "git"
  // Changes belong on the commit that they were made on.
  const carried = request.changes !== undefined && request.changes !== "leave" && base === "HEAD"
  const start =
    host.strategies.has(strategy) && !host.options.fetch
      ? undefined
      : yield* Base.resolve(repository, base, host.options.fetch && !carried)
  const baseBranch = Refs.branchOf(start?.ref)
  // One that starts where a detached worktree is belongs on that one's base.
  const inherited = !baseBranch && base === "HEAD" ? (yield* Here.find(source))?.record : undefined
  // A pull request is no base, so there the option says whether to follow a remote.
  const remotes = request.pr ? yield* Remotes.list(repository.checkout) : []
  const usual = remotes.find((remote) => host.options.base?.startsWith(`${remote}/`))
  return {
    repository,
    source,
    parent,
    name,
    strategy,
    base: start ? start.name : base,
    commit: start?.commit,
    baseBranch: baseBranch ?? inherited?.baseBranch,
    baseRemote: request.pr ? usual : (start?.baseRemote ?? inherited?.baseRemote),
    baseLocal: inherited?.baseLocal,
    baseAsked: request.base !== undefined || (!carried && base !== (host.options.base ?? "HEAD")),
    branch: templated ?? (branch === null ? null : { name: branch, local: false }),
    notes: start?.notes ?? [],
    changes: request.changes,
    request: base === request.base ? request.pr : undefined,
  }
})
