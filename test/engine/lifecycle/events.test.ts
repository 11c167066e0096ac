import { expect, test } from "bun:test"
import { existsSync, renameSync, rmSync } from "node:fs"
import path from "node:path"
import { until } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { entries } from "../../support/suite.js"

const t = engine()

test("a detached worktree has the branch null, and a later event has the branch of that moment", async () => {
  t.probe.on("create.before", (draft) => void (draft.branch = null))
  const directory = await t.project.create("detached")
  const created = await t.project.event("created", directory)
  expect(created.branch).toBeNull()
  t.git(directory, "switch", "--quiet", "-c", "later")
  await t.project.remove(directory)
  expect(await t.project.event("removed", directory)).toMatchObject({ branch: "later", slug: created.slug })
})

test("a handler that throws is logged, and the next event still arrives", async () => {
  t.probe.on("created", () => Promise.reject(new Error("handler broke")))
  const directory = await t.project.create("throws")
  await t.project.remove(directory)
  await t.probe.next("removed", directory)
  await until(() => /of probe failed.*handler broke/.test(t.log))
})

test("a worktree made again at the same path waits for the old one's removed handler", async () => {
  const directory = await t.project.create("again")
  const handler = t.probe.hold("removed")
  await t.project.remove(directory)
  await handler.reached
  t.probe.calls = []
  const again = t.project.create("again")
  await until(
    () => existsSync(path.join(directory, "README.md")) && !t.project.git("worktree", "list").includes("locked"),
  )
  expect(t.probe.seen("create.after", directory)).toEqual([])
  handler.release()
  expect(await again).toBe(directory)
})

test("removing a worktree that was deleted by hand publishes its renamed branch, and frees the name", async () => {
  t.probe.on("create.before", (draft) => void (draft.branch = "before"))
  const directory = await t.project.create("by-hand")
  t.git(directory, "branch", "-m", "after")
  rmSync(directory, { recursive: true })
  await t.project.remove(directory)
  expect(await t.project.event("removed", directory)).toMatchObject({ branch: "after", reason: "pruned" })
  expect([...entries(t.project), ...(await t.project.rows())]).not.toContain(directory)
  expect(await t.project.create("by-hand")).toBe(directory)
})

test("a removal leaves a bystander's entry alone, though its directory is missing", async () => {
  const bystander = path.join(t.sandbox.folder("other"), "bystander")
  t.project.git("worktree", "add", "--quiet", "--detach", bystander)
  renameSync(bystander, `${bystander}-elsewhere`)
  await t.project.remove(await t.project.create("neighbour"))
  await t.project.refresh()
  expect(entries(t.project)).toContain(bystander)
})
