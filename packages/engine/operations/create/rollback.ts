export * as Rollback from "./rollback.js"

import { Effect, type Scope } from "effect"
import { rm, rmdir } from "node:fs/promises"
import path from "node:path"
import { attempt } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Checkout } from "../../git/checkout.js"
import { Entry } from "../../git/entry.js"
import { Host } from "../../host.js"
import { Target } from "../../inventory/target.js"
import { logged } from "../../report.js"
import { Journal } from "../../store/journal.js"
import { Record } from "../../store/record.js"
import type { Steps } from "../../store/steps.js"
import { Trash } from "../../store/trash.js"
import { Paths } from "../../system/paths.js"
import { RefStep } from "../../transaction/ref-step.js"
import { Transaction } from "../../transaction/transaction.js"
import { Guard } from "../guard.js"
import { Remove } from "../remove.js"
import { Take } from "../remove/take.js"
import { Add } from "./add.js"

/** Takes away a worktree that was being made, as far as it can be shown to be that operation's. */
export const unmake = Effect.fn("Worktree.unmake")(function* (journal: Journal.Info, step: Steps.Add): Host.Steps {
  const { repository, id } = journal
  const { record, filled, branch } = step
  // Git begins an entry with its lock, and may have been killed before it wrote the reason there.
  const begun = (gitdir: string): boolean =>
    !filled &&
    path.basename(gitdir).startsWith(path.basename(record.directory)) &&
    Paths.list(gitdir).join() === "locked" &&
    Entry.lockReason(gitdir) === ""
  const locked = Entry.gitdirs(repository.common).find(
    (gitdir) => Entry.lockReason(gitdir) === Add.lockReason(id) || begun(gitdir),
  )
  const found = yield* Target.find(record.directory)
  const live = found && Target.state(found) === "live" ? found : undefined
  const ours = locked
    ? live?.entry?.gitdir === locked && (yield* usable(record.directory))
    : filled && (live?.entry?.identity ?? null) === record.entry

  if (live && ours) {
    if (live.entry && locked) {
      // From here the entry's identity, not its lock, shows that it is ours.
      const known = { ...step, filled: true, record: { ...record, entry: live.entry.identity } }
      yield* attempt(() => Journal.append(journal, { step: known, at: journal.steps.indexOf(step) }))
      yield* Add.unlock(live.entry)
    }
    const target = { ...live, slug: record.slug, record }
    // If somebody has locked it or put a worktree inside, it is theirs now, and the next refresh lists it.
    const guard = Guard.check(target.directory, { operation: "remove", force: true, saveChanges: true })
    if (!(yield* Effect.isSuccess(guard))) return yield* guard.pipe(logged(`Kept ${record.directory}`))
    yield* Transaction.run({ kind: "remove", repository, parent: journal }, (tx) => remove(tx, target, filled))
  } else if (locked) {
    // Git had not finished registering it, so at most its `.git` file is there.
    const dotgit = path.join(record.directory, ".git")
    if (Entry.gitdir(record.directory) === locked || (!Paths.isDirectory(dotgit) && Paths.read(dotgit) === ""))
      yield* attempt(() => rm(dotgit))
    yield* attempt(() => Trash.put(repository, id, locked))
  }
  if (!live || locked) yield* Effect.ignore(attempt(() => rmdir(record.directory)))
  if (Paths.exists(record.directory)) return
  if (!ours) yield* (yield* Host.Service).inventory.drop(record.directory)
  // With git's entry still there, the record is what lets a refresh prune it.
  const stored = Record.folder(repository, record.slug)
  if ((!found?.entry || locked) && Paths.exists(stored)) yield* attempt(() => Trash.put(repository, id, stored))
  if (!branch || (yield* Branch.find(repository, branch.name)).checkedOutAt) return
  yield* RefStep.revert(journal, { type: "ref", root: null, ...branch, name: RefStep.nameOf(branch.name) })
  if (!(yield* Branch.find(repository, branch.name)).commit)
    yield* RefStep.revertConfig(journal, { branch: branch.name, from: [] })
})

const remove = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
  setUp: boolean,
): Host.Steps<void, Scope.Scope> {
  if (setUp) yield* Remove.tearDown(tx, target, true)
  yield* Remove.stop(target, true)
  yield* Take.run(tx, target, "rollback", true)
})

/** Gives a half-filled checkout an index, so that what somebody has put there since can be told from the rest. */
const usable = Effect.fnUntraced(function* (directory: string): Host.Steps<boolean> {
  const checkout = Checkout.at(directory)
  if (!checkout || Paths.list(directory).length === 1) return false
  yield* attempt(() => rm(path.join(checkout.gitdir, "index.lock"), { force: true }))
  if (!Paths.exists(path.join(checkout.gitdir, "index")) && (yield* checkout.head()).head)
    yield* checkout.git(["read-tree", "HEAD"])
  return true
})
