export * as WorktreeInclude from "./worktreeinclude.js"

import { Effect, type Scope } from "effect"
import { writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Paths } from "../system/paths.js"
import { Temporary } from "../system/temporary.js"
import { Git } from "./git.js"

const FILE = ".worktreeinclude"
const MAX_BYTES = 1024 * 1024

/** The untracked files of a checkout that match the patterns, ignored or not, in the form of `Bytes`. */
export const matching = Effect.fnUntraced(function* (
  checkout: string,
  text: string,
): Effect.fn.Return<string[], LifecycleError, Scope.Scope> {
  if (text === "") return []
  const file = path.join(yield* Temporary.folder, FILE)
  yield* attempt(() => writeFile(file, text))
  // A name that ends in a slash is another repository, or another worktree.
  return (yield* Git.excluded(checkout, "--exclude-from", file)).filter((name) => !name.endsWith("/"))
}, Effect.scoped)

/** A checkout's `.worktreeinclude` in gitignore syntax, with what people type for a path (`./.env`, `config\local`, indents) put right. */
export const patterns = Effect.fnUntraced(function* (source: string): Effect.fn.Return<string, LifecycleError> {
  const file = path.join(source, FILE)
  if (!Paths.exists(file)) return ""
  if (Bun.file(file).size > MAX_BYTES) return yield* refuse("invalid", `${file} is larger than 1 MiB.`)
  const text = yield* attempt(() => Bun.file(file).text())
  if (text.includes("\0")) return yield* refuse("invalid", `${file} is not UTF-8 text. Save it as UTF-8.`)
  const lines = text.split(/[\r\n]+/).map((line) =>
    line
      .replace(/^\s+|(?<!\\)\s+$/g, "")
      .replace(/\\(?=[\p{L}\p{N}._]|$)/gu, "/")
      .replace(/^(!?)\.\//, "$1/"),
  )
  const garbled = lines.find((line) => !line.startsWith("#") && line.includes("\ufffd"))
  return garbled
    ? yield* refuse("invalid", `The line "${garbled}" of ${file} is not UTF-8. Save it as UTF-8.`)
    : `${lines.join("\n")}\n`
})
