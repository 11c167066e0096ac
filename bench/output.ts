import { startServer } from "../packages/testkit/index.js"
import { longestWait, resident, time } from "./measure.js"

const commands = {
  "20 MB of lines": "yes 'a line of output' | head -c 20000000",
  "1 GB with no newline": "head -c 1000000000 /dev/zero",
}

/** What a loud `setup` costs the server. It reads Linux's /proc. */
export interface Cost {
  readonly output: string
  readonly createMillis: number
  /** The longest that another request waited meanwhile. */
  readonly stallMillis: number
  /** The most that the server's resident memory grew by. The target is 50. */
  readonly addedMB: number
}

/** Measures each kind of output, after a quiet create has warmed the server up. */
export async function output(): Promise<Cost[]> {
  await using server = await startServer()
  const costs: Cost[] = []
  for (const [name, command] of Object.entries(commands)) {
    const project = await server.project({ options: { setup: `[ $OPENCODE_WORKTREE_NAME = quiet ] || ${command}` } })
    await project.create("quiet")
    const before = resident(server.pid)
    let peak = before
    const create = time(() => project.create("loud"))
    const stallMillis = await longestWait(project, create, () => (peak = Math.max(peak, resident(server.pid))))
    costs.push({ output: name, createMillis: await create, stallMillis, addedMB: peak - before })
  }
  return costs
}
