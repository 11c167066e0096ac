import { expect, test } from "bun:test"
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { SECOND } from "../../support/clock.js"
import { engine } from "../../support/engine.js"
import { alive, read } from "../../support/suite.js"

function hook(folder, name, script) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
}

const t = engine(() => ({ options: { hookTimeout: 300 }, files: { ".gitignore": "node_modules\n" } }))
const postCheckout = (script) => hook(path.join(t.project.directory, ".git/hooks"), "post-checkout", script)
const note = () => path.join(t.sandbox.folder("note"), "note")

test("one that starts a repository does not make the primary checkout bare", async () => {
  postCheckout("git init -q node_modules/dep")
  const directory = await t.project.create("init")
  expect(t.project.git("config", "core.bare")).toBe("false")
  expect(existsSync(path.join(directory, "node_modules/dep/.git"))).toBe(true)
})

test("one that fails leaves the worktree, with its output in the log and the event", async () => {
  postCheckout("echo lefthook is not installed; exit 127")
  const directory = await t.project.create("failing")
  const { notes } = await t.project.event("created", directory)
  expect(notes).toEqual(["Git's post-checkout hook exited with 127. lefthook is not installed"])
  expect(read(directory, "README.md")).toBe("# Test\n")
  await until(() => t.log.includes("lefthook is not installed"))
})

test("the create does not wait for what the hook leaves running", async () => {
  const file = note()
  postCheckout(`cd /; sleep 600 & echo $! > ${file}`)
  const { notes } = await t.project.event("created", await t.project.create("background"))
  expect([notes, alive(Number(read(file)))]).toEqual([undefined, true])
  process.kill(Number(read(file)))
})

test("one that hangs holds up no other worktree, and is ended after hookTimeout", async () => {
  const file = note()
  postCheckout(`case $PWD in *hanging) echo $$ > ${file}; exec sleep 600; esac`)
  const hanging = t.project.create("hanging")
  const pid = await until(() => existsSync(file) && Number(read(file)))
  await t.project.remove(await t.project.create("other"))
  expect(alive(pid)).toBe(true)
  expect((await t.project.event("created", await t.clock.outlast(hanging, 300 * SECOND))).notes[0]).toContain(
    "timed out after 300 seconds",
  )
  await until(() => !alive(pid))
})

test("husky's ignored folder is used, and copied so that the worktree's commits are checked", async () => {
  const [file, folder] = [note(), path.join(t.project.directory, ".husky/_")]
  hook(folder, "post-checkout", `echo "$PWD" > ${file}`)
  hook(folder, "pre-commit", "echo refused by husky >&2; exit 1")
  write(folder, { ".gitignore": "*" })
  t.project.git("config", "core.hooksPath", ".husky/_")
  const directory = await t.project.create("husky")
  expect(read(file)).toBe(`${directory}\n`)
  expect(() => t.commit(directory, {})).toThrow("refused by husky")
  await t.project.remove(directory)
  expect((await t.project.event("removed", directory)).snapshot).toBeNull()
  rmSync(folder, { recursive: true })
})
