export * as Operations from "./operations.js"

import type { Plugin } from "@opencode/plugin/effect"
import { Deferred, Effect, Fiber, Result, type Scope } from "effect"
import { randomUUID } from "node:crypto"
import path from "node:path"
import {
  Cmd,
  Commands,
  Create,
  Engine,
  Entry,
  explain,
  Host,
  LifecycleError,
  messageOf,
  Name,
  Plan,
  Primary,
  Refresh,
  refuse,
  Remove,
  Target,
} from "../engine/index.js"
import { original } from "../patching/wrap.js"
import type { Made } from "../schema/payload.js"
import { activityOf } from "./activity.js"
import { Landing } from "./landing.js"
import { Project } from "./project.js"
import type { Seam } from "./seam/seam.js"
import { Server } from "./server.js"

// The operations that share their steps with the host's own.

interface Extras {
  readonly branch?: string | null | undefined
  readonly pr?: Plan.Request["pr"]
  readonly changes?: Plan.Request["changes"]
  /** A failing start command leaves the worktree in place. With this it is no error, and comes back as `startFailure`. */
  readonly despiteStart?: boolean
}

/** The host checks the source, makes up a missing name, stores the row and runs the start command. The rest is ours. */
export const create = Effect.fnUntraced(function* (
  project: Project.Info,
  input: Seam.CreateInput,
  { branch, pr, changes, despiteStart }: Extras = {},
): Effect.fn.Return<Made & { readonly startFailure?: string }, unknown> {
  const created = yield* Deferred.make<Made>()
  let refusal: LifecycleError | undefined
  const selected = project.settings.selected
  const strategy: Seam.Strategy = {
    ...Project.listing(selected, Effect.succeed([])),
    create: (offer) =>
      asStrategy(project, {
        source: offer.sourceDirectory,
        parent: input.directory ?? project.settings.directory,
        name: input.name ?? path.basename(offer.directory),
        base: input.branch,
        branch,
        pr,
        changes,
      }).pipe(
        Effect.tap((worktree) => Deferred.succeed(created, worktree)),
        Effect.tapError((error) => Effect.sync(() => (refusal = error))),
      ),
  }
  // The host would make the parent before the hooks have seen it, and give up on a name after ten suffixes.
  const neutral = {
    ...input,
    directory: project.host.primary,
    name: input.name === undefined ? undefined : randomUUID(),
  }
  const settings = { ...project.settings, strategies: new Map([[selected, strategy]]) }
  const outcome = yield* original(project.seam.Worktree, "create")(neutral, {
    directory: project.canonical,
    get: () => settings,
  }).pipe(
    // The host turns a strategy's failure into an error of its own, which has no reason.
    Effect.mapError((error) => refusal ?? error),
    Effect.result,
  )
  if (Result.isSuccess(outcome)) return yield* Deferred.await(created)
  const made = despiteStart && Deferred.isDoneUnsafe(created) ? yield* Deferred.await(created) : undefined
  if (!made || !(yield* Project.provide(project, Target.find(made.directory)))?.listed)
    return yield* Effect.fail(outcome.failure)
  return { ...made, startFailure: `This worktree's start command failed. ${messageOf(outcome.failure)}` }
})

/**
 * Our create, called as a strategy from within the host's. It returns when the worktree is ready for its row, and
 * goes on to publish `created` while the host is announcing that row, which is before the start command.
 */
export const asStrategy = Effect.fnUntraced(function* (
  project: Project.Info,
  request: Plan.Request,
): Effect.fn.Return<Made, LifecycleError, Scope.Scope> {
  const ready = yield* Deferred.make<Made>()
  const stored = yield* Deferred.make<Create.Storing>()
  const operation = Effect.gen(function* () {
    const plan = yield* Plan.make({ ...request, strategy: project.settings.selected })
    // The host runs the start command itself, so this is the last chance to refuse.
    const problem = project.startCommand?.trim() && Cmd.startProblem(Name.folder(plan.name))
    if (problem) return yield* refuse("invalid", `Nothing was created, as the project has a start command. ${problem}`)
    return yield* Create.run(plan, {
      store: (worktree) => Effect.andThen(Deferred.succeed(ready, worktree), Deferred.await(stored)),
    })
  })
  const fiber = yield* Effect.forkDetach(Project.run(project, operation))
  Server.state.storing.set(
    yield* Effect.fiber,
    Effect.andThen(Deferred.succeed(stored, "stored"), Effect.asVoid(Fiber.await(fiber))),
  )
  // The host's request may end before it has stored the row.
  yield* Effect.addFinalizer(() => Deferred.succeed(stored, "callerLeft"))
  const worktree = yield* Effect.raceFirst(Deferred.await(ready), Fiber.join(fiber))
  yield* Server.starting(worktree.directory)
  return worktree
})

/** The engine, on an open project. `caller` is the session that asks, if one does. */
export function engine(project: Project.Info, context: Plugin.Context, caller?: string): Engine.Interface {
  const { projectID } = project.host
  // Two clones are one project to the host, which would make every worktree from the first.
  const own = context.location.project.directory
  const from = Primary.isRoot(own) && Entry.common(own) !== Entry.common(project.host.primary) ? own : undefined
  const made = Engine.make(project.host, {
    activity: activityOf(project.seam, projectID),
    parent: project.settings.directory,
    reopen: Project.runner(context.location, "create"),
    create: ({ name, base, source, ...extras }) =>
      explain()(create(project, { projectID, name, from: source ?? from, branch: base }, extras)),
    start: (directory) => start(project, directory),
    veto: (directory) => blind(project, directory),
    describe: (directory) => Landing.describe(context, project, directory),
  })
  return Landing.told(made, project, caller)
}

/** Makes a worktree for a session to work in. A start command that fails is only one of its notes. */
export function forSession(project: Project.Info, input: Engine.CreateInput): Effect.Effect<Made, LifecycleError> {
  const { projectID } = project.host
  return Engine.make(project.host, {
    parent: project.settings.directory,
    create: ({ name, base, source, ...extras }) =>
      create(project, { projectID, name, from: source, branch: base }, { ...extras, despiteStart: true }).pipe(
        Effect.map(({ startFailure, ...made }) =>
          startFailure ? { ...made, notes: [...(made.notes ?? []), startFailure] } : made,
        ),
        explain(),
      ),
  }).create(input)
}

/** Removes a worktree for the host's own route, to which one that has just been removed is no error. */
export function remove(
  project: Project.Info,
  { directory, force }: Pick<Remove.Input, "directory" | "force">,
): Effect.Effect<unknown, LifecycleError> {
  return Project.run(
    project,
    Remove.run({ directory, force, veto: () => (force ? Effect.void : blind(project, directory)) }),
  )
}

/** Where the host does not show its sessions, one may be running, so a removal takes force. */
function blind({ seam }: Project.Info, directory: string): Effect.Effect<void, LifecycleError> {
  const message =
    `Cannot remove ${directory}: the plugin cannot tell whether a session is running in it, as ${seam.off.reset}. ` +
    "Nothing was changed. With force, its work is saved in a snapshot and it is removed, but no session is interrupted."
  return seam.off.reset
    ? Effect.fail(new LifecycleError({ reason: "session", message, forceRequired: true }))
    : Effect.void
}

/** Runs inside the host's `Bus.publish`, in the fiber that publishes. */
export function listener(event: { readonly type: string }): Effect.Effect<void> {
  if (event.type !== "worktree.updated") return Effect.void
  return Effect.withFiber((fiber) => {
    const next = Server.state.storing.get(fiber)
    Server.state.storing.delete(fiber)
    return next ?? Effect.void
  })
}

/** Prunes, then has the host discover worktrees. For git's, it is told only of those that lack a row. */
export function refresh(project: Project.Info): Effect.Effect<void, LifecycleError> {
  const { host, settings } = project
  const unlisted = Refresh.unlisted().pipe(
    Effect.map((rows) => [
      { directory: host.primary, type: "root" as const },
      ...rows.map((row) => ({ directory: row.directory, type: "worktree" as const })),
    ]),
    Effect.provideService(Host.Service, host),
  )
  const strategies = new Map(settings.strategies)
  if (!host.strategies.has("git")) strategies.set("git", Project.listing("git", unlisted))
  return Project.run(
    project,
    Refresh.run(Project.refreshWith(project.seam, host.projectID, project.canonical, { ...settings, strategies })),
  )
}

/** As after the host's create, the answer waits for the start command. Its failure cannot undo what has happened. */
function start(project: Project.Info, directory: string): Effect.Effect<void, LifecycleError> {
  return Server.starting(directory).pipe(
    Effect.andThen(Commands.start(project.startCommand, directory, project.host.primary)),
    Effect.scoped,
    explain((message) => `${directory} is ready, but its start command failed. ${message}`),
  )
}
