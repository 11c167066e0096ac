export * as Shell from "./shell.js"

import { Effect } from "effect"
import { randomUUID } from "node:crypto"
import { existsSync } from "node:fs"
import path from "node:path"
import { type LifecycleError, refuse } from "../error.js"
import { Cmd } from "./cmd.js"
import { Family } from "./family.js"
import { Output } from "./output.js"
import { Runner } from "./runner.js"

/** How many of a command's first lines go to the host's log too. */
const ECHO_LINES = 50

export interface Input {
  /** What the log and errors call it, such as `setup`. */
  readonly label: string
  readonly command: string
  readonly cwd: string
  /** The only way values reach a command, so that they stay text. */
  readonly env: Readonly<Record<string, string | undefined>>
  /** The file that gets its output. */
  readonly log: string | undefined
  /** How long it may take. */
  readonly seconds?: number
  /** What may go on running after it has succeeded: by default, what it put in the background. */
  readonly leaves?: "background" | "nothing"
  /** Commands that share this are one job, and ending one ends what the others left running. */
  readonly tag?: string
  /** The option `shell`. */
  readonly shell?: string | undefined
  /** Use a login bash, as OpenCode does for a project's start command. */
  readonly login?: boolean
}

/** Runs a user's command in a shell and logs its output as it comes. A failure or a timeout ends all that it started. */
export const run = Effect.fn("Worktree.command")(function* (input: Input): Effect.fn.Return<void, LifecycleError> {
  const problem = Cmd.used(input.shell) && Cmd.problem(input.command, input.env)
  if (problem)
    return yield* refuse("command", `The ${input.label} command \`${input.command}\` was not run. It ${problem}`)
  const fork = Effect.runForkWith(yield* Effect.context())
  const output = Output.open(input.log)
  const tag = input.tag ?? randomUUID()
  let echoed = 0
  const echo = (lines: readonly string[]): void => {
    for (const line of lines.slice(echoed, ECHO_LINES))
      if (line) fork(Effect.logInfo(`worktree ${input.label}: ${line}`, { directory: input.cwd }))
    echoed = Math.max(echoed, lines.length)
  }
  const timer = setInterval(() => echoed < ECHO_LINES && echo(output.first().slice(0, -1)), 200)
  output.note(`${input.label}: ${input.command}`)
  const result = yield* Runner.run({
    ...invocation(input, { ...(yield* Runner.Environment), ...input.env }.PATH),
    cwd: input.cwd,
    env: { ...input.env, [Family.TAG]: tag },
    seconds: input.seconds ?? Infinity,
    group: true,
    ownsBackground: true,
    tag: `${Family.TAG}=${tag}`,
    marker: input.leaves === "nothing" ? `${Family.TAG}=${tag}` : undefined,
    stop: (pid) => Family.end(pid, tag),
    output: input.label === "serve" ? Output.marked(output.add) : output.add,
  }).pipe(Effect.ensuring(Effect.sync(() => clearInterval(timer))))
  if (input.leaves === "nothing") yield* Effect.uninterruptible(Family.end(undefined, tag))
  echo(output.first())
  const { kind } = result.ending
  const option = kind === "timedOut" ? "hookTimeout" : kind === "notStarted" && input.shell && "shell"
  const why = Runner.describe(result.ending) + (option ? ` (option ${option})` : "")
  const written = output.note(`${input.label} ${why}`)
  if (Runner.code(result) === 0) return
  const what = `The ${input.label} command \`${input.command}\` ${why}${written ? `. Its log is ${input.log}` : ""}`
  return yield* refuse("command", [what, ...output.excerpt()].join("\n"))
})

/** People write for the shell that they type in, so bash is taken where there is one. */
function invocation({ command, login, shell }: Input, PATH = ""): Pick<Runner.Input, "program" | "args" | "shell"> {
  if (Cmd.used(shell)) return { program: command, args: [], shell: shell ?? true }
  const program =
    shell ?? (PATH.split(path.delimiter).some((folder) => existsSync(path.join(folder, "bash"))) ? "bash" : "/bin/sh")
  // Of several lines, only the last would count. The start command runs as OpenCode runs it.
  const strict = !login && command.includes("\n") && /(^|[/\\])(ba|z|da|k)?sh(\.exe)?$/.test(program) ? ["-e"] : []
  return { program, args: [...strict, login ? "-lc" : "-c", command] }
}
