export * as Forge from "./forge.js"

import { Effect } from "effect"
import { z } from "zod"
import { PullRequest } from "../../schema/payload.js"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Runner } from "../process/runner.js"
import { Git } from "./git.js"
import { Remotes } from "./remotes.js"

// Pull requests, through the user's own `gh` or `glab`, with their login.

const SECONDS = 30

/** A repository on a web host. */
export interface Site {
  readonly host: string
  /** Such as `team/app`. */
  readonly path: string
}

/** Where a checkout's pull requests are, and where its branches go. In a fork those differ. */
export interface Info {
  readonly checkout: string
  readonly tool: "gh" | "glab"
  readonly target: Site
  readonly source: Site
}

/** A request, with the commit that it is at. */
export const Found = PullRequest.extend({ head: z.string() })
export type Found = z.infer<typeof Found>

export interface Opening {
  readonly branch: string
  readonly base: string
  readonly message: string
  readonly draft: boolean
}

/** The site that a remote's address names. Undefined for a folder. */
export function site(address: string): Site | undefined {
  const url = /^\w+:\/\//.test(address) ? URL.parse(address) : undefined
  const [host, name] = url
    ? [url.hostname, url.pathname]
    : (address.match(/^(?:[^@/:]+@)?([^/:\\]{2,}):(.+)$/)?.slice(1) ?? [])
  const path = name?.replace(/^\/+|\.git\/?$|\/+$/g, "")
  return host && path ? { host: host.toLowerCase(), path } : undefined
}

/** Undefined if the remote is on no web host. `pushed` is the remote that has the branch. */
export const of = Effect.fnUntraced(function* (
  checkout: string,
  pushed?: string,
): Effect.fn.Return<Info | undefined, LifecycleError> {
  const find = (remote: string | undefined): Effect.Effect<Site | undefined, LifecycleError> =>
    remote
      ? Effect.map(Git.run(checkout, ["ls-remote", "--get-url", "--", remote]), (url) => site(url.trim()))
      : Effect.undefined
  const [main, own] = [yield* find(yield* Remotes.forge(checkout)), yield* find(pushed)]
  const target = own && own.host !== main?.host ? own : main
  if (!target || (pushed && !own)) return undefined
  const { GITLAB_HOST = "" } = yield* Runner.Environment
  const tool = /gitlab/.test(target.host) || GITLAB_HOST.includes(target.host) ? "glab" : "gh"
  return { checkout, tool, target, source: own ?? target }
})

/** The page at which a person opens a request. */
export function address({ tool, target, source }: Info, { branch, base }: Pick<Opening, "branch" | "base">): string {
  const part = (name: string): string => name.split("/").map(encodeURIComponent).join("/")
  if (tool === "glab") {
    const query = new URLSearchParams({ "merge_request[source_branch]": branch, "merge_request[target_branch]": base })
    return `https://${source.host}/${source.path}/-/merge_requests/new?${query}`
  }
  const page = `https://${target.host}/${target.path}`
  if (/bitbucket/.test(target.host))
    return `${page}/pull-requests/new?${new URLSearchParams({ source: branch, dest: base })}`
  return `${page}/compare/${part(base)}...${source.path === target.path ? "" : `${owner(source)}:`}${part(branch)}?expand=1`
}

const Check = z.object({ status: z.string().nullish(), conclusion: z.string().nullish(), state: z.string().nullish() })
const OnGitHub = z.object({
  number: z.number(),
  url: z.string(),
  state: z.string(),
  isDraft: z.boolean(),
  headRefOid: z.string(),
  headRepositoryOwner: z.object({ login: z.string() }).nullish(),
  statusCheckRollup: z.array(Check).nullish(),
})
const OnGitLab = z.object({
  iid: z.number(),
  web_url: z.string(),
  state: z.string(),
  draft: z.boolean(),
  sha: z.string(),
  head_pipeline: z.object({ status: z.string() }).nullish(),
})

/** A branch's open request, or else its latest. */
export const find = Effect.fnUntraced(function* (
  forge: Info,
  branch: string,
): Effect.fn.Return<Found | undefined, LifecycleError> {
  const best = <A extends { readonly state: string }>(all: readonly A[]): A | undefined =>
    all.find(({ state }) => /^open/i.test(state)) ?? all[0]
  if (forge.tool === "glab") {
    const listed = best(
      yield* json(forge, z.array(OnGitLab), ["mr", "list", "--all", `--source-branch=${branch}`, "--output=json"]),
    )
    const found = listed && (yield* json(forge, OnGitLab, ["mr", "view", String(listed.iid), "--output=json"]))
    const checks = found?.head_pipeline ? [found.head_pipeline.status] : []
    return (
      found && {
        number: found.iid,
        url: found.web_url,
        head: found.sha,
        state: stateOf(found.state, found.draft),
        checks: checksOf(checks),
      }
    )
  }
  const all = yield* json(forge, z.array(OnGitHub), [
    "pr",
    "list",
    "--state=all",
    `--head=${branch}`,
    `--json=${Object.keys(OnGitHub.shape)}`,
  ])
  // A stranger's fork may have a branch of the same name.
  const found = best(
    all.filter((item) => item.headRepositoryOwner?.login.toLowerCase() === owner(forge.source).toLowerCase()),
  )
  const checks = (found?.statusCheckRollup ?? []).map((check) => check.conclusion || check.state || "pending")
  return (
    found && {
      number: found.number,
      url: found.url,
      head: found.headRefOid,
      state: stateOf(found.state, found.isDraft),
      checks: checksOf(checks),
    }
  )
})

/** Opens a request, and returns its address. */
export const open = Effect.fnUntraced(function* (
  forge: Info,
  { branch, base, message, draft }: Opening,
): Effect.fn.Return<string, LifecycleError> {
  const [title = "", ...lines] = message.trim().split("\n")
  const body = lines.join("\n").trim()
  const fork = forge.source.path !== forge.target.path
  const args =
    forge.tool === "glab"
      ? [
          "mr",
          "create",
          "--yes",
          "--no-editor",
          `--source-branch=${branch}`,
          `--target-branch=${base}`,
          `--description=${body || title}`,
          ...(fork ? [`--head=${forge.source.path}`] : []),
        ]
      : ["pr", "create", `--head=${fork ? `${owner(forge.source)}:` : ""}${branch}`, `--base=${base}`, "--body-file=-"]
  const printed = yield* run(forge, [...args, `--title=${title.slice(0, 250)}`, ...(draft ? ["--draft"] : [])], body)
  return printed.match(/https?:\/\/\S+/g)?.at(-1) ?? (yield* refuse("failed", `\`${forge.tool}\` printed no address.`))
})

/** The open requests, newest first. */
export function list(forge: Info): Effect.Effect<{ number: number; title: string }[], LifecycleError> {
  const title = z.string()
  return forge.tool === "glab"
    ? json(
        forge,
        z.array(z.object({ iid: z.number(), title }).transform(({ iid, ...rest }) => ({ number: iid, ...rest }))),
        ["mr", "list", "--per-page=100", "--output=json"],
      )
    : json(forge, z.array(z.object({ number: z.number(), title })), [
        "pr",
        "list",
        "--limit=100",
        "--json=number,title",
      ])
}

function stateOf(state: string, draft: boolean): Found["state"] {
  return /^merged/i.test(state) ? "merged" : /^open/i.test(state) ? (draft ? "draft" : "open") : "closed"
}

function checksOf(results: readonly string[]): Found["checks"] {
  if (results.some((result) => /fail|error|cancel|timed_out|action_required/i.test(result))) return "failing"
  return results.length === 0
    ? null
    : results.every((result) => /success|neutral|skipped/i.test(result))
      ? "passing"
      : "pending"
}

function owner({ path }: Site): string {
  return path.split("/", 1).join()
}

function json<A>(forge: Info, schema: z.ZodType<A>, args: readonly string[]): Effect.Effect<A, LifecycleError> {
  return Effect.flatMap(run(forge, args), (printed) => attempt(() => schema.parse(JSON.parse(printed))))
}

const run = Effect.fnUntraced(function* (
  { tool, checkout, target, source }: Info,
  args: readonly string[],
  input = "",
): Effect.fn.Return<string, LifecycleError> {
  // Left to itself the tool also knows the aliases of ssh, so it is told the repository only where it would ask.
  const repository = source.path === target.path ? [] : [`--repo=https://${target.host}/${target.path}`]
  const env = {
    GH_PROMPT_DISABLED: "1",
    GH_NO_UPDATE_NOTIFIER: "1",
    GLAB_CHECK_UPDATE: "false",
    NO_COLOR: "1",
    CLICOLOR_FORCE: undefined,
    GH_FORCE_TTY: undefined,
  }
  const result = yield* Runner.run({
    program: tool,
    args: [...args, ...repository],
    cwd: checkout,
    env,
    stdin: Buffer.from(input),
    seconds: SECONDS,
    group: true,
  })
  if (Runner.code(result) === 0) return result.stdout.toString()
  if (result.ending.kind === "notStarted") return yield* refuse("missing", `\`${tool}\` is not installed.`)
  return yield* refuse(
    "failed",
    `\`${tool}\` ${Runner.describe(result.ending)}: ${result.stderr.toString().trim().slice(0, 500)}`,
  )
})
