export * as Fifo from "./fifo.js"

import { Result } from "effect"
import { execFileSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import { closeSync, constants, openSync, readSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"

// A child's stream makes a new buffer for each chunk, and a flood piles up some 90 MB of them before they are freed.
// A named pipe can be read into one buffer.

const IDLE_MILLIS = 50
const TURN_MILLIS = 5

/** A pipe that is read until its last writer has closed it. */
export interface Info {
  /** The end to give to a child. The caller closes it. */
  readonly writer: number
  /** Reads what is there now. */
  readonly drain: () => void
}

/** Undefined where none can be made, as on Windows or a full disk. A chunk is valid only during the call of `take`. */
export function open(take: (chunk: Buffer) => void): Info | undefined {
  if (process.platform === "win32") return undefined
  const file = path.join(tmpdir(), `opencode-worktree-${randomUUID()}`)
  const ends: number[] = []
  Result.try(() => {
    execFileSync("mkfifo", ["-m", "600", file], { cwd: "/", stdio: "ignore", timeout: 1000 })
    ends.push(openSync(file, constants.O_RDONLY | constants.O_NONBLOCK))
    ends.push(openSync(file, constants.O_WRONLY))
  })
  Result.try(() => rmSync(file, { force: true }))
  const [reader, writer] = ends
  if (reader === undefined || writer === undefined) return void ends.forEach((end) => closeSync(end))

  const buffer = Buffer.alloc(64 * 1024)
  let timer: NodeJS.Timeout | undefined
  let wait = 1
  let closed = false
  const drain = (): void => {
    clearTimeout(timer)
    wait = Math.min(wait * 2, IDLE_MILLIS)
    const until = performance.now() + TURN_MILLIS
    while (!closed) {
      // The read fails while the pipe is empty, and gives nothing once no writer is left.
      const size = Result.getOrUndefined(Result.try(() => readSync(reader, buffer)))
      closed = size === 0
      if (closed) return closeSync(reader)
      if (size) take(buffer.subarray(0, size))
      if (size) wait = 1
      if (!size || performance.now() > until) return void (timer = setTimeout(drain, wait).unref())
    }
  }
  drain()
  return { writer, drain }
}
