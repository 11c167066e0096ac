export * as Take from "./take.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import type { Events } from "../../../schema/payload.js"
import { attempt } from "../../error.js"
import type { DatedIndex } from "../../git/dated-index.js"
import { Entry } from "../../git/entry.js"
import { Host } from "../../host.js"
import { Target } from "../../inventory/target.js"
import { Eviction } from "../../process/eviction.js"
import { Commits } from "../../snapshot/commits.js"
import { Save } from "../../snapshot/save.js"
import { Survey } from "../../snapshot/survey.js"
import { Lease } from "../../store/lease.js"
import { Notices } from "../../store/notices.js"
import { Record } from "../../store/record.js"
import { Paths } from "../../system/paths.js"
import { Transfer } from "../../system/transfer.js"
import { Tree } from "../../system/tree.js"
import { Swap } from "../../transaction/swap.js"
import type { Transaction } from "../../transaction/transaction.js"
import { OwnBranch } from "./own-branch.js"

// Moves all that makes a worktree into the operation's folder: its files, git's entry, and what is stored of it.

export type Reason = "removed" | "retention" | "landed" | "undone" | "pruned" | "rollback"

interface Input {
  readonly tx: Transaction.Info
  readonly record: Record.Info
  readonly entry: Entry.Info | undefined
  readonly landed: boolean
  readonly survey: (root: string | undefined) => Host.Step<Survey.Info>
}

/** Takes a worktree that has been stopped, and commits. A rollback has no event. */
export const run = Effect.fn("Worktree.take")(function* (
  tx: Transaction.Info,
  target: Target.Info,
  reason: Reason,
  force: boolean,
  verified?: DatedIndex.Info,
): Host.Steps<Events["removed"] | undefined, Scope.Scope> {
  const { repository, directory, entry } = target
  const record = yield* Target.describe(target)
  tx.about(directory, record)
  tx.say("saving its work")
  const strategy = reason === "pruned" ? undefined : (yield* Host.Service).strategies.get(target.strategy)
  const branch = entry && reason !== "rollback" ? yield* OwnBranch.judge(repository, record) : undefined
  // A strategy may have made a copy or a clone, or a folder that git knows nothing of.
  const gitdir = entry?.gitdir ?? (strategy && Entry.gitdir(directory))
  const commits = Effect.gen(function* () {
    if (!entry) return gitdir ? yield* Commits.notIn(repository, gitdir) : { tips: [], work: false }
    const { tips, work } = yield* Commits.atRisk(entry.gitdir, record, reason === "landed" ? "land" : "remove")
    return branch === "superseded" && record.head ? { tips: [...tips, record.head], work: true } : { tips, work }
  })
  const survey: Input["survey"] = (root) =>
    Survey.take(tx, { record, root, gitdir, commits, verified, unfinished: reason === "rollback" })
  const input = { tx, record, entry, survey, landed: reason === "landed" }
  // The changes that a strategy would refuse to lose are saved.
  const snapshot = yield* reason === "pruned"
    ? leftover(input)
    : strategy
      ? byStrategy(input, strategy, force || (reason !== "removed" && !!entry))
      : files(input)

  const folder = yield* tx.folder()
  // The entry may have come to be another worktree's.
  const left = entry && Entry.read(entry.gitdir)
  if (left && left.identity === entry.identity && !Entry.isLive(left))
    yield* Swap.move(tx, left.gitdir, path.join(folder, strategy ? "entry" : "git")).pipe(
      Lease.exclusive(repository, "entries"),
    )
  const keptBranch = branch && (yield* OwnBranch.drop(tx, record, branch))
  const stored = Record.folder(repository, record.slug)
  if (Paths.exists(stored) && (target.record || !Record.store.has(repository, record.slug)))
    yield* Swap.move(tx, stored, path.join(folder, "worktree"))

  const row = { type: "row", directory } as const
  const saved = `${directory} was still being made, and has been removed again. What it held is in the snapshot ${snapshot}.`
  if (reason === "rollback" && snapshot) yield* attempt(() => Notices.add(tx.journal, "snapshot", saved))
  if (reason === "rollback") return yield* Effect.as(tx.commit(row), undefined)
  const told = reason === "landed" || reason === "undone" ? "removed" : reason
  const event = {
    ...(yield* Target.payload(record)),
    reason: told,
    snapshot,
    ...(keptBranch && { keptBranch }),
  } as const
  yield* tx.commit(row, { type: "event", name: "removed", payload: event })
  return event
})

/** Renames the directory first, and only then looks at what it holds. */
const files = Effect.fnUntraced(function* ({
  tx,
  record,
  entry,
  survey,
  landed,
}: Input): Host.Steps<string | null, Scope.Scope> {
  tx.title = `Could not remove ${record.directory}`
  // `git worktree prune` would clear the entry, with its index and submodules, as soon as the directory has gone.
  if (entry)
    yield* tx.hold(path.join(entry.gitdir, "locked"), { text: `OpenCode is removing this worktree (${tx.id})` })
  const root = path.join(yield* tx.side(record.directory), "files")
  yield* Swap.move(tx, record.directory, root).pipe(Eviction.nameHolders(record.directory))
  const sweep = { changed: yield* attempt(() => Tree.now(path.dirname(root))) }
  const all = Save.run(tx, { record, survey: undefined, gitdir: undefined, sweep })
  if (!entry) return yield* all
  return yield* Effect.flatMap(survey(root), (found) =>
    Save.run(tx, { record, survey: found, gitdir: entry.gitdir, sweep, landed }),
  ).pipe(
    // A `git worktree prune` that looked for the lock before it was there deletes the entry all the same.
    Effect.catch((error) => (Entry.read(entry.gitdir) ? error : all)),
  )
})

/** Another plugin's strategy needs the directory in place. So each file gets a second name, which outlives its deleting. */
const byStrategy = Effect.fnUntraced(function* (
  { tx, record, entry, survey, landed }: Input,
  strategy: Host.Strategy,
  force: boolean,
): Host.Steps<string | null> {
  const from = record.directory
  const folder = yield* tx.folder()
  const written = yield* attempt(() => Tree.now(folder))
  const found = yield* survey(from)
  // Without git's entry, nothing could give back a tracked file.
  const files = entry ? found.files : []
  const skipped = new Set([...found.folders, ...((yield* attempt(() => Transfer.near(from, folder))) ? [] : files)])
  if (entry || found.work)
    yield* attempt(() => Transfer.mirror({ from, to: path.join(folder, "files"), skip: (name) => skipped.has(name) }))
  if (entry) yield* Save.state(tx, entry.gitdir)
  const snapshot = yield* Save.run(tx, {
    record,
    survey: found,
    gitdir: entry?.gitdir,
    sweep: { files, written },
    landed,
  })
  // If it fails it may have deleted some files, so the snapshot stays.
  yield* tx.write({ keep: tx.journal.steps.length })
  yield* strategy.remove({ directory: from, force })
  return snapshot
})

/** The files have gone already, but git's entry may hold commits, staged changes and submodules. */
const leftover = Effect.fnUntraced(function* ({ tx, record, entry, survey }: Input): Host.Steps<string | null> {
  tx.title = `Could not prune ${record.directory}`
  const saving = entry && {
    record,
    survey: yield* survey(undefined),
    gitdir: entry.gitdir,
    sweep: {},
    pruned: true as const,
  }
  const snapshot = saving ? yield* Save.run(tx, saving) : null
  yield* Eviction.clear(record.directory)
  if (entry) yield* Effect.logInfo(`Pruned ${record.directory}. If it was only moved, \`reconnect\` brings it back`)
  return snapshot
})
