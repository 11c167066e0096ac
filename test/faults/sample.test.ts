import { expect, test } from "bun:test"
import { sweep } from "./runner.js"

// Real kills are few among the cases, so a sample this short would often have none unless it asked for them.
test.each([
  ["a fault", 8, ""],
  ["a real kill", 3, "update|handoff/ordinary-repository/sigkill"],
  ["a failure to read the starting point", 30, "create/default-branch-that-is-not-main/fail/1"],
  ["a kill of git", 3, "switch/ordinary-repository/git"],
])("after %s, the state is the one before or the one after", async (_, seconds, only) => {
  const { run, failures } = await sweep({ seed: Number(process.env.SEED ?? 1), jobs: 1, seconds, only }, () => {})
  expect(failures).toEqual([])
  expect(run).toBeGreaterThan(0)
})
