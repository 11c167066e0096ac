export * as Say from "./say.js"

import type { Initialised, Landed, Listed, Operation, Publication, Running, Status, Undone } from "../sdk/rpc.js"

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
    "Left out, as it is not work": leftOut(
      left,
      files.map(({ path }) => path),
    ),
  }
  return Object.entries(parts)
    .flatMap(([title, items]) => (items.length > 0 ? `${title}:\n${lines(items, count)}` : []))
    .join("\n")
}

export function landed(answer: Landed, count?: number): string {
  const subject = answer.message.split("\n", 1)[0]
  return `The work of ${answer.name} has landed on ${answer.into} as ${answer.commit?.slice(0, 7)}${subject ? `, "${subject}"` : ""}.\n${contents(answer, count)}`
}

interface Handed {
  readonly files: readonly string[]
  readonly left: readonly string[]
  readonly unchanged?: boolean | undefined
  readonly to?: string | undefined
}

/** Whether a handoff has brought anything, which can be undone. */
export function brought({ files, unchanged }: Handed): boolean {
  return files.length > 0 && !unchanged
}

/** What a handoff has brought. */
export function handed(name: string, answer: Handed, count = 20): string {
  const { files, left, to = "the primary checkout" } = answer
  const out =
    left.length > 0 ? `\nLeft out, as it is not work or needs a look:\n${lines(leftOut(left, files), count)}` : ""
  return brought(answer)
    ? `The work of ${name} is now in ${to}, as uncommitted changes:\n${lines(files, count)}${out}`
    : `${name} has nothing that ${to} lacks.${out}`
}

/** How to take an operation back from a session. */
export function undo(id: string | undefined): string {
  return `To take that back: /worktree-undo ${id}`
}

/** The branch that a refusal says to resolve onto, if that is not the base. */
export function resolveOnto(message: string): string | undefined {
  return message.match(/ Update it with `resolve` and `onto` (\S+)/)?.[1]
}

/** A refusal without its advice to pass `resolve`, for a caller that has a command of its own for that. */
export function withoutResolve(message: string): string {
  return message.replace(/ Update it with `resolve`.*/, "")
}

/** A conflict or a failed check in a session. `name` is for one that is not in that worktree. */
export function fixable(message: string, name?: string): string {
  // In a worktree's own session the command takes a branch, and elsewhere a worktree's name.
  const onto = resolveOnto(message)
  const words = onto ? ` ${onto}${name ? `, in a session in ${name}` : ""}` : name ? ` ${name}` : ""
  return `${withoutResolve(message)}\nTo have the agent fix it: /resolve${words}`
}

/** A worktree in one line. */
export function listed(item: Listed): string {
  const facts = [
    head(item),
    state(item),
    work(item),
    published(item),
    item.activity === "terminal" && "terminal open",
    item.server === "running" && `serving on port ${item.port}`,
  ]
  return `${item.name}${item.title ? ` ("${item.title}")` : ""}: ${facts.filter(Boolean).join(", ")}`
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

/** What is going on in a worktree, in a word or two. Empty if nothing is. */
export function state({ activity, operation: running, state: readiness, parent }: Listed): string {
  if (activity === "waiting") return "waiting for you"
  if (running) return `${running.kind} under way`
  return readiness !== "ready" ? readiness : activity === "working" ? "working" : parent ? "subagent stopped" : ""
}

/** The size of a worktree's work, and how it stands to its base. */
export function work({ diagnostic, merged, dirty, work: size }: Listed): string {
  if (diagnostic || merged) return diagnostic ? "unreadable" : "merged"
  if (!size) return dirty === null ? "" : dirty ? "changes" : "clean"
  const { files, added, deleted, commits, behind, conflicts } = size
  return [
    conflicts.length > 0 && "conflict,",
    files > 0 ? `${files} ${files > 1 ? "files" : "file"} +${added} -${deleted}` : dirty ? "changes" : "no work",
    commits > 0 && `↑${commits}`,
    behind > 0 && `↓${behind}`,
  ]
    .filter(Boolean)
    .join(" ")
}

/** Whether it is pushed, and how its pull request stands. */
export function published({ pushed, request }: Listed): string {
  if (!request) return pushed ? "pushed" : ""
  const live = request.state === "open" || request.state === "draft"
  return [
    `#${request.number} ${request.state}`,
    live && request.checks && `checks ${request.checks}`,
    live && !pushed && "not all pushed",
  ]
    .filter(Boolean)
    .join(", ")
}

/** Whether a worktree is waiting for the person, or has failed. */
export function needy(row: Listed): boolean {
  return ["waiting for you", "failed", "subagent stopped"].includes(state(row)) || row.request?.checks === "failing"
}

/** Worktrees in the order in which they need the person: waiting, failed, then the rest as they were. */
export function urgent<Row extends Listed>(rows: readonly Row[]): Row[] {
  const rank = (row: Listed): number => (row.activity === "waiting" ? 0 : needy(row) ? 1 : 2)
  return rows.toSorted((left, right) => rank(left) - rank(right))
}

export function publication({ name, remote, branch, url, request, notes = [] }: Publication): string {
  const next = request ? `The pull request was ${request}: ${url}` : url && `To open a pull request: ${url}`
  return [`Pushed ${name} to ${remote}/${branch}.`, ...(next ? [next] : []), ...notes].join("\n")
}

/** What `carry` has brought. */
export function carried({
  files,
  left,
}: {
  readonly files: readonly string[]
  readonly left: readonly string[]
}): string {
  return `These changes are now in the worktree:\n${lines(files, 20)}${left.length > 0 ? `\nThese are repositories of their own, and stay:\n${lines(left, 20)}` : ""}`
}

/** Of a file that is also among those `taken`, only a part is left out. */
function leftOut(left: readonly string[], taken: readonly string[]): string[] {
  const both = new Set(left).intersection(new Set(taken))
  return left.map((name) => (both.has(name) ? `the lines that \`setup\` wrote in ${name}` : name))
}
