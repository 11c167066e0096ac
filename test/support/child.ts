import { spawn } from "node:child_process"
import { once } from "node:events"
import path from "node:path"
import { createInterface } from "node:readline"
import type { Sandbox } from "../../packages/testkit/index.js"
import { logLine, Project, type ProjectOptions } from "./engine.js"

interface ChildOptions {
  /** A line of shell that the program's name is added to, such as `umask 077; exec`. */
  readonly line?: string
  readonly env?: NodeJS.ProcessEnv
  /** The name of an event whose publishing never ends. */
  readonly hangAt?: string
}

/** Starts engines in a process of their own, for a test that kills or suspends it, or takes rights away from it. */
export function spawnEngine(sandbox: Sandbox, { line = "exec", env, hangAt }: ChildOptions = {}) {
  const program = [process.execPath, path.join(import.meta.dir, "child-engine.ts")]
  const child = spawn("sh", ["-c", `${line} "$@"`, "sh", ...program], {
    cwd: sandbox.env.HOME,
    env: { ...sandbox.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
    // A group of its own, so that `kill` ends its git processes with it and nothing else.
    detached: true,
  })
  const exited = once(child, "exit")
  const projects = new Map<string, Project>()
  const requests = []
  child.on("exit", () => requests.forEach((request) => request.reject(new Error("The engine's process has ended"))))
  createInterface({ input: child.stdout }).on("line", (text) => {
    const { logged, primary, event, id, output, error } = JSON.parse(text)
    if (logged) self.log += logLine(logged)
    else if (event) projects.get(primary).published.push(event)
    else if (error) requests[id].reject(error)
    else requests[id].resolve(output)
  })

  class Remote extends Project {
    override send(method: string, input?: object) {
      const id = requests.push(Promise.withResolvers()) - 1
      child.stdin.write(`${JSON.stringify({ id, primary: this.directory, method, input })}\n`)
      return requests[id].promise
    }
  }

  const self = {
    sandbox,
    pid: child.pid,
    log: "",
    /** Opens a repository that exists. */
    async open(directory: string, options: object = {}) {
      const project = new Remote(self, directory)
      projects.set(directory, project)
      await project.send("open", { parent: project.parent, options, hangAt })
      return project
    },
    /** Makes a repository and opens it. */
    another: ({ options, files }: ProjectOptions = {}) =>
      self.open(sandbox.repository({ "README.md": "# Test\n", ...files }), options),
    /** Ends the process and its group, as a crash would. */
    async kill() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL")
      await exited
    },
    [Symbol.asyncDispose]: () => self.kill(),
  }
  return self
}
