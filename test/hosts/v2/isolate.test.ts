import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { configuration, executable, until, write } from "../../../packages/testkit/index.js"
import { session } from "../../support/model.js"
import { failure, read, startCommand, suite } from "../../support/suite.js"

const files = { "packages/app/index.js": "" }
const t = suite(2, () => ({ files, options: { isolate: true } }))
const call = (id, route, body) => t.server.request(body ? "POST" : "GET", `/api/session/${id}${route}`, { body })
const place = async (id) => (await call(id, "")).data.location.directory

/** Sends something that starts a turn, in which the model runs `pwd`. Returns what that printed. */
async function turn(id, send) {
  t.model.script.push({ tool: "shell", input: { command: "pwd" } })
  const asked = t.model.requests.length
  await send()
  await until(() => t.model.requests.length > asked + 1)
  const printed = t.model.toolResult
  t.model.finish()
  await t.server.request("POST", `/api/experimental/session/${id}/wait`)
  return printed.match(/\/[^"\\]+/)[0]
}
const say = (id, text) => turn(id, () => call(id, "/prompt", { text }))

test("a first message runs in a worktree that is named after it, in the session's own subfolder", async () => {
  const id = await session(t.project, path.join(t.project.directory, "packages/app"))
  // The host would put the move behind this note, and so behind the first turn.
  await call(id, "/synthetic", { text: "Another plugin's note", resume: false })
  const ran = await say(id, "Please fix the Login button's colour, then test it")
  expect(ran).toEndWith("/fix-login-buttons-colour-then/packages/app")
  expect(JSON.stringify(t.model.requests.at(-1).messages)).toContain("Another plugin's note")
  expect([await say(id, "Go on"), await t.project.rows()]).toEqual([ran, [path.resolve(ran, "../..")]])
})

test("subagents, forks and sessions with history stay where they are", async () => {
  const project = await t.another()
  const old = await session(project, project.directory)
  await say(old, "Before")
  write(project.directory, { ".opencode/worktree-lifecycle.json": '{ "isolate": true }' })
  const fork = (await call(old, "/fork", {})).data.id
  const child = (await t.server.request("POST", "/api/session", { body: { parentID: old } })).data.id
  for (const id of [old, fork, child]) expect(await say(id, "After")).toBe(project.directory)
  expect(await say(await session(project, project.directory), "?!")).toBe((await project.rows())[0])
})

test("`opencode run` works in a worktree", async () => {
  t.model.script.push({ tool: "shell", input: { command: "echo done > result.txt" } })
  const asked = t.model.requests.length
  const env = { ...t.server.sandbox.env, OPENCODE_SERVER_PASSWORD: t.server.password, PWD: t.project.directory }
  await using run = Bun.spawn([executable(2), "run", "--server", t.server.url, "from the command line"], {
    cwd: t.project.directory,
    env,
    stderr: "pipe",
  })
  await until(() => t.model.requests.length > asked + 1)
  t.model.finish()
  expect([await run.exited, await run.stdout.text()]).toEqual([0, expect.stringContaining("Done")])
  expect(
    read(
      (await t.project.rows()).find((row) => row.endsWith("from-command-line")),
      "result.txt",
    ),
  ).toBe("done\n")
})

test("/isolate does that for one session, also from a worktree or with history", async () => {
  const project = await t.another()
  const id = await session(project, project.directory)
  const isolate = (text, of = id) => call(of, "/command", { name: "isolate", text })
  expect((await failure(isolate(" "))).message).toContain("Say what the task is")
  expect(await turn(id, () => isolate("Add search"))).toEndWith("/add-search")
  t.commit(await place(id), { "search.txt": "search" })
  write(project.directory, { ".opencode/worktree-lifecycle.json": '{ "base": "main" }' })
  const again = await turn(id, () => isolate("Again"))
  expect([path.basename(again), read(again, "search.txt")]).toEqual(["again", "search"])
  const old = await session(project, project.directory)
  await say(old, "Here")
  expect(await turn(old, () => isolate("Late", old))).toEndWith("/late")
  const busy = await t.model.run(project, project.directory)
  expect((await failure(isolate("Now", busy))).message).toContain("is at work")
})

test("/isolate says that uncommitted changes stay behind, or takes them along", async () => {
  const project = await t.another()
  write(project.directory, { "draft.txt": "draft" })
  const isolate = async (text) => {
    const id = await session(project, project.directory)
    const directory = await turn(id, () => call(id, "/command", { name: "isolate", text }))
    return [path.basename(directory), ...[directory, project.directory].map((at) => existsSync(`${at}/draft.txt`))]
  }
  expect(await isolate("Leave")).toEqual(["leave", false, true])
  expect(JSON.stringify(t.model.requests.at(-1).messages)).toMatch(/draft.txt stay behind.*worktree-carry/)
  expect(await isolate("--copy Both")).toEqual(["both", true, true])
  expect(await isolate("--move There")).toEqual(["there", true, false])
  expect(JSON.stringify(t.model.requests.at(-1).messages)).not.toContain("--move")
  const id = await session(project, project.directory)
  for (const text of ["--move", "--mvoe It"])
    expect((await failure(call(id, "/command", { name: "isolate", text }))).message).toContain("--move or --copy")
})

async function refused(id, why) {
  const asked = t.model.requests.length
  const error = await failure(call(id, "/prompt", { text: "Work" }))
  expect([error.status, error.message]).toEqual([400, expect.stringMatching(why)])
  expect((await call(id, "/inbox")).data).toMatchObject([{ type: "synthetic", payload: { text: error.message } }])
  expect(t.model.requests).toHaveLength(asked)
}

test("if the worktree cannot be made, the message does not run, and the session shows why", async () => {
  const id = await session(t.project, t.project.directory)
  t.probe.on("create.after", () => Promise.reject(new Error("no database")))
  await refused(id, /not sent.*no database/)
  await refused(id, /no database/)
  t.probe.clear()
  expect(await say(id, "Second try")).toEndWith("/second-try")
  expect(JSON.stringify(t.model.requests.at(-1).messages)).not.toContain("no database")
})

test("nor does it run when the options have a typo", async () => {
  const project = await t.server.project({
    files: { "opencode.json": configuration(2, { options: { isolate: true, stup: "x" } }) },
  })
  await refused(await session(project, project.directory), /stup/)
})

test.each([
  ["as UTF-16", Buffer.from('\ufeff{ "isolate": true }', "utf16le"), /UTF-8/],
  ["with curly quotes", "{ “isolate”: true }", /line 1/],
  ["with a capital", '{ "Isolate": true }', /Isolate/],
])("nor when they were saved %s", async (_, text, why) => {
  const project = await t.another({ files: { ".opencode/worktree-lifecycle.json": text } })
  await refused(await session(project, project.directory), why)
})

test("a refusal is withdrawn after a restart too", async () => {
  const id = await session(t.project, t.project.directory)
  t.probe.on("create.after", () => Promise.reject(new Error("no database")))
  await refused(id, /no database/)
  t.probe.clear()
  await t.server.kill("SIGTERM")
  await t.server.start()
  await say(id, "After the restart")
  expect(JSON.stringify(t.model.requests.at(-1).messages)).not.toContain("no database")
})

test("a shell command does not count as history", async () => {
  const id = await session(t.project, t.project.directory)
  await call(id, "/shell", { command: "true" })
  expect(await say(id, "After a shell")).toEndWith("/after-shell")
})

test("a first command that runs as a subagent takes its parent along", async () => {
  const files = { ".opencode/commands/sub.md": "---\nsubagent: true\n---\nRename things" }
  const project = await t.another({ files, options: { isolate: true } })
  const id = await session(project, project.directory)
  t.model.script.push({ tool: "shell", input: { command: "pwd" } })
  const asked = t.model.requests.length
  await call(id, "/command", { name: "sub", text: "" })
  await until(() => t.model.requests.length > asked + 1)
  expect([t.model.toolResult, await project.rows()]).toEqual([
    expect.stringContaining(await place(id)),
    [await place(id)],
  ])
  await call(id, "/interrupt", {})
})

test("the session is told of a start command or a prepare that fails at once, and goes on in its worktree", async () => {
  const project = await t.another({ options: { isolate: true, prepare: "echo no $((1+1)) packages; false" } })
  await startCommand(project, "false")
  const id = await session(project, project.directory)
  expect([await say(id, "Work")]).toEqual(await project.rows())
  const notes = async () => JSON.stringify([await call(id, "/inbox"), await call(id, "/context")])
  await until(async () => /start command/.test(await notes()) && /no 2 packages/.test(await notes()))
})

test("each failed create holds one message back, whatever other creates do", async () => {
  const project = await t.another({
    options: { setup: 'echo "no $OPENCODE_WORKTREE_NAME"; test $OPENCODE_WORKTREE_NAME = good' },
  })
  for (const name of ["one", "two"]) await failure(project.create(name))
  await project.create("good")
  for (const why of [/no one/, /no two/]) await refused(await session(project, project.directory), why)
})

test("after a failed create on the host's route, one new session's first message is held back", async () => {
  const project = await t.another({ options: { setup: "echo no network; false" } })
  const old = await session(project, project.directory)
  await say(old, "Before")
  await failure(project.create("task"))
  expect(await say(old, "Meanwhile")).toBe(project.directory)
  const id = await session(project, project.directory)
  await refused(id, /no network.*Send it again/s)
  expect([await say(id, "Work"), await place(id)]).toEqual([project.directory, project.directory])
  expect(JSON.stringify(t.model.requests.at(-1).messages)).not.toContain("no network")
})

test("a message to a session whose worktree was removed says how to restore it", async () => {
  const directory = await t.project.create("removed")
  const id = await session(t.project, path.join(directory, "packages/app"))
  await t.project.remove(directory)
  const error = await failure(call(id, "/prompt", { text: "Work" }))
  expect([error.status, error.message]).toEqual([404, expect.stringContaining("/manage-worktrees")])
})
