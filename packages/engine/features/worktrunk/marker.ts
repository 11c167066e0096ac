export * as Marker from "./marker.js"

import { Clock, Effect, Schedule } from "effect"
import { z } from "zod"
import type { LifecycleError } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import type { Repository } from "../../git/repository.js"
import { Name } from "../../name.js"
import { Lease } from "../../store/lease.js"
import { Store } from "../../store/store.js"

// worktrunk keeps a branch's marker in git config as {"marker": text, "set_at": seconds since 1970}.

/** The marks that worktrunk's own agent plugin uses. */
export const marks = { working: "🤖", waiting: "💬" } as const

/** The values that we may have left in a marker. Any other value there is the user's. */
const store = Store.files(
  "markers/*.json",
  z.object({ branch: z.string(), owner: z.string(), values: z.array(z.string()) }),
)

/** Sets a branch's marker, unless the user has set one. */
export const set = Effect.fnUntraced(
  function* (
    repository: Repository.Info,
    branch: string,
    mark: keyof typeof marks,
  ): Effect.fn.Return<void, LifecycleError> {
    const current = yield* config(repository, ["--get", key(branch)])
    const ours = yield* store.read(repository, Name.hash(branch))
    if (current !== undefined && !ours?.values.includes(current)) return
    const value = JSON.stringify({ marker: marks[mark], set_at: Math.floor((yield* Clock.currentTimeMillis) / 1000) })
    // Both are noted first, since a crash may come on either side of the write.
    yield* store.write(repository, Name.hash(branch), {
      branch,
      owner: yield* Lease.owner(repository),
      values: [value, ...(current ? [current] : [])],
    })
    yield* config(repository, [key(branch), value])
  },
  (effect, repository) => Lease.exclusive(repository, "markers")(effect),
)

/** Clears the markers that are still as we left them, and whose branch and server pass a test. */
export function clear(
  repository: Repository.Info,
  test: (marker: { readonly branch: string; readonly owner: string }) => boolean,
): Effect.Effect<void, LifecycleError> {
  const all = Effect.gen(function* () {
    for (const ours of (yield* store.all(repository)).filter(test)) {
      const current = yield* config(repository, ["--get", key(ours.branch)])
      if (current !== undefined && ours.values.includes(current))
        yield* config(repository, ["--unset-all", key(ours.branch)])
      yield* store.remove(repository, Name.hash(ours.branch))
    }
  })
  return Effect.suspend(() =>
    store.keys(repository).length > 0 ? Lease.exclusive(repository, "markers")(all) : Effect.void,
  )
}

function key(branch: string): string {
  return `worktrunk.state.${branch}.marker`
}

/** Git does not wait for another writer of its config file. */
function config(
  repository: Repository.Info,
  args: readonly string[],
): Effect.Effect<string | undefined, LifecycleError> {
  return new Checkout(repository.common)
    .ask(["config", "--local", ...args])
    .pipe(Effect.retry({ times: 10, schedule: Schedule.spaced(50) }))
}
