export * as Start from "./start.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import type { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import { Refs } from "../git/refs.js"
import { Remotes } from "../git/remotes.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Merged } from "../inventory/merged.js"
import { Record } from "../store/record.js"
import { RefStep } from "../transaction/ref-step.js"

// Where a worktree's work begins. Our own operations record the commits whose history is not its work. For what the
// person did with git, the record is git's reflog.

const KEPT = 20
const switching = /^checkout: /
const committing = /^(commit(?! \(merge)|cherry-pick|revert)\b/
const arriving = /^reset: |^(rebase|pull).*\(start\)/

export interface Info {
  /** The last commits of its history that are not its own. There are several after a merge of two other branches. */
  readonly bases: readonly string[]
  /** The tree that its commits are measured from, and the one that its files are. */
  readonly tree: string
  readonly files: string
  /** Its own commits, oldest first. */
  readonly commits: readonly Log.Commit[]
  /** Whether commits of its own have reached the base as other commits, and so are behind the start. */
  readonly merged: boolean
  /** Whether its first commit is an amend of the one that it began at, and so is measured from that. */
  readonly amended?: boolean
  /** The moves of its HEAD, oldest first. */
  readonly moves: readonly Reflog.Move[]
}

export interface Input {
  readonly repository: Repository.Info
  readonly checkout: Checkout
  readonly record: Record.Info & { readonly head: string }
  /** The base branch, and the tips of that and of the branch that the work is to go on. */
  readonly base: string | undefined
  readonly tips: readonly string[]
}

export const find = Effect.fnUntraced(function* (input: Input): Effect.fn.Return<Info, LifecycleError> {
  const { repository, checkout, record, tips } = input
  const { head, start } = record
  if (start?.files) yield* Objects.load(repository, Record.folder(repository, record.slug))
  const recorded = yield* Objects.present(
    checkout,
    (start?.outside ?? []).filter((commit) => !tips.includes(commit)),
  )
  const moves = yield* Reflog.read(checkout.gitdir)
  const { outside, amended } = yield* follow(input, moves, [...recorded, ...tips])
  let commits = yield* Log.read(checkout, head, outside)
  // Somebody who amends the commit that the worktree began at has changed that commit's files, not its parent's.
  const parent =
    amended && commits.length > 0 && (yield* checkout.ask(["rev-parse", "--quiet", "--verify", `${amended}^`]))
  const last = yield* lastMerged(input, commits)
  const pending = last && amended && parent === commits[0]?.parents[0] && (yield* lackChange(input, amended, last))
  const landed = pending ? undefined : last
  if (landed) commits = yield* Log.read(checkout, head, [...outside, landed])
  const found =
    commits.length === 0
      ? head
      : yield* checkout.ask(["merge-base", "--all", head, ...outside, ...(landed ? [landed] : [])])
  const [first, ...more] = Git.split(found ?? "", "\n")
  if (!first)
    return yield* refuse("conflict", "The two have no history in common. In a shallow clone, fetch more of it.")

  let [tree = ""] = yield* Trees.of(checkout, first)
  for (const other of more) {
    const [fork, theirs] = [yield* checkout.ask(["merge-base", first, other]), other]
    const [base = "", side = ""] = yield* Trees.of(checkout, fork ?? Trees.empty("tree", head), theirs)
    tree = (yield* Trees.merge(checkout, base, tree, side)).tree
  }
  const changed = amended !== undefined && parent === first && !(yield* givenUp(input, amended))
  if (changed) [tree = ""] = yield* Trees.of(checkout, amended)
  const files = start?.files?.commit === first ? start.files.tree : tree
  return { bases: [first, ...more], tree, files, commits, merged: landed !== undefined, amended: changed, moves }
})

/** What a branch's reflog says when a worktree's work lands on it. */
export function landing(slug: string): string {
  return `land ${slug}`
}

/**
 * The commits that a base, or its copy on a remote, has been at. What a worktree gave it is that one's own, and an undo
 * only returns to an earlier one.
 */
export const former = Effect.fnUntraced(function* ({
  repository,
  checkout,
  record,
  base,
}: Omit<Input, "tips">): Effect.fn.Return<string[], LifecycleError> {
  if (!base) return []
  const settings = yield* checkout.settings()
  const remote = settings.get(`branch.${base}.remote`) ?? "origin"
  const there = Refs.branchOf(settings.get(`branch.${base}.merge`)) ?? base
  const refs = new Set([`refs/heads/${base}`])
  if (settings.has(`remote.${remote}.url`)) refs.add(Remotes.branch(remote, there).tracking)
  if (record.baseRemote) refs.add(Remotes.branch(record.baseRemote, base).tracking)
  const ours = [landing(record.slug), RefStep.UNDO, RefStep.ROLLBACK]
  const moves = yield* Effect.forEach(refs, (ref) => Reflog.read(repository.common, ref))
  return moves.flat().flatMap(({ commit, subject }) => (ours.includes(subject) ? [] : commit))
})

/** The commits that were made in a worktree, by its HEAD's moves, or landed from it. */
export function made(record: Record.Info, moves: readonly Reflog.Move[]): Set<string> {
  const commits = moves.flatMap(({ commit, subject }) => (Merged.making.test(subject) ? commit : []))
  return new Set(commits.concat(record.start?.landed?.to ?? []))
}

/** The record's start once a worktree has been brought up to a commit. */
export function next(record: Record.Info, ...commits: readonly string[]): Record.Start {
  const { outside = [], landed, leftOut, arrived } = record.start ?? {}
  return {
    outside: [...new Set([...outside, ...commits].toReversed())].slice(0, KEPT).toReversed(),
    landed,
    leftOut,
    arrived,
  }
}

/** Adds the commits that HEAD was taken to by a switch, a rebase or a reset, where those brought nothing of its own. */
const follow = Effect.fnUntraced(function* (
  { repository, checkout, record, base }: Input,
  logged: readonly Reflog.Move[],
  known: readonly string[],
): Effect.fn.Return<{ readonly outside: string[]; readonly amended: string | undefined }, LifecycleError> {
  const moves = logged.filter(({ commit }) => /[^0]/.test(commit))
  const origin = record.start ? undefined : yield* originOf(repository, record, moves)
  if (origin)
    moves.unshift({
      commit: origin,
      time: 0,
      // One that git did not check out may have been restored, at a commit of its own.
      subject: record.ownBranch && record.baseBranch && record.checkedOut ? "checkout: " : "reset: ",
    })
  const parents = yield* Log.graph(
    checkout,
    moves.map(({ commit }) => commit),
    known,
  )
  // The base may have been rewritten since the worktree took a commit from it.
  const given = parents.size > 0 ? yield* former({ repository, checkout, record, base }) : []
  const [outside, foreign, own] = [[...known], new Set<string>(), new Set<string>()]
  const reach = (tip: string): Set<string> => {
    const found = new Set(parents.has(tip) && !foreign.has(tip) ? [tip] : [])
    for (const commit of found)
      for (const parent of own.has(commit) ? [] : (parents.get(commit) ?? []))
        if (parents.has(parent) && !foreign.has(parent)) found.add(parent)
    return found
  }
  const leave = (commit: string): void => {
    outside.push(commit)
    for (const other of reach(commit)) foreign.add(other)
  }
  let [amended, last]: (string | undefined)[] = []
  for (const { commit, subject } of moves) {
    for (const other of given.length > 0 && !committing.test(subject) ? reach(commit) : [])
      if (given.includes(other) && !foreign.has(other) && reach(other).isDisjointFrom(own)) leave(other)
    const fresh = reach(commit)
    const held = (): Effect.Effect<boolean, LifecycleError> =>
      Branch.heldElsewhere(repository, [record.branch ?? ""], commit)
    // The reflog may have forgotten that the commits of its own branch were made here.
    const away = switching.test(subject) && !subject.endsWith(` to ${record.ownBranch}`)
    const arrived = switching.test(subject) || arriving.test(subject)
    if (fresh.size > 0 && fresh.isDisjointFrom(own) && (away || (arrived && (yield* held())))) leave(commit)
    else for (const other of fresh) own.add(other)
    if (subject.startsWith(Reflog.AMEND) && last && !own.has(last)) amended = last
    else if (!own.has(commit) && !subject.startsWith("rebase")) amended = undefined
    last = commit
  }
  return { outside, amended }
})

/** Where a worktree that has no recorded start began: where its branch was made, or else where its HEAD first was. */
const originOf = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { branch, ownBranch }: Record.Info,
  moves: readonly Reflog.Move[],
): Effect.fn.Return<string | undefined> {
  if (branch === null || ownBranch !== null) return moves[0]?.commit
  const [made] = yield* Reflog.read(repository.common, `refs/heads/${branch}`)
  // One that was made from its own copy on a remote had commits of its own already.
  return made?.subject.startsWith("branch: Created from") && !made.subject.endsWith(`/${branch}`)
    ? made.commit
    : undefined
})

/** The last of its commits, or of those that it has pushed, if a squash or a rebase has put all up to there on the base. */
const lastMerged = Effect.fnUntraced(function* (
  { repository, checkout, record, tips }: Input,
  commits: readonly Log.Commit[],
): Effect.fn.Return<string | undefined, LifecycleError> {
  const moved = tips.filter((tip) => tip !== commits[0]?.parents[0])
  if (commits.length === 0 || moved.length === 0) return undefined
  const partly = new Set<string>()
  for (const tip of moved) {
    const whole = yield* Merged.contained(repository, record.head, tip)
    const found = whole || commits.length > 1 ? yield* Merged.earlier(repository, record.head, tip) : undefined
    if (whole && !found) return record.head
    if (found) partly.add(found)
  }
  if (commits.length === 1) return undefined
  const last = commits.findLast(({ commit }) => partly.has(commit))
  if (last) return last.commit
  const unpushed = yield* Log.graph(checkout, [record.head], moved, "--remotes")
  const pushed = commits.findLast((item) => !unpushed.has(item.commit))?.commit
  if (!pushed || pushed === record.head) return undefined
  for (const tip of moved) if (yield* Merged.rewritten(repository, pushed, tip)) return pushed
  return undefined
})

/** Whether no tip has the change between two commits. An amend that only takes something out looks merged without this. */
const lackChange = Effect.fnUntraced(function* (
  { checkout, tips }: Input,
  from: string,
  to: string,
): Effect.fn.Return<boolean, LifecycleError> {
  const [before = "", after = "", ...trees] = yield* Trees.of(checkout, from, to, ...tips)
  for (const tree of trees) {
    const merged = yield* Trees.merge(checkout, before, tree, after)
    if (merged.conflicts.size > 0 || merged.tree === tree) return false
  }
  return true
})

/** Whether the base has dropped a commit, and has nothing in its place. An amend of that is measured from its parent. */
const givenUp = Effect.fnUntraced(function* (
  { repository, checkout, base, tips }: Input,
  commit: string,
): Effect.fn.Return<boolean, LifecycleError> {
  for (const tip of tips)
    if ((yield* Refs.contains(checkout.root, tip, commit)) || (yield* Merged.contained(repository, commit, tip)))
      return false
  return !(yield* Reflog.amended(repository.common, base)).has(commit)
})
