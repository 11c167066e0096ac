export * as Remote from "./remote.js"

import { Clock, Effect, Semaphore } from "effect"
import { type LifecycleError, messageOf } from "../error.js"
import { Git } from "../git/git.js"
import type { Repository } from "../git/repository.js"
import type { Host } from "../host.js"
import { Merged } from "../inventory/merged.js"
import { Published } from "../inventory/published.js"
import type { Target } from "../inventory/target.js"
import { shared } from "../system/shared.js"
import type { Record } from "../store/record.js"
import { fetch } from "./fetch.js"

// Keeps what is known of the remotes up to date.

/** Somebody who is offline should not wait long for what works without the remote too. */
const SECONDS = 30
const background = shared("remote-turns/v1", () => Semaphore.makeUnsafe(2))

/** The remotes that had a branch of some name when they were last fetched or pushed to. */
export type Branches = (name: string) => readonly { readonly remote: string; readonly commit: string }[]

export const branches = Effect.fnUntraced(function* ({
  checkout,
}: Repository.Info): Effect.fn.Return<Branches, LifecycleError> {
  const listed = yield* Git.run(checkout, [
    "for-each-ref",
    "--format=%(objectname) %(refname:lstrip=2)",
    "refs/remotes",
  ])
  const all = Array.from(listed.matchAll(/^(\w+) ([^/\n]+)\/(.+)$/gm), ([, commit = "", remote = "", name]) => ({
    commit,
    remote,
    name,
  }))
  const byName = Map.groupBy(all, ({ name }) => name)
  return (name) => byName.get(name) ?? []
})

/** Fetches some worktrees' bases, and asks about their pull requests. Returns what could not be fetched. */
export const refresh = Effect.fnUntraced(function* (targets: readonly Target.Info[]): Host.Steps<string[]> {
  const notes = new Set<string>()
  for (const [repository, group] of Map.groupBy(targets, (target) => target.repository)) {
    const bases = new Map<string, readonly [string, Record.Info | undefined]>()
    for (const [name, alike] of Map.groupBy(group, ({ record }) => record?.baseBranch)) {
      const successor = yield* Merged.successor(repository, name)
      for (const { record } of alike) {
        const base = successor(record?.created)
        if (base) bases.set(`${record?.baseRemote} ${base}`, [base, record])
      }
    }
    for (const [base, record] of bases.values()) {
      const from = yield* Merged.upstream(repository, base, record)
      if (from)
        yield* Effect.catch(fetch(repository, from, SECONDS), (error) => Effect.sync(() => notes.add(messageOf(error))))
    }
    const known = yield* branches(repository)
    const ask = (target: Target.Info): Effect.Effect<void> => {
      const branch = target.record?.branch
      const remote = branch && (known(branch)[0] ?? Published.pushes.peek(repository, target.slug))?.remote
      return branch && remote ? Effect.ignore(Published.refresh(target, remote, branch)) : Effect.void
    }
    if (notes.size === 0) yield* Effect.forEach(group, ask, { concurrency: 4 })
  }
  return [...notes]
})

/** Asks about one pull request in the background, at most once a minute. */
export const refreshSoon = Effect.fnUntraced(function* (
  target: Target.Info,
  remote: string,
  branch: string,
): Effect.fn.Return<void> {
  if (Published.request(target, branch)?.state === "merged" || !Published.due(target, yield* Clock.currentTimeMillis))
    return
  yield* Effect.forkDetach(Effect.ignore(background.withPermit(Published.refresh(target, remote, branch))))
})
