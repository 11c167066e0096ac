export * as Base from "./base.js"

import { Effect, Result } from "effect"
import { refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Refs } from "../../git/refs.js"
import { Remotes } from "../../git/remotes.js"
import type { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { explain } from "../../report.js"
import { fetch, fetchUnknown } from "../fetch.js"

/** Where a worktree starts. */
export interface Info extends Refs.Named {
  /** The remote, if it was named with the branch, as in `origin/main`. */
  readonly baseRemote: string | undefined
  /** What the person should know of it. */
  readonly notes: readonly string[]
}

/** Resolves the starting ref. With `fresh` it is fetched, and a local branch gives way to its remote tip unless it is ahead. */
export const resolve = Effect.fnUntraced(function* (
  repository: Repository.Info,
  base: string,
  fresh: boolean,
): Host.Steps<Info> {
  const { checkout } = repository
  const named = Effect.map(Refs.resolve(checkout, base), (found): Info => {
    const [, remote, branch] = found.ref?.match(/^refs\/remotes\/([^/]+)\/(.*)/) ?? []
    return { ...found, baseRemote: branch === base ? undefined : remote, notes: [] }
  })
  if (!fresh) return yield* named
  const before = yield* Refs.named(checkout, base)
  const remote = yield* before ? Remotes.behind(checkout, before.ref ?? "") : Remotes.find(checkout, base)
  if (!before && !remote) yield* fetchUnknown(repository, base)
  const failure = remote && (yield* Effect.flip(fetch(repository, remote)).pipe(Effect.orElseSucceed(() => undefined)))
  const local = yield* named.pipe(explain((message) => (failure ? `${message} ${failure.message}` : message)))
  if (failure)
    return { ...local, notes: [`It uses ${Refs.short(base)} as it is here, not fetched. ${failure.message}`] }
  const tip = remote && (yield* Refs.resolve(checkout, remote.tracking))
  const behind = tip && tip.commit !== local.commit && (yield* Refs.contains(checkout, tip.commit, local.commit))
  return { ...local, ...(behind && tip) }
})

/** What a branch that has to exist is called here. One that only a remote has is fetched. */
export const existing = Effect.fnUntraced(function* (
  repository: Repository.Info,
  name: string,
): Host.Steps<{ readonly branch: string; readonly taken: boolean }> {
  const { checkout } = repository
  yield* Branch.validate(repository, name)
  const local = yield* Branch.find(repository, name)
  if (local.commit) return { branch: local.name, taken: !!local.checkedOutAt }
  const known = yield* Remotes.find(checkout, name)
  const sources = known ? [known] : (yield* Remotes.list(checkout)).map((remote) => Remotes.branch(remote, name))
  for (const source of sources) yield* Effect.ignore(fetch(repository, source))
  const found = yield* Remotes.find(checkout, name)
  if (found?.commit)
    return {
      branch: `${found.remote}/${found.name}`,
      taken: !!(yield* Branch.find(repository, found.name)).checkedOutAt,
    }
  // A fetch fails alike for a missing branch and for a remote that does not answer.
  const { hookTimeout } = (yield* Host.Service).options
  const [silent] = (yield* Effect.forEach(sources, ({ remote }) =>
    Effect.result(Remotes.defaultOf(checkout, remote, Math.min(hookTimeout, 30))),
  )).filter(Result.isFailure)
  return yield* refuse(
    "invalid",
    `There is no branch ${name}, here or on a remote. Nothing was created. Check its spelling.${silent ? ` ${silent.failure.message}` : ""}`,
  )
})
