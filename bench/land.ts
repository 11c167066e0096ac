import { randomBytes } from "node:crypto"
import { existsSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { setTimeout } from "node:timers/promises"
import { type Files, type Project, type Server, until, write } from "../packages/testkit/index.js"
import { cpu, report, resident, rounds, type Servers, settled, sources, time } from "./measure.js"

const BATCH = 5

interface Task {
  readonly project: Project
  readonly directory: string
}

async function task(server: Server, files: Files, plugins: string[] = []): Promise<Task> {
  const project = await server.project({ files, plugins })
  project.git("config", "user.name", "Bench")
  project.git("config", "user.email", "bench@example.com")
  return { project, directory: await project.create("task") }
}

function edit({ directory }: Task): void {
  write(directory, { "src/0/0.ts": randomBytes(8).toString("hex") })
}

function landOne(one: Task): Promise<unknown> {
  edit(one)
  return one.project.rpc("land", { directory: one.directory, message: "Change", remove: false })
}

/** One changed file among many, against the fewest git commands that do the same. */
export async function land({ patched }: Servers): Promise<void> {
  const [ours, theirs] = [await task(patched, sources(10_000)), await task(patched, sources(10_000))]
  const git = (...args: string[]): string => patched.sandbox.git(theirs.directory, ...args)
  const samples = await rounds(15, {
    // Git reads a file again that is from the same second as its index, so each side waits for that to pass.
    patched: () => setTimeout(1100).then(() => time(() => landOne(ours))),
    other: async () => {
      git("reset", "--quiet", "--hard", "main")
      edit(theirs)
      git("commit", "--quiet", "--all", "--message=Change")
      const head = git("rev-parse", "HEAD")
      await setTimeout(1100)
      return time(() => {
        git("status", "--porcelain")
        theirs.project.git("merge", "--quiet", "--squash", head)
        theirs.project.git("commit", "--quiet", "--message=Change")
      })
    },
  })
  report("Land one file among 10,000, keeping the worktree", "`git status`, `merge --squash` and `commit`", 3, samples)
}

/** Whether a long history of operations makes the next one dearer. */
export async function history({ patched }: Servers): Promise<void> {
  const old = await task(patched, sources(100))
  for (let count = 0; count < 300; count++) await landOne(old)
  const batch = (one: Task): Promise<number> =>
    cpu(patched, async () => {
      for (let count = 0; count < BATCH; count++) await landOne(one).then(() => settled(one.project))
    }).then((used) => used / BATCH)
  const samples = await rounds(9, {
    patched: () => batch(old),
    other: async () => batch(await task(patched, sources(100))),
  })
  report("CPU of a land after 300 earlier operations", "the first", 1.1, samples)
}

/** A plugin that has the server collect its garbage, and the way to ask it. */
function collector(server: Server): { readonly plugin: string; readonly collect: () => Promise<void> } {
  const [plugin, done] = [server.sandbox.folder("plugin"), path.join(server.sandbox.folder("collected"), "done")]
  const source = `process.on("SIGUSR2", () => (Bun.gc(true), Bun.gc(true), Bun.write(${JSON.stringify(done)}, "")))
export default { id: "collector", setup() {} }`
  const collect = async (): Promise<void> => {
    rmSync(done, { force: true })
    if (server.pid) process.kill(server.pid, "SIGUSR2")
    await until(() => existsSync(done), { what: "a collection" })
  }
  write(plugin, { "index.ts": source, "package.json": '{ "type": "module", "main": "index.ts" }' })
  return { plugin, collect }
}

/** The server's memory over many operations, and a land's beside large files that it leaves alone. */
export async function memory({ patched }: Servers): Promise<void> {
  const { plugin, collect } = collector(patched)
  const one = await task(patched, sources(100), [plugin])
  const marks: string[] = []
  for (let count = 4; count <= 1000; count += 4) {
    await landOne(one)
    await one.project.rpc("undo")
    await one.project.remove(await one.project.create())
    if (count % 200 !== 0) continue
    const used = resident(patched.pid)
    await collect()
    marks.push(`${resident(patched.pid).toFixed(0)} (${used.toFixed(0)})`)
  }
  console.log(
    `Memory after each 200 of 1,000 operations, once garbage is collected (and before): ${marks.join(", ")} MB`,
  )

  for (const size of [1, 500]) {
    const beside = await task(patched, { ...sources(100), "large.bin": Buffer.alloc(size * 2 ** 20, "large") })
    await landOne(beside)
    // This sets the high-water mark back.
    writeFileSync(path.join("/proc", String(patched.pid), "clear_refs"), "5")
    const before = resident(patched.pid)
    await landOne(beside)
    console.log(
      `A land beside a file of ${size} MB: at most ${(resident(patched.pid, "VmHWM") - before).toFixed(0)} MB more`,
    )
  }
}
