import type { Plugin } from "@opencode/plugin/effect"
import { Effect, Exit, type Scope } from "effect"
import path from "node:path"
import { refuse } from "../core/error.js"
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

/** Adds the features to one Location: those of both hosts, and those that only OpenCode 2 has. */
export const attachFeatures = Effect.fnUntraced(function* (
  context: Plugin.Context,
  options: Instance["options"],
): Effect.fn.Return<void, never, Scope.Scope> {
  const { location } = context
  const runner =
    (patch: Seam.Patch): Activity.Run =>
    (step) =>
      Project.use(location, patch, (project) => Project.run(project, step))
  // For the primary checkout's event handlers. Recovery runs hooks, which would wait for a reload too.
  const handler =
    (patch: Seam.Patch): Activity.Run =>
    (step) =>
      Project.use(location, patch, (project) => Project.provide(project, step), { handler: true })
  const primary = location.project.canonical
  const instance: Instance = {
    directory: location.directory,
    checkout: location.project.directory,
    primary,
    options,
    primaryOptions: () => Server.state.bindings.get(primary)?.options,
    run: location.directory === primary ? handler("create") : runner("create"),
  }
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
  if (location.directory !== primary || Exit.isFailure(options)) return
  const tree = yield* worktrees(context, { id: Features.ID })
  yield* tree.on("removed", (worktree) => instance.run(Pins.forget(worktree)))
  yield* Archive.attach(tree, handler("sessions"))
  if (options.value.keep !== undefined) yield* Retention.attach(tree, runner("remove"))
})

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
