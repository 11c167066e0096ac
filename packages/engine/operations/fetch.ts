import { Effect } from "effect"
import { Remotes } from "../git/remotes.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Lease } from "../store/lease.js"

/** Fetches a remote branch within the option `hookTimeout`. Two fetches of one ref would collide, so they take turns. */
export function fetch(repository: Repository.Info, branch: Remotes.Branch, seconds = Infinity): Host.Step {
  return Host.Service.use((host) =>
    Remotes.fetch(repository.checkout, branch, Math.min(seconds, host.options.hookTimeout)).pipe(
      Lease.exclusive(repository, "fetch"),
    ),
  )
}

/** Asks every remote for a branch that none is known to have. */
export const fetchUnknown = Effect.fnUntraced(function* (repository: Repository.Info, name: string): Host.Steps {
  for (const remote of yield* Remotes.list(repository.checkout))
    yield* Effect.ignore(fetch(repository, Remotes.branch(remote, name)))
})
