export * as Base from "./base.js"

import { Effect } from "effect"
import { Refs } from "../../git/refs.js"
import { Remotes } from "../../git/remotes.js"
import type { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { explain } from "../../report.js"
import { fetch, fetchUnknown } from "../fetch.js"

/** Where a worktree starts. */
export interface Info extends Refs.Named {
  /** What the person should know of it. */
  readonly notes: readonly string[]
}

/** Resolves the starting ref. With the option `fetch`, a local branch gives way to its remote tip unless it is ahead. */
export const resolve = Effect.fnUntraced(function* (repository: Repository.Info, base: string): Host.Steps<Info> {
  const host = yield* Host.Service
  const { checkout } = repository
  if (!host.options.fetch) return { ...(yield* Refs.resolve(checkout, base)), notes: [] }
  const before = yield* Refs.named(checkout, base)
  const remote = yield* before ? Remotes.behind(checkout, before.ref ?? "") : Remotes.find(checkout, base)
  if (!before && !remote) yield* fetchUnknown(repository, base)
  const failure = remote && (yield* Effect.flip(fetch(repository, remote)).pipe(Effect.orElseSucceed(() => undefined)))
  const local = yield* Refs.resolve(checkout, base).pipe(
    explain((message) => (failure ? `${message} ${failure.message}` : message)),
  )
  if (failure) return { ...local, notes: [`It starts from ${base} as it is here, not fetched. ${failure.message}`] }
  const tip = remote && (yield* Refs.resolve(checkout, remote.tracking))
  const behind = tip && tip.commit !== local.commit && (yield* Refs.contains(checkout, tip.commit, local.commit))
  return { ...(behind ? tip : local), notes: [] }
})
