export * as Serve from "./serve.js"

import { Deferred, Effect, type Scope } from "effect"
import { type LifecycleError, refuse } from "../../error.js"
import type { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { Here } from "../../inventory/here.js"
import { Lookup } from "../../inventory/lookup.js"
import { Target } from "../../inventory/target.js"
import { Trust } from "../../operations/trust.js"
import type { Options } from "../../options.js"
import { logged } from "../../report.js"
import { Jobs } from "../../store/jobs.js"
import { Record } from "../../store/record.js"
import { Paths } from "../../system/paths.js"
import { shared } from "../../system/shared.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { activity } from "../events.js"
import { type Home, homeFor, type Instance } from "../instance.js"
import { Ports } from "../provisioning/ports.js"
import { Commands } from "./commands.js"
import { Preparation } from "./preparation.js"

/** The worktrees that have been opened and not used yet. Each is told whether its server is wanted. */
const unused = shared("serve/v1", () => new Map<Deferred.Deferred<boolean>, string>())

/** Starts a worktree's `serve` command, unless there is none, it is running, or the worktree is a subagent's. */
export function start(
  home: Home,
  worktree: Commands.Subject,
  options: Options.Info,
): Effect.Effect<void, LifecycleError> {
  return Effect.suspend(() =>
    isSubagents(Record.store.peek(home.repository, worktree.slug)) ? Effect.void : run(home, worktree, options),
  )
}

/** Only a subagent's worktree begins with its parent's files. */
function isSubagents(record: Record.Info | undefined): boolean {
  return record?.start?.files !== undefined && record.start.landed === undefined
}

const run = Effect.fnUntraced(function* (
  home: Home,
  worktree: Commands.Subject,
  { serve, shell, env }: Options.Info,
): Effect.fn.Return<void, LifecycleError> {
  if (!serve || home.untrusted) return
  const { repository } = home
  yield* Ports.ensure(repository, worktree.slug)
  const command = Commands.run(home, worktree, { label: "serve", shell, env, leaves: "nothing" }, [serve]).pipe(
    Effect.andThen(refuse("command", "The serve command has exited. It has to stay in the foreground.")),
    logged(`The server of ${worktree.directory} has stopped`),
  )
  yield* Jobs.start({ repository, slug: worktree.slug, kind: "serve" }, command)
})

/** Whether a worktree's server is running. Null if it has none. */
export function state(
  repository: Repository.Info,
  slug: string,
  { serve }: Options.Info,
): "running" | "stopped" | null {
  return Jobs.running({ repository, slug, kind: "serve" }) ? "running" : serve ? "stopped" : null
}

/** Restarts a worktree's server, or stops it. */
export const request = Effect.fn("Worktree.serve")(function* (
  directory: string,
  stop: boolean,
): Host.Steps<void, Scope.Scope> {
  const { options } = yield* Host.Service
  const target = yield* Lookup.claimLive(yield* Lookup.resolve(directory))
  const { repository, slug } = target
  if (!stop) yield* Trust.required(target)
  if (!stop && !options.serve)
    return yield* refuse("invalid", "There is nothing to start: the option `serve` is not set. Nothing was changed.")
  if (!stop && Preparation.read(repository, slug).state === "preparing")
    return yield* refuse("busy", `${directory} is still being prepared. Its server starts when that has ended.`)
  // The next message must not bring back a server that was stopped on purpose.
  yield* settle(target.directory, false)
  yield* Jobs.stop({ repository, slug, kind: "serve" })
  if (!stop) yield* launch(target)
}, Effect.scoped)

/** Brings back an opened worktree's server at its first use. A client that restores its tabs opens many at once. */
export const attach = Effect.fnUntraced(function* (
  tree: Worktrees,
  instance: Instance,
): Effect.fn.Return<void, never, Scope.Scope> {
  if (instance.checkout === instance.primary) return
  const wanted = yield* Deferred.make<boolean>()
  unused.set(wanted, Paths.realOrGiven(instance.checkout))
  yield* Effect.addFinalizer(() => Effect.sync(() => unused.delete(wanted)))
  yield* tree.onEvent((event) =>
    activity(event)?.working ? Effect.asVoid(Deferred.succeed(wanted, true)) : Effect.void,
  )
  yield* Effect.andThen(instance.activated, resume(instance)).pipe(
    Effect.when(Deferred.await(wanted)),
    logged(`Could not start the server of ${instance.checkout}`),
    Effect.forkScoped,
  )
})

/** Says that a command or a terminal is starting in a worktree. */
export function used(directory: string): Effect.Effect<void> {
  return settle(directory, true)
}

function settle(directory: string, wanted: boolean): Effect.Effect<void> {
  return Effect.sync(() => {
    for (const [waiter, checkout] of unused)
      if (Paths.same(checkout, directory)) Deferred.doneUnsafe(waiter, Effect.succeed(wanted))
  })
}

const resume = Effect.fnUntraced(function* (instance: Instance): Effect.fn.Return<void, LifecycleError> {
  const here = instance.checkout === instance.primary ? undefined : yield* Here.find(instance.checkout)
  if (!here?.record?.managed || isSubagents(here.record)) return
  const { repository, record } = here
  // The primary checkout is loaded just for this only if this checkout's copy of the options has a server.
  const options = yield* Effect.orElseSucceed(instance.primaryOptions() ?? instance.options, () => undefined)
  if (!options || state(repository, record.slug, options) !== "stopped") return
  const step = Effect.gen(function* () {
    const target = yield* Lookup.claim(yield* Lookup.resolve(instance.checkout))
    if (target && Preparation.read(repository, record.slug).state === "ready") yield* launch(target)
  })
  yield* instance.run(Effect.scoped(step))
})

const launch = Effect.fnUntraced(function* (target: Target.Info): Host.Steps {
  const worktree = yield* Target.payload(yield* Target.describe(target))
  yield* run(yield* homeFor(target), worktree, (yield* Host.Service).options)
})
