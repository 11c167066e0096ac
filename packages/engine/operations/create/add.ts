export * as Add from "./add.js"

import { Effect, Fiber, type Scope } from "effect"
import { mkdir, rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import { Entry } from "../../git/entry.js"
import { Git } from "../../git/git.js"
import { GitCrypt } from "../../git/git-crypt.js"
import { Remotes } from "../../git/remotes.js"
import { Status } from "../../git/status.js"
import { Host } from "../../host.js"
import { Runner } from "../../process/runner.js"
import { Lease } from "../../store/lease.js"
import { Paths } from "../../system/paths.js"
import type { BranchChoice } from "./branch-choice.js"
import type { Plan } from "./plan.js"
import type { Reserve } from "./reserve.js"
import { Spare } from "./spare.js"

// Below this many files, starting the workers costs more than they save.
const parallel = ["-c", "checkout.workers=0", "-c", "checkout.thresholdForParallelism=500"]
const relevant = new RegExp(String.raw`^(checkout\.workers|core\.hookspath|hook\..*)$|${GitCrypt.filters.source}`)

/** A worktree that git has made, and what the person should know of it. */
export interface Made {
  readonly entry: Entry.Info
  readonly notes: readonly string[]
  /** What git's hooks printed. */
  readonly output: string | undefined
}

/** The reason on git's lock while an operation fills a worktree. After a crash it shows that the entry is ours. */
export function lockReason(id: string): string {
  return `OpenCode is creating this worktree (${id})`
}

/** Makes the worktree, and leaves it locked. `registered` runs once git knows it, perhaps before all files are there. */
export const add = Effect.fn("Worktree.checkout")(function* (
  plan: Plan.Info,
  place: Reserve.Place,
  id: string,
  registered: Host.Step,
): Host.Steps<Made> {
  const spare = yield* Spare.claim(plan.repository, plan.parent, id)
  if (!spare) return yield* byGit(plan, place, id, registered)
  const entry = yield* addEmpty(plan, place, id)
  yield* Spare.place(spare, entry)
  const workers = (yield* Git.settings(plan.source, relevant)).length === 0 ? parallel : []
  // This is the step that `git worktree add` would have taken. The settings make it see any file that was touched.
  const reset = [...workers, ...Status.strict, "reset", "--hard", "--no-recurse-submodules", "--quiet"]
  // Like that command, it names the folder: `core.worktree` could lead git to another checkout's files.
  yield* new Checkout(entry.gitdir, place.directory).git(reset, { group: true })
  // Until now the files only looked complete, and the reset would have undone an edit.
  yield* registered
  return { entry, output: undefined, notes: [] }
})

/** With `git worktree add`, hooks, filters and sparse patterns work as they do without us. */
const byGit = Effect.fnUntraced(function* (
  plan: Plan.Info,
  place: Reserve.Place,
  id: string,
  registered: Host.Step,
): Host.Steps<Made, Scope.Scope> {
  const { hookTimeout } = (yield* Host.Service).options
  const { repository, source } = plan
  const settings = yield* Git.settings(source, relevant)
  const keys = GitCrypt.borrow(repository, settings)
  // A hook would inherit the setting.
  const plain = settings.length === 0 && !Paths.exists(path.join(repository.common, "hooks", "post-checkout"))
  // `core.hooksPath` may lead into the files that are being checked out.
  const unhooked = plan.request?.untrusted ? yield* new Checkout(repository.common).withoutHooks() : []
  const args = [...Git.always, ...unhooked, ...(plain ? parallel : []), ...keys.args, ...command(plan, place, id)]
  const run = Runner.run({ program: "git", args, cwd: source, env: keys.env, seconds: Git.SECONDS, group: true })

  const has = (name: string): boolean => {
    const gitdir = Entry.gitdir(place.directory)
    // Another clone of the project may have taken that path at the same moment.
    return (
      gitdir !== undefined &&
      Entry.common(place.directory) === repository.common &&
      Paths.exists(path.join(gitdir, name))
    )
  }
  const scope = yield* Effect.scope
  // Two of these at once can each fail on the other's half-written entry. It is whole once git begins on the index.
  const git = yield* Effect.forkIn(run, scope).pipe(
    Effect.tap((fiber) =>
      Effect.raceFirst(
        Fiber.await(fiber),
        until(() => has("index.lock") || has("index"), 5),
      ),
    ),
    Lease.exclusive(repository, "entries"),
  )
  if (has("commondir")) yield* registered
  const late = until(() => has("index"), 100).pipe(Effect.andThen(Effect.sleep(hookTimeout * 1000)))
  const result = yield* Effect.raceFirst(Fiber.join(git), Effect.as(late, undefined))
  yield* Fiber.interrupt(git)

  const ending = result?.ending ?? { kind: "timedOut", seconds: hookTimeout }
  const stderr = result?.stderr.toString().trim() ?? ""
  // Git takes the worktree away again if the checkout fails, but not if only the hook does.
  const entry = has("index") ? entryAt(place.directory) : undefined
  if (!entry && ending.kind === "exited") return yield* Git.failed(source, args, { code: ending.code, stderr })
  if (!entry) return yield* refuse("git", `In ${source}, \`git worktree\` ${Runner.describe(ending)}.`)
  yield* GitCrypt.link(repository, entry)
  if (stderr) yield* Effect.logInfo(`While checking out ${place.directory}: ${stderr}`)
  const output = stderr ? `git worktree add:\n${stderr}` : undefined
  if (ending.kind === "exited" && ending.code === 0) return { entry, output, notes: [] }
  return {
    entry,
    output,
    notes: [`Git's post-checkout hook ${Runner.describe(ending)}. ${stderr.slice(0, 1000)}`.trim()],
  }
}, Effect.scoped)

/** Makes git's entry and the branch, with the directory empty and locked, for a snapshot or a spare to fill. */
export const addEmpty = Effect.fnUntraced(function* (
  plan: Plan.Info,
  place: Reserve.Place,
  id: string,
): Effect.fn.Return<Entry.Info, LifecycleError> {
  const args = command(plan, place, id, "--no-checkout")
  yield* Git.run(plan.source, args).pipe(Lease.exclusive(plan.repository, "entries"))
  return entryAt(place.directory) ?? (yield* refuse("git", `Git made no worktree at ${place.directory}.`))
})

/** Lifts the lock that a new worktree has. */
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
export const attach = Effect.fnUntraced(function* (directory: string, branch: BranchChoice.Info): Host.Steps {
  if (!Entry.gitdir(directory))
    return yield* refuse(
      "strategy",
      `The branch ${branch.name} cannot be checked out: ${directory} is not a git checkout.`,
    )
  yield* Checkout.open(directory)
  const how =
    branch.kind === "tracking"
      ? ["--track", "-C", branch.name, "--", branch.upstream.tracking]
      : [...(branch.kind === "new" ? ["--no-track", "-c"] : ["--"]), branch.name]
  const settings = branch.kind === "tracking" ? Remotes.trackable(branch.upstream) : []
  yield* Git.run(directory, [...settings, "switch", "--quiet", ...how], { group: true })
})

function command(plan: Plan.Info, { branch, directory }: Reserve.Place, id: string, ...more: string[]): string[] {
  const add = ["worktree", "add", "--quiet", "--lock", "--reason", lockReason(id), ...more]
  if (branch?.kind === "existing") return [...add, "--", directory, branch.name]
  if (branch?.kind === "tracking")
    return [
      ...Remotes.trackable(branch.upstream),
      ...add,
      "--track",
      "-B",
      branch.name,
      "--",
      directory,
      branch.upstream.tracking,
    ]
  // By name, as other tools read a branch's base from its reflog.
  if (branch) return [...add, "--no-track", "-b", branch.name, "--", directory, plan.base]
  return [...add, "--detach", "--", directory, plan.commit ?? plan.base]
}

function entryAt(directory: string): Entry.Info | undefined {
  return Entry.read(Entry.gitdir(directory) ?? directory)
}

function until(reached: () => boolean, millis: number): Effect.Effect<unknown> {
  return Effect.repeat(Effect.sleep(millis), { until: reached })
}
