export * as Screen from "./screen.js"

import { stripVTControlCharacters } from "node:util"
import type { Plugin } from "@opencode/plugin/tui"
import truncate from "cli-truncate"

/** The columns of text in a large dialog, which is at most 88 wide with its margins. */
export function columns({ renderer }: Plugin.Context): number {
  return Math.max(20, Math.min(88, renderer.width - 2) - 9)
}

/** The same in a list, which has the host's widest dialog, of 116. */
export function line({ renderer }: Plugin.Context): number {
  return Math.max(20, Math.min(116, renderer.width - 2) - 9)
}

/** The rows of text in a centred dialog, less its title and buttons. */
export function rows({ renderer }: Plugin.Context): number {
  return Math.max(3, renderer.height - 10)
}

/** Shortens a text to one line, and shows where. */
export function clip(text: string, room: number, position: "end" | "middle" = "end"): string {
  // A title may come from a model or a stranger, and must not steer the terminal.
  return truncate(stripVTControlCharacters(text).replace(/\p{Cc}+/gu, " "), room, { position })
}

/** A text's lines as a terminal would leave them: without colours, and with the last state of each progress bar. */
export function wrap(text: string, room: number): string[] {
  const piece = new RegExp(`(.{1,${room}})(?: |$)|(.{${room}})`, "gu")
  return stripVTControlCharacters(text)
    .trimEnd()
    .split("\n")
    .flatMap((raw) => {
      const line = (raw.trimEnd().split("\r").at(-1) ?? "").replaceAll("\t", "  ").replace(/\p{Cc}/gu, "")
      return line ? Array.from(line.matchAll(piece), (match) => match[1] ?? match[0]) : [""]
    })
}
