export * as Restore from "./restore.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import type { Worktree } from "../../schema/payload.js"
import { type LifecycleError, refuse } from "../error.js"
import { Branch } from "../git/branch.js"
import type { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { GitCrypt } from "../git/git-crypt.js"
import type { Host } from "../host.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Unpack } from "../snapshot/unpack.js"
import { Paths } from "../system/paths.js"
import { Create } from "./create.js"
import type { Plan } from "./create/plan.js"

/** Makes a worktree from a snapshot, at its old path if that is free and beside it if not. The snapshot stays. */
export const run = Effect.fn("Worktree.restore")(function* (id: string): Host.Steps<Worktree, Scope.Scope> {
  const snapshot = (yield* Snapshots.list()).find((item) => item.manifest.id === id)
  if (!snapshot)
    return yield* refuse(
      "unknown",
      `No snapshot has the id ${JSON.stringify(id.slice(0, 100))}; it may have expired. Nothing was changed.`,
    )
  if ((yield* Snapshots.hold(snapshot)) === "inUse")
    return yield* refuse("busy", `Snapshot ${id} is being restored already.`)
  const { repository, manifest } = snapshot
  const { record } = manifest

  // A branch that has moved on, or that another checkout has, is not ours to take back.
  const found = record.branch === null ? undefined : yield* Branch.find(repository, record.branch)
  const free = found && !found.checkedOutAt && (found.commit ?? record.head) === record.head
  const branch = free ? record.branch : null
  const commit = record.head ?? manifest.index
  const plan: Plan.Info = {
    repository,
    source: Paths.exists(path.join(record.source, ".git")) ? record.source : repository.checkout,
    parent: Paths.real(path.dirname(record.directory)),
    name: path.basename(record.directory),
    strategy: "git",
    base: commit,
    commit,
    branch: branch !== null && record.head ? { name: branch, local: true } : null,
    baseBranch: record.baseBranch,
    baseAsked: false,
    notes: [],
  }
  const unpack = Effect.fnUntraced(function* (entry: Entry.Info): Effect.fn.Return<void, LifecycleError> {
    // Git cannot add a worktree on a branch that has no commit yet, but it can be pointed at one.
    if (branch !== null && !record.head)
      yield* Git.run(entry.directory, ["symbolic-ref", "HEAD", `refs/heads/${branch}`])
    yield* GitCrypt.link(repository, entry)
    yield* Unpack.into(repository, manifest, entry)
  })
  return yield* Create.run(plan, { restore: { snapshot: id, record, unpack } })
}, Effect.scoped)
