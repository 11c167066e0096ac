export * as Remotes from "./remotes.js"

import { Effect } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import { explain } from "../report.js"
import { Git } from "./git.js"

/** A branch on a remote, and the ref that tracks it here. */
export interface Branch {
  readonly remote: string
  /** Its name on the remote, such as `topic`. */
  readonly name: string
  readonly tracking: string
}

/** The same, with the commit that was last fetched, if any was. */
export interface Fetched extends Branch {
  readonly commit: string | undefined
}

/** The names of the remotes. */
export function list(checkout: string): Effect.Effect<string[], LifecycleError> {
  return Effect.map(Git.run(checkout, ["remote"]), (output) => Git.split(output, "\n"))
}

/** The remote that has the project's pull requests. In a fork, those are on the repository that it was forked from. */
export const forge = Effect.fnUntraced(function* (
  checkout: string,
): Effect.fn.Return<string | undefined, LifecycleError> {
  const remotes = yield* list(checkout)
  // `gh repo set-default` marks the remote itself with "base", or else names the repository.
  const [[key = "", chosen] = []] = yield* Git.settings(checkout, /^remote\..*\.gh-resolved$/)
  const marked = key.slice("remote.".length, -".gh-resolved".length)
  if (chosen && chosen !== "base") {
    const urls = yield* Git.settings(checkout, /^remote\..*\.url$/)
    const known = urls.find(([, url]) =>
      url
        .replace(/\.git$/, "")
        .toLowerCase()
        .endsWith(chosen.toLowerCase()),
    )?.[0]
    const url = urls.find(([name]) => name === `remote.${marked}.url`)?.[1]
    return known?.slice("remote.".length, -".url".length) ?? url?.replace(/[^/:]+\/[^/]+$/, () => `${chosen}.git`)
  }
  const preferred = [marked, yield* Git.ask(checkout, ["config", "checkout.defaultRemote"]), "upstream", "origin"]
  return preferred.find((name) => remotes.includes(name ?? "")) ?? remotes[0]
})

/** A remote's branch by name. */
export function branch(remote: string, name: string): Branch {
  return { remote, name, tracking: `refs/remotes/${remote}/${name}` }
}

/** The remote branch that `origin/topic` names, or that `topic` does if one remote has it. Refuses if several do. */
export const find = Effect.fnUntraced(function* (
  checkout: string,
  spelled: string,
): Effect.fn.Return<Fetched | undefined, LifecycleError> {
  const remotes = yield* list(checkout)
  const named = remotes.findLast((remote) => spelled.startsWith(`${remote}/`))
  const outright = named === undefined ? [] : [branch(named, spelled.slice(named.length + 1))]
  const candidates = [...outright, ...remotes.map((remote) => branch(remote, spelled))]
  if (candidates.length === 0) return undefined
  const format = "--format=%(refname) %(objectname) %(symref)"
  const listed = yield* Git.run(checkout, ["for-each-ref", format, ...candidates.map((item) => item.tracking)])
  const refs = Git.split(listed, "\n").map((line) => line.split(" "))
  const found = candidates.flatMap((item) => {
    const [, commit, target] = refs.find(([ref]) => ref === item.tracking) ?? []
    // `origin/HEAD` stands for another branch.
    const real = target ? branch(item.remote, target.slice(`refs/remotes/${item.remote}/`.length)) : item
    return commit ? { ...real, commit, outright: outright.includes(item) } : []
  })
  if (found.length === 0) return outright[0] && { ...outright[0], commit: undefined }
  if (found.length === 1 || found[0]?.outright) return found[0]
  const preferred = yield* Git.ask(checkout, ["config", "checkout.defaultRemote"])
  const names = found.map((item) => `${item.remote}/${item.name}`).join(" or ")
  return (
    found.find((item) => item.remote === preferred) ??
    (yield* refuse("invalid", `Several remotes have a branch ${spelled}. Nothing was changed. Ask for ${names}.`))
  )
})

/** The remote branch behind a full ref: `refs/remotes/origin/main` itself, or the one that a local branch follows. */
export const behind = Effect.fnUntraced(function* (
  checkout: string,
  ref: string,
): Effect.fn.Return<Branch | undefined, LifecycleError> {
  if (ref.startsWith("refs/remotes/")) return yield* find(checkout, ref.slice("refs/remotes/".length))
  if (!ref.startsWith("refs/heads/")) return undefined
  const format = "--format=%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)"
  const [remotes, listed] = yield* Effect.all([list(checkout), Git.run(checkout, ["for-each-ref", format, ref])], {
    concurrency: 2,
  })
  const [remote, upstream, tracking] = listed.trim().split("\0")
  if (remote && upstream && tracking && remotes.includes(remote))
    return {
      ...branch(remote, upstream.replace(/^refs\/heads\//, "")),
      // A mirror tracks into its own branches, which a fetch of ours must never move.
      ...(tracking.startsWith("refs/remotes/") && { tracking }),
    }
  const origin = remotes.includes("origin") ? yield* find(checkout, ref.replace("refs/heads", "origin")) : undefined
  return origin?.commit ? origin : undefined
})

/** Brings one remote branch up to date, and no other ref that the remote's settings map it to. */
export function fetch(checkout: string, from: Branch, seconds: number): Effect.Effect<void, LifecycleError> {
  const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="]
  return Git.run(checkout, ["fetch", ...flags, "--", from.remote, refspec(from)], { seconds, group: true }).pipe(
    explain((message) => `Could not fetch ${from.name} from ${from.remote}. ${message}`),
    Effect.asVoid,
  )
}

/** The branch that a remote now calls its default. */
export function defaultOf(
  checkout: string,
  remote: string,
  seconds: number,
): Effect.Effect<Branch | undefined, LifecycleError> {
  return Effect.map(
    Git.run(checkout, ["ls-remote", "--symref", "--", remote, "HEAD"], { seconds, group: true }),
    (listed) => {
      const name = listed.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1]
      return name ? branch(remote, name) : undefined
    },
  )
}

/** Arguments that let git track a branch which the remote's settings leave out, as in a single-branch or bare clone. */
export function trackable(from: Branch): string[] {
  return ["-c", `remote.${from.remote}.fetch=${refspec(from)}`]
}

function refspec({ name, tracking }: Branch): string {
  return `+${name.startsWith("refs/") ? name : `refs/heads/${name}`}:${tracking}`
}
