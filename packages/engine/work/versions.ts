export * as Versions from "./versions.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { IndexFile } from "../git/index-file.js"
import { Trees } from "../git/trees.js"
import { Journal } from "../store/journal.js"
import { IndexStep } from "../transaction/index-step.js"
import { Swap } from "../transaction/swap.js"
import type { Transaction } from "../transaction/transaction.js"
import type { Work } from "./work.js"

// Plain copies, in an operation's folder, of the uncommitted versions that a commit or an open conflict may replace.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** The folders of those copies, and what each holds. */
const KEPT = {
  uncommitted: "Your uncommitted files from before are in",
  staged: "The versions that were only staged are in",
}

/** Says where the copies are, if an operation has any. */
export function kept(journal: Journal.Info): string[] {
  return Object.entries(KEPT).flatMap(([name, what]) => {
    const places = Journal.places(journal, name)
    // Copies on another disk move to the operation's own folder as soon as it has ended.
    const folders = journal.committed || places.length === 0 ? places : [Journal.folder(journal, name)]
    return folders.map((folder) => `${what} ${folder}.`)
  })
}

/** Copies the versions that are only staged. */
export const keepStaged = Effect.fnUntraced(function* (tx: Transaction.Info, work: Work.Info): Step<void> {
  const { checkout, status } = work
  const unstaged = new Set((yield* Trees.diff(checkout, work.index, work.files)).map(({ name }) => name))
  const only = status.staged.filter(({ name, to }) => to && to.mode !== Trees.GITLINK && unstaged.has(name))
  if (only.length > 0)
    yield* tx.wait(IndexFile.render(checkout, tx.temp(), only, path.join(yield* tx.folder(), "staged")))
})

/**
 * Copies every uncommitted version, and notes the files with their index lines, so that `undo` has them whatever git
 * discards. Like the stash that a conflict leaves, the copies never expire.
 */
export const keepUncommitted = Effect.fnUntraced(function* (tx: Transaction.Info, work: Work.Info): Step<void> {
  const { checkout, status } = work
  yield* tx.write({ lasting: Object.keys(KEPT) })
  yield* keepStaged(tx, work)
  const changes = [...(yield* Trees.diff(checkout, work.committed, work.files)), ...status.staged]
  const files = changes.filter(({ from, to }) => from?.mode !== Trees.GITLINK && to?.mode !== Trees.GITLINK)
  const names = [...new Set([...files.map(({ name }) => name), ...status.announced])]
  const index = yield* IndexFile.byPath(checkout)
  const lines = (name: string): string[] => IndexStep.lines(index.get(name))
  yield* Swap.note(tx, checkout.root, names, "uncommitted")
  yield* tx.step({ type: "index", root: checkout.root, changes: names.map((name) => [name, lines(name), lines(name)]) })
})
