import { spawnSync } from "node:child_process"
import { cpus } from "node:os"
import { type Files, type Project, startServer, write } from "../packages/testkit/index.js"
import { mcp } from "../test/support/mcp.js"
import { resources } from "../test/support/resources.js"
import { firstMessage } from "./first-message.js"
import { heavy } from "./heavy.js"
import { median, rounds, settled, sources, time } from "./measure.js"
import { output } from "./output.js"

// docs/performance.md has the method. Name scenarios to run only those: `npm run bench -- small refresh`.

await using patched = await startServer()
await using stock = await startServer()
const { sandbox } = stock

type Sample = Record<"patched" | "stock" | "git", number>
/** One way to create and remove a worktree: through a server, or with git alone. */
type Way = Pick<Project, "create" | "remove">

async function contenders(files: Files): Promise<{ patched: Project; stock: Project; git: Way }> {
  const all = { ...files, ".gitignore": "node_modules\n" }
  const plain = sandbox.repository(all)
  const git: Way = {
    create: async () => {
      const directory = sandbox.folder("git")
      sandbox.git(plain, "worktree", "add", "--quiet", "--detach", directory)
      return directory
    },
    remove: async (directory) => void sandbox.git(plain, "worktree", "remove", directory),
  }
  return {
    patched: await patched.project({ files: all }),
    stock: await stock.project({ files: all, options: false }),
    git,
  }
}

async function compare(
  work: string,
  target: number,
  files: Files,
  count: number,
  measure: (way: Way) => Promise<number>,
): Promise<void> {
  const ways = await contenders(files)
  const background: number[] = []
  const samples = await rounds(count, {
    patched: () => measure(ways.patched).finally(async () => background.push(await settled(ways.patched))),
    stock: () => measure(ways.stock),
    git: () => measure(ways.git),
  })
  report(
    work,
    target,
    samples,
    work.startsWith("Remove") ? `background deletion ${median(background).toFixed(0)} ms` : "",
  )
}

function report(work: string, target: number, samples: readonly Sample[], note = ""): void {
  const ms = (name: keyof Sample): string => median(samples.map((sample) => sample[name])).toFixed(0)
  const ratio = median(samples.map((sample) => sample.patched / sample.stock))
  const verdict = `${ratio.toFixed(2)} | ${target}${ratio > target ? " (missed)" : ""}`
  console.log(`| ${work} | ${ms("patched")} | ${ms("stock")} | ${ms("git")} | ${verdict} | ${note} |`)
}

const removal = (ignored: Files) => async (way: Way) => {
  const directory = await way.create()
  write(directory, ignored)
  // Nobody removes a worktree whose files have not even reached the disk.
  spawnSync("sync")
  return time(() => way.remove(directory))
}

async function refresh(): Promise<void> {
  const projects = await contenders(sources(5))
  for (const count of [50, 500]) {
    for (const project of [projects.patched, projects.stock])
      while ((await project.rows()).length < count) await project.create()
    const samples = await rounds(15, {
      patched: () => time(() => projects.patched.refresh()),
      stock: () => time(() => projects.stock.refresh()),
      git: () => time(() => projects.stock.git("worktree", "list", "--porcelain")),
    })
    report(`Refresh, ${count} worktrees`, 1.1, samples)
  }
}

async function list(): Promise<void> {
  const project = await patched.project({ files: sources(1000) })
  const directories: string[] = []
  while (directories.length < 100) directories.push(await project.create())
  const status = (): void => directories.forEach((directory) => sandbox.git(directory, "status", "--porcelain"))
  spawnSync("sync")
  // Stock has no such listing, so git stands in both columns.
  const samples = await rounds(15, { patched: () => time(() => project.rpc("list")), git: () => time(status) })
  report(
    "List, 100 worktrees of 1,000 files",
    0.7,
    samples.map((sample) => ({ ...sample, stock: sample.git })),
    "against `git status` in each in turn",
  )
}

async function leaks(): Promise<void> {
  const child = mcp(patched)
  const project = await patched.project({ config: child.config })
  const cycle = async (): Promise<void> => {
    const directory = await project.create("cycle")
    await child.start(directory)
    await project.remove(directory)
    await settled(project)
  }
  await cycle()
  const before = await resources(patched)
  for (let round = 0; round < 100; round++) await cycle()
  console.log(
    `\nBefore 100 cycles: ${JSON.stringify(before)}\nAfter:             ${JSON.stringify(await resources(patched))}`,
  )
}

const scenarios: Record<string, () => Promise<void>> = {
  ignored: () =>
    compare(
      "Remove, 1,000 tracked and 30,000 ignored files",
      0.1,
      sources(1000),
      5,
      removal(sources(30_000, "node_modules")),
    ),
  tracked: () => compare("Remove, 20,000 tracked files", 0.25, sources(20_000), 7, removal({})),
  create: () =>
    compare("Create, 20,000 files", 0.85, sources(20_000), 7, async (way) => {
      spawnSync("sync")
      return time(() => way.create())
    }),
  small: () =>
    compare("Create and remove, 100 files", 1.25, sources(100), 40, (way) =>
      time(async () => way.remove(await way.create())),
    ),
  heavy: () => heavy(patched, stock),
  first: firstMessage,
  refresh,
  list,
  leaks,
  output: async () => console.table(await output()),
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${sandbox.git(sandbox.root, "--version")}\n`)
console.log(
  "| Work | Patched (ms) | Stock (ms) | Git (ms) | Patched / stock | Target | |\n| --- | --- | --- | --- | --- | --- | --- |",
)
const chosen = process.argv.slice(2)
for (const [name, run] of Object.entries(scenarios)) if (chosen.length === 0 || chosen.includes(name)) await run()
