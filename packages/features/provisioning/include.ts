export * as Include from "./include.js"

import { Effect } from "effect"
import path from "node:path"
import { attempt, type LifecycleError } from "../../core/error.js"
import { Git } from "../../core/git/git.js"
import { WorktreeInclude } from "../../core/git/worktreeinclude.js"
import { Bytes } from "../../core/system/bytes.js"
import { Copy } from "../../core/system/copy.js"
import { Paths } from "../../core/system/paths.js"
import type { Worktrees } from "../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"

/** Copies the files that `.worktreeinclude` names into each worktree that is created, restored or reset. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  for (const name of ["create.after", "reset.after"] as const)
    yield* tree.hook(name, (worktree) =>
      Effect.flatMap(homeOf(instance, worktree), ({ source }) => copy(source, worktree.directory)),
    )
})

/** Copies the source's files that both match and are ignored. Nothing that is in the worktree is overwritten. */
const copy = Effect.fn("Worktree.include")(function* (
  source: string,
  directory: string,
): Effect.fn.Return<void, LifecycleError> {
  const patterns = yield* WorktreeInclude.patterns(source)
  if (patterns === "") return
  const [matching, ignored] = yield* Effect.all(
    [WorktreeInclude.matching(source, patterns), Git.excluded(source, "--exclude-standard")],
    { concurrency: 2 },
  )
  const names = new Set(matching).intersection(new Set(ignored))
  yield* Effect.forEach(names, (name) => attempt(() => copyOne(source, directory, name)), {
    concurrency: 8,
    discard: true,
  })
})

async function copyOne(source: string, directory: string, name: string): Promise<void> {
  const target = Bytes.file(directory, name)
  // The worktree's branch may have a file, or a symlink that leads out of it, where the source has a folder.
  const parent = Paths.real(path.dirname(target.toString()))
  if (Paths.exists(target) || !Paths.contains(directory, parent)) return
  await Copy.file(Bytes.file(source, name), target).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST" && error.code !== "ENOTDIR") throw error
  })
}
