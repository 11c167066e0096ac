export * as Processes from "./processes.js"

import { Effect, Result } from "effect"
import { readFileSync, readlinkSync } from "node:fs"
import { Paths } from "../system/paths.js"
import { Runner } from "./runner.js"
import { Windows } from "./windows.js"

export interface Info {
  readonly pid: number
  readonly parent: number
  readonly group: number
  readonly name: string
  readonly cwd: string
  /** Whether it has a controlling terminal. Windows does not tell, so there each may have. */
  readonly terminal: boolean
}

/** The other processes whose working directory is at or under `directory`. */
export function inside(directory: string): Effect.Effect<readonly Info[]> {
  const wanted = (pid: number, cwd: string): boolean => pid !== process.pid && Paths.contains(directory, cwd)
  if (process.platform === "win32")
    return Effect.sync(() =>
      Windows.processes().flatMap((item) => (wanted(item.pid, item.cwd) ? { ...item, group: 0, terminal: true } : [])),
    )
  if (process.platform !== "linux") return fromLsof(wanted)
  return Effect.sync(() =>
    Paths.list("/proc").flatMap((name) => {
      const cwd = /^\d+$/.test(name) ? workingDirectory(Number(name)) : undefined
      const status = cwd !== undefined && wanted(Number(name), cwd) ? stat(Number(name)) : undefined
      return cwd && status ? [{ ...status, cwd }] : []
    }),
  )
}

/** Processes as a message names them. */
export function names(processes: readonly Info[]): string {
  return processes.map((item) => `${item.name} (${item.pid})`).join(", ")
}

/** Where a process is working now, on systems that tell cheaply. */
export function workingDirectory(pid: number): string | undefined {
  return Result.getOrUndefined(Result.try(() => readlinkSync(`/proc/${pid}/cwd`).replace(/ \(deleted\)$/, "")))
}

/** A process's parent, on systems that tell cheaply. */
export function parentOf(pid: number): number | undefined {
  return stat(pid)?.parent
}

/** Whether a process is running. One that has exited and waits to be reaped is not. */
export function alive(pid: number): boolean {
  const probe = Result.try(() => process.kill(pid, 0))
  if (Result.isFailure(probe)) return Object(probe.failure).code === "EPERM"
  return stat(pid)?.state !== "Z"
}

/** Signals a process, or with a negative id its group. One that has already gone is no error. */
export function signal(pid: number, name: NodeJS.Signals): void {
  Result.try(() => process.kill(pid, name))
}

/** Waits until the processes have exited or the time is up, and returns those that are left. */
export const outlast = Effect.fnUntraced(function* (
  pids: readonly number[],
  millis: number,
): Effect.fn.Return<readonly number[]> {
  if (!pids.some(alive)) return []
  yield* Effect.sleep(10).pipe(Effect.repeat({ while: () => pids.some(alive) }), Effect.timeoutOption(millis))
  return pids.filter(alive)
})

/** Asks processes to end and gives them three seconds; `kill` then ends those that have not. Returns those that are left. */
export const stop = Effect.fnUntraced(function* (
  pids: readonly number[],
  options: { readonly kill: boolean },
): Effect.fn.Return<readonly number[]> {
  for (const pid of pids) signal(pid, "SIGTERM")
  const left = yield* outlast(pids, 3000)
  if (!options.kill) return left
  for (const pid of left) signal(pid, "SIGKILL")
  return yield* outlast(left, 2000)
})

function stat(pid: number): (Omit<Info, "cwd"> & { readonly state: string }) | undefined {
  const text = Result.getOrUndefined(Result.try(() => readFileSync(`/proc/${pid}/stat`, "utf8")))
  const [, name, state, parent, group, terminal] = text?.match(/^\d+ \((.*)\) (\S) (\d+) (\d+) \S+ (\S+)/s) ?? []
  return name && state
    ? { pid, name, state, parent: Number(parent), group: Number(group), terminal: terminal !== "0" }
    : undefined
}

const fromLsof = Effect.fnUntraced(function* (
  wanted: (pid: number, cwd: string) => boolean,
): Effect.fn.Return<readonly Info[]> {
  // Both programs exit with 1 when a process ends while they look, so only their output counts.
  // In another locale, `lsof` escapes what is not ASCII.
  const env = { LC_ALL: "en_US.UTF-8" }
  const output = (program: string, args: readonly string[]): Effect.Effect<string> =>
    Effect.map(Runner.run({ program, args, cwd: "/", env, seconds: 10 }), ({ stdout }) => stdout.toString())
  const listed = (yield* output("lsof", ["-w", "-d", "cwd", "-F", "pgRcn"])).split(/^p/m).flatMap((block) => {
    const field = (letter: string): string => block.match(new RegExp(`\n${letter}(.*)`))?.[1] ?? ""
    const found = {
      pid: parseInt(block),
      parent: Number(field("R")),
      group: Number(field("g")),
      name: field("c"),
      cwd: field("n"),
    }
    return found.cwd.startsWith("/") && wanted(found.pid, found.cwd) ? [found] : []
  })
  return yield* Effect.forEach(listed, (found) =>
    Effect.map(output("ps", ["-o", "tty=", "-p", String(found.pid)]), (tty) => ({
      ...found,
      terminal: !tty.includes("?"),
    })),
  )
})
