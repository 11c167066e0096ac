import { expect, test } from "bun:test"
import { chmodSync, existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { pids } from "../../support/pids.js"
import { files } from "../../support/state.js"
import { alive, entries, failure, list, read, refusal, submodule } from "../../support/suite.js"

const ignore = ".env*\n*.pem\nconfig/local/\nnode_modules/\n"
const present = (directory) =>
  Object.keys(files(directory))
    .filter((name) => !/README|gitignore/.test(name))
    .toSorted()

const t = engine(() => ({ files: { ".gitignore": ignore } }))
const log = () => path.join(t.sandbox.folder("log"), "log")

test(".worktreeinclude copies what both matches and is ignored, with modes and links, after create and reset", async () => {
  const project = await t.another({ files: { ".gitignore": ignore } })
  const include = ".env*\n!.env.production\nconfig/\nnotes.txt\n"
  write(project.directory, {
    ".worktreeinclude": include,
    ".env": "A=1",
    ".env.production": "",
    "key.pem": "",
    "notes.txt": "",
    "config/local/a": "a",
  })
  chmodSync(path.join(project.directory, ".env"), 0o600)
  symlinkSync(".env", path.join(project.directory, ".env.link"))
  const directory = await project.create("include")
  const expected = { ".env": "600 A=1", ".env.link": "-> .env", "config/local/a": expect.stringMatching(/ a$/) }
  expect([present(directory), files(directory)]).toMatchObject([Object.keys(expected), expected])
  write(directory, { ".env": "edited" })
  await project.reset(directory)
  expect(files(directory)).toMatchObject(expected)
})

test("it overwrites nothing, and does not follow a link out of the worktree", async () => {
  const project = await t.another({ files: { ".gitignore": ignore }, options: { base: "other" } })
  const outside = t.sandbox.folder("outside")
  project.git("switch", "--quiet", "-c", "other")
  symlinkSync(outside, path.join(project.directory, "config"))
  t.commit(project.directory, { ".gitignore": "", ".env": "tracked" })
  project.git("switch", "--quiet", "main")
  write(project.directory, { ".worktreeinclude": "*\n", ".env": "local", "config/local/a": "" })
  expect([read(await project.create("careful"), ".env"), list(outside)]).toEqual(["tracked", []])
})

const text = "# Secrets\n.env\nconfig/local/\n"
test.each([
  ["CRLF and a BOM", `\ufeff.env\r\nconfig/local/\r\n`],
  ["UTF-16, as PowerShell writes it", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["blanks, indents and no last newline", "\n  .env \t\n\n\tconfig/local/"],
  ["paths as people type them", "./.env\nconfig\\local\\\n"],
  ["a Latin-1 comment", Buffer.from(`# cl\xe9s\n${text}`, "latin1")],
])("it works when saved with %s", async (name, content) => {
  write(t.project.directory, { ".worktreeinclude": content, ".env": "", "config/local/a": "", "key.pem": "" })
  expect(present(await t.project.create(name))).toEqual([".env", "config/local/a"])
})

test("a file that is not text is named, and the create is rolled back", async () => {
  writeFileSync(path.join(t.project.directory, ".worktreeinclude"), Buffer.from(text, "utf16le"))
  const before = entries(t.project)
  expect(await refusal(t.project.create("garbled"), "invalid")).toContain(".worktreeinclude is not UTF-8")
  expect(entries(t.project)).toEqual(before)
  write(t.project.directory, { ".worktreeinclude": "" })
})

test("submodules are initialised where the source has them, nested ones too, and follow their real remotes", async () => {
  const project = await t.another()
  const inner = t.sandbox.repository({ "inner.txt": "inner" })
  const origin = submodule(project, "used")
  t.git(path.join(project.directory, "used"), "submodule", "--quiet", "add", inner, "inner")
  t.commit(path.join(project.directory, "used"), {})
  submodule(project, "unused")
  t.commit(project.directory, {})
  project.git("submodule", "--quiet", "deinit", "unused")
  const directory = await project.create("submodules")
  expect([read(directory, "used/inner/inner.txt"), list(path.join(directory, "unused"))]).toEqual(["inner", []])
  const url = (folder) => t.git(path.join(directory, folder), "remote", "get-url", "origin")
  expect([url("used"), url("used/inner"), t.git(directory, "status", "--short")]).toEqual([origin, inner, ""])
  // The default branch moves on to commits that only the source's submodules have.
  for (const folder of ["used/inner", "used", "."])
    t.commit(path.join(project.directory, folder), { "new.txt": folder })
  await project.reset(directory)
  expect(read(directory, "used/inner/new.txt")).toBe("used/inner")
})

test("a submodule commit that only the source has does not pass for pushed, nor for the worktree's own work", async () => {
  const project = await t.another()
  submodule(project)
  const source = path.join(project.directory, "lib")
  t.git(source, "switch", "--quiet", "-c", "private")
  t.commit(source, { "new.txt": "" })
  t.commit(project.directory, {})
  const remotes = (directory) =>
    t.git(directory, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/remotes")
  const directory = await project.create("unpushed")
  expect(remotes(path.join(directory, "lib"))).toBe(remotes(source))
  await project.reset(directory)
  expect(remotes(path.join(directory, "lib"))).toBe(remotes(source))
  await project.remove(directory)
  expect((await project.event("removed", directory)).snapshot).toBeNull()
})

test("a submodule whose commit cannot be had is left empty, as without the plugin, and the answer says so", async () => {
  const project = await t.another()
  submodule(project)
  project.git("update-index", "--cacheinfo", `160000,${"1".repeat(40)},lib`)
  project.git("commit", "--quiet", "-m", "Name a commit that is nowhere")
  const { directory, notes } = await project.rpc("create", { name: "offline" })
  expect(notes).toEqual([expect.stringContaining(`Could not initialise the submodule ${path.join(directory, "lib")}`)])
  expect([list(path.join(directory, "lib")), t.git(directory, "status", "--short")]).toEqual([[], ""])
  await until(() => t.log.includes(`Could not initialise the submodule ${path.join(directory, "lib")}`))
  expect((await project.rpc("reset", { directory })).notes).toEqual(notes)
  await project.remove(directory)
})

test("commands get their values through the environment, so shell characters stay text", async () => {
  const file = log()
  const record = (label) =>
    `printf '%s\\n' "${label} $PWD $OPENCODE_WORKTREE_PATH $OPENCODE_WORKTREE_BASE $OPENCODE_WORKTREE_NAME $OPENCODE_WORKTREE_BRANCH $OPENCODE_WORKTREE_SLUG $OPENCODE_WORKTREE_PORT" >> ${file}`
  const project = await t.another({
    options: {
      setup: [record("setup"), "echo said-by-setup"],
      teardown: record("teardown"),
      afterRemove: record("after"),
    },
  })
  const [name, branch] = ["$(touch pwned); 'x'", "a;`id`&$HOME"]
  t.probe.on("create.before", (draft) => void Object.assign(draft, { name, branch }))
  const directory = await project.create("x")
  await project.reset(directory)
  await project.remove(directory)
  await until(() => read(file).includes("after"))
  const values = `${directory} ${project.directory} ${name} ${branch} ${project.events("created")[0].slug} ${read(file).match(/ ([23]\d{3}0)\n/)[1]}`
  const lines = [`setup ${directory}`, `setup ${directory}`, `teardown ${directory}`, `after ${project.directory}`]
  expect(read(file)).toBe(lines.map((line) => `${line} ${values}\n`).join(""))
  expect(t.log).toContain("worktree setup: said-by-setup")
  await until(() => !existsSync(Inside.portFile(project, project.events("created")[0].slug)))
})

test("a worktree that was deleted by hand is pruned, with afterRemove and no teardown", async () => {
  const file = log()
  const options = { teardown: `echo teardown >> ${file}`, afterRemove: `echo $OPENCODE_WORKTREE_NAME >> ${file}` }
  const project = await t.another({ options })
  const directory = await project.create("vanished")
  rmSync(directory, { recursive: true })
  await project.refresh()
  expect((await project.event("removed", directory)).reason).toBe("pruned")
  expect(await until(() => existsSync(file) && read(file))).toBe("vanished\n")
})

test("a failed setup reports its first and last lines, and teardown runs in the rollback", async () => {
  const file = log()
  const project = await t.another({ options: { setup: "seq 1 100; exit 3", teardown: `echo down > ${file}` } })
  const { message } = await failure(project.create("failing"))
  expect(message).toMatch(/exited with 3\. Its log is .*\.log\n1\n(\d+\n)+.*left out.*\n81\n(\d+\n)+100$/)
  expect([read(file), entries(project)]).toEqual(["down\n", []])
})

test("a timeout ends the command's whole process group", async () => {
  const file = log()
  const project = await t.another({
    options: { hookTimeout: 1, setup: `(cd /; exec sleep 600) & echo $! > ${file}; echo waiting; wait` },
  })
  expect(await refusal(project.create("slow"), "command")).toMatch(/timed out after 1 seconds.*\nwaiting$/)
  await until(() => !alive(Number(read(file))))
})

test.each([true, false])(
  "with stopProcesses %p, a leftover dev server is ended or named, and a terminal is spared",
  async (stopProcesses) => {
    const project = await t.another({ options: { stopProcesses } })
    const directory = await project.create("strays")
    // The engine leaves its own process's children to the host, so each of these is a shell's child.
    using noted = pids(t.sandbox)
    const line = (name) => ["sh", "-c", `(cd ${directory}; exec sleep 600) & ${noted.note(name)}; wait`]
    Bun.spawn(line("server"), { detached: true })
    const { terminal } = Bun.spawn(line("shell"), { terminal: { cols: 80, rows: 24 } })
    const [server, shell] = [await noted.get("server"), await noted.get("shell")]
    await until(() =>
      [server, shell].every((pid) => Bun.spawnSync(["ps", "-o", "comm=", "-p", `${pid}`]).stdout.includes("sleep")),
    )
    try {
      await project.remove(directory)
      expect([alive(server), alive(shell), existsSync(directory)]).toEqual([!stopProcesses, true, false])
      await until(() => new RegExp(`Still working inside.*sleep \\(${stopProcesses ? shell : server}\\)`).test(t.log))
    } finally {
      terminal.close()
    }
  },
)
