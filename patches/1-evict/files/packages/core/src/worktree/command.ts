export * as WorktreeCommand from "./command.js"

import { Effect } from "effect"
import { ChildProcess } from "effect/process"
import { AppProcess } from "@opencode/util/process"
import { gitExecutable } from "../util/git-executable.js"

/** The output of a Git command that `Git.Service` has no method for. */
export const git = (proc: AppProcess.Interface, cwd: string, args: string[]) =>
  proc.run(ChildProcess.make(gitExecutable(), args, { cwd, extendEnv: true, stdin: "ignore" })).pipe(
    Effect.flatMap(AppProcess.requireSuccess),
    Effect.map((result) => result.stdout.toString("utf8")),
  )
