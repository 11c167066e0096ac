export * as Diverged from "./diverged.js"

import { Effect } from "effect"
import { type LifecycleError, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Log } from "../git/log.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"

// A branch and its copy on a remote, where each has commits that the other lacks.

/** What to do about it. A pull would bring back a commit that was amended away, perhaps for a secret. */
export const advice = Effect.fnUntraced(function* (
  { common }: Repository.Info,
  name: string,
  { tip, remote }: { readonly tip: string; readonly remote: string },
): Effect.fn.Return<string, LifecycleError> {
  const checkout = new Checkout(common)
  const former = (yield* Reflog.read(common, `refs/heads/${name}`)).map(({ commit }) => commit)
  const had = yield* Log.graph(checkout, former, [tip])
  const given = [...(yield* Log.graph(checkout, [remote], [tip])).keys()].filter((commit) => had.has(commit))
  if (given.length === 0) return `To get the commits of both, pull in ${name} first.`
  const listed = some(given.map((commit) => commit.slice(0, 12)).toReversed(), 10)
  return `A pull would bring back what was taken off ${name}: ${listed}. If that is to stay out, take it off the remote too. If not, pull in ${name}.`
})
