import { type ChildProcess, spawn } from "node:child_process"
import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { type AddressInfo, createServer } from "node:net"
import { type Connection, type Request, RequestError, type ServerEvent } from "./connection.js"
import { executable, type Major } from "./executable.js"
import { ProjectOn, type ProjectOptions } from "./project.js"
import { Sandbox } from "./sandbox.js"
import { until } from "./wait.js"

export interface ServerOptions {
  /** Which OpenCode to run. The default is 2. */
  readonly host?: Major
  /** The program to start, in place of the installed one. */
  readonly executable?: string
  /** Global configuration. A project's own goes to `project()`. */
  readonly config?: object
  readonly env?: NodeJS.ProcessEnv
  /** A home to share with other servers. Its owner removes it. */
  readonly sandbox?: Sandbox
}

/** A repository on a test server. */
export const Project = ProjectOn<Server>
export type Project = ProjectOn<Server>

/** A real `opencode serve` on loopback, with a home directory of its own. */
export class Server implements Connection {
  readonly host: Major
  readonly sandbox: Sandbox
  readonly password: string = randomUUID()
  /** Every event since the first start. */
  readonly events: ServerEvent[] = []
  /** Everything it has logged since the first start. */
  log = ""
  url = ""
  #child: ChildProcess | undefined
  readonly #options: ServerOptions

  constructor(options: ServerOptions) {
    this.#options = options
    this.host = options.host ?? 2
    this.sandbox = options.sandbox ?? new Sandbox()
  }

  get pid(): number | undefined {
    return this.#child?.pid
  }

  /** Starts the process, or starts it again after `kill`. No project is loaded until a request names one. */
  async start(): Promise<void> {
    const port = await freePort()
    this.url = `http://127.0.0.1:${port}`
    const config = this.#options.config && { OPENCODE_CONFIG_CONTENT: JSON.stringify(this.#options.config) }
    const child = spawn(
      this.#options.executable ?? executable(this.host),
      ["serve", "--hostname", "127.0.0.1", "--port", String(port), "--print-logs"],
      {
        cwd: this.sandbox.env.HOME,
        env: { ...this.sandbox.env, OPENCODE_SERVER_PASSWORD: this.password, ...config, ...this.#options.env },
        stdio: ["ignore", "pipe", "pipe"],
        // A group of its own, so that `kill` ends its git processes with it and nothing else.
        detached: process.platform !== "win32",
      },
    )
    this.#child = child
    const from = this.log.length
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text) => (this.log += text))
    await once(child, "spawn")
    await until(
      () => {
        if (child.exitCode !== null) throw new Error(`opencode serve exited:\n${this.log.slice(from)}`)
        return this.log.includes(this.url, from)
      },
      { what: "opencode serve to listen", seconds: 60 },
    )
    const stream = await this.#fetch("GET", this.host === 2 ? "/api/event" : "/global/event", {})
    const seen = this.events.length
    // The stream breaks when the server ends.
    this.#collect(stream).catch(() => {})
    await until(() => this.events.length > seen, { what: "the event stream" })
  }

  /** Makes a git repository with the plugin configured, and opens it as a project. */
  project(options: ProjectOptions = {}): Promise<Project> {
    return Project.make(this, options)
  }

  /** Sends a request and returns its JSON. An error status throws a `RequestError`. */
  async request<A = unknown>(method: string, route: string, request: Request = {}): Promise<A> {
    const response = await this.#fetch(method, route, request)
    const text = await response.text()
    const body = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text || undefined
    if (!response.ok) throw new RequestError(response.status, body)
    return body
  }

  /** Ends the server and its process group, by default as a crash would. Its files stay. */
  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    const child = this.#child
    if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return
    const exited = once(child, "exit")
    process.kill(process.platform === "win32" ? child.pid : -child.pid, signal)
    const timer = setTimeout(() => child.kill("SIGKILL"), 10_000)
    await exited
    clearTimeout(timer)
  }

  /** Shuts the server down and deletes its home and its projects. */
  async stop(): Promise<void> {
    await this.kill("SIGTERM")
    if (!this.#options.sandbox) this.sandbox.remove()
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop()
  }

  #fetch(method: string, route: string, request: Request): Promise<Response> {
    const url = new URL(route, this.url)
    if (request.directory)
      url.searchParams.set(this.host === 2 ? "location[directory]" : "directory", request.directory)
    return fetch(url, {
      method,
      signal: request.signal,
      headers: { authorization: `Basic ${btoa(`opencode:${this.password}`)}`, "content-type": "application/json" },
      ...(request.body !== undefined && { body: JSON.stringify(request.body) }),
    })
  }

  async #collect(response: Response): Promise<void> {
    let rest = ""
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      const lines = (rest + text).split("\n")
      rest = lines.pop() ?? ""
      for (const line of lines.filter((item) => item.startsWith("data:"))) {
        const sent = JSON.parse(line.slice(5))
        const event = sent.payload ?? sent
        this.events.push({
          type: event.type,
          data: event.data ?? event.properties,
          directory: sent.directory ?? sent.location?.directory,
        })
      }
    }
  }
}

/** Starts a server. Stop it with `stop()`, or declare it with `await using`. */
export async function startServer(options: ServerOptions = {}): Promise<Server> {
  const server = new Server(options)
  await server.start().catch(async (error: unknown) => {
    await server.stop()
    throw error
  })
  return server
}

/** A loopback port that nothing is listening on. */
export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), "close")
  return port
}
