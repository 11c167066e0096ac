export * as Commands from "./commands.js"

import { Effect } from "effect"
import type { LifecycleError } from "../../core/error.js"
import type { Options } from "../../core/options.js"
import { Shell } from "../../core/process/shell.js"
import type { Worktree } from "../../schema/payload.js"
import type { Worktrees } from "../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"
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
    yield* Shell.run({ label, command, cwd: worktree.directory, env, seconds })
  })
  const inPrimary = Effect.fnUntraced(function* (worktree: Worktree): Effect.fn.Return<void, LifecycleError> {
    const env = environment(worktree, instance.primary, yield* instance.run(Ports.last(worktree)))
    for (const command of options.afterRemove)
      yield* Shell.run({ label: "afterRemove", command, cwd: instance.primary, env, seconds })
  })
  // One hook for each command, so that each has the whole timeout, and under force one's failure does not skip the rest.
  for (const [name, label] of hooks)
    for (const command of options[label]) yield* tree.hook(name, (worktree) => inWorktree(label, command, worktree))
  if (options.afterRemove.length > 0) yield* tree.on("removed", inPrimary)
})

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
