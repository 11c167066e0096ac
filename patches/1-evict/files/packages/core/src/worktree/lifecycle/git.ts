export * as Git from "./git.js"

import { Effect } from "effect"
import { spawn } from "node:child_process"
import { LifecycleError, refuse } from "./error.js"

export interface Options {
  readonly input?: string
  readonly env?: Readonly<Record<string, string>>
  /** `latin1` carries file names byte for byte, whatever they are encoded in. */
  readonly encoding?: "utf8" | "latin1"
}

interface Result {
  readonly code: number | null
  readonly stdout: string
  readonly stderr: string
}

// A server started from a git hook inherits these, and they would aim every command at that repository.
const redirects = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/

/** The server's environment, less the variables that point git at a repository. */
export function environment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !redirects.test(name)))
}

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
  return refuse(result.stderr.trim() || `git ended with status ${result.code}`)
}

function exec(cwd: string, args: readonly string[], options: Options = {}): Effect.Effect<Result, LifecycleError> {
  if (args.some((arg) => arg.includes("\0"))) return refuse("A ref or path may not contain a NUL character")
  return Effect.callback((resume, signal) => {
    const child = spawn("git", args, {
      cwd,
      signal,
      windowsHide: true,
      stdio: [options.input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
      // Looking must not take the index lock from the user, and nobody is there to answer a prompt.
      env: { ...environment(), GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...options.env },
    })
    const stdout: Buffer[] = []
    const stderr: Buffer[] = []
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk))
    child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk))
    // If git stops reading early, its exit code tells why.
    child.stdin?.on("error", () => {}).end(Buffer.from(options.input ?? "", options.encoding))
    child.on("error", (error) => resume(refuse(`Could not run git in ${cwd}: ${error.message}`)))
    child.on("close", (code) =>
      resume(
        Effect.succeed({
          code,
          stdout: Buffer.concat(stdout).toString(options.encoding),
          stderr: Buffer.concat(stderr).toString(),
        }),
      ),
    )
  })
}

/** The untracked paths that some ignore rules match, in the form of `Bytes`. */
export function excluded(cwd: string, ...rules: string[]): Effect.Effect<string[], LifecycleError> {
  const args = ["ls-files", "-z", "--others", "--ignored", ...rules]
  return Effect.map(run(cwd, args, { encoding: "latin1" }), (listed) => split(listed))
}
