export * as Repository from "./repository.js"

import { Effect } from "effect"
import { chmodSync, mkdirSync, statSync } from "node:fs"
import path from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Host } from "../host.js"
import { Paths } from "../system/paths.js"
import { Entry } from "./entry.js"

/** A git repository, and the folder in it where this plugin keeps its state. */
export interface Info {
  /** A checkout to run git in. */
  readonly checkout: string
  readonly common: string
  readonly state: string
}

/** The repository whose checkout has its root at `checkout`, if there is one. */
export function find(checkout: string): Info | undefined {
  const common = Entry.common(checkout)
  return common ? { checkout, common, state: path.join(common, "opencode-worktree") } : undefined
}

/** The repository of a checkout, or a refusal. */
export function open(checkout: string): Effect.Effect<Info, LifecycleError> {
  return Effect.suspend(() => {
    const repository = find(checkout)
    return repository
      ? Effect.succeed(repository)
      : refuse("invalid", `${checkout} is not a git checkout. Nothing was changed.`)
  })
}

/** Makes a folder of our state, with its parents. Returns its path. */
export function makeFolder(repository: Info, name: string): string {
  const folder = path.join(repository.state, name)
  if (Paths.exists(folder)) return folder
  mkdirSync(folder, { recursive: true })
  for (let made = folder; made !== repository.common; made = path.dirname(made)) share(repository, made)
  return folder
}

/** In a repository that a group shares, opens one of our files or folders to that group, as git does with its own. */
export function share(repository: Info, file: string): void {
  const { mode } = statSync(path.join(repository.common, "objects"))
  if (!(mode & 0o020)) return
  const own = statSync(file)
  // One that is another member's is open already.
  if (own.uid === process.getuid?.())
    chmodSync(file, (own.mode & 0o7777) | (mode & (own.isDirectory() ? 0o2077 : 0o066)))
}

/** The project's repositories, the primary checkout's first. OpenCode counts clones of one remote as one project. */
export const all = Effect.fnUntraced(function* (rows?: readonly Host.Row[]): Host.Steps<readonly [Info, ...Info[]]> {
  const host = yield* Host.Service
  const found: [Info, ...Info[]] = [yield* open(host.primary)]
  for (const row of rows ?? (yield* host.inventory.list)) {
    const clone = row.strategy === undefined ? find(row.directory) : undefined
    if (clone && !found.some((known) => Paths.same(known.common, clone.common))) found.push(clone)
  }
  return found
})
