export * as Owner from "./owner.js"

import { Effect, Result, Schedule } from "effect"
import { randomBytes } from "node:crypto"
import { hostname } from "node:os"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Repository } from "../git/repository.js"
import { Name } from "../name.js"
import { Processes } from "../process/processes.js"
import { Paths } from "../system/paths.js"
import { shared } from "../system/shared.js"
import { FileLock } from "./file-lock.js"

// A server shows that it is alive by holding the lock on `servers/ID` until its process ends.

/** An id is read from stored files and becomes a file name, so nothing else may pass. */
const ID = /^[0-9a-f]{32}$/

/** This server's id, to compare with. One that is to be stored comes from `of`. */
export const self: string = shared("owner/v2", () => randomBytes(16).toString("hex"))

/** This server's id, once the other servers on a repository can see that it is alive. */
export const of = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<string, LifecycleError> {
  // A server that is tidying may get to the new file first.
  const held = yield* attempt(() => {
    const file = path.join(Repository.makeFolder(repository, "servers"), self)
    return FileLock.ours(file) || FileLock.take(repository, file) !== undefined
  }).pipe(Effect.repeat({ until: (held) => held, schedule: Schedule.spaced(15), times: 200 }))
  return held ? self : yield* refuse("busy", `Another process has locked ${fileOf(repository, self)}. Try again.`)
})

/** Whether a server has certainly ended. If so, its file is deleted. */
export function dead(repository: Repository.Info, id: string): boolean {
  if (!ID.test(id)) return oldDead(id)
  // A lock that cannot be tried, as on a read-only disk, shows nothing.
  return (
    id !== self &&
    Result.getOrElse(
      Result.try(() => FileLock.clear(repository, fileOf(repository, id))),
      () => false,
    )
  )
}

/** Deletes the files of servers that have ended. */
export function tidy(repository: Repository.Info): void {
  for (const id of Paths.list(path.join(repository.state, "servers"))) dead(repository, id)
}

function fileOf(repository: Repository.Info, id: string): string {
  return path.join(repository.state, "servers", id)
}

const machine = Name.hash(hostname()).slice(0, 8)
// 0.1.0 may have run in this process before an update.
const oldSelf = shared("owner/v1", () => `${machine}-${process.pid}-${randomBytes(4).toString("hex")}`)

/** 0.1.0 named a server by machine, process and run. One on another machine has never ended, as far as we can tell. */
function oldDead(id: string): boolean {
  const [where, pid] = id.split("-")
  if (id === oldSelf || where !== machine) return false
  // A container gives each run the same process id.
  return Number(pid) === process.pid || !Processes.alive(Number(pid))
}
