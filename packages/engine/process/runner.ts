export * as Runner from "./runner.js"

import { Context, Effect, Exit } from "effect"
import { type ChildProcess, spawn } from "node:child_process"
import { closeSync } from "node:fs"
import { Fifo } from "./fifo.js"
import { Groups } from "./groups.js"

// Every program that the plugin starts goes through here, so none can hang the server or fill its memory.

const MAX_STDOUT = 512 * 1024 * 1024
const MAX_STDERR = 64 * 1024
const QUIET_MILLIS = 50

// A server started from a git hook inherits these, and they would aim every command at that repository.
const redirects = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/

/** The variables that every program starts with. */
export const Environment = Context.Reference<NodeJS.ProcessEnv>("opencode-worktree-lifecycle/Environment", {
  defaultValue: () => process.env,
})

export interface Input {
  readonly program: string
  readonly args: readonly string[]
  readonly cwd: string
  /** Added to those that it starts with. One that is undefined is taken away. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
  readonly stdin?: Buffer | undefined
  /** How long it may take. */
  readonly seconds: number
  /** Has this shell, or the platform's, read `program` as a command line. */
  readonly shell?: string | boolean | undefined
  /** Gives it a process group and no terminal, so that it can ask no question and its children are ended with it. */
  readonly group?: boolean | undefined
  /** With `group`: what it leaves in the background ends at once if it fails, and otherwise with the server. */
  readonly ownsBackground?: boolean | undefined
  /** A `NAME=value` of its environment. Every process that has it ends with the server. */
  readonly marker?: string | undefined
  /** Another, by which it is found if the server ends just as it starts. */
  readonly tag?: string | undefined
  /** Runs before it is killed for a timeout or an interruption, to end it more gently. */
  readonly stop?: ((pid: number) => Effect.Effect<void>) | undefined
  /** Takes both outputs as they come, in place of keeping them. It must copy what it keeps of a chunk. */
  readonly output?: ((chunk: Buffer) => void) | undefined
  /** More standard output than this ends it. */
  readonly maxBytes?: number | undefined
}

/** How a program ended. */
export type Ending =
  | { readonly kind: "exited"; readonly code: number }
  | { readonly kind: "signalled"; readonly signal: string }
  | { readonly kind: "timedOut"; readonly seconds: number }
  | { readonly kind: "overflowed" }
  | { readonly kind: "notStarted"; readonly message: string }

export interface Result {
  readonly ending: Ending
  readonly stdout: Buffer
  /** The start of it, where the cause of a failure usually is. */
  readonly stderr: Buffer
}

/** Runs a program to its end. A timeout or an interruption kills it, and so does the server's end if it has a group. */
export const run = Effect.fnUntraced(function* (input: Input): Effect.fn.Return<Result> {
  const inherited = environment(yield* Environment)
  const stdout = collector(input.maxBytes ?? MAX_STDOUT)
  const stderr = collector(MAX_STDERR)
  const fifo = input.output && Fifo.open(input.output)
  let settle: ((ending?: Ending) => void) | undefined
  const ending = yield* Effect.callback<Ending>((resume) => {
    const end = (ending: Ending): void => resume(Effect.succeed(ending))
    const started = input.group ? Groups.prepare(input.marker, input.tag) : undefined
    // For a `spawn` that throws.
    settle = () => started?.(undefined)
    const child = spawn(input.program, input.args, {
      cwd: input.cwd,
      env: Object.fromEntries(
        Object.entries({ ...inherited, ...input.env }).filter(([, value]) => value !== undefined),
      ),
      shell: input.shell,
      detached: input.group && process.platform !== "win32",
      windowsHide: true,
      stdio: [input.stdin ? "pipe" : "ignore", fifo?.writer ?? "pipe", fifo?.writer ?? "pipe"],
    })
    const watch = started?.(child.pid)
    // Git removes its lock files when it is asked to end.
    const kill = watch?.kill ?? ((): void => void child.kill())
    settle = (ending) => {
      const succeeded = ending?.kind === "exited" && ending.code === 0
      if (input.ownsBackground && succeeded) return watch?.linger()
      if (input.ownsBackground) watch?.kill()
      watch?.release()
    }
    const keep = (chunk: Buffer): void => {
      stdout.add(chunk)
      if (!stdout.full()) return
      kill()
      end({ kind: "overflowed" })
    }
    child.stdout?.on("data", input.output ?? keep)
    child.stderr?.on("data", input.output ?? stderr.add)
    // If it stops reading early, its exit code tells why.
    child.stdin?.on("error", () => {}).end(input.stdin)
    child.on("error", (error) => end({ kind: "notStarted", message: error.message }))
    whenEnded(child, end)
    const gently = Effect.suspend(
      () => (child.pid && child.exitCode === null && input.stop?.(child.pid)) || Effect.void,
    )
    return Effect.andThen(gently, Effect.sync(kill))
  }).pipe(
    Effect.onExit((exit) => Effect.sync(() => settle?.(Exit.isSuccess(exit) ? exit.value : undefined))),
    Effect.ensuring(
      Effect.sync(() => {
        if (fifo) closeSync(fifo.writer)
        fifo?.drain()
      }),
    ),
    Effect.catchDefect((error) => Effect.succeed<Ending>({ kind: "notStarted", message: Object(error).message })),
    Effect.timeoutOrElse({
      duration: input.seconds * 1000,
      orElse: () => Effect.succeed<Ending>({ kind: "timedOut", seconds: input.seconds }),
    }),
  )
  return { ending, stdout: stdout.take(), stderr: stderr.take() }
})

/** The exit code, if the program ended by itself. */
export function code({ ending }: Result): number | undefined {
  return ending.kind === "exited" ? ending.code : undefined
}

/** An ending as the rest of a sentence about the program. */
export function describe(ending: Ending): string {
  if (ending.kind === "exited") return `exited with ${ending.code}`
  if (ending.kind === "signalled") return `was ended by ${ending.signal}`
  if (ending.kind === "timedOut") return `timed out after ${ending.seconds} seconds`
  return ending.kind === "overflowed" ? "printed more than can be kept" : `could not start: ${ending.message}`
}

/** The server's environment, less the variables that point git at a repository. */
export function environment(base: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(base).filter(([name]) => !redirects.test(name)))
}

/**
 * Something that the program put in the background can keep its pipes open for good. All that the program itself
 * wrote is in them by the time it exits, so they are read only until they go quiet, and for a second at most.
 */
function whenEnded(child: ChildProcess, end: (ending: Ending) => void): void {
  const endingOf = (code: number | null, signal: string | null): Ending =>
    code === null ? { kind: "signalled", signal: signal ?? "a signal" } : { kind: "exited", code }
  let quiet = 0
  let timer: NodeJS.Timeout | undefined
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", () => (quiet = 0))
  child.on("exit", (code, signal) => {
    let rounds = 0
    quiet = 0
    // Rounds, not the time, are counted: a server that was busy has not looked at the pipes meanwhile.
    timer = setInterval(() => {
      if (++quiet < 2 && ++rounds < 1000 / QUIET_MILLIS) return
      clearInterval(timer)
      end(endingOf(code, signal))
    }, QUIET_MILLIS)
  })
  child.on("close", (code, signal) => {
    clearInterval(timer)
    end(endingOf(code, signal))
  })
}

function collector(limit: number): { add: (chunk: Buffer) => void; full: () => boolean; take: () => Buffer } {
  let chunks: Buffer[] | undefined = []
  let size = 0
  return {
    add: (chunk) => {
      if (size <= limit) chunks?.push(chunk)
      if (chunks) size += chunk.length
    },
    full: () => chunks !== undefined && size > limit,
    // What a background process prints later is read and dropped, since a closed pipe would end that process.
    take: () => {
      const all = Buffer.concat(chunks ?? []).subarray(0, limit)
      chunks = undefined
      return all
    },
  }
}
