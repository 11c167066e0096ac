export * as PullRequest from "./pull-request.js"

import { Effect } from "effect"
import { messageOf, refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Checkout } from "../../git/checkout.js"
import { Git } from "../../git/git.js"
import { Refs } from "../../git/refs.js"
import { Remotes } from "../../git/remotes.js"
import { Repository } from "../../git/repository.js"
import { Trees } from "../../git/trees.js"
import { Host } from "../../host.js"
import type { Record } from "../../store/record.js"
import { RefStep } from "../../transaction/ref-step.js"
import type { Transaction } from "../../transaction/transaction.js"
import { fetch } from "../fetch.js"

/** A request that has been fetched. */
export interface Info {
  readonly commit: string
  readonly remote: string
  readonly untrusted: Record.Info["untrusted"]
}

/** What OpenCode loads, and runs, as soon as a folder is opened. */
const configuration = /(^|\/)(opencode\.jsonc?|\.opencode|\.mcp\.json)(\/|$)/i

/** Fetches a pull or merge request. */
export const obtain = Effect.fn("Worktree.pullRequest")(function* (number: number): Host.Steps<Info> {
  const { primary, options } = yield* Host.Service
  const repository = yield* Repository.open(primary)
  const { checkout } = repository
  const remote = yield* Remotes.forge(checkout)
  if (!remote)
    return yield* refuse("invalid", `There is no remote to fetch request ${number} from. Nothing was created.`)

  const tracking = `refs/opencode/requests/${number}`
  const from = (kind: string): Host.Step => fetch(repository, { remote, name: `refs/${kind}/${number}/head`, tracking })
  yield* Effect.catch(from("pull"), (first) =>
    Effect.catch(from("merge-requests"), () =>
      refuse(
        "git",
        `${remote} did not give a pull or merge request ${number}. Nothing was created. ${messageOf(first)}`,
      ),
    ),
  )
  const { commit } = yield* Refs.resolve(checkout, tracking)
  // Only those who may push can put a commit on one of the remote's branches.
  const fetched = yield* Git.run(checkout, [
    "for-each-ref",
    "--count=1",
    "--contains",
    commit,
    `refs/remotes/${remote}/`,
  ])
  const listed = Git.run(checkout, ["ls-remote", "--heads", "--", remote], {
    seconds: options.hookTimeout,
    group: true,
  })
  const pulls = (yield* Git.settings(checkout, /^remote\..*\.fetch$/)).some(([, spec]) =>
    /refs\/(pull|merge-requests)\//.test(spec),
  )
  if ((fetched && !pulls) || (yield* Effect.orElseSucceed(listed, () => "")).includes(commit))
    return { commit, remote, untrusted: undefined }
  const fork = (yield* Git.ask(checkout, ["merge-base", commit, "HEAD"])) ?? Trees.empty("tree", commit)
  const changes = yield* Trees.diff(new Checkout(repository.common), fork, commit)
  // A plugin of the project's may load any file, so with one of those every change counts.
  const plugins = yield* Git.run(checkout, [
    "ls-tree",
    "--name-only",
    commit,
    "--",
    ".opencode/plugin",
    ".opencode/plugins",
    ".opencode/tool",
    ".opencode/tools",
  ])
  return {
    commit,
    remote,
    untrusted: { config: plugins !== "" || changes.some(({ name }) => configuration.test(name)) },
  }
})

/** Brings a branch that is left from an earlier look at a request up to its commit. */
export const catchUp = Effect.fnUntraced(function* (tx: Transaction.Info, branch: string, commit: string): Host.Steps {
  const { checkout } = tx.repository
  const old = yield* Branch.find(tx.repository, branch)
  if (!old.commit || old.checkedOutAt || (yield* Refs.contains(checkout, old.commit, commit))) return
  if (!(yield* Refs.contains(checkout, commit, old.commit)))
    return yield* refuse(
      "conflict",
      `The branch ${branch} has commits that the request no longer has. Nothing was created. Delete it, or name another branch.`,
    )
  yield* RefStep.move(
    tx,
    { root: null, name: RefStep.nameOf(old.name), from: old.commit, to: commit },
    "request",
    "forward",
  )
})
