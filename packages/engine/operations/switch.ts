export * as Switch from "./switch.js"

import { Effect, Exit, Scope } from "effect"
import { refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout, type Head } from "../git/checkout.js"
import { Remotes } from "../git/remotes.js"
import { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Claims } from "../store/claims.js"
import { Lease } from "../store/lease.js"
import { Paths } from "../system/paths.js"
import { Advance } from "../transaction/advance.js"
import { RefStep } from "../transaction/ref-step.js"
import { Transaction } from "../transaction/transaction.js"
import { Guard } from "./guard.js"
import { Trust } from "./trust.js"

export type Done = Head & { readonly operation: string }

/** Puts a worktree or the primary checkout on another branch, with its uncommitted changes. */
export const run = Effect.fn("Worktree.switch")(function* (input: string, asked: string): Host.Steps<Done> {
  const directory = yield* Lookup.absolute(input)
  const found = Paths.same(directory, Paths.real((yield* Host.Service).primary))
    ? undefined
    : yield* Lookup.resolve(directory)
  const repository = found?.repository ?? (yield* Repository.open(directory))
  const { value } = yield* Transaction.run({ kind: "switch", repository }, (tx) => change(tx, directory, found, asked))
  return value
})

const change = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  directory: string,
  found: Target.Info | undefined,
  asked: string,
): Host.Steps<Done, Scope.Scope> {
  const { repository } = tx
  const target = found
    ? yield* Lookup.claimLive(found)
    : yield* Effect.as(Claims.wait(repository, directory), undefined)
  tx.about(directory, target?.record)
  tx.title = `Could not switch ${directory} to ${asked}`
  if (target) yield* Trust.required(target)
  yield* Branch.validate(repository, asked)
  yield* Guard.idle(repository, directory)
  const checkout = yield* Checkout.open(directory)
  yield* checkout.atRest()

  const remote = (yield* Branch.find(repository, asked)).commit ? undefined : yield* Remotes.find(directory, asked)
  // A land takes the same turn to move a branch, and has to know whether its files go with it.
  const turn = yield* Scope.fork(yield* Effect.scope)
  yield* Scope.provide(Lease.wait(repository, "turn", `branch ${remote?.name ?? asked}`, 600), turn)
  const local = yield* Branch.find(repository, remote?.name ?? asked)
  const { name } = local
  const commit = local.commit ?? remote?.commit
  if (!commit) return yield* refuse("invalid", "There is no such branch. Check its spelling, or fetch it.")
  if (remote && local.commit && local.commit !== remote.commit)
    return yield* refuse("conflict", `The local branch ${name} is at another commit. Ask for ${name}.`)
  if (local.checkedOutAt && !Paths.same(local.checkedOutAt, directory))
    return yield* refuse("taken", `That branch is checked out at ${local.checkedOutAt}.`)
  const [from, to] = [yield* checkout.head(), { branch: name, head: commit }]
  const unheld = ["rev-list", "-1", from.head ?? commit, "--not", commit, "--branches", "--tags", "--remotes", "--"]
  if (yield* checkout.git(unheld))
    return yield* refuse("dirty", "No branch has its commits. Run `git branch NAME` there first.")

  if (remote && !local.commit) {
    yield* Branch.refuseClash(repository, name)
    yield* RefStep.move(
      tx,
      { root: null, name: RefStep.nameOf(name), from: null, to: commit },
      `branch: Created from ${remote.tracking}`,
    )
    yield* RefStep.configure(tx, name, [
      [`branch.${name}.remote`, remote.remote],
      [`branch.${name}.merge`, RefStep.nameOf(remote.name)],
    ])
  }
  const changes = yield* Trees.diff(checkout, from.head ?? Trees.empty("tree", commit), commit)
  // With git's own words in the reflog, `git switch -` leads back.
  const moveHead = RefStep.moveHead(
    tx,
    directory,
    from,
    to,
    `checkout: moving from ${from.branch ?? from.head} to ${name}`,
  )
  yield* Advance.run(tx, { checkout, head: from, files: changes, index: changes }, moveHead)
  yield* tx.commit()
  yield* Scope.close(turn, Exit.void)
  const seconds = (yield* Host.Service).options.hookTimeout
  yield* checkout
    .runHook("post-checkout", [from.head ?? commit.replace(/./g, "0"), commit, "1"], seconds)
    .pipe(logged("After the switch"))
  if (target)
    yield* Effect.flatMap(Target.describe(target), (record) => Target.remember(repository, record)).pipe(
      logged("After the switch"),
    )
  return { ...to, operation: tx.id }
})
