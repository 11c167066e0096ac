export * as Conflict from "./conflict.js"

import { Effect } from "effect"
import { writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, some } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import { Log } from "../git/log.js"
import { Trees } from "../git/trees.js"
import type { Host } from "../host.js"
import { Bytes } from "../system/bytes.js"
import { Facts } from "../transaction/facts.js"
import { RefStep } from "../transaction/ref-step.js"
import { Swap } from "../transaction/swap.js"
import type { Transaction } from "../transaction/transaction.js"
import { Behind } from "./behind.js"
import { Bring } from "./bring.js"
import { Move } from "./move.js"
import { Versions } from "./versions.js"
import type { Work } from "./work.js"

// Opens a conflict in a worktree. People back out of one with `git merge --abort` or `git reset`, which discard what is
// staged or in conflict. So every uncommitted version is first committed, or copied to the operation's folder.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** If only uncommitted changes conflict, the commits move and no merge is under way, as after `git stash pop`. */
export const open = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  { moved, others }: Bring.Conflict,
  { tip, name }: Pick<Bring.Input, "tip" | "name">,
): Host.Steps<Move.Moved & { readonly conflicts: readonly string[] | undefined }> {
  const { checkout, record } = work
  const [theirs = ""] = yield* Trees.of(checkout, tip)
  const saving = !moved && work.tree !== work.committed
  const saved = { tree: work.tree, parents: [record.head], message: "WIP: uncommitted changes\n" }
  const head = {
    branch: record.branch,
    head: moved?.commit ?? (saving ? yield* Log.write(checkout, saved, "signed") : record.head),
  }
  const merged = yield* moved
    ? Trees.merge(checkout, work.committed, moved.tree, work.tree)
    : others === "stay"
      ? Trees.mergeCommits(checkout, head.head, tip)
      : Trees.merge(checkout, work.start.files, work.tree, theirs)
  const apart = others === "go" && (yield* Behind.linger(work, tip, theirs))
  const other = apart ? yield* Behind.apart(work, { commit: tip, tree: theirs }, name) : (moved?.apart ?? tip)
  const labels = moved ? ([name, "uncommitted changes"] as const) : (["HEAD", name] as const)
  const tree = yield* relabel(tx, checkout, merged, labels)
  const conflicts = new Map([...merged.conflicts].filter(([, sides]) => sides.length > 0))
  const message = `Merge ${name}\n`
  // The uncommitted changes may have settled what the commits conflict in.
  const settled = !moved && merged.conflicts.size === 0
  if (settled) head.head = yield* Log.write(checkout, { tree, parents: [head.head, other], message }, "signed")
  const index = moved ? yield* stagedAsBefore(tx, work, moved.tree, { ...merged, tree }) : tree
  yield* Versions.keepStaged(tx, work)
  if (moved) yield* Versions.keepUncommitted(tx, work)
  const done = yield* Move.run(tx, work, { head, index, ...(yield* Bring.withSetup(tx, work, tree)), conflicts }, other)
  const notes = [
    ...(saving ? ["Its uncommitted changes were committed first."] : []),
    ...Versions.kept(tx.journal),
    ...done.notes,
  ]
  if (settled) return { ...done, conflicts: undefined, notes }

  const names = [...conflicts.keys()]
  yield* Facts.set(tx, record.slug, "writes", { conflicts: { names, marker: `>>>>>>> ${labels[1]}` } })
  const state = { MERGE_HEAD: `${other}\n`, MERGE_MODE: "no-ff", MERGE_MSG: message }
  const fill = (folder: string): Effect.Effect<unknown, LifecycleError> =>
    attempt(() => Promise.all(Object.entries(state).map(([file, text]) => writeFile(path.join(folder, file), text))))
  // The commit that settles it is later work, which `undo` must see.
  yield* RefStep.note(tx, checkout.root, head)
  if (!moved) yield* Swap.run(tx, { root: checkout.gitdir, aside: Object.keys(state), fill })
  const marked = new Set((yield* Trees.diff(checkout, merged.tree, tree)).map((change) => change.name))
  return { ...done, conflicts: names, notes: [advice(names, marked, !moved), ...notes] }
})

function advice(names: readonly string[], marked: ReadonlySet<string>, merging: boolean): string {
  const whole = names.filter((name) => !marked.has(name)).map(Bytes.text)
  return [
    marked.size > 0 && "Edit git's markers out of the files in conflict.",
    whole.length > 0 &&
      `There are no markers in ${some(whole, 20)}, as with a binary, moved or deleted file: choose what should stay.`,
    merging ? "A merge is under way, so `git add` each, and `git commit`." : "Then `git add` each.",
  ]
    .filter(Boolean)
    .join(" ")
}

/** Gives the markers names that a person knows. */
export const relabel = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  checkout: Checkout,
  { tree, conflicts, labels }: Trees.Merged,
  names: readonly [string, string],
): Effect.fn.Return<string, LifecycleError> {
  if (!labels) return tree
  const changes: Trees.Change[] = []
  for (const [name, item] of yield* Trees.files(checkout, tree)) {
    if (!conflicts.has(name) || !item.mode.startsWith("100")) continue
    const text = yield* checkout.raw(["cat-file", "blob", item.object], { encoding: "latin1" })
    const input = text.replaceAll(labels[0], () => Bytes.of(names[0])).replaceAll(labels[1], () => Bytes.of(names[1]))
    if (input !== text)
      changes.push({
        name,
        to: { ...item, object: yield* checkout.git(["hash-object", "-w", "--stdin"], { input, encoding: "latin1" }) },
      })
  }
  return yield* IndexFile.editTree(checkout, tx.temp(), tree, changes)
})

/** The index for a merge of the uncommitted changes into the tree `next`. What was not staged stays so. */
const stagedAsBefore = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  next: string,
  { tree, conflicts }: Trees.Merged,
): Step<string> {
  const { checkout } = work
  const incoming = new Map((yield* Trees.diff(checkout, work.committed, next)).map(({ name, to }) => [name, to]))
  const staged = new Set(work.status.staged.map(({ name }) => name))
  const changes = (yield* Trees.diff(checkout, work.tree, work.index)).flatMap((change): Trees.Change[] => {
    const { name } = change
    if (conflicts.has(name)) return []
    if (!incoming.has(name)) return [change]
    return staged.has(name) ? [] : [{ name, to: incoming.get(name) }]
  })
  return yield* IndexFile.editTree(checkout, tx.temp(), tree, changes)
})
