export * as PullRequest from "./pull-request.js"

import { Effect } from "effect"
import { messageOf, refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Git } from "../../git/git.js"
import { Refs } from "../../git/refs.js"
import { Remotes } from "../../git/remotes.js"
import { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { RefStep } from "../../transaction/ref-step.js"
import type { Transaction } from "../../transaction/transaction.js"
import { fetch } from "../fetch.js"

/** Fetches a pull or merge request, and returns its commit. */
export const obtain = Effect.fn("Worktree.pullRequest")(function* (number: number): Host.Steps<string> {
  const repository = yield* Repository.open((yield* Host.Service).primary)
  const { checkout } = repository
  // In a fork, the requests are those of the repository that it was forked from.
  const preferred = [yield* Git.ask(checkout, ["config", "checkout.defaultRemote"]), "upstream", "origin"]
  const remotes = yield* Remotes.list(checkout)
  const remote = preferred.find((name) => remotes.includes(name ?? "")) ?? remotes[0]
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
  return (yield* Refs.resolve(checkout, tracking)).commit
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
