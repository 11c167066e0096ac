export * as Instruction from "./instruction.js"

import { Effect } from "effect"
import { type LifecycleError, printable, refuse } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import { Entry } from "../../git/entry.js"
import { Refs } from "../../git/refs.js"
import { Repository } from "../../git/repository.js"
import { Here } from "../../inventory/here.js"
import { Jobs } from "../../store/jobs.js"
import { Record } from "../../store/record.js"
import { Paths } from "../../system/paths.js"
import type { Instance } from "../instance.js"
import { Ports } from "../provisioning/ports.js"
import { Agent } from "../tasks/agent.js"

/** What an agent in a worktree is told of it. Undefined in a checkout that is not a worktree. */
export const text = Effect.fnUntraced(function* (
  instance: Instance,
): Effect.fn.Return<string | undefined, LifecycleError> {
  const here = instance.checkout === instance.primary ? undefined : yield* Here.find(instance.checkout)
  if (here?.entry.directory !== instance.checkout) return undefined
  const { repository, entry, record } = here
  const { branch } = yield* new Checkout(entry.gitdir).head()
  const port = record && (yield* Ports.of(repository, record.slug))
  const on = branch === null ? "on a detached HEAD (create a branch before you push)" : `on the branch ${branch}`
  const base = record?.base && (yield* isName(instance.checkout, record.base)) ? record.base : undefined
  return printable(
    [
      `You are in a git worktree at ${entry.directory}, ${on}${base ? `, started from ${base}` : ""}.`,
      `Work here, not in the primary checkout at ${instance.primary}.`,
      ...(port ? [`Ports ${port} to ${port + Ports.COUNT - 1} are reserved for this worktree's servers.`] : []),
      ...(port && record && Jobs.running({ repository, slug: record.slug, kind: "serve" })
        ? [`Its dev server is running on port ${port} already.`]
        : []),
      "The stash is shared between all worktrees, so commit instead of using `git stash`.",
      Agent.notReady(here) ?? [],
    ]
      .flat()
      .join(" "),
  )
})

/** A record can hold any revision as it was typed, and one such as `HEAD^{/.|words}` carries free text. */
function isName(checkout: string, base: string): Effect.Effect<boolean> {
  if (/^[0-9a-f]{4,64}$/.test(base)) return Effect.succeed(true)
  return Refs.named(checkout, base).pipe(
    Effect.map((found) => `/${found?.ref ?? ""}`.endsWith(`/${base}`)),
    Effect.orElseSucceed(() => false),
  )
}

/**
 * Refuses a directory that is what is left of a worktree. When that lies inside another checkout, git and the host
 * take it for a folder of that checkout, and the agent would work there.
 */
export const refuseLeftover = Effect.fnUntraced(function* (instance: Instance): Effect.fn.Return<void, LifecycleError> {
  const repository = Repository.find(instance.primary)
  if (!repository || Entry.gitdir(instance.directory)) return
  const real = Paths.realOrGiven(instance.directory)
  const gone = (yield* Record.store.all(repository)).find(
    (record) => record.entry !== null && Paths.contains(record.directory, real) && !Entry.gitdir(record.directory),
  )
  if (gone) return yield* refuse("missing", GONE)
})

/** Why a session may not go on. */
export const GONE =
  "This session's worktree is gone. To get it back, type /restore, or use /manage-worktrees. Or move the session to another checkout."
