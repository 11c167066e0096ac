export * as WorktreePayload from "./payload.js"

import { Effect } from "effect"
import path from "path"
import type { Project } from "@opencode/schema/project"
import { FSUtil } from "@opencode/util/fs-util"
import { Git } from "../git.js"
import { AbsolutePath } from "../schema.js"

export const make = Effect.gen(function* () {
  const fs = yield* FSUtil.Service
  const git = yield* Git.Service
  const read = (...parts: string[]) => fs.readFileString(path.join(...parts)).pipe(Effect.orElseSucceed(() => ""))

  /** Git's records of linked worktrees. One outlives its folder until it is pruned, and keeps its id through a move. */
  const records = Effect.fnUntraced(function* (roots: Iterable<AbsolutePath>) {
    const found = []
    for (const root of roots) {
      const repository = yield* git.repo.discover(root)
      if (!repository) continue
      const parent = path.join(repository.commonDirectory, "worktrees")
      for (const id of yield* fs.readDirectory(parent).pipe(Effect.orElseSucceed(() => []))) {
        const own = AbsolutePath.make(path.join(parent, id))
        const directory = AbsolutePath.make(path.resolve(own, (yield* read(own, "gitdir")).trim(), ".."))
        found.push({ id, directory, repository: { ...repository, worktree: own, gitDirectory: own } })
      }
    }
    return found
  })

  // HEAD is detached during a rebase.
  const branch = Effect.fnUntraced(function* (repository: Git.Repository) {
    const names = yield* Effect.forEach(["rebase-merge", "rebase-apply"], (state) =>
      read(repository.gitDirectory, state, "head-name"),
    )
    return (yield* git.history.branch(repository)) ?? names.join("").match(/^refs\/heads\/(.+)/)?.[1]
  })

  /** What the lifecycle events say about a worktree. */
  const describe = Effect.fnUntraced(function* (
    project: { id: Project.ID; worktree: AbsolutePath },
    directory: AbsolutePath,
    roots: Iterable<AbsolutePath> = [project.worktree],
  ) {
    // Without its own `.git`, discovery would find an enclosing repository.
    const repository = (yield* fs.existsSafe(path.join(directory, ".git")))
      ? yield* git.repo.discover(directory)
      : (yield* records(roots)).find((record) => path.relative(record.directory, directory) === "")?.repository
    return {
      projectID: project.id,
      name: path.basename(directory),
      directory,
      branch: (repository && (yield* branch(repository))) ?? null,
      head: (repository && (yield* git.history.head(repository))) ?? null,
    }
  })

  /** Where worktrees that were made in these directories are now, if `git worktree move` renamed them. */
  const moved = Effect.fnUntraced(function* (directories: readonly AbsolutePath[], roots: Iterable<AbsolutePath>) {
    const names = directories.map((directory) => path.basename(directory))
    const renamed = (yield* records(roots)).filter((record) => record.id !== path.basename(record.directory))
    return renamed.filter((record) => names.includes(record.id)).map((record) => record.directory)
  })

  return { describe, moved }
})
