import type { Plugin } from "@opencode/plugin/effect"
import { Effect, type Scope } from "effect"
import path from "node:path"
import {
  Activity,
  Agent,
  Archive,
  Configuration,
  Features,
  Host,
  type Instance,
  Instruction,
  logged,
  Paths,
  Primary,
  refuse,
  Retention,
  Turns,
} from "../engine/index.js"
import { worktrees } from "../sdk/effect.js"
import { Boundary } from "./boundary.js"
import { SlashCommands } from "./commands.js"
import { Isolate } from "./isolate.js"
import { Notes } from "./notes.js"
import { Project } from "./project.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"
import { Subagents } from "./subagents.js"

type Location = Plugin.Context["location"]

/** The primary checkout of a Location's project, as far as can be told without loading anything. */
export function primaryOf({ project }: Location): string {
  const [first = project.canonical] = Primary.candidates(project.canonical, [
    project.directory,
    ...Server.state.bindings.keys(),
  ])
  return first
}

/** Adds the features that every Location has. */
export const attachFeatures = Effect.fnUntraced(function* (
  context: Plugin.Context,
  activated: Instance["activated"],
): Effect.fn.Return<void, never, Scope.Scope> {
  const instance = instanceOf(context, activated, primaryOf(context.location))
  yield* Features.attach(context, instance)
  yield* Isolate.attach(context, instance)
  yield* SlashCommands.attach(context, instance)
  yield* context.agent.transform(Subagents.define)
  const boundary = Boundary.hooks(instance.directory)
  yield* context.shell.hook("create.before", boundary.shell)
  yield* context.tool.hook("execute.before", boundary.tool)
  yield* context.permission.hook("evaluate", boundary.permission)
  yield* context.session.hook("context", (request) =>
    Effect.gen(function* () {
      yield* Turns.wait(instance.checkout)
      yield* Effect.orDie(
        Effect.andThen(Instruction.refuseLeftover(instance), refuseArchived(context, request.sessionID)),
      )
      yield* Instruction.text(instance).pipe(
        Effect.map((text) => text && request.system.push({ type: "text", text })),
        logged("Could not describe the worktree to the agent"),
      )
    }),
  )
})

/** Adds the features that only the primary checkout has: those of both hosts, and those of OpenCode 2 alone. */
export const attachPrimary = Effect.fnUntraced(function* (
  context: Plugin.Context,
  activated: Instance["activated"],
): Effect.fn.Return<void, never, Scope.Scope> {
  const { location } = context
  const instance = instanceOf(context, activated, location.directory)
  yield* Configuration.report(instance.options)
  yield* Features.attachPrimary(context, instance)
  const tree = yield* worktrees(context, { id: Host.ID })
  yield* Archive.attach(tree, handler(location, "sessions"))
  yield* Retention.attach(tree, instance, Project.runner(location, "remove"))
  yield* tree.on("prepared", ({ directory, error, cancelled, notes = [] }) => {
    const news = [...(error && !cancelled ? [Agent.failure(error)] : []), ...notes].join("\n")
    return news ? handler(location, "sessions")(tell(directory, news)) : Effect.void
  })
})

/** Leaves a note in each of a worktree's sessions. */
const tell = Effect.fnUntraced(function* (directory: string, text: string): Host.Steps<void, Activity.Service> {
  for (const session of yield* (yield* Activity.Service).sessions)
    if (!session.archived && Paths.contains(directory, session.directory))
      yield* Notes.add(session.id, text, "news").pipe(logged(`Could not tell the session ${session.id}`))
})

/** This plugin as it is loaded for a Location. */
export function instanceOf(
  { location, options }: Plugin.Context,
  activated: Instance["activated"],
  primary: string,
): Instance {
  return {
    activated,
    directory: location.directory,
    checkout: location.project.directory,
    primary,
    options: Configuration.options(options, primary),
    primaryOptions: () => {
      const binding = Server.state.bindings.get(primary)
      return binding && Configuration.options(binding.entry, primary)
    },
    run: (location.directory === primary ? handler : Project.runner)(location, "create"),
  }
}

/** For the primary checkout's event handlers. Recovery runs hooks, which would wait for a reload too. */
function handler(location: Location, patch: Seam.Patch): Activity.Run {
  return (step) => Project.use(location, patch, (project) => Project.provide(project, step), { handler: true })
}

/**
 * A removed worktree has no record left, but its sessions are archived, and each remembers its place in its checkout.
 * If some process makes the directory again inside another checkout, that place no longer fits.
 */
const refuseArchived = Effect.fnUntraced(function* (
  context: Plugin.Context,
  sessionID: Parameters<Plugin.Context["session"]["get"]>[0]["sessionID"],
): Effect.fn.Return<void, unknown> {
  const place = path.relative(context.location.project.directory, context.location.directory).replaceAll("\\", "/")
  if (place === "") return
  const session = yield* context.session.get({ sessionID })
  if (session.time.archived && (session.subpath ?? "") !== place) return yield* refuse("missing", Instruction.GONE)
})
