export * as PullRequest from "./pull-request.js"

import { Effect } from "effect"
import { messageOf, refuse } from "../../error.js"
import { Branch } from "../../git/branch.js"
import { Git } from "../../git/git.js"
import { Refs } from "../../git/refs.js"
import { Remotes } from "../../git/remotes.js"
import { Repository } from "../../git/repository.js"
import { Host } from "../../host.js"
import { fetch } from "../fetch.js"

/** Fetches a pull or merge request, and returns its commit. A `branch` that is left from an earlier look is brought up to it. */
export const obtain = Effect.fn("Worktree.pullRequest")(function* (
  number: number,
  branch: string | null,
): Host.Steps<string> {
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
  const { commit } = yield* Refs.resolve(checkout, tracking)
  const old = branch === null ? undefined : yield* Branch.find(repository, branch)
  if (!old?.commit || old.checkedOutAt || (yield* Refs.contains(checkout, old.commit, commit))) return commit
  if (!(yield* Refs.contains(checkout, commit, old.commit)))
    return yield* refuse(
      "conflict",
      `The branch ${branch} has commits that request ${number} no longer has. Nothing was created. Delete it, or name another branch.`,
    )
  yield* Git.run(checkout, ["update-ref", "-m", `request ${number}`, `refs/heads/${old.name}`, commit, old.commit])
  return commit
})
