import { expect, test } from "bun:test"
import { until } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { pids } from "../../support/pids.js"
import { alive, failure } from "../../support/suite.js"

const t = engine()

test("what a command left in the background ends with its own worktree", async () => {
  using noted = pids(t.sandbox)
  const project = await t.another({ options: { setup: `sleep 600 & ${noted.note("$OPENCODE_WORKTREE_NAME")}` } })
  const [directory] = [await project.create("one"), await project.create("two")]
  const both = [await noted.get("one"), await noted.get("two")]
  expect(both.map(alive)).toEqual([true, true])
  await project.remove(directory)
  expect(both.map(alive)).toEqual([false, true])
})

test("a command that fails takes its background with it", async () => {
  using noted = pids(t.sandbox)
  const project = await t.another({ options: { setup: `cd /; sleep 600 & ${noted.note("left")}; exit 1` } })
  await failure(project.create("failing"))
  const pid = await noted.get("left")
  await until(() => !alive(pid), { seconds: 5 })
})
