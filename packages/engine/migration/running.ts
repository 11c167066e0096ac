export * as Running from "./running.js"

import { Effect } from "effect"
import { statSync } from "node:fs"
import { hostname } from "node:os"
import { attempt, type LifecycleError, refuse as no } from "../error.js"
import type { Repository } from "../git/repository.js"
import { Name } from "../name.js"
import { Processes } from "../process/processes.js"
import { FileLock } from "../store/file-lock.js"
import { Paths } from "../system/paths.js"
import { Old } from "./old.js"

/** A lock of 0.1.0 is a folder, which its holder touches twice a minute. */
const STALE_MILLIS = 60_000

/** Refuses while a server of an earlier release has a lock: it would lose track of its files in the middle of its work. */
export const refuse = Effect.fnUntraced(function* (
  repository: Repository.Info,
): Effect.fn.Return<void, LifecycleError> {
  const any = (folder: string): boolean =>
    Paths.list(Old.at(repository, folder)).some((name) =>
      name.includes("@")
        ? heldByFirst(repository, name)
        : !name.endsWith(".lock") && !FileLock.clear(repository, Old.at(repository, folder, name)),
    )
  if (yield* attempt(() => any("locks") || any("servers")))
    yield* no(
      "busy",
      `An OpenCode with an earlier release of this plugin is still running on ${repository.checkout}. ` +
        "Nothing was changed. Stop or restart it, and try again.",
    )
})

/** Beside each of its locks, 0.1.0 put a file `LOCK@MACHINE-PID-RUN`. */
function heldByFirst(repository: Repository.Info, name: string): boolean {
  const [lock, machine, pid] = name.split(/[@-]/)
  const touched = statSync(Old.at(repository, "locks", `${lock}.lock`), { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (Date.now() - touched > STALE_MILLIS) return false
  // A container gives each run the same process id.
  return machine !== Name.hash(hostname()).slice(0, 8) || (Number(pid) !== process.pid && Processes.alive(Number(pid)))
}
