export * as Commits from "./commits.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Branch } from "../git/branch.js"
import { Checkout, type Head } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Submodule } from "../git/submodule.js"
import { Manifest } from "../store/manifest.js"
import type { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"

// Besides HEAD and its reflog, these live in a worktree's own git directory and go with it.
const ownRefs = [
  "MERGE_HEAD",
  "MERGE_AUTOSTASH",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  ...["worktree", "bisect", "rewritten"].map((folder) => `--glob=refs/${folder}/*`),
]
const notHeld = ["--not", "--branches", "--tags", "--remotes"]
const ownFiles = ["rebase-merge", "rebase-apply"].flatMap((folder) => [`${folder}/autostash`, `${folder}/orig-head`])

/** Commits that nothing else keeps alive. */
export interface Unheld {
  readonly tips: readonly string[]
  /** Whether they call for a snapshot. */
  readonly work: boolean
}

/**
 * The tips of the commits that only this worktree keeps alive. A reset moves the branch and leaves the reflog;
 * a removal leaves the branch and takes the reflog.
 */
export const atRisk = Effect.fnUntraced(function* (
  gitdir: string,
  head: Head & Pick<Record.Info, "start">,
  operation: "remove" | "reset" | "land",
): Effect.fn.Return<Unheld, LifecycleError> {
  const git = (args: readonly string[], input?: string): Effect.Effect<string[], LifecycleError> =>
    Effect.map(new Checkout(gitdir).git(args, { input }), (output) => Git.split(output, "\n"))
  const current = [
    head.head ?? [],
    head.start?.leftOut ?? [],
    ownFiles.flatMap((file) => Paths.read(path.join(gitdir, file)) || []),
  ].flat()
  const moves = operation !== "reset" ? (yield* Reflog.read(gitdir)).filter(({ commit }) => /[^0]/.test(commit)) : []
  const left = moves.map(({ commit }) => commit)
  const moving =
    operation === "reset" && head.branch ? [`--exclude=${yield* Branch.listedAs(gitdir, head.branch)}`] : []
  const unheld = (tips: readonly string[], refs: readonly string[], ...held: string[]): ReturnType<typeof git> =>
    git(
      [
        "rev-list",
        "--parents",
        "--ignore-missing",
        "--stdin",
        ...refs,
        "--not",
        ...moving,
        ...notHeld.slice(1),
        ...held,
      ],
      tips.map((tip) => `${tip}\n`).join(""),
    )
  const lines = yield* unheld([...current, ...left], ownRefs)
  // What the worktree had already left behind needs no second snapshot; where it stands now always gets its own.
  // A land leaves behind the commits that it rewrote, so there only those count that somebody last left by a switch.
  const last = new Map(left.map((commit, at) => [commit, moves[at + 1]]))
  const behind = left.filter((commit) => operation !== "land" || last.get(commit)?.subject.startsWith("checkout: "))
  const work =
    lines.length > 0 &&
    [yield* unheld(current, ownRefs), yield* unheld(behind, [], `--glob=${Manifest.NAMESPACE}/*`)].flat().length > 0
  const parents = new Set(lines.flatMap((line) => line.split(" ").slice(1)))
  return { tips: lines.flatMap((line) => line.split(" ", 1)).filter((commit) => !parents.has(commit)), work }
})

/** Whether a submodule's repository has commits, stashes included, that neither its remotes nor its source has. */
export function unpushed(gitdir: string): Effect.Effect<boolean, LifecycleError> {
  // A remote may have tags that are on none of its branches. A commit that was made here is in the reflog.
  const own = ["--exclude=refs/tags/*", "--all", "--reflog"]
  const args = ["rev-list", "--max-count=1", ...own, "--not", "--remotes", `--glob=${Submodule.SOURCE}/*`]
  return Effect.map(new Checkout(gitdir).git(args), (output) => output !== "")
}

/** Whether neither a submodule's remotes nor its source has a commit. */
export function onlyHere(checkout: string, commit: string): Effect.Effect<boolean, LifecycleError> {
  const args = ["rev-list", "--max-count=1", commit, "--not", "--remotes", `--glob=${Submodule.SOURCE}/*`]
  return Effect.map(Git.run(checkout, args), (output) => output !== "")
}

/** Whether a clone has commits that no branch, tag or remote of `repository` has. They are kept with its files. */
export const notIn = Effect.fnUntraced(function* (
  repository: Repository.Info,
  gitdir: string,
): Effect.fn.Return<Unheld, LifecycleError> {
  const input = yield* new Checkout(gitdir).git(["rev-list", "--no-walk", "--all", "--reflog"])
  const { code, stdout } = yield* Git.exec(repository.checkout, ["rev-list", "-1", "--stdin", ...notHeld], { input })
  return { tips: [], work: code !== 0 || stdout !== "" }
})

/** The objects that an index needs, and that its HEAD does not have. Where git cannot say, the files are kept anyway. */
export function staged(gitdir: string, head: string | null): Effect.Effect<string[]> {
  const args = [
    "rev-list",
    "--objects",
    "--no-object-names",
    "--missing=allow-any",
    "--single-worktree",
    "--indexed-objects",
  ]
  return new Checkout(gitdir).git([...args, ...(head ? ["--not", `${head}^{tree}`] : [])]).pipe(
    Effect.map((listed) => Git.split(listed, "\n")),
    Effect.orElseSucceed(() => []),
  )
}
