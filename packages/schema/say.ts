export * as Say from "./say.js"

import type { Initialised, Landed, Listed, Operation, Running, Status, Undone } from "../sdk/rpc.js"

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

/** How long ago a moment was. */
export function ago(time: number): string {
  return Date.now() - time < 60_000 ? "now" : `${span(Date.now() - time)} ago`
}

/** How long something is still kept. */
export function expiry(time: number): string {
  return time > Date.now() ? `expires in ${span(time - Date.now())}` : "expired"
}

function span(milliseconds: number): string {
  const minutes = Math.max(1, Math.round(milliseconds / 60_000))
  const hours = Math.round(minutes / 60)
  return minutes < 60 ? `${minutes}m` : hours < 48 ? `${hours}h` : `${Math.round(hours / 24)}d`
}

/** A number of bytes, in the largest unit that it fills. */
export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`
}

/** What is checked out. */
export function head(worktree: Pick<Listed, "branch" | "head">): string {
  return worktree.branch ?? `detached ${worktree.head?.slice(0, 7) ?? ""}`.trimEnd()
}

/** The server names a worktree by its path, which takes two lines of a small screen. Paths inside it stay whole. */
export function brief(message: string, worktrees: readonly Pick<Listed, "directory" | "name">[]): string {
  const shorten = (text: string, { directory, name }: Pick<Listed, "directory" | "name">): string =>
    text.split(directory).reduce((before, after) => before + (/^[:,.]?(\s|$)/.test(after) ? name : directory) + after)
  return worktrees.reduce(shorten, message)
}

/** Each patch that is off, and each problem. */
export function warnings({ patches, problems }: Status): string[] {
  const off = Object.entries(patches).filter(([, patch]) => !patch.applied)
  return [...off.map(([name, { reason }]) => `The ${name} patch is off: ${reason}`), ...problems]
}

/** What `init` has written. */
export function initialised({ path, options, notes }: Initialised): string {
  return [
    `Wrote ${path}:`,
    JSON.stringify(options, undefined, 2),
    "Nothing was run. Read it, change what is wrong, and commit it.",
    ...notes,
  ].join("\n")
}

export function undone(answer: Undone): string {
  return [
    `Undid ${operation(answer)}.${answer.restored ? ` The worktree is back in ${answer.directory}.` : ""}`,
    ...(answer.notes ?? []),
  ].join("\n")
}
