import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { until, write } from "../../../packages/testkit/index.js"
import { plugin } from "../../support/probe.js"
import { suite } from "../../support/suite.js"

const t = suite(2)

test("a strategy that is slow to list in one project does not hold up a removal in another", async () => {
  const gate = t.server.sandbox.folder("gate")
  const slow = plugin(
    t.server.sandbox,
    `import { existsSync, writeFileSync } from "node:fs"
     const list = async () => {
       while (existsSync("${gate}/hold") && !existsSync("${gate}/go")) {
         writeFileSync("${gate}/listing", "")
         await Bun.sleep(20)
       }
       return []
     }
     export default { id: "slow", setup: async (ctx) => void (await ctx.worktree.transform((editor) =>
       editor.add({ id: "slow", list, create: async () => ({}), remove: async () => {} }))) }`,
  )
  const other = await t.server.project({ plugins: [slow] })
  const directory = await t.project.create("free")
  write(gate, { hold: "" })
  const refresh = other.refresh()
  await until(() => existsSync(`${gate}/listing`))
  const removal = t.project.remove(directory)
  await until(() => t.project.events("removed", directory)[0], { seconds: 10 }).finally(() => write(gate, { go: "" }))
  await Promise.all([refresh, removal])
  expect(await t.project.rows()).toEqual([])
})
