import { describe, expect, test } from "bun:test"
import { existsSync, writeFileSync } from "node:fs"
import path from "node:path"
import { Project, startServer, until, write } from "../../packages/testkit/index.js"
import { gate } from "../support/gate.js"
import { prompt, session } from "../support/model.js"
import { alive, failure, hosts, list, read, stored, suite } from "../support/suite.js"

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
    await prompt(t.project, directory, await session(t.project, directory))
    await until(() => t.model.requests.length > asked)
    expect(JSON.stringify(t.model.requests.at(-1).messages)).toContain("still being prepared")
    if (host === 2) expect(await listed(t.project, directory)).toMatchObject({ state: "preparing", server: null })
    else expect(ready(directory)).toBe(false)
    install.exit(directory)
    await until(() => t.model.requests.length > asked + 1)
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
    const log = stored(t.project, "logs", `${slug}.log`)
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

  test("a reset cancels it and runs it again, and a removal cancels it", async () => {
    const directory = await begin("cancelled")
    const first = await install.started(directory)
    await t.project.reset(directory)
    const second = await install.started(directory)
    await t.project.remove(directory)
    expect([alive(first), alive(second), existsSync(directory)]).toEqual([false, false, false])
    expect(await t.project.event("prepared", directory, 2)).toMatchObject({ ok: false, cancelled: true })
    await until(() => !list(stored(t.project, "preparations")).join().includes("cancelled"))
  })

  if (host === 1) return

  test("it can be cancelled, from another server too, and run again", async () => {
    await using second = await startServer({ sandbox: t.server.sandbox })
    const directory = await begin("again")
    for (const project of [t.project, await Project.open(second, t.project.directory)]) {
      const pid = await install.started(directory)
      expect(await project.rpc("prepare", { directory: "again", cancel: true })).toEqual({})
      expect([alive(pid), (await listed(project, directory)).state]).toEqual([false, "failed"])
      await t.project.rpc("prepare", { directory })
    }
    install.exit(directory)
    await until(async () => (await listed(t.project, directory)).state === "ready")
  })

  test("cancelling ends what its earlier commands left in the background", async () => {
    const project = await t.another({ options: { prepare: ["sleep 600 & echo $! > pid", "touch second; sleep 600"] } })
    const directory = await project.create("earlier")
    await until(() => existsSync(`${directory}/second`))
    await project.rpc("prepare", { directory, cancel: true })
    expect(alive(Number(read(directory, "pid")))).toBe(false)
  })

  test("one that a restart cut short does not pass for ready", async () => {
    await using second = await startServer({ sandbox: t.server.sandbox })
    const directory = await (await Project.open(second, t.project.directory)).create("restarted")
    const pid = await install.started(directory)
    await second.kill()
    expect(await listed(t.project, directory)).toMatchObject({
      state: "failed",
      error: expect.stringContaining("cut short"),
    })
    await until(() => !alive(pid))
  })

  test("a failing setup does not prevent a restore, and is run again with prepare", async () => {
    const broken = path.join(t.server.sandbox.folder("setup"), "broken")
    const project = await t.another({ options: { setup: `test ! -e ${broken} && touch ../set-up` } })
    const directory = await project.create("restored")
    expect((await failure(project.rpc("prepare", { directory }))).message).toContain("nothing to run")
    write(directory, { "draft.txt": "draft" })
    const { snapshot } = await project.rpc("remove", { directory: "restored", force: true })
    writeFileSync(broken, "")
    expect((await project.rpc("restore", { id: snapshot })).notes).toEqual([expect.stringContaining("setup command")])
    expect([read(directory, "draft.txt"), (await project.event("prepared", directory)).ok]).toEqual(["draft", false])
    await Bun.$`rm ${broken} ${directory}/../set-up`
    await project.rpc("prepare", { directory })
    expect([(await project.event("prepared", directory, 2)).ok, existsSync(`${directory}/../set-up`)]).toEqual([
      true,
      true,
    ])
  })

  test("the log has the output of git's hook, and a plugin's refusal", async () => {
    const project = await t.another()
    writeFileSync(path.join(project.directory, ".git/hooks/post-checkout"), "#!/bin/sh\necho from the hook\n", {
      mode: 0o755,
    })
    const directory = await project.create("hooked")
    t.probe.on("remove.before", () => Promise.reject(new Error("still deployed")))
    await failure(project.remove(directory))
    expect((await project.rpc("log", { directory })).text).toMatch(/from the hook.*still deployed/s)
  })
})
