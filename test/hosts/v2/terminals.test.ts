import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { until } from "../../../packages/testkit/index.js"
import { mcp } from "../../support/mcp.js"
import { session } from "../../support/model.js"
import { alive, entries, failure, pty, read, suite } from "../../support/suite.js"

let child
const t = suite(2, ({ server }) => ({ config: (child = mcp(server)).config }))

test("a shell and a persistent terminal have exited when DELETE answers; a terminal elsewhere has not", async () => {
  const directory = await t.project.create("terminals")
  const id = await session(t.project, t.project.directory)
  const persistent = async (cwd) => {
    const body = { command: "sleep", args: ["600"], cwd, title: "sleep", env: {} }
    return (await t.server.request("POST", `/api/experimental/session/${id}/terminal`, { body })).data.pid
  }
  try {
    const shell = await t.server.request("POST", "/api/shell", {
      directory,
      body: { command: "sleep 600", timeout: 0 },
    })
    const pids = [shell.data.pid, await persistent(directory), await persistent(t.project.directory)]
    expect(pids.map(alive)).toEqual([true, true, true])
    await t.project.remove(directory)
    expect(pids.map(alive)).toEqual([false, false, true])
  } finally {
    await t.server.request("POST", "/api/experimental/persistent-pty/shutdown")
  }
})

test("a session's running command needs force, which ends it first", async () => {
  const directory = await t.project.create("command")
  const file = path.join(t.server.sandbox.folder("command"), "pid")
  const id = await session(t.project, directory)
  const running = t.server.request("POST", `/api/session/${id}/shell`, {
    body: { command: `echo $$ > ${file}; exec sleep 600` },
  })
  running.catch(() => {})
  const pid = await until(() => existsSync(file) && Number(read(file)))
  expect((await failure(t.project.remove(directory))).forceRequired).toBe(true)
  expect(alive(pid)).toBe(true)
  await t.project.remove(directory, { force: true })
  expect([alive(pid), existsSync(directory)]).toEqual([false, false])
})

test("uncommitted changes need force, and the refusal stops nothing", async () => {
  const directory = await t.project.create("dirty")
  const pid = await child.start(directory)
  await Bun.write(path.join(directory, "draft.txt"), "")
  expect(await failure(t.project.remove(directory))).toMatchObject({
    forceRequired: true,
    message: expect.stringContaining("draft.txt"),
  })
  expect([alive(pid), t.probe.seen("remove.before", directory)]).toEqual([true, []])
})

test("a process or a cleanup that will not end fails the removal with the worktree whole", async () => {
  const [deaf, stuck] = [await t.project.create("deaf"), await t.project.create("stuck")]
  const ready = path.join(t.server.sandbox.folder("deaf"), "ready")
  const pid = await pty(t.server, deaf, `trap '' HUP TERM; : > ${ready}; exec sleep 60`)
  await Promise.all([until(() => existsSync(ready)), t.project.load(stuck)])
  const cleanup = t.probe.hold("cleanup", (_, call) => call.instance === stuck)

  const twice = async () => [await failure(t.project.remove(deaf)), await failure(t.project.remove(deaf))]
  const [errors, error] = await Promise.all([twice(), failure(t.project.remove(stuck))])
  for (const each of errors)
    expect(each.message).toContain(`process ${pid} is still running there. The worktree is whole`)
  expect(error.message).toContain("cleanup is still running there. The worktree is whole")
  expect(entries(t.project)).toContainValues([deaf, stuck])
  expect([read(deaf, "README.md"), t.project.events("removed", deaf)]).toEqual(["# Test\n", []])

  cleanup.release()
  await Promise.all([t.project.remove(stuck), t.project.remove(deaf, { force: true })])
  expect(alive(pid)).toBe(false)
})
