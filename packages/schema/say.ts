export * as Say from "./say.js"

import type { Landed, Listed, Operation, Running } from "../sdk/rpc.js"

// The words for some answers, which are the same in a session, in the dialog and in a shell.

const marks = { added: "A", modified: "M", deleted: "D" } as const

/** The server may be on another system than the terminal, so either slash divides its paths. */
export function nameOf(directory: string): string {
  return directory.replace(/^.*[/\\]/, "")
}

/** A few lines, and how many more there are. */
export function lines(items: readonly string[], count = 8): string {
  const more = items.length > count ? [`and ${items.length - count} more`] : []
  return [...items.slice(0, count), ...more].map((item) => `  ${item.replace(/\p{Cc}/gu, " ")}`).join("\n")
}

/** The commits and files of a land, and what it leaves out. */
export function contents({ commits, files, left }: Landed, count = 20): string {
  const parts = {
    Commits: commits.map(({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`),
    Files: files.map(({ path, status }) => `${marks[status]} ${path}`),
    "Left out, as it is not work": left,
  }
  return Object.entries(parts)
    .flatMap(([title, items]) => (items.length > 0 ? `${title}:\n${lines(items, count)}` : []))
    .join("\n")
}

export function landed(answer: Landed, count?: number): string {
  const subject = answer.message.split("\n", 1)[0]
  return `The work of ${answer.name} has landed on ${answer.into} as ${answer.commit?.slice(0, 7)}${subject ? `, "${subject}"` : ""}.\n${contents(answer, count)}`
}

/** What a handoff has brought. */
export function handed(
  name: string,
  { files, left }: { readonly files: readonly string[]; readonly left: readonly string[] },
  count = 20,
): string {
  const out = left.length > 0 ? `\nLeft out, as it is not work or needs a look:\n${lines(left, count)}` : ""
  return files.length === 0
    ? `${name} has nothing that the primary checkout lacks.${out}`
    : `The work of ${name} is now in the primary checkout, as uncommitted changes:\n${lines(files, count)}${out}`
}

/** How to take an operation back from a session. */
export function undo(id: string | undefined): string {
  return `To take that back: /worktree-undo ${id}`
}

/** A worktree in one line. */
export function listed(item: Listed): string {
  const facts = [
    item.branch ?? "detached",
    item.diagnostic ? "unreadable" : item.merged ? "merged" : item.dirty ? "changes" : "clean",
    // A squash leaves a distance that no longer means anything.
    !item.merged && item.ahead && `${item.ahead} ahead`,
    !item.merged && item.behind && `${item.behind} behind`,
    item.state !== "ready" && item.state,
    item.activity === "working" && "session running",
    item.activity === "terminal" && "terminal open",
    item.operation && `${item.operation.kind} under way`,
    item.server === "running" && `serving on port ${item.port}`,
  ]
  return `${item.name}: ${facts.filter(Boolean).join(", ")}`
}

/** What an operation is doing. */
export function progress({ kind, step, output }: Running): string {
  return [`The ${kind} is ${step}.`, ...(output ? [output] : [])].join("\n")
}

/** Such as "the land of login". */
export function operation({ kind, name }: Pick<Operation, "kind" | "name">): string {
  return `the ${kind === "remove" ? "removal" : kind} of ${name}`
}
