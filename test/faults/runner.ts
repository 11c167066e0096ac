import path from "node:path"

// Starts the workers of a sweep, and adds up what they report.

/** Which of how many equal parts of the cases to run. */
export type Part = readonly [first: number, last: number, all: number]

export interface Sweep {
  readonly seed: number
  readonly jobs: number
  /** No case starts after this long. */
  readonly seconds?: number | undefined
  readonly part?: Part
  /** `OPERATION/SHAPE/KIND/POINT`. Each part is a regular expression for the whole of it, or is empty or left off. */
  readonly only?: string | undefined
}
export type Job = Sweep & { readonly share: number }

export type Report =
  | { scenarios: number }
  | { operation: string; name: string; kinds: string[]; note?: string }
  | { operation: string; name: string; kind: string; point?: string; struck: boolean; wrong: string[] }

const KINDS = ["none", "fail", "kill", "sigkill", "git", "full"]
const SHOWN = 6

/** Runs a sweep, printing as it goes. Returns how many cases ran, and the text of each failure. */
export async function sweep(input: Sweep, print: (text: string) => void): Promise<{ run: number; failures: string[] }> {
  const counts: Record<string, { run: number; total: number; failed: number }> = {}
  const count = (operation: string, kind: string) =>
    (counts[`${operation} ${kind}`] ??= { run: 0, total: 0, failed: 0 })
  const add = (operation: string, kind: string, field: "run" | "total" | "failed"): void => {
    for (const row of [operation, "all"]) for (const column of [kind, "all"]) count(row, column)[field]++
  }
  const cell = (operation: string, kind: string): string => Object.values(count(operation, kind)).join("/")
  const operations = new Set<string>()
  const failures: string[] = []
  const fail = (text: string): void => (failures.push(text), print(text))
  let [scenarios, studied, missed] = [0, 0, 0]

  function take(report: Report | "done"): void {
    if (report === "done") return
    if ("scenarios" in report) return void (scenarios += report.scenarios)
    operations.add(report.operation)
    if ("kinds" in report) {
      studied++
      for (const kind of report.kinds) add(report.operation, kind, "total")
      return void (report.note && print(`note ${report.name}: ${report.note.slice(0, 300)}`))
    }
    const { operation, kind, name, point, struck, wrong } = report
    add(operation, kind, "run")
    if (!struck) missed++
    if (wrong.length === 0) return
    add(operation, kind, "failed")
    const more = wrong.length > SHOWN ? [`and ${wrong.length - SHOWN} more`] : []
    const title = `FAIL ${name}${point ? ` at ${point}` : ""}`
    fail([title, ...wrong.slice(0, SHOWN), ...more, `npm run test:faults -- --only ${name}`].join("\n    "))
  }

  const began = performance.now()
  const progress = (): string =>
    `${Math.round((performance.now() - began) / 1000)} s: ${cell("all", "all")} cases run/total/failed, in ${studied} of ${scenarios} scenarios`
  const timer = setInterval(() => print(progress()), 30_000)
  const here = (name: string): string => path.join(import.meta.dir, name)
  await Promise.all(
    Array.from({ length: input.jobs }, async (_, share) => {
      const job = JSON.stringify({ ...input, share })
      const command = [process.execPath, "--preload", here("faults.ts"), here("worker.ts"), job]
      const code = await Bun.spawn(command, { ipc: take, stdio: ["ignore", "inherit", "inherit"] }).exited
      if (code !== 0) fail(`FAIL worker ${share} exited with ${code}`)
    }),
  )
  clearInterval(timer)

  const columns = [...KINDS, "all"]
  const rows = [...[...operations].toSorted(), "all"].map((row) => [row, ...columns.map((kind) => cell(row, kind))])
  for (const row of [["", ...columns], ...rows]) print(row.map((text) => text.padEnd(18)).join(""))
  print(`${progress()}. Seed ${input.seed}. In ${missed} the fault's point was not reached.`)
  return { run: count("all", "all").run, failures }
}
