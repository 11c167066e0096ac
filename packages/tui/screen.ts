export * as Screen from "./screen.js"

import { stripVTControlCharacters } from "node:util"
import type { Plugin } from "@opencode/plugin/tui"

/** The columns of text in a large dialog, which is at most 88 wide with its margins. */
export function columns({ renderer }: Plugin.Context): number {
  return Math.max(20, Math.min(88, renderer.width - 2) - 9)
}

/** The rows of text in a centred dialog, less its title and buttons. */
export function rows({ renderer }: Plugin.Context): number {
  return Math.max(3, renderer.height - 10)
}

/** East Asian letters and emoji, which take two columns. */
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/u
const segmenter = new Intl.Segmenter()

function letters(text: string): string[] {
  return Array.from(segmenter.segment(text), (item) => item.segment)
}

/** The columns that a text takes. */
export function width(text: string): number {
  return letters(text).reduce((sum, letter) => sum + (WIDE.test(letter) ? 2 : 1), 0)
}

/** Shortens a line, and shows where. Up to `tail` columns of its end stay. */
export function clip(text: string, room: number, tail = 0): string {
  if (width(text) <= room) return text
  const take = (all: string[], left: number): string[] => all.filter((letter) => (left -= width(letter)) >= 0)
  const end = take(letters(text).toReversed(), tail).toReversed().join("")
  return `${take(letters(text), room - 1 - width(end))
    .join("")
    .trimEnd()}…${end}`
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
