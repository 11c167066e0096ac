export * as Merged from "./merged.js"

import { Array as Arr, Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Git } from "../git/git.js"
import { Reflog } from "../git/reflog.js"
import { Refs } from "../git/refs.js"
import { Remotes } from "../git/remotes.js"
import type { Repository } from "../git/repository.js"
import type { Record } from "../store/record.js"
import { Name } from "../name.js"
import { shared } from "../system/shared.js"

// Whether a worktree's commits have reached its base, by a merge, a rebase or a squash. It writes nothing.

/** How many of the base's commits are compared, among those that touch the same files. */
const COMMITS = 500
/** How many of a worktree's commits may have come since a squash. */
const EARLIER = 20
/** How many paths go on one command line. */
const PATHS = 100
const naming = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"]
/** The reflog's subjects for a commit that was made in that checkout. */
export const making = /^(commit|cherry-pick|revert|am|(rebase|pull).*\((pick|continue|reword|squash|fixup)\))/
// Without context lines, a change is known again after the base has changed the lines around it.
const patch = [
  "-p",
  "--unified=0",
  "--full-index",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--ignore-submodules=none",
]

const answers = shared("merged/v1", () => new Map<string, boolean>())

/** The branch that a worktree's work belongs on. */
export function base(
  repository: Repository.Info,
  record: Pick<Record.Info, "baseBranch" | "created"> | undefined,
): Effect.Effect<string | undefined, LifecycleError> {
  return Effect.map(successor(repository, record?.baseBranch), (name) => name(record?.created))
}

/** What a base has become, for a worktree that was made at some time: itself, its new name, or else the default branch. */
export const successor = Effect.fnUntraced(function* (
  { checkout }: Repository.Info,
  name: string | undefined,
): Effect.fn.Return<(created?: number) => string | undefined, LifecycleError> {
  const args = ["for-each-ref", "--format=%(refname)", `refs/heads/${name}`, `refs/remotes/*/${name}`]
  const refs = name ? Git.split(yield* Git.run(checkout, args), "\n") : []
  if (refs.includes(`refs/heads/${name}`)) return () => name
  const renames = name ? yield* Reflog.renames(checkout, name) : []
  const remote = refs.some((ref) => Refs.branchOf(ref) === name)
  const otherwise = remote ? name : Refs.branchOf(yield* Refs.defaultBranch(checkout))
  return (created) => Reflog.renamed(renames, created) ?? otherwise
})

type Based = Pick<Record.Info, "baseRemote" | "baseLocal">

/** Whether a worktree goes by its base on the remote, wherever the local branch is. */
export function followsRemote(record: Based | undefined): boolean {
  return record?.baseRemote !== undefined && !record.baseLocal
}

/** A branch on the remote that a worktree's base was named with, or else on its usual one. */
export const upstream = Effect.fnUntraced(function* (
  { checkout }: Repository.Info,
  branch: string,
  record: Based | undefined,
): Effect.fn.Return<Remotes.Branch | undefined, LifecycleError> {
  const named = record?.baseRemote === undefined ? undefined : Remotes.branch(record.baseRemote, branch)
  if (named && (yield* Refs.find(checkout, named.tracking))) return named
  return yield* Remotes.behind(checkout, `refs/heads/${branch}`)
})

/** The commits at the tip of a branch and of its remote. */
export const tips = Effect.fnUntraced(function* (
  repository: Repository.Info,
  branch: string | undefined,
  record: Based | undefined,
): Effect.fn.Return<string[], LifecycleError> {
  if (!branch) return []
  const refs = [`refs/heads/${branch}`, (yield* upstream(repository, branch, record))?.tracking ?? []].flat()
  const found = yield* Effect.forEach(refs, (ref) => Refs.find(repository.checkout, ref))
  return Array.from(new Set(found.flatMap((commit) => commit ?? [])))
})

/** Those of a worktree's base. */
export function baseTips(
  repository: Repository.Info,
  record: Record.Info | undefined,
): Effect.Effect<string[], LifecycleError> {
  return Effect.flatMap(base(repository, record), (name) => tips(repository, name, record))
}

/** Of those tips, the remote's if the branch is only behind it, or if the worktree follows that. */
export const latest = Effect.fnUntraced(function* (
  checkout: string,
  [local, remote]: readonly string[],
  record?: Based,
): Effect.fn.Return<string | undefined, LifecycleError> {
  return local && remote && (followsRemote(record) || (yield* Refs.contains(checkout, remote, local))) ? remote : local
})

/** Whether a worktree has made commits, and one of `bases` has all their changes. */
export const worktree = Effect.fnUntraced(function* (
  repository: Repository.Info,
  gitdir: string,
  head: string,
  bases: Effect.Effect<readonly string[], LifecycleError>,
): Effect.fn.Return<boolean, LifecycleError> {
  const moves = yield* Reflog.read(gitdir)
  const made = moves.filter((move) => making.test(move.subject)).at(-1)
  if (!made && moves[0]?.commit === head) return false
  for (const tip of yield* bases) {
    const key = `${made?.commit} ${head} ${tip}`
    const answer = answers.get(key) ?? (yield* reached(repository, made?.commit, head, tip))
    if (answers.size > 5000) answers.clear()
    answers.set(key, answer)
    if (answer) return true
  }
  return false
})

/** A worktree that is on the base's history may have given its last commit up, or an update may have rewritten that. */
const reached = Effect.fnUntraced(function* (
  repository: Repository.Info,
  made: string | undefined,
  head: string,
  tip: string,
): Effect.fn.Return<boolean, LifecycleError> {
  if (!(yield* Refs.contains(repository.checkout, tip, head))) return yield* rewritten(repository, head, tip)
  if (!made) return false
  return (yield* Refs.contains(repository.checkout, head, made)) || (yield* rewritten(repository, made, head))
})

/** Whether `tip` has all the changes of `head`, in other commits, and none that `head` has taken back. */
export const rewritten = Effect.fnUntraced(function* (
  repository: Repository.Info,
  head: string,
  tip: string,
): Effect.fn.Return<boolean, LifecycleError> {
  return (yield* contained(repository, head, tip)) && !(yield* earlier(repository, head, tip))
})

/** The commit before `head` up to which `tip` has the changes, if it has a file as that was and `head` no longer has it. */
export const earlier = Effect.fnUntraced(function* (
  repository: Repository.Info,
  head: string,
  tip: string,
): Effect.fn.Return<string | undefined, LifecycleError> {
  const { checkout } = repository
  const own = ["--first-parent", head, `^${tip}`, "--"]
  const commits = Git.split(yield* Git.run(checkout, ["rev-list", `--max-count=${COMMITS}`, ...own]), "\n")
  if (commits.length < 2) return undefined
  const input = `${commits.join("\n")}\n`
  const touched = Git.split(yield* Git.run(checkout, [...naming, "--no-commit-id", "--stdin"], { input }))
  // To be taken back, a file has to be changed twice.
  const twice = [...Map.groupBy(touched, String)].flatMap(([name, { length }]) => (length > 1 ? name : []))
  if (twice.length === 0) return undefined
  const apart = yield* differing(checkout, head, tip)
  const contested = new Set(twice).intersection(new Set(apart))
  for (const commit of contested.size > 0 ? commits.slice(1, EARLIER + 1) : []) {
    const same = contested.difference(new Set(yield* differing(checkout, commit, tip)))
    if (same.size === 0) continue
    // A file that is still as it was at the fork shows nothing.
    const fork = yield* Git.ask(checkout, ["merge-base", commit, tip])
    if (!fork || same.isDisjointFrom(new Set(yield* differing(checkout, fork, commit)))) continue
    if (yield* contained(repository, commit, tip)) return commit
  }
  return undefined
})

function differing(checkout: string, from: string, to: string): Effect.Effect<string[], LifecycleError> {
  return Effect.map(Git.run(checkout, [...naming, from, to, "--"]), (listed) => Git.split(listed))
}

/** Whether `tip` has all the changes of `head`, in other commits. */
export const contained = Effect.fnUntraced(function* (
  { checkout }: Repository.Info,
  head: string,
  tip: string,
): Effect.fn.Return<boolean, LifecycleError> {
  const git = (args: readonly string[], input?: string): Effect.Effect<string, LifecycleError> =>
    Git.run(checkout, ["--literal-pathspecs", ...args], { input, encoding: "latin1" })
  const fork = yield* Git.ask(checkout, ["merge-base", head, tip])
  if (!fork || fork === tip || fork === head) return false
  const paths = yield* differing(checkout, fork, head)
  const apart = new Set(yield* differing(checkout, tip, head))
  if (paths.length === 0 || !paths.some((name) => apart.has(name))) return paths.length > 0

  const patches = (range: string, ...more: string[]): Effect.Effect<Patch[], LifecycleError> =>
    git(["rev-list", "--no-merges", "--topo-order", `--max-count=${COMMITS}`, range, "--", ...more]).pipe(
      Effect.flatMap((commits) => git(["diff-tree", "-r", "--stdin", ...patch], commits)),
      Effect.map(parse),
    )
  const between = (from: string, to: string, names: readonly string[] = []): Effect.Effect<string, LifecycleError> =>
    Effect.map(git(["diff-tree", "-r", ...patch, from, to, "--", ...names]), id)
  // The same lines may have been changed in another place, or changed back. If it was this work that `found` brought
  // to the base, then the two now differ by just what the base had gained before.
  const brought = Effect.fnUntraced(function* (found: readonly Patch[]): Effect.fn.Return<boolean, LifecycleError> {
    const [after, before] = [found[0]?.commit, `${found.at(-1)?.commit}^`]
    if (!after) return false
    for (const names of Arr.chunksOf(paths, PATHS))
      if ((yield* between(fork, before, names)) !== (yield* between(head, after, names))) return false
    return true
  })

  const theirs = yield* patches(`${fork}..${tip}`, ...paths.slice(0, PATHS))
  if (theirs.length === 0) return false
  const squashed = yield* between(fork, head)
  if (yield* brought(theirs.filter((item) => item.id === squashed).slice(0, 1))) return true
  const ours = new Set((yield* patches(`${tip}..${head}`)).map((item) => item.id))
  return yield* brought(theirs.filter((item) => ours.has(item.id)))
})

interface Patch {
  readonly commit: string
  readonly id: string
}

function parse(output: string): Patch[] {
  const parts = output.split(/(?:^|(?<=\n))([0-9a-f]{40,})\n/).slice(1)
  return Arr.chunksOf(parts, 2).map(([commit, text = ""]) => ({ commit, id: id(text) }))
}

/** A hash of a patch, less its line numbers. `git patch-id` would take a change of indentation for none. */
function id(text: string): string {
  return Name.hash(text.replace(/\n(@@ [^\n]*|index [^\n]*(?=\n--- ))/g, ""))
}
