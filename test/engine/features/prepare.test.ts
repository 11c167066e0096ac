import { expect, test } from "bun:test"
import { existsSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { engine } from "../../support/engine.js"
import { gate } from "../../support/gate.js"
import { Inside } from "../../support/inside.js"
import { alive, failure, read, refusal } from "../../support/suite.js"

const files = { ".gitignore": "node_modules\n" }
const listed = async (project, directory) =>
  (await project.rpc("list")).worktrees.find((item) => item.directory === directory)

let install
const t = engine((t) => ({ files, options: { prepare: (install = gate(t.sandbox)).command } }))

test("a reset cancels it and runs it again, and a removal cancels it", async () => {
  const directory = await t.project.create("cancelled")
  const first = await install.started(directory)
  await t.project.reset(directory)
  const second = await install.started(directory)
  await t.project.remove(directory)
  expect([alive(first), alive(second), existsSync(directory)]).toEqual([false, false, false])
  expect(await t.project.event("prepared", directory, 2)).toMatchObject({ ok: false, cancelled: true })
  await until(() => Inside.traces(t.project, "cancelled").length === 0)
})

test("it can be cancelled, from another process too, and run again", async () => {
  await using second = spawnEngine(t.sandbox)
  const directory = await t.project.create("again")
  for (const project of [t.project, await second.open(t.project.directory, { prepare: install.command })]) {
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
  await using second = spawnEngine(t.sandbox)
  const doomed = await second.open(t.project.directory, { prepare: install.command })
  const directory = await doomed.create("restarted")
  const pid = await install.started(directory)
  // The command's watchdog starts just after it, and before this can be answered.
  expect((await listed(doomed, directory)).state).toBe("preparing")
  await second.kill()
  expect(await listed(t.project, directory)).toMatchObject({
    state: "failed",
    error: expect.stringContaining("cut short"),
  })
  await until(() => !alive(pid))
})

test("a failing setup does not prevent a restore, and is run again with prepare", async () => {
  const broken = path.join(t.sandbox.folder("setup"), "broken")
  const project = await t.another({ options: { setup: `test ! -e ${broken} && touch ../set-up` } })
  const directory = await project.create("restored")
  expect(await refusal(project.rpc("prepare", { directory }), "invalid")).toContain("nothing to run")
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
