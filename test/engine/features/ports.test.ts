import { expect, test } from "bun:test"
import { existsSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { read, refusal } from "../../support/suite.js"

const t = engine()

test("a damaged ports file is replaced, and one from a newer release is left alone", async () => {
  const { directory, slug } = await t.project.rpc("create", { name: "again" })
  const file = Inside.portFile(t.project, slug)
  async function removeAndLeave(text) {
    await t.project.remove(directory)
    await until(() => !existsSync(file))
    write(path.dirname(file), { [path.basename(file)]: text })
  }
  for (const text of ["", '{"version":1,"port":"x"}']) {
    await removeAndLeave(text)
    expect((await t.project.rpc("create", { name: "again" })).port).toBeNumber()
  }
  writeFileSync(file, "{")
  await t.project.reset(directory)
  expect(JSON.parse(read(file)).port).toBeNumber()

  writeFileSync(file, '{"version":99}')
  await t.project.reset(directory)
  expect((await t.project.rpc("status")).problems).toEqual([expect.stringContaining("newer release")])
  expect(read(file)).toBe('{"version":99}')
  await removeAndLeave('{"version":99}')
  expect(await refusal(t.project.create("again"), "storage")).toContain("newer release")
})
