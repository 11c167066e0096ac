export * as WorktreePayload from "./payload.js"

import { Effect } from "effect"
import path from "path"
import type { Project } from "@opencode/schema/project"
import { FSUtil } from "@opencode/util/fs-util"
import { AppProcess } from "@opencode/util/process"
import { Git } from "../git.js"
import type { AbsolutePath } from "../schema.js"
import { WorktreeCommand } from "./command.js"

export const make = Effect.gen(function* () {
  const fs = yield* FSUtil.Service
  const git = yield* Git.Service
  const proc = yield* AppProcess.Service

  const checkout = Effect.fnUntraced(function* (primary: AbsolutePath, directory: AbsolutePath) {
    // Without its own `.git`, discovery would find an enclosing repository.
    const repository = (yield* fs.existsSafe(path.join(directory, ".git"))) && (yield* git.repo.discover(directory))
    if (repository) return { branch: yield* git.history.branch(repository), head: yield* git.history.head(repository) }
    // Git remembers a deleted worktree until it is pruned.
    const list = yield* WorktreeCommand.git(proc, primary, ["worktree", "list", "--porcelain"]).pipe(
      Effect.orElseSucceed(() => ""),
    )
    const entry = Array.from(list.matchAll(/^worktree (.+)\nHEAD (\w+)\n(?:branch refs\/heads\/(.+))?/gm)).find(
      (match) => path.relative(match[1], directory) === "",
    )
    return { branch: entry?.[3], head: entry?.[2] }
  })

  /** What the lifecycle events say about a worktree. */
  return Effect.fnUntraced(function* (project: { id: Project.ID; worktree: AbsolutePath }, directory: AbsolutePath) {
    const found = yield* checkout(project.worktree, directory)
    const name = path.basename(directory)
    return { projectID: project.id, name, directory, branch: found.branch ?? null, head: found.head ?? null }
  })
})
