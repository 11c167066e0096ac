export * as Tools from "./tools.js"

import { Effect } from "effect-v1"
import { wrap } from "../../patching/wrap.js"
import type { Seam } from "../seam.js"

// What the agent's tools pass through in every instance, whether or not it has this plugin.

export type Action = "allow" | "ask" | "deny"

export interface Rule {
  readonly permission: string
  readonly pattern: string
  readonly action: Action
}

export interface Request {
  readonly sessionID: string
  readonly permission: string
  readonly patterns: readonly string[]
  readonly ruleset: readonly Rule[]
  readonly metadata?: {
    readonly command?: string
    readonly directories?: readonly string[]
    readonly files?: readonly { readonly movePath?: string }[]
    readonly reason?: string
  }
}

export interface Shell {
  readonly cwd: string
  readonly sessionID?: string | undefined
}

type Env = Record<string, string>

interface Agents {
  readonly get: (name: string) => Seam.Call<{ readonly permission: readonly Rule[] } | undefined>
  readonly defaultAgent: () => Seam.Call<string>
}

interface Sessions {
  readonly get: (id: string) => Seam.Call<{ readonly agent?: string; readonly permission?: readonly Rule[] }>
}

/** Lets `review` change each request for permission. If it rejects, so does the tool, with that message. */
export function permissions(link: Seam.Link, review: (caller: Seam.Link, request: Request) => Promise<Request>): void {
  const service = link.optional<{ ask: (request: Request) => Seam.Call }>("Permission", "ask")
  if (!service) return
  wrap(
    service,
    "ask",
    (stock) => (request) =>
      Effect.flatMap(link.caller, (caller) =>
        caller
          ? Effect.flatMap(
              Effect.promise(() => review(caller, request)),
              stock,
            )
          : stock(request),
      ),
  )
}

/** Calls `before` and `add` around the plugins' `shell.env` hooks. */
export function shells(
  link: Seam.Link,
  before: (caller: Seam.Link, shell: Shell) => Promise<void>,
  add: (caller: Seam.Link, shell: Shell, env: Env) => Promise<void>,
): void {
  type Trigger = (name: string, input: Shell, output: { env: Env }) => Seam.Call<unknown>
  const service = link.optional<{ trigger: Trigger }>("Plugin", "trigger")
  if (!service) return
  wrap(
    service,
    "trigger",
    (stock) => (name, input, output) =>
      name === "shell.env"
        ? Effect.flatMap(link.caller, (caller) =>
            Effect.promise(async () => caller && before(caller, input)).pipe(
              Effect.andThen(stock(name, input, output)),
              Effect.tap(() => Effect.promise(async () => caller && add(caller, input, output.env))),
            ),
          )
        : stock(name, input, output),
  )
}

/** The rules that a session would have in an instance. An agent that is unknown there gets those of the usual one. */
export async function rules(link: Seam.Link, sessionID: string): Promise<readonly Rule[]> {
  const agents = link.optional<Agents>("Agent", "get", "defaultAgent")
  const sessions = link.optional<Sessions>("Session", "get")
  if (!agents || !sessions) throw new Error("This OpenCode does not show its agents' rules")
  const session = await link.run(sessions.get(sessionID))
  const agent =
    (session.agent === undefined ? undefined : await link.run(agents.get(session.agent))) ??
    (await link.run(Effect.flatMap(agents.defaultAgent(), agents.get)))
  return [...(agent?.permission ?? []), ...(session.permission ?? [])]
}

/** As the host decides: the last rule that matches, or else a question. */
export function evaluate(ruleset: readonly Rule[], permission: string, pattern: string): Action {
  return (
    ruleset.findLast((rule) => matches(permission, rule.permission) && matches(pattern, rule.pattern))?.action ?? "ask"
  )
}

function matches(text: string, wildcard: string): boolean {
  const source = wildcard
    .replaceAll("\\", "/")
    .replace(/[.+^${}()|[\]]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".")
    .replace(/ \.\*$/, "( .*)?")
  return new RegExp(`^${source}$`, process.platform === "win32" ? "si" : "s").test(text.replaceAll("\\", "/"))
}
