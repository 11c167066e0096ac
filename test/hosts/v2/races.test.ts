import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { Project, startServer, until } from "../../../packages/testkit/index.js"
import { mcp } from "../../support/mcp.js"
import { resources } from "../../support/resources.js"
import { entries, locations, suite } from "../../support/suite.js"

const t = suite(2, () => ({ options: { branch: "race/{name}" } }))
const times = (count, run) => Promise.all(Array.from({ length: count }, (_, index) => run(index)))

test("20 creates of one name give 20 worktrees", async () => {
  const directories = await times(20, () => t.project.create("same"))
  expect(new Set(directories).size).toBe(20)
  expect(entries(t.project).toSorted()).toEqual(directories.toSorted())
  expect((await t.project.rows()).toSorted()).toEqual(directories.toSorted())
  await times(20, (index) => t.project.remove(directories[index]))
  expect([entries(t.project), await t.project.rows(), t.project.git("branch")]).toEqual([[], [], "* main"])
})

test("10 removes of one worktree, through two servers, make one teardown and one event", async () => {
  await using second = await startServer({ sandbox: t.server.sandbox })
  const projects = [t.project, await Project.open(second, t.project.directory)]
  const directory = await t.project.create("contested")
  const bystander = await t.project.create("bystander")
  const hook = t.probe.hold("remove.before", (input) => input.directory === directory)
  const removals = times(10, (index) => projects[index % 2].remove(directory))
  await hook.reached
  // Neither server makes another worktree wait for that hook.
  await projects[1].reset(bystander)
  await projects[0].remove(bystander)
  hook.release()
  await removals
  await Promise.all(projects.map(async (project) => project.event("created", await project.create("barrier"))))
  expect(t.probe.seen("remove.before", directory)).toHaveLength(1)
  expect(projects.flatMap((project) => project.events("removed", directory))).toHaveLength(1)
})

test("no Location is left after a removal that races with their starts", async () => {
  const project = await t.server.project({ files: { "a/x": "", "b/x": "" } })
  for (let round = 0; round < 3; round++) {
    const directory = await project.create("booting")
    const removal = project.remove(directory)
    const loads = ["", "/a", "/b"].map(async (folder) => {
      do await t.server.request("GET", "/api/location", { directory: directory + folder }).catch(() => {})
      while (existsSync(directory))
    })
    await Promise.all([removal, ...loads])
    expect((await locations(t.server)).filter((item) => item.startsWith(directory))).toEqual([])
    expect(await project.rows()).toEqual([])
  }
})

test("a refresh loop never brings a row back, nor prunes what is being made or removed", async () => {
  const project = await t.server.project()
  const done = new AbortController()
  const loop = times(2, async () => {
    while (!done.signal.aborted) await project.refresh()
  })
  try {
    for (let round = 0; round < 40; round++) {
      const directory = await project.create("looped")
      expect(await project.rows()).toEqual([directory])
      await project.remove(directory)
      expect(await project.rows()).toEqual([])
    }
  } finally {
    done.abort()
    await loop
  }
  await until(() => project.events("removed").length >= 40)
  expect(project.events("removed").map((event) => event.reason)).toEqual(Array(40).fill("removed"))
})

test.each([
  ["refresh", () => ({}), { output: null }],
  ["create", () => ({ name: "from-hook" }), { output: { directory: expect.stringContaining("from-hook") } }],
  [
    "remove",
    (directory) => ({ directory, force: true }),
    { error: expect.stringContaining("would wait for that hook forever") },
  ],
])("a hook that calls %s does not deadlock", async (method, input, outcome) => {
  const directory = await t.project.create(`calls-${method}`)
  t.probe.on("remove.before", () => ({ call: { method, input: input(directory) } }))
  await t.project.remove(directory)
  expect(t.probe.calls.filter((call) => call.kind === "called").map((call) => call.input)).toEqual([outcome])
})

test("a worktree that is made inside one whose removal has begun stops that removal", async () => {
  const directory = await t.project.create("outer")
  let inner
  t.probe.on("remove.evicted", async () => void (inner = await t.project.create("inner", { directory })))
  await expect(t.project.remove(directory, { force: true })).rejects.toThrow("is inside it")
  expect(existsSync(`${inner}/README.md`)).toBe(true)
})

test.if(process.platform === "linux")("30 cycles leave no child, Location or descriptor behind", async () => {
  await using server = await startServer()
  const child = mcp(server)
  const project = await server.project({ config: child.config })
  const cycle = async () => {
    const directory = await project.create("cycle")
    await child.start(directory)
    await project.remove(directory)
  }
  await cycle()
  const before = await resources(server)
  for (let round = 0; round < 30; round++) await cycle()
  await until(async () => Object.entries(await resources(server)).every(([name, count]) => count <= before[name]))
  expect(child.notes("exit", project.events("removed")[0].directory)).toHaveLength(31)
})
