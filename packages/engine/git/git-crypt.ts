export * as GitCrypt from "./git-crypt.js"

import { Effect } from "effect"
import { symlink } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Paths } from "../system/paths.js"
import { Entry } from "./entry.js"
import type { Repository } from "./repository.js"

// git-crypt looks for its keys in each worktree's own git directory, which is empty when git checks the files out.

/** The settings that `borrow` needs. */
export const filters = /^filter\.git-crypt.*\.(smudge|clean)$/

/** What lets one git command use the source checkout's keys. */
export function borrow(
  repository: Repository.Info,
  settings: readonly (readonly [string, string])[],
): { readonly args: string[]; readonly env: Record<string, string> } {
  const folder = keys(repository)
  const args = settings.flatMap(([key, command]) =>
    folder && filters.test(key) ? ["-c", `${key}=GIT_DIR="$OPENCODE_GIT_CRYPT" ${command}`] : [],
  )
  return { args, env: folder && args.length > 0 ? { OPENCODE_GIT_CRYPT: path.dirname(folder) } : {} }
}

/** Gives a worktree the keys by a link, so that no copy of them outlives `git-crypt lock`. */
export function link(repository: Repository.Info, entry: Entry.Info): Effect.Effect<void, LifecycleError> {
  const [folder, own] = [keys(repository), path.join(entry.gitdir, "git-crypt")]
  if (!folder || Paths.exists(own)) return Effect.void
  return attempt(() => symlink(path.relative(entry.gitdir, folder), own, "junction"))
}

function keys(repository: Repository.Info): string | undefined {
  return [repository.common, Entry.gitdir(repository.checkout) ?? repository.common]
    .map((gitdir) => Paths.real(path.join(gitdir, "git-crypt")))
    .find((folder) => Paths.list(path.join(folder, "keys")).length > 0)
}
