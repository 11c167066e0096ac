export * as Raw from "./raw.js"

import { Effect, type Scope } from "effect"
import { mkdir, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Git } from "../git/git.js"
import type { Repository } from "../git/repository.js"
import { Temporary } from "../system/temporary.js"

/** Runs one git command. */
export type Run = (args: readonly string[], options?: Git.Options) => Effect.Effect<string, LifecycleError>

// Nobody need have told git who they are.
const identity = {
  GIT_AUTHOR_NAME: "OpenCode",
  GIT_AUTHOR_EMAIL: "opencode@localhost",
  GIT_COMMITTER_NAME: "OpenCode",
  GIT_COMMITTER_EMAIL: "opencode@localhost",
}

/**
 * A git that shares the repository's objects and nothing else. It has its own index, none of the user's settings
 * or hooks, and converts nothing: no filter or line-ending rule stands between a file and its blob.
 */
export const open = Effect.fnUntraced(function* (
  repository: Repository.Info,
  worktree: string | undefined,
): Effect.fn.Return<Run, LifecycleError, Scope.Scope> {
  const format = (yield* Git.run(repository.checkout, ["rev-parse", "--show-object-format"])).trim()
  const shared = (yield* Git.ask(repository.checkout, ["config", "core.sharedRepository"])) ?? "umask"
  const gitdir = yield* Temporary.folder
  const posix = process.platform !== "win32"
  const files = {
    HEAD: "ref: refs/heads/none\n",
    config: `[core]\nrepositoryformatversion = 1\nfilemode = ${posix}\nlongpaths\nsharedRepository = ${JSON.stringify(shared || "true")}\n[extensions]\nobjectformat = ${format}\n`,
    "info/attributes": "* -text -eol -filter -ident -working-tree-encoding\n",
  }
  yield* attempt(async () => {
    await Promise.all(["refs", "info"].map((name) => mkdir(path.join(gitdir, name))))
    await Promise.all(Object.entries(files).map(([name, text]) => writeFile(path.join(gitdir, name), text)))
  })
  const env = {
    ...identity,
    GIT_DIR: gitdir,
    GIT_WORK_TREE: worktree ?? gitdir,
    GIT_OBJECT_DIRECTORY: path.join(repository.common, "objects"),
    GIT_CONFIG_GLOBAL: path.join(gitdir, "none"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
  }
  return (args, options) => Git.run(worktree ?? gitdir, args, { ...options, env })
})
