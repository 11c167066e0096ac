export * as Submodule from "./submodule.js"

import { Effect } from "effect"
import { mkdir, rm, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Paths } from "../system/paths.js"
import { Entry } from "./entry.js"
import { Git } from "./git.js"

// `git submodule` is not used. It writes to the configuration that all checkouts share, may take over the primary
// checkout's copy, and picks the URL by itself, where we may allow a local one for the source checkout alone.

/** Where a submodule notes what the source checkout's copy has. As remote refs, those commits would pass for pushed. */
export const SOURCE = "refs/opencode/source"

const sourceRefs = [`+HEAD:${SOURCE}/head`, `+refs/heads/*:${SOURCE}/branches/*`]
// A submodule's URL is the repository's choice, not the user's, so git's stricter rules for transports hold.
const env = { GIT_PROTOCOL_FROM_USER: "0" }
const local = ["-c", "protocol.file.allow=always"]
// Where the copy fetches from, what it may lack as a partial clone, and which of its own submodules are in use.
const inherited = /^(remote\..*|lfs\..*|extensions\.partialclone|submodule\..*\.(url|active|update))$/

export interface Info {
  readonly name: string
  /** Its path in the checkout. */
  readonly folder: string
  /** The commit that the checkout's index names. */
  readonly commit: string
}

/** The submodules that both `.gitmodules` and the index have. */
export const list = Effect.fnUntraced(function* (directory: string): Effect.fn.Return<Info[], LifecycleError> {
  if (!Paths.exists(path.join(directory, ".gitmodules"))) return []
  const declared = yield* Git.settings(directory, /^submodule\..*\.path$/, "--file", ".gitmodules")
  const names = new Map(declared.map(([key, folder]) => [folder, key.slice("submodule.".length, -".path".length)]))
  return Git.split(yield* Git.run(directory, ["ls-files", "--stage", "-z"])).flatMap((line) => {
    const [, commit = "", folder = ""] = line.match(/^160000 (\w+) 0\t(.*)$/s) ?? []
    const name = names.get(folder)
    const to = path.join(directory, folder)
    return name && Paths.isDirectory(to) && Paths.same(Paths.real(to), to) ? { name, folder, commit } : []
  })
})

/** Gives an empty submodule a repository of its own, cloned from `from`. That needs no network, and has unpushed commits. */
export const clone = Effect.fnUntraced(function* (
  directory: string,
  { name, folder }: Info,
  from: string,
): Effect.fn.Return<void, LifecycleError> {
  const to = path.join(directory, folder)
  const gitdir = yield* home(directory, name)
  // A restored worktree may have the repository already, with its own commits in it.
  const fresh = !Paths.exists(gitdir)
  yield* attempt(() => mkdir(path.dirname(gitdir), { recursive: true }))
  const flags = ["--quiet", "--no-checkout", "--origin", "origin", "--separate-git-dir", gitdir]
  if (fresh) yield* Git.run(directory, [...local, "clone", ...flags, "--", from, to], { group: true })
  yield* connect(gitdir, to)
  if (!fresh) return
  yield* Git.run(to, ["remote", "remove", "origin"])
  for (const [key, value] of yield* Git.settings(from, inherited, "--local"))
    yield* Git.run(to, ["config", "--add", "--", key, value])
  yield* catchUp(to, from, "+refs/remotes/*:refs/remotes/*")
  const head = "refs/remotes/origin/HEAD"
  const branch = yield* Git.ask(from, ["symbolic-ref", "--quiet", head])
  if (branch) yield* Git.run(to, ["symbolic-ref", head, branch])
})

/** Fetches what the source checkout's copy has. */
export function catchUp(to: string, from: string, ...more: string[]): Effect.Effect<string, LifecycleError> {
  const flags = ["--quiet", "--prune", "--no-tags", "--no-recurse-submodules"]
  return Git.run(to, [...local, "fetch", ...flags, "--", from, ...sourceRefs, ...more], { group: true })
}

/** Asks a submodule's remote for a commit, unless it is there already. */
export const obtain = Effect.fnUntraced(function* (
  checkout: string,
  commit: string,
  seconds: number,
): Effect.fn.Return<void, LifecycleError> {
  for (const wanted of [[], ["origin", commit]])
    if ((yield* Git.exec(checkout, ["cat-file", "-e", commit], { seconds, env, group: true })).code !== 0)
      yield* Git.run(checkout, ["fetch", "--quiet", "--no-recurse-submodules", ...wanted], {
        seconds,
        env,
        group: true,
      })
})

/** Checks out the commit that the index names, in a submodule that has no files yet. */
export const checkOut = Effect.fnUntraced(function* (
  directory: string,
  { folder, commit }: Info,
  seconds: number,
): Effect.fn.Return<void, LifecycleError> {
  const to = path.join(directory, folder)
  yield* obtain(to, commit, seconds)
  const flags = ["--quiet", "--force", "--detach", "--no-recurse-submodules"]
  yield* Git.run(to, ["checkout", ...flags, commit, "--"], { env, group: true })
})

/** Makes a submodule and its repository name each other, by relative paths as git does. */
export const connect = Effect.fnUntraced(function* (
  gitdir: string,
  checkout: string,
): Effect.fn.Return<void, LifecycleError> {
  const relative = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, "/")
  const config = path.join(gitdir, "config")
  yield* Git.run(path.parse(gitdir).root, ["config", "--file", config, "core.worktree", relative(gitdir, checkout)])
  const pointer = path.join(checkout, ".git")
  // Git hides this file on Windows, where a hidden file cannot be overwritten.
  yield* attempt(() =>
    rm(pointer, { force: true }).then(() => writeFile(pointer, `gitdir: ${relative(checkout, gitdir)}\n`)),
  )
})

/** Corrects the relative paths between submodules and their repositories, after a worktree or its entry has moved. */
export const follow = Effect.fnUntraced(function* (
  from: Pick<Entry.Info, "directory" | "gitdir">,
  to: Pick<Entry.Info, "directory" | "gitdir">,
): Effect.fn.Return<void, LifecycleError> {
  for (const module of repositories(path.join(to.gitdir, "modules"))) {
    const config = ["config", "--file", path.join(module, "config"), "core.worktree"]
    const before = yield* Git.ask(to.directory, config)
    if (before === undefined) continue
    const was = path.resolve(from.gitdir, path.relative(to.gitdir, module), before)
    const checkout = path.join(to.directory, path.relative(from.directory, was))
    // A link in its place may lead to another checkout's copy.
    if (!Paths.contains(to.directory, Paths.real(checkout))) continue
    yield* Paths.exists(path.join(checkout, ".git"))
      ? connect(module, checkout)
      : Git.run(to.directory, [...config, path.relative(module, checkout)])
  }
})

/** The git directories at or under a `modules` folder, where submodules' names may have slashes. */
export function repositories(folder: string): string[] {
  if (Paths.exists(path.join(folder, "HEAD")) && Paths.isDirectory(path.join(folder, "objects")))
    return [folder, ...repositories(path.join(folder, "modules"))]
  return Paths.list(folder).flatMap((name) => repositories(path.join(folder, name)))
}

/** Where a submodule's repository goes. The name comes from a tracked file, so it may lead neither out nor into another's. */
function home(directory: string, name: string): Effect.Effect<string, LifecycleError> {
  const modules = path.join(Entry.gitdir(directory) ?? directory, "modules")
  const parts = name.split(/[/\\]/)
  const inside = parts.slice(1).some((_, at) => Paths.exists(path.join(modules, ...parts.slice(0, at + 1), "HEAD")))
  return inside || parts.some((part) => ["", ".", ".."].includes(part))
    ? refuse("invalid", `Git does not allow ${JSON.stringify(name)} as the name of a submodule.`)
    : Effect.succeed(path.join(modules, name))
}
