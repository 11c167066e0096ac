export * as WorktreeCommand from "./command.js"

import { Effect } from "effect"
import { ChildProcess } from "effect/process"
import path from "path"
import type { FSUtil } from "@opencode/util/fs-util"
import { AppProcess } from "@opencode/util/process"
import type { Git } from "../git.js"
import { LocationGate } from "../location-gate.js"
import { gitExecutable } from "../util/git-executable.js"

/** The output of a Git command that `Git.Service` has no method for. */
export const git = (proc: AppProcess.Interface, cwd: string, args: string[]) =>
  proc.run(ChildProcess.make(gitExecutable(), args, { cwd, extendEnv: true, stdin: "ignore" })).pipe(
    Effect.flatMap(AppProcess.requireSuccess),
    Effect.map((result) => result.stdout.toString("utf8")),
  )

/** The submodules and embedded repositories that are checked out. */
export const submodules = Effect.fnUntraced(function* (proc: AppProcess.Interface, fs: FSUtil.Interface, cwd: string) {
  const index = yield* git(proc, cwd, ["ls-files", "--stage", "-z"])
  const links = Array.from(index.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g), (match) => path.join(cwd, match[1]))
  return yield* Effect.filter(links, (link) => fs.existsSafe(path.join(link, ".git")))
})

/** Whether Git has a worktree in a directory. */
export const listed = Effect.fnUntraced(function* (
  service: Git.Interface,
  repository: Git.Repository,
  directory: string,
) {
  const all = yield* Effect.forEach(yield* service.worktree.list(repository), (item) =>
    LocationGate.real(item.directory),
  )
  return all.includes(yield* LocationGate.real(directory))
})
