export * as Raw from "./raw.js"

import { Effect, type Scope } from "effect"
import { mkdir, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Git } from "../git/git.js"
import { destroy } from "../system/destroy.js"
import { Folder } from "./folder.js"

/** Runs one git command. */
export type Run = (args: readonly string[], options?: Git.Options) => Effect.Effect<string, LifecycleError>

export interface Info {
  /** Has its own index, none of the user's settings or hooks, and no filter or line-ending rule. */
  readonly git: Run
  /** The repository's own git, which knows what a shallow or partial clone may lack, with the new objects in sight. */
  readonly real: Run
  /** Where both write their objects. It is deleted with the scope, so a failure leaves nothing in the repository. */
  readonly objects: string
}

// Nobody need have told git who they are.
const identity = {
  GIT_AUTHOR_NAME: "OpenCode",
  GIT_AUTHOR_EMAIL: "opencode@localhost",
  GIT_COMMITTER_NAME: "OpenCode",
  GIT_COMMITTER_EMAIL: "opencode@localhost",
}

/** A git that reads the repository's objects and shares nothing else with it. */
export const open = Effect.fnUntraced(function* (
  key: Folder.Key,
  worktree: string | undefined,
): Effect.fn.Return<Info, LifecycleError, Scope.Scope> {
  const { checkout, common } = key.repository
  const format = (yield* Git.run(checkout, ["rev-parse", "--show-object-format"])).trim()
  const gitdir = Folder.home(key, "tmp")
  yield* destroy(gitdir)
  yield* Effect.addFinalizer(() => Effect.ignore(destroy(gitdir)))
  const posix = process.platform !== "win32"
  const files = {
    HEAD: "ref: refs/heads/none\n",
    config: `[core]\nrepositoryformatversion = 1\nfilemode = ${posix}\nlongpaths\n[extensions]\nobjectformat = ${format}\n`,
    "info/attributes": "* -text -eol -filter -ident -working-tree-encoding\n",
  }
  yield* attempt(async () => {
    for (const name of ["refs", "info", "objects/pack"]) await mkdir(path.join(gitdir, name), { recursive: true })
    for (const [name, text] of Object.entries(files)) await writeFile(path.join(gitdir, name), text)
  })
  const objects = path.join(gitdir, "objects")
  const shared = {
    GIT_OBJECT_DIRECTORY: objects,
    // Quoted, as a path may have a colon in it.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(path.join(common, "objects")),
    GIT_NO_REPLACE_OBJECTS: "1",
  }
  const own = {
    ...identity,
    GIT_DIR: gitdir,
    GIT_WORK_TREE: worktree ?? gitdir,
    GIT_CONFIG_GLOBAL: path.join(gitdir, "none"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
  }
  return {
    objects,
    git: (args, options) =>
      Git.run(worktree ?? gitdir, args, { ...options, env: { ...shared, ...own, ...options?.env } }),
    real: (args, options) => Git.run(checkout, args, { ...options, env: shared }),
  }
})
