import { describe, expect, test } from "bun:test"
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs"
import path from "node:path"
import { startServer, until, write } from "../../../packages/testkit/index.js"
import { Inside } from "../../support/inside.js"
import { mcp } from "../../support/mcp.js"
import { alive, entries, failure, list, locations, read, suite } from "../../support/suite.js"

const t = suite(2, () => ({ options: { branch: "work/{name}" } }))

function forget(project, directory) {
  project.git("worktree", "remove", "--force", directory)
  mkdirSync(directory)
}

describe("without the plugin", () => {
  test("an empty leftover keeps its row for good", async () => {
    const stock = await t.server.project({ options: false })
    const directory = await stock.create("stuck")
    forget(stock, directory)
    expect((await failure(stock.remove(directory, { force: true }))).message).toContain("directory unavailable")
    await stock.refresh()
    expect(await stock.rows()).toEqual([directory])
  })

  test("the MCP child lives on in the deleted directory, and no event is published", async () => {
    const child = mcp(t.server)
    // Globally, because the host does stop a child soon after the file that configured it is deleted.
    await using server = await startServer({ config: child.config })
    const stock = await server.project({ options: false })
    const directory = await stock.create("leak")
    const pid = await child.start(directory, server)
    await stock.remove(directory)
    expect([existsSync(directory), alive(pid)]).toEqual([false, true])
    expect(await locations(server)).toContain(directory)
    expect([stock.events("created"), stock.events("removed"), list(Inside.stateFolder(stock))]).toEqual([[], [], []])
  })
})

describe.each(["refresh", "remove"])("%s", (method) => {
  test("clears an empty directory that git has forgotten, with the last known branch", async () => {
    const directory = await t.project.create(`empty-${method}`)
    forget(t.project, directory)
    await t.project[method](directory)
    expect(await t.project.event("removed", directory)).toMatchObject({
      reason: "pruned",
      branch: `work/empty-${method}`,
    })
    expect(existsSync(directory)).toBe(false)
    expect(await t.project.rows()).not.toContain(directory)
  })

  test("clears a directory deleted from outside, evicts it, and keeps its commits and staged changes", async () => {
    const directory = await t.project.create(`gone-${method}`)
    await t.project.load(directory)
    t.git(directory, "switch", "--quiet", "--detach")
    const head = t.commit(directory, { "committed.txt": "committed" })
    write(directory, { "staged.txt": "staged" })
    t.git(directory, "add", "staged.txt")
    rmSync(directory, { recursive: true })
    await t.project[method](directory)
    const event = await t.project.event("removed", directory)
    expect(event).toMatchObject({ reason: "pruned", branch: null, head })
    expect([...entries(t.project), ...(await t.project.rows()), ...(await locations(t.server))]).not.toContain(
      directory,
    )

    t.project.git("gc", "--quiet", "--prune=now")
    await t.project.rpc("restore", { id: event.snapshot })
    expect([read(directory, "committed.txt"), t.git(directory, "status", "--short")]).toEqual([
      "committed",
      "A  staged.txt",
    ])
  })
})

test("several leftovers each get their event, even those older than the plugin", async () => {
  const outside = ["a", "b"].map((name) => path.join(t.server.sandbox.folder("old"), name))
  for (const directory of outside) t.project.git("worktree", "add", "--quiet", "--detach", directory)
  await t.project.refresh()
  for (const { slug, directory } of (await t.project.rpc("list")).worktrees)
    if (outside.includes(directory)) rmSync(Inside.recordFile(t.project, slug), { force: true })
  for (const directory of outside) t.project.git("worktree", "remove", directory)
  await t.project.refresh()
  for (const directory of outside)
    expect(await t.project.event("removed", directory)).toMatchObject({ reason: "pruned", branch: null, head: null })
})

test.each(["locked", "unmounted"])("a missing directory that is %s loses only its row, and returns", async (kind) => {
  const parent = t.server.sandbox.folder("disk")
  const directory = await t.project.create(kind, { directory: parent })
  const { slug } = await t.project.event("created", directory)
  if (kind === "locked") t.project.git("worktree", "lock", directory)
  const moved = kind === "locked" ? directory : parent
  renameSync(moved, `${moved}.away`)
  await t.project.refresh()
  await failure(t.project.remove(directory))
  expect(await t.project.rows()).not.toContain(directory)
  expect(entries(t.project)).toContain(directory)

  renameSync(`${moved}.away`, moved)
  await t.project.refresh()
  expect(await t.project.rows()).toContain(directory)
  await t.project.reset(directory)
  expect((await t.project.event("reset", directory)).slug).toBe(slug)
  expect(t.project.events("removed", directory)).toEqual([])
})

test("the row and the slug follow `git worktree move`, and the old path gets a slug of its own", async () => {
  const directory = await t.project.create("mover")
  const { slug } = await t.project.event("created", directory)
  const moved = path.join(t.server.sandbox.folder("moved"), "elsewhere")
  t.project.git("worktree", "move", directory, moved)
  await t.project.refresh()
  expect((await t.project.rows()).filter((row) => row === moved || row === directory)).toEqual([moved])

  await t.project.rpc("create", { name: "mover", branch: null })
  expect((await t.project.event("created", directory, 2)).slug).not.toBe(slug)
  await t.project.remove(moved)
  expect((await t.project.event("removed", moved)).slug).toBe(slug)
  expect(t.project.events("removed", directory)).toEqual([])
})

test("a directory with files that git has forgotten stays, with its row, and the log says why", async () => {
  const directory = await t.project.create("orphan")
  forget(t.project, directory)
  write(directory, { "notes.txt": "mine" })
  await t.project.refresh()
  expect(await t.project.rows()).toContain(directory)
  expect(read(directory, "notes.txt")).toBe("mine")
  await until(() => t.server.log.includes(`${directory} holds files but git no longer knows it`))
})

test("a refresh that changes nothing publishes nothing, and a create publishes one worktree.updated", async () => {
  await t.project.refresh()
  await t.project.event("created", await t.project.create("before"))
  const from = t.server.events.length
  await t.project.refresh()
  await t.project.event("created", await t.project.create("after"))
  const types = t.server.events.slice(from).map((event) => event.type)
  expect(types.filter((type) => type.includes("worktree"))).toEqual(["worktree.updated", "rpc.worktree.created"])
})
