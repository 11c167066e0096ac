import { expect, test } from "bun:test"
import { existsSync, truncateSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { DAY } from "../../support/clock.js"
import { Harness } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { read, reason } from "../../support/suite.js"

// Each test moves the time by days, and so has a clock of its own.

const snapshots = async (project) => (await project.rpc("snapshots")).snapshots

test("snapshots expire after snapshotDays; an unreadable one is left alone; an unknown id is refused", async () => {
  await using t = new Harness()
  const project = await t.another({ options: { snapshotDays: 2 } })
  const directory = await project.create("aging")
  async function save() {
    write(directory, { "draft.txt": "draft" })
    const { snapshot } = await project.rpc("reset", { directory })
    await project.settled()
    return snapshot
  }
  const [unreadable, old] = [await save(), await save()]
  const file = Inside.snapshotManifest(project, unreadable)
  writeFileSync(file, JSON.stringify({ ...JSON.parse(read(file)), version: 99 }))
  t.clock.advance(1.5 * DAY)
  const recent = await save()
  t.clock.advance(1.5 * DAY)
  await project.refresh()
  await until(() => Inside.traces(project, old).length === 0)
  expect(project.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/opencode").split("\n")).toEqual(
    [unreadable, recent].toSorted(),
  )
  expect((await snapshots(project)).map((item) => item.id)).toEqual([recent])
  for (const id of [old, "../worktrees/x"]) expect(await reason(project.rpc("restore", { id }))).toBe("unknown")
})

test("a snapshot keeps the expiry that it was made with, and each expiry is logged", async () => {
  await using t = new Harness()
  const project = await t.another({ options: { snapshotDays: 365 } })
  const directory = await project.create("year")
  const save = async () => (write(directory, { "a.txt": "" }), (await project.rpc("reset", { directory })).snapshot)
  const long = await save()
  await t.configure(project, { snapshotDays: 30 })
  const short = await save()
  const days = (await snapshots(project)).map((item) => (item.expires - item.created) / DAY)
  expect(days).toEqual([30, 365])
  t.clock.advance(40 * DAY)
  await project.refresh()
  await until(() => t.log.includes(`Snapshot ${short} of ${directory} has expired`))
  expect((await snapshots(project)).map((item) => item.id)).toEqual([long])
})

test("a large ignored folder is listed with its own expiry, which is logged", async () => {
  await using t = new Harness()
  const project = await t.another({ files: { ".gitignore": ".notes/\ndata/\n" } })
  const directory = await project.create("large")
  write(directory, { "data/dump": "", ".notes/plan.md": "plan", "draft.txt": "" })
  truncateSync(path.join(directory, "data/dump"), 2 ** 27)
  const { snapshot: id } = await project.rpc("remove", { directory, force: true })
  const [{ large, created }] = await snapshots(project)
  expect(large).toEqual([{ path: "data", bytes: 2 ** 27, expires: created + 30 * DAY }])
  t.clock.advance(31 * DAY)
  await project.refresh()
  await until(() => t.log.includes(`data in snapshot ${id}`))
  await project.rpc("restore", { id })
  expect([read(directory, ".notes/plan.md"), existsSync(path.join(directory, "data"))]).toEqual(["plan", false])
})
