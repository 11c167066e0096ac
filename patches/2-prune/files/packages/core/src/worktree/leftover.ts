export * as WorktreeLeftover from "./leftover.js"

import { Effect, Schedule } from "effect"
import { rmdir } from "fs/promises"
import { Worktree } from "@opencode/schema/worktree"
import { FSUtil } from "@opencode/util/fs-util"
import { Git } from "../git.js"
import type { AbsolutePath } from "../schema.js"
import { WorktreeCommand } from "./command.js"

// When a process holds a worktree on Windows, Git deletes the files and its own entry, then fails on the folder.

export const make = Effect.gen(function* () {
  const fs = yield* FSUtil.Service
  const git = yield* Git.Service

  /** Whether a Git worktree is an empty folder that Git no longer lists. In doubt, it is not. */
  const is = Effect.fnUntraced(
    function* (input: { primary: AbsolutePath; directory: AbsolutePath; strategy?: string }) {
      if (input.strategy !== "git" || (yield* fs.readDirectory(input.directory)).length > 0) return false
      const repository = yield* git.repo.discover(input.primary)
      return repository !== undefined && !(yield* WorktreeCommand.listed(git, repository, input.directory))
    },
    Effect.orElseSucceed(() => false),
  )

  // Unlike a recursive remove, rmdir cannot take a file that has appeared meanwhile.
  const clear = (directory: AbsolutePath) =>
    Effect.tryPromise({
      try: () => rmdir(directory),
      catch: (cause) => new Worktree.OperationError({ message: String(cause) }),
    }).pipe(
      // A process that was just told to end may hold the folder a little longer.
      Effect.retry({ times: 10, schedule: Schedule.spaced("100 millis") }),
    )

  return { is, clear }
})
