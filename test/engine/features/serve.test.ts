import { expect, test } from "bun:test"
import { until } from "../../../packages/testkit/index.js"
import { answer, config } from "../../support/dev-server.js"
import { engine } from "../../support/engine.js"
import { landable, task } from "../../support/landing.js"
import { alive, failure } from "../../support/suite.js"

const t = engine(() => config)
const state = async (directory) =>
  (await t.project.rpc("list")).worktrees.find((item) => item.directory === directory).server
async function served(name, project = t.project) {
  const { directory, port } = await project.rpc("create", { name })
  const pids = () => until(() => answer(port), { what: "the dev server" })
  return { directory, pids, first: await pids() }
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

test("it shows as stopped when it dies, and can be restarted and stopped", async () => {
  const { directory, pids, first } = await served("dies")
  expect(await state(directory)).toBe("running")
  process.kill(first[0], "SIGKILL")
  await until(async () => (await state(directory)) === "stopped")
  expect(alive(first[1])).toBe(false)
  expect(await t.project.rpc("serve", { directory: "dies" })).toEqual({})
  const second = await pids()
  await t.project.rpc("serve", { directory, stop: true })
  expect([second.map(alive), await state(directory)]).toEqual([[false, false], "stopped"])
})

test("a dev server's output is not taken for the check's", async () => {
  const options = { serve: "while :; do echo tick; sleep 0.05; done", check: "echo checking; sleep 600" }
  const project = await landable(t, options)
  const directory = await task(project, "noisy", { "new.txt": "" })
  const landing = failure(project.rpc("land", { directory }))
  const { operation } = await until(async () => {
    const log = await project.rpc("log", { directory })
    return /^checking$.*tick/ms.test(log.text) && log
  })
  await project.rpc("cancel", { directory })
  await Promise.all([landing, project.rpc("serve", { directory, stop: true })])
  expect(operation.output).toBe("checking")
})
