export * as Branches from "./branches.js"

import { Effect, Result } from "effect"
import type { Starts } from "../../sdk/rpc.js"
import { Forge } from "../git/forge.js"
import { Git } from "../git/git.js"
import { Remotes } from "../git/remotes.js"
import { Host } from "../host.js"

/** What a worktree can start from, newest first. With `online`, the remotes and the forge are asked too. */
export const run = Effect.fn("Worktree.branches")(function* (online: boolean): Host.Steps<Starts> {
  const { primary } = yield* Host.Service
  const format = "--format=%(refname)%00%(symref)%00%(committerdate:unix)%00%(worktreepath)"
  const listed = yield* Git.run(primary, [
    "for-each-ref",
    "--sort=-committerdate",
    format,
    "refs/heads",
    "refs/remotes",
  ])
  const branches = Git.split(listed, "\n").flatMap((line): Starts["branches"] => {
    const [ref = "", alias, time, directory] = line.split("\0")
    const name = ref.replace(/^refs\/(heads|remotes)\//, "")
    return alias
      ? []
      : [{ name, remote: ref.startsWith("refs/remotes/"), at: Number(time) * 1000, directory: directory || null }]
  })
  if (!online) return { branches, requests: [], notes: [] }

  const heads = Effect.fnUntraced(function* (remote: string): Host.Steps<string[]> {
    const found = yield* Git.run(primary, ["ls-remote", "--heads", "--", remote], { seconds: 20, group: true })
    return Git.split(found, "\n").map((line) => line.replace(/^\w+\trefs\/heads/, () => remote))
  })
  const [remotes, requests] = yield* Effect.all(
    [
      Effect.forEach(yield* Remotes.list(primary), (remote) => Effect.result(heads(remote)), { concurrency: 4 }),
      Effect.result(Effect.flatMap(Forge.of(primary), (forge) => (forge ? Forge.list(forge) : Effect.succeed([])))),
    ],
    { concurrency: 2 },
  )
  const fetched = new Set(branches.flatMap(({ name, remote }) => (remote ? name : [])))
  const unfetched = remotes.flatMap((found) => Result.getOrElse(found, () => [])).filter((name) => !fetched.has(name))
  return {
    branches: [...branches, ...unfetched.map((name) => ({ name, remote: true, at: null, directory: null }))],
    requests: Result.getOrElse(requests, () => []),
    notes: [...remotes, requests].flatMap((found) =>
      found._tag === "Failure" && found.failure.reason !== "missing" ? found.failure.message : [],
    ),
  }
})
