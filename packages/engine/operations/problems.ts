export * as Problems from "./problems.js"

import { Effect } from "effect"
import { printable } from "../error.js"
import { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { Evidence } from "../inventory/evidence.js"
import { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Health } from "../snapshot/health.js"
import { Store } from "../store/store.js"
import { Trouble } from "../store/trouble.js"
import { Paths } from "../system/paths.js"

/** All that was left as it is for want of certainty, and all that failed in the background. */
export const list = Effect.fn("Worktree.problems")(function* (): Host.Steps<string[]> {
  const found: string[] = []
  for (const repository of yield* Repository.all()) {
    yield* Health.check(repository).pipe(logged("Could not check the snapshots"))
    found.push(...Store.problems(repository), ...Health.problems(repository), ...Trouble.all(repository))
  }
  for (const target of (yield* Target.scan()).filter((item) => item.listed || item.record)) {
    const state = Target.state(target)
    if (state === "live" || (yield* Target.busy(target.repository)).has(Paths.key(target.directory))) continue
    const evidence = state === "leftover" ? yield* Evidence.of(target) : undefined
    const left = (why: string): number => found.push(`${target.directory} is left as it is: ${why}.`)
    if (state === "orphan") left("it holds files, but git no longer knows it")
    if (state === "away")
      left("it is missing, but may be on a disk or in a container that is not here. A forced removal forgets it")
    if (evidence?.kind === "unsure") left(`it is missing, but ${evidence.why}`)
  }
  return found.map(printable)
})
