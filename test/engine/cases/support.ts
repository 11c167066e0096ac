import { afterEach, expect } from "bun:test"
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { differences, read, type State } from "../../faults/state.js"
import { engine, type Harness, type Project } from "../../support/engine.js"
import { base } from "../../support/landing.js"

// Checkouts as a person sees them: through their files, git and the public API.

export { base, lines } from "../../support/landing.js"

/** Files by path. Null deletes one. */
export type Changes = Record<string, string | Uint8Array | null>

export const MIB = 2 ** 20

/** A folder of copies that an answer names, and the text of a file in it. */
export const keptAt = (text, folder) => String(text).match(new RegExp(`are in (\\S+/${folder})\\.`))[1]
export const keptIn = (text, folder, name) => readFileSync(`${keptAt(text, folder)}/${name}`, "utf8")

/** The error of a call that has to be refused. */
export async function refusal(call: Promise<unknown>) {
  const { answer, error } = await outcome(call)
  if (!error) throw new Error(`Expected a refusal, not ${JSON.stringify(answer)}`)
  return error
}

/** A call's answer or its refusal. Any other error is thrown. */
export const outcome = (call: Promise<unknown>) =>
  call.then(
    (answer) => ({ answer }),
    (error) => {
      if (!error.reason) throw error
      return { error: { reason: error.reason, message: error.message, files: error.files ?? error.cause?.files } }
    },
  )

/** Whether a call ends within a second. Nothing else tells a call that is waiting from one that has not got far. */
export function endsSoon(call: Promise<unknown>) {
  let ended = false
  Promise.allSettled([call]).then(() => (ended = true))
  return until(() => ended, { seconds: 1 }).catch(() => false)
}

export class Checkout {
  repo: Repo

  constructor(
    readonly t: Harness,
    readonly directory: string,
    repo?: Repo,
  ) {
    this.repo = repo
  }

  at = (name: string) => path.join(this.directory, name)
  has = (name: string) => existsSync(this.at(name))
  read = (name: string) => (this.has(name) ? readFileSync(this.at(name), "utf8") : undefined)
  git = (...args: string[]) => this.t.git(this.directory, ...args)
  head = (ref = "HEAD") => this.git("rev-parse", ref)
  status = () => this.git("status", "--porcelain", "--untracked-files=all")
  /** The paths in a commit. */
  paths = (ref = "HEAD") => this.git("ls-tree", "-r", "--name-only", ref).split("\n")
  /** The paths in a commit that the first one did not have. */
  added = (ref = "HEAD") => this.paths(ref).filter((name) => !(name in base))

  /** The text of each file that is not git's. */
  files() {
    const found = readdirSync(this.directory, { recursive: true, withFileTypes: true })
      .filter((item) => item.isFile())
      .map((item) => path.relative(this.directory, path.join(item.parentPath, item.name)))
    return Object.fromEntries(found.filter((name) => !/^\.git(\/|$)/.test(name)).map((name) => [name, this.read(name)]))
  }

  write(changes: Changes) {
    for (const [name, content] of Object.entries(changes))
      if (content === null) rmSync(this.at(name), { recursive: true, force: true })
      else write(this.directory, { [name]: content })
    return this
  }

  /** Writes files and stages those alone. */
  stage(changes: Changes) {
    this.write(changes).git("add", "--all", "--force", "--", ...Object.keys(changes))
    return this
  }

  commit(changes: Changes, message = `Change ${Object.keys(changes).join(" and ")}`, ...flags: string[]) {
    this.stage(changes).git("commit", "--quiet", "--message", message, ...flags)
    return this
  }

  /** Calls a method on this checkout. */
  call = (method: string, input: object = {}) => this.repo.rpc(method, { directory: this.directory, ...input })
  /** Calls a method that has to be refused with nothing changed. */
  refused = (method: string, input: object = {}) => this.repo.unchanged(() => refusal(this.call(method, input)))
  /** Its row in `list`. */
  row = async () => (await this.repo.rpc("list")).worktrees.find((row) => row.directory === this.directory)
  ready = () => until(async () => (await this.row()).state === "ready", { what: "prepare" })
}

/** A primary checkout with an engine on it. */
export class Repo extends Checkout {
  constructor(
    t: Harness,
    readonly project: Project,
    /** Where its worktrees are made. */
    readonly parent = project.parent,
  ) {
    super(t, project.directory)
    this.repo = this
  }

  rpc = (method: string, input?: object) => this.project.rpc(method, input)
  undo = ({ operation }: { operation: string }) => this.rpc("undo", { id: operation })
  history = async () => (await this.rpc("history")).operations
  snapshots = async () => (await this.rpc("snapshots")).snapshots
  restore = async (id: string) => new Checkout(this.t, (await this.rpc("restore", { id })).directory, this)

  async task(name = "task", input: object = {}) {
    return new Checkout(this.t, await this.project.create(name, { directory: this.parent, ...input }), this)
  }

  hook(name: string, script: string) {
    this.write({ [`.git/hooks/${name}`]: null })
    writeFileSync(this.at(`.git/hooks/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  }

  /** Gives it a bare `origin` that `main` tracks, and returns somebody else's clone of that. */
  remote() {
    const [origin, other] = [this.t.sandbox.folder("origin"), this.t.sandbox.folder("other")]
    this.git("init", "--quiet", "--bare", "--initial-branch=main", origin)
    this.git("remote", "add", "origin", origin)
    this.git("push", "--quiet", "--set-upstream", "origin", "main")
    this.git("remote", "set-head", "origin", "main")
    this.git("clone", "--quiet", origin, other)
    return { origin: new Checkout(this.t, origin), other: new Checkout(this.t, other) }
  }

  /** Every file's bytes, every ref and every index of every checkout. */
  state(): State {
    const under = (name: string, root: string) =>
      Array.from(read(root, { parent: this.parent, skip: "" }), ([key, value]) => [`${name}/${key}`, value])
    return new Map([...under("primary", this.directory), ...under("worktrees", this.parent)])
  }

  /** A line for each difference from an earlier state. */
  since = (state: State) => differences(state, this.state())

  async unchanged<A>(act: () => Promise<A>) {
    const before = this.state()
    const result = await act()
    expect(this.since(before)).toEqual([])
    return result
  }

  /** Makes a call in a process of its own, which leads a process group. `under` is a command to run that with. */
  apart(method: string, input: object, { env = {}, under = [], options = {} } = {}) {
    const place = { primary: this.directory, parent: this.parent, options: { ...defaults, ...options } }
    const job = JSON.stringify({ ...place, method, input })
    const command = [...under, process.execPath, path.join(import.meta.dir, "program.ts"), job]
    const child = Bun.spawn(command, { env: { ...this.t.sandbox.env, ...env }, detached: true, stderr: "inherit" })
    return { child, outcome: () => new Response(child.stdout).json() }
  }
}

const defaults = { branch: "work/{name}" }

/** The harness for a file of tests, each of which makes its own repository. */
export function cases() {
  const t = engine()
  const opened: Project[] = []
  write(t.sandbox.env.HOME, {
    ".gitconfig": '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n',
  })
  afterEach(async () => {
    await Promise.all(opened.splice(0).map((project) => project.close()))
    for (const name of Object.keys(t.env)) delete t.env[name]
  })

  /** Opens a repository that exists. */
  async function open(directory: string, options: object = {}, parent?: string) {
    opened.push(await t.open(directory, { ...defaults, ...options }))
    return new Repo(t, opened.at(-1), parent)
  }

  return {
    t,
    open,
    repository: (options: object = {}, files = {}) => open(t.sandbox.repository({ ...base, ...files }), options),

    /** The same on a disk that is mounted at `disk`, with its worktrees. */
    repositoryOn(disk: string) {
      t.git(disk, "clone", "--quiet", "--no-local", t.sandbox.repository(base), "primary")
      t.git(path.join(disk, "primary"), "remote", "remove", "origin")
      write(disk, { "worktrees/.keep": "" })
      return open(path.join(disk, "primary"), {}, path.join(disk, "worktrees"))
    },

    /** A PATH whose `git` runs `script` and then the real one. */
    pathWithGit(script: string, git = Bun.which("git")) {
      const folder = t.sandbox.folder("bin")
      writeFileSync(path.join(folder, "git"), `#!/bin/sh\n${script}\nexec "${git}" "$@"\n`, { mode: 0o755 })
      return folder + path.delimiter + process.env.PATH
    },

    /** A line of shell that waits until the test lets it go on. */
    barrier() {
      const folder = t.sandbox.folder("barrier")
      return {
        command: `: > ${folder}/reached; while [ -d ${folder} ] && [ ! -e ${folder}/open ]; do sleep 0.02; done`,
        reached: () => until(() => existsSync(`${folder}/reached`), { what: "the command" }),
        open: () => write(folder, { open: "" }),
      }
    },
  }
}
