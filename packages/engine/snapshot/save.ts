export * as Save from "./save.js"

import { Clock, Effect } from "effect"
import { rename } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Git } from "../git/git.js"
import { Host } from "../host.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Commits } from "./commits.js"
import { Folder } from "./folder.js"
import { Manifest } from "./manifest.js"
import { Pack } from "./pack.js"
import { Raw } from "./raw.js"
import { Stash } from "./stash.js"
import type { Survey } from "./survey.js"

// The rest of a git directory is the checkout's own state: its index, its sparse patterns, its submodules' repositories,
// a merge or rebase under way.
const notState = /^(gitdir|commondir|HEAD|locked|logs|reftable|opencode-id|fsmonitor--daemon)$|\.lock$/

// Git replaces its other files whole, so a second link to one stays as it is.
const appended = /\/logs\/|BISECT_LOG$/

export interface Input {
  readonly survey: Survey.Info
  /** Where the files that differ from the index are now. */
  readonly root: string | undefined
  /** The branch that the operation is about to move. */
  readonly leaving?: string | null
}

/** Saves what git's entry holds, and writes the manifest. When this returns, both have been checked and are on disk. */
export const run = Effect.fn("Worktree.snapshot")(function* (key: Folder.Key, input: Input): Host.Steps {
  const { survey, root } = input
  const gitdir = survey.checkouts[0]?.gitdir ?? ""
  yield* attempt(() => Folder.make(key))
  const write = Effect.fnUntraced(function* (edits: Effect.Effect<readonly string[], LifecycleError>) {
    const raw = yield* Raw.open(key, root)
    const commit = yield* Stash.commit(key, raw, survey, yield* edits)
    return { commit, packed: yield* Pack.write(key, raw, commit, input.leaving ?? null) }
  }, Effect.scoped)
  // The edits are among the files too, so one that is still being written, or a lack of room, need not stop us.
  const saved = yield* write(root ? Stash.ordinary(key, root, survey) : Effect.succeed([])).pipe(
    Effect.tapError(({ message }) => Effect.logWarning(`The edits are kept as files only. ${message}`)),
    Effect.catch(() => write(Effect.succeed([]))),
  )
  yield* Commits.updateRef(key.repository, [Manifest.ref(key.id), saved.commit])
  yield* Commits.verify(key.repository, [Manifest.ref(key.id)])
  const way = { from: gitdir, to: Folder.home(key, "git"), skip: (name: string) => notState.test(name) }
  yield* attempt(() => Transfer.mirror({ ...way, skip: (name) => way.skip(name) || appended.test(name) }))
  yield* attempt(() => Transfer.copy(way))
  // With an index that git cannot read, nothing could be checked out on restore.
  const { unknown, index = [] } = survey.checkouts[0]?.status ?? {}
  if (unknown && index.length === 0)
    yield* Effect.ignore(attempt(() => rename(path.join(way.to, "index"), path.join(way.to, "index.damaged"))))
  yield* finish(key, (yield* Host.Service).options.snapshotDays, {
    ...saved,
    gitdir,
    refs: yield* reftable(gitdir),
    checkouts: survey.checkouts.map(({ folder, status, ...checkout }) => ({
      folder,
      gitdir: path.relative(gitdir, checkout.gitdir).replaceAll(path.sep, "/"),
      deleted: status.deleted,
    })),
  })
})

/** Makes a snapshot of the files that are in its folder, when git's entry has nothing to add or is not there. */
export const filesOnly = Effect.fnUntraced(function* (
  key: Folder.Key,
  days: number,
): Effect.fn.Return<void, LifecycleError> {
  const { head, entry } = key.record
  if (head && entry) yield* Effect.ignore(Commits.updateRef(key.repository, [Manifest.ref(key.id), head]))
  yield* finish(key, days, { commit: null, gitdir: null, checkouts: [], refs: {}, packed: 0 })
})

const finish = Effect.fnUntraced(function* (
  key: Folder.Key,
  days: number,
  saved: Pick<Manifest.Current, "commit" | "gitdir" | "checkouts" | "refs" | "packed">,
): Effect.fn.Return<void, LifecycleError> {
  const { repository, id, record } = key
  const refs = path.join(repository.common, Commits.NAMESPACE)
  const folders = [...Folder.files(key), Folder.beside(key), Folder.home(key, "git"), Folder.home(key), refs]
  yield* attempt(() => Tree.each(folders.filter(Paths.exists), Tree.sync))
  yield* Manifest.store.write(
    repository,
    id,
    { id, created: yield* Clock.currentTimeMillis, record, days, ...saved },
    "synced",
  )
  const byGit = saved.commit
    ? ` To recover it with git alone: git worktree add --detach <new directory> ${Manifest.ref(id)}`
    : ""
  yield* Effect.logInfo(`Saved the work in ${record.directory} as snapshot ${id}, for ${days} days.${byGit}`, {
    files: Folder.home(key, "files"),
  })
})

/** With the files backend, the refs of a merge, rebase or bisect are files of the git directory, and go with it. */
const reftable = Effect.fnUntraced(function* (
  gitdir: string,
): Effect.fn.Return<Record<string, string>, LifecycleError> {
  if (!Paths.exists(path.join(gitdir, "reftable"))) return {}
  const args = ["for-each-ref", "--include-root-refs", "--format=%(refname) %(objectname)"]
  const refs = Git.split(yield* Git.run(gitdir, Git.at(gitdir, args)), "\n").map((line) => line.split(" "))
  return Object.fromEntries(
    refs.filter(([name = ""]) => /^(?!HEAD$)[A-Z_]+$|^refs\/(worktree|bisect|rewritten)\//.test(name)),
  )
})
