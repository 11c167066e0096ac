import { describe, expect, test } from "bun:test"
import { existsSync, statSync } from "node:fs"
import path from "node:path"
import { configuration, Project, startServer, until, write } from "../../packages/testkit/index.js"
import { command } from "../support/command.js"
import { alive, hosts, list, pty, read, suite } from "../support/suite.js"

describe.each(hosts)("the command beside OpenCode %d", (host) => {
  const t = suite(host, () => ({ options: { check: 'echo "begun $WHO"; [ -z "$HANG" ] || sleep 600' } }))
  const cli = (env = {}) => command(t.server.sandbox, env)

  test("the server runs the operation, with its hooks, events and eviction, and the asker's variables", async () => {
    const { project } = t
    await project.load(project.directory)
    const { directory } = await cli().json(project.directory, "new", "served")
    await t.probe.next("created", directory)
    expect(await project.rows()).toContain(directory)
    await project.load(directory)
    const pid = await pty(t.server, directory)
    write(directory, { "served.txt": "" })
    expect(await cli({ WHO: "asker" })(directory, "land")).toMatchObject({
      code: 0,
      err: expect.stringContaining("  begun asker"),
    })
    await t.probe.next("removed", directory)
    await until(() => !alive(pid))
    expect([existsSync(directory), read(project.directory, "served.txt")]).toEqual([false, ""])

    const requests = path.join(project.directory, ".git/opencode-worktree/requests")
    const own = path.join(requests, list(requests)[0])
    expect([statSync(own).mode & 0o777, list(own)]).toEqual([0o700, ["open"]])
  })

  test("Ctrl+C cancels it there, and a running session is seen", async () => {
    const { project } = t
    const { directory } = await cli().json(project.directory, "new", "stopped")
    write(directory, { "stopped.txt": "" })
    for (const signal of ["SIGINT", "SIGHUP"]) {
      const land = cli({ HANG: "1" })(directory, "land")
      await land.see("  begun")
      land.interrupt(signal)
      expect(await land).toMatchObject({ code: 1, err: expect.stringContaining("It was cancelled") })
      expect(t.git(directory, "status", "--short")).toBe("?? stopped.txt")
    }

    await t.model.run(project, directory)
    expect((await cli().json(directory, "list")).worktrees).toMatchObject([{ name: "stopped", activity: "working" }])
    expect(JSON.parse((await cli()(directory, "land", "--json")).out).error.reason).toBe("session")
  })

  test("what it did alone is in the host's list when that opens the project", async () => {
    const primary = t.server.sandbox.repository({ "opencode.json": configuration(host, {}) })
    t.git(primary, "remote", "add", "origin", "git@example.com:team/alone.git")
    const project = await Project.open(t.server, primary)
    const [old, known] = [await project.create("old"), await project.create("known")]
    const unload = (directory) =>
      host === 2
        ? t.server.request("DELETE", "/api/debug/location", { directory })
        : t.server.request("POST", "/instance/dispose", { directory })
    expect((await cli()(project.directory, "status")).out).toMatch(/version \d+\.\d+\.\d+ of the plugin/)
    for (const directory of [old, known, project.directory]) await unload(directory)
    await until(async () => (await cli()(project.directory, "status")).out.includes("No OpenCode has it open"))
    await cli().json(project.directory, "remove", "old")
    const { directory, projectID } = await cli().json(project.directory, "new", "fresh")
    if (host === 2) expect([path.dirname(directory), projectID]).toEqual([path.dirname(known), project.id])
    await project.load(project.directory)
    await until(async () => Bun.deepEquals((await project.rows()).toSorted(), [directory, known].toSorted()))
  })
})

test("a request that comes while OpenCode 2 loads the project waits for that", async () => {
  await using server = await startServer()
  const hold = server.sandbox.folder("hold")
  const slow = `import { existsSync } from "node:fs"
    export default { id: "slow", async setup() { while (!existsSync(${JSON.stringify(`${hold}/go`)})) await Bun.sleep(20) } }`
  const directory = server.sandbox.repository({
    "opencode.json": configuration(2, { plugins: ["./slow"] }),
    "slow/server.js": slow,
  })
  const loading = server.request("GET", "/api/agent", { directory })
  const requests = path.join(directory, ".git/opencode-worktree/requests")
  const desk = () => list(path.join(requests, list(requests)[0]))
  await until(() => existsSync(requests) && list(requests).length > 0 && desk().includes("open"))
  let ended = false
  const listing = command(server.sandbox)(directory, "list").finally(() => (ended = true))
  await until(() => ended || desk().some((name) => name !== "open" && !/\.(request|new|tmp)$/.test(name)))
  write(hold, { go: "" })
  expect((await Promise.all([listing, loading]))[0]).toMatchObject({ code: 0 })
})
