import { existsSync, readFileSync } from "node:fs"
import path from "node:path"
import { Project, type Server, until } from "../../packages/testkit/index.js"

interface Note {
  what: "start" | "exit"
  pid: number
  cwd: string
  existed: boolean
}

/** A real MCP child process for each Location of a project, and what those children have noted. */
export function mcp(server: Server) {
  const file = path.join(server.sandbox.folder("mcp"), "notes")
  const child = { type: "local", command: [process.execPath, path.join(import.meta.dir, "mcp-server.mjs"), file] }
  const notes = (what: Note["what"], cwd: string): Note[] =>
    (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").filter(Boolean) : [])
      .map((line): Note => JSON.parse(line))
      .filter((note) => note.what === what && note.cwd === cwd)
  return {
    config: { mcp: server.host === 2 ? { servers: { child } } : { child } },
    notes,
    /** Loads a directory and returns the pid of its child. */
    async start(directory: string, on: Server = server): Promise<number> {
      const before = notes("exit", directory).length
      await new Project(on, directory, "").load(directory)
      await on.request("GET", on.host === 2 ? "/api/mcp" : "/mcp", { directory })
      return (await until(() => notes("start", directory)[before], { what: `an MCP child in ${directory}` })).pid
    },
  }
}
