import { afterAll, afterEach, expect, setSystemTime, test } from "bun:test"
import { mkdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs"
import path from "node:path"
import { Sandbox, write } from "../../../packages/testkit/index.js"
import { Paths, Tree, whileUnchanged } from "../../support/inside.js"

const sandbox = new Sandbox()
afterAll(() => sandbox.remove())
afterEach(() => setSystemTime())

function watched() {
  const folder = sandbox.folder("files")
  write(folder, { file: "one" })
  const file = path.join(folder, "file")
  const reads = []
  const read = whileUnchanged((name) => (reads.push(name), Paths.read(name)))
  return { folder, file, reads, read: () => read(file) }
}

test("a file that has only just been written is read each time", () => {
  const { read, reads } = watched()
  expect([read(), read(), reads.length]).toEqual(["one", "one", 2])
})

test("an older file is read once, and again after any change", async () => {
  const { folder, file, read, reads } = watched()
  await Tree.now(folder)
  setSystemTime(Date.now() + 60_000)
  expect([read(), read(), reads.length]).toEqual(["one", "one", 1])
  const { atime, mtime } = statSync(file)
  write(folder, { file: "two", other: "six" })
  utimesSync(file, atime, mtime)
  expect(read()).toBe("two")
  renameSync(path.join(folder, "other"), file)
  expect(read()).toBe("six")
  rmSync(file)
  expect(read()).toBeUndefined()
})

test("many paths resolve as each does alone", () => {
  const root = sandbox.folder("paths")
  mkdirSync(path.join(root, "real/outer/moved"), { recursive: true })
  symlinkSync("real", path.join(root, "link"))
  symlinkSync("outer/moved", path.join(root, "real/inner"))
  const inputs = ["link/outer", "link/inner", "link/missing", "gone/deep"].map((name) => path.join(root, name))
  expect(Paths.realAll(inputs).map((found) => path.relative(root, found))).toEqual([
    "real/outer",
    "real/outer/moved",
    "real/missing",
    "gone/deep",
  ])
})
