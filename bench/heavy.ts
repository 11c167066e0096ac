import { spawnSync } from "node:child_process"
import { randomBytes } from "node:crypto"
import { appendFileSync } from "node:fs"
import path from "node:path"
import { type Project, write } from "../packages/testkit/index.js"
import { longestWait, report, rounds, type Servers, settled, sources, time } from "./measure.js"

const works: Record<string, (directory: string) => void> = {
  "a 2 GB untracked file": (directory) => {
    const block = randomBytes(2 ** 24)
    for (let count = 0; count < 128; count++) appendFileSync(path.join(directory, "dump.bin"), block)
  },
  "100,000 untracked files": (directory) => write(directory, sources(100_000, "generated")),
}

/** Forced removals of worktrees with much in them, and how long another request waits until the background work ends. */
export async function heavy({ patched, stock }: Servers): Promise<void> {
  const files = sources(100)
  const [ours, theirs] = [await patched.project({ files }), await stock.project({ files, options: false })]
  for (const [work, fill] of Object.entries(works)) {
    const waits: number[] = []
    const removal = async (project: Project): Promise<number> => {
      const directory = await project.create()
      fill(directory)
      spawnSync("sync")
      const answered = time(() => project.remove(directory, { force: true }))
      const wait = await longestWait(
        project,
        answered.then(() => settled(project)),
      )
      if (project === ours) {
        waits.push(wait)
        await ours.rpc("discard", { id: (await ours.event("removed", directory)).snapshot })
      }
      return answered
    }
    const samples = await rounds(3, { patched: () => removal(ours), other: () => removal(theirs) })
    const wait = `longest wait of another request ${Math.max(...waits).toFixed(0)} ms (target 250)`
    report(`Force-remove, ${work}`, "stock", 1, samples, wait)
  }
}
