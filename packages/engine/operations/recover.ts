export * as Recover from "./recover.js"

import { Effect, type Scope } from "effect"
import { rmSync } from "node:fs"
import { attempt, type LifecycleError } from "../error.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Migration } from "../migration/migration.js"
import { Runner } from "../process/runner.js"
import { explain, logged } from "../report.js"
import { Claims } from "../store/claims.js"
import { Janitor } from "../store/janitor.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import { Paths } from "../system/paths.js"
import { Settle } from "../transaction/settle.js"
import { CutShort } from "../work/cut-short.js"
import { helpers } from "./helpers.js"

/** Runs an operation on a host, after settling any that a crash cut short. */
export function before<A>(host: Host.Interface, operation: Host.Step<A>): Effect.Effect<A, LifecycleError> {
  const { environment } = host.caller
  return all().pipe(
    Effect.andThen(environment ? Effect.provideService(operation, Runner.Environment, environment) : operation),
    Effect.provideService(Host.Service, host),
    explain(),
  )
}

/** Rolls back or finishes every operation that nobody is running. */
const all = Effect.fnUntraced(function* (): Host.Steps {
  if ((yield* Host.Service).caller.hooks.length > 0) return
  for (const repository of yield* Repository.all()) {
    yield* Migration.run(repository)
    // A rollback may change the files that they are compared with.
    yield* CutShort.recover(repository)
    for (const id of Journal.ids(repository, "pending")) yield* settle({ repository, id })
  }
})

function settle(key: Journal.Key): Effect.Effect<void, never, Host.Service> {
  const steps = Effect.gen(function* (): Host.Steps<void, Scope.Scope> {
    const pending = (id: string): boolean => Paths.exists(Journal.pendingFile({ ...key, id }))
    if (!pending(key.id) || !(yield* Lease.take(key.repository, "operation", key.id)) || !pending(key.id)) return
    const journal = yield* attempt(() => Journal.read(key))
    // It was killed before its first line was whole, and so before its first step.
    if (!journal) return yield* attempt(() => rmSync(Journal.pendingFile(key)))
    yield* Effect.logInfo(`Settling the interrupted ${journal.kind} of ${journal.directory}`)
    for (const id of journal.children) yield* settle({ ...key, id })
    if (journal.children.some(pending)) return
    const own = Effect.provideService(Claims.Within, [journal.id])
    yield* own(Settle.rollBack(journal, helpers, "killed"))
    if (journal.committed) yield* own(Settle.finish(journal, helpers))
    yield* Janitor.soon(Settle.tidy(journal))
  })
  return steps.pipe(
    Effect.scoped,
    Effect.uninterruptible,
    logged(`Could not settle the interrupted operation ${key.id}`),
  )
}
