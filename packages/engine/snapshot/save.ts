export * as Save from "./save.js"

import { Effect } from "effect"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { Git } from "../git/git.js"
import { Host } from "../host.js"
import { Manifest } from "../store/manifest.js"
import type { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { RefStep } from "../transaction/ref-step.js"
import { Sweep } from "../transaction/sweep.js"
import type { Transaction } from "../transaction/transaction.js"
import { Commits } from "./commits.js"
import type { Survey } from "./survey.js"

// The rest of a git directory is the checkout's own state: its index, its sparse patterns, its submodules' repositories,
// a merge or rebase under way.
export const notState = /^(gitdir|commondir|HEAD|locked|logs|reftable|opencode-id|fsmonitor--daemon)$|\.lock$/

// Git replaces its other files whole, so a second link to one stays as it is.
const appended = /\/logs\/|BISECT_LOG$/

export interface Input {
  readonly record: Record.Info
  /** Without one, every file is kept. */
  readonly survey: Survey.Info | undefined
  /** Git's entry, if it is there. */
  readonly gitdir: string | undefined
  /** What the sweep goes by, in place of the survey's lists or beside them. */
  readonly sweep: Partial<Sweep.Note>
  readonly pruned?: true | undefined
  /** Its HEAD has just landed. That may be undone, and then no ref may lead to it. */
  readonly landed?: boolean | undefined
}

/** Keeps the objects that only this worktree needs, and writes the manifest. Returns the snapshot's id if there is work. */
export const run = Effect.fn("Worktree.snapshot")(function* (
  tx: Transaction.Info,
  input: Input,
): Host.Steps<string | null> {
  const { repository, id } = tx
  const { record, survey, gitdir, pruned } = input
  const {
    work = true,
    authored = true,
    parts = [],
    commits = [],
    folders = [],
    files = [],
    spared,
    ignored = [],
  } = survey ?? {}
  const kept = path.join(yield* tx.folder(), "files")
  const tips = [...commits, ...(gitdir && work ? yield* Commits.staged(gitdir, record.head) : [])]
  // The operation may move or delete the worktree's branch.
  const held = [...(record.branch === null ? [] : [`--exclude=${record.branch}`]), "--branches", "--tags", "--remotes"]
  const head = record.entry && record.head ? [record.head] : []
  yield* tx.keep(work || commits.length > 0 ? [...tips, ...head] : [], held)
  // The history behind those objects may lose its branch some day.
  for (const to of work && !input.landed ? head : []) {
    const ref = { root: null, name: Manifest.ref(id), from: null, to }
    const failure = yield* RefStep.tryMove(tx, ref, "snapshot", "unhooked")
    if (failure) yield* Effect.logWarning(`The snapshot has no ref: ${failure.message}`)
  }
  const checkouts = (gitdir ? parts : []).map(({ folder, status, checkout, unknown, index }) => ({
    folder,
    gitdir: path.relative(gitdir ?? "", checkout.gitdir).replaceAll(path.sep, "/"),
    deleted: status.deleted,
    ...(unknown && index.length === 0 && { damaged: true as const }),
  }))
  const days = (yield* Host.Service).options.snapshotDays ?? null
  const refs = gitdir ? yield* reftable(gitdir) : {}
  const manifest = {
    id,
    created: tx.journal.at,
    record,
    work,
    authored,
    days,
    pruned,
    gitdir: gitdir ?? null,
    checkouts,
    refs,
    tips,
    ...(tx.notes.length > 0 && { notes: tx.notes }),
  }
  // A power cut could leave these two unreadable, and then the folder would never be sorted or expire.
  yield* Manifest.store.write(repository, id, manifest, "synced")
  yield* Sweep.store.write(repository, id, { folders, files, spared, ignored, ...input.sweep }, "synced")
  if (work)
    yield* Effect.logInfo(`Saving the work in ${record.directory} as snapshot ${id}, with its plain files in ${kept}`)
  return work ? id : null
})

/** Copies the state from an entry that stays with git. */
export const state = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  gitdir: string,
): Effect.fn.Return<void, LifecycleError> {
  const way = { from: gitdir, to: path.join(yield* tx.folder(), "git"), skip: (name: string) => notState.test(name) }
  yield* attempt(() => Transfer.mirror({ ...way, skip: (name) => way.skip(name) || appended.test(name) }))
  yield* attempt(() => Transfer.copy(way))
})

/** With the files backend, the refs of a merge, rebase or bisect are files of the git directory, and go with it. */
const reftable = Effect.fnUntraced(function* (gitdir: string): Effect.fn.Return<Manifest.Info["refs"], LifecycleError> {
  if (!Paths.exists(path.join(gitdir, "reftable"))) return {}
  const args = ["for-each-ref", "--include-root-refs", "--format=%(refname) %(objectname)"]
  const refs = Git.split(yield* new Checkout(gitdir).git(args), "\n").map((line) => line.split(" "))
  return Object.fromEntries(
    refs.filter(([name = ""]) => /^(?!HEAD$)[A-Z_]+$|^refs\/(worktree|bisect|rewritten)\//.test(name)),
  )
})
