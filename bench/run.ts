import { cpus } from "node:os"
import { startServer } from "../packages/testkit/index.js"
import { firstMessage } from "./first-message.js"
import { heavy } from "./heavy.js"
import { history, land, memory } from "./land.js"
import { leaks } from "./leaks.js"
import { loading } from "./loading.js"
import type { Servers } from "./measure.js"
import { operations } from "./operations.js"
import { output } from "./output.js"
import { command, dialog, list, refresh, scale } from "./scale.js"

// docs/performance.md has the method. Name scenarios to run only those: `npm run bench -- small refresh`.

const scenarios: Record<string, (servers: Servers) => Promise<void>> = {
  ...operations,
  land,
  history,
  scale,
  dialog,
  command,
  loading,
  refresh,
  list,
  first: firstMessage,
  heavy,
  leaks,
  memory,
  output: async () => console.table(await output()),
}
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(scenarios)

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${await Bun.$`git --version`.text()}`)
console.log("| Work | Patched (ms) | Against | (ms) | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- | --- |")
for (const name of chosen) {
  const run = scenarios[name]
  if (!run) throw new Error(`There is no scenario ${name}. Choose from ${Object.keys(scenarios).join(", ")}.`)
  await using patched = await startServer()
  await using stock = await startServer()
  await run({ patched, stock })
}
