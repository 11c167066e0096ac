import { describe, expect, test } from "bun:test"
import { Project, startServer, until } from "../../packages/testkit/index.js"
import { alive, failure, hosts, read, stored, suite } from "../support/suite.js"

// It starts a helper in a session of its own and outside the worktree, as task runners do.
const server = `
const helper = require("child_process").spawn("sleep", ["600"], { detached: true, cwd: "/", stdio: "ignore" })
require("http").createServer((_, response) => response.end(JSON.stringify([process.pid, helper.pid]))).listen(process.env.PORT, "127.0.0.1")`
const config = { files: { "server.cjs": server }, options: { serve: "node server.cjs" } }

const answer = (port) =>
  fetch(`http://127.0.0.1:${port}`).then(
    (response) => response.json(),
    () => undefined,
  )

describe.each(hosts)("serve on OpenCode %d", (host) => {
  const t = suite(host, () => config)
  const state = async (directory) =>
    (await t.project.rpc("list")).worktrees.find((item) => item.directory === directory).server
  async function served(name, project = t.project) {
    const directory = await project.create(name)
    const { port } = JSON.parse(
      read(stored(project, "ports", `${(await project.event("created", directory)).slug}.json`)),
    )
    const pids = () => until(() => answer(port), { what: "the dev server" })
    return { directory, port, pids, first: await pids() }
  }

  test("it restarts after a reset, and ends with its whole tree before a removal", async () => {
    const { directory, pids, first } = await served("whole")
    await t.project.reset(directory)
    expect(first.map(alive)).toEqual([false, false])
    const second = await pids()
    const seen = []
    t.probe.on("remove.evicted", () => void seen.push(...second.map(alive)))
    await t.project.remove(directory)
    expect(seen).toEqual([false, false])
  })

  test("a refused removal leaves it running", async () => {
    const { directory, pids, first } = await served("refused")
    t.project.git("worktree", "lock", directory)
    await failure(t.project.remove(directory))
    expect(await pids()).toEqual(first)
    t.project.git("worktree", "unlock", directory)
    await t.project.remove(directory)
  })

  test("it ends with its server, and comes back when the worktree is next opened", async () => {
    await using other = await startServer({ host })
    const project = await other.project(config)
    const { directory, pids, first } = await served("back", project)
    await other.kill()
    await until(() => !first.some(alive))
    await other.start()
    await Project.open(other, directory)
    await pids()
    await project.remove(directory)
  })

  test.if(host === 2)("it shows as stopped when it dies, and can be restarted and stopped", async () => {
    const { directory, port, pids, first } = await served("dies")
    expect(await state(directory)).toBe("running")
    process.kill(first[0], "SIGKILL")
    await until(async () => (await state(directory)) === "stopped")
    expect(alive(first[1])).toBe(false)
    expect(await t.project.rpc("serve", { directory: "dies" })).toEqual({})
    const second = await pids()
    await t.model.run(t.project, directory)
    expect(JSON.stringify(t.model.requests.at(-1).messages[0])).toMatch(
      new RegExp(`running on port ${port}.*stash is shared`),
    )
    await t.project.rpc("serve", { directory, stop: true })
    expect([second.map(alive), await state(directory)]).toEqual([[false, false], "stopped"])
  })
})
