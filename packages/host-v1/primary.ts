export * as Primary from "./primary.js"

import { Effect } from "effect"
import path from "node:path"
import {
  attempt,
  Entry,
  Here,
  type LifecycleError,
  type Options,
  Paths,
  Primary as Checkouts,
} from "../engine/index.js"
import { Instances } from "./instances.js"
import type { Seam } from "./seam.js"
import { Server } from "./server.js"

/** The checkout whose options and plugins serve a project. */
export interface Info {
  readonly directory: string
  readonly options: Options.Info
}

/**
 * The checkouts that may be the primary one, best first. The host's own answer is the first that it ever opened,
 * which may be a linked worktree, another clone, or a path that is gone.
 */
export function candidates({ project, worktree }: Seam.Instance): string[] {
  if (project.vcs !== "git") return []
  const found = [...main(project.worktree), project.worktree, ...main(worktree)].flatMap((checkout) =>
    Entry.common(checkout) ? checkout : [],
  )
  return found.length > 0 ? Array.from(new Set(found)) : [worktree]
}

/** The worktree that an instance is in. Undefined in a clone, and in the worktree that stands for a bare one. */
export const linked = Effect.fnUntraced(function* (instance: Seam.Instance): Effect.fn.Return<Here.Info | undefined> {
  const here = yield* Here.find(Paths.realOrGiven(instance.directory))
  return here && (here.record || candidates(instance)[0] !== instance.worktree) ? here : undefined
})

/** The first candidate that has this plugin. A disposal waits for event handlers, so a `handler` must not wait for it. */
export const find = Effect.fnUntraced(function* (
  caller: Seam.Link,
  handler: boolean,
): Effect.fn.Return<Info | undefined, LifecycleError> {
  for (const candidate of candidates(caller.instance)) {
    if (!handler) yield* Instances.settled(candidate)
    const directory = Server.state.options.has(candidate)
      ? candidate
      : (yield* attempt(() => caller.load(candidate))).instance.directory
    const options = Server.state.options.get(directory)
    if (options) return { directory, options: yield* options }
  }
  return undefined
})

/** The main checkout of a checkout's repository, or the worktree that stands for it in a bare one. */
function main(checkout: string): string[] {
  const common = Entry.common(checkout)
  if (!common) return []
  const root = path.basename(common) === ".git" ? path.dirname(common) : common
  return Checkouts.candidates(root, [checkout]).filter((candidate) => !Checkouts.isBareRoot(candidate))
}
