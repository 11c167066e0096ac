export * as WorktreeRemoval from "./removal.js"

import { Effect, Fiber, RcMap } from "effect"
import { rmdir } from "fs/promises"
import path from "path"
import { Worktree } from "@opencode/schema/worktree"
import { FSUtil } from "@opencode/util/fs-util"
import { AppProcess } from "@opencode/util/process"
import { Git } from "../git.js"
import { LocationServiceMap } from "../location-service-map.js"
import type { AbsolutePath } from "../schema.js"
import { WorktreeCommand } from "./command.js"

interface Input {
  readonly directory: AbsolutePath
  readonly strategy: Worktree.StrategyID
  readonly force: boolean
  readonly primary: AbsolutePath
  readonly caller?: AbsolutePath
}

export const make = Effect.gen(function* () {
  const fs = yield* FSUtil.Service
  const git = yield* Git.Service
  const proc = yield* AppProcess.Service
  const locations = yield* LocationServiceMap.Service

  // A Location keeps the spelling it was opened with, and its directory may be gone.
  const real = (input: string): Effect.Effect<string> =>
    path.dirname(input) === input
      ? Effect.succeed(input)
      : Effect.catch(fs.realPath(input), () =>
          Effect.map(real(path.dirname(input)), (parent) => path.join(parent, path.basename(input))),
        )
  const within = (parent: string, child: string) => Effect.map(real(child), (item) => FSUtil.contains(parent, item))

  const loaded = Effect.fnUntraced(function* (directory: AbsolutePath) {
    const local = Array.from(yield* RcMap.keys(locations.rcMap)).filter((ref) => !ref.workspaceID)
    return yield* Effect.filter(local, (ref) => within(directory, ref.directory))
  })

  // Invalidating a borrowed Location drops its key but leaves it running, hidden from the next attempt. So wait first.
  const idle = (directory: AbsolutePath) =>
    Effect.gen(function* () {
      while (true) {
        const refs = yield* loaded(directory)
        const entries = locations.rcMap.state._tag === "Open" ? Array.from(locations.rcMap.state.map) : []
        if (!entries.some(([ref, entry]) => entry.refCount > 0 && refs.includes(ref))) return true
        yield* Effect.sleep("50 millis")
      }
    }).pipe(Effect.timeoutOrElse({ duration: "10 seconds", orElse: () => Effect.succeed(false) }))

  const evict = Effect.fn("Worktree.Removal.evict")(function* (directory: AbsolutePath) {
    const all = Effect.forEach(yield* loaded(directory), locations.invalidate, { concurrency: "unbounded" })
    // The caller may be a plugin of one of these Locations, whose shutdown waits for it to be interrupted.
    yield* Fiber.join(yield* Effect.forkDetach(all, { startImmediately: true }))
  })

  const registered = Effect.fnUntraced(function* (repository: Git.Repository, directory: AbsolutePath) {
    const linked = (yield* git.worktree.list(repository)).filter((entry) => entry.kind === "linked")
    return (yield* Effect.forEach(linked, (entry) => real(entry.directory))).includes(yield* real(directory))
  })

  // `git worktree remove` has no dry run. This only decides whether to evict first; the refusal is still Git's.
  const removable = Effect.fnUntraced(function* (input: Input) {
    const repository = yield* git.repo.discover(input.directory)
    if (!repository || !(yield* registered(repository, input.directory))) return false
    if (yield* fs.existsSafe(path.join(repository.gitDirectory, "locked"))) return false
    if (input.force) return true
    if (yield* fs.isDir(path.join(repository.gitDirectory, "modules"))) return false
    const index = yield* WorktreeCommand.git(proc, input.directory, ["ls-files", "--stage", "-z"])
    for (const link of index.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g))
      if (yield* fs.existsSafe(path.join(input.directory, link[1], ".git"))) return false
    return !(yield* WorktreeCommand.git(proc, input.directory, ["status", "--porcelain", "--ignore-submodules=none"]))
  })

  const requireIdle = Effect.fnUntraced(function* (input: Input) {
    if (yield* idle(input.directory)) return
    return yield* new Worktree.OperationError({
      message: `Worktree is in use by a session, terminal or request: ${input.directory}`,
    })
  })

  // The wait comes first, because a session can change the worktree until it ends.
  const ready = (input: Input) =>
    requireIdle(input).pipe(Effect.andThen(Effect.orElseSucceed(removable(input), () => false)))

  // Evicting the caller's own Location would interrupt the removal, so that is left until afterwards.
  const release = Effect.fnUntraced(function* (input: Input) {
    if (!input.caller || !(yield* within(input.directory, input.caller))) yield* evict(input.directory)
  })

  // When a process holds the directory on Windows, Git deletes the files and its own entry, then fails.
  const leftover = Effect.fnUntraced(function* (input: Input) {
    if ((yield* fs.readDirectory(input.directory)).length > 0) return false
    const repository = yield* git.repo.discover(input.primary)
    return repository !== undefined && !(yield* registered(repository, input.directory))
  })

  /** Runs a strategy's `remove`. Only Git's refusals can be foreseen, so only its worktrees are evicted first. */
  const run = Effect.fn("Worktree.Removal.run")(function* <E>(input: Input, remove: Effect.Effect<void, E>) {
    const builtin = input.strategy === "git"
    if (builtin && (yield* Effect.orElseSucceed(leftover(input), () => false))) {
      yield* requireIdle(input)
      yield* release(input)
      // Unlike a recursive remove, rmdir cannot take a file that has appeared meanwhile.
      return yield* Effect.tryPromise({
        try: () => rmdir(input.directory),
        catch: (cause) => new Worktree.OperationError({ message: String(cause) }),
      })
    }
    if (builtin && (yield* ready(input))) yield* release(input)
    yield* remove
  })

  return { run, evict }
})
