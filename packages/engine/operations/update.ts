export * as Update from "./update.js"

import { Effect, type Scope } from "effect"
import type { Made } from "../../schema/payload.js"
import { refuse, some } from "../error.js"
import { Branch } from "../git/branch.js"
import { Log } from "../git/log.js"
import { Refs } from "../git/refs.js"
import { Remotes } from "../git/remotes.js"
import { Trees } from "../git/trees.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Merged } from "../inventory/merged.js"
import { Published } from "../inventory/published.js"
import { Target } from "../inventory/target.js"
import { Journal } from "../store/journal.js"
import { Bytes } from "../system/bytes.js"
import { Facts } from "../transaction/facts.js"
import { Transaction } from "../transaction/transaction.js"
import { Behind } from "../work/behind.js"
import { Bring } from "../work/bring.js"
import { Conflict } from "../work/conflict.js"
import { Diverged } from "../work/diverged.js"
import { Move } from "../work/move.js"
import { Review } from "../work/review.js"
import { Work } from "../work/work.js"
import { Base } from "./create/base.js"
import { fetch } from "./fetch.js"
import { Guard } from "./guard.js"
import { Subagent } from "./subagent.js"
import { Trust } from "./trust.js"

export interface Input {
  readonly directory: string
  /** Makes this branch the base. */
  readonly onto?: string | undefined
  /** Leaves a conflict open, in place of refusing. */
  readonly resolve?: boolean | undefined
}

export type Done = Made & {
  readonly operation: string
  /** False if it had nothing to do. */
  readonly updated: boolean
  readonly conflicts?: string[]
  /** The files that changed, in the form of `Bytes`. */
  readonly changed: readonly string[]
}

/** Brings a worktree up to date with its base branch, keeping its staged and unstaged changes. */
export const run = Effect.fn("Worktree.update")(function* (input: Input): Host.Steps<Done> {
  const found = yield* Lookup.resolve(input.directory)
  return (yield* Transaction.run({ kind: "update", repository: found.repository }, (tx) => update(tx, found, input)))
    .value
})

const update = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  found: Target.Info,
  { onto, resolve }: Input,
): Host.Steps<Done, Scope.Scope> {
  const target = yield* Lookup.claimLive(found)
  const { repository, directory } = target
  tx.about(directory, target.record)
  tx.title = `Could not update ${directory}`
  yield* Trust.required(target)
  yield* Guard.idle(repository, directory)
  const { notes, ...moved } = yield* onto === undefined && Subagent.is(target)
    ? Subagent.update(tx, target, resolve ?? false)
    : fromBase(tx, target, { onto, resolve })
  const payload = yield* Target.payload(yield* Target.describe(target))
  yield* tx.commit()
  const conflicts = moved.conflicts?.map(Bytes.text)
  return {
    ...payload,
    operation: tx.id,
    updated: Journal.standing(tx.journal).length > 0,
    changed: moved.changed,
    ...(conflicts && { conflicts }),
    ...(notes.length > 0 && { notes: [...notes] }),
  }
})

const fromBase = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  { onto, resolve }: Omit<Input, "directory">,
): Host.Steps<Move.Moved & { readonly conflicts: readonly string[] | undefined }> {
  const { repository, directory, slug } = target
  if (onto !== undefined) yield* Branch.validate(repository, onto)
  const { name, tip, baseRemote, notes } = yield* destination(tx, target, onto)
  const before = yield* Work.read(tx, target, tip)
  if (onto !== undefined && Branch.same(repository, before.record.branch, name))
    return yield* refuse("invalid", `It is on ${name} itself.`)
  const pulled = before.start.merged || before.record.branch === name ? undefined : yield* pull(tx, before)
  const work = pulled ? yield* Work.read(tx, target, tip) : before
  const plan = yield* tx.wait(Bring.plan(tx, { work, tip, name, purpose: "update", signing: "signed" }))
  if (onto === undefined && ("conflicts" in plan || plan.foreign)) yield* Behind.refuseRenamed(work, tip)
  if ("conflicts" in plan && !resolve) return yield* Bring.refuseConflict(plan, name, Bring.toResolve(onto))
  const left = "conflicts" in plan ? [] : Behind.notes(plan.leftOut, name)
  yield* Guard.idle(repository, directory)
  yield* Target.remember(repository, work.record)
  const moved =
    "conflicts" in plan
      ? yield* Conflict.open(tx, work, plan, { tip, name })
      : { ...(yield* Move.run(tx, work, plan, plan.apart ?? tip)), conflicts: undefined }
  const baseLocal = (!baseRemote && work.record.baseRemote !== undefined) || null
  if (onto !== undefined) yield* Facts.set(tx, slug, "record", { baseBranch: name, base: name, baseRemote, baseLocal })
  const stays = onto !== undefined && moved.conflicts ? [`Its base is now ${name}. Only \`undo\` takes that back.`] : []
  const changed = [...(pulled?.changed ?? []), ...moved.changed]
  return {
    ...moved,
    changed,
    notes: [...notes, ...(pulled?.notes ?? []), ...left, ...moved.notes, ...stays, ...(yield* hidden(before, changed))],
  }
})

interface Destination extends Pick<Base.Info, "baseRemote" | "notes"> {
  readonly name: string
  readonly tip: string
}

/** Fetches the base, and chooses between its tip here and its remote's. */
const destination = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  onto: string | undefined,
): Host.Steps<Destination> {
  const { repository, directory, record } = target
  const asked = onto ?? (yield* Merged.base(repository, record))
  if (!asked) return yield* refuse("invalid", "It has no base branch. Name one with `onto`.")
  const following = onto === undefined && Merged.followsRemote(record)
  const followed = following ? yield* Merged.upstream(repository, asked, record) : undefined
  // Git would prefer a tag of the same name.
  const refs = [followed?.tracking ?? [], `refs/heads/${asked}`].flat()
  const [ref = asked] = yield* Effect.filter(refs, (one) => Effect.map(Refs.find(directory, one), Boolean))
  tx.say("fetching")
  const base = yield* tx.wait(Base.resolve(repository, ref, true))
  const name = Refs.branchOf(base.ref)
  if (!name) return yield* refuse("invalid", `${asked} is not a branch.`)
  tx.title = `Could not update ${directory} from ${name}`
  // Work that was merged on a server reaches the remote tip first.
  const tips = (yield* Merged.tips(repository, name, base.baseRemote ? base : record)).toReversed()
  const [tip = base.commit] = yield* Effect.filter(tips, (other) => Refs.contains(directory, other, base.commit))
  const [remote = tip] = tips
  if (remote === tip || (yield* Refs.contains(directory, tip, remote))) return { ...base, name, tip }
  // It stays on the side that it is on, or it would lose the commits that it has from there.
  const there =
    (yield* Refs.hasMoreOf(directory, "HEAD", remote, tip)) && !(yield* Refs.hasMoreOf(directory, "HEAD", tip, remote))
  const diverged = `${name} and its remote have diverged. ${yield* Diverged.advice(repository, name, { tip, remote })}`
  return { ...base, name, tip: there ? remote : tip, notes: [...base.notes, diverged] }
})

/** A note on the new files that git ignores since the update, as no land would mention them. */
const hidden = Effect.fnUntraced(function* (
  { checkout, status, left }: Work.Info,
  changed: readonly string[],
): Host.Steps<string[]> {
  const names = [...new Set(status.untracked).difference(new Set(left))]
  if (names.length === 0 || !changed.some(Review.isRules)) return []
  const ignored = (yield* checkout.ignored(names)).map(Bytes.text)
  return ignored.length > 0 ? [`Git ignores ${some(ignored, 20)} now. What should land needs \`git add --force\`.`] : []
})

/** Brings in what others have pushed to the branch that the worktree has published. Those commits become its work. */
const pull = Effect.fnUntraced(function* (tx: Transaction.Info, work: Work.Info): Host.Steps<Move.Moved | undefined> {
  const { checkout, record, start } = work
  const pushed = yield* Published.pushes.read(tx.repository, record.slug)
  if (!pushed || pushed.branch !== record.branch) return undefined
  const from = Remotes.branch(pushed.remote, pushed.branch)
  // The branch may have been deleted there.
  yield* tx.wait(Effect.ignore(fetch(tx.repository, from)))
  const tip = yield* Refs.find(checkout.root, from.tracking)
  if (!tip || pushed.ours.includes(tip) || (yield* Refs.contains(checkout.root, record.head, tip))) return undefined
  const fork = yield* checkout.git(["merge-base", record.head, tip])
  const [tree = ""] = yield* Trees.of(checkout, fork)
  const since = {
    bases: [fork],
    tree,
    files: tree,
    commits: yield* Log.read(checkout, record.head, [tip]),
    merged: false,
    moves: work.start.moves,
  }
  const name = Refs.short(from.tracking)
  const plan = yield* tx.wait(
    Bring.plan(tx, { work: { ...work, start: since }, tip, name, purpose: "update", signing: "signed" }),
  )
  if ("conflicts" in plan)
    return yield* Bring.refuseConflict(
      plan,
      name,
      "Somebody else has pushed there. Commit, run `git pull --no-rebase` in the worktree, and settle it.",
    )
  yield* Guard.idle(tx.repository, checkout.root)
  const moved = yield* Move.run(tx, work, plan, start.bases[0] ?? fork)
  return { ...moved, notes: [`It now has what others have pushed to ${name}.`, ...moved.notes] }
})
