import { execFileSync, spawnSync } from "node:child_process"
import path from "node:path"
import { setTimeout } from "node:timers/promises"
import { lifecycle, type Project, type Server } from "../packages/testkit/index.js"
import { cpu, longestWait, report, rounds, type Servers, settled, sources, time } from "./measure.js"

const BATCH = 5

async function filled(server: Server, count: number, files = 5, options: object | false = {}): Promise<Project> {
  const project = await server.project({ files: sources(files), options })
  for (let made = 0; made < count; made++) await project.create()
  return project
}

/** What one removal costs among many worktrees and among few, and how long a cleanup of the many holds others up. */
export async function scale({ patched: server }: Servers): Promise<void> {
  const [many, few] = [await filled(server, 300), await filled(server, 10)]
  // The system counts CPU time in steps of 10 ms, so several removals are counted together.
  const removal = (project: Project) => async (): Promise<number> => {
    const directories = (await project.rows()).slice(0, BATCH)
    const used = await cpu(server, async () => {
      for (const directory of directories) await project.remove(directory).then(() => settled(project))
    })
    for (let made = 0; made < BATCH; made++) await project.create()
    return used / BATCH
  }
  const samples = await rounds(15, { patched: removal(many), other: removal(few) })
  report("CPU of one removal among 300 worktrees", "one among 10", 1.5, samples)

  spawnSync("sync")
  const cleanup = time(() => many.rpc("cleanup", { keep: 0 }))
  const wait = await longestWait(few, cleanup)
  const left = (await many.rows()).length
  console.log(
    `Cleanup of 300: ${(await cleanup).toFixed(0)} ms, ${left} left, longest wait ${wait.toFixed(0)} ms (100)`,
  )
}

/** A refresh that finds nothing new. */
export async function refresh({ patched, stock }: Servers): Promise<void> {
  for (const count of [50, 500]) {
    const [ours, theirs] = [await filled(patched, count), await filled(stock, count, 5, false)]
    const samples = await rounds(15, {
      patched: () => time(() => ours.refresh()),
      other: () => time(() => theirs.refresh()),
    })
    report(`Refresh, ${count} worktrees`, "stock", 1.1, samples)
  }
}

/** Stock has no listing with state, so this is set against git. */
export async function list({ patched }: Servers): Promise<void> {
  const project = await filled(patched, 100, 1000)
  const directories = await project.rows()
  const status = (): void => directories.forEach((directory) => patched.sandbox.git(directory, "status", "--porcelain"))
  spawnSync("sync")
  const samples = await rounds(15, { patched: () => time(() => project.rpc("list")), other: () => time(status) })
  report("List, 100 worktrees of 1,000 files", "`git status` in each", 0.7, samples)
}

/** The call that gives the dialog its first rows, against reading every row. */
export async function dialog({ patched }: Servers): Promise<void> {
  const project = await filled(patched, 1000)
  const first = (): Promise<unknown> => project.rpc("list", { quick: true })
  const samples = await rounds(5, {
    patched: () => time(first),
    other: () => time(() => project.rpc("list", { work: true })),
  })
  report("The dialog's first rows among 1,000 worktrees", "the full list", 0.1, samples)
}

/** The command with no server, on the Node that `NODE_22` names or else the one on the path. */
export async function command({ patched: { sandbox } }: Servers): Promise<void> {
  const primary = sandbox.repository(sources(100))
  const node = (...args: string[]): string =>
    execFileSync(process.env.NODE_22 ?? "node", args, { cwd: primary, env: sandbox.env, encoding: "utf8" })
  const program = path.join(lifecycle, "bin/opencode-worktree.cjs")
  const directories: string[] = Array.from({ length: 10 }, () => JSON.parse(node(program, "new", "--json")).directory)
  await setTimeout(1100)
  const samples = await rounds(15, {
    patched: () => time(() => node(program, "list")),
    other: () =>
      time(() => [node("-e", "0"), ...directories.map((directory) => sandbox.git(directory, "status", "--porcelain"))]),
  })
  report("`opencode-worktree list` among 10", "`node -e 0` and `git status` in each", 1.5, samples)
}
