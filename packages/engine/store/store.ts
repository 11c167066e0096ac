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

/** The format that is written, and the latest that can be read. */
export const VERSION = 3

/** Small JSON files of one kind, by key. One that is damaged or newer is reported, reads as absent, and is never changed. */
export interface Files<A> {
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
  /** Deletes a file that is damaged, for a kind that can be made anew. One from a newer release is not damaged. */
  readonly dropDamaged: (repository: Repository.Info, key: string) => Effect.Effect<void, LifecycleError>
}

/** Reads a file, and gives undefined if it is missing. It throws if the file is unreadable. */
type Format<A> = (file: string) => A | undefined

const Versioned = z.object({ version: z.int().positive() })
const kinds = new Map<string, (repository: Repository.Info) => Result.Result<unknown, string>[]>()
const reported = new Set<string>()

/** Declares a kind of file, by its path in the plugin's state with a star for the key. */
export function files<A extends object>(pattern: string, schema: z.ZodType<A>): Files<A> {
  const format = whileUnchanged((file) => parse(file, schema))
  const [parent = "", ending = ""] = pattern.split("*")
  const file = (repository: Repository.Info, key: string): string => path.join(repository.state, parent, key + ending)
  const listed = (repository: Repository.Info): string[] =>
    Paths.list(path.join(repository.state, parent)).flatMap((item) =>
      ending.startsWith("/") ? item : item.endsWith(ending) ? item.slice(0, -ending.length) : [],
    )
  const keys = (repository: Repository.Info): string[] =>
    listed(repository).filter((key) => !Paths.closed(file(repository, key)) && Paths.exists(file(repository, key)))
  kinds.set(pattern, (repository) => keys(repository).map((key) => load(file(repository, key), format)))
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
        const results = listed(repository).flatMap((key) => {
          const result = load(file(repository, key), format)
          return Result.isFailure(result) && Paths.closed(file(repository, key)) ? [] : [result]
        })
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
          : attempt(() => {
              // What could not be read again must never replace what can.
              return save(repository, file(repository, key), { version: VERSION, ...schema.parse(value) }, how)
            })
      }),
    dropDamaged: (repository, key) =>
      attempt(() => {
        if (Result.isSuccess(load(file(repository, key), format))) return
        const found = Result.try(() => Versioned.parse(JSON.parse(Paths.read(file(repository, key)) ?? "")).version)
        if (Result.getOrElse(found, () => 0) <= VERSION) rmSync(file(repository, key), { force: true })
      }),
    remove: (repository, key) =>
      attempt(() => {
        if (Result.getOrUndefined(load(file(repository, key), format))) rmSync(file(repository, key), { force: true })
      }),
  }
}

/** What is wrong with each unreadable file in a repository. */
export function problems(repository: Repository.Info): string[] {
  return Array.from(kinds.values()).flatMap((all) =>
    all(repository).flatMap((found) => (Result.isFailure(found) ? found.failure : [])),
  )
}

/** What to say of a file that cannot be read. */
export function unreadable(file: string, error: unknown): string {
  return `${file} is unreadable and is left as it is: ${error instanceof z.ZodError ? Options.describe(error) : messageOf(error)}`
}

/** Throws for what a newer release has written. */
export function checkVersion(json: unknown): void {
  const { version } = Versioned.parse(json)
  if (version > VERSION) throw new Error(`it is in format ${version}, from a newer release; update the plugin`)
}

function report(problem: string): Effect.Effect<void> {
  if (reported.has(problem)) return Effect.void
  reported.add(problem)
  return Effect.logWarning(problem)
}

function parse<A>(file: string, schema: z.ZodType<A>): A | undefined {
  const text = Paths.read(file)
  if (text === undefined) return undefined
  const json: unknown = JSON.parse(text)
  checkVersion(json)
  return schema.parse(json)
}

function load<A>(file: string, format: Format<A>): Result.Result<A | undefined, string> {
  return Result.try({
    try: () => format(file),
    catch: (error) => unreadable(file, error),
  })
}

async function save(repository: Repository.Info, file: string, value: object, how?: "synced"): Promise<void> {
  const temporary = `${file}.${randomUUID()}.tmp`
  Repository.makeFolder(repository, path.relative(repository.state, path.dirname(file)))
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
