import { expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { engine } from "../../support/engine.js"
import { gate } from "../../support/gate.js"
import { gitPause } from "../../support/git-pause.js"
import { Inside } from "../../support/inside.js"
import { identify } from "../../support/landing.js"
import { pids } from "../../support/pids.js"
import { state } from "../../support/state.js"
import { alive, branches, entries, list, read } from "../../support/suite.js"

// test/faults kills each operation at every step, and compares the files, refs and indexes. These check what it does
// not: hooks, events, and work that is done between the kill and the recovery.

const t = engine()
const pause = gitPause(t.sandbox)
const temporary = t.sandbox.folder("tmp")
const options = { branch: "crash/{name}" }

/** A project with a worktree that has edits. */
async function edited() {
  const project = await t.another({ options, files: { ".gitignore": ".env\n" } })
  const directory = await project.create("task")
  write(directory, { "README.md": "edited", "new.txt": "new", ".env": "secret" })
  await project.settled()
  return { project, directory, before: state(t.git, directory) }
}

/**
 * Runs an operation in another process, and kills that at a step: a `git` command, the `command` of an option in the
 * worktree `directory`, the publishing of an `event`, or once an event is `published`. `alive` runs just before.
 */
async function crash(project, step, operation, alive = async () => {}) {
  await using child = spawnEngine(t.sandbox, { env: { ...pause.env, TMPDIR: temporary }, hangAt: step.event })
  const held = gate(t.sandbox)
  const doomed = await child.open(project.directory, {
    ...options,
    ...(step.command && { [step.command]: held.command }),
  })
  using _ = { [Symbol.dispose]: pause.clear }
  if (step.git) pause.at(...step.git)
  const cutShort = operation(doomed).catch(() => {})
  if (step.git) await pause.reached()
  else if (step.command) await held.started(step.directory)
  else await until(() => doomed.events(step.event ?? step.published)[0])
  await alive()
  await child.kill()
  await cutShort
  return doomed
}

async function recover(project) {
  await project.refresh()
  await project.settled()
}

const snapshotOf = async (project, directory) =>
  (await project.rpc("snapshots")).snapshots.find((item) => item.directory === directory)?.id

async function halfMade() {
  const project = await t.another({ options })
  const directory = path.join(project.parent, "cut")
  await crash(project, { command: "setup", directory }, (doomed) => doomed.create("cut", { directory: project.parent }))
  return { project, directory }
}

test("a create that is killed in its setup is rolled back through remove.before, with no event or snapshot", async () => {
  const { project, directory } = await halfMade()
  await recover(project)
  expect([existsSync(directory), entries(project), branches(project)]).toEqual([false, [], ["main"]])
  expect(t.probe.seen("remove.before", directory)).toHaveLength(1)
  expect([project.published, await snapshotOf(project, directory)]).toEqual([[], undefined])
})

test.skipIf(process.platform !== "linux")("a command ends with a server that is killed as it starts", async () => {
  using noted = pids(t.sandbox)
  const { directory, parent } = await t.another()
  // The moment is short, so there are several tries at it.
  for (const name of ["a", "b", "c", "d", "e"]) {
    await using child = spawnEngine(t.sandbox)
    const setup = `${noted.note(name, "$$")}; kill -s KILL -- -${child.pid}; exec sleep 600`
    await (await child.open(directory, { setup })).create(name, { directory: parent }).catch(() => {})
    const pid = await noted.get(name)
    await until(() => !alive(pid), { seconds: 5 })
  }
})

test("work that was done in a half-made worktree is saved before the rollback", async () => {
  const { project, directory } = await halfMade()
  write(directory, { "mine.txt": "mine" })
  await recover(project)
  const restored = await project.rpc("restore", { id: await snapshotOf(project, directory) })
  expect(read(restored.directory, "mine.txt")).toBe("mine")
})

test("a create that is killed before its event is finished", async () => {
  const project = await t.another({ options })
  await crash(project, { event: "created" }, (doomed) => doomed.create("owed", { directory: project.parent }))
  await recover(project)
  const directory = path.join(project.parent, "owed")
  expect([project.events("created"), await project.rows()]).toMatchObject([
    [{ directory, branch: "crash/owed" }],
    [directory],
  ])
})

test.each([
  ["remove", "in teardown", { command: "teardown" }],
  ["remove", "in the snapshot", { git: ["after", "update-ref*refs/opencode"] }],
  ["reset", "in the snapshot", { git: ["before", "update-ref*refs/opencode"] }],
])("a %s that is killed %s leaves the worktree whole, with no event, snapshot or problem", async (method, _, step) => {
  const { project, directory, before } = await edited()
  await crash(project, { ...step, directory }, (doomed) => doomed[method](directory, { force: true }))
  await recover(project)
  expect(state(t.git, directory)).toEqual(before)
  expect(project.git("worktree", "list", "--porcelain")).not.toContain("locked")
  expect([project.events("removed"), project.events("reset"), await snapshotOf(project, directory)]).toEqual([
    [],
    [],
    undefined,
  ])
  expect([
    list(temporary).filter((name) => name.startsWith("opencode-worktree-")),
    (await project.rpc("status")).problems,
  ]).toEqual([[], []])
})

test("a sweep that a kill cut short is finished", async () => {
  const { project, directory, before } = await edited()
  t.commit(directory, Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`many/${index}`, ""])))
  await crash(project, { published: "removed" }, (doomed) => doomed.remove(directory))
  await recover(project)
  const id = await snapshotOf(project, directory)
  expect(list(Inside.snapshotFiles(project, id))).toEqual([".env"])
  expect(state(t.git, (await project.rpc("restore", { id })).directory).files).toMatchObject(before.files)
})

test("a removal is left alone while its process lives, and is then finished, with one event", async () => {
  const { project, directory, before } = await edited()
  async function leftAlone() {
    await project.refresh()
    expect([project.events("removed"), Inside.pending(project).length]).toEqual([[], 1])
  }
  await crash(project, { event: "removed" }, (doomed) => doomed.remove(directory, { force: true }), leftAlone)
  await recover(project)
  const events = project.events("removed", directory)
  expect([events, branches(project)]).toMatchObject([[{ reason: "removed", branch: "crash/task" }], ["main"]])
  await t.probe.next("removed", directory)
  await project.rpc("restore", { id: events[0].snapshot })
  expect(state(t.git, directory)).toEqual(before)
})

test("a file that appears at the path of a removal that was killed is kept, and so is the one it replaces", async () => {
  const { project, directory, before } = await edited()
  await crash(project, { git: ["after", "update-ref*refs/opencode"] }, (doomed) =>
    doomed.remove(directory, { force: true }),
  )
  write(directory, { ".env": "since" })
  await recover(project)
  expect([state(t.git, directory), project.events("removed")]).toEqual([before, []])
  const [problem] = (await project.rpc("status")).problems
  const [, found] = problem.match(/the changed ones are in (\S+)\. /)
  expect(read(found, ".env")).toBe("since")
  rmSync(found, { recursive: true })
  expect((await project.rpc("status")).problems).toEqual([])
})

test("a reset that is killed before the checkout is rolled back, and loses nothing done since", async () => {
  const { project, directory, before } = await edited()
  await crash(project, { git: ["before", "checkout-index"] }, (doomed) => doomed.reset(directory))
  write(directory, { "since.txt": "since" })
  await recover(project)
  expect([project.events("reset"), t.probe.seen("reset.after", directory), read(directory, "since.txt")]).toEqual([
    [],
    [],
    "since",
  ])
  rmSync(path.join(directory, "since.txt"))
  expect(state(t.git, directory)).toEqual(before)
})

test("a reset that is killed in reset.after is finished, with its hook and event, and loses nothing done since", async () => {
  const { project, directory, before } = await edited()
  await crash(project, { command: "setup", directory }, (doomed) => doomed.reset(directory))
  write(directory, { "since.txt": "since" })
  await recover(project)
  const events = project.events("reset", directory)
  expect([events.length, t.probe.seen("reset.after", directory).length]).toEqual([1, 1])
  expect([read(directory, "README.md"), read(directory, "since.txt")]).toEqual(["# Test\n", "since"])
  const restored = await project.rpc("restore", { id: events[0].snapshot })
  expect(state(t.git, restored.directory).files).toEqual(before.files)
})

test.each([
  ["in its check", { command: "check" }, false],
  ["before its event", { event: "landed" }, true],
  ["in the removal", { command: "teardown" }, true],
])("a land that is killed %s has happened whole and has its event, or not at all", async (_, step, lands) => {
  const { project, directory, before } = await edited()
  const tip = t.commit(identify(project).directory, { "main.txt": "" })
  const killed = await crash(project, { ...step, directory }, (doomed) => doomed.rpc("land", { directory }))
  await recover(project)
  expect([project.git("rev-parse", lands ? "main^" : "main"), project.git("status", "--short")]).toEqual([tip, ""])
  expect([existsSync(path.join(project.directory, "new.txt")), list(project.parent)]).toEqual(
    lands ? [true, []] : [false, ["task"]],
  )
  if (!lands) expect(state(t.git, directory)).toEqual(before)
  const earlier = step.event ? [] : killed.events("landed")
  expect([...earlier, ...project.events("landed")]).toHaveLength(lands ? 1 : 0)
})
