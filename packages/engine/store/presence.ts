export * as Presence from "./presence.js"

import { Effect, type Scope } from "effect"
import { randomUUID } from "node:crypto"
import { z } from "zod"
import type { LifecycleError } from "../error.js"
import { Repository } from "../git/repository.js"
import { logged } from "../report.js"
import { Owner } from "./owner.js"
import { Store } from "./store.js"

// A server cannot see another server's sessions, so each notes which worktrees it has loaded.

const store = Store.folder("presence", z.object({ directory: z.string(), owner: z.string() }))

/** Notes, until the scope closes, that this server has a worktree loaded. Loading the primary checkout tidies. */
export function announce(checkout: string, primary: string): Effect.Effect<void, never, Scope.Scope> {
  return Effect.gen(function* () {
    const repository = Repository.find(checkout)
    if (!repository) return
    if (checkout === primary) return yield* sweep(repository)
    const key = randomUUID()
    yield* store.write(repository, key, { directory: checkout, owner: yield* Owner.of(repository) })
    yield* Effect.addFinalizer(() => Effect.ignore(store.remove(repository, key)))
  }).pipe(logged("Could not note that this worktree is loaded"))
}

/** The worktrees that other servers have loaded. */
export function elsewhere(repository: Repository.Info): Effect.Effect<string[]> {
  return Effect.map(store.all(repository), (notes) =>
    notes.flatMap((note) => (note.owner === Owner.self || Owner.dead(repository, note.owner) ? [] : note.directory)),
  )
}

/** Deletes the notes of servers that were killed. */
const sweep = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<void, LifecycleError> {
  for (const key of store.keys(repository)) {
    const note = yield* store.read(repository, key)
    if (note && Owner.dead(repository, note.owner)) yield* store.remove(repository, key)
  }
})
