export * as Submodules from "./submodules.js"

import { Effect } from "effect"
import path from "node:path"
import { Entry } from "../core/entry.js"
import type { LifecycleError } from "../core/error.js"
import { Git } from "../core/git.js"
import { Paths } from "../core/paths.js"
import { explain } from "../core/report.js"
import type { Worktrees } from "../sdk/effect.js"
import { homeOf, type Instance } from "./instance.js"

/** Initialises, in each worktree that is created, restored or reset, the submodules that its source has initialised. */
export const attach = Effect.fnUntraced(function* (tree: Worktrees, instance: Instance): Effect.fn.Return<void> {
  for (const name of ["create.after", "reset.after"] as const)
    yield* tree.hook(name, (worktree) =>
      Effect.flatMap(homeOf(instance, worktree), ({ source }) => initialise(source, worktree.directory)),
    )
})

const initialise = Effect.fnUntraced(function* (
  source: string,
  directory: string,
): Effect.fn.Return<void, LifecycleError> {
  if (!Paths.exists(path.join(directory, ".gitmodules"))) return
  const listed = yield* Git.ask(directory, [
    "config",
    "-z",
    "--file",
    ".gitmodules",
    "--get-regexp",
    String.raw`^submodule\..*\.path$`,
  ])
  for (const record of Git.split(listed ?? "")) {
    const [, key = "", folder = ""] = record.match(/^(.*?)\.path\n(.*)$/s) ?? []
    const [from, to] = [path.join(source, folder), path.join(directory, folder)]
    if (!Paths.leadsInto(directory, to) || Paths.same(directory, to) || !Entry.gitdir(from) || !Paths.isDirectory(to))
      continue
    // A restored submodule is there already, with its own work in it.
    if (Paths.list(to).length === 0)
      yield* clone(directory, key, folder, from).pipe(
        explain((message) => `Could not initialise the submodule ${folder}: ${message}`),
      )
    if (Entry.gitdir(to)) yield* initialise(from, to)
  }
})

/** Clones from the source's copy, which needs no network and has its unpushed commits, then points it at the real remote. */
const clone = Effect.fnUntraced(function* (
  directory: string,
  key: string,
  folder: string,
  from: string,
): Effect.fn.Return<void, LifecycleError> {
  const to = path.join(directory, folder)
  const update = ["--literal-pathspecs", "submodule", "--quiet", "update", "--init", "--checkout", "--", folder]
  // A nested submodule is registered in a configuration of its own, and must get its real URL there.
  yield* Git.run(directory, ["--literal-pathspecs", "submodule", "--quiet", "init", "--", folder])
  const url = yield* Git.ask(directory, ["config", `${key}.url`])
  const local = ["-c", "protocol.file.allow=always"]
  const env = { OPENCODE_SUBMODULE: from }
  const hadCommit = yield* Effect.isSuccess(
    Git.run(directory, [...local, `--config-env=${key}.url=OPENCODE_SUBMODULE`, ...update], { env }),
  )
  if (url && Entry.gitdir(to)) {
    yield* Git.run(to, ["config", "remote.origin.url", url])
    const mirror = ["fetch", "--quiet", "--no-recurse-submodules", "--", from, "+refs/remotes/*:refs/remotes/*"]
    yield* Git.run(to, [...local, ...mirror])
  }
  if (!hadCommit) yield* Git.run(directory, update)
})
