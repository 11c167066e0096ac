export * as Words from "./words.js"

import type { Plugin } from "@opencode/plugin/tui"
import { Say } from "../schema/say.js"
import type { Snapshot } from "../sdk/rpc.js"
import { Screen } from "./screen.js"

/** The name of the dialog and of its palette entry. The host has a "Worktrees" of its own. */
export const TITLE = "Manage worktrees"

/** What a removal or a reset keeps. */
export const DISCARDS = "Work is saved in a snapshot. What tools make again, such as node_modules, is deleted."

/** How to take an operation back. */
export const UNDO = 'To take that back, choose "History and undo".'

/** Why a worktree is untrusted. */
export const UNTRUSTED = "It is a pull request from a fork, so it has a stranger's code."

/** A message with the server's notes after it. */
export function noted(message: string, notes: readonly string[] = []): string {
  return [message, ...notes].join("\n\n")
}

/** How to get back the work that a snapshot holds. */
export function saved(
  { id, large = [] }: Pick<Snapshot, "id" | "large">,
  how = 'To get it back, choose "Restore a snapshot".',
): string {
  const soon = large.map((folder) => ` The large ignored folder ${folder.path} ${Say.expiry(folder.expires)}.`)
  return `Its work is in snapshot ${id}. ${how}${soon.join("")}`
}

/** How to get back a worktree that had nothing of its own. */
export const UNSAVED = 'It had nothing to save. To get it back, choose "History and undo".'

/** The start and the end of a text that is too long for a question, which does not scroll. */
export function fit(context: Plugin.Context, text: string, spare: number): string {
  const [all, room] = [Screen.wrap(text, Screen.columns(context)), Screen.rows(context) - spare]
  return all.length > room ? [...all.slice(0, 3), "…", ...all.slice(4 - Math.max(room, 5))].join("\n") : text
}
