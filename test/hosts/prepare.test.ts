import { describe, expect, test } from "bun:test"
import { until } from "../../packages/testkit/index.js"
import { gate } from "../support/gate.js"
import { Inside } from "../support/inside.js"
import { prompt, session } from "../support/model.js"
import { hosts, read, suite } from "../support/suite.js"

const files = { ".gitignore": "node_modules\n" }
const listed = async (project, directory) =>
  (await project.rpc("list")).worktrees.find((item) => item.directory === directory)

describe.each(hosts)("prepare on OpenCode %d", (host) => {
  let install
  const t = suite(host, (t) => ({ files, options: { prepare: (install = gate(t.server.sandbox)).command } }))
  // OpenCode 1 answers before the checkout, and says `ready` later.
  const begin = async (name) =>
    host === 2
      ? t.project.create(name)
      : (await t.server.request("POST", "/experimental/worktree", { directory: t.project.directory, body: { name } }))
          .directory
  const ready = (directory) =>
    t.server.events.some((event) => event.type === "worktree.ready" && event.directory === directory)

  test("the agent starts at once, and its shell command waits and gets the variables", async () => {
    const directory = await begin("waits")
    await install.started(directory)
    const command = "ls node_modules; echo $OPENCODE_WORKTREE_NAME $OPENCODE_WORKTREE_PORT"
    t.model.script.push({ tool: host === 2 ? "shell" : "bash", input: { command, description: "Look" } })
    const asked = t.model.requests.length
    const id = await session(t.project, directory)
    await prompt(t.project, directory, id)
    await until(() => t.model.requests.length > asked)
    expect(JSON.stringify(t.model.requests.at(-1).messages)).toContain("still being prepared")
    if (host === 2) expect(await listed(t.project, directory)).toMatchObject({ state: "preparing", server: null })
    else expect(ready(directory)).toBe(false)
    const shown = async () => (host === 2 ? t.server.request("GET", `/api/session/${id}/inbox`) : t.server.events)
    await until(async () => JSON.stringify(await shown()).includes("A command is waiting"))
    install.exit(directory)
    await until(() => t.model.requests.length > asked + 1)
    expect(JSON.stringify(t.model.requests.at(-1).messages)).not.toContain("A command is waiting")
    expect(t.model.toolResult).toMatch(/installed\\nwaits \d{5}/)
    expect(await t.project.event("prepared", directory)).toMatchObject({ ok: true, name: "waits" })
    if (host === 2) expect((await listed(t.project, directory)).state).toBe("ready")
    else await until(() => ready(directory))
  })

  test("a failure keeps the worktree, and tells the person and the agent why", async () => {
    const directory = await begin("fails")
    await install.started(directory)
    const id = await session(t.project, directory)
    install.exit(directory, 7)
    const { ok, error, slug } = await t.project.event("prepared", directory)
    const log = Inside.logFile(t.project, slug)
    expect([ok, error, read(log)]).toEqual([false, expect.stringContaining(log), expect.stringContaining("gave 7")])
    await t.model.run(t.project, directory)
    expect(JSON.stringify(t.model.requests.at(-1).messages)).toMatch(/could not be prepared.*exited with 7/)
    if (host === 1) return await until(() => ready(directory)).then(() => {})
    await until(async () =>
      JSON.stringify(await t.server.request("GET", `/api/session/${id}/inbox`)).includes("exited with 7"),
    )
    expect(await listed(t.project, directory)).toMatchObject({ state: "failed", error })
    expect(await t.project.rpc("log", { directory: "fails" })).toEqual({
      path: log,
      text: expect.stringContaining("installing\ngave 7"),
    })
  })
})
