export * as Paths from "./paths.js"

import { Result } from "effect"
import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs"
import path from "node:path"

// An error costs several times as much as the look itself.
const quiet = { throwIfNoEntry: false }

/** Whether `child` is `parent` or lies under it. Give it real paths; `wt-2` is not under `wt`. */
export function contains(parent: string, child: string, platform: typeof path.posix = path): boolean {
  const relative = platform.relative(parent, child)
  return relative.split(platform.sep)[0] !== ".." && !platform.isAbsolute(relative)
}

/** One spelling for each path, to compare or index by. Windows ignores case and the kind of slash. */
export function key(directory: string, platform: typeof path.posix = path): string {
  const resolved = platform.resolve(directory)
  return platform.sep === "\\" ? resolved.toLowerCase() : resolved
}

/** Whether two real paths name the same place. */
export function same(left: string, right: string, platform: typeof path.posix = path): boolean {
  return key(left, platform) === key(right, platform)
}

/** The path with symlinks (macOS's `/private`) and case resolved, as far as it exists. */
export function real(input: string): string {
  const absolute = path.resolve(input)
  const resolved = orMissing(() => realpathSync.native(absolute))
  if (resolved || path.dirname(absolute) === absolute) return resolved ?? absolute
  const parent = real(path.dirname(absolute))
  const last = path.join(parent, path.basename(absolute))
  // A link to a worktree that was deleted is still a spelling of that worktree.
  return orMissing(() => lstatSync(last))?.isSymbolicLink() ? real(path.resolve(parent, readlinkSync(last))) : last
}

/** The same for many paths, most of which share a parent. */
export function realAll(inputs: readonly string[]): string[] {
  return Array.from(Map.groupBy(inputs, path.dirname)).flatMap(([parent, group]) => {
    const resolved = realOrGiven(parent)
    // A folder that may not be listed can still be passed through.
    const children = Result.getOrElse(
      Result.try(() => readdirSync(resolved, { withFileTypes: true })),
      () => [],
    )
    const plain = new Set(children.flatMap((child) => (child.isDirectory() ? child.name : [])))
    return group.map((input) => {
      const name = path.basename(input)
      return plain.has(name) ? path.join(resolved, name) : realOrGiven(input)
    })
  })
}

/** The same for somebody else's path, which may not be ours to look at. */
export function realOrGiven(input: string): string {
  return Result.getOrUndefined(Result.try(() => real(input))) ?? input
}

/** Whether a path, however it is spelled, leads to the real path `directory` or under it. */
export function leadsInto(directory: string, spelled: string): boolean {
  return contains(directory, realOrGiven(spelled))
}

/** Whether anything is there, a dangling symlink included. Throws when it cannot tell. */
export function exists(file: string | Buffer): boolean {
  return orMissing(() => lstatSync(file, quiet)) !== undefined
}

/** Whether a path is somebody else's, under a folder that we may not enter. */
export function closed(file: string): boolean {
  const looked = Result.try(() => lstatSync(file, quiet))
  return Result.isFailure(looked) && ["EACCES", "EPERM"].includes(Object(looked.failure).code)
}

/** Whether a directory is there. Throws when it cannot tell. */
export function isDirectory(file: string | Buffer): boolean {
  return orMissing(() => statSync(file, quiet))?.isDirectory() ?? false
}

/** The names in a directory, and none if it is missing. */
export function list(directory: string): string[] {
  return orMissing(() => readdirSync(directory)) ?? []
}

/** A small file's text without its last newline, or undefined if it is missing. */
export function read(file: string): string | undefined {
  // Reading a pipe would stop the whole server.
  return orMissing(() => ((statSync(file, quiet)?.isFIFO() ?? true) ? undefined : readFileSync(file, "utf8")))?.replace(
    /\r?\n$/,
    "",
  )
}

/** Only "no such file" means missing: a file that may not be read must never pass for one that is gone. */
export function orMissing<A>(look: () => A): A | undefined {
  try {
    return look()
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(Object(error).code)) return undefined
    throw error
  }
}

/** The folder of the checkout `to` that matches a folder of the checkout `from`, or else its root. */
export function counterpart(folder: string, from: string, to: string): string {
  const same = path.join(to, path.relative(from, folder))
  return isDirectory(same) ? same : to
}
