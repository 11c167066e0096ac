export * as Trash from "./trash.js"

import { Effect } from "effect"
import { randomBytes } from "node:crypto"
import path from "node:path"
import { Repository } from "../git/repository.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Bytes } from "../system/bytes.js"
import { Janitor } from "./janitor.js"
import { Journal } from "./journal.js"
import { Lease } from "./lease.js"

// All that is put here has been shown to be disposable. Each item is named for an operation, and stays while that runs.

/** A path in the trash that is free. */
export function place(repository: Repository.Info, id: string): string {
  return path.join(Repository.makeFolder(repository, "trash"), `${id}.${randomBytes(4).toString("hex")}`)
}

/** Takes something away in one rename, so that no other program meets it half deleted. Returns where it is. */
export async function put(repository: Repository.Info, id: string, root: string, name = ""): Promise<string> {
  const to = place(repository, id)
  await Transfer.renameHeld(name ? Bytes.file(root, name) : root, to, await Tree.stat(root, name))
  return to
}

/** Deletes the trash of every operation that has ended. What cannot be deleted stays for the next time. */
export const empty = Effect.fn("Worktree.emptyTrash")(function* (repository: Repository.Info): Effect.fn.Return<void> {
  for (const name of Paths.list(path.join(repository.state, "trash"))) {
    const id = name.replace(/\.\w+$/, "")
    const file = path.join(repository.state, "trash", name)
    if (!Journal.ID.safeParse(id).success || name.endsWith(".json") || Journal.unsettled({ repository, id })) continue
    yield* Effect.flatMap(Lease.take(repository, "turn", `trash ${name}`), (lease) =>
      lease ? destroy(file) : Effect.void,
    ).pipe(
      Effect.scoped,
      Janitor.watch(
        repository,
        file,
        `Could not delete the trash ${file}; it is tried again later, or delete it yourself`,
      ),
    )
  }
})
