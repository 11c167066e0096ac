import { spawnSync } from "node:child_process"
import path from "node:path"
import { setTimeout } from "node:timers/promises"
import { Paths } from "../packages/engine/system/paths.js"
import { type Files, type Project, type Server, until, write } from "../packages/testkit/index.js"
import { median, report, rounds, type Servers, settled, sources, time } from "./measure.js"

interface Work {
  readonly title: string
  readonly target: number
  readonly files: number
  readonly rounds: number
  readonly options?: object
  /** Milliseconds between two turns, whether or not the background work has ended. */
  readonly pause?: number
  readonly measure: (project: Project) => Promise<number>
}

const sync = (): unknown => spawnSync("sync")

function open(server: Server, files: Files, options: object | false = {}): Promise<Project> {
  return server.project({ files: { ...files, ".gitignore": "node_modules\n.env\n" }, options })
}

/** Does the same work on a patched and a stock server. */
async function compare(servers: Servers, work: Work): Promise<void> {
  const files = sources(work.files)
  const [ours, theirs] = [await open(servers.patched, files, work.options), await open(servers.stock, files, false)]
  const background: number[] = []
  const samples = await rounds(work.rounds, {
    patched: () =>
      work
        .measure(ours)
        .finally(async () => background.push(await (work.pause ? setTimeout(work.pause, 0) : rested(ours)))),
    other: () => work.measure(theirs).finally(() => setTimeout(work.pause ?? 0)),
  })
  report(work.title, "stock", work.target, samples, `${median(background).toFixed(0)} ms more in the background`)
}

/** Waits for deleting to end, and for a new spare if there is to be one. */
function rested(project: Project): Promise<number> {
  const spare = path.join(project.directory, ".git/opencode-worktree/spare")
  const made = (): boolean => !Paths.exists(spare) || Paths.list(spare).includes("ready")
  return time(() => until(made, { seconds: 120 }).then(() => settled(project)))
}

function removal(ignored: number, synced = true): Work["measure"] {
  return async (project) => {
    const directory = await project.create()
    write(directory, sources(ignored, "node_modules"))
    if (synced) sync()
    return time(() => project.remove(directory))
  }
}

function creation(project: Project): Promise<number> {
  sync()
  return time(() => project.create())
}

async function afterChanges(project: Project): Promise<number> {
  const changed = Object.keys(sources(20_000)).filter((_, index) => index % 667 === 0)
  project.server.sandbox.commit(project.directory, Object.fromEntries(changed.map((name) => [name, `${Date.now()}`])))
  return creation(project)
}

const works: Record<string, Work> = {
  spare: {
    title: "Create, 20,000 files, with `spare`, after 30 files changed",
    target: 0.3,
    files: 20_000,
    rounds: 7,
    options: { spare: true },
    measure: afterChanges,
  },
  busy: {
    title: "Create from a spare, 10,000 files, with four seconds between creates",
    target: 0.3,
    files: 10_000,
    rounds: 7,
    options: { spare: true },
    pause: 4000,
    measure: (project) => time(() => project.create()),
  },
  create: { title: "Create, 20,000 files", target: 0.84, files: 20_000, rounds: 7, measure: creation },
  tracked: { title: "Remove, 20,000 tracked files", target: 0.12, files: 20_000, rounds: 7, measure: removal(0) },
  ignored: {
    title: "Remove, 1,000 tracked and 30,000 ignored files",
    target: 0.03,
    files: 1000,
    rounds: 5,
    measure: removal(30_000),
  },
  unsynced: {
    title: "Remove, 1,000 tracked and 10,000 ignored files, not synced",
    target: 0.25,
    files: 1000,
    rounds: 9,
    measure: removal(10_000, false),
  },
  small: {
    title: "Create and remove, 100 files",
    target: 1.25,
    files: 100,
    rounds: 40,
    measure: (project) => time(async () => project.remove(await project.create())),
  },
}

async function include({ patched }: Servers): Promise<void> {
  const packages = Array.from({ length: 15_000 }, (_, index) => [`node_modules/package-${index}/lib/index.js`, ""])
  const contender = async (more: Files): Promise<() => Promise<number>> => {
    const project = await open(patched, { ...sources(100), ...more })
    write(project.directory, { ".env": "", ...Object.fromEntries(packages) })
    return () => creation(project)
  }
  const samples = await rounds(15, {
    patched: await contender({ ".worktreeinclude": ".env\n" }),
    other: await contender({}),
  })
  report("Create with a `.worktreeinclude`, beside 15,000 packages", "without one", 1.5, samples)
}

/** Single creates and removals, by name. */
export const operations: Record<string, (servers: Servers) => Promise<void>> = {
  ...Object.fromEntries(Object.entries(works).map(([name, work]) => [name, (both: Servers) => compare(both, work)])),
  include,
}
