export * as Family from "./family.js"

import { Effect, Result } from "effect"
import { readFileSync } from "node:fs"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"
import { Processes } from "./processes.js"
import { Runner } from "./runner.js"

// Task runners and dev servers start children in groups of their own, so ending a command's group is not enough.

/** The variable by which a command's descendants are known, even after their parent has exited. */
export const TAG = "OPENCODE_WORKTREE_JOB"

/** Asks a command and all that descends from it to end, and kills what has not after three seconds. */
export const end = Effect.fnUntraced(function* (leader: number | undefined, tag: string): Effect.fn.Return<void> {
  // There the runner has the system end the whole tree.
  if (process.platform === "win32") return
  // A second look finds what was started while the first were ending.
  for (let round = 0; round < 2; round++) {
    const pids = yield* process.platform === "linux" ? tagged(leader, tag) : descendants(leader)
    if (pids.length === 0) return
    yield* Processes.stop(pids, { kill: true })
  }
})

function tagged(leader: number | undefined, tag: string): Effect.Effect<number[]> {
  const has = (pid: number): boolean =>
    Result.getOrElse(
      Result.try(() => readFileSync(`/proc/${pid}/environ`, "latin1").includes(`${TAG}=${tag}`)),
      () => false,
    )
  return Effect.promise(async () => {
    const all = Paths.list("/proc").map(Number).filter(Boolean)
    const parents = all.map((pid) => [pid, Processes.parentOf(pid) ?? 0] as const)
    return below([...(leader ? [leader] : []), ...(await Tree.filter(all, has))], parents)
  })
}

function descendants(leader: number | undefined): Effect.Effect<number[]> {
  if (!leader) return Effect.succeed([])
  return Effect.map(
    Runner.run({ program: "ps", args: ["-A", "-o", "pid=,ppid="], cwd: "/", seconds: 10 }),
    ({ stdout }) =>
      below(
        [leader],
        Array.from(
          stdout.toString().matchAll(/(\d+) +(\d+)/g),
          ([, pid, parent]) => [Number(pid), Number(parent)] as const,
        ),
      ),
  )
}

function below(roots: readonly number[], parents: readonly (readonly [pid: number, parent: number])[]): number[] {
  const found = new Set(roots)
  for (const pid of found) for (const [child, parent] of parents) if (parent === pid) found.add(child)
  return Array.from(found).filter(Processes.alive)
}
