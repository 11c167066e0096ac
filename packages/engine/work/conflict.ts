export * as Conflict from "./conflict.js"

import { Effect } from "effect"
import { writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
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

// Opens a conflict in a worktree. It commits no uncommitted change, since a push would carry that commit even after the
// change was taken back. People back out with `git merge --abort` or `git reset`, which discard what is staged or in
// conflict. So every uncommitted version is first copied to the operation's folder.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** If only uncommitted changes conflict, the commits move and no merge is under way, as after `git stash pop`. */
export const open = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  conflict: Bring.Conflict,
  { tip, name }: Pick<Bring.Input, "tip" | "name">,
): Host.Steps<Move.Moved & { readonly conflicts: readonly string[] | undefined }> {
  const { checkout, record } = work
  const { moved, others } = conflict
  if (!moved) yield* refuseStaged(work, name)
  const [theirs = ""] = yield* Trees.of(checkout, tip)
  const head = { branch: record.branch, head: moved?.commit ?? record.head }
  const { commits, staged, merged } = yield* merge(work, conflict, { commit: tip, tree: theirs })
  const apart = others === "go" && (yield* Behind.linger(work, tip, theirs))
  const other = apart ? yield* Behind.apart(work, { commit: tip, tree: theirs }, name) : (moved?.apart ?? tip)
  const labels = moved ? ([name, "uncommitted changes"] as const) : (["HEAD", name] as const)
  const tree = yield* relabel(tx, checkout, merged, labels)
  const all = unite([merged, staged, commits])
  const conflicts = new Map([...all].filter(([, sides]) => sides.length > 0))
  const message = `Merge ${name}\n`
  // Git's merge goes from the fork, and may meet a conflict that one from the worktree's start does not.
  const clean = !moved && all.size === 0
  const commit = { tree: commits.tree, parents: [head.head, other], message }
  if (clean) head.head = yield* Log.write(checkout, commit, "signed")
  const gone = Array.from(staged.conflicts.keys(), (one) => ({ name: one })).filter((one) => !all.has(one.name))
  const index = yield* IndexFile.editTree(checkout, tx.temp(), staged.tree, gone)
  const uncommitted = [work.index, work.files, work.tree].some((one) => one !== work.committed)
  if (uncommitted) yield* Versions.keepUncommitted(tx, work)
  const done = yield* Move.run(tx, work, { head, index, ...(yield* Bring.withSetup(tx, work, tree)), conflicts }, other)
  const notes = [...Versions.kept(tx.journal), ...done.notes]
  if (clean) return { ...done, conflicts: undefined, notes }

  const names = [...conflicts.keys()]
  yield* Facts.set(tx, record.slug, "writes", { conflicts: { names, marker: `>>>>>>> ${labels[1]}` } })
  const state = { MERGE_HEAD: `${other}\n`, MERGE_MODE: "no-ff", MERGE_MSG: message }
  const fill = (folder: string): Effect.Effect<unknown, LifecycleError> =>
    attempt(() => Promise.all(Object.entries(state).map(([file, text]) => writeFile(path.join(folder, file), text))))
  // The commit that settles it is later work, which `undo` must see.
  yield* RefStep.note(tx, checkout.root, head)
  if (!moved) yield* Swap.run(tx, { root: checkout.gitdir, aside: Object.keys(state), fill })
  const marked = new Set((yield* Trees.diff(checkout, merged.tree, tree)).map((change) => change.name))
  const said = advice(names, { marked, unsettled: merged.conflicts, merging: !moved, uncommitted })
  return { ...done, conflicts: names, notes: [said, ...notes] }
})

/** As in git, no merge begins over staged changes, since its commit would take them in unseen. */
const refuseStaged = Effect.fnUntraced(function* ({ status }: Work.Info, name: string): Step<void> {
  const files = status.staged.map((change) => Bytes.text(change.name))
  if (files.length > 0)
    yield* refuse(
      "dirty",
      `Its commits conflict with ${name}, and the merge would take in the staged changes to ${some(files, 20)}. Commit or unstage those first.`,
      files,
    )
})

/** The tip with the worktree's commits, with what is staged too, and with all of its work. */
const merge = Effect.fnUntraced(function* (
  { checkout, record, start, committed, index, tree }: Work.Info,
  { moved, others }: Bring.Conflict,
  tip: Pick<Log.Commit, "commit" | "tree">,
): Step<Record<"commits" | "staged" | "merged", Trees.Merged>> {
  const bring = Effect.fnUntraced(function* (ours: string, base: string): Step<Trees.Merged> {
    if (moved) return yield* Trees.merge(checkout, committed, moved.tree, ours)
    if (others !== "stay") return yield* Trees.merge(checkout, base, ours, tip.tree)
    // Git merges only commits. No ref leads to this one.
    const commit = yield* Log.write(checkout, { tree: ours, parents: [record.head], message: "Changes\n" }, "unsigned")
    return yield* Trees.mergeCommits(checkout, commit, tip.commit)
  })
  const commits = yield* bring(committed, start.tree)
  const staged = index === committed ? commits : yield* bring(index, start.tree)
  const same = tree === committed && start.files === start.tree
  return { commits, staged, merged: same ? commits : yield* bring(tree, start.files) }
})

/** The conflicts of all. One that uncommitted changes settle stays open too, so that the person commits those. */
function unite(merges: readonly Trees.Merged[]): Trees.Merged["conflicts"] {
  const all = new Map<string, readonly string[]>()
  for (const { conflicts, labels } of merges) {
    // Git names a file that is in a folder's way after its side, so each merge has another name for it.
    const repeated = all.size > 0 && labels ? labels : []
    for (const [name, sides] of conflicts)
      if (!all.has(name) && !repeated.some((label) => name.includes(label))) all.set(name, sides)
  }
  return all
}

interface State {
  /** The conflicts of the files as they are, and those of them that have markers. */
  readonly unsettled: Trees.Merged["conflicts"]
  readonly marked: ReadonlySet<string>
  readonly merging: boolean
  readonly uncommitted: boolean
}

function advice(names: readonly string[], { unsettled, marked, merging, uncommitted }: State): string {
  const settled = names.filter((name) => !unsettled.has(name)).map(Bytes.text)
  const whole = names.filter((name) => unsettled.has(name) && !marked.has(name)).map(Bytes.text)
  return [
    marked.size > 0 && "Edit git's markers out of the files in conflict.",
    whole.length > 0 &&
      `There are no markers in ${some(whole, 20)}, as with a binary, moved or deleted file: choose what should stay.`,
    settled.length > 0 && `The uncommitted changes have settled ${some(settled, 20)}.`,
    merging ? "A merge is under way, so `git add` each, and `git commit`." : "Then `git add` each.",
    merging && uncommitted && "To back out, undo the update: `git merge --abort` may discard uncommitted changes.",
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
