export * as Rpc from "./rpc.js"

import type { Plugin } from "@opencode/plugin/effect"
import type { RpcHandlers } from "@opencode/plugin/effect/rpc"
import { Effect } from "effect"
import path from "node:path"
import { type LifecycleError, refuse } from "../core/error.js"
import { explain } from "../core/report.js"
import { Repository } from "../core/repository.js"
import { Reset } from "../core/reset.js"
import { Restore } from "../core/restore.js"
import { Shell } from "../core/shell.js"
import { Snapshots } from "../core/snapshot/snapshots.js"
import { Store } from "../core/store.js"
import { Registry } from "../sdk/registry.js"
import type { Status, WorktreeRpc } from "../sdk/rpc.js"
import { Operations } from "./operations.js"
import { Project } from "./project.js"
import { Seam } from "./seam.js"
import { Server } from "./server.js"

/** Why every patch is off when the host has given no way in. */
export const UNREACHED = "this OpenCode does not run plugins' transforms with its core services"

/** Runs something in a Location's project, provided that a patch is on. */
export function withProject<A>(
  location: Plugin.Context["location"],
  patch: Seam.Patch,
  use: (project: Project.Info) => Effect.Effect<A, unknown>,
): Effect.Effect<A, LifecycleError> {
  const call = { directory: location.directory, hooks: Registry.calling() }
  return Effect.gen(function* () {
    const seam = Server.state.seam
    const reason = seam ? seam.off[patch] : UNREACHED
    if (!seam || reason) return yield* refuse(`The ${patch} patch is off: ${reason}. Nothing was changed.`)
    const project = yield* Project.open(seam, location.project.id, call)
    if (project) return yield* use(project)
    return yield* refuse(
      "This project's primary checkout is not a git repository with worktree-lifecycle in its configuration. Nothing was changed.",
    )
  }).pipe(
    Project.detached,
    explain((message) => message),
  )
}

/** The methods of docs/rpc.md. */
export function handlers(context: Plugin.Context): RpcHandlers<typeof WorktreeRpc> {
  const { location } = context
  const method =
    <Input, Output>(patch: Seam.Patch, run: (project: Project.Info, input: Input) => Effect.Effect<Output, unknown>) =>
    <Failure>(
      input: Input,
      call: { error: (type: "WorktreeError", message: string, data: { forceRequired: boolean }) => Failure },
    ) =>
      withProject(location, patch, (project) => run(project, input)).pipe(
        Effect.mapError((error) =>
          call.error("WorktreeError", error.message, { forceRequired: error.forceRequired ?? false }),
        ),
      )
  return {
    status: () => status(context),
    create: method("create", (project, input) =>
      Operations.create(
        project,
        { projectID: project.host.projectID, name: input.name, branch: input.base },
        input.branch,
      ),
    ),
    reset: method("reset", (project, input) =>
      Project.run(project, Reset.run(input)).pipe(Effect.tap((worktree) => start(project, worktree.directory))),
    ),
    restore: method("create", (project, input) =>
      Project.run(project, Restore.run(input.id)).pipe(Effect.tap((worktree) => start(project, worktree.directory))),
    ),
    snapshots: method("create", (project) =>
      Effect.map(Project.run(project, Snapshots.list()), (found) => ({
        snapshots: found.map(({ manifest: { id, created, record } }) => {
          const { directory, branch, head } = record
          return { id, name: path.basename(directory), directory, branch, head, created }
        }),
      })),
    ),
  }
}

/** As after the host's create, the answer waits for the start command. Its failure cannot undo what has happened. */
function start(project: Project.Info, directory: string): Effect.Effect<void, LifecycleError> {
  return Shell.start(project.startCommand, directory, project.host.primary).pipe(
    explain((message) => `${directory} is ready, but its start command failed. ${message}`),
  )
}

const status = Effect.fnUntraced(function* (context: Plugin.Context): Effect.fn.Return<Status> {
  const seam = Server.state.seam
  const repository = Repository.find(context.location.project.canonical)
  // Any patch that is on will do to open the project.
  const usable = Seam.patches.find((patch) => seam && !seam.off[patch])
  const trouble = usable
    ? yield* withProject(context.location, usable, () => Effect.undefined).pipe(
        Effect.catch((error) => Effect.succeed(error.message)),
      )
    : undefined
  const patches = Seam.patches.map((patch) => {
    const reason = (seam ? seam.off[patch] : UNREACHED) ?? trouble
    return [patch, reason ? { applied: false, reason } : { applied: true }]
  })
  const unreadable = repository ? Store.problems(repository) : []
  return {
    version: context.app.version,
    patches: Object.fromEntries(patches),
    problems: [...(trouble ? [trouble] : []), ...unreadable],
  }
})
