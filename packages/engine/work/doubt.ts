export * as Doubt from "./doubt.js"

import { Effect } from "effect"
import type { LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import type { Repository } from "../git/repository.js"
import { Status } from "../git/status.js"
import { Changes } from "../inventory/changes.js"
import type { Kept } from "../store/kept.js"
import { Record } from "../store/record.js"
import { Review } from "./review.js"

// What a command has written cannot be told from what a person saved meanwhile, so it needs a look before it lands.

export type Run = Pick<Kept.Info, "directory" | "slug" | "command" | "known" | "made">

/** Marks what has changed since a command began, apart from what is on record as `setup`'s. */
export const after = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { directory, slug, command, known, made }: Run,
): Effect.fn.Return<void, LifecycleError> {
  const checkout = Checkout.at(directory)
  if (!checkout || !Record.store.has(repository, slug)) return
  const bySetup = yield* Changes.bySetup(repository, slug, directory)
  // An agent works on while `prepare` runs.
  const now = command === "prepare" ? Status.blank() : yield* Status.read(checkout, "work")
  const fresh = new Set(Status.changed(now)).difference(new Set(known))
  yield* Review.mark(repository, slug, checkout, [...fresh.union(new Set(made)).difference(bySetup)], command)
})
