import { afterAll, afterEach, beforeAll } from "bun:test"
import { Clock, Context, Effect, Exit, Logger, Scope } from "effect"
import { Standalone } from "../../packages/engine/standalone.js"
import { worktrees } from "../../packages/sdk/index.js"
import { WorktreeRpc } from "../../packages/sdk/rpc.js"
import { type Files, Sandbox, until } from "../../packages/testkit/index.js"
import { movableClock } from "./clock.js"
import { Paths, Runner, unfinished } from "./inside.js"
import { Calls } from "./probe.js"

const hooks = [
  "create.before",
  "create.after",
  "remove.before",
  "remove.evicted",
  "reset.before",
  "reset.after",
  "land.before",
]

export interface ProjectOptions {
  /** The options of the plugin's entry. */
  readonly options?: object
  /** The files of the first commit. */
  readonly files?: Files
}

export function logLine(message: unknown) {
  const parts = [message].flat().map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
  return `${parts.join(" ")}\n`
}

/** Stands in for a host's sessions. Each one that is started runs until it is finished or interrupted. */
class Sessions {
  all = []

  /** Adds an idle session that was used at `updated`, and returns its id. */
  add(directory: string, updated = Date.now()) {
    this.all.push({ id: `ses_${crypto.randomUUID()}`, directory, updated, archived: false, running: false })
    return this.all.at(-1).id
  }

  /** Adds a running session, and returns its id. */
  run(directory: string) {
    this.add(directory)
    return Object.assign(this.all.at(-1), { running: true }).id
  }

  /** Those that are running at or under a directory, or anywhere. */
  running(directory?: string) {
    return this.all.filter((session) => session.running && (!directory || Paths.contains(directory, session.directory)))
  }

  finish(directory?: string) {
    for (const session of this.running(directory)) session.running = false
  }
}

/** What the engines of one test file share: a home directory, a clock, a log, sessions and the probe. */
export class Harness {
  readonly sandbox = new Sandbox()
  readonly clock = movableClock()
  readonly probe = new Calls()
  readonly sessions = new Sessions()
  /** The directories that have a terminal open in them. */
  terminals: string[] = []
  /** Variables for the engine's programs alone, on top of the sandbox's. They count for projects opened afterwards. */
  readonly env: NodeJS.ProcessEnv = {}
  /** All that has been logged, one line for each entry. */
  log = ""
  project: Project
  #projects: Project[] = []

  git = (directory: string, ...args: string[]) => this.sandbox.git(directory, ...args)
  commit = (directory: string, files: Files) => this.sandbox.commit(directory, files)

  /** Makes a repository and opens it. */
  another({ options, files }: ProjectOptions = {}) {
    return this.open(this.sandbox.repository({ "README.md": "# Test\n", ...files }), options)
  }

  /** Opens a repository that exists. */
  async open(directory: string, options: object = {}) {
    const project = new Project(this, directory)
    this.#projects.push(project)
    await project.open(options)
    return project
  }

  /** Opens a project again with other options, as a host does when its configuration has changed. */
  async configure(project: Project, options: object) {
    await project.close()
    await project.open(options)
  }

  /** The services that an engine runs with. */
  context() {
    const logger = Logger.make(({ message }) => void (this.log += logLine(message)))
    return Context.make(Clock.Clock, this.clock.service).pipe(
      Context.add(Runner.Environment, { ...this.sandbox.env, ...this.env }),
      Context.add(Logger.CurrentLoggers, new Set([logger])),
    )
  }

  async stop() {
    await Promise.all(this.#projects.map((project) => project.close()))
    this.sandbox.remove()
  }

  [Symbol.asyncDispose]() {
    return this.stop()
  }
}

/** A repository with an engine on it, in this process. Its methods are those of the testkit's `Project`. */
export class Project {
  /** The engine itself, whose Effects `run` runs. */
  engine
  run
  /** Where its worktrees are made by default. */
  readonly parent: string
  readonly sandbox: Sandbox
  /** The name and payload of each event. */
  readonly published = []
  #t: Harness
  #scope: Scope.Closeable | undefined

  constructor(
    t: Harness,
    /** The primary checkout. */
    readonly directory: string,
  ) {
    this.#t = t
    this.sandbox = t.sandbox
    this.parent = t.sandbox.folder("worktrees")
  }

  async open(options: object) {
    const t = this.#t
    const context = t.context()
    this.run = (effect) => Effect.runPromiseWith(context)(effect)
    this.#scope = Scope.makeUnsafe()
    const opening = Standalone.open({
      primary: this.directory,
      parent: this.parent,
      options,
      host: {
        sessions: {
          running: (directory) => Effect.sync(() => t.sessions.running(directory).map((session) => session.id)),
          interrupt: (directory) => Effect.sync(() => t.sessions.finish(directory)),
        },
        publish: (name, payload) => Effect.sync(() => void this.published.push([name, structuredClone(payload)])),
      },
      activity: {
        now: Effect.sync(() => ({
          sessions: t.sessions.running().map((session) => session.directory),
          terminals: t.terminals,
          starting: [],
        })),
        sessions: Effect.sync(() => t.sessions.all),
        archive: () => Effect.void,
        revive: () => Effect.void,
      },
    })
    this.engine = (await this.run(Scope.provide(opening, this.#scope))).engine

    const tree = worktrees({ directory: this.directory, project: {} }, { id: "probe" })
    const report = (kind) => (input) => t.probe.report({ plugin: "probe", instance: this.directory, kind, input })
    for (const name of hooks) tree.hook(name, report(name))
    for (const name of Object.keys(WorktreeRpc.events)) tree.on(name, report(name))
    await this.run(Scope.addFinalizer(this.#scope, Effect.promise(tree.dispose)))
  }

  close() {
    return this.run(Scope.close(this.#scope, Exit.void))
  }

  /** Runs git in the primary checkout. */
  git(...args: string[]) {
    return this.sandbox.git(this.directory, ...args)
  }

  /** Creates a worktree and returns its directory. As in the host's request, `directory` is the parent. */
  async create(name?: string, { directory, ...more }: { directory?: string; source?: string } = {}) {
    return (await this.rpc("create", { name, parent: directory ?? this.parent, ...more })).directory
  }

  async remove(directory: string, { force = false } = {}) {
    await this.rpc("remove", { directory, force })
  }

  async reset(directory: string) {
    await this.rpc("reset", { directory })
  }

  async refresh() {
    await this.#call("refresh")
  }

  /** The worktrees that `list` has and whose directories are there. */
  async rows() {
    return (await this.rpc("list")).worktrees.map((row) => row.directory).filter((directory) => Paths.exists(directory))
  }

  /** Calls a method, and checks its answer against the RPC definition. */
  async rpc(method: string, input: object = {}) {
    return WorktreeRpc.methods[method].output.parse(await this.#call(method, input))
  }

  /** The events of one kind, for the project or for one worktree. */
  events(name: string, directory?: string) {
    return this.published
      .filter(([kind, payload]) => kind === name && (directory === undefined || payload.directory === directory))
      .map(([, payload]) => WorktreeRpc.events[name].schema.parse(payload))
  }

  /** Waits for a worktree's event; `count` is which one, if it has several of that kind. */
  event(name: string, directory: string, count = 1) {
    return until(() => this.events(name, directory)[count - 1], { what: `${name} for ${directory}` })
  }

  /** Waits until the background work has ended. */
  async settled() {
    await until(() => unfinished(this).length === 0, { what: "the background work" })
  }

  /** Hands a request to the engine. */
  send(method: string, input?: object) {
    return this.run(this.engine[method](input))
  }

  /** A refusal is thrown with `reason`, and with a `forceRequired` that is never undefined, as over RPC. */
  #call(method: string, input?: object) {
    return this.send(method, input).catch((cause) => {
      const { reason, files, forceRequired = false } = cause
      throw Object.assign(new Error(cause.message, { cause }), { reason, files, forceRequired })
    })
  }
}

/** Real git and no server for the tests around this call. `t.project` is made with what `options` returns. */
export function engine(options: (t: Harness) => ProjectOptions = () => ({})) {
  const t = new Harness()
  beforeAll(async () => void (t.project = await t.another(options(t))))
  afterEach(() => {
    t.probe.clear()
    t.sessions.all = []
    t.terminals = []
  })
  afterAll(() => t.stop())
  return t
}
