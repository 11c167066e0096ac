export * as Transaction from "./transaction.js"

import { Cause, Clock, Effect, Exit, Fiber, Result, type Scope } from "effect"
import { mkdirSync, statfsSync, writeFileSync } from "node:fs"
import path from "node:path"
import { attempt, type LifecycleError, refuse, toError } from "../error.js"
import { Git } from "../git/git.js"
import { Objects } from "../git/objects.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Name } from "../name.js"
import { explain } from "../report.js"
import { Claims } from "../store/claims.js"
import { Headroom } from "../store/headroom.js"
import { Janitor } from "../store/janitor.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import type { Record } from "../store/record.js"
import type { Owed, Step } from "../store/steps.js"
import { Trash } from "../store/trash.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Holds } from "./holds.js"
import { Settle } from "./settle.js"

// Every change to a checkout, a branch or an index is a step of a transaction. A step is written to the journal, with
// all that its inverse needs, before it is taken. One more line commits them all. Until that line is there, a failure,
// a cancel and a kill lead to the same rollback; after it, to the same finish.

export interface Begin extends Settle.Helpers {
  readonly kind: string
  readonly repository: Repository.Info
  readonly parent?: Journal.Info | undefined
}

/** One operation, while it runs. */
export class Info implements Journal.Key {
  readonly repository: Repository.Info
  readonly id: string
  /** How its failures begin, such as "Could not update X". The transaction adds what is known to have been left. */
  title: string | undefined
  /** The user's own commands that have run, which may have changed anything. */
  readonly ran = new Set<string>()
  /** What the person should know, whether it succeeds or fails. */
  readonly notes: string[] = []
  /** The holds that ended with a failure. */
  readonly failedUnder = new Set<string>()
  kept = "What it had done so far stays, and can be undone"
  #stopped = false
  #folder: string | undefined

  constructor(
    readonly journal: Journal.Info,
    private readonly lease: Lease.Info,
    private readonly helpers: Settle.Helpers,
    private readonly watcher?: Host.Watcher,
  ) {
    this.repository = journal.repository
    this.id = journal.id
  }

  /** Names the checkout that it has claimed. From here on it can be seen and cancelled. */
  about(directory: string, record?: Record.Info, undoes?: string): void {
    Object.assign(this.journal, { directory, record, undoes })
    this.say("starting")
  }

  /** Says what it is doing, for whoever is looking. */
  say(step: string): void {
    const { id, kind, directory, at, record } = this.journal
    this.lease.say({ id, kind, directory, at, step })
    this.watcher?.step({ kind, step, slug: record?.slug ?? Name.slug(directory) })
  }

  /** Adds lines to the journal, and waits until they are on disk. */
  write(...lines: Journal.Line[]): Effect.Effect<void, LifecycleError> {
    return attempt(async () => {
      const first = !Paths.exists(Journal.pendingFile(this))
      const file = Journal.append(this.journal, ...lines)
      // A new worktree that a power cut leaves unrecorded has destroyed nothing.
      if (this.journal.kind !== "create" || this.journal.steps.some(({ type }) => type !== "add"))
        await Promise.all([Tree.sync(file), (first || this.journal.kind === "create") && Tree.sync(path.dirname(file))])
    })
  }

  /** Writes a step down before it is taken, and returns its number. */
  step(step: Step): Effect.Effect<number, LifecycleError> {
    return Effect.andThen(
      this.#unlessStopped(),
      Effect.map(this.write({ step }), () => this.journal.steps.length - 1),
    )
  }

  /** Runs something that may take long, and that a cancel may end at any moment. */
  wait<A, R>(slow: Effect.Effect<A, LifecycleError, R>): Effect.Effect<A, LifecycleError, R> {
    return Effect.raceFirst(slow, Effect.forever(Effect.andThen(Effect.sleep(100), this.#unlessStopped())))
  }

  /** Has one of git's lock files or the like until the scope closes. Recovery knows it for ours by its text. */
  hold(
    file: string,
    { text = `OpenCode's operation ${this.id}`, locked }: { text?: string; locked?: Journal.Locked },
  ): Effect.Effect<void, LifecycleError, Scope.Scope> {
    const noted = Effect.addFinalizer((exit) =>
      Effect.sync(() => (Exit.isFailure(exit) ? this.failedUnder.add(file) : this.failedUnder.delete(file))),
    )
    return this.write({ holds: file, text, locked }).pipe(
      Effect.andThen(Holds.take(this, file, text)),
      Effect.andThen(noted),
    )
  }

  /** Keeps objects from `git gc` for as long as the operation's folder, except those that the revisions `held` have. */
  keep(tips: readonly string[], held: readonly string[]): Effect.Effect<void, LifecycleError> {
    if (tips.length === 0) return Effect.void
    return Effect.flatMap(this.folder(), (folder) => Objects.keep(this.repository, folder, tips, held))
  }

  /** The operation's own folder. */
  folder(): Effect.Effect<string, LifecycleError> {
    if (this.#folder) return Effect.succeed(this.#folder)
    return Effect.andThen(
      Paths.exists(Journal.pendingFile(this)) ? Effect.void : this.write(),
      attempt(() => (this.#folder = Journal.makeFolder(this))),
    )
  }

  /** A folder of the operation's that the files under `root` can be renamed into. */
  side(root: string): Effect.Effect<string, LifecycleError> {
    return Effect.gen({ self: this }, function* () {
      for (const known of [yield* this.folder(), ...this.journal.sides])
        if (Paths.exists(known) && (yield* attempt(() => Transfer.near(root, known)))) return known
      const make = (parent: string): Effect.Effect<string, LifecycleError> => {
        const side = path.join(parent, `.opencode-snapshot-${this.id}`)
        const made = attempt(
          () => (mkdirSync(side, { mode: 0o700 }), writeFileSync(path.join(side, ".gitignore"), "*\n")),
        )
        return Effect.as(Effect.andThen(this.write({ side }), made), side)
      }
      // A checkout may be a mount point, or in a folder that is not ours to write in.
      const beside = yield* attempt(() => Transfer.near(root, path.dirname(root)))
      return yield* beside ? Effect.catch(make(path.dirname(root)), () => make(root)) : make(root)
    })
  }

  /** A path that is free, and whatever is put there is deleted after the operation. */
  temp(): string {
    return Trash.place(this.repository, this.id)
  }

  /** Ends a stage, before a wait in which the person may go on working. If they build on a part of it, all of it stays. */
  endStage(): Effect.Effect<void, LifecycleError> {
    const { steps, stages } = this.journal
    return steps.length > (stages.at(-1) ?? 0) ? this.write({ stage: steps.length }) : Effect.void
  }

  /** From here on, a rollback leaves the first `count` steps in place, and `undo` takes them back. `kept` says so to the person. */
  checkpoint(count: number, kept: string): Effect.Effect<void, LifecycleError> {
    this.kept = kept
    return count > 0 ? this.write({ keep: count }) : Effect.void
  }

  /** Makes it final. Of what is `owed`, the events and a removal wait until its claims are released. */
  commit(...owed: Owed[]): Host.Step {
    return Effect.gen({ self: this }, function* () {
      const last = this.journal.steps.at(-1)
      // Once work has landed on its branch, a cancel comes too late.
      if (this.journal.keep === undefined && !(last?.type === "ref" && last.owes)) yield* this.#unlessStopped()
      yield* this.write({ committed: owed, ended: yield* Clock.currentTimeMillis })
    })
  }

  /** Does what is owed and has to be done while the checkout is still claimed. */
  pay(): Host.Step<LifecycleError[]> {
    return Effect.map(Settle.pay(this.journal, this.helpers, "claimed"), ({ failures }) => failures)
  }

  stop(): void {
    this.#stopped = true
  }

  #unlessStopped(): Effect.Effect<void, LifecycleError> {
    return Effect.suspend(() =>
      this.#stopped || this.lease.asked() || this.watcher?.cancelled()
        ? refuse("cancelled", "It was cancelled.")
        : Effect.void,
    )
  }
}

/** What a transaction's body returned, and what the person should know of its finish. */
export type Done<A> = { readonly value: A; readonly notes: readonly string[] }

/** Runs an operation. If the body ends without a commit, its steps are rolled back. Interrupting the caller cancels it. */
export function run<A>(begin: Begin, body: (tx: Info) => Host.Step<A, Scope.Scope>): Host.Step<Done<A>> {
  return Effect.uninterruptibleMask((restore) =>
    Effect.gen(function* () {
      let [left, running]: [boolean, Info?] = [false]
      const started = (tx: Info): void => (left ? tx.stop() : void (running = tx))
      // Nothing ever interrupts this fiber, so no rename is still on its way when a rollback begins.
      const fiber = yield* Effect.forkDetach(Effect.interruptible(conduct(begin, started, body)))
      const cancel = Effect.sync(() => ((left = true), running?.stop()))
      return yield* Effect.onInterrupt(restore(Fiber.join(fiber)), () => Effect.andThen(cancel, Fiber.await(fiber)))
    }),
  )
}

const conduct = Effect.fnUntraced(function* <A>(
  begin: Begin,
  started: (tx: Info) => void,
  body: (tx: Info) => Host.Step<A, Scope.Scope>,
): Host.Steps<Done<A>, Scope.Scope> {
  const { kind, repository, parent } = begin
  yield* Git.supported(repository.common)
  const at = yield* Clock.currentTimeMillis
  const journal = Journal.blank(repository, { id: Journal.id(at), kind, at, directory: "", parent: parent?.id })
  // This runs after the lease has gone.
  yield* Effect.addFinalizer(() => Janitor.soon(Settle.tidy(journal)))
  yield* attempt(() => Headroom.release(repository))
  const lease = yield* Lease.wait(repository, "operation", journal.id, 5)
  if (!lease) return yield* refuse("busy", "Another process has this operation's lock. Try again.")
  if (parent) yield* attempt(() => Journal.append(parent, { child: journal.id }))
  // One with a parent rolls that back or finishes it, which the caller must not stop.
  const tx = new Info(journal, lease, begin, parent ? undefined : (yield* Host.Service).caller.watcher)
  started(tx)
  const within = Effect.provideService(Claims.Within, [...(yield* Claims.Within), journal.id])

  const { notes } = tx
  const exit = yield* Effect.gen(function* () {
    const ended = yield* Effect.exit(explain()(body(tx)))
    if (journal.committed) return (notes.push(...(yield* tx.pay()).map(({ message }) => message)), yield* ended)
    const error = Exit.isFailure(ended) ? withSpace(journal, toError(Cause.squash(ended.cause))) : undefined
    const rollback = yield* Effect.result(Settle.rollBack(journal, begin, { failedUnder: tx.failedUnder }))
    return yield* error ? told(tx, error, rollback) : ended
  }).pipe(Effect.scoped, within, Effect.exit)
  if (journal.committed) notes.push(...(yield* within(Settle.finish(journal, begin))))
  return { value: yield* exit, notes }
}, Effect.scoped)

/** A full disk shows in many ways, and git reports it only in words. */
function withSpace(journal: Journal.Info, error: LifecycleError): LifecycleError {
  const free = (root: string): number =>
    Result.getOrElse(
      Result.map(
        Result.try(() => statfsSync(root)),
        (disk) => disk.bavail * disk.bsize,
      ),
      () => Infinity,
    )
  const full = [journal.repository.common, ...Journal.roots(journal)].some((root) => free(root) < 256 * 1024)
  return (error.reason === "space" && error.code) ||
    (["git", "failed"].includes(error.reason) && (full || /No space left|quota exceeded/.test(error.message)))
    ? error.with({ reason: "space", message: `The disk is full. Make room, and try again. ${error.message}` })
    : error
}

function told(tx: Info, error: LifecycleError, rollback: Result.Result<void, LifecycleError>): LifecycleError {
  const { title, journal, ran } = tx
  if (Result.isFailure(rollback))
    return error.with({ message: `${title ? `${title}. ` : ""}${error.message}\n${rollback.failure.message}` })
  const parts = journal.children.flatMap((id) => Journal.peek({ ...journal, id }) ?? [])
  const troubles = [...[journal, ...parts].flatMap(Journal.unseen), ...tx.notes]
    .map((trouble) => `\n${trouble}`)
    .join("")
  const outcome = journal.committed
    ? `. ${tx.kept}.`
    : ran.size > 0
      ? `, and all is as it was but for anything that ${Array.from(ran).join(" or ")} wrote.`
      : troubles
        ? "."
        : ", and nothing was changed."
  const cause = title ? error.message.replace(/ ?Nothing was (changed|created)\./, "").trimStart() : error.message
  return error.with({
    message: `${title ? `${title}${outcome} ` : ""}${cause}${troubles}`,
    ...(journal.committed && { operation: tx.id }),
  })
}
