export * as Log from "./log.js"

import { Array as Arr, Effect } from "effect"
import type { LifecycleError } from "../error.js"
import type { Checkout } from "./checkout.js"
import { Git } from "./git.js"
import { Trees } from "./trees.js"

// Reading and writing commits, in UTF-8 whatever git's settings say.

export interface Commit {
  readonly commit: string
  readonly tree: string
  readonly parents: readonly string[]
  readonly author: { readonly name: string; readonly email: string; readonly date: string }
  readonly message: string
}

export const utf8 = ["-c", "i18n.commitEncoding=UTF-8"]

/** The commits of a head, or of several, that none of `outside` has, oldest first. */
export function read(
  checkout: Checkout,
  head: string | readonly string[],
  outside: readonly string[],
): Effect.Effect<Commit[], LifecycleError> {
  const tips = [head].flat()
  if (tips.every((tip) => outside.includes(tip))) return Effect.succeed([])
  const fields = ["%H", "%T", "%P", "%an", "%ae", "%ad", "%B"]
  const format = ["--no-commit-header", "--encoding=UTF-8", "--date=raw", `--format=${fields.join("%x00")}%x00`]
  return Effect.map(
    checkout.git(["rev-list", "--topo-order", "--reverse", ...format, "--stdin"], revisions(tips, outside)),
    (listed) =>
      Arr.chunksOf(listed.split("\0").slice(0, -1), fields.length).map(
        ([commit, tree = "", parents = "", name = "", email = "", date = "", message = ""]) => ({
          commit: commit.trim(),
          tree,
          parents: parents.split(" ").filter(Boolean),
          author: { name, email, date },
          message,
        }),
      ),
  )
}

/** The parents of each commit that some tips have, and that neither `outside` nor the refs in `more` have. */
export function graph(
  checkout: Checkout,
  tips: readonly string[],
  outside: readonly string[],
  ...more: "--remotes"[]
): Effect.Effect<Map<string, string[]>, LifecycleError> {
  if (tips.every((tip) => outside.includes(tip))) return Effect.succeed(new Map())
  return Effect.map(
    checkout.git(["rev-list", "--parents", "--ignore-missing", "--stdin", "--not", ...more], revisions(tips, outside)),
    (listed) =>
      new Map(
        Git.split(listed, "\n")
          .map((line) => line.split(" "))
          .map(([commit = "", ...parents]) => [commit, parents]),
      ),
  )
}

/** Writes a commit of the user's that is on no branch yet. No hook runs. */
export const write = Effect.fnUntraced(function* (
  checkout: Checkout,
  { tree, parents, message, author }: Pick<Commit, "tree" | "parents" | "message"> & Partial<Commit>,
  how: "signed" | "unsigned",
): Effect.fn.Return<string, LifecycleError> {
  const sign = how === "signed" && (yield* checkout.enabled("commit.gpgsign")) ? "--gpg-sign" : "--no-gpg-sign"
  const env = author && {
    GIT_AUTHOR_NAME: author.name || "unknown",
    GIT_AUTHOR_EMAIL: author.email,
    GIT_AUTHOR_DATE: `@${author.date}`,
  }
  const args = [...utf8, "commit-tree", sign, ...parents.flatMap((parent) => ["-p", parent]), tree]
  return yield* checkout.git(args, { input: message, env, group: true })
})

/** How a commit differs from its first parent. */
export function changes(checkout: Checkout, { parents, tree }: Commit): Effect.Effect<Trees.Change[], LifecycleError> {
  return Trees.diff(checkout, parents[0] ?? Trees.empty("tree", tree), tree)
}

/** What a commit itself did. For a merge, that is how it differs from what git would have made of its parents. */
export function edits(checkout: Checkout, commit: Commit): Effect.Effect<Trees.Change[], LifecycleError> {
  const [first, second] = commit.parents
  if (!first || !second) return changes(checkout, commit)
  return Effect.flatMap(Trees.mergeCommits(checkout, first, second), ({ tree }) =>
    Trees.diff(checkout, tree, commit.tree),
  )
}

export function subject({ message }: Commit): string {
  return message.trim().split("\n", 1)[0] ?? ""
}

function revisions(tips: readonly string[], outside: readonly string[]): Git.Options {
  return { input: [...new Set(tips), ...outside.map((commit) => `^${commit}`)].map((line) => `${line}\n`).join("") }
}
