export * as WorktreeReset from "./reset.js"

import { Effect } from "effect"
import path from "path"
import { Worktree } from "@opencode/schema/worktree"
import { FSUtil } from "@opencode/util/fs-util"
import { AppProcess } from "@opencode/util/process"
import { Git } from "../git.js"
import type { AbsolutePath } from "../schema.js"
import { WorktreeCommand } from "./command.js"

export const make = Effect.fnUntraced(function* (idle: (directory: AbsolutePath) => Effect.Effect<boolean>) {
  const fs = yield* FSUtil.Service
  const git = yield* Git.Service
  const proc = yield* AppProcess.Service

  const target = Effect.fnUntraced(function* (repository: Git.Repository) {
    const branch = yield* git.history.defaultRemoteBranch(repository)
    if (branch) yield* git.sync.fetchBranch(repository, { branch })
    return branch ? `refs/remotes/origin/${branch}` : "main-worktree/HEAD"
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
      if (!input.force && !(yield* idle(input.directory))) return yield* refuse("it is in use")

      // Status misses edits to skip-worktree (S) and assume-unchanged (lower case) files, and much inside submodules.
      const index = yield* run("ls-files", "-v", "--stage", "-z")
      const files = (pattern: RegExp) => Array.from(index.matchAll(pattern), (m) => path.join(input.directory, m[1]))
      const hidden = yield* Effect.filter(files(/(?:^|\0)[Sa-z] [^\t]*\t([^\0]*)/g), (file) => fs.existsSafe(file))
      if (input.force) {
        for (const file of hidden) yield* run("update-index", "--no-skip-worktree", "--", file)
        yield* git.sync.resetHard(repository, commit)
        // A single -f spares nested repositories, which may be other worktrees.
        return yield* Effect.asVoid(run("clean", "-fdxq"))
      }

      const modules = yield* Effect.filter(files(/(?:^|\0). 160000 [^\t]*\t([^\0]*)/g), (folder) =>
        Effect.match(fs.readDirectory(folder), { onSuccess: (names) => names.length > 0, onFailure: () => true }),
      )
      const unseen = [...hidden, ...modules][0]
      if (unseen) return yield* refuse(`${unseen} may hold changes that Git does not report`)
      if (yield* run("status", "--porcelain", "--untracked-files=normal", "--ignored", "--ignore-submodules=none"))
        return yield* refuse("it has changed, untracked or ignored files")
      const own = `--exclude=${(yield* run("branch", "--show-current")).trim()}`
      if (yield* run("rev-list", "-1", "HEAD", "--not", commit, own, "--branches", "--remotes", "--tags", "--"))
        return yield* refuse("it has commits that no other branch or tag holds")
      yield* git.sync.resetHard(repository, commit)
    },
    Effect.catchTag("Git.OperationError", (error) => new Worktree.OperationError({ message: error.message })),
  )
})
