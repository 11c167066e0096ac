import { randomInt } from "node:crypto"
import path from "node:path"

// Runs the random test with fresh seeds: `npm run test:random -- 1000` for that many sequences. Each batch has a process
// and a repository of its own, so that snapshots do not pile up.

const BATCH = 20
const wanted = Number(process.argv[2] ?? 100)
if (!Number.isInteger(wanted) || wanted < 1) throw new Error(`Expected a number of sequences, not ${process.argv[2]}`)

let [started, passed] = [0, 0]
async function work(): Promise<void> {
  while (started < wanted && !process.exitCode) {
    const [seed, runs] = [randomInt(2 ** 31), Math.min(BATCH, wanted - started)]
    started += runs
    const child = Bun.spawn(
      [process.execPath, path.join(import.meta.dir, "test.ts"), "test/engine/safety/random.test.ts"],
      {
        env: { ...process.env, SEED: String(seed), RUNS: String(runs) },
        stderr: "pipe",
      },
    )
    const [code, report] = await Promise.all([child.exited, new Response(child.stderr).text()])
    if (code === 0) console.log(`Seed ${seed}: ${(passed += runs)} of ${wanted} sequences have passed`)
    else {
      console.error(`${report}\nTo repeat it: SEED=${seed} RUNS=${runs} npm test -- test/engine/safety/random.test.ts`)
      process.exitCode = 1
    }
  }
}
await Promise.all([work(), work()])
