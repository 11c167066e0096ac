export * as Prepare from "./prepare.js"

import { Cause, Effect, Exit, Fiber, type Scope } from "effect"
import { randomUUID } from "node:crypto"
import { messageOf, refuse } from "../../error.js"
import { Host } from "../../host.js"
import { Lookup } from "../../inventory/lookup.js"
import { Target } from "../../inventory/target.js"
import { Trust } from "../../operations/trust.js"
import { logged } from "../../report.js"
import { Jobs } from "../../store/jobs.js"
import { Logs } from "../../store/logs.js"
import { Record } from "../../store/record.js"
import { Transaction } from "../../transaction/transaction.js"
import { Setup } from "../../work/setup.js"
import { Shield } from "../../work/shield.js"
import type { Worktree } from "../../../schema/payload.js"
import type { Worktrees } from "../../../sdk/effect.js"
import { type Home, homeFor, homeOf, type Instance } from "../instance.js"
import { Commands } from "./commands.js"
import { Dependencies } from "./dependencies.js"
import { Preparation } from "./preparation.js"
import { Serve } from "./serve.js"

/** Runs the `prepare` commands in the background after each create, restore and reset, and then starts `serve`. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  // It is marked before the operation answers, so that no command slips in, but starts after every plugin's hook.
  const mark = Effect.fnUntraced(function* (worktree: Worktree) {
    if ((yield* instance.options).prepare.length === 0) return
    const { repository } = yield* homeOf(instance, worktree)
    if (Preparation.read(repository, worktree.slug).state === "ready")
      yield* Preparation.write(repository, worktree.slug, {})
  })
  const begin = Effect.fnUntraced(function* (event: Worktree & { readonly restored?: unknown }) {
    const { prepare, serve } = yield* instance.options
    const { repository } = yield* homeOf(instance, event)
    const { state, error, setup } = Preparation.read(repository, event.slug)
    if (setup) return yield* instance.run(announce(event, error))
    if (state === "untrusted" || (state === "ready" && prepare.length === 0 && !serve)) return
    // A removal that gets in first leaves nothing to do.
    const next = instance.run(
      Lookup.resolve(event.directory).pipe(
        Effect.flatMap(Lookup.claimLive),
        Effect.flatMap((target) => launch(target, instance.run, event.restored ? "used" : "fresh")),
        Effect.scoped,
      ),
    )
    yield* next.pipe(
      Effect.tapError(({ message }) =>
        state === "preparing" && Record.store.has(repository, event.slug)
          ? Preparation.write(repository, event.slug, { error: `The prepare command could not start. ${message}` })
          : Effect.void,
      ),
      logged(`Could not prepare ${event.directory}`),
      Effect.forkDetach,
    )
  })
  yield* tree.hook("create.after", mark)
  yield* tree.hook("reset.after", mark)
  yield* tree.on("created", begin)
  yield* tree.on("reset", begin)
})

/** Prepares a worktree again, or cancels that. */
export const request = Effect.fn("Worktree.prepare")(function* (
  directory: string,
  cancel: boolean,
  run: Instance["run"],
): Host.Steps<void, Scope.Scope> {
  const target = yield* Lookup.claimLive(yield* Lookup.resolve(directory))
  const { repository, slug } = target
  const { state, setup } = Preparation.read(repository, slug)
  if (cancel) {
    yield* Jobs.stop({ repository, slug, kind: "prepare" })
    // It was marked, and had yet to start.
    if (Preparation.read(repository, slug).state === "preparing")
      yield* Preparation.write(repository, slug, { error: CANCELLED, setup })
    return
  }
  if (state === "preparing") return
  if (state === "untrusted")
    return yield* Effect.andThen(
      Trust.grant(target),
      Effect.flatMap(Lookup.resolve(directory), (now) => launch(now, run, "used")),
    )
  if ((yield* Host.Service).options.prepare.length === 0 && state === "ready")
    return yield* refuse("invalid", "There is nothing to run: the option `prepare` is not set. Nothing was changed.")
  yield* Preparation.write(repository, slug, { setup })
  yield* launch(target, run, "used")
}, Effect.scoped)

/** Runs `prepare` for an operation that has claimed the worktree, and waits for it. */
export const within = Effect.fnUntraced(function* (target: Target.Info, say: Shield.How["say"]): Host.Steps {
  const [home, worktree] = [yield* homeFor(target), yield* Target.payload(yield* Target.describe(target))]
  yield* Preparation.write(target.repository, target.slug, {})
  yield* install(target, home, worktree, { ignored: true, say }).pipe(
    Effect.onExit((exit) => settle(home, worktree, failureOf(exit), undefined)),
  )
})

const CANCELLED = "The prepare command was cancelled."

/** The caller has the worktree's lock. `run` opens the project again, since the job may outlive what is loaded now. */
const launch = Effect.fnUntraced(function* (
  target: Target.Info,
  run: Instance["run"],
  files: "fresh" | "used",
): Host.Steps {
  const { options } = yield* Host.Service
  const { repository, slug } = target
  const [home, worktree] = [yield* homeFor(target), yield* Target.payload(yield* Target.describe(target))]
  const { state, error, setup } = Preparation.read(repository, slug)
  if (error === CANCELLED) return
  if (state === "ready" && options.prepare.length === 0) return yield* Serve.start(home, worktree, options)
  // Recovery publishes the event of a create whose server has ended.
  yield* Preparation.write(repository, slug, { setup })
  let unfinished = setup
  const how = Commands.within(options)
  const notes: string[] = []
  const say = (note: string): void => (notes.push(note), Logs.remark(repository, slug, note))
  const work = Effect.gen(function* () {
    if (setup) yield* setUpAgain(target, Commands.run(home, worktree, { label: "setup", ...how }, options.setup), say)
    unfinished = undefined
    yield* install(target, home, worktree, { ignored: files === "used", say })
    yield* Serve.start(home, worktree, options).pipe(logged(`Could not start the server of ${worktree.directory}`))
  })
  const job = Effect.onExit(work, (exit) => {
    const failure = failureOf(exit)
    return Effect.andThen(
      settle(home, worktree, failure, unfinished),
      // Whoever cancels it may be an operation that the primary checkout's plugins are waiting for.
      run(announce(worktree, failure, notes)).pipe(
        logged("Could not publish `prepared`"),
        Effect.forkDetach,
        Effect.flatMap((fiber) => Effect.timeoutOption(Fiber.await(fiber), "1 second")),
      ),
    )
  })
  yield* Jobs.start({ repository, slug, kind: "prepare" }, Effect.ignore(job))
})

/** Runs the `prepare` commands, and notes what they were run for. */
const install = Effect.fnUntraced(function* (
  target: Target.Info,
  home: Home,
  worktree: Worktree,
  guard: Pick<Shield.How, "ignored" | "say">,
): Host.Steps {
  const { options } = yield* Host.Service
  const began = Date.now()
  const how = { label: "prepare", ...Commands.within(options), tag: randomUUID() }
  yield* Shield.around(target, { command: "prepare", ...guard }, Commands.run(home, worktree, how, options.prepare))
  yield* Dependencies.note(target, began)
})

/** Runs a `setup` that failed before. Whoever asked for that has had their answer, so they cannot cancel it by leaving. */
const setUpAgain = Effect.fnUntraced(function* (
  target: Target.Info,
  commands: Host.Step,
  say: Shield.How["say"],
): Host.Steps {
  const host = yield* Host.Service
  yield* Transaction.run({ kind: "setup", repository: target.repository }, (tx) =>
    Setup.watch(tx, target, "live", tx.wait(commands), say),
  ).pipe(Effect.provideService(Host.Service, { ...host, caller: { ...host.caller, watcher: undefined } }))
})

function failureOf(exit: Exit.Exit<unknown, unknown>): string | undefined {
  if (Exit.isSuccess(exit)) return undefined
  return Cause.hasInterruptsOnly(exit.cause) ? CANCELLED : messageOf(Cause.squash(exit.cause))
}

function settle(
  { repository }: Home,
  worktree: Worktree,
  error: string | undefined,
  setup: boolean | undefined,
): Effect.Effect<void> {
  if (error === CANCELLED) Logs.note(repository, worktree.slug, "prepare was cancelled")
  const noted = error
    ? Preparation.write(repository, worktree.slug, { error, setup })
    : Preparation.clear(repository, worktree.slug)
  return noted.pipe(logged(`Could not note the state of ${worktree.directory}`))
}

const announce = Effect.fnUntraced(function* (
  worktree: Worktree,
  error: string | undefined,
  notes: string[] = [],
): Host.Steps {
  const cancelled = error === CANCELLED
  if (error && !cancelled) yield* Effect.logWarning(`${worktree.directory} is not ready. ${error}`)
  const payload = yield* Target.payload(worktree)
  yield* (yield* Host.Service).publish("prepared", {
    ...payload,
    ok: !error,
    ...(error && { error }),
    ...(cancelled && { cancelled }),
    ...(notes.length > 0 && { notes }),
  })
})
