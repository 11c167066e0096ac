import { expect, test } from "bun:test"
import { execSync } from "node:child_process"
import { existsSync } from "node:fs"
import path from "node:path"
import { executable, Project, startServer, until, write } from "../../packages/testkit/index.js"
import { blocks, pages } from "../docs/pages.js"
import { alive, entries, failure, read, startCommand } from "../support/suite.js"
import { windows } from "./support.js"

const t = windows()
const ended = (pid) => until(() => !alive(pid), { what: `process ${pid} to end` })

test("setup, prepare and serve get their values, and a removal ends the server", async () => {
  const options = {
    setup: "echo %OPENCODE_WORKTREE_NAME%> name.txt",
    prepare: 'copy name.txt "%OPENCODE_WORKTREE_PATH%\\prepared.txt"',
    serve: t.stay,
  }
  const project = await t.server.project({ options })
  const { directory, port } = await project.rpc("create", { name: "served" })
  const pid = await t.pid("served")
  expect([(await project.event("prepared", directory)).ok, read(directory, "prepared.txt")]).toEqual([
    true,
    "served\r\n",
  ])
  expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe(directory)
  await project.remove(directory, { force: true })
  expect([alive(pid), existsSync(directory)]).toEqual([false, false])
})

test("a removal ends what setup left in the background", async () => {
  const project = await t.server.project({ options: { setup: t.background } })
  const directory = await project.create("left")
  const pid = await t.pid("left")
  expect(alive(pid)).toBe(true)
  await project.remove(directory)
  expect([alive(pid), existsSync(directory)]).toEqual([false, false])
})

test("a setup that starts a process and fails is rolled back", async () => {
  const project = await t.server.project({ options: { setup: `${t.background} & exit 3` } })
  expect((await failure(project.create("failed"))).message).toContain("exited with 3")
  expect([alive(await t.pid("failed")), entries(project)]).toEqual([false, []])
})

test("a create says so if it could not be rolled back", async () => {
  const project = await t.server.project({ options: { setup: t.stay } })
  const created = failure(project.create("stuck"))
  const pid = await t.pid("stuck")
  await using _ = await t.hold(entries(project)[0])
  process.kill(pid)
  expect((await created).message).toContain("could not be rolled back")
})

test("a live server keeps its locks; a killed one's commands end, and its create is rolled back", async () => {
  await using doomed = await startServer({ sandbox: t.sandbox })
  const theirs = await doomed.project({ options: { setup: t.stay } })
  const created = failure(theirs.create("killed"))
  const pid = await t.pid("killed")
  const project = await Project.open(t.server, theirs.directory)
  await project.refresh()
  expect([alive(pid), entries(project).length]).toEqual([true, 1])
  await doomed.kill()
  await Promise.all([created, ended(pid)])
  await project.refresh()
  expect([entries(project), await project.rows()]).toEqual([[], []])
})

test("a variable that cmd.exe would not expand is refused, and status says so", async () => {
  const project = await t.server.project({ options: { setup: "echo $OPENCODE_WORKTREE_SLUG> ..\\ran.txt" } })
  const advice = expect.stringContaining("Write %OPENCODE_WORKTREE_SLUG%")
  expect([(await failure(project.create("one"))).message, entries(project)]).toEqual([advice, []])
  expect((await project.rpc("status")).problems).toEqual([advice])
})

test("a name or a branch never becomes a command, even in a batch file", async () => {
  const ran = path.join(t.sandbox.folder("ran"), "ran.txt")
  const project = await t.server.project({
    options: { setup: "greet.cmd" },
    files: {
      "greet.cmd": "echo %OPENCODE_WORKTREE_NAME% %OPENCODE_WORKTREE_BRANCH%\r\n",
      "b.cmd": `echo ran> ${ran}\r\n`,
    },
  })
  for (const request of [{ name: "a&b" }, { name: "a", branch: "a&b" }])
    expect((await failure(project.rpc("create", request))).message).toContain("would take & for part of a command")
  await project.rpc("create", { name: "fine", branch: "fix(ui)/fine" })
  expect(existsSync(ran)).toBe(false)
})

test("a name never becomes a command through the project's start command", async () => {
  const ran = path.join(t.sandbox.folder("ran"), "ran.txt")
  const project = await t.server.project({ files: { "b.cmd": `echo ran> ${ran}\r\n` } })
  const directory = await project.create("a&b")
  await startCommand(project, "echo %OPENCODE_WORKTREE_PATH%")
  const refusal = expect.stringContaining("would take & for part of a command")
  expect([(await failure(project.reset(directory))).message, existsSync(ran)]).toEqual([refusal, false])
  expect([(await failure(project.create("c&b"))).message, existsSync(ran)]).toEqual([refusal, false])
  expect(entries(project)).toHaveLength(1)
})

test("the manual's Windows lines work", async () => {
  const project = await t.server.project()
  const directory = await project.create("manual")
  write(directory, { "draft.txt": "draft" })
  const env = {
    ...t.sandbox.env,
    PATH: `${path.dirname(executable(2))};${process.env.PATH}`,
    OPENCODE_SERVER_PASSWORD: t.server.password,
    CLONE: process.cwd(),
    ID: (await project.rpc("remove", { directory, force: true })).snapshot,
  }
  const run = (page) =>
    blocks(pages[page], "bat")[0]
      .trim()
      .split("\n")
      .map((line) => line.replace("opencode api", `opencode api --server ${t.server.url}`))
      .map((line) => execSync(line, { cwd: project.directory, env, encoding: "utf8" }))
  expect(JSON.parse(run("docs/rpc.md")[0]).output.problems).toEqual([])
  expect(run("docs/storage.md")[0]).toBe(`${env.ID} ${project.git("log", "-1", "--format=%s")}\n`)
  expect(read(project.directory, "../recovered/draft.txt")).toBe("draft")
  run("docs/events-and-hooks.md")
  expect(read(project.directory, ".opencode/worktree-sdk/registry.ts")).toBe(read("packages/sdk/registry.ts"))
})
