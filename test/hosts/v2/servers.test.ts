import { expect, test } from "bun:test"
import { rmSync } from "node:fs"
import { configuration, Project, startServer, write } from "../../../packages/testkit/index.js"
import { state } from "../../support/state.js"
import { entries, failure, suite } from "../../support/suite.js"

const t = suite(2, () => ({ options: { branch: "work/{name}" } }))

async function used(name) {
  const directory = await t.project.create(name, { directory: t.server.sandbox.folder("parent") })
  write(directory, { "staged.txt": "staged", "README.md": "edited" })
  t.git(directory, "add", "staged.txt")
  return { ...(await t.project.event("created", directory)), before: state(t.git, directory) }
}

test("a worktree that another server has loaded is not pruned until that server has ended", async () => {
  await using second = await startServer({ sandbox: t.server.sandbox })
  const { directory } = await used("loaded")
  await Project.open(second, directory)
  rmSync(directory, { recursive: true })
  await t.project.refresh()
  expect((await failure(t.project.remove(directory, { force: true }))).message).toContain(
    "another server has it loaded",
  )
  expect(entries(t.project)).toContain(directory)
  await second.kill()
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
