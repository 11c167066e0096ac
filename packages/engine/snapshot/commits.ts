export * as Commits from "./commits.js"

import { Effect } from "effect"
import path from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Git } from "../git/git.js"
import type { Head } from "../git/head.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Submodule } from "../git/submodule.js"
import { Paths } from "../system/paths.js"

/** Where snapshots keep their commits. */
export const NAMESPACE = "refs/opencode/snapshots"

// Besides HEAD and its reflog, these live in a worktree's own git directory and go with it.
const ownRefs = [
  "MERGE_HEAD",
  "MERGE_AUTOSTASH",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  ...["worktree", "bisect", "rewritten"].map((folder) => `--glob=refs/${folder}/*`),
]
const notHeld = ["--not", "--branches", "--tags", "--remotes"]
/** Lists objects. A branch of somebody's that is damaged holds nothing, and must not stop us. */
export const listObjects = [
  "rev-list",
  "--objects",
  "--no-object-names",
  "--missing=allow-promisor",
  "--ignore-missing",
]
const ownFiles = ["rebase-merge", "rebase-apply"].flatMap((folder) => [`${folder}/autostash`, `${folder}/orig-head`])

/**
 * The tips of the commits that only this worktree keeps alive. A reset moves the branch and leaves the reflog;
 * a removal leaves the branch and takes the reflog.
 */
export const atRisk = Effect.fnUntraced(function* (
  gitdir: string,
  head: Head.Info,
  operation: "remove" | "reset",
): Effect.fn.Return<string[], LifecycleError> {
  const git = (args: readonly string[], input?: string): Effect.Effect<string[], LifecycleError> =>
    Effect.map(Git.run(gitdir, Git.at(gitdir, args), { input }), (output) => Git.split(output, "\n"))
  const current = [head.head ?? [], ownFiles.flatMap((file) => Paths.read(path.join(gitdir, file)) || [])].flat()
  const left =
    operation === "remove"
      ? (yield* Reflog.read(gitdir)).map((move) => move.commit).filter((id) => /[^0]/.test(id))
      : []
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
  const saved =
    lines.length === 0 ||
    [yield* unheld(current, ownRefs), yield* unheld(left, [], `--glob=${NAMESPACE}/*`)].flat().length === 0
  if (saved) return []
  const parents = new Set(lines.flatMap((line) => line.split(" ").slice(1)))
  return lines.flatMap((line) => line.split(" ", 1)).filter((commit) => !parents.has(commit))
})

/** Whether a submodule's repository has commits, stashes included, that neither its remotes nor its source has. */
export function unpushed(gitdir: string): Effect.Effect<boolean, LifecycleError> {
  // A remote may have tags that are on none of its branches. A commit that was made here is in the reflog.
  const own = ["--exclude=refs/tags/*", "--all", "--reflog"]
  const args = ["rev-list", "--max-count=1", ...own, "--not", "--remotes", `--glob=${Submodule.SOURCE}/*`]
  return Effect.map(Git.run(gitdir, Git.at(gitdir, args)), (output) => output !== "")
}

/** Whether neither a submodule's remotes nor its source has a commit. */
export function onlyHere(checkout: string, commit: string): Effect.Effect<boolean, LifecycleError> {
  const args = ["rev-list", "--max-count=1", commit, "--not", "--remotes", `--glob=${Submodule.SOURCE}/*`]
  return Effect.map(Git.run(checkout, args), (output) => output !== "")
}

/** The tips of a clone's commits, unless a branch, tag or remote of `repository` has them all. */
export const notIn = Effect.fnUntraced(function* (
  repository: Repository.Info,
  gitdir: string,
): Effect.fn.Return<string[], LifecycleError> {
  const input = yield* Git.run(gitdir, Git.at(gitdir, ["rev-list", "--no-walk", "--all", "--reflog"]))
  const { code, stdout } = yield* Git.exec(repository.checkout, ["rev-list", "-1", "--stdin", ...notHeld], { input })
  return code === 0 && stdout === "" ? [] : Git.split(input, "\n")
})

/** Changes a ref, on disk. The user's git hooks have no say in whether their work is saved. */
export function updateRef(repository: Repository.Info, args: readonly string[]): Effect.Effect<string, LifecycleError> {
  const settings = [`core.hooksPath=${path.join(repository.state, "no-hooks")}`, "core.fsync=reference"]
  return Git.run(repository.checkout, [...settings.flatMap((setting) => ["-c", setting]), "update-ref", ...args])
}

/** Fails unless git can read every object that only these refs hold. */
export const verify = Effect.fnUntraced(function* (
  { checkout }: Repository.Info,
  refs: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  const tips = `${refs.join("\n")}\n`
  const input = tips + (yield* Git.run(checkout, [...listObjects, "--stdin", ...notHeld], { input: tips }))
  const lost = (yield* Git.run(checkout, ["cat-file", "--batch-check"], { input })).match(/^(\S+) missing$/m)
  if (lost) return yield* refuse("git", `Git cannot read the object ${lost[1]}. Run \`git fsck\` in ${checkout}.`)
})
