export * as Boundary from "./boundary.js"

import type { PermissionEvaluation } from "@opencode/plugin/effect/permission"
import type { ShellCreateBefore } from "@opencode/plugin/effect/shell"
import { type Context, Effect } from "effect"
import { homedir } from "node:os"
import path from "node:path"
import {
  Agent,
  Configuration,
  Environment,
  Fence,
  Here,
  type LifecycleError,
  logged,
  type Options,
  Paths,
  Primary,
  refuse,
  Repository,
} from "../engine/index.js"
import { wrap } from "../patching/wrap.js"
import { Notes } from "./notes.js"
import { Rules } from "./rules.js"
import { HostErrors } from "./seam/errors.js"
import { Reverts } from "./reverts.js"
import { Review } from "./review.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// What holds in every Location that is in a worktree: the primary checkout's rules, the fence, and its own variables.

interface Hooks {
  readonly tool: (call: { readonly id: string; readonly tool: string; readonly input: unknown }) => Effect.Effect<void>
  readonly shell: (shell: ShellCreateBefore) => Effect.Effect<void>
  readonly permission: (asked: PermissionEvaluation) => Effect.Effect<void>
}

/** The hooks for the Location at a directory. */
export function hooks(directory: string): Hooks {
  // A tool's input, by its call. The host does not pass that on when it asks.
  const inputs = new Map<string, { readonly command?: unknown; readonly workdir?: unknown }>()
  const permission = Effect.fnUntraced(function* (asked: PermissionEvaluation) {
    const here = yield* Here.find(Paths.realOrGiven(directory))
    const project = here && (yield* projectOf(here))
    if (!here || !project) return
    const { action, resources } = asked
    const raise = (effect: "ask" | "deny" | "allow", message?: string): void => {
      if (effect !== "allow" && asked.effect !== "deny") Object.assign(asked, { effect }, message && { message })
    }
    raise(yield* Rules.inPrimary(asked, directory, here.entry.directory, project.primary))
    if (!(yield* Effect.orElseSucceed(project.options, () => ({ fence: true }))).fence) return

    const refused =
      action === "edit" && resources.map((file) => Fence.edit(here, path.resolve(directory, file))).find(Boolean)
    if (refused) return raise("deny", refused)
    if (action !== "shell") return
    const { command = "", workdir = "" } = inputs.get(Object(asked.source).id) ?? {}
    const why = yield* Fence.commands(
      here,
      path.resolve(directory, String(workdir).replace(/^~(?=\/|$)/, homedir)),
      resources,
      String(command),
    )
    if (why) raise("ask", why)
  })
  return {
    tool: ({ id, tool, input }) =>
      Effect.sync(() => {
        if (tool === "shell") inputs.set(id, Object(input))
        for (const old of inputs.keys().take(Math.max(0, inputs.size - 50))) inputs.delete(old)
      }),
    permission: (asked) =>
      Effect.catchCause(permission(asked), (cause) =>
        Effect.andThen(
          Effect.logError(cause),
          Effect.sync(() => void (asked.effect === "allow" && (asked.effect = "ask"))),
        ),
      ),
    shell: (shell) =>
      Effect.map(variables(shell.cwd, shell.env, true), (changes) => {
        Object.assign(shell.env, changes)
        for (const [name, value] of Object.entries(changes)) if (value === undefined) delete shell.env[name]
      }).pipe(logged("Could not give a shell its worktree's variables")),
  }
}

/** Terminals pass no hook. A worktree may also lack this plugin, if the file that names it is not committed. */
export function adopt({ directory, workspaceID }: Seam.Ref, context: Context.Context<never>): void {
  const [Pty, PluginHooks] = [Seam.local(context, "Pty"), Seam.local(context, "PluginHooks")]
  if (workspaceID || !PluginHooks || Server.state.adopted.has(PluginHooks)) return
  Server.state.adopted.add(PluginHooks)
  Review.adopt(directory, context)
  Reverts.adopt(directory, context)
  if (typeof Pty?.create === "function")
    wrap(Pty, "create", (stock) => (input) => Effect.flatMap(opening(input, input.cwd || directory), stock))
  const Shell = Seam.local(context, "Shell")
  // The hook on a shell is not told its session.
  if (typeof Shell?.create === "function")
    wrap(Shell, "create", (stock) => (input, ...rest) => {
      const sessionID = input.metadata?.sessionID
      const ready = sessionID
        ? Agent.wait(input.cwd ?? directory, (text) => Notes.during(sessionID, text))
        : Effect.void
      return Effect.andThen(ready, stock(input, ...rest))
    })
  const { shell, permission, tool } = hooks(directory)
  const own: Record<string, (input: never) => Effect.Effect<void>> = {
    "shell create.before": shell,
    "permission evaluate": permission,
    "tool execute.before": tool,
  }
  wrap(
    PluginHooks,
    "trigger",
    (stock) => (domain, name, input) =>
      Effect.tap(
        stock(domain, name, input),
        () => (Server.state.bindings.has(directory) ? undefined : own[`${domain} ${name}`]?.(input)) ?? Effect.void,
      ),
  )
}

export function install({ PersistentPty }: Seam.Info): void {
  if (typeof PersistentPty?.create !== "function") return
  wrap(
    PersistentPty,
    "create",
    (stock) => (sessionID, input) =>
      Effect.flatMap(opening(input, input.cwd ?? "/"), (given) => stock(sessionID, given)),
  )
}

/** Opening a folder runs its plugins and MCP servers, so a stranger's have to be trusted first. */
export const admit = Effect.fnUntraced(function* ({
  directory,
}: Seam.Ref): Effect.fn.Return<void, HostErrors.LocationNotFound> {
  const here = Server.state.bindings.has(directory) ? undefined : yield* Here.find(Paths.realOrGiven(directory))
  if (here?.record?.untrusted?.config)
    return yield* new HostErrors.LocationNotFound({ location: { directory }, message: Agent.CLOSED })
})

function opening(input: Seam.Opening, cwd: string): Effect.Effect<Seam.Opening> {
  return variables(cwd, { ...process.env, ...input.env }, false).pipe(
    Effect.map((changes) => ({ ...input, env: { ...input.env, ...Environment.added(changes) } })),
    Effect.orElseSucceed(() => input),
  )
}

const variables = Effect.fnUntraced(function* (
  cwd: string,
  base: Environment.Variables,
  wait: boolean,
): Effect.fn.Return<Environment.Variables, LifecycleError> {
  const here = yield* Here.find(Paths.realOrGiven(cwd))
  const project = here?.record && (yield* projectOf(here))
  return here?.record
    ? yield* Agent.shell(cwd, base, project?.options ?? refuse("off", "It has no options."), wait)
    : {}
})

/** A worktree's primary checkout and its options, if either of the two has this plugin. */
const projectOf = Effect.fnUntraced(function* ({
  repository,
  entry,
  record,
}: Here.Info): Effect.fn.Return<
  { readonly primary: string; readonly options: Effect.Effect<Options.Info, LifecycleError> } | undefined
> {
  const { bindings } = Server.state
  const main = path.basename(repository.common) === ".git" ? path.dirname(repository.common) : repository.common
  const [primary = main] = Primary.candidates(main, [
    ...bindings.keys(),
    ...(record && Repository.find(record.source) ? [record.source] : []),
  ])
  const binding =
    bindings.get(primary) ?? bindings.entries().find(([loaded]) => Paths.leadsInto(entry.directory, loaded))?.[1]
  return Paths.same(primary, entry.directory) || !(binding || record)
    ? undefined
    : { primary, options: Configuration.options(binding?.entry, primary) }
})
