import { existsSync } from "node:fs"
import { Processes } from "../packages/engine/process/processes.js"
import { startServer, write } from "../packages/testkit/index.js"
import { mcp } from "../test/support/mcp.js"

// Creates, resets and removes a worktree on a real `opencode serve`, in a scratch home that is deleted afterwards.

await using server = await startServer()
const child = mcp(server)
const project = await server.project({ options: { branch: "demo/{name}" }, config: child.config })
const { version } = await project.rpc<{ version: string }>("status")
console.log(`OpenCode ${version} is serving ${project.directory}\n`)

async function show(name: "created" | "reset" | "removed", directory: string): Promise<void> {
  const event = await project.event(name, directory)
  const snapshot = "snapshot" in event ? `  snapshot=${event.snapshot}` : ""
  console.log(`${`worktree.${name}`.padEnd(17)} branch=${event.branch}  slug=${event.slug}${snapshot}`)
}

const directory = await project.create("login")
await show("created", directory)
const pid = await child.start(directory)
console.log(`MCP child ${pid} is running in the worktree`)

write(directory, { "draft.txt": "Uncommitted work, which the reset saves first\n" })
await project.reset(directory)
await show("reset", directory)

await project.remove(directory)
const exit = child.notes("exit", directory)[0]
if (Processes.alive(pid) || !exit?.existed || existsSync(directory)) throw new Error("The child outlived its directory")
console.log(`MCP child ${pid} exited while its directory still existed`)
await show("removed", directory)
