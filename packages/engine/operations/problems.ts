export * as Problems from "./problems.js"

import { Effect, Result } from "effect"
import { printable } from "../error.js"
import { Git } from "../git/git.js"
import { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { Evidence } from "../inventory/evidence.js"
import { Target } from "../inventory/target.js"
import { Migration } from "../migration/migration.js"
import { logged } from "../report.js"
import { Health } from "../snapshot/health.js"
import { Claims } from "../store/claims.js"
import { Janitor } from "../store/janitor.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import { Store } from "../store/store.js"
import { Paths } from "../system/paths.js"
import { CutShort } from "../work/cut-short.js"

/** All that was left as it is for want of certainty, and all that failed in the background. */
export const list = Effect.fn("Worktree.problems")(function* (): Host.Steps<string[]> {
  const found: string[] = []
  for (const repository of yield* Repository.all()) {
    found.push(
      ...(yield* Effect.match(Git.supported(repository.common), {
        onSuccess: () => [],
        onFailure: ({ message }) => [message],
      })),
    )
    const migrated = yield* Effect.result(Migration.run(repository))
    if (Result.isFailure(migrated)) return [...found, migrated.failure.message].map(printable)
    yield* Health.check(repository).pipe(logged("Could not check the snapshots"))
    yield* CutShort.recover(repository)
    found.push(
      ...Store.problems(repository),
      ...Health.problems(repository),
      ...journals(repository),
      ...CutShort.problems(repository),
      ...Janitor.problems(repository),
    )
  }
  for (const target of (yield* Target.scan()).filter((item) => item.listed || item.record)) {
    const state = Target.state(target)
    if (state === "live" || Claims.unsettled(target.repository).has(Paths.key(target.directory))) continue
    const evidence = state === "leftover" ? yield* Evidence.of(target) : undefined
    const left = (why: string): number => found.push(`${target.directory} is left as it is: ${why}.`)
    if (state === "orphan") left("it holds files, but git no longer knows it")
    if (state === "away")
      left("it is missing, but may be on a disk or in a container that is not here. A forced removal forgets it")
    if (evidence?.kind === "unsure") left(`it is missing, but ${evidence.why}`)
  }
  return found.map(printable)
})

/** The operations that were cut short and are not settled yet, and what rollbacks have kept for the person to look at. */
function journals(repository: Repository.Info): string[] {
  return (["pending", "operations"] as const).flatMap((which) =>
    Journal.ids(repository, which).flatMap((id) => {
      const key = { repository, id }
      const file = which === "pending" ? Journal.pendingFile(key) : Journal.folder(key, "journal")
      // In a shared repository, an operation's folder is closed to all but its user.
      if (Paths.closed(file) || (which === "operations" && Paths.exists(Journal.pendingFile(key)))) return []
      const read = Result.try(() => Journal.read(key))
      if (Result.isFailure(read)) return Store.unreadable(file, read.failure)
      const journal = read.success
      const stuck = journal && which === "pending" && !Lease.held(repository, "operation", id) && Paths.exists(file)
      return [
        ...(stuck
          ? [`The ${Journal.noun(journal)} of ${journal.directory} was cut short. The next operation settles it.`]
          : []),
        ...(journal ? Journal.unseen(journal) : []),
      ]
    }),
  )
}
