export * as Message from "./message.js"

import { Effect } from "effect"
import path from "node:path"
import type { LifecycleError } from "../error.js"
import { Log } from "../git/log.js"
import type { Trees } from "../git/trees.js"
import { Bytes } from "../system/bytes.js"
import type { Work } from "./work.js"

// The message of a commit that nobody has written one for.

/** Asks a model for a message, given a description of the changes. */
export type Describe = (changes: string) => Effect.Effect<string | undefined>

const DIFF_LENGTH = 20_000
/** Subjects that say nothing of the change. */
const vague =
  /^\W*(wip\b.*|(work in progress|te?mp|fix(es)?|updates?|changes?|stuff|save|checkpoint|more|tests?|commit|x+|asdf)\W*|)$/i
/** Subjects of commits that only correct an earlier one. */
const amending = /^(fixup|squash|amend)! /

/** For the changes from one tree to another, which `commits` have made if they are given. */
export const compose = Effect.fnUntraced(function* (
  { checkout }: Work.Info,
  { from, to, changes }: { readonly from: string; readonly to: string; readonly changes: readonly Trees.Change[] },
  { commits, complete }: { readonly commits: readonly Log.Commit[]; readonly complete: boolean },
  describe: Describe | undefined,
): Effect.fn.Return<string, LifecycleError> {
  const all = commits.filter((commit) => commit.parents.length < 2 && !amending.test(Log.subject(commit)))
  const telling = all.filter((commit) => !vague.test(Log.subject(commit)))
  const list = telling.map(({ message }) => `* ${message.trim()}`)
  const [first] = telling
  if (first && complete && telling.length === all.length)
    return all.length === 1 ? first.message.trim() : [Log.subject(first), ...list].join("\n\n")
  const diff = checkout.git([
    "diff-tree",
    "-r",
    "--stat=120",
    "-p",
    "--no-ext-diff",
    "--no-textconv",
    "--irreversible-delete",
    from,
    to,
    "--",
  ])
  const asked = describe && (yield* describe([...list, (yield* diff).slice(0, DIFF_LENGTH)].join("\n\n")))?.trim()
  return asked || [fromNames(changes), ...list].join("\n\n")
})

/** Adds the other authors of some commits, and those whom their messages name. */
export const credit = Effect.fnUntraced(function* (
  { checkout, start }: Work.Info,
  message: string,
): Effect.fn.Return<string, LifecycleError> {
  if (start.commits.length === 0) return message
  const address = (person: string): string | undefined => person.match(/<(.*)>/)?.[1]?.toLowerCase()
  const named = (text: string): string[] =>
    Array.from(text.matchAll(/^Co-authored-by: *(.*>)/gim), ([, person = ""]) => person)
  const closing = message.trim().split("\n\n").slice(1).at(-1) ?? ""
  const known = new Set([yield* checkout.git(["var", "GIT_AUTHOR_IDENT"]), ...named(closing)].map(address))
  const people = start.commits.flatMap(({ author, message: text }) => [
    `${author.name} <${author.email}>`,
    ...named(text),
  ])
  const lines = people.flatMap((person) =>
    known.has(address(person)) ? [] : (known.add(address(person)), `Co-authored-by: ${person}`),
  )
  const trailers = closing !== "" && closing.split("\n").every((line) => /^[\w-]+: /.test(line))
  return lines.length > 0 ? `${message.trim()}${trailers ? "\n" : "\n\n"}${lines.join("\n")}` : message
})

function fromNames(changes: readonly Trees.Change[]): string {
  const verb = changes.every(({ from }) => !from) ? "Add" : changes.every(({ to }) => !to) ? "Delete" : "Update"
  const names = [...new Set(changes.map(({ name }) => path.posix.basename(Bytes.text(name)).replace(/\s+/g, " ")))]
  const shown = names.filter((_, at) => at === 0 || (at < 3 && names.slice(0, at + 1).join(", ").length < 50))
  const rest = names.length > shown.length ? changes.length - shown.length : 0
  const all = rest > 0 ? [...shown, `${rest} more file${rest > 1 ? "s" : ""}`] : shown
  return `${verb} ${[all.slice(0, -1).join(", "), all.at(-1)].filter(Boolean).join(" and ")}`
}
