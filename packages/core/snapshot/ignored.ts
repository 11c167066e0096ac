export * as Ignored from "./ignored.js"

import { Effect } from "effect"
import { lstatSync, readFileSync, readlinkSync } from "node:fs"
import { Bytes } from "../bytes.js"
import { Entry } from "../entry.js"
import type { LifecycleError } from "../error.js"
import { Git } from "../git.js"
import { Paths } from "../paths.js"
import { Status } from "./status.js"

// A worktree's ignored files, set against those of the checkout that it was made from.

/** Past this size, keeping a file is quicker than comparing it. */
const COMPARED_BYTES = 64 * 1024 * 1024

/** Counts an untracked file as ignored if the source's copy is. A secret may have been copied to a branch that lacks the rule. */
export const asInSource = Effect.fnUntraced(function* (
  source: string,
  status: Status.Info,
): Effect.fn.Return<Status.Info, LifecycleError> {
  if (status.edited.length === 0 || !Entry.common(source)) return status
  const tracked = new Set(status.index.map((item) => item.path))
  const shared = status.edited.filter((name) => !tracked.has(name) && Paths.exists(Bytes.file(source, name)))
  if (shared.length === 0) return status
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
  const ignored = Git.split(yield* Git.run(source, list, { encoding: "latin1" }))
  const matches = (name: string): boolean =>
    ignored.some((item) => (item.endsWith("/") ? name.startsWith(item) : name === item))
  return Status.setAside(status, shared.filter(matches))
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
