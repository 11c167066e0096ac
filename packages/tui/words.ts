export * as Words from "./words.js"

import type { Plugin } from "@opencode/plugin/tui"
import type { Listed, Snapshot, Status } from "../sdk/rpc.js"
import { Screen } from "./screen.js"

/** The name of the dialog and of its palette entry. The host has a "Worktrees" of its own. */
export const TITLE = "Manage worktrees"

/** What a removal or a reset keeps. */
export const DISCARDS = "Work is saved in a snapshot. What tools make again, such as node_modules, is deleted."

/** Why a worktree is untrusted. */
export const UNTRUSTED = "It is a pull request from a fork, so it has a stranger's code."

/** What is checked out. */
export function head(worktree: Pick<Listed, "branch" | "head">): string {
  return worktree.branch ?? `detached ${worktree.head?.slice(0, 7) ?? ""}`.trimEnd()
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
  const soon = large.map((folder) => ` The large ignored folder ${folder.path} ${expiry(folder.expires)}.`)
  return `Its work is in snapshot ${id}. To get it back, choose "Restore a snapshot".${soon.join("")}`
}

/** How to get back a worktree that had nothing of its own. */
export const UNSAVED = 'It had nothing to save. To get it back, choose "History and undo".'

/** Each patch that is off, and each problem. */
export function warnings({ patches, problems }: Status): string[] {
  const off = Object.entries(patches).filter(([, patch]) => !patch.applied)
  return [...off.map(([name, { reason }]) => `The ${name} patch is off: ${reason}`), ...problems]
}

/** The start and the end of a text that is too long for a question, which does not scroll. */
export function fit(context: Plugin.Context, text: string, spare: number): string {
  const [all, room] = [Screen.wrap(text, Screen.columns(context)), Screen.rows(context) - spare]
  return all.length > room ? [...all.slice(0, 3), "…", ...all.slice(4 - Math.max(room, 5))].join("\n") : text
}
