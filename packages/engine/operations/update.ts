export * as Update from "./update.js"

import { Effect, type Scope } from "effect"
import path from "node:path"
import type { Made } from "../../schema/payload.js"
import { messageOf, refuse } from "../error.js"
import { Advance } from "../git/advance.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Refs } from "../git/refs.js"
import { Submodule } from "../git/submodule.js"
import { Host } from "../host.js"
import { Merged } from "../inventory/merged.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { explain } from "../report.js"
import type { Folder } from "../snapshot/folder.js"
import type { Journal } from "../store/journal.js"
import { Base } from "./create/base.js"
import { Guard } from "./guard.js"
import { Attempt } from "./landing/attempt.js"
import { Combine } from "./landing/combine.js"
import { Scratch } from "./landing/scratch.js"
import { Work } from "./landing/work.js"

/** Brings a worktree up to date with its base branch, keeping its staged and unstaged changes. */
export const run = Effect.fn("Worktree.update")(function* (input: string): Host.Steps<Made, Scope.Scope> {
  const target = yield* Lookup.claimLive(input)
  const { repository, directory } = target
  const idle = Guard.idle(directory, (why) => `Cannot update ${directory}: ${why}. Nothing was changed.`)
  yield* idle
  const branch = yield* Merged.base(repository, target.record)
  if (!branch)
    return yield* refuse("invalid", `Cannot update ${directory}: it has no base branch. Nothing was changed.`)
  // Git would prefer a tag of the same name.
  const local = `refs/heads/${branch}`
  const base = yield* Base.resolve(repository, (yield* Refs.find(directory, local)) ? local : branch)
  // Work that was merged on a server reaches the remote tip first.
  const tips = yield* Merged.tips(repository, branch)
  const [tip = base.commit] = yield* Effect.filter(tips.toReversed(), (other) =>
    Refs.contains(directory, other, base.commit),
  )

  const planned = yield* Effect.gen(function* () {
    const attempt = yield* Attempt.begin(target, "update")
    const work = yield* Work.read(attempt, attempt.entry)
    if (yield* Refs.contains(directory, work.head, tip)) return undefined
    const scratch = yield* Scratch.open(attempt, attempt.entry, work.head)
    const plan = yield* combine(scratch, attempt, work, tip, branch)
    yield* idle
    const now = yield* Work.read({ ...attempt, record: yield* Target.describe(target) }, attempt.entry)
    if (now.head !== work.head || now.index !== work.index)
      return yield* refuse("busy", "Somebody is committing there. Try again.")
    yield* Attempt.indexFree(directory)
    yield* Attempt.clear(attempt, { directory, from: plan.files[0], to: plan.files[1] })
    return { attempt, intent: yield* attempt.note("move", plan) }
  }).pipe(explain((message) => `Could not update ${directory} from ${branch}, and nothing was changed. ${message}`))
  const notes = [...base.notes, ...(planned ? yield* move(planned.attempt, planned.intent, false) : [])]
  const record = yield* Target.describe(target)
  yield* Target.remember(repository, record)
  return { ...(yield* Target.payload(record)), ...(notes.length > 0 && { notes }) }
}, Effect.scoped)

/** Moves the files, the index and HEAD. Each step can run twice, so recovery runs them all. Returns what to tell the person. */
export const move = Effect.fnUntraced(function* (
  key: Folder.Key,
  { plan }: Journal.Landing,
  resumed: boolean,
): Host.Steps<string[]> {
  const { directory } = key.record
  if (!plan?.head || !plan.index || (yield* Attempt.head(directory)) !== plan.head[0]) return []
  const [from, to] = plan.files
  const before = yield* Submodule.list(directory)
  yield* Advance.files(yield* Attempt.clear(key, { directory, from, to, resumed }))
  yield* Attempt.indexFree(directory)
  yield* Git.run(directory, ["read-tree", "-m", "-i", ...plan.index])
  yield* Git.run(directory, ["update-ref", "-m", "update", "HEAD", plan.head[1], plan.head[0]])
  // The first fails if the checkout has changes, and the second unless it is sparse.
  for (const args of [
    ["update-index", "-q", "--refresh"],
    ["sparse-checkout", "reapply"],
  ])
    yield* Git.exec(directory, args)
  return yield* followSubmodules(key, before)
})

/** Commits that a remote has must not be rewritten, and a rebase would drop what a merge resolved. Then it merges. */
const combine = Effect.fnUntraced(function* (
  scratch: Scratch.Info,
  key: Folder.Key,
  work: Work.Info,
  tip: string,
  branch: string,
): Host.Steps<Required<Pick<Journal.Plan, "head" | "index" | "files">>> {
  const { git, goTo } = scratch
  const count = (...more: string[]): Host.Step<string> => git("rev-list", "--count", `${tip}..${work.head}`, ...more)
  const rebase = (yield* count()) === (yield* count("--no-merges", "--not", "--remotes"))
  yield* Work.fork(scratch.directory, work.head, tip)
  yield* goTo(work.head)
  yield* scratch.combine(
    rebase
      ? Combine.rebase(tip, yield* Combine.landed(key, work, tip))
      : ["merge", "--quiet", "--ff", "--no-edit", "-m", `Merge ${branch}`, tip],
  )
  const head = yield* git("rev-parse", "HEAD")
  const carry = (tree: string): Host.Step<string> =>
    tree === work.committed
      ? git("rev-parse", `${head}^{tree}`)
      : Effect.andThen(goTo(head), Work.apply(scratch, work.committed, tree, head))
  return {
    head: [work.head, head],
    index: [work.index, yield* carry(work.index)],
    files: [work.files, yield* carry(work.files)],
  }
})

/** A submodule that was at the old commit goes to the new one, unless that would overwrite a change. */
const followSubmodules = Effect.fnUntraced(function* (
  { record }: Folder.Key,
  before: readonly Submodule.Info[],
): Host.Steps<string[]> {
  const notes: string[] = []
  for (const { folder, commit } of yield* Submodule.list(record.directory)) {
    const inside = path.join(record.directory, folder)
    const old = before.find((item) => item.folder === folder)?.commit
    if (old === commit || !Entry.gitdir(inside) || (yield* Attempt.head(inside)) !== old) continue
    const source = path.join(record.source, folder)
    if (Entry.gitdir(source)) yield* Effect.ignore(Submodule.catchUp(inside, source))
    yield* Submodule.obtain(inside, commit, (yield* Host.Service).options.hookTimeout).pipe(
      Effect.andThen(Git.run(inside, ["checkout", "--quiet", "--detach", "--no-overwrite-ignore", commit, "--"])),
      Effect.catch((error) =>
        Effect.sync(() => notes.push(`The submodule ${folder} was not updated. ${messageOf(error)}`)),
      ),
    )
  }
  return notes
})
