import path from "node:path"
import { fileURLToPath } from "node:url"
import type { Events } from "../schema/payload.js"
import type { Connection } from "./connection.js"
import type { Major } from "./executable.js"
import type { Files } from "./sandbox.js"
import { until } from "./wait.js"

/** This package's folder, which OpenCode can load as a plugin. */
export const lifecycle: string = path.resolve(fileURLToPath(import.meta.url), "../../..")

/** A plugin's absolute path or package spec, with its options if it has any. */
export type PluginEntry = string | { readonly package: string; readonly options?: object }

export interface ProjectOptions {
  /** The options of worktree-lifecycle, or false to leave it out. */
  readonly options?: object | false
  /** Plugins to load after it. */
  readonly plugins?: readonly PluginEntry[]
  /** More of the project's `opencode.json`. */
  readonly config?: object
  /** The files of the first commit. */
  readonly files?: Files
}

/** The text of an `opencode.json` for either host. */
export function configuration(host: Major, options: ProjectOptions): string {
  // This package's own suite names a fresh build here, as the checkout's `dist/` may be older than its source.
  const folder = process.env.OPENCODE_TEST_LIFECYCLE || lifecycle
  const own = options.options === false ? [] : [{ package: lifecycle, options: options.options }]
  const entries = [...own, ...(options.plugins ?? [])].map((entry) => {
    const { package: given, options: values = {} } = typeof entry === "string" ? { package: entry } : entry
    const spec = given === lifecycle ? folder : given
    return host === 2 ? { package: spec, options: values } : [spec, values]
  })
  // OpenCode 1 writes this key into a file that lacks it, which would make every checkout dirty.
  const schema = { $schema: "https://opencode.ai/config.json" }
  return JSON.stringify({ ...schema, [host === 2 ? "plugins" : "plugin"]: entries, ...options.config }, undefined, 2)
}

/** A repository on a server. Its methods call the host's own routes, and are the same for both hosts. */
export class ProjectOn<Server extends Connection> {
  constructor(
    readonly server: Server,
    /** The primary checkout. */
    readonly directory: string,
    readonly id: string,
  ) {}

  static make<Server extends Connection>(server: Server, options: ProjectOptions): Promise<ProjectOn<Server>> {
    const files = { "README.md": "# Test\n", "opencode.json": configuration(server.host, options), ...options.files }
    return ProjectOn.open(server, server.sandbox.repository(files))
  }

  /** Opens a repository that exists, and waits for its plugins. */
  static async open<Server extends Connection>(server: Server, directory: string): Promise<ProjectOn<Server>> {
    const id =
      server.host === 2
        ? (await server.request<{ project: { id: string } }>("GET", "/api/location", { directory })).project.id
        : (await server.request<{ id: string }>("GET", "/project/current", { directory })).id
    const project = new ProjectOn(server, directory, id)
    await project.load(directory)
    return project
  }

  /** Runs git in the primary checkout. */
  git(...args: string[]): string {
    return this.server.sandbox.git(this.directory, ...args)
  }

  /** Loads a directory's Location or instance, with its plugins. */
  async load(directory: string): Promise<void> {
    // Few routes wait for plugins, and `/api/agent` does not on 2.1.
    const route = this.server.host === 2 ? "/api/integration" : "/path"
    // OpenCode 2 answers 503 while plugins that have taken five seconds go on loading.
    const loaded = (): Promise<boolean> =>
      this.server.request("GET", route, { directory }).then(
        () => true,
        (error: unknown) => (Object(error).status === 503 ? false : Promise.reject(error)),
      )
    await until(loaded, { what: `the plugins of ${directory}`, seconds: 180 })
  }

  /** Creates a worktree and returns its directory once it is ready. `body` is more of the host's request. */
  async create(name?: string, body: object = {}): Promise<string> {
    const from = this.server.events.length
    const { directory } = await this.#worktree<{ directory: string }>("POST", "", { name, ...body })
    if (this.server.host === 2) return directory
    const outcome = await until(
      () =>
        this.server.events
          .slice(from)
          .find((event) => /^worktree\.(ready|failed)$/.test(event.type) && event.directory === directory),
      { what: `${directory} to be ready` },
    )
    if (outcome.type === "worktree.failed") throw new Error(String(outcome.data.message))
    return directory
  }

  /** Removes a worktree. On OpenCode 1 that is always with force. */
  async remove(directory: string, options: { readonly force?: boolean } = {}): Promise<void> {
    await this.#worktree("DELETE", "", { directory, force: options.force ?? false })
  }

  /** Resets a worktree to the default branch. */
  async reset(directory: string): Promise<void> {
    await (this.server.host === 2 ? this.rpc("reset", { directory }) : this.#worktree("POST", "/reset", { directory }))
  }

  /** Refreshes the inventory. Only OpenCode 2 has this. */
  async refresh(): Promise<void> {
    await this.#worktree("POST", "/refresh", {})
  }

  /** The worktrees in the host's inventory. */
  async rows(): Promise<string[]> {
    if (this.server.host === 1) return this.#worktree("GET", "")
    const rows = await this.server.request<{ directory: string; strategy?: string }[]>(
      "GET",
      `/api/worktree?projectID=${this.id}`,
    )
    return rows.flatMap((row) => (row.strategy ? row.directory : []))
  }

  /** Calls one of the plugin's RPC methods. Only OpenCode 2 has these. */
  async rpc<A = unknown>(method: string, input: object = {}, directory: string = this.directory): Promise<A> {
    return (
      await this.server.request<{ output: A }>("POST", `/api/rpc/worktree/${method}`, { directory, body: { input } })
    ).output
  }

  /** The lifecycle events of one kind that have reached the event stream, for this project or one worktree. */
  events<Name extends keyof Events>(name: Name, directory?: string): Events[Name][] {
    const type = `${this.server.host === 2 ? "rpc." : ""}worktree.${name}`
    return this.server.events
      .filter((event) => event.type === type && event.data.projectID === this.id)
      .map((event) => event.data as Events[Name])
      .filter((payload) => directory === undefined || payload.directory === directory)
  }

  /** Waits for a worktree's event; `count` is which one, if it has several of that kind. */
  event<Name extends keyof Events>(name: Name, directory: string, count = 1): Promise<Events[Name]> {
    return until(() => this.events(name, directory)[count - 1], { what: `worktree.${name} for ${directory}` })
  }

  #worktree<A>(method: string, route: string, body?: object): Promise<A> {
    if (this.server.host === 2)
      return this.server.request(method, `/api/worktree${route}`, { body: { projectID: this.id, ...body } })
    return this.server.request(method, `/experimental/worktree${route}`, { directory: this.directory, body })
  }
}
