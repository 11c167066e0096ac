import { expect } from "bun:test"
import { chmodSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs"
import path from "node:path"
import { configuration, Project, Sandbox, startServer, until, write } from "../../packages/testkit/index.js"
import { gitPause } from "../support/git-pause.js"
import { session } from "../support/model.js"
import { Probe } from "../support/probe.js"
import { state } from "../support/state.js"
import { branches, submodule } from "../support/suite.js"

/** In every change that was never committed. */
export const PRIVATE = "never committed"
export const options = { branch: "old/{name}" }

/** A repository that a real server of an earlier release has worked on, until it was killed in several operations. */
export class Past {
  readonly sandbox = new Sandbox()
  readonly probe = new Probe()
  readonly parent = this.sandbox.folder("worktrees")
  /** The worktrees by name, each with its `directory` and what else the tests need to know. */
  readonly made: Record<string, Record<string, string>> = {}
  server
  project
  /** What the release answered. */
  listed
  snapshots

  constructor(readonly release) {}

  git = (directory: string, ...args: string[]) => this.sandbox.git(directory, ...args)

  /** All that a user would notice of a worktree and its submodule. A copy beside it cannot have its branch. */
  work(directory: string) {
    const own = state(this.git, directory)
    const status = own.status.replace(/# branch\.head .*/, "")
    return { ...own, status, lib: state(this.git, path.join(directory, "lib")) }
  }

  /** The plugin is configured globally, so that an upgrade changes no file of any checkout. */
  async start(code: string, directory: string, env = {}) {
    const plugins = [{ package: code, options }, this.release.probe(this.probe)]
    const config = JSON.parse(configuration(2, { options: false, plugins }))
    this.server = await startServer({ sandbox: this.sandbox, env, config })
    this.project = await Project.open(this.server, directory)
  }

  /** `last` runs while the release's server still does. */
  async live(last = async () => {}) {
    const pause = gitPause(this.sandbox)
    const files = { "README.md": "# Test\n", "gone.txt": "gone", "hidden.txt": "a\n", "quiet.txt": "a\n" }
    const rules = { ".gitignore": ".env\n", ".gitattributes": "*.txt text\nquiet.txt eol=crlf\n" }
    await this.start(this.release.directory, this.sandbox.repository({ ...files, ...rules }), pause.env)
    for (const setting of ["name", "email"]) this.project.git("config", `user.${setting}`, "test@example.com")
    submodule(this.project)
    await this.#ordinary()
    if (this.release.version !== "0.1.0") await this.#since020()
    this.snapshots = (await this.project.rpc("snapshots")).snapshots
    await last()
    await this.#crash(pause)
  }

  async stop() {
    await Promise.all([this.server?.stop(), this.probe.stop()])
    this.sandbox.remove()
  }

  async #create(name: string) {
    return (this.made[name] = { directory: await this.project.create(name, { directory: this.parent }) })
  }

  /** A worktree with work of each kind. */
  async #used(name: string) {
    const made = await this.#create(name)
    const { directory } = made
    const git = (...args) => this.git(directory, ...args)
    write(directory, { "README.md": `staged, ${PRIVATE}`, "added.txt": `added, ${PRIVATE}` })
    git("add", "README.md", "added.txt")
    git("update-index", "--skip-worktree", "hidden.txt", "quiet.txt")
    write(directory, {
      "README.md": `unstaged, ${PRIVATE}`,
      "hidden.txt": `hidden, ${PRIVATE}`,
      "new/untracked.txt": `${name}\r\n${PRIVATE}\n`,
      ".env": `secret, ${PRIVATE}`,
    })
    rmSync(path.join(directory, "gone.txt"))
    symlinkSync("nowhere", path.join(directory, "link"))
    chmodSync(path.join(directory, "new/untracked.txt"), 0o750)
    chmodSync(path.join(directory, ".env"), 0o640)
    const commit = this.sandbox.commit(path.join(directory, "lib"), { "fix.txt": name })
    return Object.assign(made, { commit, before: this.work(directory) })
  }

  async #remove(made) {
    await this.project.remove(made.directory, { force: true })
    made.snapshot = (await this.project.event("removed", made.directory)).snapshot
  }

  async #ordinary() {
    const { project } = this
    const [pinned, plain] = [await this.#create("pinned"), await this.#create("plain")]
    await project.rpc("pin", { ...pinned, pinned: true })
    const { worktrees } = await project.rpc("list")
    this.listed = [pinned, plain].map(({ directory }) => worktrees.find((item) => item.directory === directory))

    const removed = await this.#used("removed")
    removed.session = await session(project, removed.directory)
    await this.#remove(removed)
    await until(async () => (await this.server.request("GET", `/api/session/${removed.session}`)).data.time.archived)

    const reset = await this.#used("reset")
    reset.snapshot = (await project.rpc("reset", { directory: reset.directory })).snapshot

    // It has a commit that it has left behind, a commit of its own, and a conflict.
    const merging = await this.#create("merging")
    const git = (...args) => this.git(merging.directory, ...args)
    merging.left = this.sandbox.commit(merging.directory, { "left.txt": "left" })
    git("reset", "--hard", "HEAD^")
    const theirs = this.sandbox.commit(merging.directory, { "README.md": "theirs" })
    git("reset", "--hard", "HEAD^")
    this.sandbox.commit(merging.directory, { "README.md": "ours" })
    expect(() => git("merge", theirs)).toThrow()
    merging.before = this.work(merging.directory)
    await this.#remove(merging)

    for (const name of ["committed", "restored"]) {
      const made = await this.#create(name)
      this.sandbox.commit(made.directory, { [`${name}.txt`]: "committed" })
      write(made.directory, { [`${name}-draft.txt`]: "draft" })
      await this.#remove(made)
    }
    await project.rpc("restore", { id: this.made.restored.snapshot })
  }

  async #since020() {
    const { project } = this
    const landed = await this.#create("landed")
    this.sandbox.commit(landed.directory, { "landed.txt": "first\n" })
    write(landed.directory, { "landed-draft.txt": "first\n" })
    await project.rpc("land", { ...landed, remove: false })

    for (const made of [await this.#used("pruned"), await this.#create("pruned-clean")]) {
      made.moved = path.join(this.sandbox.folder("elsewhere"), "moved")
      made.before = this.work(made.directory)
      renameSync(made.directory, made.moved)
      await project.refresh()
      await project.event("removed", made.directory)
    }
  }

  /** Several operations hang at once, so that one kill cuts them all. */
  async #crash(pause) {
    const { project } = this
    const first = this.release.version === "0.1.0"
    const [reset, remove] = [await this.#used("cut-reset"), await this.#used("cut-remove")]
    const early = await this.#used("cut-early")
    const cuts = [
      [first ? "clean?-ffdx" : "reset?--mixed", () => project.reset(reset.directory)],
      [first ? "commit-tree" : "verify-pack", () => project.remove(early.directory, { force: true })],
      ["branch?--delete", () => project.remove(remove.directory, { force: true })],
    ]
    if (!first) {
      const [update, sorting] = [await this.#create("cut-update"), await this.#used("cut-sorting")]
      write(update.directory, { "README.md": `# Test\n${PRIVATE}\n` })
      this.sandbox.commit(project.directory, { "newer.txt": "newer" })
      cuts.unshift(
        ["read-tree?-m?-i", () => project.rpc("update", update)],
        ["verify-pack", () => project.reset(sorting.directory)],
      )
    }
    const setup = this.probe.hold("create.after")
    const hanging = [this.#create("cut-create").catch(() => {})]
    this.made["cut-create"] = { directory: (await setup.reached).directory }
    for (const [pattern, operation] of cuts) {
      pause.at("before", pattern)
      hanging.push(operation().catch(() => {}))
      await pause.reached()
      pause.clear()
    }
    await this.server.kill()
    await Promise.all(hanging)
    this.probe.clear()
    expect([remove, early].map(({ directory }) => existsSync(directory))).toEqual([false, first])
    expect(branches(project)).toContain("old/cut-remove")
    write(this.made["cut-create"].directory, { "since.txt": "since" })
  }

  /** What `push --mirror` publishes that was never committed. */
  published(): string[] {
    const mirror = this.sandbox.folder("mirror")
    this.git(mirror, "init", "--quiet", "--bare")
    this.project.git("push", "--quiet", "--mirror", mirror)
    const all = this.git(mirror, "cat-file", "--batch-all-objects", "--batch")
    rmSync(mirror, { recursive: true })
    return all.split("\n").filter((line) => line.includes(PRIVATE))
  }

  /** Has git delete every object that nothing of its own leads to. */
  collect() {
    this.project.git("reflog", "expire", "--expire-unreachable=now", "refs/heads/main")
    this.project.git("gc", "--quiet", "--prune=now")
  }
}
