export * as Subagent from "./subagent.js"

import { Effect, type Scope } from "effect"
import { attempt, refuse } from "../error.js"
import { Entry } from "../git/entry.js"
import { IndexFile } from "../git/index-file.js"
import { Objects } from "../git/objects.js"
import { Status } from "../git/status.js"
import { Trees } from "../git/trees.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import type { Target } from "../inventory/target.js"
import { Claims } from "../store/claims.js"
import { Lease } from "../store/lease.js"
import { Record } from "../store/record.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Advance } from "../transaction/advance.js"
import { Facts } from "../transaction/facts.js"
import { Transaction } from "../transaction/transaction.js"
import type { Landed } from "../../sdk/rpc.js"
import { Bring } from "../work/bring.js"
import { Conflict } from "../work/conflict.js"
import { Move } from "../work/move.js"
import { Uncommitted } from "../work/uncommitted.js"
import { Work } from "../work/work.js"
import { Guard } from "./guard.js"
import { helpers } from "./helpers.js"

// A subagent's worktree has no branch for a base, but the files of its parent's checkout. That has changes of its own,
// and others' results, so the work is merged with those files as they are now. Nothing is committed, so no file needs a look.

export interface Collected {
  readonly files: Landed["files"]
  /** Why the worktree stays, if it does. */
  readonly notes: readonly string[]
  readonly operation: string
}

/** Applies the work and removes the worktree, or else changes nothing. */
export const collect = Effect.fn("Worktree.collect")(function* (directory: string): Host.Steps<Collected> {
  const found = yield* Lookup.resolve(directory)
  const { value, notes } = yield* Transaction.run({ kind: "handoff", repository: found.repository, ...helpers }, (tx) =>
    bringBack(tx, found),
  )
  return { ...value, notes: [...value.notes, ...notes] }
})

/** Whether a worktree is a subagent's whose parent is still there. Without that it is like any other. */
export function is({ record }: Pick<Target.Info, "record">): boolean {
  return record?.subagent === true && Entry.gitdir(record.source) !== undefined
}

/** Brings its parent's files into a worktree that the caller has claimed. Returns what changed, and what is left in conflict. */
export const update = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  resolve: boolean,
): Host.Steps<Move.Moved & { readonly conflicts: string[] | undefined }, Scope.Scope> {
  const { work, now } = yield* sides(tx, target)
  const { checkout, record, start } = work
  const merged = yield* Trees.merge(checkout, start.files, work.tree, now)
  const conflicts = [...merged.conflicts.keys()]
  if (conflicts.length > 0 && !resolve)
    return yield* Bring.refuseConflict({ conflicts }, "its parent's files", Bring.toResolve())
  const tree = yield* Conflict.relabel(tx, checkout, merged, ["subagent", "parent"])
  // All is staged, or a file of the parent's that is ignored here would look deleted.
  const input = yield* Move.advance(work, { head: record, index: tree, ...(yield* Bring.withSetup(tx, work, tree)) })
  yield* Advance.run(tx, input)
  const [commit = record.head] = start.bases
  yield* Objects.keep(tx.repository, Record.folder(tx.repository, record.slug), [now], [`${commit}^{tree}`])
  yield* Facts.set(tx, record.slug, "record", { start: { outside: [commit], files: { commit, tree: now } } })
  yield* Facts.set(tx, record.slug, "writes", { conflicts: { names: conflicts, marker: ">>>>>>> parent" } })
  const changed = input.files.map(({ name }) => name)
  return conflicts.length > 0
    ? { changed, conflicts, notes: ["The files in conflict have git's markers. Edit those out."] }
    : { changed, conflicts: undefined, notes: [] }
})

/** Its work, and its parent's files, which stay claimed. */
const sides = Effect.fnUntraced(function* (tx: Transaction.Info, target: Target.Info) {
  const { repository, directory, record } = target
  const began = record?.start?.outside.at(-1)
  if (!record?.subagent || !began) return yield* refuse("invalid", `${directory} was not made for a subagent.`)
  if (!is(target))
    return yield* refuse("missing", "That checkout has been removed. Land or publish this worktree by itself.")
  yield* Guard.idle(repository, directory)
  const work = yield* whole(tx, yield* Work.read(tx, target, began))
  // Many may end at once, and a claim is not waited for that long.
  yield* tx.wait(Lease.wait(repository, "turn", `collect ${Paths.key(record.source)}`, 600))
  yield* Claims.wait(repository, record.source)
  const parent = yield* Uncommitted.read(tx, record.source)
  return { work, parent, now: yield* Uncommitted.tree(tx, parent) }
})

const bringBack = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  found: Target.Info,
): Host.Steps<Collected, Scope.Scope> {
  const target = yield* Lookup.claimLive(found)
  const { directory } = target
  tx.about(directory, target.record)
  tx.title = `Could not bring the work in ${directory} back to ${target.record?.source}`
  const { work, parent, now } = yield* sides(tx, target)
  const { checkout, record, start } = work
  const { tree, conflicts } = yield* Trees.merge(checkout, start.files, now, work.tree)
  if (conflicts.size > 0)
    return yield* Bring.refuseConflict(
      { conflicts: [...conflicts.keys()] },
      "what has changed there since",
      Bring.toResolve(),
    )
  const files = yield* Trees.diff(checkout, now, tree)
  const link = files.find(({ from, to }) => [from?.mode, to?.mode].includes(Trees.GITLINK))
  if (link) return yield* refuse("invalid", `It changes the submodule ${Bytes.text(link.name)}, which takes a commit.`)
  if (files.length > 0)
    yield* Advance.run(tx, {
      checkout: parent.checkout,
      head: yield* parent.checkout.head(),
      files,
      index: [],
      source: directory,
    })

  const head = yield* empty(tx, work, record.source)
  yield* tx.commit(...(head ? [{ type: "remove", directory, head, landed: true } as const] : []))
  const notes = head ? [] : [`${directory} stays, as some of its files have more than git sees in them.`]
  return { files: Work.files(files), notes, operation: tx.id }
})

/** Takes the work out of the worktree, so that its removal leaves no snapshot that is kept for good. Returns its HEAD if it could. */
const empty = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  source: string,
): Host.Steps<string | undefined> {
  const { start, record, status } = work
  const [head = record.head] = start.bases
  // What a filter hides may go if the source has those very bytes.
  const prints = yield* attempt(() => Print.all(source, Status.changed(status)))
  const ours = new Map(Array.from(prints, ([name, print]) => [name, { print }]))
  const goal = {
    head: { branch: record.branch, head },
    index: start.tree,
    ...(yield* Bring.withSetup(tx, work, start.tree)),
    ours,
  }
  if (!(yield* Effect.isSuccess(Advance.check(tx, yield* Move.advance(work, goal))))) return undefined
  return yield* Effect.as(Move.run(tx, work, goal, head), head)
})

/** Adds the new files that a land would stop at. */
const whole = Effect.fnUntraced(function* (tx: Transaction.Info, work: Work.Info): Host.Steps<Work.Info> {
  yield* Work.refuseSubmodules(work)
  const names = [...work.status.untracked, ...work.status.announced].filter(
    (name) => work.review.has(name) && !name.endsWith("/"),
  )
  if (names.length === 0) return work
  const draft = IndexFile.blank(work.checkout, tx.temp())
  const add = (tree: string): Host.Step<string> =>
    Effect.andThen(draft(["read-tree", tree]), IndexFile.add(draft, names, []))
  return { ...work, files: yield* add(work.files), tree: yield* add(work.tree) }
})
