import { expect, test } from "bun:test"
import { existsSync, mkdirSync, statSync, symlinkSync, utimesSync, rmSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { failure, list, read, stored, suite } from "../support/suite.js"

const t = suite(2)

test("long output keeps its start and end, in the worktree's log and in the failure", async () => {
  const setup = [
    "echo earlier",
    "echo cause; seq 1 400000; head -c 5000000 /dev/zero | tr '\\0' x; echo; echo last; exit 3",
  ]
  const project = await t.another({ options: { setup } })
  const { message } = await failure(project.create("loud"))
  const file = stored(project, "logs", list(stored(project, "logs"))[0] ?? "none")
  expect(message).toContain(file)
  expect(message).toMatch(/\ncause\n1\n[^]*\nlast$/)
  expect(read(file)).toMatch(/\nearlier\n[^]*\ncause\n1\n[^]*left out[^]*\nlast\n.*exited with 3/)
  expect(statSync(file).size).toBeLessThanOrEqual(1024 * 1024)
  await until(() => t.server.log.includes("worktree setup: cause"))
  expect(t.server.log.split("worktree setup: ").length).toBeLessThan(100)
})

test("a log stays bounded over many commands, survives a full disk, and goes some time after its worktree", async () => {
  const project = await t.another({ options: { setup: Array(8).fill("seq 1 100000"), teardown: "echo bye" } })
  mkdirSync(stored(project, "logs"), { recursive: true })
  write(stored(project, "logs"), { "old.log": "", "recent.log": "" })
  utimesSync(stored(project, "logs/old.log"), 0, 0)
  const directory = await project.create("chatty")
  const file = stored(project, "logs", `${(await project.event("created", directory)).slug}.log`)
  expect(list(path.dirname(file)).toSorted()).toEqual([path.basename(file), "recent.log"])
  expect(statSync(file).size).toBeLessThanOrEqual(1024 * 1024)
  rmSync(file)
  if (existsSync("/dev/full")) symlinkSync("/dev/full", file)
  await project.remove(directory)
})
