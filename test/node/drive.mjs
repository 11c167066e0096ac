// Runs under Node, in a folder where the package is installed. Prints what it saw as JSON.
import { Effect } from "effect"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import path from "node:path"

const name = "opencode-worktree-lifecycle"
const entries = ["", "/effect", "/rpc", "/server"]
const modules = await Promise.all(entries.map((entry) => import(name + entry)))
const exported = Object.fromEntries(entries.map((entry, index) => [`.${entry}`, Object.keys(modules[index])]))

const [primary, parent] = process.argv.slice(2)
const warnings = []
const warn = async ({ body }) => warnings.push(body.message)
// There is no host to patch here, so this shows that all of OpenCode 1's side loads and runs.
const hooks = await modules[3].default.server({
  directory: parent,
  worktree: parent,
  project: { id: "global", worktree: parent },
  client: { app: { log: warn }, tui: { showToast: async () => {} } },
})
await hooks.config()
await hooks.dispose()

const { load } = await import(new URL("load.mjs", import.meta.resolve(name)))
const { Host } = await load("packages/engine/host.ts")
const { Options } = await load("packages/engine/options.ts")
const { Create } = await load("packages/engine/operations/create.ts")
const { Plan } = await load("packages/engine/operations/create/plan.ts")
const { Remove } = await load("packages/engine/operations/remove.ts")
const { Restore } = await load("packages/engine/operations/restore.ts")

const rows = new Map()
const events = []
const host = {
  projectID: "node",
  primary,
  options: Options.Schema.parse({}),
  caller: { hooks: [] },
  inventory: {
    list: Effect.sync(() => [...rows.values()]),
    add: (row) => Effect.sync(() => rows.set(row.directory, row)),
    drop: (directory) => Effect.sync(() => rows.delete(directory)),
  },
  strategies: new Map(),
  sessions: { running: () => Effect.succeed([]), interrupt: () => Effect.void },
  evict: () => Effect.void,
  hooks: () => Effect.succeed([]),
  publish: (event, { branch }) => Effect.sync(() => events.push([event, branch])),
}
const run = (step) => Effect.runPromise(Effect.provideService(step, Host.Service, host))

const plan = await run(Plan.make({ source: primary, parent, name: "one", branch: "feat/one", strategy: "git" }))
const { directory } = await run(Create.run(plan))
const files = ["README.md", ".env", "draft.txt"].map((file) => path.join(directory, file))
for (const file of files) writeFileSync(file, path.basename(file))
const { snapshot } = await run(Remove.run({ directory, force: true }))
const removed = !existsSync(directory)
await run(Restore.run(snapshot))
const restored = files.map((file) => readFileSync(file, "utf8"))
console.log(JSON.stringify({ bun: "Bun" in globalThis, exported, warnings, events, removed, restored }))
