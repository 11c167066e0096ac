import { describe, test } from "bun:test"
import { until } from "../../packages/testkit/index.js"
import { pids } from "../support/pids.js"
import { alive, hosts, suite } from "../support/suite.js"

describe.each(hosts)("the processes of commands on OpenCode %d", (host) => {
  const t = suite(host)

  test.each(["SIGKILL", "SIGTERM"])("commands and their background end with a server that gets %s", async (signal) => {
    using noted = pids(t.server.sandbox)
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
