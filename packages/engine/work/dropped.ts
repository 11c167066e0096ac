export * as Dropped from "./dropped.js"

import { Effect } from "effect"
import { type LifecycleError, refuse, some } from "../error.js"
import { Branch } from "../git/branch.js"
import { Git } from "../git/git.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import { Consent } from "./consent.js"
import { Overlap } from "./overlap.js"
import { Past } from "./past.js"
import { Start } from "./start.js"
import { Values } from "./values.js"
import type { Work } from "./work.js"

// A commit leaves a base because it had a secret, or because it was meant for the task. Nothing tells which, so where
// such a commit or its changes would go out with a worktree's work, the person decides.

type Step<A> = Effect.fn.Return<A, LifecycleError>

/** A branch, or with `tracking` its copy on a remote, which may have dropped a commit that the branch still has. */
export interface Base {
  readonly tip: string
  readonly name: string
  readonly tracking?: string
}

const picking = /^(?:cherry-pick|commit \(cherry-pick\)): (.*)/
const SHOWN = 10

/**
 * Refuses if the work has changes or values from a commit of the base's that `tip` lacks. `out` is how much of it goes
 * out: its files, those and its commits' messages, or its commits.
 */
export const refuseChanges = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  base: Base,
  out: "files" | "messages" | "commits",
): Step<void> {
  const [{ checkout, start }, { tip, name }] = [work, base]
  const { commits, lost, withdrawn } = yield* suspects(repository, work, base)
  if (commits.length === 0) return
  // Of an amended start only the change is work, but the commit has all of it.
  const from = out === "commits" && start.amended ? (start.bases[0] ?? start.tree) : start.tree
  const own = out === "commits" ? start.commits : []
  const sides = yield* Overlap.sides(checkout, commits, { tree: work.tree, from, tip, own })
  const refuseAny = Effect.fnUntraced(function* (
    found: readonly Overlap.Find[],
    kind: Consent.Kind,
    what: string,
    advice: (files: string[]) => string,
  ): Step<void> {
    if (found.length === 0) return
    const named = new Set(found.map(({ commit }) => commit))
    const files = [...new Set(found.flatMap((one) => one.name ?? []))].map(Bytes.text).toSorted()
    // A reset to before its start would make the commits in between its work.
    const [since = tip] = start.bases.length > 1 ? [yield* fork(work, base)] : start.bases
    const rest = out === "commits" ? `, \`git add\` that, ${anew(since)}` : "."
    yield* refuseThem(work, kind, {
      commits: commits.filter(({ commit }) => named.has(commit)),
      files,
      what: `Its work has ${what} commits that were not made here, and that ${name} does not have`,
      advice: advice(files) + rest,
    })
  })

  const only = (test: (commit: string) => boolean): Overlap.Sides => ({
    ...sides,
    theirs: sides.theirs.filter(({ commit }) => test(commit)),
  })
  const rewritten = only((commit) => lost.has(commit))
  yield* refuseAny(
    yield* Overlap.lines(checkout, rewritten),
    "keep",
    "changes from",
    (files) =>
      `A rebase, an amend or a reset can bring those in. To leave them out, take them back in ${some(files, SHOWN)}`,
  )

  const allowed = yield* Log.graph(checkout, yield* Consent.given(work, "values"), [tip])
  const messages = out === "files" ? [] : start.commits
  const gone = only((commit) => !allowed.has(commit) && withdrawn.has(commit))
  // A commit that lives on in a branch was not taken out for a secret, so only its keys are a reason to ask.
  const living = only((commit) => !allowed.has(commit) && !withdrawn.has(commit))
  const uses = [
    ...(yield* Overlap.values(checkout, gone, { tips: current(work, base), messages })),
    ...(yield* Overlap.values(checkout, living, { tips: [tip], messages, counts: Values.isKey })),
  ]
  // The message may go to a model, so it shows only how a value begins.
  const places = new Map(
    uses.map(({ place, value }) => [place, `${place} (${Array.from(Bytes.text(value)).slice(0, 2).join("")}…)`]),
  )
  yield* refuseAny(
    uses,
    "values",
    "values that could be secrets, from",
    () => `They are at ${some([...places.values()], SHOWN)}. To leave them out, change them there`,
  )
})

/**
 * The commits of a base's, oldest first, that `tip` lacks and that the work may have something of. Those that are `lost`
 * have left its history by the person's hand, and those that are `withdrawn` are on the base no more.
 */
const suspects = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  base: Base,
): Step<{ readonly commits: Log.Commit[] } & Record<"lost" | "withdrawn", ReadonlySet<string>>> {
  const [{ checkout, record, start }, { tip }] = [work, base]
  const moves = yield* Reflog.read(checkout.gitdir)
  const earlier = yield* Past.bases(repository, work)
  const lost = yield* Past.lost(repository, work, { moves, earlier, tip })
  const seen = yield* Log.graph(checkout, [...start.bases, ...earlier, ...lost], current(work, base))
  const withdrawn = new Set(seen.keys()).difference(Start.made(record, moves))
  if (lost.size + withdrawn.size === 0) return { commits: [], lost, withdrawn }
  const had = [...(yield* former(repository, work, base)), ...(base.tracking ? [] : [...work.base.tips, ...earlier])]
  const tips = yield* Objects.present(checkout, [...new Set(had)])
  const picked = new Set(moves.map(({ subject }) => subject.match(picking)?.[1]))
  const commits = (yield* Log.read(checkout, tips, [tip, ...(yield* Consent.given(work, "keep"))])).filter(
    (one) => (lost.has(one.commit) || withdrawn.has(one.commit)) && !picked.has(Log.subject(one).replace(/\s+/g, " ")),
  )
  return { commits, lost, withdrawn }
})

/**
 * Refuses if a push would publish, in the worktree's history, a commit that its base has dropped, or one of an earlier
 * base that no remote has. `pushed` is what the remote's branch is at.
 */
export const refuseHistory = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  base: Base,
  pushed: string | undefined,
): Step<void> {
  const { checkout, record, start } = work
  const tips = current(work, base)
  const outside = [
    ...tips,
    ...(yield* Consent.given(work, "keep")),
    ...(yield* Objects.present(checkout, pushed ? [pushed] : [])),
  ]
  const outgoing = yield* Log.read(checkout, start.bases, outside)
  if (outgoing.length === 0) return
  const dropped = yield* Log.graph(checkout, yield* former(repository, work, base), outside)
  const bases = base.tracking ? [] : yield* Past.bases(repository, work)
  const earlier = yield* Log.graph(checkout, bases, outside, "--remotes")
  const found = outgoing.filter(({ commit }) => dropped.has(commit) || earlier.has(commit))
  if (found.length === 0) return
  // A rebase of the base, as by a pull, leaves commits whose changes it still has.
  const same = new Set<string>()
  for (const one of start.bases)
    for (const other of tips)
      for (const line of Git.split(yield* checkout.raw(["cherry", other, one]), "\n"))
        if (line.startsWith("- ")) same.add(line.slice(2))
  // Whoever merges one from `Behind.apart` can never merge those commits again, which matters if they live on.
  const matters = ({ commit, parents: [, other] }: Log.Commit): Effect.Effect<boolean, LifecycleError> =>
    other && !record.start?.arrived?.includes(other)
      ? Branch.heldElsewhere(repository, [record.branch ?? ""], other)
      : Effect.succeed(!other && !same.has(commit))
  const commits = yield* Effect.filter(found, matters)
  if (commits.length === 0) return
  const since = yield* fork(work, base)
  const [tree] = yield* Trees.of(checkout, since)
  const changes = yield* Effect.forEach(commits.slice(0, SHOWN), (commit) => Log.changes(checkout, commit))
  yield* refuseThem(work, "keep", {
    commits,
    files: [...new Set(changes.flat().map((change) => Bytes.text(change.name)))].toSorted(),
    what: `A push would publish commits that are not its work, and that ${base.name} does not have`,
    advice:
      tree === start.tree
        ? `Their changes are not in its files. To publish without them, ${anew(since)}`
        : `To leave them out, ${leaveOut(work, base)}.`,
  })
})

/** The commits that a base has been at. */
const former = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { checkout, record, base }: Work.Info,
  { tracking }: Base,
): Step<string[]> {
  if (!tracking) return yield* Start.former({ repository, checkout, record, base: base.name })
  // People start from the remote's branch to stay clear of what the local one has.
  const local = record.baseRemote ? base.tips : []
  const moves = yield* Reflog.read(repository.common, tracking)
  if (moves.length === 0) return [...local]
  // A clone writes no line. For a time before the first one, git answers where that move began.
  const first = yield* checkout.git(["rev-parse", "--quiet", "--verify", `${tracking}@{1980-01-01}`])
  return [...local, first, ...moves.map(({ commit }) => commit)]
})

function current({ base }: Work.Info, { tip, tracking }: Base): readonly string[] {
  return tracking ? [tip] : [...new Set([tip, ...base.tips])]
}

/** The latest commit of its history that the base has. */
function fork(work: Work.Info, base: Base): Effect.Effect<string, LifecycleError> {
  return work.checkout.git(["merge-base", work.record.head, ...current(work, base)])
}

function leaveOut({ record, base }: Work.Info, { name, tracking }: Base): string {
  if (record.baseRemote && tracking) return `update it with \`onto\` ${name}`
  return tracking ? `run \`git pull --rebase\` on ${base.name}, and then update the worktree` : "update it first"
}

function anew(since: string): string {
  return `run \`git reset --soft ${since.slice(0, 12)}\` and commit again.`
}

interface Refusal {
  /** Oldest first. */
  readonly commits: readonly Log.Commit[]
  readonly files: string[]
  readonly what: string
  readonly advice: string
}

function refuseThem(
  work: Work.Info,
  kind: Consent.Kind,
  { commits, files, what, advice }: Refusal,
): Effect.Effect<never, LifecycleError> {
  const listed = commits.map((commit) => `${commit.commit.slice(0, 12)} ${JSON.stringify(Log.subject(commit))}`)
  const yes = `${kind === "keep" ? "To keep them" : "If they are no secrets"}, run ${Consent.command(work, kind, commits.at(-1)?.commit ?? "")}.`
  return refuse("review", `${what}: ${some(listed, SHOWN)}. ${advice} ${yes}`, files)
}
