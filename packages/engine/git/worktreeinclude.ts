export * as WorktreeInclude from "./worktreeinclude.js"

import { Effect } from "effect"
import ignore, { type Ignore } from "ignore"
import { readFile, stat } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Paths } from "../system/paths.js"

const FILE = ".worktreeinclude"
const MAX_BYTES = 1024 * 1024

/** What some patterns say of a path. A folder's ends in a slash. */
export interface Matcher {
  readonly matches: (name: string) => boolean
  /** Whether the last pattern that matches is one with `!`. */
  readonly spares: (name: string) => boolean
  /** Whether a pattern leads through this folder by its name, as `node_modules/lib/.env` does. */
  readonly leadsThrough: (folder: string) => boolean
}

/** A checkout's `.worktreeinclude` in gitignore syntax, with what people type for a path (`./.env`, `config\local`, indents) put right. */
export const patterns = Effect.fnUntraced(function* (source: string): Effect.fn.Return<string[], LifecycleError> {
  const file = path.join(source, FILE)
  if (!Paths.exists(file)) return []
  const no = (why: string): Effect.Effect<never, LifecycleError> => refuse("invalid", why)
  if ((yield* attempt(() => stat(file))).size > MAX_BYTES) return yield* no(`${file} is larger than 1 MiB. Shorten it.`)
  const text = yield* attempt(() => readFile(file).then((bytes) => new Blob([bytes]).text()))
  if (text.includes("\0")) return yield* no(`${file} is not UTF-8 text. Save it as UTF-8.`)
  const lines = text
    .split(/[\r\n]+/)
    .map((line) =>
      line
        .replace(/^\s+|(?<!\\)\s+$/g, "")
        .replace(/\\(?=[\p{L}\p{N}._]|$)/gu, "/")
        .replace(/^(!?)\.\//, "$1/"),
    )
    .filter((line) => line !== "" && !line.startsWith("#"))
  const garbled = lines.find((line) => line.includes("\ufffd"))
  return garbled ? yield* no(`The line "${garbled}" of ${file} is not UTF-8. Save it as UTF-8.`) : lines
})

/** Compiles patterns in gitignore syntax. */
export function matcher(lines: readonly string[]): Matcher {
  const all = compile(lines)
  const through = lines
    .filter((line) => !line.startsWith("!"))
    .flatMap((line) => {
      const parts = line.split("/").filter(Boolean)
      return parts.slice(0, -1).flatMap((part, at) => {
        const way = `/${parts.slice(0, at + 1).join("/")}/`
        return /^\*+$/.test(part) ? [] : { way: compile([way]), last: compile([`/${part}`]) }
      })
    })
  return {
    matches: (name) => all.ignores(name.normalize()),
    spares: (name) => all.test(name.normalize()).unignored,
    leadsThrough: (folder) =>
      through.some(({ way, last }) => way.ignores(folder) && last.ignores(path.posix.basename(folder))),
  }
}

function compile(lines: readonly string[]): Ignore {
  return ignore({
    ignorecase: process.platform === "win32" || process.platform === "darwin",
    allowRelativePaths: true,
  }).add(lines.map((line) => line.normalize()))
}
