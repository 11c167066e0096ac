export * as Dependencies from "./dependencies.js"

import { Effect } from "effect"
import { z } from "zod"
import { attempt, type LifecycleError } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import type { Target } from "../../inventory/target.js"
import { Name } from "../../name.js"
import { logged } from "../../report.js"
import { Store } from "../../store/store.js"
import { Print } from "../../system/print.js"
import { Tree } from "../../system/tree.js"

// Whether what `prepare` installed is still what the worktree's files ask for.

type Worktree = Pick<Target.Info, "repository" | "slug" | "directory">

const lockfiles =
  /(^|\/)([^/]*[.-]lock(b|file|\.json|\.ya?ml)?|npm-shrinkwrap\.json|package\.json|go\.(sum|mod)|requirements[^/]*\.txt|pyproject\.toml|setup\.(py|cfg)|Package\.resolved)$/
/** A file system's clock may be this far behind. */
const TICK_MILLIS = 10
const store = Store.files(
  "worktrees/*/prepared.json",
  z.object({ lockfiles: z.string(), began: z.number().optional(), ended: z.number().optional() }),
)

/** Notes the lockfiles as `prepare` has left them, and when it ran. */
export function note(worktree: Worktree, began: number): Effect.Effect<void> {
  return Effect.flatMap(hash(worktree), (now) =>
    store.write(worktree.repository, worktree.slug, { lockfiles: now, began, ended: Date.now() }),
  ).pipe(logged(`Could not note what ${worktree.directory} was prepared for`))
}

/** Whether `prepare` has ever run to its end there. */
export const prepared: (repository: Worktree["repository"], slug: string) => boolean = store.has

/** Whether they have changed since, by whatever means. Without a note, it goes by the files that have just `changed`. */
export const stale = Effect.fnUntraced(function* (
  worktree: Worktree,
  changed: readonly string[],
): Effect.fn.Return<boolean, LifecycleError> {
  const last = yield* store.read(worktree.repository, worktree.slug)
  return last ? last.lockfiles !== (yield* hash(worktree)) : changed.some((name) => lockfiles.test(name))
})

/** Those of some files that `prepare` wrote: lockfiles and ignored files that last changed while it ran. */
export const written = Effect.fnUntraced(function* (
  { repository, slug, directory }: Worktree,
  names: readonly string[],
): Effect.fn.Return<string[], LifecycleError> {
  const { began = Infinity, ended = 0 } = (yield* store.read(repository, slug)) ?? {}
  const timely = yield* Effect.filter(names, (name) =>
    Effect.map(
      attempt(() => Tree.stat(directory, name)),
      (stats) => !!stats && stats.ctimeMs >= began - TICK_MILLIS && stats.ctimeMs <= ended,
    ),
  )
  const ignored = timely.length > 0 ? yield* Checkout.at(directory)?.ignored(timely) ?? Effect.succeed([]) : []
  return timely.filter((name) => lockfiles.test(name) || ignored.includes(name))
})

const hash = Effect.fnUntraced(function* ({ directory }: Worktree): Effect.fn.Return<string, LifecycleError> {
  const all = yield* (
    Checkout.at(directory)?.list(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]) ?? Effect.succeed([])
  )
  const names = [...new Set(all.filter((name) => lockfiles.test(name)))].toSorted()
  return Name.hash([...(yield* attempt(() => Print.all(directory, names)))].join("\0"))
})
