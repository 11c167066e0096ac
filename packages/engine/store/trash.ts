export * as Trash from "./trash.js"

import { Effect } from "effect"
import { randomBytes } from "node:crypto"
import { mkdir } from "node:fs/promises"
import path from "node:path"
import { z } from "zod"
import { attempt } from "../error.js"
import { Repository } from "../git/repository.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Journal } from "./journal.js"
import { Lock } from "./lock.js"
import { Store } from "./store.js"
import { Trouble } from "./trouble.js"

// All that is put here has been shown to be disposable.

/** Release 0.1.0's notes of trash that lies beside its worktree, on another file system. */
const notes = Store.folder("trash", z.object({ directory: z.string() }))

/** Takes something away in one rename, so that no other program meets it half deleted. Returns where it is. */
export async function put(repository: Repository.Info, id: string, file: string): Promise<string> {
  const to = path.join(Repository.makeFolder(repository, "trash"), `${id}.${randomBytes(4).toString("hex")}`)
  await Transfer.renameHeld(file, to)
  return to
}

/** The same for a part of a worktree, which keeps its name there. `name` is in the form of `Bytes`. */
export async function putPart(repository: Repository.Info, id: string, root: string, name: string): Promise<void> {
  const to = path.join(Repository.makeFolder(repository, "trash"), id)
  await mkdir(Bytes.file(to, path.posix.dirname(name)), { recursive: true, mode: 0o700 })
  await Transfer.renameHeld(Bytes.file(root, name), Bytes.file(to, name), await Tree.stat(root, name))
}

/** Whether a removal by release 0.1.0 got as far as its rename. */
export function holds(repository: Repository.Info, id: string, directory: string): boolean {
  return Paths.exists(inside(repository, id)) || Paths.exists(beside(directory, id))
}

/** Deletes the trash of every operation that has ended. What cannot be deleted stays for the next time. */
export const empty = Effect.fn("Worktree.emptyTrash")(function* (repository: Repository.Info): Effect.fn.Return<void> {
  for (const name of Paths.list(path.join(repository.state, "trash"))) {
    const id = name.replace(/\.\w+$/, "")
    const file = inside(repository, name)
    if (!Journal.ID.safeParse(id).success || Journal.store.has(repository, id)) continue
    yield* Effect.gen(function* () {
      if ((yield* Lock.take(repository, `trash ${name}`)) === "inUse") return
      if (!name.endsWith(".json")) return yield* destroy(file)
      const note = yield* notes.read(repository, id)
      // Its disk is not mounted.
      if (!note || !(yield* attempt(() => Paths.exists(path.dirname(note.directory))))) return
      yield* destroy(beside(note.directory, id))
      yield* notes.remove(repository, id)
    }).pipe(
      Effect.scoped,
      Trouble.about(
        repository,
        file,
        `Could not delete the trash ${file}; it is tried again later, or delete it yourself`,
      ),
    )
  }
})

function inside(repository: Repository.Info, name: string): string {
  return path.join(repository.state, "trash", name)
}

function beside(directory: string, id: string): string {
  return path.join(path.dirname(directory), `.opencode-trash-${id}`)
}
