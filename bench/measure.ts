import { readFileSync } from "node:fs"
import path from "node:path"
import { setTimeout } from "node:timers/promises"
import { Paths } from "../packages/engine/system/paths.js"
import { type Project, type Server, until } from "../packages/testkit/index.js"

/** A server with the plugin, and one without. */
export type Servers = Record<"patched" | "stock", Server>

/** Prints a line of the table. */
export function report(
  work: string,
  against: string,
  target: number,
  samples: readonly Record<"patched" | "other", number>[],
  note = "",
): void {
  const ms = (name: "patched" | "other"): string => median(samples.map((sample) => sample[name])).toFixed(0)
  const ratio = median(samples.map((sample) => sample.patched / sample.other)).toFixed(2)
  const verdict = `${ratio} | ${target}${Number(ratio) > target ? " (missed)" : ""}`
  console.log(`| ${work} | ${ms("patched")} | ${against} | ${ms("other")} | ${verdict} | ${note} |`)
}

/** Milliseconds of CPU time that a server and its children use during `run`. It reads Linux's /proc. */
export async function cpu(server: Server, run: () => Promise<unknown>): Promise<number> {
  const ticks = (): string[] => readFileSync(`/proc/${server.pid}/stat`, "utf8").split(" ").slice(13, 17)
  const used = (): number => ticks().reduce((sum, count) => sum + 10 * Number(count), 0)
  const before = used()
  await run()
  return used() - before
}

/** A process's resident memory in MB, now or at its most. It reads Linux's /proc. */
export function resident(pid: number | undefined, field: "VmRSS" | "VmHWM" = "VmRSS"): number {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`${field}:\\s+(\\d+)`))?.[1]) / 1024
}

/** The middle value. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right)
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2
}

/** Milliseconds that `run` takes. */
export async function time(run: () => unknown): Promise<number> {
  const start = performance.now()
  await run()
  return performance.now() - start
}

/** Runs the contenders in turn, after one round of warm-up. The order alternates, so that neither always follows the other. */
export async function rounds<Name extends string>(
  count: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>[]> {
  const names = Object.keys(contenders) as Name[]
  const results: Record<Name, number>[] = []
  for (let round = 0; round <= count; round++) {
    const result = {} as Record<Name, number>
    for (const name of round % 2 ? names : names.toReversed()) result[name] = await contenders[name]()
    if (round > 0) results.push(result)
  }
  return results
}

/** Source files of about 2 KB, a hundred to a folder. */
export function sources(count: number, root = "src"): Record<string, string> {
  const file = (index: number): [string, string] => [
    `${root}/${Math.floor(index / 100)}/${index}.ts`,
    `export const value${index} = ${index}\n`.repeat(70),
  ]
  return Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)))
}

/** Waits for the background work of a removal, so that it is not charged to whoever runs next. Returns how long that took. */
export function settled(project: Project): Promise<number> {
  const state = path.join(project.directory, ".git/opencode-worktree")
  const sweeping = (id: string): boolean => Paths.exists(path.join(state, "operations", id, "sweep.json"))
  // An id begins with its time, and only the latest can be unfinished.
  const busy = (): boolean =>
    Paths.list(path.join(state, "operations")).toSorted().slice(-50).some(sweeping) ||
    Paths.list(path.join(state, "trash")).length > 0
  return time(() => until(() => !busy(), { seconds: 120 }))
}

/** The longest that a small request waits while some work goes on. `each` runs after every request. */
export async function longestWait(project: Project, work: Promise<unknown>, each = (): void => {}): Promise<number> {
  const state = { done: false }
  const ended = work.finally(() => (state.done = true))
  let longest = 0
  while (!state.done) {
    longest = Math.max(longest, await time(() => project.rows()))
    each()
    await setTimeout(10)
  }
  await ended
  return longest
}
