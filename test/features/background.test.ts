import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { Processes } from "../../packages/engine/process/processes.js"
import { until } from "../../packages/testkit/index.js"
import { alive, failure, hosts, read, suite } from "../support/suite.js"

describe.each(hosts)("the processes of commands on OpenCode %d", (host) => {
  const t = suite(host)

  /** Has commands note their pids by name. What is still running at the end of the test is ended. */
  function pids() {
    const folder = t.server.sandbox.folder("pids")
    const seen = []
    return {
      note: (name, pid = "$!") => `echo ${pid} > ${folder}/${name}`,
      async get(name) {
        seen.push(await until(() => existsSync(path.join(folder, name)) && Number(read(folder, name))))
        return seen.at(-1)
      },
      [Symbol.dispose]: () => seen.filter(alive).forEach((pid) => Processes.signal(pid, "SIGKILL")),
    }
  }

  test("what a command left in the background ends with its own worktree", async () => {
    using noted = pids()
    const project = await t.another({ options: { setup: `sleep 600 & ${noted.note("$OPENCODE_WORKTREE_NAME")}` } })
    const [directory] = [await project.create("one"), await project.create("two")]
    const both = [await noted.get("one"), await noted.get("two")]
    expect(both.map(alive)).toEqual([true, true])
    await project.remove(directory)
    expect(both.map(alive)).toEqual([false, true])
  })

  test("a command that fails takes its background with it", async () => {
    using noted = pids()
    const project = await t.another({ options: { setup: `cd /; sleep 600 & ${noted.note("left")}; exit 1` } })
    await failure(project.create("failing"))
    const pid = await noted.get("left")
    await until(() => !alive(pid), { seconds: 5 })
  })

  test.each(["SIGKILL", "SIGTERM"])("commands and their background end with a server that gets %s", async (signal) => {
    using noted = pids()
    const setup = [`sleep 600 & ${noted.note("left")}`, `trap '' TERM; ${noted.note("running", "$$")}; exec sleep 600`]
    const project = await t.another({ options: { setup } })
    const body = { projectID: project.id, name: "cut" }
    const route = host === 2 ? "/api/worktree" : "/experimental/worktree"
    t.server.request("POST", route, { directory: project.directory, body }).catch(() => {})
    const both = [await noted.get("left"), await noted.get("running")]
    await t.server.kill(signal)
    await until(() => !both.some(alive), { seconds: 5 }).finally(() => t.server.start())
  })
})
