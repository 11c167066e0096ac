export * as Refs from "./refs.js"

import { Effect } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import { Git } from "./git.js"
import { Remotes } from "./remotes.js"

/** A commit, and the full name of the ref that it was asked for by, if that was a ref. */
export interface Named {
  readonly commit: string
  readonly ref: string | undefined
  /** What to call it to git and to people: a name such as `main` that can mean nothing else, or else the commit. */
  readonly name: string
}

/** The commit that a ref names, if any. A ref that looks like an option stays a ref. */
export function find(checkout: string, ref: string): Effect.Effect<string | undefined, LifecycleError> {
  return Git.ask(checkout, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`])
}

/** What a revision names, if anything. `HEAD` has the name of its branch. */
export const named = Effect.fnUntraced(function* (
  checkout: string,
  revision: string,
): Effect.fn.Return<Named | undefined, LifecycleError> {
  if (revision.startsWith("-")) return undefined
  const args = [
    "rev-parse",
    `${revision}^{commit}`,
    "--symbolic-full-name",
    revision,
    "--abbrev-ref=strict",
    revision,
    "--",
  ]
  const { code, stdout, stderr } = yield* Git.exec(checkout, args)
  // A failure has the same code as a name that is missing, for which a remote's branch may stand in. `find` tells them
  // apart, except for a missing upstream or reflog entry, which is no branch's name.
  if (code !== 0 && !revision.includes("@{") && (yield* find(checkout, revision)))
    return yield* Git.failed(checkout, args, { code, stderr })
  // `^main` and `a..b` pass rev-parse too, with other answers.
  const [, commit, ref, name] = stdout.match(/^([0-9a-f]+)\n(?:(refs\/.*)\n(.*)\n|(?:\w*HEAD\n)*)--\n$/) ?? []
  return code === 0 && commit ? { commit, ref, name: name ?? commit } : undefined
})

/** What a revision names, or else the one remote branch of that name. Refuses if there is neither. */
export const resolve = Effect.fnUntraced(function* (
  checkout: string,
  revision: string,
): Effect.fn.Return<Named, LifecycleError> {
  const found = yield* named(checkout, revision)
  if (found) return found
  if (revision === "HEAD")
    return yield* refuse(
      "invalid",
      `${checkout} has no commit yet, and a worktree has to start from one. Nothing was changed. Commit first.`,
    )
  const remote = yield* Remotes.find(checkout, revision)
  if (remote?.commit) return yield* resolve(checkout, remote.tracking)
  return yield* refuse(
    "invalid",
    `Invalid reference: ${JSON.stringify(revision)} names no commit. Nothing was changed. Check its spelling, or fetch it.`,
  )
})

/** A ref as people write it: `main` or `origin/main`. */
export function short(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes|tags)\//, "")
}

/** The name of the branch behind a local or remote ref: `main` for `refs/remotes/origin/main` too. */
export function branchOf(ref: string | undefined): string | undefined {
  return ref?.match(/^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/)?.[1]
}

/** Whether `head` has commits of `one` that `other` lacks. */
export const hasMoreOf = Effect.fnUntraced(function* (
  checkout: string,
  head: string,
  one: string,
  other: string,
): Effect.fn.Return<boolean, LifecycleError> {
  const shared = yield* Git.ask(checkout, ["merge-base", head, one])
  return shared !== undefined && !(yield* contains(checkout, other, shared))
})

/** Whether `commit` is in the history of `tip`. */
export function contains(checkout: string, tip: string, commit: string): Effect.Effect<boolean, LifecycleError> {
  return Effect.map(Git.ask(checkout, ["merge-base", "--is-ancestor", commit, tip]), (answer) => answer !== undefined)
}

/** The full ref of the default branch: the remote's own choice, else a usual name, else the checkout's branch. */
export const defaultBranch = Effect.fnUntraced(function* (
  checkout: string,
): Effect.fn.Return<string | undefined, LifecycleError> {
  const remotes = yield* Remotes.list(checkout)
  const remote = remotes.includes("origin") ? "origin" : remotes[0]
  const chosen = remote && (yield* Git.ask(checkout, ["symbolic-ref", "--quiet", `refs/remotes/${remote}/HEAD`]))
  const configured = yield* Git.ask(checkout, ["config", "init.defaultBranch"])
  const usual = [...(configured ? [configured] : []), "main", "master"].flatMap((name) => [
    `refs/heads/${name}`,
    ...(remote ? [`refs/remotes/${remote}/${name}`] : []),
  ])
  for (const ref of chosen ? [chosen, ...usual] : usual) if (yield* find(checkout, ref)) return ref
  return yield* Git.ask(checkout, ["symbolic-ref", "--quiet", "HEAD"])
})
