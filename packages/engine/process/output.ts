export * as Output from "./output.js"

import { Result } from "effect"
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { stripVTControlCharacters } from "node:util"

// Takes any amount of output into a log file, with fixed limits on the file, on memory and on the rate of writing.

const PART = 128 * 1024
const MAX_FILE = 8 * PART
const FLUSH_MILLIS = 200
const FIRST_BYTES = 16 * 1024
const LINE_LENGTH = 500
const GAP = "[… output left out …]"

/** One run's share of a log. None of its functions throws, and it needs no closing. */
export interface Info {
  readonly add: (chunk: Buffer) => void
  /** Writes what is waiting, and then a line of our own. Returns whether the file took it. */
  readonly note: (line: string) => boolean
  /** The lines of the first 16 KiB. The last of them may be unfinished, or empty. */
  readonly first: () => string[]
  /** The first 10 and the last 20 lines, for a message. */
  readonly excerpt: () => string[]
}

/** Begins a run in a log file. Without a file, only the excerpt is kept. */
export function open(file: string | undefined): Info {
  const start = Buffer.alloc(FIRST_BYTES)
  const recent = Buffer.alloc(2 * PART)
  let [seen, held, waiting] = [0, 0, 0]
  let timer: NodeJS.Timeout | undefined
  // This puts the run's own start within the part of the file that is always kept.
  if (file) Result.try(() => statSync(file).size > 3 * PART && shorten(file, 0))

  const last = (bytes: number): Buffer => recent.subarray(Math.max(0, held - bytes), held)
  const flush = (): void => {
    clearTimeout(timer)
    timer = undefined
    if (waiting > PART) append(file, `\n${GAP}\n`)
    if (waiting > 0) append(file, last(Math.min(waiting, PART)))
    waiting = 0
  }
  const hold = (chunk: Buffer): void => {
    const kept = chunk.subarray(-PART)
    if (held + kept.length > recent.length) held = last(PART).copy(recent)
    held += kept.copy(recent, held)
    seen += chunk.length
    waiting += chunk.length
  }
  const first = (): string[] => lines(start.subarray(0, seen))
  return {
    first,
    add: (chunk) => {
      if (seen < FIRST_BYTES) chunk.copy(start, seen)
      // The start is written before later output can push it out.
      const room = seen < PART && seen + chunk.length >= PART ? PART - seen : 0
      if (room > 0) {
        hold(chunk.subarray(0, room))
        flush()
      }
      hold(chunk.subarray(room))
      timer ??= setTimeout(flush, FLUSH_MILLIS).unref()
    },
    note: (line) => {
      flush()
      return append(file, `${held > 0 && recent[held - 1] !== 10 ? "\n" : ""}[${new Date().toISOString()}] ${line}\n`)
    },
    excerpt: () => {
      const end = lines(last(PART)).filter(Boolean)
      if (seen <= PART && end.length <= 30) return end
      return [...first().filter(Boolean).slice(0, 10), GAP, ...end.slice(-20)]
    },
  }
}

/** What a dev server's lines begin with. They come among those of other commands. */
export const MARK = "serve | "

export function marked(add: Info["add"]): Info["add"] {
  let begun = false
  return (chunk) => {
    const text = chunk.toString("latin1")
    add(Buffer.from((begun ? "" : MARK) + text.replace(/\n(?!$)/g, `\n${MARK}`), "latin1"))
    begun = !text.endsWith("\n")
  }
}

/** A full disk costs the log, never the command. */
function append(file: string | undefined, data: Buffer | string): boolean {
  if (!file) return false
  return Result.isSuccess(
    Result.try(() => {
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) + Buffer.byteLength(data) > MAX_FILE)
        shorten(file, 4 * PART)
      appendFileSync(file, data, { mode: 0o600 })
    }),
  )
}

/** Keeps the first `bytes` of a file, and its end. */
function shorten(file: string, bytes: number): void {
  const all = readFileSync(file)
  writeFileSync(file, Buffer.concat([all.subarray(0, bytes), Buffer.from(`\n${GAP}\n`), all.subarray(-2 * PART)]))
}

function lines(bytes: Buffer): string[] {
  return bytes
    .toString()
    .split(/\r\n?|\n/)
    .map((line) => stripVTControlCharacters(line.slice(0, LINE_LENGTH)))
}
