import { afterAll, beforeAll, expect, test } from "bun:test"
import { existsSync, mkdirSync, rmSync, utimesSync } from "node:fs"
import path from "node:path"
import { Name } from "../../packages/engine/name.js"
import { Paths } from "../../packages/engine/system/paths.js"
import { Project, Sandbox, startServer, until, write } from "../../packages/testkit/index.js"
import { gitPause } from "../support/git-pause.js"
import { startWrapped } from "../support/limited.js"
import { list, read, stored } from "../support/suite.js"

const unshare = "unshare --user --map-root-user"
const otherPids = `${unshare} --pid --fork --mount-proc`
const otherName = `${unshare} --uts sh -c 'hostname elsewhere && exec "$0" "$@"'`

/** A test that needs a namespace, which not every machine permits. */
function testIn(line, name, body) {
  if (Bun.spawnSync(["sh", "-c", `${line} true`]).success) test(name, body)
  else test.skip(`${name} (unshare is not permitted here)`, body)
}

const sandbox = new Sandbox()
const pause = gitPause(sandbox)
let server, second

beforeAll(async () => {
  server = await startServer({ sandbox, env: pause.env })
  second = await startServer()
})
afterAll(async () => {
  await Promise.all([server.stop(), second.stop()])
  sandbox.remove()
})

const intents = (project) => list(stored(project, "intents"))
const row = async (project, directory) =>
  (await project.rpc("list")).worktrees.find((item) => item.directory === directory)

/** Makes the locks look as they would after a day's sleep. */
function age(project) {
  const then = new Date(Date.now() - 24 * 3600_000)
  for (const folder of ["locks", "servers"])
    for (const name of list(stored(project, folder))) utimesSync(stored(project, folder, name), then, then)
}

/** Starts a create on a new project, and waits until its `setup` is running. */
async function inSetup(on) {
  const gate = on.sandbox.folder("gate")
  const project = await on.project({
    options: { setup: `: > ${gate}/reached; while [ -e ${gate}/reached ]; do sleep 0.05; done` },
  })
  const parent = on.sandbox.folder("worktrees")
  const done = project.create("slow", { directory: parent }).catch((error) => error)
  await until(() => existsSync(path.join(gate, "reached")))
  return { project, directory: path.join(parent, "slow"), finish: () => (rmSync(path.join(gate, "reached")), done) }
}

/** Refreshes from the second server while the first is suspended, and then from the first. */
async function sleepAndLook(project) {
  const before = intents(project)
  expect(before).toHaveLength(1)
  process.kill(server.pid, "SIGSTOP")
  try {
    age(project)
    await (await Project.open(second, project.directory)).refresh()
    expect(intents(project)).toEqual(before)
  } finally {
    process.kill(server.pid, "SIGCONT")
  }
  age(project)
  await project.refresh()
  expect(intents(project)).toEqual(before)
  // A server that looks at its own lock must not drop it by doing so.
  await (await Project.open(second, project.directory)).refresh()
  expect(intents(project)).toEqual(before)
}

test("a server that is suspended during setup keeps its create", async () => {
  const { project, directory, finish } = await inSetup(server)
  await sleepAndLook(project)
  expect(await finish()).toBe(directory)
  expect(read(directory, "README.md")).toBe("# Test\n")
  await until(() => list(stored(project, "locks")).length === 0)
})

test("a server that is suspended during a removal keeps it, and its snapshot", async () => {
  const project = await server.project()
  const directory = await project.create("dirty")
  write(directory, { "README.md": "edited" })
  pause.at("after", "update-ref?refs/opencode")
  const done = project.remove(directory, { force: true }).catch((error) => error)
  await pause.reached()
  await sleepAndLook(project).finally(pause.resume)
  expect(await done).toBeUndefined()
  await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
  expect(read(directory, "README.md")).toBe("edited")
})

testIn(otherPids, "a server in another pid namespace leaves a live create alone", async () => {
  await using contained = await startWrapped(`exec ${otherPids}`)
  const { project, directory, finish } = await inSetup(server)
  await (await Project.open(contained, project.directory)).refresh()
  expect(intents(project)).toHaveLength(1)
  expect(await finish()).toBe(directory)
  expect(read(directory, "README.md")).toBe("# Test\n")
})

async function freedAtOnce(line) {
  await using doomed = await startWrapped(line)
  const { project, directory, finish } = await inSetup(doomed)
  const loaded = path.join(doomed.sandbox.folder("worktrees"), "loaded")
  project.git("worktree", "add", "--quiet", "--detach", loaded)
  await project.load(loaded)
  const other = await Project.open(second, project.directory)
  await other.refresh()
  expect((await row(other, loaded)).activity).toBe("unknown")
  const [id] = list(stored(project, "servers"))

  await doomed.kill()
  await finish()
  expect((await row(other, loaded)).activity).toBe("idle")
  await other.refresh()
  expect([intents(project), existsSync(directory)]).toEqual([[], false])
  await until(() => list(stored(project, "locks")).length === 0 && !list(stored(project, "servers")).includes(id))
}

test("a killed server's locks, intents and notes are free at once", () => freedAtOnce("exec"))
testIn(otherName, "so are those of a killed server with another host name", () => freedAtOnce(`exec ${otherName}`))

test("a create by a 0.1.0 server on another machine is left alone until its lock is long stale", async () => {
  await using doomed = await startServer()
  const { project, directory, finish } = await inSetup(doomed)
  await doomed.kill()
  await finish()
  const [name] = intents(project)
  const owner = "00000000-1-00000000"
  const lock = Name.hash(Paths.key(directory))
  write(stored(project), {
    [`intents/${name}`]: JSON.stringify({ ...JSON.parse(read(stored(project, "intents", name))), owner }),
    [`locks/${lock}@${owner}`]: "",
  })
  mkdirSync(stored(project, "locks", `${lock}.lock`), { recursive: true })
  const other = await Project.open(second, project.directory)
  await other.refresh()
  expect(intents(project)).toEqual([name])

  age(project)
  await other.refresh()
  expect([intents(project), existsSync(directory)]).toEqual([[], false])
  await until(() => list(stored(project, "locks")).length === 0)
})
