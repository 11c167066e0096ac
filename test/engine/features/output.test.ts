import { expect, test } from "bun:test"
import { existsSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs"
import { until } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { failure, read } from "../../support/suite.js"

const t = engine()

test("long output keeps its start and end, in the worktree's log and in the failure", async () => {
  const setup = [
    "echo earlier",
    "echo cause; seq 1 400000; head -c 5000000 /dev/zero | tr '\\0' x; echo; echo last; exit 3",
  ]
  const project = await t.another({ options: { setup } })
  const { message } = await failure(project.create("loud"))
  const [, file] = message.match(/Its log is (.*)/)
  expect(message).toMatch(/\ncause\n1\n[^]*\nlast$/)
  expect(read(file)).toMatch(/\nearlier\n[^]*\ncause\n1\n[^]*left out[^]*\nlast\n.*exited with 3/)
  expect(statSync(file).size).toBeLessThanOrEqual(1024 * 1024)
  await until(() => t.log.includes("worktree setup: cause"))
  expect(t.log.split("worktree setup: ").length).toBeLessThan(100)
})

test("a log stays bounded over many commands, survives a full disk, and goes some time after its worktree", async () => {
  const project = await t.another({ options: { setup: Array(8).fill("seq 1 100000"), teardown: "echo bye" } })
  const logOf = async (directory) => (await project.rpc("log", { directory })).path
  const earlier = []
  for (const name of ["old", "recent"]) {
    const directory = await project.create(name)
    earlier.push(await logOf(directory))
    await project.remove(directory)
  }
  await project.settled()
  utimesSync(earlier[0], 0, 0)
  const directory = await project.create("chatty")
  const file = await logOf(directory)
  expect(earlier.map((log) => existsSync(log))).toEqual([false, true])
  expect(statSync(file).size).toBeLessThanOrEqual(1024 * 1024)
  rmSync(file)
  if (existsSync("/dev/full")) symlinkSync("/dev/full", file)
  await project.remove(directory)
})
