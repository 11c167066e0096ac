export * as Preparation from "./preparation.js"

import { Effect } from "effect"
import { z } from "zod"
import type { LifecycleError } from "../../error.js"
import type { Repository } from "../../git/repository.js"
import { Lease } from "../../store/lease.js"
import { Record } from "../../store/record.js"
import { Store } from "../../store/store.js"

// Whether a worktree is ready to be worked in. One with no file here is.

const Stored = z.object({
  owner: z.string(),
  /** Why it failed. Without this, it is still being prepared. */
  error: z.string().optional(),
  /** `setup` failed on a restore, so the next try begins with it. */
  setup: z.boolean().optional(),
})
const store = Store.files("worktrees/*/preparation.json", Stored)

export interface Info {
  readonly state: "preparing" | "ready" | "failed" | "untrusted"
  readonly error?: string
  readonly setup?: boolean | undefined
}

/** A worktree's state, as every server sees it. */
export function read(repository: Repository.Info, slug: string): Info {
  if (Record.store.peek(repository, slug)?.untrusted) return { state: "untrusted" }
  const stored = store.peek(repository, slug)
  if (!stored) return store.has(repository, slug) ? { state: "failed", error: CUT_SHORT } : { state: "ready" }
  const error = stored.error ?? (Lease.ended(repository, stored.owner) ? CUT_SHORT : undefined)
  return error ? { state: "failed", error, setup: stored.setup } : { state: "preparing", setup: stored.setup }
}

const CUT_SHORT = "The prepare command was cut short when OpenCode stopped."

/** Notes that this server is preparing a worktree, or with `error` that it has failed. */
export function write(
  repository: Repository.Info,
  slug: string,
  fields: Omit<z.infer<typeof Stored>, "owner">,
): Effect.Effect<void, LifecycleError> {
  return Effect.flatMap(Lease.owner(repository), (owner) =>
    Effect.andThen(store.dropDamaged(repository, slug), store.write(repository, slug, { owner, ...fields })),
  )
}

/** Notes that a worktree is ready. */
export function clear(repository: Repository.Info, slug: string): Effect.Effect<void, LifecycleError> {
  return Effect.andThen(store.dropDamaged(repository, slug), store.remove(repository, slug))
}

/** Waits until a worktree is no longer being prepared. */
export function ended(repository: Repository.Info, slug: string): Effect.Effect<Info> {
  return Effect.suspend(() => {
    const now = read(repository, slug)
    return now.state === "preparing" ? Effect.andThen(Effect.sleep(50), ended(repository, slug)) : Effect.succeed(now)
  })
}
