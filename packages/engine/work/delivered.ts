export * as Delivered from "./delivered.js"

import { Effect } from "effect"
import { attempt, type LifecycleError } from "../error.js"
import type { Checkout } from "../git/checkout.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Writes } from "../store/writes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"

// What a worktree's last handoff wrote into another checkout. The next handoff or a land may replace what is untouched.

type File = NonNullable<Writes.Info["handoff"]>["files"][number]

export interface Info {
  /** All that it wrote there, and those files that are still as it wrote them. */
  readonly all: ReadonlyMap<string, File>
  readonly untouched: ReadonlyMap<string, File>
}

export const read = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  root: string,
): Effect.fn.Return<Info, LifecycleError> {
  const { handoff } = (yield* Writes.store.read(repository, slug)) ?? {}
  const all = new Map(handoff && Paths.same(handoff.root, root) ? handoff.files.map((file) => [file.name, file]) : [])
  const prints = yield* attempt(() => Print.all(root, [...all.keys()]))
  return { all, untouched: new Map([...all].filter(([name, { print }]) => prints.get(name) === print)) }
})

/** The changes that take back what the worktree has withdrawn since, given those that lead to `tree`. */
export const withdrawn = Effect.fnUntraced(function* (
  checkout: Checkout,
  { untouched }: Info,
  changes: readonly Trees.Change[],
  tree: string,
): Effect.fn.Return<Trees.Change[], LifecycleError> {
  const names = new Set(untouched.keys()).difference(new Set(changes.map(({ name }) => name)))
  const files = names.size > 0 ? yield* Trees.files(checkout, tree) : undefined
  return Array.from(names, (name) => ({ name, from: untouched.get(name)?.to, to: files?.get(name) })).filter(
    ({ from, to }) => !Trees.same(from, to),
  )
})
