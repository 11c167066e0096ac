export * as Git from "./git.js"

import { Effect } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import { Runner } from "../process/runner.js"

export interface Options {
  readonly input?: string
  readonly env?: Readonly<Record<string, string>>
  /** `latin1` carries file names byte for byte, whatever they are encoded in. */
  readonly encoding?: "utf8" | "latin1"
}

interface Result {
  readonly code: number
  readonly stdout: string
  readonly stderr: string
}

// No local command takes this long, even on the largest repository.
const SECONDS = 3600

/** Runs git and returns its output. Any exit code but 0 fails with git's own words. */
export function run(cwd: string, args: readonly string[], options?: Options): Effect.Effect<string, LifecycleError> {
  return Effect.map(output(cwd, args, options), (result) => result.stdout)
}

/** The same, with git's warnings. */
export function output(cwd: string, args: readonly string[], options?: Options): Effect.Effect<Result, LifecycleError> {
  return Effect.flatMap(exec(cwd, args, options), (result) =>
    result.code === 0 ? Effect.succeed(result) : failed(result),
  )
}

/** Asks git a question that it answers "no" to with exit code 1. Returns the answer without its last newline. */
export function ask(cwd: string, args: readonly string[]): Effect.Effect<string | undefined, LifecycleError> {
  return Effect.flatMap(exec(cwd, args), (result) => {
    if (result.code === 1) return Effect.undefined
    return result.code === 0 ? Effect.succeed(result.stdout.replace(/\n$/, "")) : failed(result)
  })
}

/** Arguments that aim git at a git directory whose checkout may be gone. */
export function at(gitdir: string, args: readonly string[]): string[] {
  return ["--git-dir", gitdir, "--work-tree", gitdir, ...args]
}

/** Splits git's output into its records. */
export function split(output: string, separator: "\0" | "\n" = "\0"): string[] {
  return output.split(separator).filter((record) => record !== "")
}

function failed(result: Result): Effect.Effect<never, LifecycleError> {
  return refuse("git", result.stderr.trim() || `git exited with ${result.code}`)
}

const exec = Effect.fnUntraced(function* (
  cwd: string,
  args: readonly string[],
  options: Options = {},
): Effect.fn.Return<Result, LifecycleError> {
  if (args.some((arg) => arg.includes("\0")))
    return yield* refuse("invalid", "A ref or path may not contain a NUL character")
  const { ending, stdout, stderr } = yield* Runner.run({
    program: "git",
    args,
    cwd,
    // Looking must not take the index lock from the user, and nobody is there to answer a prompt.
    env: { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...options.env },
    stdin: options.input === undefined ? undefined : Buffer.from(options.input, options.encoding),
    seconds: SECONDS,
  })
  if (ending.kind !== "exited") return yield* refuse("git", `In ${cwd}, git ${Runner.describe(ending)}`)
  return { code: ending.code, stdout: stdout.toString(options.encoding), stderr: stderr.toString() }
})

/** The untracked paths that some ignore rules match, in the form of `Bytes`. */
export function excluded(cwd: string, ...rules: string[]): Effect.Effect<string[], LifecycleError> {
  const args = ["ls-files", "-z", "--others", "--ignored", ...rules]
  return Effect.map(run(cwd, args, { encoding: "latin1" }), (listed) => split(listed))
}
