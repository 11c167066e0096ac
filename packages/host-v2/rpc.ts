export * as Rpc from "./rpc.js"

import type { Plugin } from "@opencode/plugin/effect"
import type { RpcHandlers } from "@opencode/plugin/effect/rpc"
import { Effect, Result } from "effect"
import type { LifecycleError } from "../core/error.js"
import { Repository } from "../core/git/repository.js"
import { Problems } from "../core/operations/problems.js"
import { Reconnect } from "../core/operations/reconnect.js"
import { Reset } from "../core/operations/reset.js"
import { Restore } from "../core/operations/restore.js"
import { explain } from "../core/report.js"
import { Snapshots } from "../core/snapshot/snapshots.js"
import { Store } from "../core/state/store.js"
import { Paths } from "../core/system/paths.js"
import { List } from "../features/list.js"
import { Commands } from "../features/provisioning/commands.js"
import { Pins } from "../features/retention/pins.js"
import { Retention } from "../features/retention/retention.js"
import type { Refusal, Status, WorktreeRpc } from "../sdk/rpc.js"
import { Operations } from "./operations.js"
import { Patch } from "./patch.js"
import { Project } from "./project.js"
import { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

/** The methods of docs/rpc.md. */
export function handlers(context: Plugin.Context): RpcHandlers<typeof WorktreeRpc> {
  const { location } = context
  const method =
    <Input, Output>(patch: Seam.Patch, run: (project: Project.Info, input: Input) => Effect.Effect<Output, unknown>) =>
    <Failure>(input: Input, call: { error: (type: "WorktreeError", message: string, data: Refusal) => Failure }) =>
      Effect.sync(Patch.complete).pipe(
        Effect.andThen(Project.use(location, patch, (project) => run(project, input))),
        Effect.mapError((error) =>
          call.error("WorktreeError", error.message, {
            reason: error.reason,
            forceRequired: error.forceRequired ?? false,
          }),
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
      Effect.map(Project.run(project, Snapshots.describe()), (snapshots) => ({ snapshots })),
    ),
    discard: method("create", (project, input) => Effect.as(Project.run(project, Snapshots.discard(input.id)), {})),
    reconnect: method("create", (project, input) => Project.run(project, Reconnect.run(input.directory))),
    list: method("create", (project) => Effect.map(Project.run(project, List.run()), (worktrees) => ({ worktrees }))),
    pin: method("create", (project, input) =>
      Effect.as(Project.run(project, Pins.set(input.directory, input.pinned)), {}),
    ),
    cleanup: method("remove", (project, { dryRun, only }) => {
      const named = only && new Set(only.map((directory) => Paths.key(Paths.realOrGiven(directory))))
      const skip = (directory: string): boolean => named?.has(Paths.key(directory)) === false
      return Project.run(project, Retention.cleanup({ dryRun, skip }))
    }),
  }
}

/** As after the host's create, the answer waits for the start command. Its failure cannot undo what has happened. */
function start(project: Project.Info, directory: string): Effect.Effect<void, LifecycleError> {
  return Server.starting(directory).pipe(
    Effect.andThen(Commands.start(project.startCommand, directory, project.host.primary)),
    Effect.scoped,
    explain((message) => `${directory} is ready, but its start command failed. ${message}`),
  )
}

const status = Effect.fnUntraced(function* (context: Plugin.Context): Effect.fn.Return<Status> {
  const seam = Patch.complete()
  const repository = Repository.find(context.location.project.canonical)
  // Any patch that is on will do to open the project.
  const usable = Seam.patches.find((patch) => seam && !seam.off[patch])
  const asked = usable && Project.use(context.location, usable, (project) => Project.provide(project, Problems.list()))
  const found = asked && (yield* Effect.result(asked))
  const trouble = found && Result.isFailure(found) ? found.failure.message : undefined
  const patches = Seam.patches.map((patch) => {
    const reason = (seam ? seam.off[patch] : Seam.UNREACHED) ?? trouble
    return [patch, reason ? { applied: false, reason } : { applied: true }]
  })
  const others = (found && Result.getOrUndefined(found)) ?? (repository ? Store.problems(repository) : [])
  return {
    version: context.app.version,
    patches: Object.fromEntries(patches),
    problems: [...(trouble ? [trouble] : []), ...others],
  }
})
