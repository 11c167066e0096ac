export * as Engine from "./engine.js"

import { Effect } from "effect"
import { randomBytes } from "node:crypto"
import path from "node:path"
import type { z } from "zod"
import manifest from "../../package.json" with { type: "json" }
import type { Made } from "../schema/payload.js"
import { type Landed, WorktreeRpc } from "../sdk/rpc.js"
import { type LifecycleError, refuse } from "./error.js"
import { Branches } from "./features/branches.js"
import { Ineffective } from "./features/ineffective.js"
import type { Instance } from "./features/instance.js"
import { List } from "./features/list.js"
import { Ports } from "./features/provisioning/ports.js"
import { Pins } from "./features/retention/pins.js"
import { Retention } from "./features/retention/retention.js"
import { Activity } from "./features/sessions/activity.js"
import { Finish } from "./features/tasks/finish.js"
import { Init } from "./features/tasks/init.js"
import { Preparation } from "./features/tasks/preparation.js"
import { Prepare } from "./features/tasks/prepare.js"
import { Serve } from "./features/tasks/serve.js"
import { Repository } from "./git/repository.js"
import { Host } from "./host.js"
import { Lookup } from "./inventory/lookup.js"
import { Carry } from "./operations/carry.js"
import { Create } from "./operations/create.js"
import { Origin } from "./operations/create/origin.js"
import { Plan } from "./operations/create/plan.js"
import { Diff } from "./operations/diff.js"
import { Handoff } from "./operations/handoff.js"
import { History } from "./operations/history.js"
import { Land } from "./operations/land.js"
import { Problems } from "./operations/problems.js"
import { Publish } from "./operations/publish.js"
import { Reconnect } from "./operations/reconnect.js"
import { Recover } from "./operations/recover.js"
import { Refresh } from "./operations/refresh.js"
import { Remove } from "./operations/remove.js"
import { Rename } from "./operations/rename.js"
import { Reset } from "./operations/reset.js"
import { Restore } from "./operations/restore.js"
import { Subagent } from "./operations/subagent.js"
import { Switch } from "./operations/switch.js"
import { printableLogs } from "./report.js"
import { Snapshots } from "./snapshot/snapshots.js"
import { Logs } from "./store/logs.js"
import type { Requests } from "./store/requests.js"
import { Paths } from "./system/paths.js"
import type { Message } from "./work/message.js"

/** This plugin's version. */
export const release: string = manifest.version

type Methods = typeof WorktreeRpc.methods
export type Method = keyof Methods
export type Input<Name extends keyof Methods> = NonNullable<Methods[Name]["input"]["~standard"]["types"]>["output"]
export type Output<Name extends Method> = z.output<Methods[Name]["output"]>
type Answer<Name extends Method> = Effect.Effect<Output<Name>, LifecycleError>

/** `parent` is the folder to make the worktree in. */
export type CreateInput = Omit<Input<"create">, "changes"> &
  Pick<Plan.Request, "changes"> & { readonly parent?: string }

/** The methods of docs/rpc.md, and what the hosts have routes and commands of their own for. */
export type Interface = {
  readonly [Name in Exclude<keyof Methods, "create">]: (input: Input<Name>) => Answer<Name>
} & {
  readonly create: (input: CreateInput) => Answer<"create">
  readonly refresh: () => Effect.Effect<void, LifecycleError>
  readonly problems: () => Effect.Effect<string[], LifecycleError>
  /** The real path of the worktree that has a name or a path. */
  readonly locate: (name: string) => Effect.Effect<string, LifecycleError>
  /** Removes a worktree that has landed with `remove: false`, so that one undo takes back both. Returns notes. */
  readonly removeLanded: (landed: Landed) => Effect.Effect<string[], LifecycleError>
  /** Brings the work of a worktree that was made with `changes: "start"` back to its source, and removes it. */
  readonly collect: (directory: string) => Effect.Effect<Subagent.Collected, LifecycleError>
}

/** What a host does in its own way. */
export interface Adapter {
  readonly activity?: Activity.Interface | undefined
  /** Opens the project again, for work that outlives the call. */
  readonly reopen?: Instance["run"]
  /** The folder that the host makes worktrees in. */
  readonly parent?: string
  /** Creates through the host's own route, which chooses the place and a missing name. */
  readonly create?: (
    request: Pick<Plan.Request, "base" | "branch" | "pr" | "changes"> & {
      readonly name?: string | undefined
      readonly source?: string | undefined
    },
  ) => Effect.Effect<Made, LifecycleError>
  /** Runs the project's start command in a worktree that has been reset or brought back. */
  readonly start?: (directory: string) => Effect.Effect<void, LifecycleError>
  /** A refusal of the host's own for a removal without force. */
  readonly veto?: (directory: string) => Effect.Effect<void, LifecycleError>
  /** Has a model write a commit message for a worktree. */
  readonly describe?: (directory: string) => Message.Describe
  /** Its process ends with the call, so nothing is asked of a forge in the background. */
  readonly brief?: boolean | undefined
}

/** The activity of a host that has no sessions and no terminals. */
export const idle: Activity.Interface = {
  now: Effect.succeed({ sessions: [], terminals: [], starting: [] }),
  sessions: Effect.succeed([]),
  archive: () => Effect.void,
  revive: () => Effect.void,
}

/** Every use case, on one host. */
export function make(host: Host.Interface, adapter: Adapter = {}): Interface {
  const run: Activity.Run = (step) =>
    printableLogs(Recover.before(host, Effect.provideService(step, Activity.Service, adapter.activity ?? idle)))
  const { reopen = run, start = () => Effect.void, veto } = adapter
  /** A method on one worktree, which the caller names by its path or its name. */
  const on =
    <In extends { readonly directory: string }, A>(step: (input: In) => Host.Step<A, Activity.Service>) =>
    (input: In) =>
      run(Effect.flatMap(Lookup.locate(input.directory), (directory) => step({ ...input, directory })))
  const problems: Interface["problems"] = () =>
    Problems.list().pipe(
      Effect.flatMap((found) => Effect.map(Ineffective.project(host), (own) => [...own, ...found])),
      Effect.provideService(Host.Service, host),
    )
  /** A worktree comes back even if `setup` fails, and the answer says so. The start command would then fail too. */
  const back = Effect.fnUntraced(function* <A extends Pick<Made, "directory" | "notes">>(answer: A): Host.Steps<A> {
    const { repository, slug } = yield* Lookup.resolve(answer.directory)
    const { error, setup } = Preparation.read(repository, slug)
    return error && setup
      ? { ...answer, notes: [...(answer.notes ?? []), error] }
      : yield* Effect.as(start(answer.directory), answer)
  })
  return {
    problems,
    status: () =>
      Effect.map(problems(), (found) => ({
        version: "",
        plugin: release,
        patches: {},
        problems: found,
        options: host.options,
      })),
    refresh: () => run(Refresh.run(Effect.void)),
    create: (input) => run(create(input, adapter)),
    remove: on(({ directory, force = false, save }) =>
      Effect.flatMap(
        Remove.run({ directory, force, save, ...(veto && !force && { veto: () => veto(directory) }) }),
        (event) => (event ? Effect.succeed(event) : refuse("unknown", `${directory} has been removed already.`)),
      ),
    ),
    reset: on((input) => Effect.tap(Reset.run(input), ({ directory }) => start(directory))),
    switch: on(({ directory, branch }) => Switch.run(directory, branch)),
    prepare: on(({ directory, cancel = false }) => Effect.as(Prepare.request(directory, cancel, reopen), {})),
    serve: on(({ directory, stop = false }) => Effect.as(Serve.request(directory, stop), {})),
    log: on(({ directory }) =>
      Effect.map(Lookup.resolve(directory), (target) => ({
        ...Logs.tail(target.repository, target.slug),
        ...History.progress(History.running(target.repository), target),
      })),
    ),
    init: () => run(Init.run()),
    diff: on(({ directory }) => Diff.run(directory)),
    locate: (name) =>
      run(Effect.map(Effect.flatMap(Lookup.locate(name), Lookup.resolve), ({ directory }) => directory)),
    restore: ({ id }) => run(Effect.flatMap(Restore.run(id), back)),
    land: on((input) => Finish.land({ ...input, describe: adapter.describe?.(input.directory) })),
    removeLanded: (landed) => run(Land.remove(landed)),
    update: on((input) => Finish.update(input, reopen)),
    handoff: on(({ directory }) => Handoff.run(directory)),
    history: () => run(Effect.map(History.read(), (items) => ({ operations: items.map(History.describe) }))),
    undo: ({ id }) =>
      run(
        Effect.flatMap(Finish.undo(id, reopen), (undone) => (undone.restored ? back(undone) : Effect.succeed(undone))),
      ),
    cancel: on(({ directory }) => Effect.as(History.cancel(directory), {})),
    // Whoever has just deleted a worktree by hand looks here for its work.
    snapshots: () =>
      run(Effect.map(Effect.andThen(Refresh.prune(), Snapshots.describe()), (snapshots) => ({ snapshots }))),
    discard: ({ id }) => run(Effect.as(Snapshots.discard(id), {})),
    reconnect: ({ directory }) => run(Reconnect.run(directory)),
    list: (input) =>
      run(Effect.map(List.run({ ...input, background: !adapter.brief }), (worktrees) => ({ worktrees }))),
    branches: ({ online = false }) => run(Branches.run(online)),
    publish: on((input) => Publish.run({ ...input, describe: adapter.describe?.(input.directory) })),
    carry: on(({ directory, changes = "move" }) => Carry.run(directory, changes)),
    rename: on(({ directory, branch }) => Rename.run(directory, branch)),
    collect: (directory) => run(Subagent.collect(directory)),
    pin: on(({ directory, pinned }) => Effect.as(Pins.set(directory, pinned), {})),
    cleanup: (input) => run(cleanup(input)),
  }
}

/** Checks a request of the command's as the host checks one over RPC, and hands it to `call`. */
export function requested(
  call: (method: Method, input: never, caller: Omit<Host.Caller, "hooks">) => Effect.Effect<unknown, LifecycleError>,
): Requests.Handler {
  return Effect.fnUntraced(function* ({ method, input, directory }, watcher) {
    if (!Object.hasOwn(WorktreeRpc.methods, method))
      return yield* refuse(
        "unknown",
        `The plugin in the running OpenCode is older than this command, and has no \`${method}\`. Update it, and restart OpenCode.`,
      )
    const checked = yield* Effect.promise(async () =>
      WorktreeRpc.methods[method as Method].input["~standard"].validate(input),
    )
    if (checked.issues)
      return yield* refuse(
        "invalid",
        `${checked.issues.map(({ message }) => message).join("; ")}. Nothing was changed.`,
      )
    const { environment, ...rest } = checked.value
    // A cleanup spares the worktree that the person is in. For a removal, a caller's directory would stand for a session.
    return yield* call(method as Method, rest as never, {
      environment,
      watcher,
      directory: method === "cleanup" ? directory : undefined,
    })
  })
}

const create = Effect.fnUntraced(function* ({ parent, ...input }: CreateInput, adapter: Adapter) {
  const { primary } = yield* Host.Service
  const request = yield* Origin.resolve(input)
  const pull = request.pr
  const place = { source: request.source ?? primary, parent: parent ?? adapter.parent ?? path.dirname(primary) }
  const plan = Plan.make({ ...request, ...place, name: request.name ?? `worktree-${randomBytes(3).toString("hex")}` })
  // The host's own create ends with the project's start command.
  const made = yield* adapter.create && !pull?.untrusted ? adapter.create(request) : Effect.flatMap(plan, Create.run)
  const ports = yield* Effect.forEach(yield* Repository.all(), (repository) => Ports.of(repository, made.slug))
  return {
    ...made,
    port: ports.find(Boolean) ?? null,
    ...(pull && { remote: pull.remote.replace(/\/\/[^/]*@/, "//") }),
  }
})

const cleanup = Effect.fnUntraced(function* ({ only, ...input }: Input<"cleanup">) {
  const directories = only && (yield* Effect.forEach(only, Lookup.locate))
  const named = directories && new Set(directories.map((directory) => Paths.key(Paths.realOrGiven(directory))))
  return yield* Retention.cleanup({ ...input, skip: (directory) => named?.has(Paths.key(directory)) === false })
})
