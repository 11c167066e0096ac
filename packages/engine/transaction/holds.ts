export * as Holds from "./holds.js"

import { Effect, type Scope } from "effect"
import { linkSync, rmSync, writeFileSync } from "node:fs"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Processes } from "../process/processes.js"
import { logged } from "../report.js"
import type { Journal } from "../store/journal.js"
import { Trash } from "../store/trash.js"
import { Paths } from "../system/paths.js"

// Git's lock files: those that we take, and those that a git of ours leaves behind when it is killed.

/** Makes a lock file, which goes when the scope closes. */
export const take = Effect.fnUntraced(function* (
  key: Journal.Key,
  file: string,
  text: string,
): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  yield* free([file])
  yield* attempt(() => {
    // A link gives it its text in the same step as its name. Not every file system has links.
    const draft = Trash.place(key.repository, key.id)
    writeFileSync(draft, text)
    try {
      linkSync(draft, file)
    } catch {
      writeFileSync(file, text, { flag: "wx" })
    }
  })
  yield* Effect.addFinalizer(() => attempt(() => release(file, text)).pipe(logged(`Could not delete ${file}`)))
})

/** Deletes a lock file if it is still ours. */
export function release(file: string, text: string): void {
  if (Paths.read(file) === text) rmSync(file, { force: true })
}

/** Refuses if one of git's locks is taken, and stays so for a second. */
export const free = Effect.fnUntraced(function* (files: readonly string[]): Effect.fn.Return<void, LifecycleError> {
  const [taken] = yield* lasting(files, 1000)
  if (taken) yield* refuse("busy", `Git is at work there. If it is not, delete ${taken} and try again.`)
})

/** Deletes locks that were free when a step began, unless a git that could have taken them since is running. */
export const clearStale = Effect.fnUntraced(function* (
  files: readonly string[],
  directories: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  const stale = yield* lasting(files, 300)
  if (stale.length === 0) return
  const running = (yield* Effect.forEach(directories, Processes.inside)).flat()
  if (running.some(({ name }) => /^git(\.exe)?$/.test(name))) return yield* free(stale)
  for (const file of stale) yield* attempt(() => rmSync(file, { force: true }))
})

function lasting(files: readonly string[], millis: number): Effect.Effect<string[]> {
  return Effect.suspend(() => {
    const taken = files.filter(Paths.exists)
    return taken.length === 0 || millis <= 0 ? Effect.succeed(taken) : Effect.delay(lasting(taken, millis - 25), 25)
  })
}
