import { describe, expect, test } from "bun:test"
import { rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { files, state } from "../../support/state.js"
import { submodule } from "../../support/suite.js"

// When git cannot say what has changed, every file is kept. What was deleted has to stay deleted too.

const tracked = { "kept.txt": "kept\n", "deleted.txt": "deleted\n", "folder/inner": "inner\n" }
let bin: string
const t = engine((harness) => {
  bin = harness.sandbox.folder("bin")
  const script = `#!/bin/sh
if [ -e ${bin}/fail ] && read -r pattern < ${bin}/fail; then case "$*" in *$pattern*) exit 128 ;; esac; fi
exec ${Bun.which("git")} "$@"
`
  writeFileSync(path.join(bin, "git"), script, { mode: 0o755 })
  harness.env.PATH = `${bin}:${process.env.PATH}`
  return { files: tracked }
})

/** Runs a call during which git fails if its arguments match a shell pattern. */
function failing<A>(pattern: string, call: () => Promise<A>) {
  write(bin, { fail: `${pattern}\n` })
  return call().finally(() => rmSync(path.join(bin, "fail")))
}

function edit(directory: string) {
  write(directory, { "kept.txt": "staged\n" })
  t.git(directory, "add", "kept.txt")
  for (const name of ["deleted.txt", "folder"]) rmSync(path.join(directory, name), { recursive: true })
  write(directory, { "kept.txt": "edited\n", folder: "now a file\n" })
}

describe("what was deleted stays deleted, and what was staged stays staged", () => {
  test.each([
    ["status", "--ignored=matching"],
    ["ls-files", "ls-files --stage -v"],
  ])("in the undo of a removal during which git %s failed", async (name, pattern) => {
    const directory = await t.project.create(name)
    edit(directory)
    const before = state(t.git, directory)
    const { operation } = await failing(pattern, () => t.project.rpc("remove", { directory, force: true }))
    await t.project.rpc("undo", { id: operation })
    expect(state(t.git, directory)).toEqual(before)
  })

  test("in the restore of a reset during which git status failed", async () => {
    const directory = await t.project.create("reset")
    edit(directory)
    const before = state(t.git, directory)
    const { snapshot } = await failing("--ignored=matching", () => t.project.rpc("reset", { directory }))
    expect(state(t.git, (await t.project.rpc("restore", { id: snapshot })).directory)).toEqual(before)
  })
})

test.each(["", "lib"])("the files come back as they were if the index of '%s' is damaged", async (folder) => {
  const project = await t.another({ files: tracked })
  submodule(project, "lib", tracked)
  const directory = await project.create("damaged")
  const inner = path.join(directory, folder)
  edit(inner)
  const before = files(directory)
  writeFileSync(path.join(t.git(inner, "rev-parse", "--absolute-git-dir"), "index"), "nonsense")
  const { snapshot } = await project.rpc("remove", { directory, force: true })
  await project.rpc("restore", { id: snapshot })
  expect(files(directory)).toEqual(before)
  expect(t.git(inner, "diff", "--name-only").split("\n")).toEqual(["deleted.txt", "folder/inner", "kept.txt"])
})
