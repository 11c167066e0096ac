export * as Reconnect from "./reconnect.js"

import { Effect, type Scope } from "effect"
import { mkdir, rename, utimes } from "node:fs/promises"
import path from "node:path"
import type { Made } from "../../schema/payload.js"
import { attempt, type LifecycleError, messageOf, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Refs } from "../git/refs.js"
import { Repository } from "../git/repository.js"
import { Submodule } from "../git/submodule.js"
import { Hook } from "./hook.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Gone } from "../store/gone.js"
import { Lock } from "../store/lock.js"
import { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"
import { Create } from "./create.js"

/** Gives a directory that was moved by hand, and pruned for that, its entry and its branch back. Only `.git` files change. */
export const run = Effect.fn("Worktree.reconnect")(function* (input: string): Host.Steps<Made, Scope.Scope> {
  const directory = yield* Lookup.absolute(input)
  const no = (why: string): Host.Step<never> =>
    refuse("unknown", `Cannot reconnect ${directory}: ${why}. Nothing was changed.`)
  const pointer = Entry.gitdir(directory) ?? directory
  const repository = (yield* Repository.all()).find(
    ({ common }) => path.dirname(pointer) === path.join(common, "worktrees"),
  )
  if (!repository) return yield* no("it was not a worktree of this project")
  yield* Lock.worktree(repository, directory)
  const current = Entry.read(pointer)
  if (current?.directory === directory) return yield* no("git knows it already")
  const pruned = yield* Gone.entryOf(repository, directory, path.basename(pointer))
  if (!pruned)
    return yield* no(
      `no entry in ${Gone.entry(repository, "")} fits the name in its .git file and the time that was written; ` +
        // A repair needs the entry, and would take it from a worktree that has it.
        (current && !Entry.isLive(current)
          ? "try `git worktree repair` there"
          : "if it is a copy, give that file the time of the original's"),
    )

  const was = pruned.record
  const branch = was.branch === null ? undefined : yield* Branch.find(repository, was.branch)
  if (was.head && !(yield* Refs.find(repository.checkout, was.head)))
    return yield* no(`git no longer has its commit ${was.head}. Fetch that, or copy the files into a new worktree`)
  // Without a commit it cannot be detached, and its first one would delete that branch's files.
  if (!was.head && branch?.commit)
    return yield* no(`it has no commit yet, and another branch is called ${was.branch} by now. Rename that one first`)
  // A later worktree may have the entry's name by now.
  const gitdir = Paths.exists(pointer) ? `${pointer}-${pruned.id}` : pointer
  yield* attempt(async () => {
    await mkdir(path.dirname(gitdir), { recursive: true })
    await Entry.point(Gone.entry(repository, pruned.id), directory, gitdir)
    await rename(Gone.entry(repository, pruned.id), gitdir)
  }).pipe(Lock.exclusive(repository, "entries"))
  yield* Gone.pruned.remove(repository, pruned.id)
  // It has the name from now on, should it be pruned again.
  yield* Effect.ignore(attempt(() => utimes(path.join(directory, ".git"), new Date(), new Date())))
  if (was.head && branch && !(yield* takeBack(directory, branch, was.head)))
    yield* Git.run(directory, ["update-ref", "--no-deref", "HEAD", was.head])
  yield* Submodule.follow({ directory: was.directory, gitdir: pointer }, { directory, gitdir }).pipe(
    logged(`Could not reconnect the submodules of ${directory}`),
  )

  const entry = Entry.read(gitdir)
  const taken = (slug: string): boolean => Record.store.has(repository, slug)
  const slug = taken(was.slug) ? Target.freeSlug(directory, taken) : was.slug
  const known = { ...was, slug, directory, entry: entry?.identity ?? null }
  const record = yield* Target.describe({ ...known, repository, entry, record: known, foreign: false, listed: false })
  yield* Target.remember(repository, record)
  // The prune gave up its ports, and `afterRemove` may have dropped its database.
  const notes = yield* Hook.run("create.after", yield* Target.payload(record)).pipe(
    Effect.match({ onSuccess: () => undefined, onFailure: (error) => [messageOf(error)] }),
  )
  return yield* Create.announce(repository, { id: pruned.id, record, notes })
}, Effect.scoped)

/** Makes the worktree's branch again if it has gone, and tells whether the worktree can stay on it. */
function takeBack(directory: string, branch: Branch.Info, head: string): Effect.Effect<boolean, LifecycleError> {
  // A branch that another checkout has is not ours to take back. If it has moved on, a commit would undo that work.
  if (branch.commit) return Effect.succeed(!branch.checkedOutAt && branch.commit === head)
  // A branch such as `fix/one` may be in the way of `fix` by now.
  return Effect.map(Git.exec(directory, ["update-ref", "HEAD", head]), ({ code }) => code === 0)
}
