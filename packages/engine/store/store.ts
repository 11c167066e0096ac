export * as Store from "./store.js"

import { Effect, Result } from "effect"
import { randomUUID } from "node:crypto"
import { renameSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { z } from "zod"
import { attempt, type LifecycleError, messageOf, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Options } from "../options.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { whileUnchanged } from "../system/unchanged.js"

/** The format of a stored file, unless its folder has a later one. */
const VERSION = 1

/** A folder of small JSON files. One that is damaged or newer is reported, reads as absent, and is never changed. */
export interface Folder<A> {
  /** The keys of its files, unreadable ones included. */
  readonly keys: (repository: Repository.Info) => string[]
  readonly file: (repository: Repository.Info, key: string) => string
  readonly has: (repository: Repository.Info, key: string) => boolean
  readonly read: (repository: Repository.Info, key: string) => Effect.Effect<A | undefined>
  /** Reads without a report. */
  readonly peek: (repository: Repository.Info, key: string) => A | undefined
  readonly all: (repository: Repository.Info) => Effect.Effect<A[]>
  /** Replaces a file in one rename. Refuses to replace one that is unreadable. `synced` waits for the disk. */
  readonly write: (
    repository: Repository.Info,
    key: string,
    value: A,
    how?: "synced",
  ) => Effect.Effect<void, LifecycleError>
  readonly remove: (repository: Repository.Info, key: string) => Effect.Effect<void, LifecycleError>
  /** Deletes a file that is damaged, for a folder whose files can be made anew. One from a newer release is not damaged. */
  readonly dropDamaged: (repository: Repository.Info, key: string) => Effect.Effect<void, LifecycleError>
}

/** Reads a file, and gives undefined if it is missing. It throws if the file is unreadable. */
type Format<A> = (file: string) => A | undefined

const Versioned = z.object({ version: z.int().positive() })
const formats = new Map<string, Format<unknown>>()
const reported = new Set<string>()

/** Declares a folder of the plugin's state. `version` is the latest format that can be read, and the one that is written. */
export function folder<A extends object>(name: string, schema: z.ZodType<A>, version = VERSION): Folder<A> {
  const format = whileUnchanged((file) => parse(file, schema, version))
  formats.set(name, format)
  const file = (repository: Repository.Info, key: string): string => path.join(repository.state, name, `${key}.json`)
  const keys = (repository: Repository.Info): string[] =>
    Paths.list(path.join(repository.state, name)).flatMap((item) => (item.endsWith(".json") ? item.slice(0, -5) : []))
  const read = (repository: Repository.Info, key: string): Effect.Effect<A | undefined> =>
    Effect.suspend(() => {
      const result = load(file(repository, key), format)
      return Result.isSuccess(result) ? Effect.succeed(result.success) : Effect.as(report(result.failure), undefined)
    })
  return {
    keys,
    file,
    read,
    peek: (repository, key) => Result.getOrUndefined(load(file(repository, key), format)),
    has: (repository, key) => Paths.exists(file(repository, key)),
    all: (repository) =>
      Effect.suspend(() => {
        const results = keys(repository).map((key) => load(file(repository, key), format))
        const values = results.flatMap((result) => Result.getOrUndefined(result) ?? [])
        return Effect.as(
          Effect.forEach(results.filter(Result.isFailure), ({ failure }) => report(failure)),
          values,
        )
      }),
    write: (repository, key, value, how) =>
      Effect.suspend(() => {
        const current = load(file(repository, key), format)
        return Result.isFailure(current)
          ? refuse("storage", current.failure)
          : attempt(() => save(repository, file(repository, key), { version, ...value }, how))
      }),
    dropDamaged: (repository, key) =>
      attempt(() => {
        if (Result.isSuccess(load(file(repository, key), format))) return
        const found = Result.try(() => Versioned.parse(JSON.parse(Paths.read(file(repository, key)) ?? "")).version)
        if (Result.getOrElse(found, () => 0) <= version) rmSync(file(repository, key), { force: true })
      }),
    remove: (repository, key) =>
      attempt(() => {
        if (Result.getOrUndefined(load(file(repository, key), format))) rmSync(file(repository, key), { force: true })
      }),
  }
}

/** What is wrong with each unreadable file in a repository. */
export function problems(repository: Repository.Info): string[] {
  return Array.from(formats).flatMap(([name, format]) =>
    Paths.list(path.join(repository.state, name)).flatMap((item) => {
      const result = item.endsWith(".json") ? load(path.join(repository.state, name, item), format) : undefined
      return result && Result.isFailure(result) ? result.failure : []
    }),
  )
}

function report(problem: string): Effect.Effect<void> {
  if (reported.has(problem)) return Effect.void
  reported.add(problem)
  return Effect.logWarning(problem)
}

function parse<A>(file: string, schema: z.ZodType<A>, latest: number): A | undefined {
  const text = Paths.read(file)
  if (text === undefined) return undefined
  const json: unknown = JSON.parse(text)
  const { version } = Versioned.parse(json)
  if (version > latest) throw new Error(`it is in format ${version}, from a newer release; update the plugin`)
  return schema.parse(json)
}

function load<A>(file: string, format: Format<A>): Result.Result<A | undefined, string> {
  return Result.try({
    try: () => format(file),
    catch: (error) =>
      `${file} is unreadable and is left as it is: ${error instanceof z.ZodError ? Options.describe(error) : messageOf(error)}`,
  })
}

async function save(repository: Repository.Info, file: string, value: object, how?: "synced"): Promise<void> {
  const temporary = `${file}.${randomUUID()}.tmp`
  Repository.makeFolder(repository, path.basename(path.dirname(file)))
  try {
    writeFileSync(temporary, `${JSON.stringify(value, undefined, 2)}\n`)
    Repository.share(repository, temporary)
    if (how) await Tree.sync(temporary)
    renameSync(temporary, file)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw error
  }
  if (how) await Tree.sync(path.dirname(file))
}
