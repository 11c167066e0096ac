export * as Changes from "./changes.js"

import { Effect } from "effect"
import { attempt, refuse } from "../error.js"
import { Checkout } from "../git/checkout.js"
import type { Repository } from "../git/repository.js"
import { Status } from "../git/status.js"
import { Host } from "../host.js"
import { Writes } from "../store/writes.js"
import { Bytes } from "../system/bytes.js"
import { Print } from "../system/print.js"
import { Disposable } from "./disposable.js"
import type { Target } from "./target.js"

/** A checkout's branch, and what it has not committed. */
export interface Info {
  /** The `# branch.NAME` lines of `git status`, by name. */
  readonly branch: ReadonlyMap<string, string>
  /** Staged, unstaged, untracked, or changed inside a submodule. */
  readonly paths: readonly string[]
  /** Whether git found each tracked file as the index has it. One that `setup` wrote in is not. */
  readonly asIndexed: boolean
}

/** Reads a worktree's status. What `setup` wrote is no change, and nor is a link to the source's dependencies. */
export const read = Effect.fnUntraced(function* (
  { repository, directory, slug, record }: Pick<Target.Info, "repository" | "directory" | "slug" | "record">,
  wanted?: Pick<Status.Options, "branch">,
): Host.Steps<Info> {
  const { options, primary } = yield* Host.Service
  const checkout = Checkout.at(directory) ?? (yield* refuse("unknown", `${directory} is not a git checkout.`))
  const place = {
    root: directory,
    directory,
    source: record?.source ?? primary,
    disposable: Disposable.rule(options.disposable),
  }
  const written = yield* bySetup(repository, slug, directory)
  // A folder that `setup` made may have somebody's file in it too.
  const status = yield* Status.read(
    checkout,
    [...written].some((name) => name.includes("/")) ? "work" : "brief",
    wanted,
  )
  const own = (names: string[]): string[] => names.filter((name) => !written.has(name))
  const untracked = own(status.untracked).filter((name) => !Disposable.link(place, name))
  const paths = Status.changed({ ...status, edited: own(status.edited), deleted: own(status.deleted), untracked })
  const asIndexed = status.edited.length === 0 && !status.warning
  return { branch: status.branch, paths: paths.map(Bytes.text), asIndexed }
})

/** The files under `root` that are as provisioning and `setup` left them. */
export const bySetup = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  root: string,
): Effect.fn.Return<Set<string>> {
  const { setup = [] } = (yield* Writes.store.read(repository, slug)) ?? {}
  const prints = yield* Effect.orElseSucceed(
    attempt(() =>
      Print.readable(
        root,
        setup.map(({ name }) => name),
      ),
    ),
    () => undefined,
  )
  return new Set(setup.flatMap(({ name, print }) => (prints?.get(name) === print ? name : [])))
})
