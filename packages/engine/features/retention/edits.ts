export * as Edits from "./edits.js"

import { Effect } from "effect"
import { lstat, readdir } from "node:fs/promises"
import path from "node:path"
import type { Host } from "../../host.js"
import { Changes } from "../../inventory/changes.js"
import type { Target } from "../../inventory/target.js"

/** How many files of one worktree are looked at, since an untracked folder can be of any size. */
const LIMIT = 2000

/** When a worktree's uncommitted changes were last touched, by anyone. It is 0 if there are none, or git cannot say. */
export function latest(target: Target.Info): Effect.Effect<number, never, Host.Service> {
  return Changes.read(target).pipe(
    Effect.flatMap(({ paths }) => among(target.directory, paths)),
    Effect.orElseSucceed(() => 0),
  )
}

/** The same, for changes that are known. */
export function among(directory: string, paths: readonly string[]): Effect.Effect<number> {
  return Effect.promise(() => newest(paths.slice(0, LIMIT).map((name) => path.join(directory, name))))
}

/** Goes by the change time, which a move sets too, and which no archive can put in the future. */
async function newest(queue: string[]): Promise<number> {
  let found = 0
  for (const file of queue) {
    const stats = await lstat(file).catch(() => undefined)
    found = Math.max(found, stats?.ctimeMs ?? (await deleted(file)))
    const names = stats?.isDirectory() && queue.length < LIMIT ? await readdir(file).catch(() => []) : []
    // Merely looking at a repository inside can write to its `.git`.
    for (const name of names.slice(0, LIMIT - queue.length)) if (name !== ".git") queue.push(path.join(file, name))
  }
  return found
}

/** A deletion shows in the nearest folder that is left. */
async function deleted(file: string): Promise<number> {
  const parent = path.dirname(file)
  return parent === file
    ? 0
    : lstat(parent).then(
        (stats) => stats.ctimeMs,
        () => deleted(parent),
      )
}
