import { afterAll, afterEach, beforeAll, expect } from "bun:test"
import { existsSync, readdirSync, readFileSync } from "node:fs"
import path from "node:path"
import type { Reason } from "../../packages/schema/reason.js"
import {
  lifecycle,
  configuration,
  type Major,
  type Project,
  type ProjectOptions,
  type Server,
  startServer,
  write,
} from "../../packages/testkit/index.js"
import { Processes } from "./inside.js"
import { Model } from "./model.js"
import { Probe } from "./probe.js"

/** Both, unless `npm run test:hosts` is trying a version of one. */
export const hosts: Major[] = process.env.OPENCODE_TEST_HOST ? [Number(process.env.OPENCODE_TEST_HOST)] : [2, 1]
export const alive = Processes.alive

// OpenCode 2 sets up each of its own plugins for every Location. The stand-in model needs only the dynamic provider.
const unused = ["-opencode.provider.*", "opencode.provider.dynamic", "-opencode.websearch.*", "-opencode.browser"]

/** One real server for the tests around this call, and one project on it that has the probe plugin. */
export function suite(host: Major, options: (t) => ProjectOptions = () => ({})) {
  const t = {
    server: undefined as Server,
    project: undefined as Project,
    probe: undefined as Probe,
    model: undefined as Model,
    git: (directory: string, ...args: string[]) => t.server.sandbox.git(directory, ...args),
    commit: (directory: string, files) => t.server.sandbox.commit(directory, files),
    /** Another project on the same server, with the probe plugin. */
    another: (more: ProjectOptions = {}) => t.server.project({ plugins: [t.probe.plugin(t.server.sandbox)], ...more }),
    /** Changes a 2.x project's options, and waits for its plugins to load again. */
    async configure(project: Project, values: object) {
      const plugins = [t.probe.plugin(t.server.sandbox, "reloaded")]
      t.probe.clear()
      write(project.directory, { "opencode.json": configuration(host, { options: values, plugins }) })
      await t.probe.next("cleanup", project.directory)
      await project.load(project.directory)
    },
  }
  beforeAll(async () => {
    t.probe = new Probe()
    t.model = new Model()
    t.server = await startServer({ host, config: { ...t.model.config(host), ...(host === 2 && { plugins: unused }) } })
    t.project = await t.another(options(t))
  })
  afterEach(() => {
    t.probe.clear()
    t.model.finish()
  })
  afterAll(async () => {
    await t.server.stop()
    await Promise.all([t.probe.stop(), t.model.stop()])
  })
  return t
}

/** Makes git take the primary checkout's files for those of every worktree. */
export function misdirect(project) {
  project.git("config", "core.worktree", project.directory)
  project.git("config", "extensions.worktreeConfig", "true")
}

/** The error of a call that must fail. */
export function failure(call: Promise<unknown>) {
  return call.then(
    (value) => Promise.reject(new Error(`Expected a failure, but got ${JSON.stringify(value)}`)),
    (error) => error,
  )
}

/** Checks that the engine refuses a call for a reason, and returns what it said. */
export async function refusal(call: Promise<unknown>, expected: Reason) {
  const error = await failure(call)
  expect(error.reason, error.message).toBe(expected)
  return error.message
}

export const read = (...parts: string[]) => readFileSync(path.join(...parts), "utf8")

export const list = (directory: string) => (existsSync(directory) ? readdirSync(directory) : [])

/** The directories that git has entries for. */
export const entries = (project: Project) =>
  Array.from(
    project.git("worktree", "list", "--porcelain", "-z").matchAll(/(?:^|\0)worktree ([^\0]*)/g),
    (match) => match[1],
  ).slice(1)

export const branches = (project: Project) =>
  project.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split("\n")

/** The directories of a 2.x server's Locations. */
export const locations = async (server: Server) =>
  (await server.request("GET", "/api/debug/location")).map((ref) => ref.directory)

/** Starts a PTY in a Location, and returns its pid. */
export async function pty(server: Server, directory: string, script = "exec sleep 600", cwd = directory) {
  const body = { command: "sh", args: ["-c", script], cwd }
  const made = await server.request("POST", server.host === 2 ? "/api/pty" : "/pty", { directory, body })
  return (made.data ?? made).pid
}

export function startCommand(project: Project, start: string) {
  const route = `${project.server.host === 2 ? "/api" : ""}/project/${project.id}`
  return project.server.request("PATCH", route, { directory: project.directory, body: { commands: { start } } })
}

/** Adds a submodule to the primary checkout, and returns the repository that it came from. */
export function submodule(project: Project, name = "lib", files = { "lib.txt": "lib\n", ".gitignore": ".env\n" }) {
  const origin = (project.sandbox ?? project.server.sandbox).repository(files)
  project.git("submodule", "--quiet", "add", origin, name)
  project.git("commit", "--quiet", "-m", "Add a submodule")
  return origin
}

/** The `reason` of a call that must be refused, by the engine or over RPC. */
export const reason = (call: Promise<unknown>) => failure(call).then((error) => error.reason ?? error.body.data.reason)

/** The fresh build that `npm test` has made, for a configuration that a test writes itself. */
export const built = process.env.OPENCODE_TEST_LIFECYCLE || lifecycle
