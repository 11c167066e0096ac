import { afterAll, beforeAll, expect, test } from "bun:test"
import { existsSync, readdirSync, rmSync } from "node:fs"
import path from "node:path"
import { lifecycle, until, write } from "../../packages/testkit/index.js"
import { Harness } from "../support/engine.js"
import { branches, entries, failure, read } from "../support/suite.js"
import { Past } from "./past.js"
import { eachRelease } from "./releases.js"

// These look only at what a user can see, so that stored formats are free to change.

eachRelease("the stored state", (release) => {
  let past: Past, project, made, refusal, exposed
  const since020 = test.skipIf(release.version === "0.1.0")

  const restore = async (id) => (await project.rpc("restore", { id })).directory
  const find = async (directory) => (await project.rpc("list")).worktrees.find((item) => item.directory === directory)
  const snapshotOf = async ({ directory }) =>
    (await project.rpc("snapshots")).snapshots.find((item) => item.directory === directory).id
  const archived = async (id) =>
    (await past.server.request("GET", `/api/session/${id}`)).data.time.archived !== undefined
  const land = async ({ directory }) =>
    (await project.rpc("land", { directory, message: "Land" })).files.map((file) => file.path).toSorted()

  beforeAll(async () => {
    past = new Past(release)
    made = past.made
    await past.live(async () => {
      // 0.1.0 has a lock only during an operation.
      const hook = past.probe.hold("reset.before")
      const resetting = past.project.reset(made.plain.directory)
      await hook.reached
      await using today = new Harness()
      const early = await today.open(past.project.directory)
      refusal = { error: await failure(early.rpc("list")), problems: (await early.rpc("status")).problems }
      hook.release()
      await resetting
      past.probe.clear()
    })
    exposed = past.published()
    await past.start(lifecycle, past.project.directory)
    project = past.project
    // Loading the project is all that it takes.
    await project.event("removed", made["cut-remove"].directory)
    await until(() => !branches(project).includes("old/cut-create"))
    // Any event that was published twice has arrived by the time a later one has.
    await project.event("created", await project.create("barrier", { directory: past.parent }))
    past.collect()
  }, 300_000)
  afterAll(() => past?.stop())

  test("nothing is migrated from under a server that is still running", () => {
    expect(refusal.error.reason).toBe("busy")
    expect(refusal.problems).toEqual([refusal.error.message])
  })

  test("worktrees are listed with the same slug, ports and pin", async () => {
    expect(past.listed.map(({ managed, port, protectedBy }) => [managed, port > 0, protectedBy])).toEqual([
      [true, true, ["pinned"]],
      [true, true, []],
    ])
    for (const { directory, slug, port, managed, branch, protectedBy } of past.listed)
      expect(await find(directory)).toMatchObject({ slug, port, managed, branch, protectedBy, baseBranch: "main" })
  })

  test("a pin can be taken off, and a worktree goes with the branch that was made for it", async () => {
    await project.rpc("pin", { ...made.pinned, pinned: false })
    expect((await find(made.pinned.directory)).protectedBy).toEqual([])
    await project.remove(made.plain.directory)
    const event = await project.event("removed", made.plain.directory)
    expect(event).toMatchObject({ slug: past.listed[1].slug, branch: "old/plain" })
    expect(branches(project)).not.toContain("old/plain")
  })

  test("snapshots are listed as they were, but no longer expire", async () => {
    const ids = past.snapshots.map(({ id }) => id)
    expect(ids).toEqual(expect.arrayContaining([made.reset.snapshot, made.removed.snapshot]))
    expect((await project.rpc("snapshots")).snapshots.filter(({ id }) => ids.includes(id))).toMatchObject(
      past.snapshots.map((snapshot) => ({ ...snapshot, bytes: expect.any(Number), expires: null })),
    )
    const { operations } = await project.rpc("history")
    const old = operations.filter(({ id, name }) => ids.includes(id) || /^cut-(remove|reset)$/.test(name))
    expect(old.map(({ undoable }) => undoable)).toEqual(Array(ids.length + 2).fill(false))
  })

  test("a mirror no longer gets what was never committed, and no pack is kept from git", () => {
    expect(exposed).not.toEqual([])
    expect(past.published()).toEqual([])
    expect(readdirSync(path.join(project.directory, ".git/objects/pack")).join()).not.toContain(".keep")
  })

  test("a removal's snapshot is restored, with its submodule's commit and its session", async () => {
    const { snapshot, directory, session, commit, before } = made.removed
    expect(await archived(session)).toBe(true)
    expect(await restore(snapshot)).toBe(directory)
    expect(past.work(directory)).toEqual(before)
    expect(past.git(directory, "branch", "--show-current")).toBe("old/removed")
    expect(past.git(directory, "show", ":added.txt")).toContain("added")
    expect(past.git(path.join(directory, "lib"), "rev-parse", "HEAD")).toBe(commit)
    await until(async () => !(await archived(session)))
  })

  test("a reset's snapshot is restored", async () => {
    expect(past.work(await restore(made.reset.snapshot))).toEqual(made.reset.before)
  })

  test("a merge is still under way, and a commit that was left behind is in the reflog", async () => {
    const directory = await restore(made.merging.snapshot)
    expect(past.work(directory)).toEqual(made.merging.before)
    expect(past.git(directory, "show", "MERGE_HEAD:README.md")).toBe("theirs")
    expect(past.git(directory, "reflog", "--format=%H")).toContain(made.merging.left)
  })

  test("a restored worktree lands its commits too, whichever release restored it", async () => {
    await restore(made.committed.snapshot)
    expect(await land(made.committed)).toEqual(["committed-draft.txt", "committed.txt"])
    expect(await land(made.restored)).toEqual(["restored-draft.txt", "restored.txt"])
  })

  since020("a worktree that landed and stayed lands only what is new", async () => {
    past.sandbox.commit(project.directory, { "landed.txt": "changed since\n" })
    write(made.landed.directory, { "landed-draft.txt": "second\n" })
    expect(await land(made.landed)).toEqual(["landed-draft.txt"])
    expect(["landed.txt", "landed-draft.txt"].map((name) => read(project.directory, name))).toEqual([
      "changed since\n",
      "second\n",
    ])
  })

  since020.each(["pruned", "pruned-clean"])("a worktree that was moved and %s is reconnected", async (name) => {
    await project.rpc("reconnect", { directory: made[name].moved })
    expect(past.work(made[name].moved)).toEqual(made[name].before)
  })

  test("a create that was killed in create.after is rolled back, and work done there since is saved", async () => {
    const { directory } = made["cut-create"]
    expect(existsSync(directory)).toBe(false)
    expect([...entries(project), ...(await project.rows())]).not.toContain(directory)
    expect(past.probe.seen("remove.before", directory)).toHaveLength(1)
    expect([project.events("created", directory), project.events("removed", directory)]).toEqual([[], []])
    expect(read(await restore(await snapshotOf({ directory })), "since.txt")).toBe("since")
  })

  test("a removal that was killed after it had saved all is finished, and loses nothing", async () => {
    const { directory, before } = made["cut-remove"]
    const events = project.events("removed", directory)
    expect(events).toMatchObject([{ reason: "removed", branch: "old/cut-remove" }])
    expect([...entries(project), ...(await project.rows())]).not.toContain(directory)
    expect(branches(project)).not.toContain("old/cut-remove")
    expect(past.work(await restore(events[0].snapshot))).toEqual(before)
  })

  test("a removal or a reset that was killed before that leaves the worktree whole", () => {
    for (const { directory, before } of [made["cut-early"], made["cut-sorting"] ?? []].flat())
      expect(past.work(directory)).toEqual(before)
    expect(project.git("worktree", "list", "--porcelain")).not.toContain("locked")
  })

  test("a reset that was killed while git wrote loses nothing", async () => {
    expect(past.work(await restore(await snapshotOf(made["cut-reset"])))).toEqual(made["cut-reset"].before)
  })

  test("status names what may be half done until its folder is deleted, and nothing else", async () => {
    const { problems } = await project.rpc("status")
    const cut = [made["cut-reset"], made["cut-update"] ?? []].flat()
    expect(problems).toHaveLength(cut.length)
    for (const { directory } of cut) {
      const folder = problems.find((problem) => problem.includes(directory)).match(/delete (.*)\.$/)[1]
      if (directory.endsWith("update")) expect(read(folder, "after/newer.txt")).toBe("newer")
      rmSync(folder, { recursive: true })
    }
    expect((await project.rpc("status")).problems).toEqual([])
    expect(readdirSync(past.parent).filter((name) => name.startsWith("."))).toEqual([])
  })
})
