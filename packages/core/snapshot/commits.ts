export * as Commits from "./commits.js"

import { Effect } from "effect"
import path from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Git } from "../git/git.js"
import type { Head } from "../git/head.js"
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
  const tips = [
    ...(head.head ? [head.head] : []),
    ...ownFiles.flatMap((file) => Paths.read(path.join(gitdir, file)) || []),
    ...(operation === "remove" ? yield* visited(gitdir, head) : []),
  ]
  const moving = operation === "reset" && head.branch ? [`--exclude=${head.branch}`] : []
  const walk = ["rev-list", "--parents", "--ignore-missing", "--stdin", ...ownRefs]
  const held = ["--not", ...moving, "--branches", "--tags", "--remotes"]
  const input = tips.map((tip) => `${tip}\n`).join("")
  const unheld = yield* git([...walk, ...held], input)
  // What the worktree had already left behind needs no second snapshot; where it stands now always gets its own.
  const current = unheld.length === 0 || unheld.some((line) => head.head && line.startsWith(head.head))
  const lines = current ? unheld : yield* git([...walk, ...held, `--glob=${NAMESPACE}/*`], input)
  const parents = new Set(lines.flatMap((line) => line.split(" ").slice(1)))
  return lines.flatMap((line) => line.split(" ", 1)).filter((commit) => !parents.has(commit))
})

/** Whether a submodule's repository has commits, stashes included, that neither its remotes nor its source has. */
export function unpushed(gitdir: string): Effect.Effect<boolean, LifecycleError> {
  const args = ["rev-list", "--max-count=1", "--all", "--reflog", "--not", "--remotes", `--glob=${Submodule.SOURCE}/*`]
  return Effect.map(Git.run(gitdir, Git.at(gitdir, args)), (output) => output !== "")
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
  const list = ["rev-list", "--objects", "--no-object-names", "--missing=allow-promisor", "--stdin", ...notHeld]
  const input = yield* Git.run(checkout, list, { input: `${refs.join("\n")}\n` })
  const lost = (yield* Git.run(checkout, ["cat-file", "--batch-check"], { input })).match(/^(\w+) missing$/m)
  if (lost) return yield* refuse("git", `Git cannot read the object ${lost[1]}. Run \`git fsck\` in ${checkout}.`)
})

const visited = Effect.fnUntraced(function* (
  gitdir: string,
  head: Head.Info,
): Effect.fn.Return<string[], LifecycleError> {
  // Git refuses to walk the reflog of a branch that has no commit yet, and a reftable has no such file.
  const log = Paths.read(path.join(gitdir, "logs", "HEAD"))
  if (log !== undefined) return log.split("\n").flatMap((line) => line.split(" ", 2).filter((id) => /[^0]/.test(id)))
  if (!head.head) return []
  return Git.split(yield* Git.run(gitdir, Git.at(gitdir, ["rev-list", "--walk-reflogs", "HEAD", "--"])), "\n")
})
