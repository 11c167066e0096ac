export * as Submodules from "./submodules.js"

import { Effect } from "effect"
import { rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../../core/error.js"
import { Entry } from "../../core/git/entry.js"
import { Git } from "../../core/git/git.js"
import { logged } from "../../core/report.js"
import { Commits } from "../../core/snapshot/commits.js"
import { Paths } from "../../core/system/paths.js"
import type { Worktrees } from "../../sdk/effect.js"
import { homeOf, type Instance } from "../instance.js"

/** A submodule that the source checkout has initialised: `from` there, and `to` in the worktree. */
interface Submodule {
  readonly key: string
  readonly folder: string
  readonly from: string
  readonly to: string
}

const local = ["-c", "protocol.file.allow=always"]
const sourceRefs = [`+HEAD:${Commits.SOURCE}/head`, `+refs/heads/*:${Commits.SOURCE}/branches/*`]

/** Initialises, in each worktree that is created, restored or reset, the submodules that its source has initialised. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  const steps = [
    ["create.after", initialise],
    ["reset.before", catchUp],
    ["reset.after", initialise],
  ] as const
  for (const [name, step] of steps)
    yield* tree.hook(name, (worktree) =>
      Effect.flatMap(homeOf(instance, worktree), ({ source }) => step(source, worktree.directory)),
    )
})

const initialise = Effect.fnUntraced(function* (
  source: string,
  directory: string,
): Effect.fn.Return<void, LifecycleError> {
  for (const submodule of yield* list(source, directory)) {
    // A restored submodule is there already, with its own work in it.
    if (Paths.list(submodule.to).length === 0)
      yield* clone(directory, submodule).pipe(
        Effect.tapError(() => unlink(submodule.to)),
        logged(`Could not initialise the submodule ${submodule.to}`),
      )
    if (Entry.gitdir(submodule.to)) yield* initialise(submodule.from, submodule.to)
  }
})

/** A reset's target may name commits that only the source's copies have. Without them it can still ask the remotes. */
const catchUp = Effect.fnUntraced(function* (
  source: string,
  directory: string,
): Effect.fn.Return<void, LifecycleError> {
  for (const { from, to } of yield* list(source, directory)) {
    if (!Entry.gitdir(to)) continue
    yield* fetch(to, ["--prune", "--no-tags", "--", from, ...sourceRefs])
    yield* catchUp(from, to)
  }
}, logged("Could not fetch from the source checkout's submodules"))

const list = Effect.fnUntraced(function* (
  source: string,
  directory: string,
): Effect.fn.Return<Submodule[], LifecycleError> {
  if (!Paths.exists(path.join(directory, ".gitmodules"))) return []
  const paths = String.raw`^submodule\..*\.path$`
  const listed = yield* Git.ask(directory, ["config", "-z", "--file", ".gitmodules", "--get-regexp", paths])
  return Git.split(listed ?? "").flatMap((record) => {
    const [, key = "", folder = ""] = record.match(/^(.*?)\.path\n(.*)$/s) ?? []
    const [from, to] = [path.join(source, folder), path.join(directory, folder)]
    const inside = Paths.leadsInto(directory, to) && !Paths.same(directory, to)
    return inside && Entry.gitdir(from) && Paths.isDirectory(to) ? { key, folder, from, to } : []
  })
})

/** Clones from the source's copy, which needs no network and has its unpushed commits, then points it at the real remote. */
const clone = Effect.fnUntraced(function* (
  directory: string,
  { key, folder, from, to }: Submodule,
): Effect.fn.Return<void, LifecycleError> {
  const update = ["--literal-pathspecs", "submodule", "--quiet", "update", "--init", "--checkout", "--", folder]
  // A nested submodule is registered in a configuration of its own, and must get its real URL there.
  yield* Git.run(directory, ["--literal-pathspecs", "submodule", "--quiet", "init", "--", folder])
  const url = yield* Git.ask(directory, ["config", `${key}.url`])
  const env = { OPENCODE_SUBMODULE: from }
  const hadCommit = yield* Effect.isSuccess(
    Git.run(directory, [...local, `--config-env=${key}.url=OPENCODE_SUBMODULE`, ...update], { env }),
  )
  if (url && Entry.gitdir(to)) {
    yield* Git.run(to, ["config", "remote.origin.url", url])
    yield* copyRefs(from, to)
  }
  if (!hadCommit) yield* Git.run(directory, update)
})

/** A clone takes the source's own branches for the remote's. This puts the source's real remote refs in their place. */
const copyRefs = Effect.fnUntraced(function* (from: string, to: string): Effect.fn.Return<void, LifecycleError> {
  const head = "refs/remotes/origin/HEAD"
  yield* Git.run(to, ["update-ref", "--no-deref", "-d", head])
  yield* fetch(to, ["--prune", "--", from, "+refs/remotes/*:refs/remotes/*", ...sourceRefs])
  const branch = yield* Git.ask(from, ["symbolic-ref", "--quiet", head])
  if (branch) yield* Git.run(to, ["symbolic-ref", head, branch])
})

/** A clone that was never checked out would count as a change. Without its `.git` file, it is as the host leaves it. */
function unlink(directory: string): Effect.Effect<void, LifecycleError> {
  return Paths.list(directory).join() === ".git" ? attempt(() => rm(path.join(directory, ".git"))) : Effect.void
}

function fetch(directory: string, args: readonly string[]): Effect.Effect<string, LifecycleError> {
  return Git.run(directory, [...local, "fetch", "--quiet", "--no-recurse-submodules", ...args])
}
