export * as Dropped from "./dropped.js"

import { Effect } from "effect"
import { type LifecycleError, refuse, some } from "../error.js"
import { Log } from "../git/log.js"
import { Objects } from "../git/objects.js"
import { Reflog } from "../git/reflog.js"
import type { Repository } from "../git/repository.js"
import { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import { Start } from "./start.js"
import type { Work } from "./work.js"

// A commit leaves a base because it had a secret, or because it was meant for the task. Nothing tells which, so where
// such a commit would go out with a worktree's work, the person decides.

type Step<A> = Effect.fn.Return<A, LifecycleError>

const rewriting = /^(rebase|pull|commit \(amend\))/
const writing = /^(?:commit|cherry-pick|revert): (.*)/
const SHOWN = 10

/** The commits that the base has had, and that none of `outside` has, oldest first. */
export const find = Effect.fnUntraced(function* (
  repository: Repository.Info,
  { checkout, record, base }: Work.Info,
  outside: readonly string[],
): Step<Log.Commit[]> {
  const former = yield* Start.former(repository, record.slug, base.name)
  const tips = yield* Objects.present(checkout, [...new Set([...former, ...base.tips]).difference(new Set(outside))])
  return yield* Log.read(checkout, tips, outside)
})

/** Refuses if a rebase or an amend has copied into the work a commit of the base's that `tip` lacks. */
export const refuseCopies = Effect.fnUntraced(function* (
  repository: Repository.Info,
  work: Work.Info,
  { tip, name }: { readonly tip: string; readonly name: string },
): Step<void> {
  const { checkout, record, start } = work
  // Of an amended start, only the change is work.
  const commits = start.commits.slice(start.amended ? 1 : 0)
  const moves = commits.length > 0 ? yield* Reflog.read(checkout.gitdir) : []
  if (!moves.some(({ subject }) => rewriting.test(subject))) return
  const written = new Set(moves.map(({ subject }) => subject.match(writing)?.[1]))
  const others = commits.filter((commit) => !written.has(Log.subject(commit).replace(/\s+/g, " ")))
  if (others.length === 0) return
  // Git keeps the author and the date through both.
  const origin = ({ author }: Log.Commit): string => `${author.email} ${author.date}`
  const dropped = new Set((yield* find(repository, work, [tip, record.head])).map(origin))
  const copies = others.filter((commit) => dropped.has(origin(commit)))
  yield* refuseAny(
    work,
    copies,
    `A rebase or an amend has brought in commits that were not made here, and that ${name} does not have`,
    "To leave them out, drop them with `git rebase --interactive`.",
  )
})

/** Refuses if a push would publish, in the worktree's history, a commit that the base has given up. */
export const refuseHistory = Effect.fnUntraced(function* (repository: Repository.Info, work: Work.Info): Step<void> {
  const { checkout, start, base } = work
  const unpushed = yield* Log.graph(checkout, start.bases, base.tips, "--remotes")
  if (unpushed.size === 0) return
  yield* refuseAny(
    work,
    (yield* find(repository, work, base.tips)).filter(({ commit }) => unpushed.has(commit)),
    `A push would publish commits that ${base.name} no longer has`,
    start.commits.some(({ parents }) => parents.length > 1)
      ? "To leave them out, land it, or cherry-pick its work into a new worktree."
      : "To leave them out, update it first.",
  )
})

const refuseAny = Effect.fnUntraced(function* (
  { checkout }: Work.Info,
  commits: readonly Log.Commit[],
  what: string,
  advice: string,
): Step<void> {
  const [first] = commits
  if (!first) return
  const files = new Set<string>()
  for (const { parents, tree } of commits.slice(0, SHOWN))
    for (const { name } of yield* Trees.diff(checkout, parents[0] ?? Trees.empty("tree", tree), tree))
      files.add(Bytes.text(name))
  const listed = commits.map((commit) => `${commit.commit.slice(0, 12)} ${JSON.stringify(Log.subject(commit))}`)
  const keep = `To keep their changes, run \`git reset --soft ${first.commit.slice(0, 12)}~\` and commit again.`
  yield* refuse("review", `${what}: ${some(listed, SHOWN)}. ${advice} ${keep}`, [...files].toSorted())
})
