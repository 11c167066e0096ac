import { expect, test } from "bun:test"
import { sweep } from "./runner.js"

test("after a fault, the state is the one before or the one after", async () => {
  const { run, failures } = await sweep({ seed: Number(process.env.SEED ?? 1), jobs: 1, seconds: 11 }, () => {})
  expect(failures).toEqual([])
  expect(run).toBeGreaterThan(0)
})

test("the same holds when the process is really killed", async () => {
  const only = "update|land/ordinary-repository/sigkill"
  const { run, failures } = await sweep({ seed: Number(process.env.SEED ?? 1), jobs: 1, seconds: 4, only }, () => {})
  expect(failures).toEqual([])
  expect(run).toBeGreaterThan(0)
})
