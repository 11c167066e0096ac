import { afterAll, beforeAll, expect, test } from "bun:test"
import { existsSync, rmSync, utimesSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { engine } from "../../support/engine.js"
import { gitPause } from "../../support/git-pause.js"
import { Inside } from "../../support/inside.js"
import { read } from "../../support/suite.js"

const unshare = "unshare --user --map-root-user"
const otherPids = `${unshare} --pid --fork --mount-proc`
const otherName = `${unshare} --uts sh -c 'hostname elsewhere && exec "$0" "$@"'`

/** A test that needs a namespace, which not every machine permits. */
function testIn(line, name, body) {
  if (Bun.spawnSync(["sh", "-c", `${line} true`]).success) test(name, body)
  else test.skip(`${name} (unshare is not permitted here)`, body)
}

const t = engine()
const pause = gitPause(t.sandbox)
let first
beforeAll(() => void (first = spawnEngine(t.sandbox, { env: pause.env })))
afterAll(() => first.kill())

/** Makes the locks look as they would after a day's sleep. */
function age(project) {
  const then = new Date(Date.now() - 24 * 3600_000)
  for (const file of [...Inside.locks(project), ...Inside.servers(project)]) utimesSync(file, then, then)
}

/** Starts a create on a new project, and waits until its `setup` is running. */
async function inSetup(on) {
  const gate = on.sandbox.folder("gate")
  const project = await on.another({
    options: { setup: `: > ${gate}/reached; while [ -e ${gate}/reached ]; do sleep 0.05; done` },
  })
  const parent = on.sandbox.folder("worktrees")
  const done = project.create("slow", { directory: parent }).catch((error) => error)
  await until(() => existsSync(path.join(gate, "reached")))
  return { project, directory: path.join(parent, "slow"), finish: () => (rmSync(path.join(gate, "reached")), done) }
}

/** Refreshes from this process while the other is suspended, and then from the other. */
async function sleepAndLook(project) {
  const before = Inside.pending(project)
  expect(before).toHaveLength(1)
  process.kill(first.pid, "SIGSTOP")
  try {
    age(project)
    await (await t.open(project.directory)).refresh()
    expect(Inside.pending(project)).toEqual(before)
  } finally {
    process.kill(first.pid, "SIGCONT")
  }
  age(project)
  await project.refresh()
  expect(Inside.pending(project)).toEqual(before)
  // A server that looks at its own lock must not drop it by doing so.
  await (await t.open(project.directory)).refresh()
  expect(Inside.pending(project)).toEqual(before)
}

test("a server that is suspended during setup keeps its create", async () => {
  const { project, directory, finish } = await inSetup(first)
  await sleepAndLook(project)
  expect(await finish()).toBe(directory)
  expect(read(directory, "README.md")).toBe("# Test\n")
  await project.settled()
})

test("a server that is suspended during a removal keeps it, and its snapshot", async () => {
  const project = await first.another()
  const directory = await project.create("dirty")
  write(directory, { "README.md": "edited" })
  pause.at("after", "update-ref*refs/opencode")
  const done = project.remove(directory, { force: true }).catch((error) => error)
  await pause.reached()
  await sleepAndLook(project).finally(pause.resume)
  expect(await done).toBeUndefined()
  await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
  expect(read(directory, "README.md")).toBe("edited")
})

testIn(otherPids, "a server in another pid namespace leaves a live create alone", async () => {
  await using contained = spawnEngine(t.sandbox, { line: `exec ${otherPids}` })
  const { project, directory, finish } = await inSetup(first)
  await (await contained.open(project.directory)).refresh()
  expect(Inside.pending(project)).toHaveLength(1)
  expect(await finish()).toBe(directory)
  expect(read(directory, "README.md")).toBe("# Test\n")
})

async function freedAtOnce(line) {
  await using doomed = spawnEngine(t.sandbox, { line })
  const { project, directory, finish } = await inSetup(doomed)
  const other = await t.open(project.directory)
  await other.refresh()
  const [id] = Inside.servers(project)

  await doomed.kill()
  await finish()
  await other.refresh()
  expect([Inside.pending(project), existsSync(directory)]).toEqual([[], false])
  await until(() => Inside.locks(project).length === 0 && !Inside.servers(project).includes(id))
}

test("a killed server's locks and operations are free at once", () => freedAtOnce("exec"))
testIn(otherName, "so are those of a killed server with another host name", () => freedAtOnce(`exec ${otherName}`))
