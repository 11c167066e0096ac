import { expect, test } from "bun:test"
import { identify, task } from "../support/landing.js"
import { failure, read } from "../support/suite.js"
import { windows } from "./support.js"

// Git keeps a branch in a file, so on Windows `MAIN` is `main`, and `Fix/two` goes into the folder of `fix/one`.

const t = windows()
const open = async () => identify(await t.server.project({ options: { branch: "{name}" } }))

test("a land takes a branch in another case for the branch that it is", async () => {
  const project = await open()
  const directory = await task(project, "task", { "one.txt": "one" })
  await project.rpc("land", { directory, into: "MAIN", remove: false })
  expect([project.git("status", "--short"), project.git("branch", "--format=%(refname:short)")]).toEqual([
    "",
    "main\ntask",
  ])
  expect((await failure(project.rpc("land", { directory, into: "TASK" }))).message).toContain("itself")
})

test("a land finds a checkout that was switched to its branch in another case", async () => {
  const project = await open()
  const directory = await task(project, "task", { "one.txt": "one" })
  project.git("switch", "--quiet", "MAIN")
  await project.rpc("land", { directory })
  expect([project.git("status", "--short"), read(project.directory, "one.txt")]).toEqual(["", "one"])
})

test("a create does not share or hide a branch that differs only in case", async () => {
  const project = await open()
  expect((await project.rpc("create", { name: "Main" })).branch).toBe("Main-2")
  project.git("branch", "packed")
  project.git("pack-refs", "--all")
  expect((await project.rpc("create", { name: "Packed" })).branch).toBe("packed")
})

test("a switch does not share a branch that differs only in case", async () => {
  const project = await open()
  const directory = await project.create("task")
  expect((await failure(project.rpc("switch", { directory, branch: "MAIN" }))).message).toContain("is checked out at")
})

test("a removal keeps an unmerged branch that git lists in another case", async () => {
  const project = await open()
  project.git("branch", "fix/one")
  const directory = await task(project, "Fix/two", { "two.txt": "two" })
  const head = t.git(directory, "rev-parse", "HEAD")
  await project.remove(directory)
  expect(project.git("branch", "--format=%(refname:short)", "--contains", head)).toBe("fix/two")
})

test("a reset saves the commits of a branch that git lists in another case", async () => {
  const project = await open()
  project.git("branch", "fix/one")
  const directory = await task(project, "Fix/two", { "two.txt": "two" })
  const { snapshot } = await project.rpc("reset", { directory })
  expect(snapshot).toBeString()
  expect(read((await project.rpc("restore", { id: snapshot })).directory, "two.txt")).toBe("two")
})
