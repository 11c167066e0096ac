export * as Switch from "./switch.js"

import { Effect, type Scope } from "effect"
import { rmSync } from "node:fs"
import path from "node:path"
import { refuse } from "../error.js"
import { Advance } from "../git/advance.js"
import { Branch } from "../git/branch.js"
import { Entry } from "../git/entry.js"
import { Git } from "../git/git.js"
import { Head } from "../git/head.js"
import { Remotes } from "../git/remotes.js"
import { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { Lookup } from "../inventory/lookup.js"
import { Target } from "../inventory/target.js"
import { Lock } from "../store/lock.js"
import { Paths } from "../system/paths.js"
import { Guard } from "./guard.js"

/** Puts a worktree or the primary checkout on another branch, with its uncommitted changes. */
export const run = Effect.fn("Worktree.switch")(function* (
  input: string,
  asked: string,
): Host.Steps<Head.Info, Scope.Scope> {
  const host = yield* Host.Service
  const directory = yield* Lookup.absolute(input)
  const target = Paths.same(directory, Paths.real(host.primary)) ? undefined : yield* Lookup.claimLive(directory)
  const repository = yield* Repository.open(directory)
  if (!target) yield* Lock.worktree(repository, directory)
  const gitdir = Entry.gitdir(directory) ?? repository.common
  const no = (why: string): string => `Cannot switch ${directory} to ${asked}: ${why}. Nothing was changed.`
  yield* Branch.validate(repository, asked)
  yield* Guard.idle(directory, no)
  yield* Guard.ownFiles(directory)

  const remote = (yield* Branch.find(repository, asked)).commit ? undefined : yield* Remotes.find(directory, asked)
  const local = yield* Branch.find(repository, remote?.name ?? asked)
  const { name } = local
  const commit = local.commit ?? remote?.commit
  if (!commit) return yield* refuse("invalid", `${no("there is no such branch")} Check its spelling, or fetch it.`)
  if (remote && local.commit && local.commit !== remote.commit)
    return yield* refuse("conflict", `${no(`the local branch ${name} is at another commit`)} Ask for ${name}.`)
  if (local.checkedOutAt && !Paths.same(local.checkedOutAt, directory))
    return yield* refuse("taken", no(`that branch is checked out at ${local.checkedOutAt}`))

  const left = [
    "rev-list",
    "-1",
    "--ignore-missing",
    "HEAD",
    "--not",
    commit,
    "--branches",
    "--tags",
    "--remotes",
    "--",
  ]
  if ((yield* Git.run(directory, left)) !== "")
    return yield* refuse("dirty", `${no("no branch has its commits")} Run \`git branch NAME\` there first.`)

  const tracking = remote && !local.commit ? remote : undefined
  const how = tracking ? ["--track", "-c", name, "--", tracking.tracking] : ["--no-guess", "--", name]
  const flags = ["--quiet", "--no-overwrite-ignore", "--no-recurse-submodules"]
  const args = [...(tracking ? Remotes.trackable(tracking) : []), "switch", ...flags, ...how]
  const { stderr } = yield* Git.exec(directory, args, { seconds: host.options.hookTimeout })
  // Git also fails when only its post-checkout hook has.
  const head = yield* Head.read(gitdir)
  if (head.branch !== name) {
    const spare = path.join(gitdir, "opencode-spare-index")
    const { blocking } = yield* Advance.look({ directory, from: "HEAD", to: commit, spare }).pipe(
      Effect.ensuring(Effect.sync(() => rmSync(spare, { force: true }))),
    )
    return yield* blocking.length > 0
      ? refuse("dirty", `${no(`it would overwrite ${Guard.some(blocking)}`)} Commit them, or move them away.`)
      : refuse("git", `${no("git refused")} ${stderr.trim()}`)
  }
  if (target) yield* Target.remember(target.repository, yield* Target.describe(target))
  return head
}, Effect.scoped)
