export * as Operations from "./operations.js"

import { Deferred, Effect } from "effect"
import path from "node:path"
import {
  attempt,
  Commands,
  Create,
  explain,
  Host,
  type LifecycleError,
  logged,
  Lookup,
  Paths,
  Plan,
  Preparation,
  Recover,
  Refs,
  refuse,
  Remove,
  Reserve,
  Reset,
  Target,
} from "../engine/index.js"
import { Instances } from "./instances.js"
import { Project } from "./project.js"
import type { Seam } from "./seam.js"
import { Server } from "./server.js"

/** The host's worktree operations, with their inputs, answers and events, on our lifecycle. */
export function make(link: Seam.Link, host: Host.Interface): Seam.Operations {
  const run = <A>(step: Host.Step<A>): Promise<A> => Project.promise(link.log.bind(link), Recover.before(host, step))
  return {
    create: (input) => run(Effect.flatMap(planFor(link, input), (plan) => create(link, plan, input?.startCommand))),
    makeWorktreeInfo: (input) => run(Effect.flatMap(planFor(link, input), propose)),
    createFromInfo: (info, startCommand) =>
      run(Effect.flatMap(planOf(link, info), (plan) => Effect.asVoid(create(link, plan, startCommand)))),
    // This host has no `force` flag, and has never refused for the want of one.
    remove: ({ directory }) =>
      run(
        Effect.gen(function* () {
          const absolute = Paths.real(yield* resolve(directory))
          if (Paths.exists(absolute) || (yield* Target.find(absolute)))
            yield* Remove.run({ directory: absolute, force: true })
          return true
        }),
      ),
    reset: ({ directory }) =>
      run(
        resolve(directory).pipe(
          Effect.flatMap((absolute) => Reset.run({ directory: absolute, force: true })),
          Effect.flatMap((worktree) => Effect.forkDetach(start(link, worktree.directory, undefined))),
          Effect.as(true),
        ),
      ),
  }
}

/** This host takes a relative path, but an empty one would name the server's own directory. */
export function resolve(directory: string): Effect.Effect<string, LifecycleError> {
  return directory === "" || directory.includes("\0")
    ? refuse("invalid", `Invalid directory: ${JSON.stringify(directory)} is not a path. Nothing was changed.`)
    : attempt(() => path.resolve(directory))
}

type Request = Pick<Plan.Request, "base" | "branch" | "pr" | "changes"> &
  Partial<Pick<Plan.Request, "source">> & {
    readonly name?: string | undefined
    readonly detached?: boolean
  }

/** A plan with the host's folder, its spelling of names and its branch template. */
export const planFor = Effect.fnUntraced(function* (
  link: Seam.Link,
  input: Request | undefined,
): Host.Steps<Plan.Info> {
  const asked = input?.name?.trim() ? input.name : undefined
  if (asked !== undefined) yield* Plan.checkName(asked)
  const suggested = yield* attempt(() => link.suggest())
  const name = asked
    ?.toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("-")
  return yield* Plan.make({
    source: input?.source ?? link.instance.worktree,
    changes: input?.changes,
    parent: path.dirname(suggested.directory),
    name: name ?? suggested.name,
    spelled: name && asked,
    base: input?.base,
    branch: input?.branch,
    pr: input?.pr,
    template: input?.detached ? undefined : "opencode/{name}",
  })
})

/** A workspace stores its directory before it is created, so the hooks run and the name is chosen now. */
const propose = Effect.fnUntraced(function* (plan: Plan.Info): Host.Steps<Seam.WorktreeInfo> {
  const { directory, branch } = yield* Effect.scoped(Reserve.place(plan))
  const name = path.basename(directory)
  Server.state.plans.set(directory, {
    ...plan,
    name,
    exact: true,
    branch: branch && {
      name: branch.kind === "tracking" ? Refs.short(branch.upstream.tracking) : branch.name,
      local: branch.kind !== "tracking",
    },
  })
  return { name, directory, ...(branch && { branch: branch.name }) }
})

const planOf = Effect.fnUntraced(function* (link: Seam.Link, info: Seam.WorktreeInfo): Host.Steps<Plan.Info> {
  const proposed = Server.state.plans.get(info.directory)
  Server.state.plans.delete(info.directory)
  if (proposed) return proposed
  const [parent, name] = [Paths.real(path.dirname(info.directory)), path.basename(info.directory)]
  const plan = yield* Plan.make({ source: link.instance.worktree, parent, name, branch: info.branch ?? null })
  if (plan.parent === parent && plan.name === name) return { ...plan, exact: true }
  return yield* refuse(
    "hook",
    `A hook moved ${info.directory}, whose place its caller has already stored. Nothing was created.`,
  )
})

/** Answers once git knows the worktree. The rest goes on behind, and ends in `worktree.ready` or `worktree.failed`. */
const create = Effect.fnUntraced(function* (
  link: Seam.Link,
  plan: Plan.Info,
  startCommand: string | undefined,
): Host.Steps<Seam.WorktreeInfo> {
  const answer = yield* Deferred.make<Seam.WorktreeInfo, LifecycleError>()
  const failed = Effect.fnUntraced(function* (error: LifecycleError) {
    if (yield* Deferred.fail(answer, error)) return
    const { directory } = yield* Deferred.await(answer)
    yield* Effect.logError(error.message)
    yield* attempt(() => link.publish("worktree.failed", { message: error.message }, directory))
  })
  yield* Effect.gen(function* () {
    const host = yield* Host.Service
    const { name, branch, directory, slug } = yield* Create.run(plan, {
      registered: (worktree) => {
        const info = {
          name: worktree.name,
          ...(worktree.branch && { branch: worktree.branch }),
          directory: worktree.directory,
        }
        return Effect.andThen(host.inventory.add(info), Effect.asVoid(Deferred.succeed(answer, info)))
      },
    })
    yield* Preparation.ended(plan.repository, slug)
    // A removal cancels the preparing, and then takes the directory.
    yield* Effect.scoped(Effect.flatMap(Lookup.resolve(directory), Lookup.claimLive))
    yield* Instances.unloadIfIdle(link, directory).pipe(logged(`Could not reload ${directory}`))
    yield* attempt(async () =>
      (await link.load(directory)).publish("worktree.ready", { name, ...(branch && { branch }) }),
    )
    yield* start(link, directory, startCommand)
  }).pipe(explain(), Effect.catch(failed), logged("Could not report a failed worktree"), Effect.forkDetach)
  return yield* Deferred.await(answer)
})

/** What follows a create, restore or reset that has answered after its `setup`: `worktree.ready`, and the start command. */
export function ready(link: Seam.Link, directory: string): Host.Step {
  return Effect.gen(function* () {
    const target = yield* Lookup.resolve(directory)
    yield* Preparation.ended(target.repository, target.slug)
    yield* Effect.acquireRelease(
      Effect.sync(() => Server.state.starting.add(directory)),
      () => Effect.sync(() => Server.state.starting.delete(directory)),
    )
    // A removal cancels the preparing, and then takes the directory.
    const live = yield* Effect.scoped(Effect.flatMap(Lookup.resolve(directory), Lookup.claimLive))
    const { name, branch } = yield* Target.payload(yield* Target.describe(live))
    yield* attempt(async () =>
      (await link.load(directory)).publish("worktree.ready", { name, ...(branch && { branch }) }),
    )
    yield* start(link, directory, undefined)
  }).pipe(Effect.scoped, logged(`Could not start ${directory}`))
}

/** The project's start command, then the request's. As in the host, a failure is only logged. */
function start(link: Seam.Link, directory: string, extra: string | undefined): Effect.Effect<void> {
  return attempt(() => link.project()).pipe(
    Effect.flatMap((project) =>
      Effect.forEach([project?.commands?.start, extra], (command) =>
        Commands.start(command, directory, link.instance.worktree),
      ),
    ),
    logged("worktree start command failed"),
  )
}
