export * as Include from "./include.js"

import { Effect, type Scope } from "effect"
import { writeFile } from "node:fs/promises"
import path from "node:path"
import { Bytes } from "../core/bytes.js"
import { Copy } from "../core/copy.js"
import { attempt, type LifecycleError, refuse } from "../core/error.js"
import { Git } from "../core/git.js"
import { Paths } from "../core/paths.js"
import { Trash } from "../core/trash.js"
import type { Worktrees } from "../sdk/effect.js"
import { homeOf, type Instance } from "./instance.js"

const FILE = ".worktreeinclude"
const MAX_BYTES = 1024 * 1024

/** Copies the files that `.worktreeinclude` names into each worktree that is created, restored or reset. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  for (const name of ["create.after", "reset.after"] as const)
    yield* tree.hook(name, (worktree) =>
      Effect.flatMap(homeOf(instance, worktree), ({ source }) => copy(source, worktree.directory)),
    )
})

/** Copies the source's files that both match and are ignored. Nothing that is in the worktree is overwritten. */
export const copy = Effect.fn("Worktree.include")(function* (
  source: string,
  directory: string,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  if (!Paths.exists(path.join(source, FILE))) return
  const patterns = path.join(yield* Trash.scratch, FILE)
  const text = yield* read(path.join(source, FILE))
  yield* attempt(() => writeFile(patterns, text))
  const untracked = (...exclude: string[]): Effect.Effect<string[], LifecycleError> =>
    Effect.map(
      Git.run(source, ["ls-files", "-z", "--others", "--ignored", ...exclude], { encoding: "latin1" }),
      (output) => Git.split(output),
    )
  const [matching, ignored] = yield* Effect.all(
    [untracked("--exclude-from", patterns), untracked("--exclude-standard")],
    { concurrency: 2 },
  )
  // A name that ends in a slash is another repository, or another worktree.
  const names = Array.from(new Set(matching).intersection(new Set(ignored))).filter((name) => !name.endsWith("/"))
  yield* Effect.forEach(names, (name) => attempt(() => copyOne(source, directory, name)), {
    concurrency: 8,
    discard: true,
  })
}, Effect.scoped)

/** The patterns in gitignore syntax, with what people type for a path (`./.env`, `config\local`, indents) put right. */
const read = Effect.fnUntraced(function* (file: string): Effect.fn.Return<string, LifecycleError> {
  if (Bun.file(file).size > MAX_BYTES) return yield* refuse(`${file} is larger than 1 MiB.`)
  const text = yield* attempt(() => Bun.file(file).text())
  if (text.includes("\0")) return yield* refuse(`${file} is not UTF-8 text. Save it as UTF-8.`)
  const lines = text.split(/[\r\n]+/).map((line) =>
    line
      .replace(/^\s+|(?<!\\)\s+$/g, "")
      .replace(/\\(?=[\p{L}\p{N}._]|$)/gu, "/")
      .replace(/^(!?)\.\//, "$1/"),
  )
  const garbled = lines.find((line) => !line.startsWith("#") && line.includes("\ufffd"))
  return garbled
    ? yield* refuse(`The line "${garbled}" of ${file} is not UTF-8. Save it as UTF-8.`)
    : `${lines.join("\n")}\n`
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
