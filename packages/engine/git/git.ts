export * as Git from "./git.js"

import { Effect } from "effect"
import { type LifecycleError, refuse } from "../error.js"
import { Runner } from "../process/runner.js"
import { shared } from "../system/shared.js"

export interface Options {
  readonly input?: string | undefined
  readonly env?: Readonly<Record<string, string>> | undefined
  /** `latin1` carries file names byte for byte, whatever they are encoded in. */
  readonly encoding?: "utf8" | "latin1"
  /** How long it may take. */
  readonly seconds?: number | undefined
  /** For a command that may reach a remote or run the user's hooks and filters: what it starts ends with it. */
  readonly group?: boolean | undefined
}

export interface Result {
  readonly code: number
  readonly stdout: string
  readonly stderr: string
}

/** Git for Windows would pass over a file whose path is longer than 260 characters. */
export const always = ["-c", "core.longpaths=true"]

/** No local command takes this long, even on the largest repository. */
export const SECONDS = 3600
/** The first git that can merge without touching a file. */
const OLDEST = [2, 38] as const

const versions = shared("git-versions/v1", () => new Map<string | undefined, string>())

/** Refuses a git that is too old. Each git is asked once. */
export const supported = Effect.fnUntraced(function* (cwd: string): Effect.fn.Return<void, LifecycleError> {
  const { PATH } = yield* Runner.Environment
  const printed = versions.get(PATH) ?? (yield* run(cwd, ["version"]))
  const [version, major, minor] = printed.match(/(\d+)\.(\d+)\S*/) ?? []
  if (Number(major) < OLDEST[0] || (Number(major) === OLDEST[0] && Number(minor) < OLDEST[1]))
    return yield* refuse(
      "git",
      `Worktree operations need git ${OLDEST.join(".")} or later, and the git here is ${version}. Update git.`,
    )
  versions.set(PATH, printed)
})

/** Runs git and returns its output. Any exit code but 0 fails. */
export function run(cwd: string, args: readonly string[], options?: Options): Effect.Effect<string, LifecycleError> {
  return Effect.flatMap(exec(cwd, args, options), (result) =>
    result.code === 0 ? Effect.succeed(result.stdout) : failed(cwd, args, result),
  )
}

/** Asks git a question that it answers "no" to with exit code 1. Returns the answer without its last newline. */
export function ask(
  cwd: string,
  args: readonly string[],
  options?: Options,
): Effect.Effect<string | undefined, LifecycleError> {
  return Effect.flatMap(exec(cwd, args, options), (result) => {
    if (result.code === 1) return Effect.undefined
    return result.code === 0 ? Effect.succeed(result.stdout.replace(/\n$/, "")) : failed(cwd, args, result)
  })
}

/** Runs git, whatever its exit code. */
export const exec = Effect.fnUntraced(function* (
  cwd: string,
  args: readonly string[],
  options: Options = {},
): Effect.fn.Return<Result, LifecycleError> {
  if (args.some((arg) => arg.includes("\0")))
    return yield* refuse("invalid", "A ref or path may not contain a NUL character")
  const { ending, stdout, stderr } = yield* Runner.run({
    program: "git",
    args: [...always, ...args],
    cwd,
    // Looking must not take the index lock from the user, and nobody is there to answer a prompt.
    env: { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", SSH_ASKPASS_REQUIRE: "never", ...options.env },
    stdin: options.input === undefined ? undefined : Buffer.from(options.input, options.encoding),
    seconds: options.seconds ?? SECONDS,
    group: options.group,
  })
  if (ending.kind !== "exited") return yield* refuse("git", `In ${cwd}, ${command(args)} ${Runner.describe(ending)}.`)
  return { code: ending.code, stdout: stdout.toString(options.encoding), stderr: stderr.toString() }
})

/** The failure of a command: what we ran and where, then git's own words. */
export function failed(
  cwd: string,
  args: readonly string[],
  { code, stderr }: Omit<Result, "stdout">,
): Effect.Effect<never, LifecycleError> {
  const said = stderr.trim().slice(0, 4000) || `it exited with ${code}`
  return refuse("git", `In ${cwd}, ${command(args)} failed. Correct what git reports, and try again: ${said}`)
}

/** Splits git's output into its records. */
export function split(output: string, separator: "\0" | "\n" = "\0"): string[] {
  return output.split(separator).filter((record) => record !== "")
}

/** The settings whose keys match a pattern, in git's order. `from` can name one file, as `--local` does. */
export function settings(
  cwd: string,
  keys: RegExp,
  ...from: string[]
): Effect.Effect<(readonly [key: string, value: string])[], LifecycleError> {
  return Effect.map(ask(cwd, ["config", ...from, "-z", "--get-regexp", keys.source]), (listed) =>
    split(listed ?? "").map((record) => {
      const [, key = record, value = "true"] = record.match(/^(.*?)\n(.*)$/s) ?? []
      return [key, value] as const
    }),
  )
}

/** The untracked paths that some ignore rules match, in the form of `Bytes`. */
export function excluded(cwd: string, ...rules: string[]): Effect.Effect<string[], LifecycleError> {
  const args = ["ls-files", "-z", "--others", "--ignored", ...rules]
  return Effect.map(run(cwd, args, { encoding: "latin1" }), (listed) => split(listed))
}

function command(args: readonly string[]): string {
  const valued = ["-c", "--git-dir", "--work-tree"]
  return `\`git ${args.find((arg, index) => !arg.startsWith("-") && !valued.includes(args[index - 1] ?? ""))}\``
}
