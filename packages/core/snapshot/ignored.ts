export * as Ignored from "./ignored.js"

import { Effect } from "effect"
import { lstatSync, readFileSync, readlinkSync } from "node:fs"
import type { LifecycleError } from "../error.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { WorktreeInclude } from "../git/worktreeinclude.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Status } from "./status.js"

// A worktree's ignored files, set against those of the checkout that it was made from.

/** Past this size, keeping a file is quicker than comparing it. */
const COMPARED_BYTES = 64 * 1024 * 1024
/** An ignored directory with more included files than this holds dependencies, not somebody's edits. */
const INCLUDED_FILES = 1000

/** Counts an untracked file as ignored if the source's copy is. A secret may have been copied to a branch that lacks the rule. */
export const asInSource = Effect.fnUntraced(function* (
  source: string,
  status: Status.Info,
): Effect.fn.Return<Status.Info, LifecycleError> {
  if (status.edited.length === 0 || !Entry.common(source)) return status
  const tracked = new Set(status.index.map((item) => item.path))
  const shared = status.edited.filter((name) => !tracked.has(name) && Paths.exists(Bytes.file(source, name)))
  if (shared.length === 0) return status
  const ignored = yield* Git.excluded(source, "--exclude-standard", "--directory")
  const matches = (name: string): boolean =>
    ignored.some((item) => (item.endsWith("/") ? name.startsWith(item) : name === item))
  return Status.setAside(status, shared.filter(matches))
})

/** Adds the files in ignored directories that `.worktreeinclude` names and that are no longer copies of the source's. */
export const withIncluded = Effect.fnUntraced(function* (
  directory: string,
  source: string,
  status: Status.Info,
): Effect.fn.Return<Status.Info, LifecycleError> {
  if (status.ignoredFolders.length === 0) return status
  // A file that cannot be read must not stop the rollback that it causes.
  const patterns = yield* Effect.orElseSucceed(WorktreeInclude.patterns(source), () => [])
  const rules = patterns.map((pattern) => `--exclude=${pattern}`)
  const included =
    rules.length === 0 ? [] : (yield* Git.excluded(directory, ...rules)).filter((name) => !name.endsWith("/"))
  const edited = status.ignoredFolders.flatMap((folder) => {
    const names = included.filter((name) => name.startsWith(folder))
    return names.length > INCLUDED_FILES
      ? []
      : names.filter((name) => !same(Bytes.file(directory, name), Bytes.file(source, name)))
  })
  return Status.setAside(status, edited)
})

/** Whether an ignored file is more than a copy of the source's. */
export function anyOwn(directory: string, source: string, status: Status.Info): boolean {
  return status.ignored.some((name) => !same(Bytes.file(directory, name), Bytes.file(source, name)))
}

function same(own: Buffer, other: Buffer): boolean {
  const [left, right] = [own, other].map((file) => Paths.orMissing(() => lstatSync(file)))
  if (left?.isSymbolicLink() && right?.isSymbolicLink()) return readlinkSync(own) === readlinkSync(other)
  if (!left?.isFile() || !right?.isFile() || left.size !== right.size || left.size > COMPARED_BYTES) return false
  return readFileSync(own).equals(readFileSync(other))
}
