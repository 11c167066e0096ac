export * as Shell from "./shell.js"

import { Effect } from "effect"
import { existsSync } from "node:fs"
import path from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Runner } from "./runner.js"

const TAIL_LINES = 20
const LINE_LENGTH = 1000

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

/** Runs a user's command in a shell and logs its output as it comes. A timeout ends its process group. */
export const run = Effect.fn("Worktree.command")(function* (input: Input): Effect.fn.Return<void, LifecycleError> {
  const fork = Effect.runForkWith(yield* Effect.context())
  const decoder = new TextDecoder()
  const tail: string[] = []
  let rest = ""
  const note = (line: string): void => {
    if (tail.push(line.slice(0, LINE_LENGTH)) > TAIL_LINES) tail.shift()
    fork(Effect.logInfo(`worktree ${input.label}: ${tail.at(-1)}`, { directory: input.cwd }))
  }
  const result = yield* Runner.run({
    ...invocation(input),
    cwd: input.cwd,
    env: input.env,
    seconds: input.seconds ?? Infinity,
    group: true,
    output: (chunk) => {
      const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r\n?|\n/)
      rest = lines.pop()?.slice(0, LINE_LENGTH) ?? ""
      lines.forEach(note)
    },
  })
  if (rest) note(rest)
  if (Runner.code(result) === 0) return
  const why = Runner.describe(result.ending) + (result.ending.kind === "timedOut" ? " (option hookTimeout)" : "")
  return yield* refuse("command", [`The ${input.label} command \`${input.command}\` ${why}`, ...tail].join("\n"))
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

/** People write for the shell that they type in, so bash is taken where there is one. */
function invocation({ command, login }: Input): Pick<Runner.Input, "program" | "args" | "shell"> {
  if (process.platform === "win32") return { program: command, args: [], shell: true }
  const bash = process.env.PATH?.split(path.delimiter).some((folder) => existsSync(path.join(folder, "bash")))
  return { program: bash ? "bash" : "/bin/sh", args: [login ? "-lc" : "-c", command] }
}
