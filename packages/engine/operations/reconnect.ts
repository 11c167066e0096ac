export * as Reconnect from "./reconnect.js"

import { Effect, type Scope } from "effect"
import { mkdir, utimes, writeFile } from "node:fs/promises"
import path from "node:path"
import type { Made } from "../../schema/payload.js"
import { attempt, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import { Entry } from "../git/entry.js"
import { Objects } from "../git/objects.js"
import { Refs } from "../git/refs.js"
import { Repository } from "../git/repository.js"
import { Submodule } from "../git/submodule.js"
import type { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Pruned } from "../inventory/pruned.js"
import { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Claims } from "../store/claims.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import { Manifest } from "../store/manifest.js"
import { Record } from "../store/record.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { RefStep } from "../transaction/ref-step.js"
import { Swap } from "../transaction/swap.js"
import { Facts } from "../transaction/facts.js"
import { Transaction } from "../transaction/transaction.js"
import { Setup } from "../work/setup.js"
import { Create } from "./create.js"

/** Gives a directory that was moved by hand, and pruned for that, its entry and its branch back. Only `.git` files change. */
export const run = Effect.fn("Worktree.reconnect")(function* (input: string): Host.Steps<Made> {
  const directory = yield* Lookup.absolute(input)
  const pointer = Entry.gitdir(directory) ?? directory
  const repository = (yield* Repository.all()).find(
    ({ common }) => path.dirname(pointer) === path.join(common, "worktrees"),
  )
  if (!repository) return yield* no(directory, "it was not a worktree of this project")
  const { value, notes } = yield* Transaction.run({ kind: "reconnect", repository }, (tx) =>
    reconnect(tx, directory, pointer),
  )
  const all = [...(value.notes ?? []), ...notes]
  return { ...value, ...(all.length > 0 && { notes: all }) }
})

const reconnect = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  directory: string,
  pointer: string,
): Host.Steps<Made, Scope.Scope> {
  const { repository } = tx
  yield* Claims.wait(repository, directory)
  tx.about(directory)
  const current = Entry.read(pointer)
  if (current?.directory === directory) return yield* no(directory, "git knows it already")
  const pruned = yield* Pruned.find(repository, directory, path.basename(pointer))
  if (!pruned || !(yield* Snapshots.hold({ repository, id: pruned.id })))
    return yield* no(
      directory,
      "no pruned entry fits the name in its .git file and the time that was written; " +
        // A repair needs the entry, and would take it from a worktree that has it.
        (current && !Entry.isLive(current)
          ? "try `git worktree repair` there"
          : "if it is a copy, give that file the time of the original's"),
    )

  const [was, kept] = [pruned.record, Journal.folder({ repository, id: pruned.id })]
  yield* Objects.load(repository, kept)
  const branch = was.branch === null ? undefined : yield* Branch.find(repository, was.branch)
  if (was.head && !(yield* Refs.find(repository.checkout, was.head)))
    return yield* no(
      directory,
      `git no longer has its commit ${was.head}. Fetch that, or copy the files into a new worktree`,
    )
  // Without a commit it cannot be detached, and its first one would delete that branch's files.
  if (!was.head && branch?.commit)
    return yield* no(
      directory,
      `it has no commit yet, and another branch is called ${was.branch} by now. Rename that one first`,
    )

  // A later worktree may have the entry's name by now.
  const gitdir = Paths.exists(pointer) ? `${pointer}-${pruned.id}` : pointer
  const copy = path.join(yield* tx.folder(), "entry")
  const slashes = (file: string): string => file.replaceAll(path.sep, "/")
  yield* attempt(async () => {
    await Transfer.copy({ from: path.join(kept, "git"), to: copy, skip: (name) => name === "locked" })
    await writeFile(path.join(copy, "gitdir"), `${slashes(path.join(directory, ".git"))}\n`)
    await mkdir(path.dirname(gitdir), { recursive: true })
  })
  yield* Swap.move(tx, copy, gitdir).pipe(Lease.exclusive(repository, "entries"))
  const fill = (folder: string): ReturnType<typeof attempt> =>
    attempt(() => writeFile(path.join(folder, ".git"), `gitdir: ${slashes(gitdir)}\n`))
  if (gitdir !== pointer) yield* Swap.run(tx, { root: directory, aside: [".git"], fill })
  if (was.head && branch && !(yield* takeBack(tx, branch, was.head)))
    yield* RefStep.move(
      tx,
      { root: directory, name: "HEAD", from: `ref: ${RefStep.nameOf(was.branch)}`, to: was.head },
      "reconnect",
    )

  const entry = Entry.read(gitdir)
  const taken = (slug: string): boolean => Record.store.has(repository, slug)
  const slug = taken(was.slug) ? Target.freeSlug(directory, taken) : was.slug
  const known = { ...was, slug, directory, entry: entry?.identity ?? null }
  const record = yield* Target.describe({ ...known, repository, entry, record: known, foreign: false, listed: false })
  const made = yield* Target.payload(record)
  // The prune gave up its ports, and `afterRemove` may have dropped its database.
  yield* tx.commit({ type: "hook", name: "create.after", directory }, ...Create.owed(record, made))
  yield* Effect.all(
    [
      Target.remember(repository, record),
      Facts.inherit({ repository, id: pruned.id }, slug, Setup.FILES),
      Manifest.store.write(repository, pruned.id, { ...pruned, pruned: false }),
      // It has the name from now on, should it be pruned again.
      attempt(() => utimes(path.join(directory, ".git"), new Date(), new Date())),
      Submodule.follow({ directory: was.directory, gitdir: pointer }, { directory, gitdir }),
    ].map(logged(`Could not finish reconnecting ${directory}`)),
  )
  return made
})

/** Makes the worktree's branch again if it has gone, and tells whether the worktree can stay on it. */
function takeBack(tx: Transaction.Info, branch: Branch.Info, head: string): Host.Step<boolean> {
  // A branch that another checkout has is not ours to take back. If it has moved on, a commit would undo that work.
  if (branch.commit) return Effect.succeed(!branch.checkedOutAt && branch.commit === head)
  // A branch such as `fix/one` may be in the way of `fix` by now.
  return Effect.isSuccess(
    RefStep.move(tx, { root: null, name: RefStep.nameOf(branch.name), from: null, to: head }, "reconnect"),
  )
}

function no(directory: string, why: string): Host.Step<never> {
  return refuse("unknown", `Cannot reconnect ${directory}: ${why}. Nothing was changed.`)
}
