import { expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import { configuration, Project, startServer, until, write } from "../../../packages/testkit/index.js"
import { Inside } from "../../support/inside.js"
import { state } from "../../support/state.js"
import { entries, failure, suite } from "../../support/suite.js"

const t = suite(2, () => ({ options: { branch: "work/{name}" } }))

async function used(name) {
  const directory = await t.project.create(name, { directory: t.server.sandbox.folder("parent") })
  write(directory, { "staged.txt": "staged", "README.md": "edited" })
  t.git(directory, "add", "staged.txt")
  return { ...(await t.project.event("created", directory)), before: state(t.git, directory) }
}

const listed = async (directory, project = t.project) =>
  (await project.rpc("list")).worktrees.find((item) => item.directory === directory)

test("a worktree that another server has loaded is not pruned until that server has ended", async () => {
  await using second = await startServer({ sandbox: t.server.sandbox })
  const { directory } = await used("loaded")
  await Project.open(second, directory)
  expect((await listed(directory)).activity).toBe("unknown")
  rmSync(directory, { recursive: true })
  await t.project.refresh()
  expect((await failure(t.project.remove(directory, { force: true }))).message).toContain(
    "another server has it loaded",
  )
  expect(entries(t.project)).toContain(directory)
  await second.kill()
  expect((await listed(directory)).activity).toBe("idle")
  await t.project.refresh()
  expect((await t.project.event("removed", directory)).reason).toBe("pruned")
})

test("OpenCode 2 and 1 on one repository publish one event for a removal", async () => {
  const global = (host) => ({ host, config: JSON.parse(configuration(host, {})) })
  const repository = t.server.sandbox.repository({ "README.md": "" })
  await using one = await startServer(global(1))
  await using two = await startServer(global(2))
  const [old, current] = [await Project.open(one, repository), await Project.open(two, repository)]
  const directory = await old.create("shared")
  await current.refresh()
  expect(await current.rows()).toEqual([directory])
  await old.remove(directory)
  await current.refresh()
  await current.event("created", await current.create("barrier"))
  expect([(await old.event("removed", directory)).reason, current.events("removed")]).toEqual(["removed", []])
  expect(await current.rows()).not.toContain(directory)
})

test("a server that starts after a crash settles what was left, with its rows and events", async () => {
  const { directory, before } = await used("crashed")
  const hook = t.probe.hold("reset.after")
  const cutShort = t.project.reset(directory).catch(() => {})
  const creating = t.probe.hold("create.after")
  const halfMade = t.project.create("half-made").catch(() => {})
  const [, half] = await Promise.all([hook.reached, creating.reached])
  await t.server.kill()
  await Promise.all([cutShort, halfMade])
  t.probe.clear()
  await t.server.start()
  await t.project.load(t.project.directory)
  const { snapshot } = await t.project.event("reset", directory)
  await until(() => !existsSync(half.directory) && Inside.pending(t.project).length === 0)
  expect([...entries(t.project), ...(await t.project.rows())]).not.toContain(half.directory)
  expect(state(t.git, (await t.project.rpc("restore", { id: snapshot })).directory).files).toEqual(before.files)
})
