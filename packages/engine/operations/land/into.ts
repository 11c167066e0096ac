export * as Into from "./into.js"

import { Effect, Exit, Scope } from "effect"
import { type LifecycleError, refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Checkout } from "../../git/checkout.js"
import { Refs } from "../../git/refs.js"
import type { Repository } from "../../git/repository.js"
import { Trees } from "../../git/trees.js"
import type { Host } from "../../host.js"
import { Merged } from "../../inventory/merged.js"
import { Claims } from "../../store/claims.js"
import { Lease } from "../../store/lease.js"
import type { Record } from "../../store/record.js"
import type { Steps } from "../../store/steps.js"
import { Paths } from "../../system/paths.js"
import { Advance } from "../../transaction/advance.js"
import { Facts } from "../../transaction/facts.js"
import { RefStep } from "../../transaction/ref-step.js"
import type { Transaction } from "../../transaction/transaction.js"
import { Delivered } from "../../work/delivered.js"
import { Diverged } from "../../work/diverged.js"
import { Start } from "../../work/start.js"

// The branch that work lands on.

export interface Info {
  readonly name: string
  /** Where it is, and where the work goes: its fetched upstream, if it is only behind that. */
  readonly commit: string
  readonly tip: string
  /** Its commit and its upstream's. */
  readonly tips: readonly string[]
  readonly checkedOutAt: string | undefined
}

/** Looks the branch up for a worktree. */
export const find = Effect.fnUntraced(function* (
  repository: Repository.Info,
  asked: string,
  record?: Record.Info,
): Effect.fn.Return<Info, LifecycleError> {
  const [{ checkout }, head] = [repository, record?.head]
  const [{ name, commit, checkedOutAt }, tips] = yield* Effect.all(
    [Branch.find(repository, asked), Merged.tips(repository, asked, record)],
    { concurrency: 2 },
  )
  if (!commit)
    return yield* refuse("invalid", `There is no local branch ${name}. Make it, or name another with \`into\`.`)
  const [, remote] = tips
  if (remote && (yield* Merged.latest(checkout, [commit, remote])) === remote)
    return { name, commit, tip: remote, tips, checkedOutAt }
  if (remote && head && (yield* Refs.hasMoreOf(checkout, head, remote, commit))) {
    const from = Refs.short((yield* Merged.upstream(repository, asked, record))?.tracking ?? "")
    const advice = yield* Diverged.advice(repository, name, { tip: commit, remote })
    return yield* refuse("conflict", `It has commits from ${from} that ${name} lacks. ${advice}`)
  }
  return { name, commit, tip: commit, tips, checkedOutAt }
})

/** Waits until no other land is at work on a branch, and keeps the next one waiting until the scope closes. */
export const queue = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  name: string,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const take = Lease.take(tx.repository, "branch", name)
  if (yield* take) return
  tx.say(`waiting for another land on ${name}`)
  yield* tx.wait(Effect.repeat(Effect.delay(take, 25), { until: Boolean }))
})

/** Refuses if the branch is checked out with something in the way of a tree. */
export const check = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  into: Info,
  slug: string,
  tree: string,
): Host.Steps {
  if (into.checkedOutAt) yield* Advance.check(tx, yield* advance(tx, into, into.checkedOutAt, slug, tree))
})

/** A commit that is about to land. */
export interface Arrival {
  readonly slug: string
  readonly commit: string
  /** The steps that record it. They come just before the branch moves, so that nothing is missing once it has. */
  readonly record: Effect.Effect<void, LifecycleError>
  readonly owed: Steps.Owed[]
}

/** Moves the branch forward, with its files if it is checked out. False if somebody else has moved it. */
export const forward = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  into: Info,
  arrival: Arrival,
): Host.Steps<Info | false, Scope.Scope> {
  const { repository } = tx
  const { slug, commit: to, record, owed } = arrival
  const root = into.checkedOutAt
  const scope = yield* Scope.fork(yield* Effect.scope)
  if (root) yield* Scope.provide(Claims.wait(repository, Paths.real(root)), scope)
  // A switch to this branch takes the same turn.
  const moved = yield* Effect.gen(function* () {
    const now = yield* Branch.find(repository, into.name)
    if (now.commit !== into.commit) return false
    if (now.checkedOutAt !== root) return now
    const step = { root: root ?? null, name: RefStep.nameOf(into.name), from: into.commit, to, owes: owed }
    const move = Effect.andThen(record, RefStep.move(tx, step, Start.landing(slug), "forward"))
    if (!root) return yield* Effect.as(move, true)
    const input = yield* advance(tx, into, root, slug, to)
    const handedOff = input.ours?.size ? Facts.set(tx, slug, "writes", { handoff: null }) : Effect.void
    yield* Advance.run(tx, input, Effect.andThen(handedOff, move))
    return true
  }).pipe(Lease.exclusive(repository, `branch ${into.name}`))
  if (moved !== true) yield* Scope.close(scope, Exit.void)
  return typeof moved === "object"
    ? yield* forward(tx, { ...into, checkedOutAt: moved.checkedOutAt }, arrival)
    : moved && into
})

const advance = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  into: Info,
  root: string,
  slug: string,
  to: string,
): Host.Steps<Advance.Input> {
  const checkout = yield* Checkout.open(root)
  yield* checkout.atRest()
  const last = yield* Delivered.read(tx.repository, slug, root)
  const changes = yield* Trees.diff(checkout, into.commit, to)
  const all = [...changes, ...(yield* Delivered.withdrawn(checkout, last, changes, to))]
  const { branch } = yield* checkout.head()
  if (!Branch.same(tx.repository, branch, into.name))
    return yield* refuse("conflict", `Git is using ${into.name} in ${root}, as for a bisect. End that first.`)
  return { checkout, head: { branch, head: into.commit }, files: all, index: all, ours: last.untouched }
})
