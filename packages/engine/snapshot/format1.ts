export * as Format1 from "./format1.js"

import { Effect } from "effect"
import { chmod, rm } from "node:fs/promises"
import { attempt, type LifecycleError } from "../error.js"
import type { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Bytes } from "../system/bytes.js"
import { Tree } from "../system/tree.js"
import type { Folder } from "./folder.js"
import type { Manifest } from "./manifest.js"
import { Raw } from "./raw.js"

/** Restores the rest of a snapshot that release 0.1.0 made, once its git state and its ignored files are in place. */
export const unpack = Effect.fnUntraced(function* (
  key: Folder.Key,
  manifest: Manifest.Format1,
  entry: Entry.Info,
  sound: boolean,
): Effect.fn.Return<void, LifecycleError> {
  const { directory } = entry
  // Git writes what is missing, and answers with 1 if a file is there already.
  yield* Git.ask(directory, Git.here(["checkout-index", "--all", "--quiet", "--index"]))
  const named = Git.here(["checkout-index", "--force", "--ignore-skip-worktree-bits", "-z", "--stdin"])
  if (sound && manifest.hidden.length > 0) yield* Git.run(directory, named, Bytes.input(manifest.hidden))
  if (sound) yield* applyEdits(key, manifest, directory).pipe(Effect.scoped)
  yield* attempt(async () => {
    for (const item of [...manifest.edited, ...manifest.ignored])
      if ((await Tree.stat(directory, item.path))?.isFile()) await chmod(Bytes.file(directory, item.path), item.mode)
  })
})

const applyEdits = Effect.fnUntraced(function* (key: Folder.Key, manifest: Manifest.Format1, directory: string) {
  const { git } = yield* Raw.open(key, directory)
  const differences = (filter: string): Effect.Effect<string[], LifecycleError> =>
    git(["diff-tree", "-r", "-z", "--name-only", `--diff-filter=${filter}`, manifest.index, manifest.commit], {
      encoding: "latin1",
    }).pipe(Effect.map((output) => Git.split(output)))
  for (const name of yield* differences("D"))
    yield* attempt(() => rm(Bytes.file(directory, name), { recursive: true, force: true }))
  const written = new Set([...(yield* differences("d")), ...manifest.edited.map((item) => item.path)])
  yield* git(["read-tree", manifest.commit])
  yield* git(["checkout-index", "--force", "-z", "--stdin"], Bytes.input(Array.from(written)))
})
