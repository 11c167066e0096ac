export * as Words from "./words.js"

import type { Listed, Protection, Snapshot, Status } from "../sdk/rpc.js"

const protections: Record<Protection, string> = {
  unmanaged: "unmanaged",
  pinned: "pinned",
  locked: "locked",
  creating: "being created",
  session: "session running",
  terminal: "terminal open",
  unknown: "activity unknown",
  caller: "you are here",
}

/** What is checked out. */
export function head(worktree: Pick<Listed, "branch" | "head">): string {
  return worktree.branch ?? `detached ${worktree.head?.slice(0, 7) ?? ""}`.trimEnd()
}

/** A worktree's branch, changes, distance and activity, on one line. */
export function state(worktree: Listed): string {
  const distance = [worktree.ahead && `↑${worktree.ahead}`, worktree.behind && `↓${worktree.behind}`]
  return [
    head(worktree),
    worktree.diagnostic ?? (worktree.dirty ? "changes" : "clean"),
    distance.filter(Boolean).join(" "),
    worktree.activity,
  ]
    .filter(Boolean)
    .join(" · ")
}

/** Why a cleanup leaves a worktree alone. */
export function protection(reasons: readonly Protection[]): string {
  return reasons.map((reason) => protections[reason]).join(", ")
}

/** How to get back the work that a snapshot holds. */
export function saved({ id, large = [] }: Snapshot): string {
  const soon = large.map((folder) => ` The ignored folder ${folder.path} is over 1 GiB, and is kept for one day only.`)
  return `Its work is in snapshot ${id}. To get it back, choose "Restore a snapshot".${soon.join("")}`
}

/** How to get back a worktree that had nothing of its own. */
export function unsaved(worktree: Listed): string {
  const back = worktree.head ? ` To get it back, create a worktree with the base ${worktree.head.slice(0, 12)}.` : ""
  return `It had nothing to save.${back}`
}

/** Each patch that is off, and each problem. */
export function warnings({ patches, problems }: Status): string[] {
  const off = Object.entries(patches).filter(([, patch]) => !patch.applied)
  return [...off.map(([name, { reason }]) => `The ${name} patch is off: ${reason}`), ...problems]
}

/** A few lines, and how many more there are, so that a dialog fits on the screen. */
export function lines(items: readonly string[]): string {
  const more = items.length > 8 ? [`and ${items.length - 8} more`] : []
  return [...items.slice(0, 8), ...more].map((item) => `  ${item}`).join("\n")
}
