export * as Rollback from "./rollback.js"

import { Effect, type Scope } from "effect"
import { rm, rmdir } from "node:fs/promises"
import path from "node:path"
import { attempt } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Entry } from "../../git/entry.js"
import { Git } from "../../git/git.js"
import type { Repository } from "../../git/repository.js"
import { Hook } from "../hook.js"
import { Host } from "../../host.js"
import { Target } from "../../inventory/target.js"
import { logged } from "../../report.js"
import { Journal } from "../../store/journal.js"
import { Lock } from "../../store/lock.js"
import { Record } from "../../store/record.js"
import { Trash } from "../../store/trash.js"
import { Paths } from "../../system/paths.js"
import { Guard } from "../guard.js"
import { Remove } from "../remove.js"
import { Add } from "./add.js"

/** Undoes a create that failed or was cut short. It takes away only what that operation can be shown to have made. */
export const create = Effect.fn("Worktree.rollback")(function* (
  repository: Repository.Info,
  id: string,
): Host.Steps<void, Scope.Scope> {
  const host = yield* Host.Service
  const intent = yield* Journal.store.read(repository, id)
  if (intent?.operation !== "create") return
  const { record } = intent
  const locked = Entry.gitdirs(repository.common).find((gitdir) => Entry.lockReason(gitdir) === Add.lockReason(id))
  const found = yield* Target.find(record.directory)
  const live = found && Target.state(found) === "live" ? found : undefined
  const ours =
    intent.step === "checkout" ? live?.entry?.gitdir === locked : (live?.entry?.identity ?? null) === record.entry

  if (live && ours && (locked ? yield* usable(live.directory) : intent.step !== "checkout")) {
    const target = { ...live, slug: record.slug, record }
    if (target.entry && locked) {
      // From here the entry's identity, not its lock, shows that it is ours.
      yield* Journal.store.write(repository, id, {
        ...intent,
        step: "setup",
        record: { ...record, entry: target.entry.identity },
      })
      yield* Add.unlock(target.entry)
    }
    // If somebody has locked it or put a worktree inside, it is theirs now, and the next refresh lists it.
    yield* undo(target, intent.step !== "checkout").pipe(logged(`Kept ${record.directory}`))
    return yield* Journal.store.remove(repository, id)
  }
  if (locked) {
    // Git had not finished registering it, so at most its `.git` file is there.
    if (Entry.gitdir(record.directory) === locked) yield* attempt(() => rm(path.join(record.directory, ".git")))
    yield* attempt(() => rmdir(record.directory)).pipe(Effect.ignore)
    yield* attempt(() => Trash.put(repository, id, locked))
  }
  if (!Paths.exists(record.directory)) {
    if (record.ownBranch)
      yield* Branch.deleteIfMerged(repository, record.ownBranch).pipe(Lock.exclusive(repository, "entries"))
    yield* host.inventory.drop(record.directory)
    // With git's entry still there, the record is what lets a refresh prune it.
    if (!found?.entry || locked) yield* Record.store.remove(repository, record.slug)
  }
  yield* Journal.store.remove(repository, id)
}, Effect.scoped)

const undo = Effect.fnUntraced(function* (target: Target.Info, setUp: boolean): Host.Steps<void, Scope.Scope> {
  yield* Guard.check(target.directory, { operation: "remove", force: true, saveChanges: true })
  const payload = yield* Target.payload(yield* Target.describe(target))
  if (setUp) yield* Hook.run("remove.before", { ...payload, force: true }, { force: true })
  yield* Remove.stop(target, true)
  yield* Remove.discard(target, "rollback", true)
})

/** Gives a half-filled checkout an index, so that what somebody has put there since can be told from the rest. */
const usable = Effect.fnUntraced(function* (directory: string): Host.Steps<boolean> {
  const gitdir = Entry.gitdir(directory)
  if (!gitdir || Paths.list(directory).length === 1) return false
  yield* attempt(() => rm(path.join(gitdir, "index.lock"), { force: true }))
  if (!Paths.exists(path.join(gitdir, "index"))) yield* Git.run(directory, ["read-tree", "HEAD"])
  return true
})
