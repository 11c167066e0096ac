import { afterAll, beforeAll, expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { Repository } from "../../packages/engine/git/repository.js"
import { Name } from "../../packages/engine/name.js"
import { FileLock } from "../../packages/engine/store/file-lock.js"
import { Project, Sandbox, startServer, until, write } from "../../packages/testkit/index.js"
import { gitPause } from "../support/git-pause.js"
import { identify } from "../support/landing.js"
import { Probe } from "../support/probe.js"
import { state } from "../support/state.js"
import { branches, entries, list, read, stored } from "../support/suite.js"

const sandbox = new Sandbox()
const pause = gitPause(sandbox)
const probe = new Probe()
const parent = sandbox.folder("worktrees")
const temporary = sandbox.folder("tmp")
const git = (...args) => sandbox.git(...args)
let server, project

beforeAll(async () => {
  server = await startServer({ sandbox, env: { ...pause.env, TMPDIR: temporary } })
  project = await server.project({
    options: { branch: "crash/{name}" },
    plugins: [probe.plugin(sandbox)],
    files: { ".gitignore": ".env\n" },
  })
  identify(project)
})
afterAll(async () => {
  await Promise.all([server.stop(), probe.stop()])
  sandbox.remove()
})

/** Each of these arranges for the server to stop at one step, and returns a function that waits until it has. */
const inGit = (when, pattern) => () => (pause.at(when, pattern), pause.reached)
const inHook = (name) => () => {
  const { reached } = probe.hold(name)
  return () => reached
}

/** Kills the server and its git at a step, and starts it again. Loading the project is all that it is asked. */
async function crash(arrange, operation, meanwhile = () => {}) {
  const reached = arrange()
  const cutShort = operation().catch(() => {})
  await reached()
  await server.kill()
  await cutShort
  pause.clear()
  probe.clear()
  meanwhile()
  await server.start()
  await project.load(project.directory)
  await until(() =>
    ["intents", "locks", "trash", "sweeps", "landings"].every((folder) => list(stored(project, folder)).length === 0),
  )
}

/** Events that were owed have arrived by the time a later one has. */
async function published(name, directory) {
  await project.event("created", await project.create("barrier"))
  return project.events(name, directory)
}

async function worktree(name, dirty = true) {
  const directory = await project.create(name, { directory: parent })
  if (dirty) write(directory, { "README.md": "edited", "new.txt": "new", ".env": "secret" })
  return { directory, before: state(git, directory) }
}

test.each([
  ["before git knows it", inGit("before", "worktree?add"), false],
  ["once git knows it", inGit("after", "worktree?add"), false],
  [
    "in the checkout",
    inGit("after", "worktree?add"),
    false,
    (d) =>
      ["README.md", `${project.directory}/.git/worktrees/cut/index`].forEach((file) => rmSync(path.resolve(d, file))),
  ],
  ["in create.after", inHook("create.after"), true],
])("a create that is killed %s is rolled back", async (_, arrange, setUp, meanwhile = () => {}) => {
  const directory = path.join(parent, "cut")
  await crash(
    arrange,
    () => project.create("cut", { directory: parent }),
    () => meanwhile(directory),
  )
  expect(existsSync(directory)).toBe(false)
  expect([...entries(project), ...(await project.rows())]).not.toContain(directory)
  expect(branches(project)).not.toContain("crash/cut")
  expect(probe.seen("remove.before", directory)).toHaveLength(setUp ? 1 : 0)
  expect([await published("created", directory), project.events("removed", directory)]).toEqual([[], []])
  expect((await project.rpc("snapshots")).snapshots.filter((item) => item.directory === directory)).toEqual([])
})

test("work that was done in a half-made worktree is saved before the rollback", async () => {
  const directory = path.join(parent, "used")
  await crash(
    inHook("create.after"),
    () => project.create("used", { directory: parent }),
    () => write(directory, { "mine.txt": "mine" }),
  )
  const { id } = (await project.rpc("snapshots")).snapshots.find((item) => item.directory === directory)
  expect(read((await project.rpc("restore", { id })).directory, "mine.txt")).toBe("mine")
})

test("a create that is killed before its event is finished", async () => {
  const directory = path.join(parent, "owed")
  // No git command or hook runs in the last step, so the intent is moved on to it by hand.
  const advance = () => {
    const [name] = list(stored(project, "intents"))
    write(stored(project, "intents"), {
      [name]: read(stored(project, "intents", name)).replace('"setup"', '"announce"'),
    })
  }
  await crash(inHook("create.after"), () => project.create("owed", { directory: parent }), advance)
  expect(await published("created", directory)).toMatchObject([{ branch: "crash/owed" }])
  expect(await project.rows()).toContain(directory)
})

test.each([
  ["remove", "in remove.before", inHook("remove.before")],
  ["remove", "in the snapshot", inGit("after", "update-ref?refs/opencode")],
  ["remove", "as it looks at what it took", inGit("before", "snapshots/*/files*status")],
  ["remove", "in the pack", inGit("after", "pack-objects")],
  ["reset", "with its files moved aside", inGit("before", "pack-objects")],
  ["reset", "in the snapshot", inGit("after", "update-ref?refs/opencode")],
])("a %s that is killed %s leaves the worktree whole", async (method, _, arrange) => {
  const { directory, before } = await worktree("whole")
  const refs = project.git("for-each-ref", "refs/opencode")
  await crash(arrange, () => project[method](directory, { force: true }))
  expect(state(git, directory)).toEqual(before)
  expect(project.git("for-each-ref", "refs/opencode")).toBe(refs)
  expect(project.git("worktree", "list", "--porcelain")).not.toContain("locked")
  expect([
    list(temporary).filter((name) => name.startsWith("opencode-worktree-")),
    (await project.rpc("status")).problems,
  ]).toEqual([[], []])
  expect([await published("removed", directory), project.events("reset", directory)]).toEqual([[], []])
})

let releaseEntries
const holdEntries = () =>
  (releaseEntries = FileLock.take(Repository.find(project.directory), stored(project, "locks", Name.hash("entries"))))

test.each([
  [
    "after the rename",
    (d) => () => (
      holdEntries(),
      () =>
        until(
          () =>
            !existsSync(d) &&
            list(stored(project, "intents")).some(
              (name) => name.endsWith(".json") && read(stored(project, "intents", name)).includes('"taken"'),
            ),
        )
    ),
    () => releaseEntries(),
  ],
  ["after git's entry", () => inGit("before", "branch?--delete"), () => {}],
  ["after the branch", () => inGit("after", "branch?--delete"), () => {}],
])("a remove that is killed %s is finished, with its event", async (step, arrange, meanwhile) => {
  const { directory, before } = await worktree(step)
  await crash(arrange(directory), () => project.remove(directory, { force: true }), meanwhile)
  const events = await published("removed", directory)
  expect(events).toMatchObject([{ reason: "removed", branch: Name.branch("crash/{name}", step) }])
  expect([...entries(project), ...(await project.rows())]).not.toContain(directory)
  expect(branches(project)).not.toContain(events[0].branch)
  expect(probe.seen("removed", directory)).toHaveLength(1)
  await project.rpc("restore", { id: events[0].snapshot })
  expect(state(git, directory)).toEqual(before)
})

test("a file that appears at the path of a removal that was killed is kept, and so is the one it replaces", async () => {
  const { directory } = await worktree("refilled")
  const operation = () => project.remove(directory, { force: true })
  await crash(inGit("after", "pack-objects"), operation, () => write(directory, { ".env": "since" }))
  const { id } = (await project.rpc("snapshots")).snapshots.find((item) => item.directory === directory)
  const beside = (await project.rpc("restore", { id })).directory
  expect([read(directory, ".env"), read(directory, "new.txt"), read(beside, ".env")]).toEqual([
    "since",
    "new",
    "secret",
  ])
})

test("a sweep that a kill cut short is finished at the next start", async () => {
  const { directory, before } = await worktree("unswept")
  const many = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`many/${index}`, ""]))
  sandbox.commit(directory, many)
  const sweeping = () => () => until(() => project.events("removed", directory)[0])
  await crash(sweeping, () => project.remove(directory))
  const [{ snapshot }] = project.events("removed", directory)
  expect(list(stored(project, "snapshots", snapshot, "files"))).toEqual([".env"])
  expect(state(git, (await project.rpc("restore", { id: snapshot })).directory).files).toMatchObject(before.files)
})

test.each([
  ["before HEAD moves", inGit("before", "reset?--mixed")],
  ["before the checkout", inGit("before", "checkout-index")],
  ["in reset.after", inHook("reset.after")],
])("a reset that is killed %s is finished, and loses nothing done since", async (step, arrange) => {
  const { directory, before } = await worktree(step)
  await crash(
    arrange,
    () => project.reset(directory),
    () => write(directory, { "since.txt": "since" }),
  )
  const events = await published("reset", directory)
  expect([events.length, probe.seen("reset.after", directory).length, read(directory, "README.md")]).toEqual([
    1,
    1,
    "# Test\n",
  ])
  const [newest] = (await project.rpc("snapshots")).snapshots
  expect(
    step === "in reset.after"
      ? read(directory, "since.txt")
      : project.git("show", `refs/opencode/snapshots/${newest.id}:since.txt`),
  ).toBe("since")
  expect(state(git, (await project.rpc("restore", { id: events[0].snapshot })).directory).files).toEqual(before.files)
})

/** A worktree with a commit and an untracked file, behind a base that has moved on. */
async function finished() {
  const name = crypto.randomUUID()
  const { directory } = await worktree(name, false)
  sandbox.commit(directory, { [`${name}.committed`]: "" })
  write(directory, { [`${name}.draft`]: "" })
  const tip = sandbox.commit(project.directory, { [`${name}.main`]: "" })
  const has = (checkout) => list(checkout).filter((file) => file.startsWith(name)).length
  return { directory, tip, has, scratch: () => list(parent).filter((item) => item.startsWith(".opencode-landing")) }
}

test.each([
  ["while it combines", inGit("after", "cherry-pick"), false],
  ["before the branch moves", inGit("before", "--ff-only"), true],
  ["after the branch has moved", inGit("after", "--ff-only"), true],
  ["in the removal", inHook("remove.before"), true],
])("a land that is killed %s has happened whole, or not at all", async (_, arrange, lands) => {
  const { directory, tip, has, scratch } = await finished()
  await crash(arrange, () => project.rpc("land", { directory }))
  expect([project.git("rev-parse", lands ? "main^" : "main"), project.git("status", "--short"), scratch()]).toEqual([
    tip,
    "",
    [],
  ])
  expect([has(project.directory), has(directory)]).toEqual(lands ? [3, 0] : [1, 2])
  expect(await published("landed", directory)).toHaveLength(lands ? 1 : 0)
})

test.each([
  ["before the files", inGit("before", "read-tree?-m?-u")],
  ["after the files", inGit("after", "read-tree?-m?-u")],
  ["after the index", inGit("after", "read-tree?-m?-i")],
])("an update that is killed %s is finished", async (_, arrange) => {
  const { directory, tip, has, scratch } = await finished()
  await crash(arrange, () => project.rpc("update", { directory }))
  expect([git(directory, "rev-parse", "HEAD^"), has(directory), scratch()]).toEqual([tip, 3, []])
  expect(git(directory, "status", "--short")).toMatch(/^\?\? \S+draft$/)
})

test("a handoff that is killed is finished", async () => {
  const { directory, has } = await finished()
  await crash(inGit("before", "read-tree?-m?-u"), () => project.rpc("handoff", { directory }))
  expect([has(project.directory), has(directory)]).toEqual([3, 2])
})

test("another server's refresh leaves a live operation alone, and settles it once its server is dead", async () => {
  await using second = await startServer({ sandbox })
  const other = await Project.open(second, project.directory)
  const { directory } = await worktree("survivor", false)
  pause.at("before", "branch?--delete")
  const cutShort = project.remove(directory).catch(() => {})
  await pause.reached()
  await other.refresh()
  expect(list(stored(project, "intents"))).toHaveLength(1)
  await server.kill()
  await cutShort
  await other.refresh()
  expect((await other.event("removed", directory)).reason).toBe("removed")
})
