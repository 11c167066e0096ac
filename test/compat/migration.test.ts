import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test"
import { execFileSync } from "node:child_process"
import { existsSync, readdirSync, rmSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/index.js"
import { Harness } from "../support/engine.js"
import { files } from "../support/state.js"
import { read } from "../support/suite.js"
import { options, Past } from "./past.js"
import { eachRelease } from "./releases.js"

/** How many points of a migration each kind of fault strikes. `MIGRATION_FAULTS=all` takes every one. */
const SAMPLE = Number(process.env.MIGRATION_FAULTS ?? 6) || Infinity
const DAY = 24 * 60 * 60 * 1000

eachRelease("the migration", (release) => {
  let past: Past, primary, saved, points, expected
  const stored = (...parts) => path.join(primary, ".git/opencode-worktree", ...parts)
  const manifest = (name) => `snapshots/${past.made[name].snapshot}.json`
  const edit = (name, fields) =>
    write(stored(), { [name]: JSON.stringify({ ...JSON.parse(read(stored(name))), ...fields }) })

  /** Puts the repository and its worktrees back as the release left them. */
  function rewind() {
    for (const [at, folder] of [primary, past.parent].entries()) {
      for (const name of readdirSync(folder)) rmSync(path.join(folder, name), { recursive: true })
      execFileSync("cp", ["-a", `${saved}/${at}/.`, folder])
    }
  }

  async function migrate(fault?) {
    const [preload, program] = ["../faults/faults.ts", "migrate.ts"].map((name) => path.join(import.meta.dir, name))
    const job = JSON.stringify({ place: { primary, parent: past.parent }, fault })
    const child = Bun.spawn([process.execPath, "--preload", preload, program, job], { env: past.sandbox.env })
    const [printed] = await Promise.all([child.stdout.text(), child.exited])
    return printed && JSON.parse(printed)
  }

  /** All that a user finds afterwards, with each snapshot restored once git has deleted what it may. */
  async function outcome() {
    await using t = new Harness()
    const project = await t.open(primary, options)
    await project.refresh()
    await project.settled()
    const { worktrees } = await project.rpc("list")
    const found = {
      problems: (await project.rpc("status")).problems
        // The snapshot of a create that is rolled back gets a new id each time.
        .map((problem) => (/still being made/.test(problem) ? problem.replaceAll(/\d{8}-\d{6}-\w{6}/g, "ID") : problem))
        .toSorted(),
      worktrees: worktrees.map(({ slug, port, protectedBy, directory }) => [slug, port, protectedBy, files(directory)]),
      branches: project.git("for-each-ref", "refs/heads"),
      published: past.published(),
      folders: readdirSync(stored()).filter((name) => /^(snapshots|intents|locks|ports|landed|pruned)$/.test(name)),
      starts: worktrees.map(({ slug }) => JSON.parse(read(stored("worktrees", slug, "record.json"))).start),
      snapshots: {},
    }
    past.collect()
    const { snapshots } = await project.rpc("snapshots")
    for (const { id, name } of snapshots.toSorted((left, right) => left.name.localeCompare(right.name))) {
      const { directory, notes } = await project.rpc("restore", { id })
      found.snapshots[name] = { notes, ...past.work(directory), staged: past.git(directory, "diff", "--cached") }
    }
    await project.settled()
    return found
  }

  beforeAll(async () => {
    past = new Past(release)
    await past.live()
    primary = past.project.directory
    saved = past.sandbox.folder("saved")
    for (const [at, folder] of [primary, past.parent].entries()) execFileSync("cp", ["-a", folder, `${saved}/${at}`])
    rewind()
    points = await migrate()
    expected = await outcome()
  }, 300_000)
  beforeEach(rewind)
  afterAll(() => past?.stop())

  test("leaves no old folder, and moves nothing the second time", async () => {
    expect(expected).toMatchObject({ folders: [], published: [] })
    expect(expected.snapshots.removed).toMatchObject(past.made.removed.before)
    await migrate()
    expect((await migrate()).filter(({ call }) => call === "rename")).toEqual([])
  })

  test.each(["sigkill", "fail"])(
    "is finished after a fault of the kind %s",
    async (kind) => {
      const step = Math.max(1, Math.floor(points.length / SAMPLE))
      const chosen = points.slice(Math.floor(Math.random() * step)).filter((_, at) => at % step === 0)
      expect(points.length).toBeGreaterThan(100)
      for (const point of chosen) {
        rewind()
        await migrate({ ...point, kind })
        expect(await outcome(), `${kind} at ${point.call} ${point.nth}`).toEqual(expected)
      }
    },
    Math.min(SAMPLE, 2000) * 60_000,
  )

  test("is done once when two servers start together", async () => {
    await Promise.all([migrate(), migrate()])
    expect(await outcome()).toEqual(expected)
  })

  test("leaves damaged and newer files alone, and status names them", async () => {
    write(stored(), { [manifest("removed")]: "{" })
    edit(manifest("reset"), { version: 99 })
    const untouched = () => [
      ...["removed", "reset"].map((name) => read(stored(manifest(name)))),
      ...["removed", "reset"].map((name) => files(stored("snapshots", past.made[name].snapshot))),
      past.project.git("rev-parse", `refs/opencode/snapshots/${past.made.removed.snapshot}`),
    ]
    const before = untouched()
    const { problems, snapshots } = await outcome()
    expect(untouched()).toEqual(before)
    expect(problems.filter((problem) => !expected.problems.includes(problem)).toSorted()).toEqual(
      ["removed", "reset"]
        .map((name) => stored(manifest(name)))
        .toSorted()
        .map((file) => expect.stringContaining(file)),
    )
    expect(snapshots.merging).toEqual(expected.snapshots.merging)
  })

  test("an undo of that release's removal is refused, and points to restore", async () => {
    await using t = new Harness()
    const project = await t.open(primary, options)
    await expect(project.rpc("undo", { id: past.made.removed.snapshot })).rejects.toThrow(/earlier release.*`restore`/)
  })

  test("marks a snapshot whose commit is lost as broken, and still restores its files", async () => {
    const { snapshot } = past.made.removed
    edit(manifest("removed"), { commit: "1".repeat(40) })
    write(primary, { [`.git/refs/opencode/snapshots/${snapshot}`]: `${"1".repeat(40)}\n` })
    await using t = new Harness()
    const project = await t.open(primary, options)
    expect((await project.rpc("status")).problems.join()).toContain(`Snapshot ${snapshot} is broken`)
    project.git("log", "--all")
    expect(read((await project.rpc("restore", { id: snapshot })).directory, ".env")).toContain("secret")
  })

  test.skipIf(release.version === "0.1.0")("keeps the days that the user had set", async () => {
    edit(manifest("removed"), { days: 7 })
    await using t = new Harness()
    const { snapshots } = await (await t.open(primary, { snapshotDays: 50 })).rpc("snapshots")
    const days = (name) => snapshots.filter((item) => item.name === name).map((it) => (it.expires - it.created) / DAY)
    expect([days("removed"), days("reset")]).toEqual([[7], [50]])
  })

  test("deletes trash that was left beside a worktree, once its disk is there", async () => {
    const [id, disk] = ["20260101-000000-abcdef", path.join(past.parent, "disk")]
    write(stored(), { [`trash/${id}.json`]: JSON.stringify({ version: 1, directory: path.join(disk, "gone") }) })
    await migrate()
    write(disk, { [`.opencode-trash-${id}/file`]: "" })
    await migrate()
    expect([readdirSync(disk), existsSync(stored("locks"))]).toEqual([[], false])
  })
})
