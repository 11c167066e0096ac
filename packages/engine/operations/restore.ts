export * as Restore from "./restore.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import type { Made } from "../../schema/payload.js"
import type { LifecycleError } from "../error.js"
import { Branch } from "../git/branch.js"
import type { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import type { Host } from "../host.js"
import { Health } from "../snapshot/health.js"
import { Snapshots } from "../snapshot/snapshots.js"
import { Unpack } from "../snapshot/unpack.js"
import { Paths } from "../system/paths.js"
import { Create } from "./create.js"
import type { Plan } from "./create/plan.js"

/** Makes a worktree from a snapshot, at its old path if that is free and beside it if not. The snapshot stays. */
export const run = Effect.fn("Worktree.restore")(function* (id: string): Host.Steps<Made, Scope.Scope> {
  const snapshot = yield* Snapshots.claim(id)
  const { repository, manifest, record } = snapshot
  yield* Health.check(repository)
  // Another plugin's strategy made it, and git had no entry for it.
  const plain = record.entry === null

  // A branch that has moved on, or that another checkout has, is not ours to take back.
  const found = record.branch === null || plain ? undefined : yield* Branch.find(repository, record.branch)
  const free = found && !found.checkedOutAt && (found.commit ?? record.head) === record.head
  const branch = free ? record.branch : null
  const commit = record.head ?? manifest.commit ?? "HEAD"
  const plan: Plan.Info = {
    repository,
    source: Paths.exists(path.join(record.source, ".git")) ? record.source : repository.checkout,
    parent: Paths.real(path.dirname(record.directory)),
    name: path.basename(record.directory),
    strategy: plain ? record.strategy : "git",
    base: commit,
    commit,
    branch: branch !== null && record.head ? { name: branch, local: true } : null,
    baseBranch: record.baseBranch,
    baseAsked: false,
    notes: [],
  }
  const unpack = Effect.fnUntraced(function* (
    directory: string,
    entry: Entry.Info | undefined,
  ): Effect.fn.Return<string[], LifecycleError> {
    if (!entry) return yield* Unpack.files(snapshot, directory)
    // Git cannot add a worktree on a branch that has no commit yet, but it can be pointed at one.
    if (branch !== null && !record.head)
      yield* Git.run(entry.directory, ["symbolic-ref", "HEAD", `refs/heads/${branch}`])
    return yield* Unpack.into(snapshot, entry)
  })
  return yield* Create.run(plan, { restore: { snapshot: id, record, unpack } })
}, Effect.scoped)
