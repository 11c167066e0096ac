export * as Published from "./published.js"

import { Clock, Effect } from "effect"
import { z } from "zod"
import type { LifecycleError } from "../error.js"
import { Forge } from "../git/forge.js"
import type { Repository } from "../git/repository.js"
import { Record } from "../store/record.js"
import { Store } from "../store/store.js"
import { shared } from "../system/shared.js"

// What a worktree has pushed, and what was last heard of its pull request.

const FRESH_MILLIS = 60_000

const Pushed = z.object({
  remote: z.string(),
  branch: z.string(),
  /** The commits of its latest pushes. Each is noted first, as a push that is cut short may have arrived. */
  ours: z.array(Record.ObjectID),
  /** The last commit that was found there and that it had not pushed. */
  theirs: Record.ObjectID.optional(),
})
export type Pushed = z.infer<typeof Pushed>

export const pushes = Store.files("worktrees/*/pushed.json", Pushed)
const requests = Store.files("worktrees/*/request.json", z.object({ branch: z.string(), request: Forge.Found }))
const asked = shared("requests-asked/v1", () => new Map<string, number>())

export interface Key {
  readonly repository: Repository.Info
  readonly slug: string
}

/** The request of a worktree's branch, as it was last seen. */
export function request({ repository, slug }: Key, branch: string | null): Forge.Found | undefined {
  const known = requests.peek(repository, slug)
  return known?.branch === branch ? known.request : undefined
}

/** Whether its request was merged at a commit. The base need not show that, as a reviewer may have changed the squash. */
export function merged({ repository, slug }: Key, head: string): boolean {
  const { state, head: at } = requests.peek(repository, slug)?.request ?? {}
  return state === "merged" && at === head
}

/** Asks the forge again. */
export const refresh = Effect.fnUntraced(function* (
  { repository, slug }: Key,
  remote: string,
  branch: string,
): Effect.fn.Return<Forge.Found | undefined, LifecycleError> {
  asked.set(`${repository.state} ${slug}`, yield* Clock.currentTimeMillis)
  const forge = yield* Forge.of(repository.checkout, remote)
  const found = forge && (yield* Forge.find(forge, branch))
  // The worktree may have gone meanwhile.
  if (found && Record.store.has(repository, slug)) yield* requests.write(repository, slug, { branch, request: found })
  return found
})

/** Whether it is time to ask again. Saying yes counts as having asked. */
export function due({ repository, slug }: Key, now: number): boolean {
  const key = `${repository.state} ${slug}`
  if (now - (asked.get(key) ?? -Infinity) < FRESH_MILLIS) return false
  if (asked.size > 5000) asked.clear()
  asked.set(key, now)
  return true
}
