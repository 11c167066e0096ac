export * as Entry from "./entry.js"

import { statSync, writeFileSync } from "node:fs"
import { rm, writeFile } from "node:fs/promises"
import path from "node:path"
import { Paths } from "../system/paths.js"
import { whileUnchanged } from "../system/unchanged.js"

/**
 * Git's entry for one linked worktree: `worktrees/<id>` in the common directory. It is read from the files that
 * gitrepository-layout(5) describes, because `git worktree list` does not say which entry is whose.
 */
export interface Info {
  readonly gitdir: string
  readonly directory: string
  /** The reason, which may be empty, while it is locked. */
  readonly locked: string | undefined
  /** Survives `git worktree move` and a copy of the repository, and differs for a later worktree that gets the same id. */
  readonly identity: string
}

const STAMP = "opencode-id"

const text = whileUnchanged(Paths.read)

/** The checkout that an entry's file `gitdir` names. */
const named = whileUnchanged((file): string | undefined => {
  const dotgit = Paths.read(file)
  return dotgit ? path.dirname(path.resolve(path.dirname(file), dotgit)) : undefined
})

/** The git directory of the checkout whose root is `directory`. It never looks at parent folders. */
export function gitdir(directory: string): string | undefined {
  const dotgit = path.join(directory, ".git")
  if (Paths.closed(dotgit)) return undefined
  if (Paths.isDirectory(dotgit)) return Paths.real(dotgit)
  const pointer = text(dotgit)?.match(/^gitdir: (.+)$/s)?.[1]
  return pointer === undefined ? undefined : Paths.real(path.resolve(directory, pointer))
}

/** The git directory that a checkout, or a bare repository, shares with its worktrees. */
export function common(directory: string): string | undefined {
  const own = gitdir(directory) ?? directory
  if (Paths.closed(path.join(own, "HEAD")) || !Paths.exists(path.join(own, "HEAD"))) return undefined
  return Paths.real(path.resolve(own, Paths.read(path.join(own, "commondir")) ?? "."))
}

/** The git directories of a repository's entries, half-made ones included. */
export function gitdirs(commonDirectory: string): string[] {
  const root = path.join(commonDirectory, "worktrees")
  return Paths.list(root).map((id) => path.join(root, id))
}

/** Every complete entry of a repository. */
export function list(commonDirectory: string): Info[] {
  return gitdirs(commonDirectory).flatMap((directory) => read(directory) ?? [])
}

/** The real paths that a repository's entries give for their checkouts. */
export function checkouts(commonDirectory: string): string[] {
  return Paths.realAll(gitdirs(commonDirectory).flatMap((directory) => named(path.join(directory, "gitdir")) ?? []))
}

/** The entry in one git directory, if it is complete. */
export function read(directory: string): Info | undefined {
  const root = named(path.join(directory, "gitdir"))
  const written = Paths.orMissing(() => statSync(path.join(directory, "commondir")))
  if (!root || !written) return undefined
  return {
    gitdir: directory,
    directory: Paths.realOrGiven(root),
    locked: lockReason(directory),
    identity: `${path.basename(directory)}@${text(path.join(directory, STAMP))?.match(/^\d+$/)?.[0] ?? Math.floor(written.mtimeMs)}`,
  }
}

/** The entry of the linked worktree whose root is the real path `directory`, if the two name each other. */
export function of(directory: string): Info | undefined {
  const own = gitdir(directory)
  const entry = own === undefined ? undefined : read(own)
  return entry && Paths.same(entry.directory, directory) ? entry : undefined
}

/** The name of the entry that has this identity. */
export function nameOf(identity: string): string {
  return identity.replace(/@\d+$/, "")
}

/** An identity starts as a file's time, which a copy does not keep. This writes it down. */
export function stamp({ gitdir, identity }: Info): void {
  const file = path.join(gitdir, STAMP)
  if (!Paths.exists(file)) writeFileSync(file, `${identity.slice(identity.lastIndexOf("@") + 1)}\n`)
}

/**
 * Makes the entry in `from`, which is or will be at `to`, and a directory name each other. `git worktree repair`
 * would also rewrite every other worktree, and in a copied repository those are the original's.
 */
export async function point(from: string, directory: string, to = from): Promise<void> {
  const dotgit = path.join(directory, ".git")
  const slashes = (file: string): string => file.replaceAll(path.sep, "/")
  await writeFile(path.join(from, "gitdir"), `${slashes(dotgit)}\n`)
  if (gitdir(directory) === to) return
  // Git hides this file on Windows, where a hidden file cannot be overwritten.
  await rm(dotgit)
  await writeFile(dotgit, `gitdir: ${slashes(to)}\n`)
}

/** Why the entry in a git directory is locked, or undefined if it is not. */
export function lockReason(directory: string): string | undefined {
  const file = path.join(directory, "locked")
  return Paths.exists(file) ? Paths.read(file) : undefined
}

/** Whether the directory still holds this entry's checkout, and not something put there since. */
export function isLive(entry: Info): boolean {
  const pointer = gitdir(entry.directory)
  return pointer !== undefined && (pointer === entry.gitdir || Paths.same(pointer, Paths.real(entry.gitdir)))
}
