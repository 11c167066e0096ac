export * as Primary from "./primary.js"

import { statSync } from "node:fs"
import path from "node:path"
import { Entry } from "../git/entry.js"
import { Repository } from "../git/repository.js"
import { Name } from "../name.js"
import { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"

/**
 * The directories that may serve as a project's primary checkout, best first. `main` is what git calls the main
 * worktree, which is the git directory itself in a bare repository, and also when a linked worktree is asked about
 * a separate git directory or a submodule. `known` are other checkouts that the host has opened.
 */
export function candidates(main: string, known: readonly string[]): string[] {
  const repository = Repository.find(main)
  if (!repository) return [main]
  const { common } = repository
  if (!isBare(common)) return [[main, ...known].find((directory) => Entry.gitdir(directory) === common) ?? main]

  const made = (entry: Entry.Info): boolean =>
    Record.store.peek(repository, Name.slug(entry.directory))?.managed === true
  const theirs = Entry.list(common).filter((entry) => Entry.isLive(entry) && !made(entry))
  const head = Paths.read(path.join(common, "HEAD"))
  const branch = head?.replace("ref: refs/heads/", "")
  // The folder's name comes first, as it stays when its branch is switched.
  const usual =
    [branch, "main", "master"].flatMap((name) =>
      theirs.filter((entry) => path.basename(entry.directory) === name),
    )[0] ?? theirs.find((entry) => branch !== ".invalid" && Paths.read(path.join(entry.gitdir, "HEAD")) === head)
  if (usual) return [usual.directory, main]
  const age = (entry: Entry.Info): number => statSync(path.join(entry.gitdir, "commondir")).mtimeMs
  return [
    main,
    ...theirs
      .toSorted((left, right) => age(left) - age(right))
      .slice(0, 1)
      .map((entry) => entry.directory),
  ]
}

/** Whether a directory is a repository's own, or its main checkout, and so no worktree whatever the host says. */
export function isRoot(directory: string): boolean {
  const common = Entry.common(directory)
  return common !== undefined && (Entry.gitdir(directory) ?? Paths.real(directory)) === common
}

/** Whether a path stands for a bare repository, so that it has no files to make a worktree from. */
export function isBareRoot(directory: string): boolean {
  return isRoot(directory) && (!Entry.gitdir(directory) || isBare(Entry.common(directory) ?? directory))
}

/** A repository that has linked worktrees but never had files of its own. */
function isBare(common: string): boolean {
  return !Paths.exists(path.join(common, "index")) && Entry.gitdirs(common).length > 0
}
