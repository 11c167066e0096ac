export * as Bring from "./bring.js"

import { Effect } from "effect"
import { type LifecycleError, refuse, some } from "../error.js"
import type { Head } from "../git/checkout.js"
import { Hunks } from "../git/hunks.js"
import { Log } from "../git/log.js"
import { Refs } from "../git/refs.js"
import { Trees } from "../git/trees.js"
import { Merged } from "../inventory/merged.js"
import { Bytes } from "../system/bytes.js"
import type { Transaction } from "../transaction/transaction.js"
import { Behind } from "./behind.js"
import type { Work } from "./work.js"
import { Written } from "./written.js"

// Works out what a worktree is like once its work is on top of another commit. It touches no file, index or ref.
//
// The commits are replayed, so that the history stays straight. Those that have been pushed must not be rewritten, and
// a replay would drop what a merge commit resolved, so then the other commit is merged in. Either way the changes of
// commits that are not its work leave the files, unless it is on a branch that it was only switched to.

export type Purpose = "update" | "squash" | "rebase" | "merge"

export interface Input {
  readonly work: Work.Info
  readonly tip: string
  /** The branch at `tip`. */
  readonly name: string
  /** An update, or a land in one of its modes. A land needs the files to be those of `tip` with the work alone. */
  readonly purpose: Purpose
  readonly signing: "signed" | "unsigned"
}

/** The worktree afterwards, in the terms of `Work`. */
export interface Plan extends Pick<Work.Info, "committed" | "index" | "files" | "tree"> {
  readonly head: Head & { readonly head: string }
  /** Whether its history had commits that are neither its own nor those of `tip`. */
  readonly foreign: boolean
  /** Those of them that somebody may miss in `tip`. The latest is first. */
  readonly leftOut: readonly string[]
  /** The commit that was merged in place of `tip`, to take their changes out. */
  readonly apart?: string | undefined
  /** Whether its commits conflict one by one, so that their changes are staged in their place. */
  readonly squashed: boolean
  /** The files in which the lines that `setup` wrote give way. */
  readonly overruled: readonly string[]
}

/** `moved` is where the commits go, if only the uncommitted changes conflict. */
export interface Conflict {
  readonly conflicts: string[]
  readonly moved?: Commit | undefined
  /** What a merge does with the changes of commits that are neither its own nor those of `tip`, if it has any. */
  readonly others?: "stay" | "go" | undefined
}

type Commit = Pick<Log.Commit, "commit" | "tree"> & Pick<Plan, "apart">
type Step<A> = Effect.fn.Return<A, LifecycleError>

export const plan: (tx: Transaction.Info, input: Input) => Effect.Effect<Plan | Conflict, LifecycleError> = Effect.fn(
  "Worktree.bring",
)(function* (tx: Transaction.Info, input: Input): Step<Plan | Conflict> {
  const { work, tip, purpose } = input
  const { checkout, record, start } = work
  const [theirs = ""] = yield* Trees.of(checkout, tip)
  const inTip = (commit: string): Effect.Effect<boolean, LifecycleError> =>
    commit === tip ? Effect.succeed(true) : Refs.contains(checkout.root, tip, commit)
  const foreign = (yield* Effect.filter(start.bases, inTip)).length < start.bases.length
  // Another branch that the worktree was only switched to is not ours to rewrite.
  const borrowed =
    record.branch !== null &&
    record.branch !== record.ownBranch &&
    ((foreign && !start.merged && !record.start?.landed) ||
      record.branch === Refs.branchOf(yield* Refs.defaultBranch(checkout.root)))
  const others = foreign ? (borrowed ? "stay" : "go") : undefined
  const total = (tree: string, base = start.files): Effect.Effect<Trees.Merged, LifecycleError> =>
    Trees.merge(checkout, base, theirs, tree)
  const whole = purpose === "squash" || purpose === "merge" ? yield* total(work.tree) : undefined
  if (whole?.conflicts.size) return { ...conflict(whole), others }

  const found = yield* commits(
    input,
    { commit: tip, tree: theirs },
    { foreign, borrowed },
    total(work.committed, start.tree),
  )
  // The commits may conflict only in the lines that `setup` wrote, and a replay can leave those out.
  const clean = "conflicts" in found && !foreign ? yield* Written.uncommit(tx, work) : undefined
  if (clean) return yield* plan(tx, { ...input, work: clean })
  // A squash needs no more of the commits than their files.
  const moved = "conflicts" in found && purpose === "squash" ? { commit: tip, tree: theirs } : found
  if ("conflicts" in moved) return { ...moved, others }
  const carry = Effect.fnUntraced(function* (tree: string): Step<Trees.Merged> {
    const near =
      moved === found && start.files === start.tree
        ? yield* Trees.merge(checkout, work.committed, moved.tree, tree)
        : undefined
    if (near && (near.conflicts.size === 0 || foreign)) return near
    const far = yield* total(tree)
    return near && far.conflicts.size > 0 ? near : far
  })
  const result = whole ?? (yield* carry(work.tree))
  if (result.conflicts.size > 0) return { ...conflict(result), moved }
  const staged =
    work.index === work.tree
      ? result
      : work.index === work.committed && moved === found
        ? { ...result, tree: moved.tree }
        : yield* carry(work.index)
  if (staged.conflicts.size > 0 && purpose === "update")
    return yield* refuseConflict(
      conflict(staged),
      input.name,
      "Only what is staged there does, and not the file. Commit that, or unstage it.",
    )
  yield* refuseDrivers(work, moved.tree)
  return {
    head: { branch: borrowed && purpose !== "update" ? null : record.branch, head: moved.commit },
    foreign,
    apart: moved.apart,
    squashed: moved !== found,
    leftOut: foreign ? yield* Behind.missing(tx.repository, work, tip) : [],
    committed: moved.tree,
    index: staged.conflicts.size > 0 ? result.tree : staged.tree,
    tree: result.tree,
    ...(yield* withSetup(tx, work, result.tree)),
  }
})

/** The refusal for a conflict. */
export function refuseConflict(
  { conflicts }: Conflict,
  name: string,
  advice: string,
): Effect.Effect<never, LifecycleError> {
  const files = conflicts.map(Bytes.text)
  return refuse("conflict", `It conflicts with ${name} in ${some(files, 20)}. ${advice}`, files)
}

/** How to open a conflict. `Say` knows this sentence, to put a command in its place. */
export function toResolve(branch?: string): string {
  return `Update it with \`resolve\`${branch ? ` and \`onto\` ${branch}` : ""} to open the conflict in the worktree.`
}

/** The `onto` that takes an update to a local branch, if it would not go there by itself. */
export function onto({ record, base }: Work.Info, { name, tip }: Pick<Input, "name" | "tip">): string | undefined {
  return name !== base.name || (Merged.followsRemote(record) && tip !== base.tips.at(-1)) ? name : undefined
}

/** Puts what `setup` wrote back into a tree. Where those lines have changed, it gives way. */
export const withSetup = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  work: Work.Info,
  tree: string,
): Step<Pick<Plan, "files" | "overruled">> {
  const { checkout } = work
  const merged = yield* Trees.merge(checkout, work.tree, tree, work.files)
  const lines = merged.conflicts.size > 0 ? yield* Trees.diff(checkout, work.files, work.tree) : []
  const { tree: files, mixed } = yield* Hunks.settle(checkout, tx.temp(), merged, tree, lines)
  return { files, overruled: mixed }
})

/** Where the worktree's HEAD goes. `total` is the tree of `tip` with the changes of all its commits. */
const commits = Effect.fnUntraced(function* (
  input: Input,
  tip: Commit,
  { foreign, borrowed }: { readonly foreign: boolean; readonly borrowed: boolean },
  total: Effect.Effect<Trees.Merged, LifecycleError>,
): Step<Commit | Conflict> {
  const { work, purpose } = input
  const { checkout, record, start } = work
  const merges = start.commits.some(({ parents }) => parents.length > 1)
  const stays = { commit: record.head, tree: work.committed }
  const keeps = purpose === "update" || (!foreign && purpose !== "rebase")
  if (start.bases.includes(tip.commit) && !foreign && (keeps || !merges)) return stays
  if (start.commits.length === 0 && !(borrowed && foreign && purpose === "update")) return tip
  const unpushed = Effect.map(
    Log.graph(checkout, [record.head], start.bases, "--remotes"),
    (found) => found.size === start.commits.length,
  )
  const merging = Effect.gen(function* (): Step<Commit | Conflict> {
    if (!foreign || borrowed) return yield* merge(input)
    const plain = (yield* Behind.linger(work, tip.commit, tip.tree)) ? undefined : yield* merge(input)
    if (plain && !("conflicts" in plain)) return plain
    // Git's merge goes from the fork, where the work may touch lines that `tip` has from a squash of those commits.
    const merged = yield* total
    if (merged.conflicts.size > 0) return conflict(merged)
    const apart = plain ? undefined : yield* Behind.apart(work, tip, input.name)
    return { ...(yield* mergeCommit(input, merged.tree, apart ?? tip.commit)), apart }
  })
  if (keeps && (merges || borrowed || !(yield* unpushed))) return yield* merging

  const replayed = yield* replay(input, tip)
  if (!("conflicts" in replayed) && !merges && (purpose === "update" || purpose === "rebase")) return replayed
  const wanted = yield* total
  if (wanted.conflicts.size > 0) return conflict(wanted)
  if (!("conflicts" in replayed) && replayed.tree === wanted.tree) return replayed
  if (keeps) return yield* merging
  // Where its history has another branch's commits, a merge has to replay its own too.
  const modes = `Use the mode squash${foreign ? "" : " or merge"}.`
  if ("conflicts" in replayed && merges && purpose !== "squash") {
    const settled = replayed.conflicts.map(Bytes.text)
    return yield* refuse(
      "conflict",
      `Its commits would meet again the conflict that a merge commit has settled in ${some(settled, 20)}. ${modes}`,
      settled,
    )
  }
  if ("conflicts" in replayed || purpose === "squash" || !merges)
    return "conflicts" in replayed ? replayed : conflict(yield* differing(work, replayed.tree, wanted.tree))
  const dropped = (yield* Trees.diff(checkout, replayed.tree, wanted.tree)).map(({ name }) => Bytes.text(name))
  return yield* refuse(
    "conflict",
    `A replay of its commits would drop what a merge commit changed in ${some(dropped, 20)}. ${modes}`,
    dropped,
  )
})

/** As `git rebase` does, it leaves out merge commits and those whose changes are there already. */
const replay = Effect.fnUntraced(function* ({ work, signing }: Input, tip: Commit): Step<Commit | Conflict> {
  const { checkout, start } = work
  const trees = new Map([
    ...start.commits.map(({ commit, tree }) => [commit, tree] as const),
    ...(start.bases.length === 1 ? [[start.bases[0], start.tree] as const] : []),
  ])
  let at = tip
  for (const commit of start.commits.filter(({ parents }) => parents.length < 2)) {
    const [parent] = commit.parents
    const [before = ""] = trees.has(parent)
      ? [trees.get(parent)]
      : yield* Trees.of(checkout, parent ?? Trees.empty("tree", tip.commit))
    const merged = yield* Trees.merge(checkout, before, at.tree, commit.tree)
    if (merged.conflicts.size > 0) return conflict(merged)
    if (parent === at.commit && merged.tree === commit.tree) at = commit
    else if (merged.tree !== at.tree || before === commit.tree)
      at = {
        tree: merged.tree,
        commit: yield* Log.write(checkout, { ...commit, tree: merged.tree, parents: [at.commit] }, signing),
      }
  }
  return at
})

const merge = Effect.fnUntraced(function* (input: Input): Step<Commit | Conflict> {
  const { work, tip } = input
  const { checkout, record } = work
  if (yield* Refs.contains(checkout.root, record.head, tip)) return { commit: record.head, tree: work.committed }
  const merged = yield* Trees.mergeCommits(checkout, record.head, tip)
  return merged.conflicts.size > 0 ? conflict(merged) : yield* mergeCommit(input, merged.tree, tip)
})

function mergeCommit(
  { work, name, signing }: Input,
  tree: string,
  other: string,
): Effect.Effect<Commit, LifecycleError> {
  const parents = [work.record.head, other]
  const written = Log.write(work.checkout, { tree, parents, message: `Merge ${name}\n` }, signing)
  return Effect.map(written, (id) => ({ commit: id, tree }))
}

/** A merge driver may drop one side without a word, and an uncommitted edit is nowhere else. */
const refuseDrivers = Effect.fnUntraced(function* (
  { checkout, committed, files, index }: Work.Info,
  next: string,
): Step<void> {
  const incoming = new Set(
    files === committed && index === committed
      ? []
      : (yield* Trees.diff(checkout, committed, next)).map(({ name }) => name),
  )
  if (incoming.size === 0) return
  const edited = [
    ...(yield* Trees.diff(checkout, committed, files)),
    ...(yield* Trees.diff(checkout, committed, index)),
  ]
  const both = [...incoming.intersection(new Set(edited.map(({ name }) => name)))]
  const [attributes, usual] = [yield* checkout.attributes(both), (yield* checkout.settings()).get("merge.default")]
  const risky = both
    .filter((name) => !["set", "text", "union"].includes(attributes.get(name)?.get("merge") ?? usual ?? "text"))
    .map(Bytes.text)
  if (risky.length > 0)
    yield* refuse(
      "dirty",
      `A merge driver would decide what becomes of the uncommitted changes to ${some(risky, 20)}. Commit them first.`,
      risky,
    )
})

function differing(
  { checkout }: Work.Info,
  left: string,
  right: string,
): Effect.Effect<Pick<Trees.Merged, "conflicts">, LifecycleError> {
  return Effect.map(Trees.diff(checkout, left, right), (changes) => ({
    conflicts: new Map(changes.map(({ name }) => [name, []])),
  }))
}

function conflict({ conflicts }: Pick<Trees.Merged, "conflicts">): Conflict {
  return { conflicts: [...conflicts.keys()] }
}
