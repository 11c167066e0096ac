export * as Retention from "./retention.js"

import { Clock, Effect, Queue, Result, type Scope } from "effect"
import { refuse } from "../../core/error.js"
import { Git } from "../../core/git/git.js"
import { Host } from "../../core/host.js"
import { Target } from "../../core/inventory/target.js"
import { Remove } from "../../core/operations/remove.js"
import { explain, logged } from "../../core/report.js"
import { Paths } from "../../core/system/paths.js"
import type { Worktrees } from "../../sdk/effect.js"
import type { Cleanup, Protection as Reason } from "../../sdk/rpc.js"
import type { Instance } from "../instance.js"
import { Activity } from "../sessions/activity.js"
import { Edits } from "./edits.js"
import { Protection } from "./protection.js"

const MINUTE = 60_000

interface Input {
  readonly dryRun?: boolean | undefined
  /** Worktrees that have only just been made. They count towards `keep`, but do not go. */
  readonly fresh?: readonly string[]
  /** Worktrees not to try this time. */
  readonly skip?: (directory: string) => boolean
}

/** Keeps the `keep` most recently used of the unprotected worktrees, and removes the rest with teardown and snapshot. */
export const cleanup = Effect.fn("Worktree.cleanup")(function* (input: Input): Host.Steps<Cleanup, Activity.Service> {
  const host = yield* Host.Service
  const activity = yield* Activity.Service
  const fresh = [
    ...(input.fresh ?? []),
    ...(yield* activity.now.pipe(
      Effect.map((now) => now.starting),
      Effect.orElseSucceed(() => []),
    )),
  ]
  const sessions = yield* activity.sessions
  const worktrees = (yield* Protection.survey()).filter(({ target }) => Target.state(target) === "live")
  const candidates = worktrees.filter((item) => item.protectedBy.length === 0)
  const { keep = Infinity } = host.options
  // Finding the last use runs git in each worktree, which is wasted if all of them stay, or none.
  const ranked = keep > 0 && keep < candidates.length
  const unprotected = yield* Effect.forEach(
    candidates,
    ({ target }) =>
      Effect.map(ranked ? lastUsed(target, sessions) : Effect.succeed(0), (used) => ({
        directory: target.directory,
        used,
      })),
    { concurrency: 4 },
  )
  const spare = unprotected
    .toSorted((left, right) => right.used - left.used)
    .slice(keep)
    .map((item) => item.directory)

  const result: Cleanup = { removed: [], kept: [] }
  for (const { target, protectedBy } of worktrees) {
    const { directory } = target
    const own = host.caller.directory !== undefined && Paths.leadsInto(directory, host.caller.directory)
    const due = spare.includes(directory)
    const reasons: Reason[] = [
      ...protectedBy,
      ...(own ? ["caller" as const] : []),
      ...(due && fresh.includes(directory) ? ["creating" as const] : []),
    ]
    const kept =
      !due || reasons.length > 0 || input.skip?.(directory)
        ? { protectedBy: reasons }
        : input.dryRun
          ? undefined
          : yield* remove(directory)
    if (kept) result.kept.push({ directory, ...kept })
    else result.removed.push(directory)
  }
  return result
})

/** Runs a cleanup after creates, one at a time. A worktree that fails is not tried for a minute, then two, up to an hour. */
export const attach = Effect.fnUntraced(function* (
  tree: Worktrees,
  instance: Instance,
  run: Activity.Run,
): Effect.fn.Return<void, never, Scope.Scope> {
  const created = yield* Queue.unbounded<string>()
  const failures = new Map<string, { readonly count: number; readonly until: number }>()
  const next = Effect.gen(function* () {
    const fresh = yield* Queue.takeAll(created)
    if ((yield* instance.options).keep === undefined) return
    const now = yield* Clock.currentTimeMillis
    const skip = (directory: string): boolean => (failures.get(directory)?.until ?? 0) > now
    const result = yield* run(Effect.andThen(Effect.forEach(fresh, finished), cleanup({ fresh, skip })))
    for (const { directory, error } of result.kept.filter((item) => item.error !== undefined)) {
      const count = (failures.get(directory)?.count ?? 0) + 1
      const minutes = Math.min(2 ** (count - 1), 60)
      failures.set(directory, { count, until: (yield* Clock.currentTimeMillis) + minutes * MINUTE })
      yield* Effect.logWarning(`Retention kept ${directory}, and leaves it for ${minutes} min: ${error}`)
    }
  })
  yield* next.pipe(logged("Retention failed"), Effect.forever, Effect.forkScoped)
  yield* tree.on("created", ({ directory }) => Queue.offer(created, directory))
  yield* tree.on("removed", ({ directory }) => Effect.sync(() => failures.delete(directory)))
})

/** `created` comes just before its operation lets go, and until then the worktree would not be counted. */
function finished(directory: string): Host.Step {
  return Effect.ignore(Effect.scoped(Target.claim(directory)))
}

/** Returns why the worktree was kept after all, if it was. */
const remove = Effect.fnUntraced(function* (
  directory: string,
): Host.Steps<Omit<Cleanup["kept"][number], "directory"> | undefined, Activity.Service> {
  const protection = Protection.survey().pipe(
    Effect.map((found) => found.find(({ target }) => target.directory === directory)?.protectedBy),
    Effect.provideService(Activity.Service, yield* Activity.Service),
  )
  // Earlier removals and the teardown take time, in which somebody may pin this one or open a terminal in it.
  const veto = Effect.flatMap(protection, (reasons) =>
    reasons?.length ? refuse("protected", "It is protected") : Effect.void,
  )
  const outcome = yield* Remove.run({ directory, force: false, reason: "retention", veto }).pipe(
    explain(),
    Effect.result,
  )
  if (Result.isSuccess(outcome)) return undefined
  const reasons = yield* protection
  if (!reasons) return undefined
  return reasons.length > 0 ? { protectedBy: [...reasons] } : { protectedBy: [], error: outcome.failure.message }
})

/** The latest of: its creation, a move of its HEAD, an edit, and anything in one of its sessions. */
const lastUsed = Effect.fnUntraced(function* (
  target: Target.Info,
  sessions: readonly Activity.Session[],
): Effect.fn.Return<number, never, Host.Service> {
  const moved = target.entry ? yield* headMoved(target.entry.gitdir) : 0
  const edited = target.entry
    ? yield* Edits.latest(target.directory, target.record?.source ?? target.repository.checkout)
    : 0
  return sessions
    .filter((session) => Paths.contains(target.directory, session.directory))
    .reduce(
      (latest, session) => Math.max(latest, session.updated),
      Math.max(target.record?.created ?? 0, moved, edited),
    )
})

/** Asks git, since `git gc` rewrites the reflog's file and a reftable has none. Without a reflog it is 0. */
function headMoved(gitdir: string): Effect.Effect<number> {
  const args = ["log", "--walk-reflogs", "-1", "--no-show-signature", "--date=unix", "--format=%gd", "HEAD", "--"]
  return Git.run(gitdir, Git.at(gitdir, args)).pipe(
    Effect.map((selector) => Number(selector.match(/@\{(\d+)\}/)?.[1] ?? 0) * 1000),
    Effect.orElseSucceed(() => 0),
  )
}
