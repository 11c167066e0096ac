export * as Combine from "./combine.js"

import { Effect } from "effect"
import path from "node:path"
import { z } from "zod"
import { refuse } from "../../error.js"
import { Git } from "../../git/git.js"
import type { Host } from "../../host.js"
import { logged } from "../../report.js"
import type { Folder } from "../../snapshot/folder.js"
import { Store } from "../../store/store.js"
import { Guard } from "../guard.js"
import type { Scratch } from "./scratch.js"
import { Work } from "./work.js"

export interface How {
  readonly mode?: "squash" | "rebase" | "merge" | undefined
  readonly message?: string | undefined
}

const object = z.string().regex(/^\w+$/)
const Last = z.object({ entry: z.string().nullable(), head: object, tree: object, commit: object })
export type Last = z.infer<typeof Last>

/** The commit and files that a worktree had when it last landed. A squash leaves no trace of that in its history. */
export const store = Store.folder("landed", Last)

/** Puts the work on top of `tip` in the scratch checkout, and returns the resulting commit. */
export const onto = Effect.fnUntraced(function* (
  scratch: Scratch.Info,
  key: Folder.Key,
  work: Work.Info,
  tip: string,
  { mode = "squash", message }: How,
): Host.Steps<string> {
  const { git, combine, goTo } = scratch
  const name = key.record.branch ?? path.basename(key.record.directory)
  const commit = (text: string): Host.Step => combine(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], text)
  const nothing = refuse("invalid", "It has no changes that the branch lacks. Remove it, if you are done with it.")
  const theirs = yield* git("rev-parse", `${tip}^{tree}`)
  const last = yield* landed(key, work, tip)
  const from = last?.tree ?? `${yield* Work.fork(scratch.directory, work.head, tip)}^{tree}`
  if (mode === "squash") {
    if (last) yield* refuseTakenBack(scratch, work, last)
    yield* goTo(tip)
    if ((yield* Work.apply(scratch, from, work.files, tip)) === theirs) return yield* nothing
    yield* commit(message ?? (yield* summary(scratch, `${tip}..${work.head}`, last)) ?? `Finish ${name}`)
    return yield* git("rev-parse", "HEAD")
  }
  yield* goTo(work.head, work.files)
  if (work.files !== work.committed) yield* commit((mode === "rebase" && message) || `Finish ${name}`)
  const own = yield* git("rev-parse", "HEAD")
  // A hook may have left changes that it did not add.
  yield* goTo(mode === "rebase" ? own : tip)
  if (mode === "rebase") yield* combine(rebase(tip, last))
  else
    yield* combine([
      "merge",
      "--quiet",
      "--no-ff",
      "--no-edit",
      "-m",
      message ?? `Merge ${name}\n\n${(yield* summary(scratch, `${tip}..${own}`, last)) ?? ""}`,
      own,
    ])
  const result = yield* git("rev-parse", "HEAD")
  if (mode === "rebase" && (yield* git("rev-list", "--merges", "-1", `${tip}..${own}`))) {
    // A rebase drops merge commits, with whatever was changed in them.
    yield* goTo(tip)
    const whole = yield* Work.apply(scratch, from, `${own}^{tree}`, tip)
    const dropped = Git.split(yield* git("diff-tree", "-r", "-z", "--name-only", result, whole, "--"))
    if (dropped.length > 0)
      return yield* refuse(
        "conflict",
        `A rebase would drop what a merge commit changed in ${Guard.some(dropped, 20)}. Use the mode squash or merge.`,
      )
  }
  return result === tip ? yield* nothing : result
})

/** The arguments that rebase the commits on `tip`, less those that have been squashed into it. */
export function rebase(tip: string, last: Last | undefined): string[] {
  return ["rebase", "--quiet", "--no-fork-point", "--onto", tip, last?.head ?? tip]
}

/** What a worktree last landed, if `tip` has that and the worktree has gone on from it without taking it in. */
export const landed = Effect.fnUntraced(function* (
  { repository, record }: Folder.Key,
  work: Work.Info,
  tip: string,
): Host.Steps<Last | undefined> {
  const last = yield* store.read(repository, record.slug)
  const yes = (...args: string[]): Host.Step<boolean> =>
    Effect.map(Git.exec(repository.checkout, args), ({ code }) => code === 0)
  const holds =
    last?.entry === record.entry &&
    (yield* yes("cat-file", "-e", last.tree)) &&
    (yield* yes("merge-base", "--is-ancestor", last.commit, tip)) &&
    (yield* yes("merge-base", "--is-ancestor", last.head, work.head)) &&
    !(yield* yes("merge-base", "--is-ancestor", last.commit, work.head))
  return holds ? last : undefined
})

/** Uncommitted changes that have landed and are gone from the worktree may have been tidied away, not meant to be undone. */
export const refuseTakenBack = Effect.fnUntraced(function* (
  scratch: Scratch.Info,
  work: Work.Info,
  last: Last,
): Host.Steps {
  const committed = yield* scratch.git("rev-parse", `${last.head}^{tree}`)
  if (committed === last.tree) return
  const now = yield* Work.carrier(scratch, work.files, work.head)
  yield* scratch.goTo(now)
  // What conflicts has been edited further, which is new work.
  yield* Work.apply(scratch, committed, last.tree, now, "--strategy-option=ours").pipe(
    Effect.catch((error) => (error.reason === "conflict" ? Effect.void : error)),
  )
  const gone = Git.split(
    yield* scratch.git("diff-index", "--cached", "-z", "--name-only", "--diff-filter=u", work.files, "--"),
  )
  if (gone.length > 0)
    yield* refuse(
      "conflict",
      `It no longer has changes to ${Guard.some(gone, 20)} that have landed, and would undo them. Update it first.`,
    )
})

/** Notes what a worktree has landed. */
export function remember({ repository, record }: Folder.Key, tree: string, commit: string): Effect.Effect<void> {
  return store
    .write(repository, record.slug, { entry: record.entry, head: record.head ?? commit, tree, commit })
    .pipe(logged("Could not note what has landed"))
}

/** One commit's own message, or the first subject of several with a list of them all. */
const summary = Effect.fnUntraced(function* (
  { git }: Scratch.Info,
  range: string,
  last: Last | undefined,
): Host.Steps<string | undefined> {
  const commits = last ? [range, `^${last.head}`] : [range]
  const messages = Git.split(
    yield* git("log", "--reverse", "--no-merges", "--no-show-signature", "-z", "--format=%B", ...commits, "--"),
  )
  const [first, ...more] = messages.map((text) => text.trim())
  if (!first || more.length === 0) return first || undefined
  return [first.split("\n")[0], ...[first, ...more].map((text) => `* ${text}`)].join("\n\n")
})
