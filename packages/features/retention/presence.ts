export * as Presence from "./presence.js"

import { Effect, type Scope } from "effect"
import { randomUUID } from "node:crypto"
import { z } from "zod"
import type { LifecycleError } from "../../core/error.js"
import { Repository } from "../../core/git/repository.js"
import { logged } from "../../core/report.js"
import { Owner } from "../../core/state/owner.js"
import { Store } from "../../core/state/store.js"
import type { Instance } from "../instance.js"

// A server cannot see another server's sessions, so each notes which worktrees it has loaded.

const store = Store.folder("presence", z.object({ directory: z.string(), owner: z.string() }))

/** Notes, until the scope closes, that this server has a worktree loaded. */
export function announce(instance: Instance): Effect.Effect<void, never, Scope.Scope> {
  return Effect.gen(function* () {
    const repository = Repository.find(instance.checkout)
    if (!repository) return
    if (instance.checkout === instance.primary) return yield* sweep(repository)
    const key = randomUUID()
    yield* store.write(repository, key, { directory: instance.checkout, owner: Owner.self })
    yield* Effect.addFinalizer(() => Effect.ignore(store.remove(repository, key)))
  }).pipe(logged("Could not note that this worktree is loaded"))
}

/** The worktrees that other servers have loaded. */
export function elsewhere(repository: Repository.Info): Effect.Effect<string[]> {
  return Effect.map(store.all(repository), (notes) =>
    notes.flatMap((note) => (note.owner === Owner.self || Owner.dead(note.owner) ? [] : note.directory)),
  )
}

/** Deletes the notes of servers that were killed. */
const sweep = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<void, LifecycleError> {
  for (const key of store.keys(repository)) {
    const note = yield* store.read(repository, key)
    if (note && Owner.dead(note.owner)) yield* store.remove(repository, key)
  }
})
