export * as Engine from "./engine.js"

import { Effect } from "effect"
import { randomBytes } from "node:crypto"
import path from "node:path"
import type { z } from "zod"
import type { WorktreeRpc } from "../sdk/rpc.js"
import { type LifecycleError, refuse } from "./error.js"
import { Ineffective } from "./features/ineffective.js"
import { List } from "./features/list.js"
import { Ports } from "./features/provisioning/ports.js"
import { Pins } from "./features/retention/pins.js"
import { Retention } from "./features/retention/retention.js"
import { Activity } from "./features/sessions/activity.js"
import { land } from "./features/tasks/check.js"
import { Preparation } from "./features/tasks/preparation.js"
import { Prepare } from "./features/tasks/prepare.js"
import { Serve } from "./features/tasks/serve.js"
import { Host } from "./host.js"
import { Lookup } from "./inventory/lookup.js"
import { Create } from "./operations/create.js"
import { Plan } from "./operations/create/plan.js"
import { PullRequest } from "./operations/create/pull-request.js"
import { Handoff } from "./operations/handoff.js"
import { Problems } from "./operations/problems.js"
import { Reconnect } from "./operations/reconnect.js"
import { Recover } from "./operations/recover.js"
import { Refresh } from "./operations/refresh.js"
import { Remove } from "./operations/remove.js"
import { Reset } from "./operations/reset.js"
import { Restore } from "./operations/restore.js"
import { Switch } from "./operations/switch.js"
import { Update } from "./operations/update.js"
import { printableLogs } from "./report.js"
import { Snapshots } from "./snapshot/snapshots.js"
import { Logs } from "./store/logs.js"
import { Paths } from "./system/paths.js"

type Methods = typeof WorktreeRpc.methods
type Input<Name extends keyof Methods> = NonNullable<Methods[Name]["input"]["~standard"]["types"]>["output"]
type Answer<Name extends keyof Methods> = Effect.Effect<z.output<Methods[Name]["output"]>, LifecycleError>

/** `parent` is the folder to make the worktree in, and `source` the checkout to make it from. */
export type CreateInput = Input<"create"> & { readonly parent?: string; readonly source?: string }

/** The methods of docs/rpc.md, and two that the hosts have routes of their own for. */
export type Interface = {
  readonly [Name in Exclude<keyof Methods, "create">]: (input: Input<Name>) => Answer<Name>
} & {
  readonly create: (input: CreateInput) => Answer<"create">
  readonly refresh: () => Effect.Effect<void, LifecycleError>
  readonly problems: () => Effect.Effect<string[], LifecycleError>
}

/** The activity of a host that has no sessions and no terminals. */
export const idle: Activity.Interface = {
  now: Effect.succeed({ sessions: [], terminals: [], starting: [] }),
  sessions: Effect.succeed([]),
  archive: () => Effect.void,
  revive: () => Effect.void,
}

/** Every use case, on one host. */
export function make(host: Host.Interface, activity: Activity.Interface = idle): Interface {
  const run: Activity.Run = (step) =>
    printableLogs(Recover.before(host, Effect.provideService(step, Activity.Service, activity)))
  /** A method on one worktree, which the caller names by its path or its name. */
  const on =
    <In extends { readonly directory: string }, A>(step: (input: In) => Host.Step<A, Activity.Service>) =>
    (input: In) =>
      run(Effect.flatMap(Lookup.locate(input.directory), (directory) => step({ ...input, directory })))
  const problems: Interface["problems"] = () =>
    Problems.list().pipe(
      Effect.map((found) => [...Ineffective.commands(host.options), ...found]),
      Effect.provideService(Host.Service, host),
    )
  return {
    problems,
    status: () =>
      Effect.map(problems(), (found) => ({ version: "", patches: {}, problems: found, options: host.options })),
    refresh: () => run(Refresh.run(Effect.void)),
    create: (input) => run(create(input)),
    remove: on(({ directory, force = false }) =>
      Effect.flatMap(Remove.run({ directory, force }), (event) =>
        event ? Effect.succeed(event) : refuse("unknown", `${directory} has been removed already.`),
      ),
    ),
    reset: on((input) => Reset.run(input)),
    switch: on(({ directory, branch }) => Switch.run(directory, branch)),
    prepare: on(({ directory, cancel = false }) => Effect.as(Prepare.request(directory, cancel, run), {})),
    serve: on(({ directory, stop = false }) => Effect.as(Serve.request(directory, stop), {})),
    log: on(({ directory }) =>
      Effect.map(Lookup.resolve(directory), ({ repository, slug }) => Logs.tail(repository, slug)),
    ),
    restore: ({ id }) => run(restore(id)),
    land: on((input) => land(input)),
    update: on(({ directory }) => Update.run(directory)),
    handoff: on(({ directory }) => Effect.map(Handoff.run(directory), (files) => ({ files }))),
    snapshots: () => run(Effect.map(Snapshots.describe(), (snapshots) => ({ snapshots }))),
    discard: ({ id }) => run(Effect.as(Snapshots.discard(id), {})),
    reconnect: ({ directory }) => run(Reconnect.run(directory)),
    list: () => run(Effect.map(List.run(), (worktrees) => ({ worktrees }))),
    pin: on(({ directory, pinned }) => Effect.as(Pins.set(directory, pinned), {})),
    cleanup: (input) => run(cleanup(input)),
  }
}

const create = Effect.fnUntraced(function* ({ name, branch, base, pr, parent, source }: CreateInput) {
  const { primary } = yield* Host.Service
  if (pr && base)
    return yield* refuse("invalid", "A pull request is its own base. Nothing was created. Give `pr` or `base`.")
  const named = pr && branch === undefined ? `pr/${pr}` : branch
  const plan = yield* Plan.make({
    source: source ?? primary,
    parent: parent ?? path.dirname(primary),
    name: name ?? (pr ? `pr-${pr}` : `worktree-${randomBytes(3).toString("hex")}`),
    base: pr ? yield* PullRequest.obtain(pr, named ?? null) : base,
    branch: named,
  })
  const made = yield* Create.run(plan)
  return { ...made, port: yield* Ports.last(made) }
})

/** A restore goes ahead when `setup` fails, and its answer says so. */
const restore = Effect.fnUntraced(function* (id: string) {
  const worktree = yield* Restore.run(id)
  const { repository } = yield* Lookup.resolve(worktree.directory)
  const { error, setup } = Preparation.read(repository, worktree.slug)
  return error && setup ? { ...worktree, notes: [...(worktree.notes ?? []), error] } : worktree
})

const cleanup = Effect.fnUntraced(function* ({ only, ...input }: Input<"cleanup">) {
  const directories = only && (yield* Effect.forEach(only, Lookup.locate))
  const named = directories && new Set(directories.map((directory) => Paths.key(Paths.realOrGiven(directory))))
  return yield* Retention.cleanup({ ...input, skip: (directory) => named?.has(Paths.key(directory)) === false })
})
