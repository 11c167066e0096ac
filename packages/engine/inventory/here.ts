export * as Here from "./here.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Repository } from "../git/repository.js"
import { Name } from "../name.js"
import { Record } from "../store/record.js"
import { Merged } from "./merged.js"

/** A linked worktree, with its record if it has one. */
export interface Info {
  readonly repository: Repository.Info
  readonly entry: Entry.Info
  readonly record: Record.Info | undefined
}

/** The worktree that a real path is in. It needs no host, and as a rule reads one record. */
export const find = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<Info | undefined> {
  const gitdir = Entry.gitdir(directory)
  const entry = gitdir ? Entry.read(gitdir) : undefined
  const repository = entry && Repository.find(directory)
  // A submodule has a git directory but no entry, and so has the primary checkout.
  if (!entry || !repository)
    return path.dirname(directory) === directory ? undefined : yield* find(path.dirname(directory))
  const fits = (record: Record.Info | undefined): boolean => record?.entry === entry.identity
  const usual = yield* Record.store.read(repository, Name.slug(directory))
  return { repository, entry, record: fits(usual) ? usual : (yield* Record.store.all(repository)).find(fits) }
})

/** The branch that the work in a directory belongs on, if that is a worktree we know of and on another branch. */
export const base = Effect.fnUntraced(function* (
  directory: string,
): Effect.fn.Return<{ readonly name: string; readonly commit: string } | undefined, LifecycleError> {
  const here = yield* find(directory)
  const name = here?.record && (yield* Merged.base(here.repository, here.record))
  if (!here || !name || (yield* new Checkout(here.entry.gitdir).head()).branch === name) return undefined
  const commit = yield* Merged.latest(directory, yield* Merged.tips(here.repository, name, here.record), here.record)
  return commit === undefined ? undefined : { name, commit }
})

/** Why a project can have no worktrees, if it cannot. */
export const obstacle = Effect.fnUntraced(function* (
  primary: string,
): Effect.fn.Return<string | undefined, LifecycleError> {
  if (!Repository.find(primary)) return "this folder is not a git repository"
  return (yield* Git.run(primary, ["rev-list", "--max-count=1", "--all"])) === ""
    ? "this repository has no commit yet"
    : undefined
})
