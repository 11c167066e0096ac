import { expect, test } from "bun:test"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { read } from "../../support/suite.js"

// An edit that keeps a file's size, in the second that git wrote it, shows only to a git that reads the file again.

const files = { "a.txt": "a\n" }
const t = engine(() => ({ files }))

function nextSecond() {
  const next = Math.ceil(Date.now() / 1000) * 1000 + 20
  return until(() => Date.now() >= next)
}

async function removeAndUndo(project, directory) {
  const { operation, snapshot } = await project.rpc("remove", { directory })
  await project.settled()
  await project.rpc("undo", { id: operation })
  return snapshot
}

test("what `setup` wrote in that second comes back with an undo", async () => {
  const once = path.join(t.sandbox.folder("setup"), "once")
  const project = await t.another({ files, options: { setup: `test -e ${once} || { : > ${once}; echo b > a.txt; }` } })
  await nextSecond()
  const directory = await project.create("port")
  await nextSecond()
  await removeAndUndo(project, directory)
  expect(read(directory, "a.txt")).toBe("b\n")
})

test("an edit in that second, after the removal has first looked, is saved", async () => {
  t.probe.on("remove.before", ({ directory }) => write(directory, { "a.txt": "b\n" }))
  t.probe.on("remove.evicted", nextSecond)
  await nextSecond()
  const directory = await t.project.create("late")
  expect(await removeAndUndo(t.project, directory)).toBeString()
  expect(read(directory, "a.txt")).toBe("b\n")
})

test("what is only staged, after the removal has first looked, is saved", async () => {
  t.probe.on("remove.before", ({ directory }) => {
    write(directory, { "a.txt": "staged\n" })
    t.git(directory, "add", "a.txt")
    write(directory, files)
  })
  const directory = await t.project.create("staged")
  expect(await removeAndUndo(t.project, directory)).toBeString()
  expect(t.git(directory, "show", ":a.txt")).toBe("staged")
})
