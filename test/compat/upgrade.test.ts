import { afterAll, beforeAll, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { configuration, lifecycle, Project, Sandbox, startServer, until, write } from "../../packages/testkit/index.js"
import { gitPause } from "../support/git-pause.js"
import { session } from "../support/model.js"
import { Probe } from "../support/probe.js"
import { state } from "../support/state.js"
import { branches, entries, read, submodule } from "../support/suite.js"
import { eachRelease } from "./releases.js"

// These look only at what a user can see, so that stored formats are free to change.

eachRelease("the stored state", (release) => {
  let sandbox, probe, parent, server, project
  let pinned, plain, removed, reset, cutCreate, cutReset, cutRemove, listed, snapshots

  const git = (...args) => sandbox.git(...args)
  const create = (name) => project.create(name, { directory: parent })
  const restore = async (id) => (await project.rpc("restore", { id })).directory
  const find = async (directory) => (await project.rpc("list")).worktrees.find((item) => item.directory === directory)
  const archived = async (id) => (await server.request("GET", `/api/session/${id}`)).data.time.archived !== undefined
  const work = (directory) => ({ ...state(git, directory), lib: state(git, path.join(directory, "lib")) })

  /** The plugin is configured globally, so that an upgrade changes no file of any checkout. */
  function start(code, env = {}) {
    const plugins = [{ package: code, options: { branch: "old/{name}" } }, release.probe(probe)]
    return startServer({ sandbox, env, config: JSON.parse(configuration(2, { options: false, plugins })) })
  }

  async function used(name) {
    const directory = await create(name)
    write(directory, { "README.md": "staged", "added.txt": "added" })
    git(directory, "add", "README.md", "added.txt")
    write(directory, { "README.md": "unstaged", "untracked.txt": name, ".env": `secret of ${name}` })
    const commit = sandbox.commit(path.join(directory, "lib"), { "fix.txt": name })
    return { directory, commit, before: work(directory) }
  }

  beforeAll(async () => {
    sandbox = new Sandbox()
    probe = new Probe()
    parent = sandbox.folder("worktrees")
    const pause = gitPause(sandbox)
    server = await start(release.directory, pause.env)
    project = await Project.open(server, sandbox.repository({ "README.md": "# Test\n", ".gitignore": ".env\n" }))
    submodule(project)

    pinned = await create("pinned")
    plain = await create("plain")
    await project.rpc("pin", { directory: pinned, pinned: true })
    listed = [await find(pinned), await find(plain)]

    removed = await used("removed")
    removed.session = await session(project, removed.directory)
    await project.remove(removed.directory, { force: true })
    removed.snapshot = (await project.event("removed", removed.directory)).snapshot
    await until(() => archived(removed.session))

    reset = await used("reset")
    reset.snapshot = (await project.rpc("reset", { directory: reset.directory })).snapshot
    snapshots = (await project.rpc("snapshots")).snapshots

    // Three operations hang at once, so that one kill cuts them all.
    cutReset = await used("cut-reset")
    cutRemove = await used("cut-remove")
    const setup = probe.hold("create.after")
    const hanging = [create("cut-create").catch(() => {})]
    cutCreate = (await setup.reached).directory
    for (const [pattern, operation] of [
      ["clean?-ffdx", () => project.reset(cutReset.directory)],
      ["branch?--delete", () => project.remove(cutRemove.directory, { force: true })],
    ]) {
      pause.at("before", pattern)
      hanging.push(operation().catch(() => {}))
      await pause.reached()
      pause.clear()
    }
    await server.kill()
    await Promise.all(hanging)
    probe.clear()
    expect([cutCreate, path.join(cutReset.directory, "untracked.txt"), cutRemove.directory].map(existsSync)).toEqual([
      true,
      true,
      false,
    ])
    expect(branches(project)).toContain("old/cut-remove")
    write(cutCreate, { "since.txt": "since" })

    server = await start(lifecycle)
    project = await Project.open(server, project.directory)
    // Loading the project is all that it takes.
    await project.event("reset", cutReset.directory)
    await project.event("removed", cutRemove.directory)
    await until(() => !branches(project).includes("old/cut-create"))
    // Any event that was published twice has arrived by the time a later one has.
    await project.event("created", await create("barrier"))
  })
  afterAll(async () => {
    await Promise.all([server?.stop(), probe?.stop()])
    sandbox?.remove()
  })

  test("worktrees are listed with the same slug, ports and pin", async () => {
    expect(listed.map(({ managed, port, protectedBy }) => [managed, port > 0, protectedBy])).toEqual([
      [true, true, ["pinned"]],
      [true, true, []],
    ])
    expect([await find(pinned), await find(plain)]).toMatchObject(listed)
  })

  test("a worktree's base branch is the default branch", async () => {
    expect((await find(plain)).baseBranch).toBe("main")
  })

  test("a pin can be taken off, and a worktree goes with the branch that was made for it", async () => {
    await project.rpc("pin", { directory: pinned, pinned: false })
    expect((await find(pinned)).protectedBy).toEqual([])
    await project.remove(plain)
    expect(await project.event("removed", plain)).toMatchObject({ slug: listed[1].slug, branch: "old/plain" })
    expect(branches(project)).not.toContain("old/plain")
  })

  test("snapshots are listed as they were", async () => {
    const ids = [reset.snapshot, removed.snapshot]
    expect(snapshots.map(({ id }) => id)).toEqual(ids)
    expect((await project.rpc("snapshots")).snapshots.filter(({ id }) => ids.includes(id))).toMatchObject(snapshots)
  })

  test("a removal's snapshot is restored, with its submodule's commit and its session", async () => {
    expect(await archived(removed.session)).toBe(true)
    expect(await restore(removed.snapshot)).toBe(removed.directory)
    expect(work(removed.directory)).toEqual(removed.before)
    expect(git(path.join(removed.directory, "lib"), "rev-parse", "HEAD")).toBe(removed.commit)
    await until(async () => !(await archived(removed.session)))
  })

  /** A copy beside the worktree cannot have its branch too, so the status is compared without that line. */
  async function expectRestoredBeside(id, { before }) {
    const detached = before.status.replace(/(?<=# branch\.head ).*/, "(detached)")
    expect(work(await restore(id))).toEqual({ ...before, status: detached })
  }

  test("a reset's snapshot is restored", () => expectRestoredBeside(reset.snapshot, reset))

  test("a create that was killed in create.after is rolled back, and work done there since is saved", async () => {
    expect(existsSync(cutCreate)).toBe(false)
    expect([...entries(project), ...(await project.rows())]).not.toContain(cutCreate)
    expect(probe.seen("remove.before", cutCreate)).toHaveLength(1)
    expect([project.events("created", cutCreate), project.events("removed", cutCreate)]).toEqual([[], []])
    const { id } = (await project.rpc("snapshots")).snapshots.find((item) => item.directory === cutCreate)
    expect(read(await restore(id), "since.txt")).toBe("since")
  })

  test("a removal that was killed after the rename is finished, and loses nothing", async () => {
    const events = project.events("removed", cutRemove.directory)
    expect(events).toMatchObject([{ reason: "removed", branch: "old/cut-remove" }])
    expect([...entries(project), ...(await project.rows())]).not.toContain(cutRemove.directory)
    expect(branches(project)).not.toContain("old/cut-remove")
    expect(work(await restore(events[0].snapshot))).toEqual(cutRemove.before)
  })

  test("a reset that was killed before its clean is finished, and loses nothing", async () => {
    const events = project.events("reset", cutReset.directory)
    expect(events).toMatchObject([{ branch: "old/cut-reset" }])
    expect(probe.seen("reset.after", cutReset.directory)).toHaveLength(1)
    expect(git(cutReset.directory, "status", "--porcelain", "--ignored")).toBe("")
    await expectRestoredBeside(events[0].snapshot, cutReset)
  })

  test("status finds nothing that it cannot read", async () => {
    expect((await project.rpc("status")).problems).toEqual([])
  })
})
