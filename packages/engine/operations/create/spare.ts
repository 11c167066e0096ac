export * as Spare from "./spare.js"

import { Effect, type Scope } from "effect"
import { lstatSync, statSync } from "node:fs"
import { mkdir, rename, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../../error.js"
import { Checkout } from "../../git/checkout.js"
import { Entry } from "../../git/entry.js"
import { Git } from "../../git/git.js"
import { Repository } from "../../git/repository.js"
import { Trees } from "../../git/trees.js"
import { Host } from "../../host.js"
import { Name } from "../../name.js"
import { Headroom } from "../../store/headroom.js"
import { Janitor } from "../../store/janitor.js"
import { Lease } from "../../store/lease.js"
import { Trash } from "../../store/trash.js"
import { Bytes } from "../../system/bytes.js"
import { destroy } from "../../system/destroy.js"
import { Paths } from "../../system/paths.js"
import { Tree } from "../../system/tree.js"

// A spare is a cache: a folder with a commit's `files`, their `index`, and a `stamp` of what they were made from.
// Git rewrites a file only if its content changed, so a spare is used only where all else is as it was.

const NO_EFFECT = "The option spare has no effect"
const hooks = ["post-checkout", "post-index-change", "reference-transaction"]
const unsuitable = /^(core\.hookspath|hook\.|filter\.git-crypt|core\.(sparsecheckout|splitindex|ignorestat)$)/
/** The settings that can change what a checkout writes. */
const shaping = /^(core\.(?!bare|worktree)|index\.|feature\.|attr\.)/

/** Makes a spare if the option asks for one and there is none, and deletes one that is no longer wanted. */
export const keep = Effect.fn("Worktree.spare")(function* (): Host.Steps<void, Scope.Scope> {
  const { options, primary } = yield* Host.Service
  const repository = yield* Repository.open(primary)
  if (options.spare ? Paths.exists(at(repository, "ready")) : !Paths.exists(at(repository))) return
  if (!(yield* Lease.take(repository, "turn", "spare"))) return
  if (!options.spare) return yield* destroy(at(repository))
  yield* attempt(() => Repository.makeFolder(repository, "spare"))
  const tidy = destroy(at(repository, "making"))
  yield* Effect.andThen(tidy, make(repository, options.base ?? "HEAD")).pipe(
    Effect.tapError(() => tidy),
    Janitor.watch(repository, at(repository), NO_EFFECT),
  )
}, Effect.scoped)

/** Takes the spare for the operation `id`, if there is one that suits. It is trash once that operation has ended. */
export const claim = Effect.fnUntraced(function* (
  repository: Repository.Info,
  parent: string,
  id: string,
): Host.Steps<string | undefined> {
  const ready = at(repository, "ready")
  if (!(yield* Host.Service).options.spare || !Paths.exists(ready)) return undefined
  let taken: string | undefined
  yield* Effect.gen(function* () {
    yield* suitable(repository)
    yield* attempt(() => mkdir(parent, { recursive: true }))
    const [from, to] = yield* attempt(() => [statSync(at(repository)), statSync(parent)] as const)
    // With the set-group-ID bit, a new file would get its folder's group.
    if (from.dev !== to.dev || (from.mode | to.mode) & 0o2000)
      return yield* refuse("invalid", `${parent} is on another file system, or one of them has a group of its own`)
    // Another server may have been first.
    taken = yield* attempt(() => Trash.put(repository, id, ready).catch(Tree.unless("ENOENT")))
  }).pipe(Janitor.watch(repository, at(repository), NO_EFFECT))
  return taken
})

/** Moves a spare's files and index into an empty worktree, unless something is in doubt. `git reset --hard` must follow. */
export const place = Effect.fnUntraced(
  function* (spare: string, { gitdir, directory }: Entry.Info): Effect.fn.Return<void, LifecycleError> {
    const [commit = "", made, written] = Paths.read(path.join(spare, "stamp"))?.split(" ") ?? []
    const [now, changed] = yield* Effect.all(
      [
        conditions(spare, gitdir),
        git(spare, gitdir, ["diff-tree", "-r", "--name-only", "-z", "--end-of-options", commit, "HEAD", "--"]),
      ],
      { concurrency: 2 },
    )
    if (now.hash !== made || changed.some((name) => /(^|\/)\.gitattributes$/i.test(name)))
      return yield* refuse("conflict", "git's settings or attributes have changed since it was made")
    // Git sees to a file that has changed, but would leave one that was added.
    const files = path.join(spare, "files")
    const touched = (folder: string): boolean => !(lstatSync(Bytes.file(files, folder)).ctimeMs < Number(written))
    if ((yield* attempt(() => Tree.filter(["", ...now.folders], touched))).length > 0)
      return yield* refuse("conflict", "one of its folders has been changed")
    yield* attempt(async () => {
      // The index goes first: git deletes and rewrites only the files that it lists.
      await rename(path.join(spare, "index"), path.join(gitdir, "index"))
      // A rename counts as a change, so git writes the files at the top again.
      const move = (name: string): Promise<void> => rename(Bytes.file(files, name), Bytes.file(directory, name))
      await Tree.each(await Tree.children(files, ""), (child) => move(child.name))
    })
  },
  Effect.catch((error) => Effect.logInfo(`The spare checkout was not used: ${error.message}`)),
)

const make = Effect.fnUntraced(function* (
  repository: Repository.Info,
  base: string,
): Effect.fn.Return<void, LifecycleError> {
  // Another server may have finished one while we took the lock.
  if (Paths.exists(at(repository, "ready"))) return
  yield* suitable(repository)
  const [spare, gitdir] = [at(repository, "making"), Entry.gitdir(repository.checkout) ?? repository.common]
  yield* attempt(() => mkdir(path.join(spare, "files"), { recursive: true }))
  const resolve = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${base}^{commit}`]
  const commit = yield* Git.ask(repository.checkout, resolve)
  if (!commit) return yield* refuse("invalid", `${base} is no commit`)
  // In a partial clone, asking for the sizes would fetch each missing file by itself.
  const objects = ["rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", commit, "--"]
  if (/^\?/m.test(yield* Git.run(repository.checkout, objects)))
    return yield* refuse("invalid", `some files of ${base} have not been fetched yet`)
  const sizes = yield* git(spare, gitdir, ["ls-tree", "-r", "-z", "--format=%(objectsize)", commit])
  const bytes = sizes.reduce((sum, size) => sum + (Number(size) || 0) + 4096, 0)
  if (4 * bytes > Headroom.free(repository)) return yield* refuse("space", "the disk has too little room")

  yield* git(spare, gitdir, ["read-tree", "--no-recurse-submodules", commit])
  const made = yield* conditions(spare, gitdir)
  yield* git(spare, gitdir, ["checkout-index", "--all", "--index"])
  const written = yield* attempt(() => Tree.now(spare))
  // Git reads every file again that is from the same second as its index.
  yield* Effect.sleep("1 second")
  // Without `-q` it fails at a file that was committed with other line endings than its attributes give.
  yield* git(spare, gitdir, ["update-index", "-q", "--refresh", "--force-write-index"])
  yield* attempt(() => writeFile(path.join(spare, "stamp"), `${commit} ${made.hash} ${written}`))
  yield* attempt(() => rename(spare, at(repository, "ready")))
})

/** Only `git worktree add` runs the hooks as it should, and knows how to begin these kinds of index. */
const suitable = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<void, LifecycleError> {
  const hook = hooks.find((name) => Paths.exists(path.join(repository.common, "hooks", name)))
  if (hook) return yield* refuse("invalid", `git has a ${hook} hook`)
  const [set] = (yield* Git.settings(repository.checkout, unsuitable)).filter(([, value]) => value !== "false")
  if (set) return yield* refuse("invalid", `git has the setting ${set[0]}`)
})

/** A spare's folders, and a hash of all that decides how git writes its files, apart from their content. */
const conditions = Effect.fnUntraced(function* (
  spare: string,
  gitdir: string,
): Effect.fn.Return<{ readonly hash: string; readonly folders: string[] }, LifecycleError> {
  const entries = yield* git(spare, gitdir, ["ls-files", "--stage", "-z"])
  const nameOf = (entry: string): string => entry.slice(entry.indexOf("\t") + 1)
  const names = entries.map(nameOf)
  const asking = git(spare, gitdir, ["check-attr", "--cached", "--all", "-z", "--stdin"], Bytes.input(names))
  const [records, settings] = yield* Effect.all([asking, git(spare, gitdir, ["config", "--list", "-z"])], {
    concurrency: 2,
  })
  const attributes = records.join("\0")
  if (/\0filter\0(?!unset)/.test(attributes))
    return yield* refuse("invalid", "files have a filter, which may write something else each time")
  const own = [process.getuid?.(), process.getgid?.(), process.umask()]
  const hash = Name.hash(JSON.stringify([own, settings.filter((line) => shaping.test(line)), attributes]))
  const submodules = entries.filter((entry) => entry.startsWith(Trees.GITLINK)).map(nameOf)
  return { hash, folders: [...Tree.parents(names), ...submodules] }
})

function git(
  spare: string,
  gitdir: string,
  args: string[],
  more?: Git.Options,
): Effect.Effect<string[], LifecycleError> {
  const options = { ...more, env: { GIT_INDEX_FILE: path.join(spare, "index") }, group: true }
  return new Checkout(gitdir, path.join(spare, "files")).list(["-c", "core.fsmonitor=false", ...args], options)
}

function at(repository: Repository.Info, name: "making" | "ready" | "" = ""): string {
  return path.join(repository.state, "spare", name)
}
