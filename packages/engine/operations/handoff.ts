export * as Handoff from "./handoff.js"

import { Effect, type Scope } from "effect"
import { refuse } from "../error.js"
import { Advance } from "../git/advance.js"
import { Host } from "../host.js"
import { Merged } from "../inventory/merged.js"
import { Lookup } from "../inventory/lookup.js"
import { explain } from "../report.js"
import type { Folder } from "../snapshot/folder.js"
import type { Journal } from "../store/journal.js"
import { Lock } from "../store/lock.js"
import { Attempt } from "./landing/attempt.js"
import { Combine } from "./landing/combine.js"
import { Scratch } from "./landing/scratch.js"
import { Work } from "./landing/work.js"

/** Applies a worktree's work to the primary checkout as unstaged changes, all or nothing. Returns the files that it covers. */
export const run = Effect.fn("Worktree.handoff")(function* (input: string): Host.Steps<string[], Scope.Scope> {
  const { primary } = yield* Host.Service
  const target = yield* Lookup.claimLive(input)
  const { repository } = target
  const move = yield* Effect.gen(function* () {
    const attempt = yield* Attempt.begin(target, "handoff")
    const work = yield* Work.read(attempt, attempt.entry)
    yield* Work.refuseSubmodules(attempt.entry)
    // Two handoffs at once could each find the same file unchanged.
    yield* Lock.worktree(repository, primary)
    yield* Work.refuseUnfinished(primary)
    const from = yield* Attempt.head(primary)
    if (!from) return yield* refuse("invalid", "The primary checkout has no commit yet.")
    // The primary checkout may be on another branch, and should not get the base's commits along with the work.
    const bases = [from, ...(yield* Merged.tips(repository, yield* Merged.base(repository, target.record)))]
    const scratch = yield* Scratch.open(attempt, attempt.entry, from)
    const fork = yield* scratch.git("merge-base", work.head, ...bases)
    const last = yield* Combine.landed(attempt, work, from)
    if (last) yield* Combine.refuseTakenBack(scratch, work, last)
    yield* scratch.goTo(from)
    const to = yield* Work.apply(scratch, last?.tree ?? `${fork}^{tree}`, work.files, from)
    const [, submodule] =
      /^:(?:160000 |\d+ 160000 ).*\t(.*)/m.exec(yield* scratch.git("diff-tree", "-r", from, to)) ?? []
    if (submodule)
      return yield* refuse("invalid", `It changes the submodule ${submodule}, which takes a commit. Land it instead.`)
    const cleared = yield* Attempt.clear(attempt, { directory: primary, from, to })
    yield* attempt.note("move", { files: [from, to] })
    return cleared
  }).pipe(explain((message) => `Could not hand off ${target.directory}, and nothing was changed. ${message}`))
  yield* Advance.files(move)
  return [...move.changed]
}, Effect.scoped)

/** Finishes a handoff that a crash cut short. */
export const resume = Effect.fnUntraced(function* (key: Folder.Key, { plan }: Journal.Landing): Host.Steps {
  const { primary: directory } = yield* Host.Service
  if (!plan || (yield* Attempt.head(directory)) !== plan.files[0]) return
  yield* Advance.files(yield* Attempt.clear(key, { directory, from: plan.files[0], to: plan.files[1], resumed: true }))
})
