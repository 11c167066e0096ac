import { Remotes } from "../git/remotes.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Lock } from "../state/lock.js"

/** Fetches a remote branch within the option `hookTimeout`. Two fetches of one ref would collide, so they take turns. */
export function fetch(repository: Repository.Info, branch: Remotes.Branch): Host.Step {
  return Host.Service.use((host) =>
    Remotes.fetch(repository.checkout, branch, host.options.hookTimeout).pipe(Lock.exclusive(repository, "fetch")),
  )
}
