export * as List from "./list.js"

import { Cache, Clock, Effect, Fiber } from "effect"
import path from "node:path"
import { PullRequest } from "../../schema/payload.js"
import { type LifecycleError, refuse } from "../error.js"
import type { Head } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Refs } from "../git/refs.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Merged } from "../inventory/merged.js"
import { Published } from "../inventory/published.js"
import { Target } from "../inventory/target.js"
import { History } from "../operations/history.js"
import { Remote } from "../operations/remote.js"
import { explain } from "../report.js"
import { Gone } from "../store/gone.js"
import { Paths } from "../system/paths.js"
import { Summary } from "../work/summary.js"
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
type Reading = Head &
  Distance &
  Pick<Listed, "dirty" | "diagnostic" | "merged" | "lastUsed"> & { readonly paths?: readonly string[] }
type Measure = (head: string) => Effect.Effect<Distance, LifecycleError>

const nowhere: Distance = { ahead: null, behind: null }

export interface Input {
  readonly work?: boolean | undefined
  /** Fetches the bases and asks about pull requests first. Otherwise those are as they were last seen. */
  readonly online?: boolean | undefined
  /** Whether pull requests may be asked about in the background. */
  readonly background?: boolean | undefined
  /** The names or paths of the only worktrees that are wanted. */
  readonly only?: readonly string[] | undefined
  /** Runs no git, so it has only what is recorded. */
  readonly quick?: boolean | undefined
}

/** Every worktree with its state. It changes no checkout, and takes no index lock. */
export const run = Effect.fn("Worktree.list")(function* ({
  only,
  ...input
}: Input): Host.Steps<Listed[], Activity.Service> {
  const wanted = only && new Set(only)
  // The host may still have a row for one that another process has removed.
  const known = (yield* Target.scan()).filter(
    ({ repository, directory, entry, record }) =>
      entry || record || Paths.exists(directory) || !Gone.announced(repository, directory),
  )
  const targets = known.filter(
    ({ directory }) => !wanted || wanted.has(directory) || wanted.has(path.basename(directory)),
  )
  if (input.online) yield* Remote.refresh(targets)
  const deadline = (yield* Clock.currentTimeMillis) + ALL_SECONDS * 1000
  const worktrees = yield* Protection.survey(targets)
  const measures = new Map<Repository.Info, Measure>()
  const pushes = new Map<Repository.Info, Effect.Effect<Remote.Branches | undefined>>()
  const repositories = new Set(targets.map(({ repository }) => repository))
  for (const repository of input.quick ? [] : repositories) {
    measures.set(repository, yield* fromDefault(repository, soon(Refs.defaultBranch(repository.checkout))))
    pushes.set(repository, yield* Effect.cached(soon(Remote.branches(repository))))
  }

  const sessions = yield* Effect.orElseSucceed((yield* Activity.Service).sessions, () => [])
  const titled = sessions
    .filter(({ title, archived }) => title && !archived)
    .toSorted((left, right) => Number(!!left.parent) - Number(!!right.parent) || right.updated - left.updated)
  // Many worktrees have one base, which is looked up once.
  type Base = readonly [Repository.Info, string | undefined]
  const [successors, tipsOf] = [
    yield* Cache.make({ capacity: Infinity, lookup: (base: Base) => soon(Merged.successor(...base)) }),
    yield* Cache.make({
      capacity: Infinity,
      lookup: ([repository, name, baseRemote]: readonly [...Base, string | undefined]) =>
        Merged.tips(repository, name, { baseRemote }),
    }),
  ]
  const operations = [...repositories].flatMap(History.running)

  /** All that takes git. What it cannot say in time is left out. */
  const fromGit = Effect.fnUntraced(function* (
    target: Target.Info,
    last: Reading,
  ): Host.Steps<Reading & Partial<Listed>> {
    const { repository, record } = target
    const name = (yield* Cache.get(successors, [repository, record?.baseBranch]))?.(record?.created)
    const base = { name, tips: Cache.get(tipsOf, [repository, name, record?.baseRemote]) }
    const late = refuse("git", "git did not answer in time")
    const timed = Effect.fnUntraced(function* <A>(step: Host.Step<A>): Host.Steps<A> {
      const millis = Math.min(EACH_SECONDS * 1000, deadline - (yield* Clock.currentTimeMillis))
      return yield* millis > 0 ? explain()(Effect.timeoutOrElse(step, { duration: millis, orElse: () => late })) : late
    })
    const { paths, ...reading } = yield* timed(read(target, measures.get(target.repository), base.tips)).pipe(
      Effect.catch(({ message }) => Effect.succeed<Reading>({ ...last, diagnostic: message })),
    )
    const { head, branch, lastUsed: touched } = reading
    const measured =
      input.work &&
      head &&
      paths &&
      Effect.flatMap(base.tips, (tips) => Summary.of(target, { head, paths, touched, tips }))
    const work = measured ? yield* Effect.orElseSucceed(timed(measured), () => undefined) : undefined
    const remotes = branch ? (yield* pushes.get(target.repository) ?? Effect.undefined)?.(branch) : undefined
    if (input.background && branch && remotes?.[0]) yield* Remote.refreshSoon(target, remotes[0].remote, branch)
    return {
      ...reading,
      ...(base.name && { baseBranch: base.name }),
      ...(work && { work }),
      pushed: remotes?.some(({ commit }) => commit === head) ?? false,
      lastUsed: Math.max(touched, yield* Use.last(target, sessions)),
    }
  })

  const row = Effect.fnUntraced(function* ({ target, ...protection }: Protection.Info): Host.Steps<Listed> {
    const { repository, slug, record } = target
    const last = {
      branch: record?.branch ?? null,
      head: record?.head ?? null,
      ...nowhere,
      dirty: null,
      merged: false,
      lastUsed: record?.created ?? 0,
    }
    const reading = input.quick ? last : yield* fromGit(target, last)
    const { state, error } = Preparation.read(repository, slug)
    const title = titled.find(({ directory }) => Paths.contains(target.directory, directory))?.title
    const request = Published.request(target, reading.branch)
    return {
      ...(yield* Target.payload({ ...target, ...reading })),
      baseBranch: record?.baseBranch ?? null,
      pushed: false,
      ...reading,
      ...protection,
      protectedBy: [...protection.protectedBy],
      port: yield* Ports.of(repository, slug),
      lastUsed: Math.floor(reading.lastUsed),
      state,
      ...(error && { error }),
      ...(title && { title }),
      ...(record?.subagent && { parent: record.source }),
      ...(request && { request: PullRequest.parse(request) }),
      server: Serve.state(repository, slug, (yield* Host.Service).options),
      ...History.progress(operations, target),
    }
  })
  const rows = yield* Effect.forEach(worktrees, row, { concurrency: input.quick ? 1 : CONCURRENCY })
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
  const status = yield* Changes.read(target, { branch: true })
  const header = (name: string): string | undefined => status.branch.get(name)
  const head = header("oid")?.match(/^[0-9a-f]+$/)?.[0] ?? null
  const branch = header("head") === "(detached)" ? null : (header("head") ?? null)
  const upstream = header("ab")?.match(/\d+/g)
  const distance = upstream ? counts(upstream) : head && measure && target.entry ? yield* measure(head) : nowhere
  const dirty = status.paths.length > 0
  const merged =
    !dirty &&
    !!head &&
    !!target.entry &&
    (Published.merged(target, head) || (yield* Merged.worktree(target.repository, target.entry.gitdir, head, bases)))
  return {
    branch,
    head,
    ...distance,
    dirty,
    merged,
    paths: status.paths,
    lastUsed: yield* Edits.among(target.directory, status.paths),
  }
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
