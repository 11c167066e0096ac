export * as Trash from "./trash.js"

import { Effect, Schedule } from "effect"
import { rename } from "node:fs/promises"
import path from "node:path"
import { z } from "zod"
import { attempt, type LifecycleError } from "../error.js"
import { Repository } from "../git/repository.js"
import { logged } from "../report.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Journal } from "./journal.js"
import { Lock } from "./lock.js"
import { Store } from "./store.js"

/** Notes of trash that had to stay beside its worktree, on another file system than the repository. */
export const notes = Store.folder("trash", z.object({ directory: z.string() }))

// What a directory that some program holds open gives on Windows.
const held = ["EBUSY", "EPERM", "EACCES"]

/** Takes a worktree away in one rename, and returns where it went. If that fails, it is whole and in place. */
export const take = Effect.fn("Worktree.trash")(function* (
  repository: Repository.Info,
  id: string,
  directory: string,
): Effect.fn.Return<string, LifecycleError> {
  yield* attempt(() => Repository.makeFolder(repository, "trash"))
  return yield* move(directory, inside(repository, id)).pipe(
    Effect.catchIf(
      (error) => error.code === "EXDEV",
      () => notes.write(repository, id, { directory }).pipe(Effect.andThen(move(directory, beside(directory, id)))),
    ),
  )
})

/** Clears one of git's entries. A rename leaves no half-deleted entry for another git to trip over. */
export function takeEntry(
  repository: Repository.Info,
  id: string,
  gitdir: string,
): Effect.Effect<string, LifecycleError> {
  return Effect.andThen(
    attempt(() => Repository.makeFolder(repository, "trash")),
    move(gitdir, inside(repository, `${id}.git`)),
  )
}

/** Whether an operation got as far as the rename. */
export function holds(repository: Repository.Info, id: string, directory: string): boolean {
  return Paths.exists(inside(repository, id)) || Paths.exists(beside(directory, id))
}

/** Deletes the trash of every operation that has ended. What cannot be deleted stays for the next time. */
export const empty = Effect.fn("Worktree.emptyTrash")(function* (repository: Repository.Info): Effect.fn.Return<void> {
  for (const name of Paths.list(path.join(repository.state, "trash"))) {
    const id = name.replace(/\.(git|json)$/, "")
    if (!Journal.ID.safeParse(id).success || Journal.store.has(repository, id)) continue
    yield* Effect.gen(function* () {
      if ((yield* Lock.take(repository, `trash ${name}`)) === "inUse") return
      if (!name.endsWith(".json")) return yield* destroy(inside(repository, name))
      const note = yield* notes.read(repository, id)
      // Its disk is not mounted.
      if (!note || !Paths.exists(path.dirname(note.directory))) return
      yield* destroy(beside(note.directory, id))
      yield* notes.remove(repository, id)
    }).pipe(Effect.scoped, logged(`Could not delete the trash ${inside(repository, name)}; it is tried again later`))
  }
})

function move(from: string, to: string): Effect.Effect<string, LifecycleError> {
  return attempt(() => rename(from, to)).pipe(
    Effect.retry({ while: (error) => held.includes(error.code ?? ""), times: 10, schedule: Schedule.spaced(100) }),
    Effect.as(to),
  )
}

function inside(repository: Repository.Info, name: string): string {
  return path.join(repository.state, "trash", name)
}

function beside(directory: string, id: string): string {
  return path.join(path.dirname(directory), `.opencode-trash-${id}`)
}
