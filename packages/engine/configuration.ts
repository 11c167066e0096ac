export * as Configuration from "./configuration.js"

import { Effect } from "effect"
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser"
import { readFileSync, statSync } from "node:fs"
import path from "node:path"
import { type LifecycleError, messageOf, refuse } from "./error.js"
import { Options } from "./options.js"

// Options come from the plugin's entry in OpenCode's configuration, and from a file that a team can commit.

/** The file, from the root of the primary checkout. */
export const FILE = ".opencode/worktree-lifecycle.json"
const MAX_BYTES = 1024 * 1024

export type Source = "entry" | "file" | "default"

export type Info =
  | { readonly kind: "valid"; readonly options: Options.Info; readonly sources: Readonly<Record<string, Source>> }
  /** `isolate` says whether the person may have asked for that. */
  | { readonly kind: "invalid"; readonly message: string; readonly isolate: boolean }

/** Reads the options as they are now, so that an edit to the file counts at once. The entry's win, key by key. */
export function read(entry: unknown, primary: string): Info {
  const file = path.join(primary, FILE)
  let text: string | undefined
  const invalid = (why: string): Info => ({
    kind: "invalid",
    message: `Invalid worktree-lifecycle options (${why}). No worktree is created, reset or removed until the configuration is corrected.`,
    isolate: text === undefined || /isolate(?!\W*false)/i.test(JSON.stringify(entry) + text),
  })
  let inFile: unknown
  try {
    text = !distrust() && statSync(file, { throwIfNoEntry: false }) ? textOf(file) : ""
    inFile = json(text)
  } catch (error) {
    if (Object(error).code !== "ENOTDIR") return invalid(`in ${file}: ${messageOf(error)}`)
    text = ""
  }
  const own = Options.File.safeParse(inFile === undefined ? {} : inFile)
  if (!own.success) return invalid(`in ${file}: ${Options.describe(own.error)}`)
  const given = Options.Schema.safeParse(entry ?? {})
  if (!given.success) return invalid(Options.describe(given.error))

  const { $schema: _, ...team } = Object(inFile)
  const options = Options.Schema.parse({ ...team, ...Object(entry) })
  const source = (key: string): Source => (key in Object(entry) ? "entry" : key in team ? "file" : "default")
  return {
    kind: "valid",
    options,
    sources: Object.fromEntries(Object.keys(Options.Schema.shape).map((key) => [key, source(key)])),
  }
}

/** The variable that has turned projects' own configuration off, if one has. The file runs commands, as a plugin could. */
export function distrust(): string | undefined {
  return ["OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_CONFIG_PROJECT_DISABLE"].find((name) =>
    /^(1|true)$/i.test(process.env[name] ?? ""),
  )
}

/** The options, or a refusal. The plugin loads all the same, since a typo must not bring back removals that lose work. */
export function options(entry: unknown, primary: string): Effect.Effect<Options.Info, LifecycleError> {
  return Effect.suspend(() => {
    const found = read(entry, primary)
    return found.kind === "valid" ? Effect.succeed(found.options) : refuse("invalid", found.message)
  })
}

/** Logs what is wrong with the options, if anything is. */
export function report(found: Effect.Effect<Options.Info, LifecycleError>): Effect.Effect<void> {
  return Effect.catch(Effect.asVoid(found), (error) => Effect.logError(error.message))
}

/** The text of a configuration file. It throws, with the cause. */
export function textOf(file: string): string {
  const stats = statSync(file)
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error("it is not a file of at most 1 MiB")
  const text = new TextDecoder().decode(readFileSync(file))
  if (/[\0\ufffd]/.test(text)) throw new Error("it is not UTF-8 text; save it as UTF-8")
  return text
}

/** Parses JSON that may have comments and trailing commas. It throws, with the place. */
export function json(text: string): unknown {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [first] = errors
  if (!first) return value
  const line = text.slice(0, first.offset).split(/\r\n?|\n/).length
  const what = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase()
  const near = JSON.stringify(text.slice(first.offset, first.offset + Math.min(first.length, 40)))
  throw new Error(`line ${line}: ${what} at ${near}`.replace(/\u00a0/g, "<no-break space>"))
}
