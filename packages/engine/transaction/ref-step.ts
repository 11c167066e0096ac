export * as RefStep from "./ref-step.js"

import { Effect } from "effect"
import { statSync } from "node:fs"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Checkout, type Head } from "../git/checkout.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import type { Repository } from "../git/repository.js"
import type { Journal } from "../store/journal.js"
import { type Config, isCommit, type Ref, type Step } from "../store/steps.js"
import { Paths } from "../system/paths.js"
import { Fate } from "./fate.js"
import { Holds } from "./holds.js"
import type { Transaction } from "./transaction.js"

// Branches, HEADs and the settings of a branch. Each moves only from the value that the journal has for it.

type Value = Ref["from"]
export type Move = Omit<Ref, "type" | "to"> & { readonly to: Value }

/** What the reflog says of a move that takes a step back. */
export const ROLLBACK = "rollback"
export const UNDO = "undo"

/** The ref that a commit in a checkout moves. */
export function nameOf(branch: string | null): string {
  return branch === null ? "HEAD" : `refs/heads/${branch}`
}

/** Moves, makes or deletes a ref. `why` is for the reflog. */
export const move = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  step: Move,
  why: string,
  how?: "forward" | "unhooked",
): Effect.fn.Return<void, LifecycleError> {
  const { name, from, to } = step
  if (from === to) return
  const git = yield* gitOf(tx.repository, step)
  const own = Entry.common(git.gitdir) === tx.repository.common
  // The reflog would not keep the old commits for as long as `undo` may want them.
  if (own && how !== "forward" && isCommit(from))
    yield* tx.keep(
      [from],
      [
        `--exclude=${name.replace("refs/heads/", "")}`,
        "--branches",
        "--tags",
        "--remotes",
        ...(isCommit(to) ? [to] : []),
      ],
    )
  yield* begin(tx, step)
  yield* set(git, how === "unhooked" ? yield* git.withoutHooks() : [], step, why)
})

/**
 * The same for a move that the operation can do without. If it fails, it is taken back at once, with any lock that a
 * killed git has left, and the failure is returned.
 */
export function tryMove(
  ...[tx, step, ...more]: Parameters<typeof move>
): Effect.Effect<LifecycleError | undefined, LifecycleError> {
  return Effect.suspend(() => {
    const at = tx.journal.steps.length
    const back = Effect.andThen(revert(tx.journal, { type: "ref", ...step }), tx.write({ reverted: at }))
    return move(tx, step, ...more).pipe(
      Effect.as(undefined),
      Effect.catch((error) => Effect.as(tx.journal.steps.length > at ? back : Effect.void, error)),
    )
  })
}

/** Writes down where a branch or a detached HEAD is, so that `undo` is refused once it has moved. */
export function note(tx: Transaction.Info, root: string, { branch, head }: Head): Effect.Effect<void, LifecycleError> {
  return Effect.asVoid(tx.step({ type: "ref", root, name: nameOf(branch), from: head, to: head }))
}

/** Gives a checkout another HEAD, and notes the branches on both sides. */
export const moveHead = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  root: string,
  from: Head,
  to: Head,
  why: string,
): Effect.fn.Return<void, LifecycleError> {
  if (from.branch !== null && from.branch === to.branch)
    return yield* move(tx, { root, name: nameOf(from.branch), from: from.head, to: to.head }, why)
  const value = ({ branch, head }: Head): Value => (branch === null ? head : `ref: ${nameOf(branch)}`)
  for (const side of [from, to]) if (side.branch !== null) yield* note(tx, root, side)
  yield* move(tx, { root, name: "HEAD", from: value(from), to: value(to) }, why)
})

/** Writes down a move that the caller's own git command is about to make. Returns the step's number. */
export const begin = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  step: Omit<Ref, "type">,
): Effect.fn.Return<number, LifecycleError> {
  yield* Holds.free(locks(yield* gitOf(tx.repository, step), step))
  return yield* tx.step({ type: "ref", ...step })
})

/** What a ref is now. */
export const read = Effect.fnUntraced(function* (
  repository: Repository.Info,
  step: Pick<Ref, "root" | "name">,
): Effect.fn.Return<Value, LifecycleError> {
  const git = yield* gitOf(repository, step)
  if (step.name !== "HEAD") return (yield* git.ask(["rev-parse", "--quiet", "--verify", step.name])) ?? null
  const { branch, head } = yield* git.head()
  return branch === null ? head : `ref: ${nameOf(branch)}`
})

/**
 * Moves a ref back, if it is where the step put it and nobody relies on that. After a kill, anybody may have seen the
 * branch that work lands on, so that stays.
 */
export const revert = Effect.fnUntraced(function* (
  journal: Journal.Info,
  step: Ref,
  killed = false,
): Effect.fn.Return<"builtOn" | void, LifecycleError> {
  if (step.from === step.to) return
  const git = yield* gitOf(journal.repository, step)
  const committed = step.to === undefined && (yield* read(journal.repository, step)) !== step.from
  const later = yield* attempt(() => laterLocks(git, committed, journal.at))
  yield* Holds.clearStale([...locks(git, step), ...later], [git.root, journal.repository.checkout])
  const now = yield* read(journal.repository, step)
  const found = yield* Fate.of(journal, git, step, now)
  if (found === "builtOn" || (found === "untouched" && killed && step.owes)) return "builtOn"
  // The user's hooks have no say in whether things go back to how they were.
  if (found === "untouched") yield* set(git, yield* git.withoutHooks(), { ...step, from: now, to: step.from }, ROLLBACK)
})

/** Whether somebody has built on where some steps have left a ref. */
export const builtOn = Effect.fnUntraced(function* (
  journal: Journal.Info,
  steps: readonly Step[],
): Effect.fn.Return<boolean, LifecycleError> {
  const moves = steps.flatMap((step) => (step.type === "ref" && step.from !== step.to ? step : []))
  for (const step of new Map(moves.map((item) => [`${item.name} ${item.root}`, item])).values()) {
    const git = yield* gitOf(journal.repository, step)
    if ((yield* Fate.of(journal, git, step, yield* read(journal.repository, step))) === "builtOn") return true
  }
  return false
})

/** A branch's settings in the repository's own configuration. */
export function settings(repository: Repository.Info, branch: string): Effect.Effect<Config["from"], LifecycleError> {
  const prefix = `branch.${branch}.`
  return Effect.map(Git.settings(repository.checkout, /^branch\./, "--local"), (all) =>
    all.flatMap(([key, value]): Config["from"] =>
      key.startsWith(prefix) && !key.slice(prefix.length).includes(".") ? [[key, value]] : [],
    ),
  )
}

/** Gives a branch other settings. */
export const configure = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  branch: string,
  to: Config["to"],
): Effect.fn.Return<void, LifecycleError> {
  const from = yield* settings(tx.repository, branch)
  if (from.join() === to.join()) return
  yield* Holds.free([configLock(tx.repository)])
  yield* tx.step({ type: "config", branch, from, to })
  yield* replaceSettings(tx.repository, branch, to)
})

export function revertConfig(
  { repository }: Journal.Key,
  { branch, from }: Omit<Config, "type" | "to">,
): Effect.Effect<void, LifecycleError> {
  return Effect.andThen(
    Holds.clearStale([configLock(repository)], [repository.checkout]),
    replaceSettings(repository, branch, from),
  )
}

const replaceSettings = Effect.fnUntraced(function* (
  repository: Repository.Info,
  branch: string,
  wanted: Config["to"],
): Effect.fn.Return<void, LifecycleError> {
  const now = yield* settings(repository, branch)
  if (now.join() === wanted.join()) return
  if (now.length > 0) yield* Git.run(repository.checkout, ["config", "--local", "--remove-section", `branch.${branch}`])
  for (const setting of wanted) yield* Git.run(repository.checkout, ["config", "--local", "--add", "--", ...setting])
})

function set(git: Checkout, before: readonly string[], step: Move, why: string): Effect.Effect<void, LifecycleError> {
  const { name, from, to } = step
  const run = (args: readonly string[], input?: string): Effect.Effect<void, LifecycleError> =>
    Effect.asVoid(git.git([...before, "-c", "core.fsync=reference", ...args], { group: true, input }))
  if (to?.startsWith("ref: ")) return run(["symbolic-ref", "-m", why, name, to.slice(5)])
  const update = ["update-ref", "--no-deref", "-m", why]
  if (leavesCommit(step) && why !== ROLLBACK)
    return run([...update, "--stdin"], `update ${name} ${to} ${from}\nupdate ORIG_HEAD ${from}\n`)
  // An empty value stands for a ref that is not there yet.
  const old = from?.startsWith("ref: ") ? [] : [from ?? ""]
  return run([...update, ...(to === null ? ["-d", name] : [name, to]), ...old])
}

/** Such a move sets ORIG_HEAD, as a merge or a rebase does. People reset to that, and an old one would drop commits. */
function leavesCommit({ root, from, to }: Omit<Ref, "type">): boolean {
  return root !== null && isCommit(from) && isCommit(to)
}

function gitOf(repository: Repository.Info, { root }: Pick<Ref, "root">): Effect.Effect<Checkout, LifecycleError> {
  const checkout = root === null ? new Checkout(repository.common) : Checkout.at(root)
  return checkout ? Effect.succeed(checkout) : refuse("missing", `${root} is not there`)
}

function locks({ gitdir }: Checkout, step: Omit<Ref, "type">): string[] {
  const { root, name, from, to } = step
  const common = Entry.common(gitdir) ?? gitdir
  const files = [
    path.join(name.startsWith("refs/") ? common : gitdir, name),
    ...(root === null ? [] : [path.join(gitdir, "HEAD")]),
    ...(leavesCommit(step) ? [path.join(gitdir, "ORIG_HEAD")] : []),
    ...(from === null || to === null ? [path.join(common, "packed-refs")] : []),
    ...reftables(gitdir).map((folder) => path.join(folder, "tables.list")),
  ]
  return [...new Set(files)].map((file) => `${file}.lock`)
}

/**
 * The locks that git has taken since some time to tidy up after a move. It merges reftables, and after a commit it
 * deletes the ref AUTO_MERGE. One that is left stops every later `git pack-refs`.
 */
function laterLocks({ gitdir }: Checkout, committed: boolean, since: number): string[] {
  const tables = reftables(gitdir).flatMap((folder) => Paths.list(folder).map((name) => path.join(folder, name)))
  const deleting = [path.join(gitdir, "AUTO_MERGE.lock"), path.join(Entry.common(gitdir) ?? gitdir, "packed-refs.lock")]
  return [...tables.filter((file) => file.endsWith(".ref.lock")), ...(committed ? deleting : [])].filter(
    (file) => (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= since,
  )
}

/** Where a repository with reftables has a checkout's own refs, and the shared ones. */
function reftables(gitdir: string): string[] {
  return [...new Set([gitdir, Entry.common(gitdir) ?? gitdir])].map((folder) => path.join(folder, "reftable"))
}

function configLock({ common }: Repository.Info): string {
  return path.join(common, "config.lock")
}
