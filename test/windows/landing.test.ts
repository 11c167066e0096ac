import { expect, test } from "bun:test"
import path from "node:path"
import { write } from "../../packages/testkit/index.js"
import { identify } from "../support/landing.js"
import { failure, list, read } from "../support/suite.js"
import { windows } from "./support.js"

const t = windows()

for (const first of ["land", "handoff"])
  test(`a ${first} keeps files that were renamed only in case`, async () => {
    const files = { "src/edited.txt": "old", "src/same.txt": "same" }
    const project = identify(await t.server.project({ files }))
    const directory = await project.create("case")
    t.git(directory, "mv", "src/same.txt", "src/Same.txt")
    t.git(directory, "mv", "src/edited.txt", "src/Edited.txt")
    t.sandbox.commit(directory, { "src/Edited.txt": "new" })
    const src = path.join(project.directory, "src")
    const found = () => list(src).map((name) => `${name} ${read(src, name)}`)

    write(src, { "edited.txt": "mine" })
    expect((await failure(project.rpc(first, { directory }))).message).toContain("would overwrite")
    expect(found()).toEqual(["edited.txt mine", "same.txt same"])
    write(src, { "edited.txt": "old" })
    await project.rpc(first, { directory })
    expect(found()).toEqual(["Edited.txt new", "Same.txt same"])
    if (first === "handoff") await project.rpc("land", { directory })
    expect([found(), project.git("status", "--short")]).toEqual([["Edited.txt new", "Same.txt same"], ""])
  })

test("a script, a file committed with CRLF and a folder of non-ASCII names are not taken for changes", async () => {
  const files = { "run.sh": "old\n", "crlf.txt": "old\r\n", "thing/ä.txt": "" }
  const project = identify(await t.server.project({ files }))
  project.git("update-index", "--chmod=+x", "run.sh")
  project.git("commit", "--quiet", "-m", "Make it executable")
  project.git("config", "core.autocrlf", "true")
  const directory = await project.create("modes")
  t.git(directory, "rm", "--quiet", "-r", "thing")
  write(directory, { "run.sh": "new\n", "crlf.txt": "new\r\n", thing: "" })
  await project.rpc("land", { directory, message: "Change them", remove: false })

  write(directory, { "run.sh": "newer\n", "new.sh": "new\n" })
  t.git(directory, "add", "--chmod=+x", "new.sh")
  await project.rpc("handoff", { directory })
  await project.rpc("land", { directory, message: "Add another" })
  const modes = project.git("ls-files", "--format=%(objectmode)", "*.sh")
  expect([modes, read(project.directory, "crlf.txt"), project.git("status", "--short")]).toEqual([
    "100755\n100755",
    "new\r\n",
    "",
  ])
})

test("a land finds a checkout whose path does not survive lower case", async () => {
  const project = identify(await t.server.project())
  const directory = await project.create("task")
  const other = path.join(t.sandbox.folder("people"), "İrem")
  project.git("worktree", "add", "--quiet", "-b", "release", other)
  t.sandbox.commit(directory, { "new.txt": "new" })
  await project.rpc("land", { directory, into: "release" })
  expect(read(other, "new.txt")).toBe("new")
})

test("of two tracked names that share one file, a land does not give one the other's content", async () => {
  const project = identify(await t.server.project({ files: { "notes.txt": "small", "other.txt": "capital" } }))
  project.git("update-index", "--add", "--cacheinfo", `100644,${project.git("rev-parse", ":other.txt")},NOTES.txt`)
  project.git("commit", "--quiet", "-m", "Add a twin")
  const directory = await project.create("twins")
  write(directory, { "new.txt": "new" })
  await project.rpc("land", { directory, message: "Add a file", remove: false })
  expect(project.git("show", "--name-only", "--format=")).toBe("new.txt")
})
