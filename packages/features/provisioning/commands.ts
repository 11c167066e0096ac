export * as Commands from "./commands.js"

import { Effect } from "effect"
import type { LifecycleError } from "../../core/error.js"
import { Repository } from "../../core/git/repository.js"
import type { Options } from "../../core/options.js"
import { Shell } from "../../core/process/shell.js"
import type { Worktree } from "../../schema/payload.js"
import type { Worktrees } from "../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"
import { Logs } from "./logs.js"
import { Ports } from "./ports.js"

const hooks = [
  ["create.after", "setup"],
  ["reset.after", "setup"],
  ["remove.before", "teardown"],
] as const

/** Runs the `setup`, `teardown` and `afterRemove` commands. */
export const attach = Effect.fnUntraced(function* (
  tree: Worktrees,
  instance: Instance,
  options: Options.Info,
): Effect.fn.Return<void> {
  const seconds = options.hookTimeout
  const inWorktree = Effect.fnUntraced(function* (label: string, command: string, worktree: Worktree) {
    const { repository, source } = yield* homeOf(instance, worktree)
    const env = environment(worktree, source, yield* Ports.of(repository, worktree.slug))
    yield* Shell.run({
      label,
      command,
      cwd: worktree.directory,
      env,
      seconds,
      log: Logs.file(repository, worktree.slug),
    })
  })
  const inPrimary = Effect.fnUntraced(function* (worktree: Worktree): Effect.fn.Return<void, LifecycleError> {
    const env = environment(worktree, instance.primary, yield* instance.run(Ports.last(worktree)))
    const log = Logs.file(yield* Repository.open(instance.primary), worktree.slug)
    for (const command of options.afterRemove)
      yield* Shell.run({ label: "afterRemove", command, cwd: instance.primary, env, seconds, log })
  })
  // One hook for each command, so that each has the whole timeout, and under force one's failure does not skip the rest.
  for (const [name, label] of hooks)
    for (const command of options[label]) yield* tree.hook(name, (worktree) => inWorktree(label, command, worktree))
  if (options.afterRemove.length > 0) yield* tree.on("removed", inPrimary)
  yield* tree.on("removed", () => Effect.map(Repository.open(instance.primary), Logs.tidy))
})

/** Runs a project's start command, with its output in the worktree's log. */
export function start(
  command: string | undefined,
  directory: string,
  source: string,
): Effect.Effect<void, LifecycleError> {
  if (!command?.trim()) return Effect.void
  const env = { OPENCODE_WORKTREE_BASE: source, OPENCODE_WORKTREE_PATH: directory }
  return Effect.flatMap(Logs.at(directory), (log) =>
    Shell.run({ label: "start", command, cwd: directory, env, log, login: true }),
  )
}

function environment(worktree: Worktree, source: string, port: number | null): Record<string, string> {
  return {
    OPENCODE_WORKTREE_PATH: worktree.directory,
    OPENCODE_WORKTREE_BASE: source,
    OPENCODE_WORKTREE_NAME: worktree.name,
    OPENCODE_WORKTREE_BRANCH: worktree.branch ?? "",
    OPENCODE_WORKTREE_SLUG: worktree.slug,
    OPENCODE_WORKTREE_PORT: String(port ?? ""),
  }
}
