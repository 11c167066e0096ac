// Runs under Node, in a folder where the package is installed. Prints what it saw as JSON.
import { Effect, Exit, Scope } from "effect"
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
const { Standalone } = await load("packages/engine/standalone.ts")

const events = []
const publish = (event, { branch }) => Effect.sync(() => void events.push([event, branch]))
const run = Effect.runPromise
const scope = Scope.makeUnsafe()
const { engine } = await run(Scope.provide(Standalone.open({ primary, parent, host: { publish } }), scope))

const { directory } = await run(engine.create({ name: "one", branch: "feat/one" }))
const files = ["README.md", ".env", "draft.txt"].map((file) => path.join(directory, file))
for (const file of files) writeFileSync(file, path.basename(file))
const { snapshot } = await run(engine.remove({ directory, force: true }))
const removed = !existsSync(directory)
await run(engine.restore({ id: snapshot }))
const restored = files.map((file) => readFileSync(file, "utf8"))
await run(Scope.close(scope, Exit.void))
console.log(JSON.stringify({ bun: "Bun" in globalThis, exported, warnings, events, removed, restored }))
