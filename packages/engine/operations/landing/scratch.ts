export * as Scratch from "./scratch.js"

import { Effect, type Scope } from "effect"
import { mkdir, symlink, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../../error.js"
import type { Entry } from "../../git/entry.js"
import { Git } from "../../git/git.js"
import { GitCrypt } from "../../git/git-crypt.js"
import { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { Disposable } from "../../inventory/disposable.js"
import { Runner } from "../../process/runner.js"
import { logged } from "../../report.js"
import type { Folder } from "../../snapshot/folder.js"
import { Trash } from "../../store/trash.js"
import { Bytes } from "../../system/bytes.js"
import { destroy } from "../../system/destroy.js"
import { Paths } from "../../system/paths.js"
import { Transfer } from "../../system/transfer.js"
import { Tree } from "../../system/tree.js"
import { Guard } from "../guard.js"

// Work is combined and checked in a checkout of our own, so a conflict, a failure or a crash changes nobody's files.
// Its git directory is not under `worktrees/`, so nothing lists it.

const COPIED_BYTES = 256 * 1024 * 1024
// These would move other branches, or resolve a conflict unseen.
const settings = [
  "rebase.updateRefs=false",
  "rebase.autoSquash=false",
  "rebase.autoStash=false",
  "rerere.enabled=false",
  "submodule.recurse=false",
  "merge.verifySignatures=false",
  "core.fsmonitor=false",
  "gc.auto=0",
  "maintenance.auto=false",
]

export interface Info {
  readonly directory: string
  /** Runs git there, and returns its answer without the last newline. */
  readonly git: (...args: string[]) => Effect.Effect<string, LifecycleError>
  /** Checks a commit out, over whatever is there. */
  readonly goTo: (commit: string, tree?: string) => Effect.Effect<void, LifecycleError>
  /** Runs a git command that combines or commits, with the user's identity, signing and hooks. */
  readonly combine: (args: readonly string[], message?: string) => Effect.Effect<void, LifecycleError>
  /** Gives it the worktree's ignored files, such as its dependencies. Only the first call does anything. */
  readonly equip: Effect.Effect<void, LifecycleError>
}

/** Makes the checkout for the scope. It lies beside the worktree, where relative paths lead to the same places. */
export const open = Effect.fnUntraced(function* (
  key: Folder.Key,
  entry: Entry.Info,
  commit: string,
): Host.Steps<Info, Scope.Scope> {
  const { repository } = key
  const { options } = yield* Host.Service
  const [directory, gitdir] = [files(key), state(key)]
  yield* Effect.addFinalizer(() => close(key).pipe(logged(`Could not delete ${directory}`)))
  const reftable = Paths.exists(path.join(entry.gitdir, "reftable"))
  yield* attempt(async () => {
    Repository.makeFolder(repository, "landings")
    for (const folder of [directory, gitdir]) await mkdir(folder, { recursive: true, mode: 0o700 })
    await writeFile(path.join(directory, ".git"), `gitdir: ${gitdir}\n`)
    await writeFile(path.join(gitdir, "commondir"), `${repository.common}\n`)
    await writeFile(path.join(gitdir, "HEAD"), reftable ? "ref: refs/heads/.invalid\n" : `${commit}\n`)
    if (reftable) await mkdir(path.join(gitdir, "reftable"))
    for (const name of ["config.worktree", "info"]) await Transfer.copy({ from: entry.gitdir, to: gitdir }, name)
  })
  yield* Guard.ownFiles(directory)
  yield* GitCrypt.link(repository, { ...entry, gitdir })

  const base = settings.flatMap((setting) => ["-c", setting])
  const git: Info["git"] = (...args) =>
    Effect.map(Git.run(directory, [...base, ...args], { seconds: Git.SECONDS }), (output) => output.replace(/\n$/, ""))
  const equip = yield* Effect.cached(bring(entry.directory, directory, Disposable.rule(options.disposable)))
  const hooked =
    (yield* Git.settings(entry.directory, /^(core\.hookspath|hook\..*)$/)).length > 0 ||
    Paths.list(path.join(repository.common, "hooks")).some((name) => !name.endsWith(".sample"))
  const combine: Info["combine"] = Effect.fnUntraced(function* (args, message) {
    if (hooked) yield* equip
    const stdin = message === undefined ? undefined : Buffer.from(message)
    const env = { GIT_EDITOR: "true", GIT_TERMINAL_PROMPT: "0" }
    const result = yield* Runner.run({
      program: "git",
      args: [...base, ...args],
      cwd: directory,
      env,
      stdin,
      group: true,
      seconds: options.hookTimeout,
    })
    if (Runner.code(result) === 0) return
    const conflicts = Git.split(yield* git("diff", "--name-only", "--diff-filter=U", "--no-relative", "-z"))
    if (conflicts.length > 0) return yield* refuse("conflict", `The changes conflict in ${Guard.some(conflicts, 20)}.`)
    const said = `${result.stderr}${result.stdout}`.trim().slice(0, 4000)
    return yield* refuse(
      "git",
      `\`git ${args[0]}\` ${Runner.describe(result.ending)}, as it does when a hook or the signing fails: ${said}`,
    )
  })
  const goTo: Info["goTo"] = (at, tree = at) =>
    Effect.asVoid(Effect.andThen(git("read-tree", "--reset", "-u", tree), git("update-ref", "--no-deref", "HEAD", at)))
  return { directory, git, goTo, combine, equip }
})

/** Deletes the checkout, or what a crash left of it. All in it was made from commits, or copied. */
export function close(key: Folder.Key): Effect.Effect<void, LifecycleError> {
  const away = (folder: string): Effect.Effect<void, LifecycleError> =>
    Paths.exists(folder)
      ? Effect.catch(
          attempt(() => Trash.put(key.repository, key.id, folder)),
          () => destroy(folder),
        )
      : Effect.void
  return Effect.suspend(() => Effect.andThen(away(files(key)), away(state(key))))
}

/** A path for a copy of an index, which goes with the checkout. */
export function spare(key: Folder.Key): Effect.Effect<string, LifecycleError> {
  return attempt(async () => {
    Repository.makeFolder(key.repository, "landings")
    await mkdir(state(key), { recursive: true, mode: 0o700 })
    return path.join(state(key), "spare-index")
  })
}

/** Dependencies get hard links, which are quick, and keep a monorepo's relative links inside this checkout. */
const bring = Effect.fnUntraced(function* (
  from: string,
  to: string,
  disposable: Disposable.Rule,
): Effect.fn.Return<void, LifecycleError> {
  const ignored = yield* Git.excluded(from, "--exclude-standard", "--directory")
  const links = Git.split(
    yield* Git.run(from, ["ls-files", "-z", "--others", "--exclude-standard"], { encoding: "latin1" }),
  ).filter((name) => disposable(from, name))
  yield* attempt(async () => {
    const failed = async (): Promise<void> => {}
    for (const listed of [...ignored, ...links]) {
      const name = listed.replace(/\/$/, "")
      const parents = await Promise.all(Array.from(Tree.parents([name]), (folder) => Tree.stat(to, folder)))
      if ((await Tree.stat(to, name)) || parents.some((stats) => stats && !stats.isDirectory())) continue
      await mkdir(Bytes.file(to, path.posix.dirname(name)), { recursive: true })
      if (disposable(from, name)) await Transfer.mirror({ from, to, failed }, name)
      else if ((await Tree.size(from, name)) > COPIED_BYTES) await symlink(Bytes.file(from, name), Bytes.file(to, name))
      else await Transfer.copy({ from, to, failed }, name)
    }
  })
})

function files({ id, record }: Folder.Key): string {
  return path.join(path.dirname(record.directory), `.opencode-landing-${id}`)
}

function state({ repository, id }: Folder.Key): string {
  return path.join(repository.state, "landings", id)
}
