export * as Restore from "./restore.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import type { Made } from "../../schema/payload.js"
import { attempt, type LifecycleError } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout } from "../git/checkout.js"
import type { Entry } from "../git/entry.js"
import { Refs } from "../git/refs.js"
import { Host } from "../host.js"
import { logged } from "../report.js"
import { Health } from "../snapshot/health.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Unpack } from "../snapshot/unpack.js"
import { Journal } from "../store/journal.js"
import { Notices } from "../store/notices.js"
import { Paths } from "../system/paths.js"
import { RefStep } from "../transaction/ref-step.js"
import { Transaction } from "../transaction/transaction.js"
import { Create } from "./create.js"
import type { Plan } from "./create/plan.js"
import { Rollback } from "./create/rollback.js"

/** Makes a worktree from a snapshot, at its old path if that is free and beside it if not. The snapshot stays. */
export const run = Effect.fn("Worktree.restore")(function* (id: string): Host.Steps<Made, Scope.Scope> {
  const snapshot = yield* Snapshots.claim(id)
  const { value } = yield* Transaction.run(
    { kind: "restore", repository: snapshot.journal.repository, unmake: Rollback.unmake },
    Effect.fnUntraced(function* (tx) {
      const { made, owed } = yield* Create.setUp(tx, yield* checkOut(tx, snapshot, "anywhere"))
      yield* tx.commit(...owed)
      return made
    }),
  )
  yield* attempt(() => Notices.clear(snapshot.journal)).pipe(logged("Could not end the snapshot's notice"))
  return value
}, Effect.scoped)

/** Puts the files of a worktree that was removed or reset in place. */
export const checkOut = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  snapshot: Snapshots.Info,
  where: "anywhere" | "exactly",
): Host.Steps<Create.CheckedOut, Scope.Scope> {
  const { repository } = tx
  const { journal, manifest } = snapshot
  const { record } = manifest
  yield* Health.check(repository)
  const sound = yield* Health.load(repository, manifest)
  // Another plugin's strategy made it, and git had no entry for it.
  const plain = record.entry === null

  // A branch that has moved on, or that another checkout has, is not ours to take back.
  const found = record.branch === null || plain ? undefined : yield* Branch.find(repository, record.branch)
  const free = found && !found.checkedOutAt && (found.commit ?? record.head) === record.head
  const clash = free && !found.commit && !(yield* Effect.isSuccess(Branch.refuseClash(repository, found.name)))
  const branch = free && !clash ? record.branch : null
  const start = record.head && (sound || (yield* Refs.find(repository.checkout, record.head))) ? record.head : "HEAD"
  const commit = plain ? undefined : (yield* Refs.resolve(repository.checkout, start)).commit
  const plan: Plan.Info = {
    repository,
    source: Paths.exists(path.join(record.source, ".git")) ? record.source : repository.checkout,
    parent: Paths.real(path.dirname(record.directory)),
    name: path.basename(record.directory),
    strategy: plain ? record.strategy : "git",
    base: commit ?? start,
    commit,
    branch: branch !== null && record.head ? { name: branch, local: true } : null,
    baseBranch: record.baseBranch,
    baseAsked: false,
    notes: [],
    exact: where === "exactly",
  }
  const unpack = Effect.fnUntraced(function* (
    directory: string,
    entry: Entry.Info | undefined,
  ): Effect.fn.Return<string[], LifecycleError> {
    if (!entry) return yield* Unpack.files(snapshot.journal, directory)
    // Git cannot add a worktree on a branch that has no commit yet, but it can be pointed at one.
    if (branch !== null && !record.head)
      yield* new Checkout(entry.gitdir).git(["symbolic-ref", "HEAD", RefStep.nameOf(branch)])
    return yield* Unpack.into(snapshot, entry, sound)
  })
  const made = yield* Create.checkOut(tx, plan, { restore: { id: manifest.id, record, unpack } })
  // A session that was left here may have loaded the folder before git knew it, and then as a project of its own.
  const host = yield* Host.Service
  yield* Effect.scoped(host.evict(made.target.directory, false)).pipe(logged("Could not reload the restored worktree"))
  for (const step of found?.commit ? [] : Journal.standing(journal))
    if (step.type === "config" && step.branch === branch) yield* RefStep.configure(tx, branch, step.from)
  const detached = found && branch === null ? [`It is on no branch, as ${found.name} has moved or is in use.`] : []
  return { ...made, notes: [...made.notes, ...detached, ...(manifest.notes ?? [])] }
})
