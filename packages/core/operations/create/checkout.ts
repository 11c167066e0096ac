export * as Checkout from "./checkout.js"

import { Effect } from "effect"
import { mkdir, rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../../error.js"
import { Entry } from "../../git/entry.js"
import { Git } from "../../git/git.js"
import type { Host } from "../../host.js"
import { Lock } from "../../state/lock.js"
import { Paths } from "../../system/paths.js"
import type { Plan } from "./plan.js"
import type { Reserve } from "./reserve.js"

// Below this many files, starting the workers costs more than they save.
const parallel = ["-c", "checkout.workers=0", "-c", "checkout.thresholdForParallelism=500"]

/** The reason on git's lock while an operation fills a worktree. After a crash it shows that the entry is ours. */
export function lockReason(id: string): string {
  return `OpenCode is creating this worktree (${id})`
}

/** Makes git's entry and the branch, with the directory still empty and locked. */
export const register = Effect.fn("Worktree.register")(function* (
  plan: Plan.Info,
  place: Reserve.Place,
  id: string,
): Effect.fn.Return<Entry.Info, LifecycleError> {
  const { branch, directory } = place
  const mode = branch === null ? ["--detach"] : branch.commit ? [] : ["--no-track", "-b", branch.name]
  const start = branch?.commit ? branch.name : (plan.commit ?? plan.base)
  const add = ["worktree", "add", "--quiet", "--no-checkout", "--lock", "--reason", lockReason(id), ...mode]
  // Two of these at once can each fail on the other's half-written entry.
  yield* Git.run(plan.source, [...add, "--", directory, start]).pipe(Lock.exclusive(plan.repository, "entries"))
  const entry = Entry.read(Entry.gitdir(directory) ?? directory)
  return entry ?? (yield* refuse("git", `Git made no worktree at ${directory}.`))
})

/** What the user has set up that bears on a checkout. */
export interface Settings {
  readonly workers: boolean
  readonly hook: boolean
}

/** Reads those settings with one git call, which spares most checkouts a second one. */
export const settings = Effect.fnUntraced(function* (plan: Plan.Info): Effect.fn.Return<Settings, LifecycleError> {
  const keys = String.raw`^(checkout\.workers|core\.hookspath|hook\..*)$`
  const set = (yield* Git.ask(plan.source, ["config", "--name-only", "--get-regexp", keys])) ?? ""
  const hook = set.includes("hook") || Paths.exists(path.join(plan.repository.common, "hooks", "post-checkout"))
  return { workers: set.includes("checkout.workers"), hook }
})

/** Checks out the files as `git worktree add` would, hook included, but on every core unless the user has set that. */
export const populate = Effect.fn("Worktree.populate")(function* (
  entry: Entry.Info,
  commit: string,
  set: Settings,
): Effect.fn.Return<void, LifecycleError> {
  yield* Git.run(entry.directory, [
    ...(set.workers ? [] : parallel),
    "reset",
    "--hard",
    "--quiet",
    "--no-recurse-submodules",
  ])
  const args = ["0".repeat(commit.length), commit, "1"]
  if (set.hook) yield* Git.run(entry.directory, ["hook", "run", "--ignore-missing", "post-checkout", "--", ...args])
})

/** Lifts the lock that `register` set. */
export function unlock(entry: Entry.Info): Effect.Effect<void, LifecycleError> {
  return attempt(() => rm(path.join(entry.gitdir, "locked"), { force: true }))
}

/** Has another plugin's strategy make the worktree. Returns its real path, which that strategy chooses. */
export const delegate = Effect.fnUntraced(function* (
  strategy: Host.Strategy,
  plan: Plan.Info,
  place: Reserve.Place,
): Effect.fn.Return<string, LifecycleError> {
  yield* attempt(() => mkdir(plan.parent, { recursive: true }))
  const branch = plan.commit ?? (plan.base === "HEAD" ? undefined : plan.base)
  const made = yield* strategy.create({ sourceDirectory: plan.source, directory: place.directory, branch })
  if (!Paths.isDirectory(made.directory))
    return yield* refuse("strategy", `Worktree directory unavailable: ${made.directory}`)
  return Paths.real(made.directory)
})

/** Puts a checkout that another strategy made on the branch that was asked for. */
export const attach = Effect.fnUntraced(function* (
  directory: string,
  branch: NonNullable<Reserve.Place["branch"]>,
): Effect.fn.Return<void, LifecycleError> {
  if (!Entry.gitdir(directory))
    return yield* refuse(
      "strategy",
      `The branch ${branch.name} cannot be checked out: ${directory} is not a git checkout.`,
    )
  yield* Git.run(directory, ["switch", "--quiet", ...(branch.commit ? ["--"] : ["--no-track", "-c"]), branch.name])
})
