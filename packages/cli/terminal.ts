export * as Terminal from "./terminal.js"

import truncate from "cli-truncate"
import { Effect } from "effect"
import { styleText } from "node:util"
import width from "string-width"
import { printable } from "../engine/index.js"

// Answers go to standard output, and all else to standard error. Colour is for a terminal only.

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan"
export type Cell = string | readonly [text: string, style: Style | undefined]

export interface Column<Row> {
  readonly title: string
  readonly cell: (row: Row) => Cell
  /** In a narrow terminal it may be cut to this width. */
  readonly least?: number
  /** If cutting is not enough it is left out, the highest first. */
  readonly spare?: number
}

let printed = ""

/** Whether some words have been printed. */
export function said(words: string): boolean {
  return printed.includes(words)
}

export function paint(style: Style | undefined, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb"
  return style && coloured ? styleText(style, text, { validateStream: false }) : text
}

/** Prints an answer. Names and messages are other people's text, so control characters are escaped. */
export function say(...lines: readonly (string | false | undefined)[]): void {
  for (const line of lines) if (line) print(process.stdout, printable(line))
}

export function note(text: string, style: Style = "dim"): void {
  print(process.stderr, paint(style, printable(text), process.stderr))
}

export function fail(text: string): void {
  print(process.stderr, `${paint("red", "error:", process.stderr)} ${printable(text)}`)
}

function print(stream: NodeJS.WriteStream, line: string): void {
  printed += line
  stream.write(`${line}\n`)
}

/** Waits until all that was printed has been taken. */
export const flushed: Effect.Effect<unknown> = Effect.promise(() =>
  Promise.all([process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve)))),
)

/** Prints a table that fits the terminal, without its empty columns. In a pipe nothing is cut. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): void {
  const room = (process.stdout.isTTY && process.stdout.columns) || Infinity
  const shown = columns.flatMap((column) => {
    const cells = [[column.title, "bold"] as const, ...rows.map(column.cell)].map((cell) => {
      const [text, style] = typeof cell === "string" ? [cell, undefined] : cell
      return { text: printable(text.replace(/\s/g, " ")), style }
    })
    const size = Math.max(...cells.map(({ text }) => width(text)))
    return cells.slice(1).some(({ text }) => text)
      ? { ...column, cells, size, least: Math.min(size, column.least ?? size) }
      : []
  })
  const over = (key: "size" | "least"): number => shown.reduce((sum, column) => sum + column[key] + 2, -2) - room
  for (const column of shown
    .filter(({ spare }) => spare)
    .toSorted((left, right) => Number(right.spare) - Number(left.spare)))
    if (over("least") > 0) shown.splice(shown.indexOf(column), 1)
  while (over("size") > 0) {
    const [widest] = shown.filter(({ size, least }) => size > least).toSorted((left, right) => right.size - left.size)
    if (!widest) break
    widest.size--
  }
  for (let at = 0; at <= rows.length; at++) {
    const line = shown.map(({ cells, size }) => {
      const text = truncate(cells[at]?.text ?? "", size, { position: "middle" })
      return (text && paint(cells[at]?.style, text)) + " ".repeat(Math.max(0, size - width(text)))
    })
    process.stdout.write(`${line.join("  ").trimEnd()}\n`)
  }
}

/** A word as it has to be typed. */
export function quoted(word: string): string {
  if (/^[\p{L}\p{N}_./:@+-]+$/u.test(word)) return word
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`
}
