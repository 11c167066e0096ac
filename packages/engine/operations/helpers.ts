import { Effect } from "effect"
import { refuse } from "../error.js"
import { Target } from "../inventory/target.js"
import { explain } from "../report.js"
import { Expiry } from "../snapshot/expiry.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import { Presence } from "../store/presence.js"
import { Paths } from "../system/paths.js"
import type { Settle } from "../transaction/settle.js"
import type { Transaction } from "../transaction/transaction.js"
import { Work } from "../work/work.js"
import { Rollback } from "./create/rollback.js"
import { Remove } from "./remove.js"

/** For a transaction that makes a worktree, or owes the removal of one. */
export const helpers: Required<Settle.Helpers> = {
  unmake: Rollback.unmake,
  remove: Effect.fnUntraced(function* (parent, { directory, head, landed }) {
    const veto = Effect.fnUntraced(function* (tx: Transaction.Info) {
      if (Presence.all(tx.repository, "message").some((said) => Paths.same(said.directory, directory)))
        return yield* refuse("session", "A message is waiting for its agent.")
      const target = yield* Target.find(directory)
      const unchanged =
        target && (yield* Target.describe(target)).head === head && !(landed && (yield* Work.uncommitted(tx, target)))
      if (!unchanged)
        return yield* refuse("dirty", `It has changed since the ${parent.kind} began; see \`git status\` there.`)
    })
    const found = yield* Target.find(directory)
    if (!found || Target.state(found) !== "live") return []
    const removed = yield* Remove.run({
      directory,
      force: false,
      reason: landed ? "landed" : "undone",
      parent,
      veto,
    }).pipe(
      explain(
        (message) => `${landed ? "The work has landed" : "The rest is undone"}, but ${directory} stays. ${message}`,
      ),
    )
    if (!landed || !removed) return []
    const { keptBranch, snapshot } = removed
    const manifest = snapshot ? Manifest.store.peek(parent.repository, snapshot) : undefined
    return [
      ...(removed.notes ?? []),
      ...(keptBranch ? [`The branch ${keptBranch} could not be deleted, and stays.`] : []),
      ...(manifest ? leftOut(parent, manifest) : []),
    ]
  }),
}

/** What the snapshot of a worktree has that did not go with its work. */
function leftOut({ kind, repository }: Pick<Journal.Info, "kind" | "repository">, manifest: Manifest.Info): string[] {
  const { id, authored } = manifest
  if (authored && kind === "land")
    return [`It had commits or changes that did not land. Those are in the snapshot ${id}.`]
  const end = Expiry.of(manifest, undefined)
  const until = end === null ? "They are" : `Until ${new Date(end).toISOString().slice(0, 10)} they are`
  return [
    `The ignored files that it made or changed are left out. ${until} kept in ${Journal.folder({ repository, id }, "files")}.`,
  ]
}
