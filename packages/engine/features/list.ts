export * as List from "./list.js"

import { Cache, Clock, Effect, Fiber } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import type { Head } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Refs } from "../git/refs.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Merged } from "../inventory/merged.js"
import { Target } from "../inventory/target.js"
import { History } from "../operations/history.js"
import { explain } from "../report.js"
import { Gone } from "../store/gone.js"
import { Paths } from "../system/paths.js"
import type { Listed } from "../../sdk/rpc.js"
import { Ports } from "./provisioning/ports.js"
import { Protection } from "./retention/protection.js"
import { Edits } from "./retention/edits.js"
import { Use } from "./retention/use.js"
import { Activity } from "./sessions/activity.js"
import { Preparation } from "./tasks/preparation.js"
import { Serve } from "./tasks/serve.js"

const CONCURRENCY = 8
const EACH_SECONDS = 5
const ALL_SECONDS = 30

type Distance = Pick<Listed, "ahead" | "behind">
type Reading = Head & Distance & Pick<Listed, "dirty" | "diagnostic" | "merged" | "lastUsed">
type Measure = (head: string) => Effect.Effect<Distance, LifecycleError>

const nowhere: Distance = { ahead: null, behind: null }

/** Every worktree with its state. It only reads, and takes no index lock. */
export const run = Effect.fn("Worktree.list")(function* (): Host.Steps<Listed[], Activity.Service> {
  const deadline = (yield* Clock.currentTimeMillis) + ALL_SECONDS * 1000
  // The host may still have a row for one that another process has removed.
  const known = (yield* Target.scan()).filter(
    ({ repository, directory, entry, record }) =>
      entry || record || Paths.exists(directory) || !Gone.announced(repository, directory),
  )
  const worktrees = yield* Protection.survey(known)
  const measures = new Map<Repository.Info, Measure>()
  const defaults = new Map<Repository.Info, Effect.Effect<string | undefined>>()
  for (const repository of new Set(worktrees.map(({ target }) => target.repository))) {
    const branch = yield* Effect.cached(soon(Refs.defaultBranch(repository.checkout)))
    defaults.set(repository, branch)
    measures.set(repository, yield* fromDefault(repository, branch))
  }

  const sessions = yield* Effect.orElseSucceed((yield* Activity.Service).sessions, () => [])
  // Many worktrees have one base, which is looked up once.
  const bases = yield* Cache.make({
    capacity: Infinity,
    lookup: ([repository, baseBranch]: readonly [Repository.Info, string | undefined]) =>
      Effect.gen(function* () {
        const name = yield* soon(Merged.base(repository, { baseBranch }))
        return { name, tips: yield* Effect.cached(Merged.tips(repository, name)) }
      }),
  })
  const operations = [...defaults.keys()].flatMap(History.running)

  const row = Effect.fnUntraced(function* ({ target, ...protection }: Protection.Info): Host.Steps<Listed> {
    const base = yield* Cache.get(bases, [target.repository, target.record?.baseBranch])
    const millis = Math.min(EACH_SECONDS * 1000, deadline - (yield* Clock.currentTimeMillis))
    const late = refuse("git", "git did not answer in time")
    const last = { branch: target.record?.branch ?? null, head: target.record?.head ?? null }
    const reading = yield* (millis > 0 ? read(target, measures.get(target.repository), base.tips) : late).pipe(
      Effect.timeoutOrElse({ duration: Math.max(millis, 1), orElse: () => late }),
      explain(),
      Effect.catch((error) =>
        Effect.succeed<Reading>({
          ...last,
          ...nowhere,
          dirty: null,
          merged: false,
          lastUsed: 0,
          diagnostic: error.message,
        }),
      ),
    )
    const payload = yield* Target.payload({ ...target, ...reading })
    const port = yield* Ports.of(target.repository, target.slug)
    const { state, error } = Preparation.read(target.repository, target.slug)
    const server = Serve.state(target.repository, target.slug, (yield* Host.Service).options)
    return {
      ...payload,
      baseBranch: base.name ?? target.record?.baseBranch ?? null,
      ...reading,
      ...protection,
      protectedBy: [...protection.protectedBy],
      port,
      lastUsed: Math.floor(Math.max(reading.lastUsed, yield* Use.last(target, sessions))),
      state,
      ...(error && { error }),
      server,
      ...History.progress(operations, target),
    }
  })
  const rows = yield* Effect.forEach(worktrees, row, { concurrency: CONCURRENCY })
  return rows.toSorted((left, right) => left.directory.localeCompare(right.directory))
})

const read = Effect.fnUntraced(function* (
  target: Target.Info,
  measure: Measure | undefined,
  bases: Effect.Effect<readonly string[], LifecycleError>,
): Host.Steps<Reading> {
  const state = Target.state(target)
  if (state !== "live")
    return yield* refuse(
      "unknown",
      state === "orphan" ? "git no longer knows this directory" : "the directory is missing or empty",
    )
  // Git would answer for a checkout further up.
  if (!Entry.gitdir(target.directory)) return yield* refuse("unknown", "it is not a git checkout")
  const status = yield* Changes.read(target, "--branch")
  const header = (name: string): string | undefined => status.branch.get(name)
  const head = header("oid")?.match(/^[0-9a-f]+$/)?.[0] ?? null
  const branch = header("head") === "(detached)" ? null : (header("head") ?? null)
  const upstream = header("ab")?.match(/\d+/g)
  const distance = upstream ? counts(upstream) : head && measure && target.entry ? yield* measure(head) : nowhere
  const dirty = status.paths.length > 0
  const merged =
    !dirty && !!head && !!target.entry && (yield* Merged.worktree(target.repository, target.entry.gitdir, head, bases))
  return { branch, head, ...distance, dirty, merged, lastUsed: yield* Edits.among(target.directory, status.paths) }
})

/** Measures against the default branch, for a worktree that follows no upstream. Many are at one commit, which is walked once. */
const fromDefault = Effect.fnUntraced(function* (
  repository: Repository.Info,
  defaultBranch: Effect.Effect<string | undefined>,
): Effect.fn.Return<Measure> {
  const tip = yield* defaultBranch.pipe(
    Effect.flatMap((branch) => (branch ? Refs.find(repository.checkout, branch) : Effect.undefined)),
    soon,
    Effect.forkChild({ startImmediately: true }),
  )
  const known = new Map<string, Distance>()
  return Effect.fnUntraced(function* (head) {
    const base = yield* Fiber.join(tip)
    if (!base || base === head) return base ? { ahead: 0, behind: 0 } : nowhere
    const walk = ["rev-list", "--left-right", "--count", `${head}...${base}`, "--"]
    const distance = known.get(head) ?? counts((yield* Git.run(repository.checkout, walk)).split("\t"))
    known.set(head, distance)
    return distance
  })
})

function soon<A>(question: Effect.Effect<A, LifecycleError>): Effect.Effect<A | undefined> {
  return Effect.orElseSucceed(Effect.timeout(question, EACH_SECONDS * 1000), () => undefined)
}

function counts([ahead, behind]: readonly string[]): Distance {
  return { ahead: Number(ahead), behind: Number(behind) }
}
