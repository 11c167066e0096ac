export * as Retention from "./retention.js"

import { Clock, Effect, Result, Semaphore } from "effect"
import { attempt, refuse } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { Changes } from "../../inventory/changes.js"
import { Merged } from "../../inventory/merged.js"
import { Published } from "../../inventory/published.js"
import { Target } from "../../inventory/target.js"
import { Remote } from "../../operations/remote.js"
import { Remove } from "../../operations/remove.js"
import { explain, logged } from "../../report.js"
import { Claims } from "../../store/claims.js"
import { Janitor } from "../../store/janitor.js"
import { Paths } from "../../system/paths.js"
import { Tree } from "../../system/tree.js"
import { Summary } from "../../work/summary.js"
import type { Worktrees } from "../../../sdk/effect.js"
import type { Cleanup, Protection as Reason } from "../../../sdk/rpc.js"
import type { Instance } from "../instance.js"
import { Activity } from "../sessions/activity.js"
import { Edits } from "./edits.js"
import { Protection } from "./protection.js"
import { Use } from "./use.js"

const MINUTE = 60_000

interface Input {
  readonly dryRun?: boolean | undefined
  /** Replaces the option of that name. */
  readonly keep?: number | undefined
  /** Only merged worktrees go. The option `keep` spares none of them. */
  readonly merged?: boolean | undefined
  /** The same for those that hold no work. With both, either kind goes. */
  readonly empty?: boolean | undefined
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
  const all = yield* Target.scan()
  const worktrees = yield* Protection.survey(
    yield* attempt(() => Tree.filter(all, (item) => Target.state(item) === "live")),
  )
  const free = worktrees.filter((item) => item.protectedBy.length === 0)
  // A pull request is merged on the server, so that is asked first.
  const notes = input.merged
    ? yield* Remote.refresh(free.map(({ target }) => target).filter(({ directory }) => !input.skip?.(directory)))
    : []
  const done = input.merged || input.empty ? (target: Target.Info) => isDone(target, input) : undefined
  const candidates = done ? yield* Effect.filter(free, ({ target }) => done(target), { concurrency: 4 }) : free
  const keep = input.keep ?? (done ? 0 : (host.options.keep ?? Infinity))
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
  const surplus = new Set(
    unprotected
      .toSorted((left, right) => right.used - left.used)
      .slice(keep)
      .map((item) => item.directory),
  )

  const result: Cleanup = { removed: [], kept: [], ...(notes.length > 0 && { notes }) }
  for (const { target, protectedBy } of worktrees) {
    const { directory } = target
    const own = host.caller.directory !== undefined && Paths.leadsInto(directory, host.caller.directory)
    const due = surplus.has(directory)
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
          : yield* remove(target, done)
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
): Effect.fn.Return<void> {
  const [created, turn] = [[] as string[], yield* Semaphore.make(1)]
  const failures = new Map<string, { readonly count: number; readonly until: number }>()
  const next = Effect.gen(function* () {
    const fresh = created.splice(0)
    if (fresh.length === 0 || (yield* instance.options).keep === undefined) return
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
  yield* tree.on("created", ({ directory }) => {
    created.push(directory)
    return Janitor.soon(turn.withPermit(next).pipe(logged("Retention failed")))
  })
  yield* tree.on("removed", ({ directory }) => Effect.sync(() => failures.delete(directory)))
})

/** `created` comes just before its operation is settled, and until then the worktree would not be counted. */
function finished(directory: string): Host.Step {
  const repository = Repository.find(directory)
  const unsettled = (): boolean => !!repository && Claims.unsettled(repository).has(Paths.key(directory))
  return Effect.ignore(Effect.repeat(Effect.sleep(20), { while: unsettled }).pipe(Effect.timeout("20 seconds")))
}

/** Returns why the worktree was kept after all, if it was. */
const remove = Effect.fnUntraced(function* (
  target: Target.Info,
  done: ((target: Target.Info) => Effect.Effect<boolean, never, Host.Service>) | undefined,
): Host.Steps<Omit<Cleanup["kept"][number], "directory"> | undefined, Activity.Service> {
  const { directory } = target
  const protection = Target.find(directory).pipe(
    Effect.flatMap((now) => Protection.survey(now ? [now] : [])),
    Effect.map(([found]) => found?.protectedBy),
    Effect.provideService(Activity.Service, yield* Activity.Service),
  )
  // Earlier removals and the teardown take time, in which somebody may pin this one or open a terminal in it.
  const veto = Effect.gen(function* () {
    if ((yield* protection)?.length) return yield* refuse("protected", "It is protected")
    if (done && !(yield* done(target))) return yield* refuse("dirty", "It has new work that is not merged.")
  })
  const outcome = yield* Remove.run({ directory, force: false, reason: "retention", veto: () => veto }).pipe(
    explain(),
    Effect.result,
  )
  if (Result.isSuccess(outcome)) return undefined
  const reasons = yield* protection
  if (!reasons) return undefined
  return reasons.length > 0 ? { protectedBy: [...reasons] } : { protectedBy: [], error: outcome.failure.message }
})

/** Whether a worktree is merged, or holds no work. When in doubt, it is neither. */
const isDone = Effect.fnUntraced(
  function* (target: Target.Info, { merged, empty }: Input): Host.Steps<boolean> {
    const { repository, entry, record } = target
    const head = entry && (yield* new Checkout(entry.gitdir).head()).head
    if (!head) return false
    const bases = yield* Effect.cached(Merged.baseTips(repository, record))
    const landed =
      merged && (Published.merged(target, head) || (yield* Merged.worktree(repository, entry.gitdir, head, bases)))
    if ((!landed && !empty) || (yield* Changes.read(target)).paths.length > 0) return false
    if (landed) return true
    const { commits, files, conflicts } = yield* Summary.of(target, { head, paths: [], touched: 0, tips: yield* bases })
    return commits + files + conflicts.length === 0 && (yield* new Checkout(entry.gitdir).underWay()).length === 0
  },
  Effect.orElseSucceed(() => false),
)

const lastUsed = Effect.fnUntraced(function* (
  target: Target.Info,
  sessions: readonly Activity.Session[],
): Effect.fn.Return<number, never, Host.Service> {
  return Math.max(yield* Use.last(target, sessions), target.entry ? yield* Edits.latest(target) : 0)
})
