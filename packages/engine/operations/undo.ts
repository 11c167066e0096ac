export * as Undo from "./undo.js"

import { Effect, type Scope } from "effect"
import type { Undone } from "../../sdk/rpc.js"
import { type LifecycleError, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Objects } from "../git/objects.js"
import type { Host } from "../host.js"
import { Target } from "../inventory/target.js"
import { explain, logged } from "../report.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Claims } from "../store/claims.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import type { Owed } from "../store/steps.js"
import { Paths } from "../system/paths.js"
import { Facts } from "../transaction/facts.js"
import { Reversal } from "../transaction/reversal.js"
import { Transaction } from "../transaction/transaction.js"
import { Returned } from "../work/returned.js"
import { Versions } from "../work/versions.js"
import { Create } from "./create.js"
import { Guard } from "./guard.js"
import { helpers } from "./helpers.js"
import { History } from "./history.js"
import { Restore } from "./restore.js"

// An undo is an operation like any other. It brings back a worktree that was removed, and then takes the steps that
// lead from where the other operation ended to where it began.

/** Those of some files in a worktree that `prepare` wrote. */
export type Prepared = (
  worktree: Pick<Target.Info, "repository" | "slug" | "directory">,
  names: readonly string[],
) => Effect.Effect<readonly string[], LifecycleError>

/** Undoes an operation, or the latest that can be undone. */
export const run = Effect.fn("Worktree.undo")(function* (
  id: string | undefined,
  prepared: Prepared,
): Host.Steps<Undone, Scope.Scope> {
  const find = Effect.fnUntraced(function* (wanted: string | undefined) {
    const found = yield* History.latest(({ journal, obstacle }) =>
      wanted === undefined ? !obstacle : journal.id === wanted,
    )
    if (found?.obstacle)
      return yield* refuse("invalid", `Cannot undo ${wanted}. ${found.obstacle} Nothing was changed.`)
    const why =
      wanted === undefined
        ? "There is nothing to undo."
        : `No operation has the id ${JSON.stringify(wanted.slice(0, 100))}.`
    return found ?? (yield* refuse("unknown", `${why} Nothing was changed.`))
  })
  const first = yield* find(id)
  for (const journal of new Set([first.journal, first.removal ?? first.journal]))
    if (!(yield* Snapshots.hold(journal)))
      return yield* refuse("busy", `${first.journal.id} is being undone or restored already. Nothing was changed.`)
  const item = yield* find(first.journal.id)
  const { value, notes } = yield* Transaction.run(
    { kind: "undo", repository: item.journal.repository, ...helpers },
    (tx) => undo(tx, item, prepared),
  ).pipe(explain((message) => [message, ...Versions.kept(item.journal)].join(" ")))
  const all = [...outcome(item.journal), ...value.notes, ...notes]
  return {
    ...History.describe(item),
    undoable: false,
    operation: value.id,
    ...(item.removal && { restored: true as const }),
    ...(all.length > 0 && { notes: all }),
  }
}, Effect.scoped)

/** "Undid the undo" does not say which way it went. */
function outcome(journal: Journal.Info): string[] {
  const { first, undone } = History.origin(journal)
  return first === journal ? [] : [`The ${Journal.noun(first)} ${undone ? "stands" : "is undone"} again.`]
}

const undo = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { journal, removal }: History.Item,
  prepared: Prepared,
): Host.Steps<{ readonly id: string; readonly notes: readonly string[] }, Scope.Scope> {
  const { repository, directory } = journal
  tx.title = `Could not undo the ${Journal.noun(journal)} of ${directory}`
  tx.about(directory, journal.record, journal.id)
  const now = journal.record && !removal ? (yield* Target.find(directory))?.record : undefined
  if (now && now.created !== journal.record?.created)
    return yield* refuse("conflict", "That worktree has gone, and this is a later one of the same name.")
  const steps = journal === removal ? [] : Journal.standing(journal)
  // An undo may have brought a worktree back. That is removed again, and its removal sees to its branch.
  const added = steps.find((step) => step.type === "add")
  const reversal = Reversal.of(
    journal,
    steps.filter((step) => !(step.type === "config" && step.branch === added?.branch?.name)),
    (root, names) => (now && root === directory ? prepared({ repository, ...now }, names) : Effect.succeed([])),
  )
  const manifest = removal && (yield* Manifest.store.read(repository, removal.id))
  const gone = (root: string): boolean => manifest !== undefined && Paths.contains(manifest.record.directory, root)

  for (const root of new Set(
    [...reversal.roots, ...(added ? [directory] : [])].filter((other) => !gone(other)).toSorted(),
  )) {
    if (!Paths.exists(root)) return yield* refuse("conflict", `${root} has been removed since. Undo that first.`)
    if (Checkout.at(root)) yield* Claims.wait(repository, Paths.real(root))
    if (Paths.same(root, directory)) yield* Guard.idle(repository, root)
  }
  yield* refusePushed(journal)
  yield* Objects.load(repository, Journal.folder(journal))
  yield* Reversal.check(tx, reversal, (root) => !gone(root))
  if (added && now) yield* refuseLater(journal, (names) => prepared({ repository, ...now }, names))

  if (manifest) yield* refuseTaken(tx, manifest)
  const restored = removal && manifest && (yield* Restore.checkOut(tx, { journal: removal, manifest }, "exactly"))
  if (restored) yield* Facts.inherit(removal, restored.target.slug, ["pin.json"])
  const [rest, last] = Reversal.split(reversal)
  const notes = yield* Reversal.run(tx, rest)
  if (restored) yield* tx.endStage()
  const { made, owed = [] } = restored ? yield* Create.setUp(tx, restored) : {}
  if (restored)
    yield* Effect.andThen(tx.folder(), Returned.note(tx, directory)).pipe(
      logged(`Could not note the work in ${directory}`),
    )
  const target = added && (yield* Target.find(directory))
  const removing: Owed[] = target
    ? [{ type: "remove", directory, head: (yield* Target.describe(target)).head, landed: false }]
    : []
  notes.push(...(yield* Reversal.run(tx, last, [...owed, ...removing])))
  yield* tx.commit(...owed, ...removing)
  return { id: tx.id, notes: [...notes, ...(made?.notes ?? [])] }
})

/** Refuses if somebody has worked in the worktree that an undo brought back. */
const refuseLater = Effect.fnUntraced(function* (
  journal: Journal.Info,
  prepared: (names: readonly string[]) => ReturnType<Prepared>,
): Host.Steps {
  const { moved, names } = yield* Returned.since(journal, journal.directory)
  if (moved) return yield* refuse("conflict", "That would remove the worktree, which is at another commit by now.")
  const later = new Set(names).difference(new Set(names.length > 0 ? yield* prepared(names) : []))
  yield* Reversal.refuseChanged(journal.directory, later)
})

/** Others may have a commit that has been pushed. */
const refusePushed = Effect.fnUntraced(function* ({ repository, committed }: Journal.Info): Host.Steps {
  for (const owed of committed ?? []) {
    if (owed.type !== "event" || owed.name !== "landed") continue
    const args = [
      "for-each-ref",
      "--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)",
      "--contains",
      String(owed.payload.commit),
      "refs/remotes",
    ]
    const [remote] = Git.split(yield* Git.run(repository.checkout, args), "\n")
    if (remote)
      return yield* refuse("conflict", `What landed is on ${remote} by now. Take it back with \`git revert\`.`)
  }
})

/** `restore` would go beside the path or off the branch, but an undo gives back what was there or nothing. */
const refuseTaken = Effect.fnUntraced(function* (
  { repository }: Transaction.Info,
  { record, work }: Manifest.Info,
): Host.Steps {
  const advice = work ? " `restore` can bring its work back elsewhere." : ""
  if (Paths.exists(record.directory))
    return yield* refuse(
      "conflict",
      `Something is at ${record.directory} again. If it is this worktree, restored, name an earlier operation from the history. If not, remove or move that first.${advice}`,
    )
  const branch =
    record.branch !== null && record.entry !== null ? yield* Branch.find(repository, record.branch) : undefined
  if (branch && (branch.checkedOutAt || (branch.commit ?? record.head) !== record.head))
    return yield* refuse(
      "conflict",
      `The branch ${branch.name} has ${branch.checkedOutAt ? "been checked out" : "moved"} since.${advice}`,
    )
})
