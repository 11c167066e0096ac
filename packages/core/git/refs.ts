export * as Refs from "./refs.js"

import { Effect } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import { Git } from "./git.js"

/** A branch on a remote, and the ref that tracks it here. */
export interface Remote {
  readonly remote: string
  readonly ref: string
  readonly tracking: string
}

/** The commit that a ref names, if any. A ref that looks like an option stays a ref. */
export function find(checkout: string, ref: string): Effect.Effect<string | undefined, LifecycleError> {
  return Git.ask(checkout, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`])
}

/** The commit that a ref names, or a refusal that names the ref. */
export const commit = Effect.fnUntraced(function* (
  checkout: string,
  ref: string,
): Effect.fn.Return<string, LifecycleError> {
  const found = yield* find(checkout, ref)
  // `^main` passes rev-parse, which answers `^<commit>`.
  if (found && /^[0-9a-f]+$/.test(found)) return found
  return yield* refuse("invalid", `Invalid reference: ${JSON.stringify(ref)} names no commit. Nothing was changed.`)
})

/** The remote branch behind a ref: `origin/main` itself, or the one that a local branch follows. */
export const remoteOf = Effect.fnUntraced(function* (
  checkout: string,
  ref: string,
): Effect.fn.Return<Remote | undefined, LifecycleError> {
  const remotes = Git.split(yield* Git.run(checkout, ["remote"]), "\n")
  const alias = yield* Git.ask(checkout, [
    "rev-parse",
    "-q",
    "--verify",
    "--symbolic-full-name",
    "--end-of-options",
    ref,
  ])
  const name = (alias || ref).replace(/^refs\/(heads|remotes)\//, "")
  const on = (remote: string, branch: string): Remote => ({
    remote,
    ref: `refs/heads/${branch}`,
    tracking: `refs/remotes/${remote}/${branch}`,
  })
  if (!alias?.startsWith("refs/heads/")) {
    const remote = remotes.find((item) => name.startsWith(`${item}/`))
    return remote ? on(remote, name.slice(remote.length + 1)) : undefined
  }
  const format = "--format=%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)"
  const [remote, upstream, tracking] = (yield* Git.run(checkout, ["for-each-ref", format, alias])).trim().split("\0")
  if (remote && upstream && tracking && remotes.includes(remote)) return { remote, ref: upstream, tracking }
  const origin = on("origin", name)
  return remotes.includes("origin") && (yield* find(checkout, origin.tracking)) ? origin : undefined
})

/** Brings one remote branch up to date. */
export function fetch(checkout: string, branch: Remote): Effect.Effect<void, LifecycleError> {
  const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"]
  return Git.run(checkout, ["fetch", ...flags, "--", branch.remote, `+${branch.ref}:${branch.tracking}`]).pipe(
    Effect.catch((error) =>
      refuse("git", `Could not fetch ${branch.ref} from ${branch.remote}, so nothing was changed: ${error.message}`),
    ),
    Effect.asVoid,
  )
}

/** The full ref of the default branch: the remote's own choice, else a usual name, else the checkout's branch. */
export const defaultBranch = Effect.fnUntraced(function* (
  checkout: string,
): Effect.fn.Return<string | undefined, LifecycleError> {
  const remotes = Git.split(yield* Git.run(checkout, ["remote"]), "\n")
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

/** The commit a reset goes to when none is named: the default branch, at its remote tip where it has one. */
export const defaultTip = Effect.fnUntraced(function* (checkout: string): Effect.fn.Return<string, LifecycleError> {
  const branch = yield* defaultBranch(checkout)
  if (!branch)
    return yield* refuse("invalid", "This repository has no default branch. Nothing was changed; name a ref.")
  const remote = yield* remoteOf(checkout, branch)
  if (remote) yield* fetch(checkout, remote)
  return yield* commit(checkout, remote?.tracking ?? branch)
})
