export * as Guard from "./guard.js"

import { Effect } from "effect"
import type { Reason } from "../../schema/reason.js"
import { LifecycleError, refuse, some } from "../error.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Target } from "../inventory/target.js"
import { Presence } from "../store/presence.js"
import { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"

export interface Request {
  readonly operation: "remove" | "reset"
  readonly force: boolean
  /** Uncommitted changes go into the snapshot, and are no reason to refuse. */
  readonly saveChanges: boolean
}

/**
 * Decides whether a removal or reset may go ahead. It changes nothing, and reads git's entry afresh each time.
 * Returns the worktree's changes, if it had to read them.
 */
export const check = Effect.fn("Worktree.guard")(function* (
  directory: string,
  request: Request,
): Host.Steps<Changes.Info | undefined> {
  const host = yield* Host.Service
  const rows = yield* host.inventory.list
  const target = yield* Target.find(directory, rows)
  const no = (why: string, advice: string): string =>
    `Cannot ${request.operation} ${directory}: ${why}. Nothing was changed. ${advice}`
  const needsForce = (reason: Reason, why: string, effect: string): LifecycleError =>
    new LifecycleError({ reason, message: no(why, `With force, ${effect}.`), forceRequired: true })
  if (!target) return yield* refuse("unknown", no("it is no longer a worktree of this project", "Refresh the list."))

  const state = Target.state(target)
  const lock = target.entry?.locked
  if (state === "orphan")
    return yield* refuse(
      "unknown",
      no(
        "it holds files, but git no longer knows it as a worktree",
        "Run `git worktree repair` if it should be one, or move the files away.",
      ),
    )
  if (request.operation === "reset" && (state !== "live" || !target.entry))
    return yield* refuse("unknown", no("it is not a linked git checkout", "Remove it and create a new worktree."))
  if (request.operation === "remove" && lock !== undefined)
    return yield* refuse("locked", no(`it is locked${lock && ` (${lock})`}`, "Run `git worktree unlock` on it first."))
  if (state === "away" && !request.force)
    return yield* needsForce(
      "missing",
      "it is missing and its parent is not the folder it was, as on a disk that is not mounted",
      "it is forgotten",
    )

  const inner = (yield* Target.inside(directory, rows)).find((other) => Paths.list(other).length > 0)
  if (inner) return yield* refuse("nested", no(`the worktree ${inner} is inside it`, "Remove or move that one first."))
  if (state !== "live") return undefined

  const sessions = yield* running(target.repository, directory)
  const caller = host.caller.directory
  if (request.operation === "remove" && sessions.length > 0 && caller && Paths.leadsInto(directory, caller))
    return yield* refuse(
      "session",
      no(
        "a session cannot remove its own worktree, the one it is running in",
        "Move the session to another checkout first, or remove the worktree from outside.",
      ),
    )
  if (request.force) return undefined
  const read = target.entry && !request.saveChanges ? yield* Changes.read(target) : undefined
  const changes = read?.paths ?? []
  const obstacles = [
    ...(sessions.length > 0 ? [[`a session is running in it (${some(sessions)})`, "the session is interrupted"]] : []),
    ...(changes.length > 0
      ? [[`it has uncommitted changes (${some(changes)})`, "the changes are saved in a snapshot"]]
      : []),
  ]
  if (obstacles.length > 0)
    return yield* needsForce(
      sessions.length > 0 ? "session" : "dirty",
      obstacles.map(([why]) => why).join(", and "),
      obstacles.map(([, effect]) => effect).join(" and "),
    )
  return read
})

/** Refuses while a session is running in a checkout. One in a worktree that lies inside it does not count. */
export const idle = Effect.fnUntraced(function* (repository: Repository.Info, directory: string): Host.Steps {
  const all = yield* running(repository, directory)
  const inner = all.length > 0 ? yield* Target.inside(directory) : []
  const theirs = (yield* Effect.forEach(inner, (other) => running(repository, other))).flat()
  const own = all.filter((id) => !theirs.includes(id))
  if (own.length > 0)
    return yield* refuse(
      "session",
      `A session is running in ${directory} (${some(own)}). Wait for it, or interrupt it.`,
    )
})

/** The sessions that are running at or under a directory, on any server. */
const running = Effect.fnUntraced(function* (repository: Repository.Info, directory: string): Host.Steps<string[]> {
  // A subagent's work is on its way there.
  const lent = (yield* Record.store.all(repository)).filter(
    (record) => record.subagent && Paths.same(record.source, directory),
  )
  const places = [directory, ...lent.map((record) => record.directory)]
  const elsewhere = Presence.elsewhere(repository, "session").filter((said) =>
    places.some((place) => Paths.contains(place, said.directory)),
  )
  return [
    ...(yield* Effect.forEach(places, (yield* Host.Service).sessions.running)).flat(),
    ...elsewhere.flatMap(({ session }) => session ?? []),
  ]
})
