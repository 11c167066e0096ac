export * as Pruned from "./pruned.js"

import { Effect } from "effect"
import { statSync } from "node:fs"
import path from "node:path"
import { Entry } from "../git/entry.js"
import type { Repository } from "../git/repository.js"
import { Journal } from "../store/journal.js"
import { Manifest } from "../store/manifest.js"
import { Paths } from "../system/paths.js"

/**
 * The prune that kept the entry of a directory whose `.git` file names the entry `name`. Git uses a name again, but for
 * one worktree at a time, so it is the entry that had the name when that file was written.
 */
export const find = Effect.fnUntraced(function* (
  repository: Repository.Info,
  directory: string,
  name: string,
): Effect.fn.Return<Manifest.Info | undefined> {
  const written = Paths.orMissing(() => statSync(path.join(directory, ".git")))?.mtimeMs
  if (written === undefined) return undefined
  const [next] = (yield* Manifest.store.all(repository))
    .filter(
      ({ pruned, record, created }) =>
        pruned && record.entry && Entry.nameOf(record.entry) === name && created >= written,
    )
    .toSorted((left, right) => left.created - right.created)
  const made = Number(next?.record.entry?.slice(name.length + 1))
  // The two times may come from different disks.
  return next && made < written + 60_000 && Paths.exists(Journal.folder({ repository, id: next.id }, "git", "HEAD"))
    ? next
    : undefined
})
