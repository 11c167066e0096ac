export * as Shell from "./shell.js"

import { Effect } from "effect"
import { type ChildProcess, spawn } from "node:child_process"
import { createInterface } from "node:readline"
import { type LifecycleError, refuse } from "./error.js"
import { Git } from "./git.js"
import { Processes } from "./processes.js"

const TAIL_LINES = 20

export interface Input {
  /** What the log and errors call it, such as `setup`. */
  readonly label: string
  readonly command: string
  readonly cwd: string
  /** The only way values reach a command, so that they stay text. */
  readonly env: Readonly<Record<string, string>>
  /** How long it may take. */
  readonly seconds?: number
  /** Use a login bash, as OpenCode does for a project's start command. */
  readonly login?: boolean
}

/** Runs a user's command in the platform's shell and logs its output as it comes. A timeout ends its process group. */
export const run = Effect.fn("Worktree.command")(function* (input: Input): Effect.fn.Return<void, LifecycleError> {
  const fork = Effect.runForkWith(yield* Effect.context())
  const windows = process.platform === "win32"
  const bash = input.login && !windows
  const tail: string[] = []
  const outcome = yield* Effect.callback<string | undefined>((resume) => {
    const child = spawn(bash ? "bash" : input.command, bash ? ["-lc", input.command] : [], {
      cwd: input.cwd,
      env: { ...Git.environment(), ...input.env },
      shell: !bash,
      detached: !windows,
      windowsHide: true,
      stdio: ["ignore", "pipe", "pipe"],
    })
    for (const stream of [child.stdout, child.stderr])
      createInterface({ input: stream }).on("line", (line) => {
        if (tail.push(line.slice(0, 1000)) > TAIL_LINES) tail.shift()
        fork(Effect.logInfo(`worktree ${input.label}: ${line}`, { directory: input.cwd }))
      })
    const end = (code: number | null, signal: string | null): void =>
      resume(Effect.succeed(code === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${code}`))
    child.on("error", (error) => resume(Effect.succeed(`could not start: ${error.message}`)))
    child.on("close", end)
    // A server that it put in the background keeps the pipes open for good.
    child.on("exit", (code, signal) => setTimeout(end, 100, code, signal))
    return Effect.sync(() => killGroup(child))
  }).pipe(
    Effect.timeoutOrElse({
      duration: (input.seconds ?? Infinity) * 1000,
      orElse: () => Effect.succeed(`timed out after ${input.seconds} seconds (option hookTimeout)`),
    }),
  )
  if (outcome) return yield* refuse([`The ${input.label} command \`${input.command}\` ${outcome}`, ...tail].join("\n"))
})

/** Runs a project's start command the way OpenCode does. */
export function start(
  command: string | undefined,
  directory: string,
  source: string,
): Effect.Effect<void, LifecycleError> {
  if (!command?.trim()) return Effect.void
  const env = { OPENCODE_WORKTREE_BASE: source, OPENCODE_WORKTREE_PATH: directory }
  return run({ label: "start", command, cwd: directory, env, login: true })
}

function killGroup(child: ChildProcess): void {
  if (child.pid === undefined) return
  if (process.platform !== "win32") return Processes.signal(-child.pid, "SIGKILL")
  spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true }).on("error", () => child.kill())
}
