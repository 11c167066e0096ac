export * as WorktreeReset from "./reset.js"

import { Effect } from "effect"
import path from "path"
import { Worktree } from "@opencode/schema/worktree"
import { FSUtil } from "@opencode/util/fs-util"
import { AppProcess } from "@opencode/util/process"
import { Git } from "../git.js"
import { WorktreeCommand } from "./command.js"
import type { WorktreeEviction } from "./eviction.js"

export const make = Effect.fnUntraced(function* (eviction: WorktreeEviction.Interface) {
  const fs = yield* FSUtil.Service
  const git = yield* Git.Service
  const proc = yield* AppProcess.Service

  const target = Effect.fnUntraced(function* (repository: Git.Repository) {
    const branch = yield* git.history.defaultRemoteBranch(repository)
    if (branch) yield* git.sync.fetchBranch(repository, { branch })
    return branch ? `refs/remotes/origin/${branch}` : "main-worktree/HEAD"
  })

  const scrub = (directory: string): Effect.Effect<void, AppProcess.AppProcessError> =>
    Effect.gen(function* () {
      yield* WorktreeCommand.git(proc, directory, ["reset", "--hard", "--quiet"])
      // A single -f spares nested repositories, which may be other worktrees.
      yield* WorktreeCommand.git(proc, directory, ["clean", "-fdxq"])
      yield* Effect.forEach(yield* WorktreeCommand.submodules(proc, fs, directory), scrub)
    })

  return Effect.fnUntraced(
    function* (input: Worktree.ResetInput) {
      const run = (...args: string[]) => WorktreeCommand.git(proc, input.directory, args)
      const refuse = (reason: string, forceRequired = true) =>
        new Worktree.OperationError({ message: `Cannot reset ${input.directory}: ${reason}`, forceRequired })
      // Without its own `.git`, Git would reset an enclosing repository.
      const linked = yield* fs.isFile(path.join(input.directory, ".git"))
      const repository = linked && (yield* git.repo.discover(input.directory))
      if (!repository) return yield* refuse("it is not a linked Git worktree", false)
      // A rebase outlives a hard reset, and continuing it would then drop the branch's commits.
      for (const state of ["rebase-merge", "rebase-apply"])
        if (yield* fs.isDir(path.join(repository.gitDirectory, state))) return yield* refuse("it is mid-rebase", false)
      const ref = input.ref ?? (yield* target(repository))
      const commit = (yield* run("rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`)).trim()
      if (input.force) yield* eviction.interrupt(input.directory)
      else if ((yield* eviction.sessions(input.directory)).length > 0)
        return yield* refuse("a session is running there")

      const present = (listing: string, pattern: RegExp) =>
        Effect.filter(
          Array.from(listing.matchAll(pattern), (match) => match[1]),
          (file) => fs.existsSafe(path.join(input.directory, file)),
        )
      // Status misses edits to skip-worktree (S) and assume-unchanged (lower case) files.
      const hidden = yield* present(yield* run("ls-files", "-v", "-z"), /(?:^|\0)[Sa-z] ([^\0]*)/g)
      if (!input.force) {
        if (hidden[0]) return yield* refuse(`${hidden[0]} may hold changes that Git does not report`)
        if (yield* run("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"))
          return yield* refuse("it has changed or untracked files")
        // Ignored files stay, unless the target has a file or a folder in their place.
        const added = yield* run("diff-tree", "-r", "-t", "-z", "--diff-filter=A", "HEAD", commit)
        const folders = yield* present(added, /:0+ 040000 [^\0]*\0([^\0]*)/g)
        const blocked = [
          ...(yield* present(added, /:0+ 1\d+ [^\0]*\0([^\0]*)/g)),
          ...(yield* Effect.filter(folders, (folder) => fs.isFile(path.join(input.directory, folder)))),
        ]
        if (blocked[0]) return yield* refuse(`${blocked[0]} would be overwritten`)
        const own = `--exclude=${(yield* run("branch", "--show-current")).trim()}`
        if (yield* run("rev-list", "-1", "HEAD", "--not", commit, own, "--branches", "--remotes", "--tags", "--"))
          return yield* refuse("it has commits that no other branch or tag holds")
      }

      for (const file of hidden) yield* run("update-index", "--no-skip-worktree", "--", file)
      yield* git.sync.resetHard(repository, commit)
      if (input.force) yield* scrub(input.directory)
      if (yield* fs.existsSafe(path.join(input.directory, ".gitmodules")))
        yield* run("submodule", "update", "--recursive", "--checkout")
    },
    Effect.catchTag("Git.OperationError", (error) => new Worktree.OperationError({ message: error.message })),
  )
})
