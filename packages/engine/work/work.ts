export * as Work from "./work.js"

import { Effect } from "effect"
import { lstatSync } from "node:fs"
import { readFile } from "node:fs/promises"
import path from "node:path"
import type { Landed } from "../../sdk/rpc.js"
import { attempt, type LifecycleError, refuse, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import { IndexFile } from "../git/index-file.js"
import type { Repository } from "../git/repository.js"
import { Status } from "../git/status.js"
import { Submodule } from "../git/submodule.js"
import { Trees } from "../git/trees.js"
import { WorktreeInclude } from "../git/worktreeinclude.js"
import { Host } from "../host.js"
import { Changes } from "../inventory/changes.js"
import { Disposable } from "../inventory/disposable.js"
import { Merged } from "../inventory/merged.js"
import { Target } from "../inventory/target.js"
import { Commits } from "../snapshot/commits.js"
import { Compare } from "../snapshot/compare.js"
import { Record } from "../store/record.js"
import { Writes } from "../store/writes.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import type { Transaction } from "../transaction/transaction.js"
import { Review } from "./review.js"
import { Start } from "./start.js"
import { Written } from "./written.js"

/** What was done in a worktree, as git's objects. Names are in the form of `Bytes`. */
export interface Info {
  readonly checkout: Checkout
  readonly record: Record.Info & { readonly head: string }
  readonly status: Status.Info
  /** Its base branch, and the tips of that and of its remote. */
  readonly base: { readonly name: string | undefined; readonly tips: readonly string[] }
  readonly start: Start.Info
  /** The trees of its HEAD, of its index, and of its files with those new ones that need no look. */
  readonly committed: string
  readonly index: string
  readonly files: string
  /** The last of those, less what `setup` wrote. */
  readonly tree: string
  /** What is there and is not work. */
  readonly left: readonly string[]
  readonly review: Review.Found
}

export interface Options {
  /** An earlier reading. A file that has appeared since, as a check's output may, is not work. */
  readonly earlier?: Info | undefined
  /** A local branch that has just been looked up, and that is often its base. */
  readonly known?: { readonly name: string; readonly tips: readonly string[] }
}

/** Reads the work that is to go on the commit `tip`, and changes nothing in the worktree. */
export const read = Effect.fn("Worktree.work")(function* (
  tx: Transaction.Info,
  target: Target.Info,
  tip: string,
  { earlier, known: branch }: Options = {},
): Host.Steps<Info> {
  const { repository, directory, slug } = target
  if (!target.entry) return yield* refuse("invalid", "It is not a linked git checkout.")
  const checkout = yield* Checkout.open(directory)
  const described = yield* Target.describe({
    ...target,
    record: (yield* Record.store.read(repository, slug)) ?? target.record,
  })
  const { head } = described
  if (!head) return yield* refuse("invalid", "Its branch has no commit yet. Commit first.")
  const record = { ...described, head }
  yield* checkout.atRest()
  if (record.branch === null && Paths.exists(path.join(checkout.gitdir, "BISECT_START")))
    return yield* refuse(
      "conflict",
      "A bisect is under way, so this may be only a part of its work. Run `git bisect reset`.",
    )
  const starting = Effect.gen(function* () {
    const same = branch?.name === record.baseBranch ? branch : undefined
    const name = same?.name ?? (yield* Merged.base(repository, record))
    // A worktree that is on its base itself has commits there that are still its work.
    const tips = name === record.branch ? [] : (same?.tips ?? (yield* Merged.tips(repository, name, record)))
    const base = { name: tips.length > 0 ? name : undefined, tips }
    const all = [...new Set([tip, ...tips])]
    return { base, start: yield* Start.find({ repository, checkout, record, base: base.name, tips: all }) }
  })
  const [status, { base, start }, [committed = ""]] = yield* Effect.all(
    [Status.read(checkout, "work"), starting, Trees.of(checkout, head)],
    { concurrency: 2 },
  )
  const open = status.unmerged.length > 0 ? status.unmerged : yield* marked(repository, slug, directory)
  if (open.length > 0) {
    const files = open.map(Bytes.text)
    return yield* refuse(
      "conflict",
      `A conflict is still open in ${some(files, 20)}. Edit git's markers out, and \`git add\` each.`,
      files,
    )
  }
  if (/could not open|too long|Permission denied/i.test(status.warning))
    return yield* refuse("git", `Git cannot look at all of its files. ${status.warning.slice(0, 1000)}`)

  const place = {
    root: directory,
    directory,
    source: record.source,
    disposable: Disposable.rule((yield* Host.Service).options.disposable),
  }
  const made = yield* Written.made(repository, slug, directory, status.untracked)
  const left = yield* notWork(place, status.untracked, made.same)
  const known = earlier && new Set(earlier.status.untracked)
  const others = status.untracked.filter((name) => !left.has(name) && (known?.has(name) ?? true))
  // A file that it began with is not new, though no commit has it.
  const given = start.files === start.tree ? undefined : yield* Trees.files(checkout, start.files)
  const { old = [], added = [] } = Object.groupBy(others, (name) =>
    record.subagent && given?.has(name) ? "old" : "added",
  )
  const announced = new Set(status.announced).difference(
    status.announced.length > 0 ? (yield* Written.made(repository, slug, directory, status.announced)).same : new Set(),
  )
  const { review, plain } = yield* Review.sort(
    tx,
    { checkout, record, place, status, start, committed, tip, formatted: made.alike },
    // People run `git add -N .` to see a diff, so that is no yes.
    [...added, ...announced],
  )
  const edited = status.edited.filter((name) => !announced.has(name))
  const fresh = [...(yield* ownEdits(checkout, edited)), ...plain, ...old]
  const draft = yield* Effect.cached(IndexFile.copy(checkout, tx.temp()))
  const index = status.staged.length > 0 ? yield* (yield* draft)(["write-tree"]) : committed
  const files =
    fresh.length + status.deleted.length > 0 ? yield* IndexFile.add(yield* draft, fresh, status.deleted) : index
  const { tree, mixed } = yield* Written.without(tx, checkout, slug, { start: start.files, files })
  for (const name of mixed)
    if (fresh.includes(name)) review.set(name, "`setup` wrote in it, and those lines have been edited since")
  for (const { name } of yield* Trees.diff(checkout, tree, files)) left.add(name)
  return { checkout, record, status, base, start, committed, index, files, tree, left: [...left].toSorted(), review }
})

/** Changes as an answer has them. */
export function files(changes: readonly Trees.Change[]): Landed["files"] {
  return changes.map(({ name, from, to }) => ({
    path: Bytes.text(name),
    status: !from ? "added" : to ? "modified" : "deleted",
  }))
}

/** Whether a worktree has work that is not in its HEAD. */
export const uncommitted = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  target: Target.Info,
): Host.Steps<boolean> {
  if ((yield* Changes.read(target)).paths.length === 0) return false
  const { tree, committed, index, review, status } = yield* read(
    tx,
    target,
    (yield* Target.describe(target)).head ?? "",
  )
  return tree !== committed || index !== committed || review.size + status.submodules.length > 0
})

/** Refuses work in a submodule that would be left behind, since only the submodule's own repository has it. */
export const refuseSubmodules = Effect.fnUntraced(function* ({
  checkout,
  status,
}: Info): Effect.fn.Return<void, LifecycleError> {
  const [changed] = status.submodules.map(Bytes.text)
  if (changed)
    return yield* refuse(
      "dirty",
      `The submodule ${changed} is not as the worktree has recorded it. If you changed it, commit, push and \`git add\` it. If it is only behind, run \`git submodule update\`.`,
      [changed],
    )
  for (const { folder, commit } of yield* Submodule.list(checkout.root)) {
    const inside = path.join(checkout.root, folder)
    if (Paths.exists(path.join(inside, ".git")) && (yield* Commits.onlyHere(inside, commit)))
      return yield* refuse(
        "dirty",
        `The submodule ${folder} is at a commit that only this worktree has. Push it first.`,
        [folder],
      )
  }
})

/** The files that still have the markers which an update wrote. `git add -A` tells git that they are settled. */
const marked = Effect.fnUntraced(function* (
  repository: Repository.Info,
  slug: string,
  root: string,
): Effect.fn.Return<string[]> {
  const { names = [], marker = "" } = (yield* Writes.store.read(repository, slug))?.conflicts ?? {}
  const has = async (name: string): Promise<boolean> =>
    (await readFile(Bytes.file(root, name), "utf8").catch(() => "")).split(/\r?\n/).includes(marker)
  return yield* Effect.filter(names, (name) => Effect.promise(() => has(name)))
})

/** Those of some untracked files that provisioning or `setup` brought, even on a branch that does not ignore them. */
const notWork = Effect.fnUntraced(function* (
  place: Disposable.Place,
  untracked: readonly string[],
  written: ReadonlySet<string>,
): Effect.fn.Return<Set<string>, LifecycleError> {
  const patterns =
    untracked.length > 0 ? yield* Effect.orElseSucceed(WorktreeInclude.patterns(place.source), () => []) : []
  const included = WorktreeInclude.matcher(patterns)
  const copied = (name: string): Effect.Effect<boolean, LifecycleError> =>
    attempt(() => included.matches(Bytes.text(name)) && Compare.every([name], () => Compare.provisioned(place, name)))
  return new Set(
    yield* Effect.filter(untracked, (name) =>
      written.has(name) || Disposable.link(place, name) ? Effect.succeed(true) : copied(name),
    ),
  )
})

/** Where case is ignored, two tracked names may share one file. While it is as one has it, the other only looks edited. */
const ownEdits = Effect.fnUntraced(function* (
  checkout: Checkout,
  edited: readonly string[],
): Effect.fn.Return<readonly string[], LifecycleError> {
  const inode = (name: string): bigint | undefined =>
    Paths.orMissing(() => lstatSync(Bytes.file(checkout.root, name), { bigint: true }))?.ino
  if (edited.length === 0 || !Paths.exists(path.join(checkout.root, ".GIT"))) return edited
  const folded = (name: string): string => Bytes.text(name).toLowerCase()
  const differing = new Set(edited)
  // Git does not look at a file with another flag, so that may have been edited too.
  const unchanged = (yield* IndexFile.read(checkout)).filter((item) => item.flag === "H" && !differing.has(item.path))
  const twins = Map.groupBy(unchanged, (item) => folded(item.path))
  return edited.filter((name) => !twins.get(folded(name))?.some((twin) => inode(twin.path) === inode(name)))
})
