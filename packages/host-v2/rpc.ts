export * as Rpc from "./rpc.js"

import type { Plugin } from "@opencode/plugin/effect"
import type { RpcHandlers } from "@opencode/plugin/effect/rpc"
import { Effect } from "effect"
import { refuse } from "../engine/error.js"
import { Lookup } from "../engine/inventory/lookup.js"
import { PullRequest } from "../engine/operations/create/pull-request.js"
import { Handoff } from "../engine/operations/handoff.js"
import { Reconnect } from "../engine/operations/reconnect.js"
import { Reset } from "../engine/operations/reset.js"
import { Switch } from "../engine/operations/switch.js"
import { Update } from "../engine/operations/update.js"
import { Snapshots } from "../engine/snapshot/snapshots.js"
import { Logs } from "../engine/store/logs.js"
import { Paths } from "../engine/system/paths.js"
import { List } from "../engine/features/list.js"
import { Ports } from "../engine/features/provisioning/ports.js"
import { Pins } from "../engine/features/retention/pins.js"
import { Retention } from "../engine/features/retention/retention.js"
import { land } from "../engine/features/tasks/check.js"
import { Prepare } from "../engine/features/tasks/prepare.js"
import { Serve } from "../engine/features/tasks/serve.js"
import type { Made } from "../schema/payload.js"
import type { Refusal, WorktreeRpc } from "../sdk/rpc.js"
import { runner } from "./features.js"
import { Operations } from "./operations.js"
import { Patch } from "./patch.js"
import { Project } from "./project.js"
import type { Seam } from "./seam/seam.js"
import { status } from "./status.js"

interface Create {
  readonly name?: string | undefined
  readonly branch?: string | null | undefined
  readonly base?: string | undefined
  readonly pr?: number | undefined
}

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
  /** A method on one worktree, which the caller names by its path or its name. */
  const on = <Input extends { readonly directory: string }, Output>(
    patch: Seam.Patch,
    run: (project: Project.Info, input: Input) => Effect.Effect<Output, unknown>,
  ) =>
    method(patch, (project, input: Input) =>
      Effect.flatMap(Project.provide(project, Lookup.locate(input.directory)), (directory) =>
        run(project, { ...input, directory }),
      ),
    )
  return {
    status: () => status(context),
    create: method("create", create),
    remove: on("remove", (project, { directory, force = false }) =>
      Effect.flatMap(Operations.remove(project, { directory, force }), (event) =>
        event ? Effect.succeed(event) : refuse("unknown", `${directory} has been removed already.`),
      ),
    ),
    reset: on("reset", (project, input) =>
      Project.run(project, Reset.run(input)).pipe(
        Effect.tap((worktree) => Operations.start(project, worktree.directory)),
      ),
    ),
    switch: on("reset", (project, { directory, branch }) => Project.run(project, Switch.run(directory, branch))),
    prepare: on("create", (project, { directory, cancel = false }) =>
      Effect.as(Project.run(project, Prepare.request(directory, cancel, runner(location, "create"))), {}),
    ),
    serve: on("create", (project, { directory, stop = false }) =>
      Effect.as(Project.run(project, Serve.request(directory, stop)), {}),
    ),
    log: on("create", (project, { directory }) =>
      Effect.map(Project.provide(project, Lookup.resolve(directory)), ({ repository, slug }) =>
        Logs.tail(repository, slug),
      ),
    ),
    restore: method("create", (project, { id }) => Operations.restore(project, id)),
    land: on("remove", (project, input) => Project.run(project, land(input))),
    update: on("reset", (project, { directory }) => Project.run(project, Update.run(directory))),
    handoff: on("create", (project, { directory }) =>
      Effect.map(Project.run(project, Handoff.run(directory)), (files) => ({ files })),
    ),
    snapshots: method("create", (project) =>
      Effect.map(Project.run(project, Snapshots.describe()), (snapshots) => ({ snapshots })),
    ),
    discard: method("create", (project, input) => Effect.as(Project.run(project, Snapshots.discard(input.id)), {})),
    reconnect: method("create", (project, input) => Project.run(project, Reconnect.run(input.directory))),
    list: method("create", (project) => Effect.map(Project.run(project, List.run()), (worktrees) => ({ worktrees }))),
    pin: on("create", (project, input) => Effect.as(Project.run(project, Pins.set(input.directory, input.pinned)), {})),
    cleanup: method(
      "remove",
      Effect.fnUntraced(function* (project, { only, ...input }) {
        const directories = only && (yield* Project.provide(project, Effect.forEach(only, Lookup.locate)))
        const named = directories && new Set(directories.map((directory) => Paths.key(Paths.realOrGiven(directory))))
        const skip = (directory: string): boolean => named?.has(Paths.key(directory)) === false
        return yield* Project.run(project, Retention.cleanup({ ...input, skip }))
      }),
    ),
  }
}

const create = Effect.fnUntraced(function* (
  project: Project.Info,
  { name, branch, base, pr }: Create,
): Effect.fn.Return<Made & { readonly port: number | null }, unknown> {
  const { projectID } = project.host
  if (pr && base)
    return yield* refuse("invalid", "A pull request is its own base. Nothing was created. Give `pr` or `base`.")
  const named = pr && branch === undefined ? `pr/${pr}` : branch
  const from = pr ? yield* Project.run(project, PullRequest.obtain(pr, named ?? null)) : base
  const made = yield* Operations.create(
    project,
    { projectID, name: name ?? (pr ? `pr-${pr}` : undefined), branch: from },
    { branch: named },
  )
  return { ...made, port: yield* Project.provide(project, Ports.last(made)) }
})
