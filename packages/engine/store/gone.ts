export * as Gone from "./gone.js"

import { rmSync, statSync, writeFileSync } from "node:fs"
import path from "node:path"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import { Name } from "../name.js"
import { Paths } from "../system/paths.js"

// Another host on this repository still has a row for a worktree that was removed, and must not announce that again.

/** Notes that a worktree's removal is being announced. */
export function announce(repository: Repository.Info, directory: string): void {
  Repository.makeFolder(repository, "removed")
  rmSync(mark(repository, directory), { force: true })
  writeFileSync(mark(repository, directory), "")
  Repository.share(repository, mark(repository, directory))
}

/** Whether the removal of a worktree at this path has been announced. */
export function announced(repository: Repository.Info, directory: string): boolean {
  return Paths.exists(mark(repository, directory))
}

/** Forgets the removals from before a time. */
export function forget(repository: Repository.Info, before: number): void {
  const folder = path.join(repository.state, "removed")
  for (const file of Paths.list(folder).map((name) => path.join(folder, name)))
    if ((Paths.orMissing(() => statSync(file))?.mtimeMs ?? before) < before) rmSync(file, { force: true })
}

function mark(repository: Repository.Info, directory: string): string {
  return path.join(repository.state, "removed", Name.hash(Paths.key(directory)))
}

/** Whether a missing directory was a worktree: one that we removed, or one that git still lists. */
export function wasAt(repository: Repository.Info, directory: string): boolean {
  return (
    announced(repository, directory) || Entry.checkouts(repository.common).some((one) => Paths.same(one, directory))
  )
}
