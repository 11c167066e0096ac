export * as WorktreeRemoval from "./removal.js"

import { Deferred, Effect } from "effect"
import path from "path"
import { Worktree } from "@opencode/schema/worktree"
import { FSUtil } from "@opencode/util/fs-util"
import { AppProcess } from "@opencode/util/process"
import { Git } from "../git.js"
import type { AbsolutePath } from "../schema.js"
import { WorktreeCommand } from "./command.js"
import { WorktreeEviction } from "./eviction.js"

interface Input {
  readonly directory: AbsolutePath
  readonly strategy: Worktree.StrategyID
  readonly force: boolean
  readonly caller?: AbsolutePath
}

export const make = Effect.fnUntraced(function* (eviction: WorktreeEviction.Interface) {
  const fs = yield* FSUtil.Service
  const git = yield* Git.Service
  const proc = yield* AppProcess.Service
  const locks = new Map<string, Deferred.Deferred<void>>()

  /** Lets one operation at a time work on a directory, for the calling scope. */
  const lock = Effect.fnUntraced(function* (directory: AbsolutePath) {
    const released = yield* Deferred.make<void>()
    for (let held = locks.get(directory); held; held = locks.get(directory)) yield* Deferred.await(held)
    yield* Effect.acquireRelease(
      Effect.sync(() => locks.set(directory, released)),
      () => Effect.suspend(() => (locks.delete(directory), Deferred.succeed(released, undefined))),
    )
  })

  // `git worktree remove` has no dry run, and a refusal should stop nothing. This refuses nothing itself: when in
  // doubt Git is asked first, and eviction follows if it agrees.
  const expected = Effect.fnUntraced(function* (input: Input) {
    if (input.strategy !== "git") return true
    const repository =
      (yield* fs.isFile(path.join(input.directory, ".git"))) && (yield* git.repo.discover(input.directory))
    if (!repository || (yield* fs.existsSafe(path.join(repository.gitDirectory, "locked")))) return false
    if (!(yield* WorktreeCommand.listed(git, repository, input.directory))) return false
    if (input.force) return true
    if (yield* fs.isDir(path.join(repository.gitDirectory, "modules"))) return false
    if ((yield* WorktreeCommand.submodules(proc, fs, input.directory)).length > 0) return false
    return !(yield* WorktreeCommand.git(proc, input.directory, ["status", "--porcelain", "--ignore-submodules=none"]))
  })

  /** Runs a strategy's `remove`, and evicts the directory: first, unless the removal may be refused. */
  const run = Effect.fnUntraced(function* <E>(input: Input, remove: (input: Input) => Effect.Effect<void, E>) {
    const ready = yield* Effect.orElseSucceed(expected(input), () => false)
    // Evicting the caller's own Location would interrupt the session or plugin that asked.
    const own = input.caller !== undefined && (yield* WorktreeEviction.within(input.directory, input.caller))
    if (ready && !input.force && (yield* eviction.sessions(input.directory)).length > (own ? 1 : 0))
      return yield* new Worktree.OperationError({
        message: `A session is running in ${input.directory}. Use force to interrupt it.`,
        forceRequired: true,
      })
    const first = ready && !own && (input.force || input.strategy === "git")
    if (first) yield* eviction.evict(input.directory)
    yield* remove(input)
    if (first) return
    yield* eviction.hangUp(input.directory)
    yield* eviction.evictGone(input.directory, own)
  })

  return { lock, run, locked: (directory: AbsolutePath) => locks.has(directory) }
})
