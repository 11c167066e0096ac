export * as Trouble from "./trouble.js"

import { Effect } from "effect"
import type { Repository } from "../git/repository.js"
import { explain } from "../report.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"

// Work in the background has no caller to fail, so `status` reports it. Each start tries that work again.

const failures = shared("trouble/v1", () => new Map<string, { readonly state: string; readonly message: string }>())

/** Logs and remembers the failure of some work on a path, until that work succeeds or the path has gone. */
export function about(repository: Repository.Info, file: string, what: string) {
  return <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<void, never, R> =>
    work.pipe(
      explain((message) => `${what}: ${message}`),
      Effect.map(() => void failures.delete(file)),
      Effect.catch(({ message }) => {
        failures.set(file, { state: repository.state, message })
        return Effect.logWarning(message)
      }),
    )
}

/** What is still wrong in a repository. */
export function all(repository: Repository.Info): string[] {
  return Array.from(failures).flatMap(([file, { state, message }]) =>
    state === repository.state && Paths.exists(file) ? message : [],
  )
}
