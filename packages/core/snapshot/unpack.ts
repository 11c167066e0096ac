export * as Unpack from "./unpack.js"

import { Effect } from "effect"
import { chmod, lstat, rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import type { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import type { Repository } from "../git/repository.js"
import { Submodule } from "../git/submodule.js"
import { Bytes } from "../system/bytes.js"
import { Copy } from "../system/copy.js"
import { Paths } from "../system/paths.js"
import { Manifest } from "./manifest.js"
import { Raw } from "./raw.js"

/** Fills a new, empty worktree from a snapshot: its index, its files, and whatever was kept beside them. */
export const into = Effect.fn("Worktree.unpack")(function* (
  repository: Repository.Info,
  manifest: Manifest.Info,
  entry: Entry.Info,
): Effect.fn.Return<void, LifecycleError> {
  const files = Manifest.folder(repository, manifest.id, "files")
  yield* attempt(() => Copy.folder(Manifest.folder(repository, manifest.id, "git"), entry.gitdir))
  if (!Paths.exists(path.join(entry.gitdir, "index"))) yield* Git.run(entry.directory, ["read-tree", manifest.commit])
  yield* Git.run(entry.directory, ["checkout-index", "--all", "--force", "--index"])
  const named = ["checkout-index", "--force", "--ignore-skip-worktree-bits", "-z", "--stdin"]
  if (manifest.hidden.length > 0) yield* Git.run(entry.directory, named, Bytes.input(manifest.hidden))
  yield* applyEdits(repository, manifest, entry.directory).pipe(Effect.scoped)
  yield* attempt(async () => {
    for (const name of manifest.folders) await Copy.folder(path.join(files, name), path.join(entry.directory, name))
    for (const item of manifest.ignored) {
      await rm(Bytes.file(entry.directory, item.path), { force: true })
      await Copy.file(Bytes.file(files, item.path), Bytes.file(entry.directory, item.path))
    }
    for (const item of [...manifest.edited, ...manifest.ignored]) {
      const file = Bytes.file(entry.directory, item.path)
      if ((await lstat(file)).isFile()) await chmod(file, item.mode)
    }
  })
  for (const module of Submodule.repositories(path.join(entry.gitdir, "modules")))
    yield* reconnect(manifest, entry, module)
})

const applyEdits = Effect.fnUntraced(function* (
  repository: Repository.Info,
  manifest: Manifest.Info,
  directory: string,
) {
  const git = yield* Raw.open(repository, directory)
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

/** A submodule and its repository name each other by relative paths, which hold only where they were. */
const reconnect = Effect.fnUntraced(function* (manifest: Manifest.Info, entry: Entry.Info, module: string) {
  const config = ["config", "--file", path.join(module, "config"), "core.worktree"]
  const before = yield* Git.ask(entry.directory, config)
  if (before === undefined) return
  const was = path.resolve(manifest.gitdir, path.relative(entry.gitdir, module), before)
  const checkout = path.join(entry.directory, path.relative(manifest.record.directory, was))
  if (!Paths.contains(entry.directory, checkout)) return
  if (Paths.exists(path.join(checkout, ".git"))) return yield* Submodule.connect(module, checkout)
  yield* Git.run(entry.directory, [...config, path.relative(module, checkout)])
})
