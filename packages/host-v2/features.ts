import type { Plugin } from "@opencode/plugin/effect"
import { Effect, Exit, type Scope } from "effect"
import path from "node:path"
import { refuse } from "../core/error.js"
import { Primary } from "../core/inventory/primary.js"
import { logged } from "../core/report.js"
import { Features } from "../features/index.js"
import type { Instance } from "../features/instance.js"
import { Pins } from "../features/retention/pins.js"
import { Retention } from "../features/retention/retention.js"
import type { Activity } from "../features/sessions/activity.js"
import { Archive } from "../features/sessions/archive.js"
import { Instruction } from "../features/sessions/instruction.js"
import { worktrees } from "../sdk/effect.js"
import { Project } from "./project.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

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
  options: Instance["options"],
): Effect.fn.Return<void, never, Scope.Scope> {
  const instance = instanceOf(context.location, options, primaryOf(context.location))
  yield* Features.attach(context, instance)
  yield* context.session.hook("context", (request) =>
    Effect.gen(function* () {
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
  options: Instance["options"],
): Effect.fn.Return<void, never, Scope.Scope> {
  const { location } = context
  const instance = instanceOf(location, options, location.directory)
  yield* Features.attachPrimary(context, instance)
  if (Exit.isFailure(options)) return
  const tree = yield* worktrees(context, { id: Features.ID })
  yield* tree.on("removed", (worktree) => instance.run(Pins.forget(worktree)))
  yield* Archive.attach(tree, handler(location, "sessions"))
  if (options.value.keep !== undefined) yield* Retention.attach(tree, runner(location, "remove"))
})

function instanceOf(location: Location, options: Instance["options"], primary: string): Instance {
  return {
    directory: location.directory,
    checkout: location.project.directory,
    primary,
    options,
    primaryOptions: () => Server.state.bindings.get(primary)?.options,
    run: (location.directory === primary ? handler : runner)(location, "create"),
  }
}

function runner(location: Location, patch: Seam.Patch): Activity.Run {
  return (step) => Project.use(location, patch, (project) => Project.run(project, step))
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
