export * as Words from "./words.js"

import type { Listed, Snapshot, Status } from "../sdk/rpc.js"

/** The name of the dialog and of its palette entry. The host has a "Worktrees" of its own. */
export const TITLE = "Manage worktrees"

/** What a removal or a reset keeps. */
export const DISCARDS =
  "Work is saved in a snapshot; an ignored folder of over 1 GiB for one day only. " +
  "What tools make again, such as node_modules, is deleted."

/** What is checked out. */
export function head(worktree: Pick<Listed, "branch" | "head">): string {
  return worktree.branch ?? `detached ${worktree.head?.slice(0, 7) ?? ""}`.trimEnd()
}

/** The server may be on another system than the terminal, so either slash divides its paths. */
export function nameOf(directory: string): string {
  return directory.replace(/^.*[/\\]/, "")
}

/** The server names a worktree by its path, which takes two lines of a small screen. Paths inside it stay whole. */
export function brief(message: string, worktrees: readonly Listed[]): string {
  const shorten = (text: string, { directory, name }: Listed): string =>
    text.split(directory).reduce((before, after) => before + (/^[:,.]?(\s|$)/.test(after) ? name : directory) + after)
  return worktrees.reduce(shorten, message)
}

/** A message with the server's notes after it. */
export function noted(message: string, notes: readonly string[] = []): string {
  return [message, ...notes].join("\n\n")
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

/** How to get back the work that a snapshot holds. */
export function saved({ id, large = [] }: Pick<Snapshot, "id" | "large">): string {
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
