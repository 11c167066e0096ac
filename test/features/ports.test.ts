import { expect, test } from "bun:test"
import { until, write } from "../../packages/testkit/index.js"
import { failure, list, read, stored, suite } from "../support/suite.js"

const t = suite(2)

test("a damaged ports file is replaced, and one from a newer release is left alone", async () => {
  const folder = stored(t.project, "ports")
  const directory = await t.project.create("again")
  const [file] = list(folder)
  for (const text of ["", '{"version":1,"port":"x"}']) {
    await t.project.remove(directory)
    await until(() => list(folder).length === 0)
    write(folder, { [file]: text })
    await t.project.create("again")
    expect(JSON.parse(read(folder, file)).port).toBeNumber()
  }
  write(folder, { [file]: "{" })
  await t.project.remove(directory)
  await until(() => list(folder).length === 0)
  write(folder, { [file]: '{"version":99}' })
  expect((await failure(t.project.create("again"))).message).toContain("newer release")
  expect(read(folder, file)).toBe('{"version":99}')
})
