export * as Health from "./health.js"

import { Effect, Result } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { z } from "zod"
import { attempt, type LifecycleError } from "../error.js"
import { Git } from "../git/git.js"
import type { Repository } from "../git/repository.js"
import { Journal } from "../store/journal.js"
import { Store } from "../store/store.js"
import { Paths } from "../system/paths.js"
import { Commits } from "./commits.js"
import { Folder } from "./folder.js"
import { Manifest } from "./manifest.js"
import { Sweep } from "./sweep.js"

// One ref that leads to a lost object stops `git fetch`, `gc` and `log --all` for the whole repository.

/** The snapshots whose ref has been set aside, with the commit that it named. */
export const broken = Store.folder("broken", z.object({ commit: z.string(), why: z.string() }))

/** Sets aside each of our refs whose objects cannot all be read, as after a power cut. */
export const check = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<void, LifecycleError> {
  const loose = Paths.list(path.join(repository.common, Commits.NAMESPACE))
  if (loose.length === 0 && Manifest.store.keys(repository).length === 0) return
  const git = (...args: string[]): ReturnType<typeof Git.exec> => Git.exec(repository.checkout, args)
  const listed = Git.split((yield* git("for-each-ref", "--format=%(refname:lstrip=3)", Commits.NAMESPACE)).stdout, "\n")
  const ids = Array.from(new Set([...loose, ...listed])).filter(
    (id) => Journal.ID.safeParse(id).success && !Journal.store.has(repository, id),
  )
  // A `git gc` moves objects about, so one failure shows nothing.
  const verify = (...some: string[]): Effect.Effect<Result.Result<void, LifecycleError>> =>
    Commits.verify(repository, some.map(Manifest.ref)).pipe(Effect.retry({ times: 2 }), Effect.result)
  if (ids.length === 0 || Result.isSuccess(yield* verify(...ids))) return
  // If the repository's own refs are damaged, that is not the snapshots' fault.
  if ((yield* git("rev-list", "--no-walk", "--quiet", "--branches", "--tags", "--remotes")).code !== 0) return
  for (const id of ids) {
    const result = yield* verify(id)
    const file = path.join(repository.common, Manifest.ref(id))
    const commit = Paths.read(file) ?? (yield* git("rev-parse", "--quiet", "--verify", Manifest.ref(id))).stdout.trim()
    // One that has neither was discarded a moment ago.
    if (Result.isSuccess(result) || (commit === "" && !Paths.exists(file))) continue
    yield* broken.write(repository, id, { commit, why: result.failure.message })
    // Git will not delete a ref whose own file is damaged.
    if (!/^[0-9a-f]{40,}$/.test(commit)) yield* attempt(() => rm(file, { force: true }))
    yield* Commits.updateRef(repository, ["-d", Manifest.ref(id)])
    yield* Effect.logWarning(describe(id, commit))
  }
})

/** What is wrong with a repository's snapshots. */
export function problems(repository: Repository.Info): string[] {
  const known = (id: string): boolean =>
    [Manifest.store, Journal.store, Sweep.store].some((store) => store.has(repository, id))
  const unowned = Paths.list(path.join(repository.state, "snapshots")).filter(
    (id) => Journal.ID.safeParse(id).success && !known(id) && Paths.exists(Folder.home({ repository, id }, "files")),
  )
  return [
    ...broken.keys(repository).map((id) => describe(id, broken.peek(repository, id)?.commit ?? "")),
    ...unowned.map(
      (id) =>
        `${Folder.home({ repository, id }, "files")} holds files that an operation took before a power cut. ` +
        "They are left as they are. Take what you need, and delete the folder.",
    ),
  ]
}

function describe(id: string, commit: string): string {
  return (
    `Snapshot ${id} is broken: git cannot read all of ${commit || "its commit"}. Its ref was set aside, so that the ` +
    "repository works. `restore` still brings back its other files, and `discard` deletes it."
  )
}
