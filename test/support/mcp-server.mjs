// A minimal MCP server. It appends a line to the file it is given when it starts and when it ends.
import { appendFileSync, existsSync } from "node:fs"
import { createInterface } from "node:readline"

const cwd = process.cwd()
const note = (what) =>
  appendFileSync(process.argv[2], `${JSON.stringify({ what, pid: process.pid, cwd, existed: existsSync(cwd) })}\n`)
const results = {
  initialize: (params) => ({
    protocolVersion: params.protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "child", version: "1" },
  }),
  "tools/list": () => ({ tools: [] }),
}

process.on("exit", () => note("exit"))
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => process.exit())
createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", (line) => {
    const { id, method, params } = JSON.parse(line)
    if (id === undefined) return
    const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: method } }
    console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }))
    if (method === "initialize") note("start")
  })
