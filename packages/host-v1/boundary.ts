export * as Boundary from "./boundary.js"

import { Effect } from "effect"
import path from "node:path"
import {
  Agent,
  attempt,
  Configuration,
  Environment,
  Fence,
  Here,
  type LifecycleError,
  logged,
  type Options,
  Paths,
  refuse,
} from "../engine/index.js"
import { Notes } from "./notes.js"
import { Primary } from "./primary.js"
import { Project } from "./project.js"
import { Rules } from "./rules.js"
import type { Seam } from "./seam.js"
import { Tools } from "./seam/tools.js"
import { Server } from "./server.js"

// What holds in every instance that is in a worktree: the primary checkout's rules, the fence, and its own variables.

type Configured = Effect.Effect<Options.Info, LifecycleError>

interface Place {
  readonly here: Here.Info
  readonly primary: string
  readonly options: Configured
}

/** A worktree may lack this plugin, if the file that names it is not committed, so this does not rely on hooks. */
export function install(link: Seam.Link): void {
  Tools.permissions(link, (caller, request) => Project.promise(caller.log.bind(caller), review(caller, request)))
  Tools.shells(link, waiting, async (caller, shell, env) => {
    if (Server.state.options.has(caller.instance.directory)) return
    const given = Effect.flatMap(placeOf(caller), (place) =>
      place ? variables(shell, env, place.options) : Effect.void,
    )
    await Project.promise(caller.log.bind(caller), given)
  })
}

/** Says that a session's command is waiting for `prepare`. A note would be answered by the running turn. */
function waiting(caller: Seam.Link, { cwd, sessionID }: Tools.Shell): Promise<void> {
  const told = sessionID ? Agent.wait(cwd, (text) => Notes.toast(caller, "info", text)) : Effect.void
  return Project.promise(caller.log.bind(caller), told)
}

/** Adds a worktree's variables to `env`. A terminal has no session, and does not wait for the worktree to be ready. */
export function variables(
  { cwd, sessionID }: Tools.Shell,
  env: Record<string, string>,
  options: Configured,
): Effect.Effect<void> {
  return Agent.shell(cwd, { ...process.env, ...env }, options, sessionID !== undefined).pipe(
    Effect.map((changes) => void Object.assign(env, Environment.added(changes))),
    logged("Could not give a shell its worktree's variables"),
  )
}

const review = Effect.fnUntraced(function* (
  caller: Seam.Link,
  request: Tools.Request,
): Effect.fn.Return<Tools.Request, LifecycleError> {
  const { permission, patterns, ruleset, metadata } = request
  if (patterns.some((pattern) => Tools.evaluate(ruleset, permission, pattern) === "deny")) return request
  const place = yield* placeOf(caller)
  if (!place) return request
  const asking = patterns.map((pattern): Tools.Rule => ({ permission, pattern, action: "ask" }))
  const inherited = yield* attempt(() => Rules.inPrimary(caller, request, place.primary)).pipe(
    Effect.catch((error) => Effect.as(Effect.logError(error.message), asking)),
  )
  const { fence } = yield* Effect.orElseSucceed(place.options, () => ({ fence: true }))
  const reason = fence ? yield* fenced(place.here, caller.instance, request) : undefined
  if (!reason) return { ...request, ruleset: [...ruleset, ...inherited] }
  if (permission === "edit") return yield* refuse("protected", reason)
  return { ...request, ruleset: [...ruleset, ...asking, ...inherited], metadata: { ...metadata, reason } }
})

/** Why the fence stops a request, if it does. */
const fenced = Effect.fnUntraced(function* (
  here: Here.Info,
  { directory, worktree }: Seam.Instance,
  { permission, patterns, metadata = {} }: Tools.Request,
): Effect.fn.Return<string | undefined> {
  if (permission === "bash") return yield* Fence.commands(here, directory, patterns)
  if (permission === "edit")
    return [...patterns, ...(metadata.files ?? []).flatMap((file) => file.movePath ?? [])]
      .map((file) => Fence.edit(here, path.resolve(worktree, file)))
      .find(Boolean)
  if (permission !== "external_directory" || metadata.command === undefined || onlyReads(metadata.command))
    return undefined
  const folders = metadata.directories ?? patterns.map((pattern) => path.dirname(pattern))
  return folders.map((folder) => Fence.enter(here, folder)).find(Boolean)
})

/** The host names the folders of `cat` along with those of the commands that enter or change one. */
function onlyReads(command: string): boolean {
  return /\bcat\s/.test(command) && !/(^|[\s;&|(])(cd|chdir|pushd|rm|cp|mv|mkdir|touch|chmod|chown)\s/.test(command)
}

/** The worktree that an instance is in, if it is ours or its project has this plugin. */
const placeOf = Effect.fnUntraced(function* (caller: Seam.Link): Effect.fn.Return<Place | undefined> {
  const { instance } = caller
  const { options } = Server.state
  const here = yield* Here.find(Paths.realOrGiven(instance.directory))
  if (!here) return undefined
  // The host may know the project by another clone, whose rules are not this worktree's.
  const candidates = Primary.candidates({
    ...instance,
    project: { ...instance.project, worktree: here.entry.directory },
  })
  const [primary] = candidates
  if (!primary || Paths.same(primary, here.entry.directory)) return undefined
  if (!here.record && !options.has(primary) && !options.has(instance.directory)) return undefined
  if (!options.has(primary)) yield* attempt(() => caller.load(primary)).pipe(logged(`Could not load ${primary}`))
  return {
    here,
    primary,
    options: options.get(primary) ?? options.get(instance.directory) ?? Configuration.options(undefined, primary),
  }
})
