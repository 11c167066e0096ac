import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test"
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs"
import path from "node:path"
import { build, folders } from "../../patches/series.js"
import { type Project, type Server, startServer, until, write } from "../../packages/testkit/index.js"
import { mcp } from "../support/mcp.js"
import { Model, prompt, session } from "../support/model.js"
import { alive, failure, locations, pty, read, submodule } from "../support/suite.js"
import { skeleton } from "./skeleton.js"

// The series' own files and wiring, inside a real server that does not have this project's plugin.

const model = new Model()
let server: Server
let project: Project
let children: ReturnType<typeof mcp>

const git = (directory, ...args) => server.sandbox.git(directory, ...args)
const call = async (method, input = {}) =>
  (await server.request("POST", `/api/rpc/series/${method}`, { directory: project.directory, body: { input } })).output
const notes = async (directory) => (await call("notes")).filter((note) => note.directory === directory)
const kinds = async (directory) => (await notes(directory)).map((note) => note.kind)
const active = async () => Object.keys((await server.request("GET", "/api/session/active")).data)
const defaults = { speed: 1, reactions: {}, folders: false, caller: "" }

/** An import of something that the series does not add. */
const upstream = /from "(\.\.\/(?!location-gate)|@opencode\/|\.\/(session|persistent)).*"/g

async function plugin() {
  const commits = await build((file) => skeleton[file], folders.length)
  const folder = server.sandbox.folder("series")
  for (const [file, text] of commits.flatMap((commit) => Array.from(commit.files))) {
    const name = file.match(/^packages\/core\/src\/(worktree.*|location-gate.*)/)?.[1]
    const host = name?.includes("/") ? "../host.js" : "./host.js"
    if (name) write(folder, { [name]: text.replaceAll(upstream, `from "${host}"`) })
  }
  write(folder, {
    "index.ts": read(import.meta.dir, "plugin.ts"),
    "host.ts": read(import.meta.dir, "host.ts"),
    "package.json": '{ "type": "module", "main": "index.ts" }',
  })
  return folder
}

/** A worktree whose Location is loaded, with an MCP child. */
async function running(name) {
  const directory = await project.create(name)
  return { directory, pid: await children.start(directory) }
}

async function expectUntouched({ directory, pid }) {
  expect(await locations(server)).toContain(directory)
  expect(await project.rows()).toContain(directory)
  expect([alive(pid), existsSync(directory)]).toEqual([true, true])
}

async function expectEvicted({ directory, pid }) {
  await until(() => !alive(pid), { what: "the MCP child to end" })
  await until(async () => !(await locations(server)).includes(directory), { what: "the Location to go" })
}

beforeAll(async () => {
  const plugins = ["-opencode.provider.*", "opencode.provider.dynamic", "-opencode.websearch.*", "-opencode.browser"]
  server = await startServer({ config: { ...model.config(2), plugins } })
  children = mcp(server)
  const files = { ".gitignore": ".env\nvendor/\n", "src/main.ts": "" }
  project = await server.project({ options: false, plugins: [await plugin()], config: children.config, files })
  await call("set", defaults)
})
afterEach(async () => {
  model.finish()
  await call("set", defaults)
})
afterAll(() => Promise.all([server.stop(), model.stop()]))

describe("1: eviction", () => {
  test("children end while the directory exists, under any spelling, and a sibling's lives on", async () => {
    const [task, sibling] = [await running("task"), await running("task")]
    const link = path.join(server.sandbox.folder("link"), "task")
    symlinkSync(task.directory, link)
    await project.load(path.join(link, "src"))
    await project.remove(task.directory)
    expect(children.notes("exit", task.directory)).toMatchObject([{ pid: task.pid, existed: true }])
    expect(await locations(server)).not.toContain(path.join(link, "src"))
    await expectUntouched(sibling)
  })

  test("a running session needs force, which interrupts it", async () => {
    const busy = await running("busy")
    const id = await model.run(project, busy.directory)
    expect((await failure(project.remove(busy.directory))).forceRequired).toBe(true)
    await expectUntouched(busy)
    expect(await kinds(busy.directory)).not.toContain("remove.before")
    await project.remove(busy.directory, { force: true })
    expect(children.notes("exit", busy.directory)).toMatchObject([{ existed: true }])
    expect(await active()).not.toContain(id)
  })

  test("terminals end, persistent ones too, and one elsewhere or in a moved worktree lives on", async () => {
    const [directory, moving] = [await project.create("terminals"), await project.create("moving")]
    const id = await session(project, project.directory)
    const persistent = async (cwd) => {
      const body = { command: "sleep", args: ["600"], cwd, title: "sleep", env: {} }
      return (await server.request("POST", `/api/experimental/session/${id}/terminal`, { body })).data.pid
    }
    try {
      const pids = [await pty(server, directory), await persistent(directory)]
      const others = [await persistent(project.directory), await persistent(moving)]
      project.git("worktree", "move", moving, `${moving}-on`)
      await project.refresh()
      await project.remove(directory)
      await until(() => !pids.some(alive), { what: "the terminals to end" })
      expect(others.map(alive)).toEqual([true, true])
    } finally {
      await server.request("POST", "/api/experimental/persistent-pty/shutdown")
    }
  })

  test("a slow cleanup holds a removal up only so long, and nothing starts there meanwhile", async () => {
    const directory = await project.create("slow")
    const mark = path.join(server.sandbox.folder("slow"), "cleaning")
    const cleanup = `async () => { await Bun.write(${JSON.stringify(mark)}, ""); await Bun.sleep(9000) }`
    write(directory, { ".opencode/plugins/slow.js": `export default { id: "slow", setup: async () => ${cleanup} }` })
    await children.start(directory)
    const id = await session(project, directory)
    await call("set", { speed: 3 })
    const [started, requests] = [Date.now(), model.requests.length]
    const removal = project.remove(directory, { force: true })
    await until(() => existsSync(mark), { what: "the cleanup to begin" })
    await Promise.all([failure(prompt(project, directory, id)), removal])
    expect(Date.now() - started).toBeLessThan(7000)
    expect([children.notes("start", directory).length, model.requests.length]).toEqual([1, requests])
  })

  test("a session that removes its own worktree finishes its turn, and is evicted then", async () => {
    const own = await running("own-session")
    const id = await model.run(project, own.directory)
    await call("set", { caller: own.directory, speed: 50 })
    await project.remove(own.directory)
    await Bun.sleep(200)
    expect([await active(), await locations(server)]).toEqual([[id], expect.arrayContaining([own.directory])])
    model.finish()
    await expectEvicted(own)
  })

  test("a plugin may remove the worktree that it runs in, and is evicted afterwards", async () => {
    const own = await running("own")
    await call("set", { caller: own.directory })
    await project.remove(own.directory)
    await expectEvicted(own)
    expect(children.notes("exit", own.directory)).toMatchObject([{ existed: false }])
  })

  test("a refusal is git's own, and stops nothing", async () => {
    const kept = await running("kept")
    const refusal = async (options) => {
      const error = await failure(project.remove(kept.directory, options))
      await expectUntouched(kept)
      return [error.message, error.forceRequired]
    }
    git(kept.directory, "worktree", "lock", "--reason", "on a stick", ".")
    expect(await refusal({ force: true })).toEqual([expect.stringContaining("on a stick"), false])
    git(kept.directory, "worktree", "unlock", ".")
    write(kept.directory, { "notes.txt": "" })
    expect(await refusal()).toEqual([expect.stringContaining("untracked files"), true])
    git(kept.directory, "clone", "--quiet", project.directory, "embedded")
    server.sandbox.commit(kept.directory, {})
    expect(await refusal()).toEqual([expect.stringContaining("submodules"), false])
    expect(await kinds(kept.directory)).not.toContain("remove.before")
  })

  test("an untracked file that the user's settings hide from git is no obstacle", async () => {
    const quiet = await running("quiet")
    write(quiet.directory, { "notes.txt": "" })
    project.git("config", "status.showUntrackedFiles", "no")
    await project.remove(quiet.directory).finally(() => project.git("config", "--unset", "status.showUntrackedFiles"))
    expect(children.notes("exit", quiet.directory)).toMatchObject([{ existed: true }])
  })

  test("another plugin's worktree is removed as that plugin sees fit, and evicted afterwards", async () => {
    await call("set", { folders: true })
    const directory = await project.create("folder")
    write(directory, { "opencode.json": JSON.stringify(children.config) })
    const pid = await children.start(directory)
    await project.remove(directory)
    await expectEvicted({ directory, pid })
    expect(await kinds(directory)).toEqual(["created", "start", "remove.before", "removed"])
  })
})

describe("2: pruning", () => {
  test("refresh prunes an empty folder that git has forgotten, and keeps one with a file", async () => {
    const [empty, filled] = [await project.create("empty"), await project.create("filled")]
    for (const directory of [empty, filled]) {
      project.git("worktree", "remove", directory)
      mkdirSync(directory)
    }
    write(filled, { "notes.txt": "" })
    await project.refresh()
    const rows = await project.rows()
    expect([existsSync(empty), rows.includes(empty), rows.includes(filled)]).toEqual([false, false, true])
    expect((await notes(empty)).at(-1)).toMatchObject({ kind: "removed", reason: "pruned" })
  })

  test("an empty directory is cleared only once git has forgotten it", async () => {
    const { directory, pid } = await running("leftover")
    rmSync(directory, { recursive: true })
    mkdirSync(directory)
    await failure(project.remove(directory))
    project.git("worktree", "prune")
    await project.remove(directory)
    expect(children.notes("exit", directory)).toMatchObject([{ pid, existed: true }])
    expect(existsSync(directory)).toBe(false)
    expect(await project.rows()).not.toContain(directory)
  })
})

describe("3: events", () => {
  test("created comes before the start command, and removed has the last branch", async () => {
    const directory = await project.create("login")
    git(directory, "switch", "--quiet", "--create", "feat/login")
    await project.remove(directory)
    const common = { projectID: project.id, name: "login", head: project.git("rev-parse", "HEAD") }
    expect(await notes(directory)).toMatchObject([
      { kind: "created", ...common, branch: null },
      { kind: "start" },
      { kind: "remove.before", ...common, branch: "feat/login", force: false },
      { kind: "removed", ...common, branch: "feat/login", reason: "removed" },
    ])
  })

  test("refresh evicts a worktree that was deleted by hand, and names its branch", async () => {
    const deleted = await running("deleted")
    git(deleted.directory, "switch", "--quiet", "--create", "feat/deleted")
    rmSync(deleted.directory, { recursive: true })
    await project.refresh()
    await expectEvicted(deleted)
    expect((await notes(deleted.directory)).at(-1)).toMatchObject({ branch: "feat/deleted", reason: "pruned" })
  })

  test("the branch is known during a rebase, also once the folder is deleted", async () => {
    for (const name of ["rebase-removed", "rebase-deleted"]) {
      const directory = await project.create(name)
      git(directory, "switch", "--quiet", "--create", name)
      server.sandbox.commit(directory, { "new.txt": "" })
      git(directory, "-c", "sequence.editor=echo break >>", "rebase", "--quiet", "--interactive", "HEAD~")
      if (name === "rebase-removed") await project.remove(directory)
      else rmSync(directory, { recursive: true })
      await project.refresh()
      expect((await notes(directory)).at(-1)).toMatchObject({ kind: "removed", branch: name })
    }
  })

  test.each([false, true])("a move is a removed and a created (opened before the refresh: %p)", async (opened) => {
    const directory = await project.create(`moving-${opened}`)
    project.git("worktree", "move", directory, `${directory}-moved`)
    if (opened) await project.load(`${directory}-moved`)
    await project.refresh()
    expect([(await kinds(directory)).at(-1), await kinds(`${directory}-moved`)]).toEqual(["removed", ["created"]])
  })

  test("removed is published when the same refresh finds a new worktree", async () => {
    const directory = await project.create("a")
    project.git("worktree", "remove", directory)
    project.git("worktree", "add", "--quiet", "--detach", server.sandbox.folder("b"))
    await project.refresh()
    expect((await notes(directory)).at(-1)).toMatchObject({ kind: "removed", branch: null, reason: "pruned" })
  })
})

describe("4: hooks", () => {
  test("create.before changes the draft, refuses, or times out", async () => {
    await call("set", { reactions: { create: "redraft" } })
    expect(path.basename(await project.create("fix", { branch: "missing" }))).toBe("agent-fix")
    await call("set", { reactions: { create: "refuse" } })
    expect((await failure(project.create("refused"))).message).toBe("still deployed")
    await call("set", { reactions: { create: "hang" }, speed: 300 })
    expect((await failure(project.create("late"))).message).toContain("timed out")
  })

  test("create.before names a new or an existing branch, which every event has; a bad one leaves nothing", async () => {
    await call("set", { reactions: { create: "branch" } })
    for (const _ of ["new", "existing"]) {
      const directory = await project.create("on-topic")
      expect(git(directory, "branch", "--show-current")).toBe("topic")
      await call("reset", { directory })
      await project.remove(directory)
      const events = (await notes(directory)).filter((note) => note.kind !== "start")
      expect(new Set(events.map((note) => note.branch))).toEqual(new Set(["topic"]))
    }
    const rows = await project.rows()
    for (const name of ["on-main", "on---detach", "on-a..b"]) await failure(project.create(name))
    expect(await project.rows()).toEqual(rows)
  })

  test("teardown runs once for two removals, and its log file does not keep the worktree", async () => {
    const directory = await project.create("twice")
    await call("set", { reactions: { remove: "log" } })
    await Promise.allSettled([project.remove(directory), project.remove(directory)])
    expect(await kinds(directory)).toEqual(["created", "start", "remove.before", "removed"])
    expect(existsSync(directory)).toBe(false)
    const kept = [...new Bun.Glob("twice-*/*").scanSync(path.join(project.directory, ".git/opencode-removed"))]
    expect(kept).toHaveLength(1)
  })

  test("a refusal by remove.before stops nothing", async () => {
    const deployed = await running("deployed")
    await call("set", { reactions: { remove: "refuse" } })
    expect((await failure(project.remove(deployed.directory))).message).toBe("still deployed")
    await expectUntouched(deployed)
  })

  test.each(["refuse", "crash", "hang"])("only force gets past a remove.before that does %s", async (remove) => {
    const directory = await project.create(remove)
    await call("set", { reactions: { remove }, speed: remove === "hang" ? 100 : 1 })
    await failure(project.remove(directory))
    await project.remove(directory, { force: true })
    expect(existsSync(directory)).toBe(false)
  })
})

describe("5: reset", () => {
  const edit = (flag) => (directory) => {
    git(directory, "update-index", flag, "README.md")
    write(directory, { "README.md": "mine" })
  }
  const commit = (directory) => server.sandbox.commit(directory, { "README.md": "mine" })
  const original = "# Test\n"

  test.each([
    ["an edit", "README.md", (directory) => write(directory, { "README.md": "mine" }), original],
    ["a skip-worktree edit", "README.md", edit("--skip-worktree"), original],
    ["an assume-unchanged edit", "README.md", edit("--assume-unchanged"), original],
    ["a detached commit", "README.md", commit, original],
    [
      "an unpushed commit on a branch",
      "README.md",
      (directory) => (git(directory, "switch", "--quiet", "--create", "feat/unpushed"), commit(directory)),
      original,
    ],
    [
      "an untracked clone",
      "lib/README.md",
      (directory) => {
        git(directory, "clone", "--quiet", project.directory, "lib")
        commit(path.join(directory, "lib"))
      },
      "mine",
    ],
  ])("%s needs force", async (name, file, arrange, forced) => {
    const directory = await project.create(name.replaceAll(" ", "-"))
    arrange(directory)
    expect(await call("reset", { directory })).toMatchObject({ forceRequired: true })
    expect(read(directory, file)).toBe("mine")
    expect(await call("reset", { directory, force: true })).toEqual({})
    expect(existsSync(path.join(directory, file)) && read(directory, file)).toBe(forced)
  })

  test("ignored files stay, and need force only if the target would overwrite one", async () => {
    const directory = await project.create("ignored")
    write(directory, { ".env": "theirs" })
    git(directory, "add", "--force", ".env")
    const ref = server.sandbox.commit(directory, {})
    git(directory, "reset", "--quiet", "--hard", "HEAD~")
    write(directory, { ".env": "mine" })
    expect(await call("reset", { directory })).toEqual({})
    expect(await call("reset", { directory, ref })).toMatchObject({ forceRequired: true })
    expect(read(directory, ".env")).toBe("mine")
  })

  test("a running session needs force, which interrupts it", async () => {
    const directory = await project.create("working")
    const id = await model.run(project, directory)
    expect(await call("reset", { directory })).toMatchObject({ forceRequired: true })
    expect(await call("reset", { directory, force: true })).toEqual({})
    expect(await active()).not.toContain(id)
  })

  test("a paused rebase is refused even with force, since continuing it would drop commits", async () => {
    const directory = await project.create("rebasing")
    git(directory, "switch", "--quiet", "--create", "feat/rebasing")
    const head = commit(directory)
    git(directory, "-c", "sequence.editor=echo break >>", "rebase", "--quiet", "--interactive", "HEAD~")
    for (const force of [false, true])
      expect(await call("reset", { directory, force })).toEqual({
        message: expect.stringContaining("rebase"),
        forceRequired: false,
      })
    git(directory, "rebase", "--continue")
    expect(git(directory, "rev-parse", "feat/rebasing")).toBe(head)
  })

  test("a file in the folder of a submodule that is not checked out needs force", async () => {
    const directory = await project.create("unpopulated")
    const ref = server.sandbox.commit(directory, { "lib/notes.txt": "theirs" })
    git(directory, "rm", "--quiet", "-r", "lib")
    git(directory, "update-index", "--add", "--cacheinfo", `160000,${ref},lib`)
    git(directory, "commit", "--quiet", "--message", "Make lib a submodule")
    git(directory, "tag", "unpopulated")
    write(directory, { "lib/notes.txt": "mine" })
    const result = await call("reset", { directory, ref })
    expect([result.forceRequired, read(directory, "lib/notes.txt")]).toEqual([true, "mine"])
  })

  test("the primary checkout and an option-like ref are refused even with force", async () => {
    expect((await call("reset", { directory: project.directory, force: true })).message).toContain("Invalid")
    const directory = await project.create("option")
    expect(await call("reset", { directory, ref: "--all", force: true })).toHaveProperty("message")
  })

  test("with nothing to lose it goes to the fetched default branch, publishes, and runs the start command", async () => {
    const directory = await project.create("clean")
    const previousHead = commit(directory)
    git(directory, "tag", "kept")
    const origin = server.sandbox.folder("origin")
    git(origin, "clone", "--quiet", project.directory, ".")
    project.git("remote", "add", "--fetch", "-m", "main", "origin", origin)
    const head = server.sandbox.commit(origin, { "new.txt": "" })
    expect(await call("reset", { directory })).toEqual({})
    expect((await notes(directory)).slice(2)).toMatchObject([{ kind: "reset", head, previousHead }, { kind: "start" }])
  })

  test("a dirty submodule needs force, which cleans it", async () => {
    submodule(project)
    const directory = await project.create("nested")
    git(directory, "submodule", "--quiet", "update", "--init")
    expect(await call("reset", { directory, ref: "HEAD" })).toEqual({})
    server.sandbox.commit(path.join(directory, "lib"), { "lib.txt": "committed" })
    write(directory, { "lib/lib.txt": "mine", "lib/notes.txt": "" })
    expect(await call("reset", { directory, ref: "HEAD" })).toMatchObject({ forceRequired: true })
    expect(await call("reset", { directory, ref: "HEAD", force: true })).toEqual({})
    expect([git(directory, "status", "--porcelain"), read(directory, "lib/lib.txt")]).toEqual(["", "lib\n"])
  })
})
