export * as Branch from "./branch.js"

import { Effect } from "effect"
import path from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Paths } from "../system/paths.js"
import { Checkout, type Head } from "./checkout.js"
import { Entry } from "./entry.js"
import { Git } from "./git.js"
import { Refs } from "./refs.js"
import type { Repository } from "./repository.js"

/** A branch's commit, if it exists, and the checkout that has it, if one does. */
export interface Info {
  /** Its name as git lists it, which may be in another case than the one asked for. */
  readonly name: string
  readonly commit: string | undefined
  readonly checkedOutAt: string | undefined
}

/** Looks a branch up. */
export const find = Effect.fnUntraced(function* (
  repository: Repository.Info,
  asked: string,
): Effect.fn.Return<Info, LifecycleError> {
  const name = yield* listedAs(repository.common, asked)
  const commit = yield* Refs.find(repository.checkout, `refs/heads/${name}`)
  const checkouts = commit ? Array.from((yield* heads(repository.checkout)).values()) : []
  const checkout =
    checkouts.find((head) => head.branch === name) ?? checkouts.find((head) => same(repository, head.branch, name))
  return { name, commit, checkedOutAt: checkout?.directory ?? (commit && inUseAt(repository, name)) }
})

/** Whether two names are those of one branch. A HEAD keeps the spelling that somebody typed. */
export function same(repository: Repository.Info, left: string | null, right: string): boolean {
  return left === right || (left?.toLowerCase() === right.toLowerCase() && ignoresCase(repository.common))
}

/** The name under which git lists a branch. Where case is ignored, `Fix/two` is kept in the folder of `fix/one`. */
export const listedAs = Effect.fnUntraced(function* (
  gitdir: string,
  name: string,
): Effect.fn.Return<string, LifecycleError> {
  if (!ignoresCase(gitdir)) return name
  const all = yield* names(gitdir)
  return all.includes(name) ? name : (all.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name)
})

/** The local branches. */
export function names(gitdir: string): Effect.Effect<string[], LifecycleError> {
  const args = ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]
  return Effect.map(new Checkout(gitdir).git(args), (listed) => Git.split(listed, "\n"))
}

/** The checkout that is rebasing or bisecting a branch, and so will move it though its HEAD is detached. */
function inUseAt({ common, checkout }: Repository.Info, name: string): string | undefined {
  const files = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"]
  const gitdir = [common, ...Entry.gitdirs(common)].find((folder) =>
    files.some((file) => Paths.read(path.join(folder, file))?.replace(/^refs\/heads\//, "") === name),
  )
  return gitdir && (Entry.read(gitdir)?.directory ?? checkout)
}

/** Git keeps each branch in a file, unless it uses a reftable, so the file system decides. */
function ignoresCase(gitdir: string): boolean {
  return Paths.exists(path.join(gitdir, "head")) && !Paths.exists(path.join(gitdir, "reftable"))
}

/** Refuses a name that git would not take as it is. */
export const validate = Effect.fnUntraced(function* (
  repository: Repository.Info,
  name: string,
): Effect.fn.Return<void, LifecycleError> {
  const plain = !/^-|^(HEAD|@)$|\0/.test(name) && Buffer.byteLength(name) <= 1000
  if (plain && (yield* Git.ask(repository.checkout, ["check-ref-format", `refs/heads/${name}`])) !== undefined) return
  return yield* refuse(
    "invalid",
    `Invalid branch: git does not allow ${JSON.stringify(name.slice(0, 200))} as a name. Nothing was created.`,
  )
})

/** Refuses a new branch that git cannot keep beside another, as with `release` and `release/x`. */
export const refuseClash = Effect.fnUntraced(function* (
  repository: Repository.Info,
  name: string,
): Effect.fn.Return<void, LifecycleError> {
  const other = (yield* names(repository.common)).find(
    (item) => item.startsWith(`${name}/`) || name.startsWith(`${item}/`),
  )
  if (other)
    yield* refuse(
      "taken",
      `The branch ${name} clashes with the branch ${other}: git cannot have both. Rename that one, or choose another name.`,
    )
})

/** Whether a branch that is not one of these has a commit. Their own copy on a remote shows that it was pushed, not that it was merged. */
export function heldElsewhere(
  repository: Repository.Info,
  names: readonly string[],
  commit: string,
): Effect.Effect<boolean, LifecycleError> {
  const args = ["for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads", "refs/remotes"]
  return Effect.map(Git.run(repository.checkout, args), (listed) =>
    Git.split(listed, "\n").some(
      (other) => !names.some((name) => same(repository, other.replace(/^refs\/(heads|remotes\/[^/]+)\//, ""), name)),
    ),
  )
}

/** The HEAD of every checkout of a repository from one git call, by `Paths.key` of its directory. */
export const heads = Effect.fnUntraced(function* (
  checkout: string,
): Effect.fn.Return<ReadonlyMap<string, Head & { readonly directory: string }>, LifecycleError> {
  // Git gives up if it meets an entry that another git is in the middle of writing.
  const output = yield* Git.run(checkout, ["worktree", "list", "--porcelain", "-z"]).pipe(Effect.retry({ times: 3 }))
  // For a submodule or a separate git directory, git lists that directory in place of the main checkout.
  const own = Entry.gitdir(checkout)
  const main = own !== undefined && own === Entry.common(checkout)
  return new Map(
    output.split("\0\0").flatMap((block, at) => {
      const lines = Git.split(block)
      const field = (prefix: string): string | null =>
        lines.find((line) => line.startsWith(prefix))?.slice(prefix.length) ?? null
      const directory = main && at === 0 ? checkout : field("worktree ")
      const head = field("HEAD ")
      if (directory === null) return []
      const info = { branch: field("branch refs/heads/"), head: /^0+$/.test(head ?? "") ? null : head }
      return [[Paths.key(directory), { ...info, directory: path.resolve(directory) }]]
    }),
  )
})
