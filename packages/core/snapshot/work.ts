export * as Work from "./work.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Entry } from "../git/entry.js"
import { Submodule } from "../git/submodule.js"
import { Disposable } from "../inventory/disposable.js"
import type { Record } from "../state/record.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Commits } from "./commits.js"
import { Ignored } from "./ignored.js"
import { Status } from "./status.js"

/** What a worktree holds that exists nowhere else. */
export interface Info {
  readonly status: Status.Info
  readonly commits: readonly string[]
  /** Whether an ignored file is more than a copy of the source checkout's. */
  readonly ownIgnored: boolean
  /** Folders that no commit can hold, relative to the worktree: other repositories, and submodules with work in them. */
  readonly folders: readonly string[]
  /** The repositories of those submodules, relative to the worktree's git directory. */
  readonly modules: readonly string[]
}

/** Finds the work in a worktree. If its directory is gone, that is what git's entry still holds. */
export const find = Effect.fn("Worktree.survey")(function* (
  entry: Entry.Info,
  record: Record.Info,
  operation: "remove" | "reset",
): Effect.fn.Return<Info, LifecycleError> {
  const live = Entry.isLive(entry)
  const [status, commits] = yield* Effect.all(
    [
      live
        ? Status.read(entry.directory).pipe(
            Effect.map((read) => ({
              ...read,
              edited: read.edited.filter((name) => !Disposable.link(entry.directory, name, record.source)),
            })),
            Effect.flatMap((read) => Ignored.asInSource(record.source, read)),
            Effect.flatMap((read) => Ignored.withIncluded(entry.directory, record.source, read)),
          )
        : Status.readIndex(entry.gitdir),
      Commits.atRisk(entry.gitdir, record, operation),
    ],
    { concurrency: 2 },
  )
  const folders = live ? yield* foldersWithWork(entry.directory, record.source, status) : []
  const modules = new Set(folders.flatMap((folder) => Entry.gitdir(path.join(entry.directory, folder)) ?? []))
  for (const module of Submodule.repositories(path.join(entry.gitdir, "modules")))
    if (!modules.has(module) && (yield* Commits.unpushed(module))) modules.add(module)
  return {
    status,
    commits,
    folders,
    ownIgnored: Ignored.anyOwn(entry.directory, record.source, status),
    modules: Array.from(modules)
      .filter((module) => Paths.contains(entry.gitdir, module))
      .map((module) => path.relative(entry.gitdir, module)),
  }
})

/** Whether a snapshot would have anything to hold. */
export function any(work: Info): boolean {
  return work.ownIgnored || [Status.changed(work.status), work.commits, work.folders, work.modules].flat().length > 0
}

const foldersWithWork = Effect.fnUntraced(function* (
  directory: string,
  source: string,
  status: Status.Info,
): Effect.fn.Return<string[], LifecycleError> {
  const submodules = yield* Effect.filter(status.submodules, (name) =>
    status.moved.includes(name)
      ? Effect.succeed(true)
      : submoduleHasWork(path.join(directory, Bytes.text(name)), path.join(source, Bytes.text(name))),
  )
  // Git says nothing of a repository that was started in a folder which it tracks.
  const started = Array.from(trackedFolders(status), (folder) => `${folder}/.git`).filter((name) =>
    Paths.exists(Bytes.file(directory, name)),
  )
  return [...status.embedded, ...submodules, ...started].map(Bytes.text)
})

const submoduleHasWork = Effect.fnUntraced(function* (
  directory: string,
  source: string,
): Effect.fn.Return<boolean, LifecycleError> {
  const gitdir = Entry.gitdir(directory)
  // Git says nothing of files in a submodule that is not initialised, either.
  if (!gitdir || !Entry.common(directory)) return Paths.list(directory).length > 0
  const status = yield* Status.read(directory)
  return (
    Status.changed(status).length > 0 ||
    Ignored.anyOwn(directory, source, status) ||
    (yield* Commits.unpushed(gitdir)) ||
    (yield* foldersWithWork(directory, source, status)).length > 0
  )
})

function trackedFolders(status: Status.Info): Set<string> {
  const folders = new Set<string>()
  for (const item of status.index)
    for (let end = item.path.lastIndexOf("/"); end > 0; end = item.path.lastIndexOf("/", end - 1)) {
      if (folders.has(item.path.slice(0, end))) break
      folders.add(item.path.slice(0, end))
    }
  return folders
}
