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

/** How much of the work goes out: its files, those and its commits' messages, or its commits. */
type Out = "files" | "messages" | "commits"

interface Suspects {
  /** Oldest first. */
  readonly commits: Log.Commit[]
  /** Those that have left the worktree's history by the person's hand, and those that are on the base no more. */
  readonly lost: ReadonlySet<string>
  readonly withdrawn: ReadonlySet<string>
}

/** What the work has of some commits, for which it needs a yes. */
interface Finding extends Pick<Refusal, "kind" | "what" | "advice" | "secrets"> {
  readonly found: readonly Overlap.Find[]
}

/** Refuses if the work has changes or values from a commit of the base's that `tip` lacks. */
export const refuseChanges = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  base: Base,
  out: Out,
): Step<void> {
  const [{ checkout, start }, { tip, name }] = [work, base]
  const { commits, lost, withdrawn } = yield* suspects(repository, work, base)
  if (commits.length === 0) return
  // Of an amended start only the change is work, but the commit has all of it.
  const from = out === "commits" && start.amended ? (start.bases[0] ?? start.tree) : start.tree
  const own = out === "commits" ? start.commits : []
  const sides = yield* Overlap.sides(checkout, commits, { tree: work.tree, from, tip, own })
  const finding = (yield* findLines(work, sides, lost)) ?? (yield* findValues(work, base, sides, withdrawn, out))
  if (!finding) return
  const named = new Set(finding.found.map(({ commit }) => commit))
  // A reset to before its start would make the commits in between its work.
  const since = (start.bases.length > 1 ? yield* fork(work, base) : undefined) ?? start.bases[0] ?? tip
  yield* refuseThem(work, {
    ...finding,
    commits: commits.filter(({ commit }) => named.has(commit)),
    files: filesOf(finding.found),
    what: `${finding.what} commits that were not made here, and that ${name} does not have`,
    advice: finding.advice + (out === "commits" ? `, \`git add\` that, ${anew(since)}` : "."),
  })
})

const findLines = Effect.fnUntraced(function* (
  { checkout }: Work.Info,
  sides: Overlap.Sides,
  lost: ReadonlySet<string>,
): Step<Finding | undefined> {
  const found = yield* Overlap.lines(
    checkout,
    only(sides, (commit) => lost.has(commit)),
  )
  if (found.length === 0) return undefined
  const advice = `A rebase, an amend or a reset can bring those in. To leave them out, take them back in ${some(filesOf(found), SHOWN)}`
  return { found, kind: "keep", what: "Its work has changes from", advice }
})

const findValues = Effect.fnUntraced(function* (
  work: Work.Info,
  base: Base,
  sides: Overlap.Sides,
  withdrawn: ReadonlySet<string>,
  out: Out,
): Step<Finding | undefined> {
  const { checkout, start } = work
  const allowed = yield* Log.graph(checkout, yield* Consent.given(work, "values"), [base.tip])
  const messages = out === "files" ? [] : start.commits
  const gone = only(sides, (commit) => !allowed.has(commit) && withdrawn.has(commit))
  const { uses, unread } = yield* Overlap.values(checkout, gone, { tips: current(work, base), messages })
  // A commit that lives on in a branch was not taken out for a secret, so only its keys are a reason to ask.
  const living = only(sides, (commit) => !allowed.has(commit) && !withdrawn.has(commit))
  const keys = yield* Overlap.values(checkout, living, { tips: [base.tip], messages, counts: Values.isKey })
  const found = [...uses, ...keys.uses]
  if (found.length > 0) {
    const places = new Map(found.map(({ place, value }) => [place, `${place} (${shorten(Bytes.text(value))})`]))
    return {
      found,
      kind: "values",
      secrets: [...new Set(found.map(({ value }) => Bytes.text(value)))],
      what: "Its work has values that could be secrets, from",
      advice: `They are at ${some([...places.values()], SHOWN)}. To leave them out, change them there`,
    }
  }
  if (unread.length === 0) return undefined
  const advice = `Files of over 20 MiB are not searched: ${some(filesOf(unread), SHOWN)}. Take out any such value yourself`
  return { found: unread, kind: "values", what: "Its work might have secret values from", advice }
})

function only(sides: Overlap.Sides, test: (commit: string) => boolean): Overlap.Sides {
  return { ...sides, theirs: sides.theirs.filter(({ commit }) => test(commit)) }
}

function filesOf(found: readonly Overlap.Find[]): string[] {
  return [...new Set(found.flatMap(({ name }) => name ?? []))].map(Bytes.text).toSorted()
}

/** The message may go to a model, so it shows only how a value begins. */
function shorten(value: string): string {
  return `${Array.from(value).slice(0, 2).join("")}…`
}

/** The commits of a base's that `tip` lacks, and that the work may have something of. */
const suspects = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  base: Base,
): Step<Suspects> {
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
  const [tree] = since ? yield* Trees.of(checkout, since) : []
  const changes = yield* Effect.forEach(commits.slice(0, SHOWN), (commit) => Log.changes(checkout, commit))
  yield* refuseThem(work, {
    kind: "keep",
    commits,
    files: [...new Set(changes.flat().map((change) => Bytes.text(change.name)))].toSorted(),
    what: `A push would publish commits that are not its work, and that ${base.name} does not have`,
    advice:
      since && tree === start.tree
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

/** The latest commit of its history that the base has. A shallow clone may know of none. */
function fork(work: Work.Info, base: Base): Effect.Effect<string | undefined, LifecycleError> {
  return work.checkout.ask(["merge-base", work.record.head, ...current(work, base)])
}

function leaveOut({ record, base }: Work.Info, { name, tracking }: Base): string {
  if (record.baseRemote && tracking) return `update it with \`onto\` ${name}`
  return tracking ? `run \`git pull --rebase\` on ${base.name}, and then update the worktree` : "update it first"
}

function anew(since: string): string {
  return `run \`git reset --soft ${since.slice(0, 12)}\` and commit again, which makes one commit of its work.`
}

interface Refusal {
  readonly kind: Consent.Kind
  /** Oldest first. */
  readonly commits: readonly Log.Commit[]
  readonly files: string[]
  readonly what: string
  readonly advice: string
  /** Values that the commits' subjects must not give away. */
  readonly secrets?: readonly string[]
}

function refuseThem(
  work: Work.Info,
  { kind, commits, files, what, advice, secrets = [] }: Refusal,
): Effect.Effect<never, LifecycleError> {
  const longestFirst = secrets.toSorted((one, other) => other.length - one.length)
  const listed = commits.map((commit) => {
    const subject = longestFirst.reduce((text, value) => text.split(value).join(shorten(value)), Log.subject(commit))
    return `${commit.commit.slice(0, 12)} ${JSON.stringify(subject)}`
  })
  const yes = `${kind === "keep" ? "To keep them" : "If they are no secrets"}, run ${Consent.command(work, kind, commits.at(-1)?.commit ?? "")}.`
  return refuse("review", `${what}: ${some(listed, SHOWN)}. ${advice} ${yes}`, files)
}
