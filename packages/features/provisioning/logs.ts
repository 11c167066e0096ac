export * as Logs from "./logs.js"

import { Effect, Result } from "effect"
import { appendFileSync, lstatSync, rmSync } from "node:fs"
import path from "node:path"
import { Repository } from "../../core/git/repository.js"
import { Record } from "../../core/state/record.js"
import { Paths } from "../../core/system/paths.js"

// A log outlives its worktree, since the message of a failed create points to it.
const KEEP_MILLIS = 7 * 24 * 3_600_000
const KEEP_COUNT = 20

/** Makes a worktree's log if need be, and returns its path. Undefined if it cannot be made, as on a full disk. */
export function file(repository: Repository.Info, slug: string): string | undefined {
  tidy(repository)
  return Result.getOrUndefined(
    Result.try(() => {
      const log = path.join(Repository.makeFolder(repository, "logs"), `${slug}.log`)
      // Commands can print secrets.
      appendFileSync(log, "", { mode: 0o600 })
      Repository.share(repository, log)
      return log
    }),
  )
}

/** The same for the worktree in a directory, if it has a record. */
export const at = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<string | undefined> {
  const repository = Repository.find(directory)
  const records = repository ? yield* Record.store.all(repository) : []
  const record = records.find((item) => Paths.same(item.directory, directory))
  return repository && record && file(repository, record.slug)
})

/** Deletes the logs of worktrees that are gone, but for the latest few of the last week. */
export function tidy(repository: Repository.Info): void {
  const folder = path.join(repository.state, "logs")
  Result.try(() =>
    Paths.list(folder)
      .filter((name) => name.endsWith(".log") && !Record.store.has(repository, name.slice(0, -4)))
      .map((name) => ({ name, age: Date.now() - lstatSync(path.join(folder, name)).mtimeMs }))
      .toSorted((left, right) => left.age - right.age)
      .filter(({ age }, index) => index >= KEEP_COUNT || age > KEEP_MILLIS)
      .forEach(({ name }) => rmSync(path.join(folder, name), { force: true })),
  )
}
