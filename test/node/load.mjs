// Runs under Node, in a folder where the package is installed. Prints what it saw as JSON.
const name = "opencode-worktree-lifecycle"
const entries = ["", "/rpc", "/server", "/tui", "/testkit"]
const modules = await Promise.all(entries.map((entry) => import(name + entry)))
const exported = Object.fromEntries(entries.map((entry, index) => [`.${entry}`, Object.keys(modules[index])]))

const directory = process.cwd()
const warnings = []
const warn = async ({ body }) => warnings.push(body.message)
// There is no host to patch here, so this shows that all of OpenCode 1's side loads and runs.
const hooks = await modules[2].default.server({
  directory,
  worktree: directory,
  project: { id: "global", worktree: directory },
  client: { app: { log: warn }, tui: { showToast: async () => {} } },
})
await hooks.config({})
await hooks.dispose()
console.log(JSON.stringify({ bun: "Bun" in globalThis, exported, warnings, lifecycle: modules[4].lifecycle }))
