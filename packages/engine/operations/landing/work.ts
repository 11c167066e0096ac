export * as Work from "./work.js"

import { Effect } from "effect"
import { lstatSync } from "node:fs"
import path from "node:path"
import { attempt, refuse } from "../../error.js"
import { Advance } from "../../git/advance.js"
import { Entry } from "../../git/entry.js"
import { Git } from "../../git/git.js"
import { Host } from "../../host.js"
import { Disposable } from "../../inventory/disposable.js"
import { Commits } from "../../snapshot/commits.js"
import type { Folder } from "../../snapshot/folder.js"
import { Status } from "../../snapshot/status.js"
import { Untracked } from "../../snapshot/untracked.js"
import { Submodule } from "../../git/submodule.js"
import { Changes } from "../../inventory/changes.js"
import { Bytes } from "../../system/bytes.js"
import { Paths } from "../../system/paths.js"
import { Scratch } from "./scratch.js"

const unfinished = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer"]

/** What a worktree holds, as git objects. */
export interface Info {
  readonly head: string
  /** The trees of that commit, of its index, and of its files with the untracked ones. */
  readonly committed: string
  readonly index: string
  readonly files: string
}

/** Reads a worktree's work, and changes nothing there. */
export const read = Effect.fnUntraced(function* (key: Folder.Key, { directory, gitdir }: Entry.Info): Host.Steps<Info> {
  const { head, source } = key.record
  if (!head) return yield* refuse("invalid", "Its branch has no commit yet. Commit first.")
  const status = yield* Status.read({ root: directory, gitdir })
  if (status.unknown) return yield* refuse("git", "Git cannot read its status. Run `git status` there.")
  yield* refuseUnfinished(directory)

  const spare = yield* Scratch.spare(key)
  const env = yield* attempt(() => Advance.copyIndex(directory, spare))
  const git = (args: readonly string[], options?: Git.Options): Host.Step<string> =>
    Effect.map(Git.run(directory, args, { env, ...options }), (output) => output.trim())
  const index = yield* git(["write-tree"])
  // What provisioning brought is not work, even on a branch that does not ignore it. Nor is another repository.
  const secret = yield* Untracked.ignoredInSource(source, status.untracked)
  const place = {
    root: directory,
    directory,
    source,
    disposable: Disposable.rule((yield* Host.Service).options.disposable),
  }
  const added = status.untracked.filter(
    (name) => !name.endsWith("/") && !secret.has(name) && !Disposable.link(place, name),
  )
  const edited = yield* attempt(() => ownEdits(directory, status))
  yield* git(["update-index", "--force-remove", "-z", "--stdin"], Bytes.input(status.deleted))
  yield* git(["update-index", "--add", "--replace", "-z", "--stdin"], Bytes.input([...edited, ...added]))
  return { head, index, files: yield* git(["write-tree"]), committed: yield* git(["rev-parse", `${head}^{tree}`]) }
})

/** Where case is ignored, two tracked names may share one file. While it is as one has it, the other only looks edited. */
function ownEdits(directory: string, { index, edited }: Status.Info): string[] {
  const folded = (name: string): string => Bytes.text(name).toLowerCase()
  const inode = (name: string): bigint | undefined =>
    Paths.orMissing(() => lstatSync(Bytes.file(directory, name), { bigint: true }))?.ino
  const differing = new Set(edited)
  // Git does not look at a file with another flag, so that may have been edited too.
  const unchanged = edited.length > 0 ? index.filter((item) => item.flag === "H" && !differing.has(item.path)) : []
  const twins = Map.groupBy(unchanged, (item) => folded(item.path))
  return edited.filter((name) => !twins.get(folded(name))?.some((twin) => inode(twin.path) === inode(name)))
}

/** Refuses a checkout that is in the middle of a merge or the like, where new changes would end up in its commit. */
export const refuseUnfinished = Effect.fnUntraced(function* (directory: string): Host.Steps {
  const gitdir = Entry.gitdir(directory) ?? directory
  if (
    unfinished.some((name) => Paths.exists(path.join(gitdir, name))) ||
    (yield* Git.run(directory, ["ls-files", "--unmerged"]))
  )
    yield* refuse("conflict", `A merge, rebase or cherry-pick is under way in ${directory}. Finish it or abort it.`)
})

/** Refuses work in a submodule that would be left behind, since only the submodule's own repository has it. */
export const refuseSubmodules = Effect.fnUntraced(function* ({ directory }: Entry.Info): Host.Steps {
  const submodules = yield* Submodule.list(directory)
  for (const { folder, commit } of submodules.filter((item) =>
    Paths.exists(path.join(directory, item.folder, ".git")),
  )) {
    const inside = path.join(directory, folder)
    const { branch, paths } = yield* Changes.read(inside, inside, "--branch")
    if (paths.length > 0 || branch.get("oid") !== commit)
      return yield* refuse(
        "dirty",
        `The submodule ${folder} has changes of its own. Commit and push them, and add the submodule.`,
      )
    if (yield* Commits.onlyHere(inside, commit))
      return yield* refuse(
        "dirty",
        `The submodule ${folder} is at a commit that only this worktree has. Push it first.`,
      )
  }
})

/** A commit that only carries a tree into a merge. It is never on a branch, so it has no author to speak of. */
export function carrier({ git }: Scratch.Info, tree: string, parent: string): Host.Step<string> {
  const nobody = ["user.name=OpenCode", "user.email=opencode@localhost"].flatMap((setting) => ["-c", setting])
  return git(...nobody, "commit-tree", "--no-gpg-sign", "-m", "Uncommitted changes", "-p", parent, tree)
}

/** Applies the difference between two trees on top of what the scratch checkout has, and returns the resulting tree. */
export const apply = Effect.fnUntraced(function* (
  scratch: Scratch.Info,
  from: string,
  to: string,
  parent: string,
  ...flags: string[]
): Host.Steps<string> {
  const change = yield* carrier(scratch, to, yield* carrier(scratch, from, parent))
  yield* scratch.combine(["cherry-pick", "--no-commit", "--no-gpg-sign", ...flags, change])
  return yield* scratch.git("write-tree")
})

/** The commit where a worktree's history and a branch's part. */
export const fork = Effect.fnUntraced(function* (directory: string, head: string, tip: string): Host.Steps<string> {
  const commit = yield* Git.ask(directory, ["merge-base", head, tip])
  return (
    commit ?? (yield* refuse("conflict", "The two have no history in common. In a shallow clone, fetch more of it."))
  )
})
