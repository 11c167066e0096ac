import { expect, test } from "bun:test"
import { existsSync, symlinkSync } from "node:fs"
import path from "node:path"
import { configuration, Project, startServer, until, write } from "../../../packages/testkit/index.js"
import { identify } from "../../support/landing.js"
import { session } from "../../support/model.js"
import { failure, pty, read, suite } from "../../support/suite.js"

const t = suite(2)
const call = (id, route, body?, method = "POST") =>
  t.server.request(body ? method : "GET", `/api/session/${id}${route}`, { body })
const shell = (command) => ({ tool: "shell", input: { command } })
const rule = (effect) => ({ permissions: [{ action: "shell", resource: "touch *", effect }] })

/** Has the model make tool calls in a session. Gives the question that is asked, or else the last call's result. */
async function turn(id, ...calls) {
  const expected = t.model.requests.length + calls.length + 1
  t.model.script.push(...calls)
  await call(id, "/prompt", { text: "Work" })
  const outcome = await until(async () => {
    const [asked] = (await t.server.request("GET", `/api/session/${id}/permission`)).data
    return asked ? { asked } : t.model.requests.length >= expected && { result: t.model.toolResult }
  })
  await call(id, "/interrupt", {})
  t.model.finish()
  return outcome
}
const inside = async (project, directory, ...calls) => turn(await session(project, directory), ...calls)

/** A project whose primary checkout has a rule that its commits lack. */
async function ruled(where, effect, options = {}) {
  const plugin = configuration(2, { options })
  const both = configuration(2, { options, config: rule(effect) })
  const directory = path.join(t.server.sandbox.folder("parent"), "project")
  const committed = where === "an uncommitted edit" ? { "opencode.json": plugin } : { ".gitignore": "opencode.json\n" }
  t.git(
    path.dirname(directory),
    "clone",
    "--quiet",
    t.server.sandbox.repository({ ...committed, "id.txt": directory }),
    directory,
  )
  t.git(directory, "remote", "remove", "origin")
  write(where === "a parent folder" ? path.dirname(directory) : directory, { "opencode.json": both })
  return Project.open(t.server, directory)
}

test.each(["an ignored file", "an uncommitted edit", "a parent folder"])(
  "a rule in %s holds after isolate",
  async (where) => {
    const project = await ruled(where, "ask", { isolate: true })
    const id = await session(project, project.directory)
    expect((await turn(id, shell("touch ran"))).asked).toMatchObject({ action: "shell", resources: ["touch ran"] })
    expect((await call(id, "")).data.location.directory).not.toBe(project.directory)
  },
)

test("a denial holds in a session that is opened there and for its subagent, and other commands run", async () => {
  const project = await ruled("an ignored file", "deny")
  const directory = await project.create("task")
  await inside(project, directory, shell("touch ran"), shell("echo $PORT > other"))
  await inside(
    project,
    directory,
    { tool: "subagent", input: { agent: "general", description: "Help", prompt: "Go" } },
    shell("touch ran"),
  )
  expect([existsSync(`${directory}/ran`), Number(read(directory, "other"))]).toEqual([
    false,
    (await project.rpc("list")).worktrees[0].port,
  ])
})

test("the agent may read another checkout, but a write is refused with the path to use", async () => {
  const directory = await t.project.create("writer")
  const file = path.join(t.project.directory, "README.md")
  expect((await inside(t.project, directory, { tool: "read", input: { path: file } })).result).toContain("# Test")
  const { result } = await inside(t.project, directory, { tool: "write", input: { path: file, content: "mine" } })
  expect([result, read(file)]).toEqual([expect.stringContaining(`Change ${directory}/README.md instead`), "# Test\n"])
})

test("entering another checkout, changing it with git, or taking its stash needs approval", async () => {
  const project = identify(await t.another())
  const directory = await project.create("asker")
  write(project.directory, { "README.md": "theirs" })
  project.git("stash")
  symlinkSync(project.directory, path.join(directory, "link"))
  for (const command of [
    `cd ${project.directory} && ls`,
    `git -C ${project.directory} commit -m x`,
    "git stash pop",
    `cd .. && git -C ${path.relative(path.dirname(directory), project.directory)} reset --hard`,
    "cd link && touch x",
  ])
    expect((await inside(project, directory, shell(command))).asked?.message, command).toContain(directory)
  expect(
    (await inside(project, directory, { tool: "shell", input: { command: "ls", workdir: "link" } })).asked,
  ).toBeDefined()
  expect((await inside(project, directory, shell(`git -C ${project.directory} log --oneline`))).result).toBeString()
})

test("a worktree inside the primary checkout is the agent's own, and the option turns the fence off", async () => {
  const nested = await t.project.create("nested", { directory: path.join(t.project.directory, ".worktrees") })
  await inside(t.project, nested, { tool: "write", input: { path: "own.txt", content: "own" } })
  const open = await t.another({ options: { fence: false } })
  await inside(open, await open.create("free"), {
    tool: "write",
    input: { path: `${open.directory}/free.txt`, content: "free" },
  })
  expect([read(nested, "own.txt"), read(open.directory, "free.txt")]).toEqual(["own", "free"])
})

test("commands get the variables of the session that asked, and terminals those of the worktree", async () => {
  const config = t.model.config(2)
  await using server = await startServer({ config, env: { TOKEN: "of another terminal", PORT: "3000" } })
  const note = 'echo "$TOKEN $MINE $PORT $API" >'
  const project = await server.project({
    options: { isolate: true, setup: `${note} setup.txt`, env: { API: "{port+1}" } },
  })
  const id = await session(project, project.directory)
  const variables = { PATH: server.sandbox.env.PATH, HOME: server.sandbox.env.HOME, MINE: "mine" }
  await server.request("PUT", `/api/session/${id}/environment`, { body: { variables } })
  await server.request("POST", `/api/session/${id}/prompt`, { body: { text: "Work" } })
  const [{ directory, port }] = (await project.rpc("list")).worktrees
  expect(read(directory, "setup.txt")).toBe(` mine ${port} ${port + 1}\n`)
  await pty(server, directory, `${note} terminal.txt`)
  await until(() => existsSync(`${directory}/terminal.txt`) && read(directory, "terminal.txt"))
  expect(read(directory, "terminal.txt")).toEndWith(` ${port} ${port + 1}\n`)
})

test("with project configuration off the options file is not read, and isolate lets a plain folder be", async () => {
  const config = { ...JSON.parse(configuration(2, { options: { isolate: true } })), ...t.model.config(2) }
  await using server = await startServer({ config, env: { OPENCODE_DISABLE_PROJECT_CONFIG: "1" } })
  const files = { ".opencode/worktree-lifecycle.json": JSON.stringify({ setup: "touch ran" }) }
  const project = await Project.open(server, server.sandbox.repository(files))
  expect(existsSync(`${await project.create("task")}/ran`)).toBe(false)
  expect((await project.rpc("status")).problems).toEqual([expect.stringContaining("is not read")])

  const empty = server.sandbox.folder("empty")
  server.sandbox.git(empty, "init", "--quiet")
  for (const folder of [server.sandbox.folder("plain"), empty]) {
    await t.model.run(project, folder)
    expect(JSON.stringify(t.model.requests.at(-1))).toContain("without a worktree of its own")
  }
})

test("a fork's pull request that brings a plugin is not opened, and gets no start command, until it is prepared", async () => {
  const project = await t.another()
  await t.server.request("PATCH", `/api/project/${project.id}`, {
    directory: project.directory,
    body: { commands: { start: "touch started" } },
  })
  const origin = t.server.sandbox.folder("origin")
  t.git(origin, "clone", "--quiet", project.directory, ".")
  t.git(origin, "switch", "--quiet", "--detach")
  t.git(origin, "update-ref", "refs/pull/7/head", t.commit(origin, { ".opencode/agents/x.md": "An agent" }))
  project.git("remote", "add", "origin", origin)
  const { directory, state } = await project.rpc("create", { pr: 7 })
  expect([state, existsSync(`${directory}/started`), await project.rows()]).toEqual(["untrusted", false, [directory]])
  expect((await failure(project.load(directory))).message).toContain("prepare it to trust it")
  await project.rpc("prepare", { directory })
  await project.load(directory)
})

test("a worktree that is asked for in a second clone is made from that clone", async () => {
  const first = await t.another()
  const clone = t.server.sandbox.folder("clone")
  t.git(clone, "clone", "--quiet", first.directory, ".")
  t.git(clone, "remote", "remove", "origin")
  const { directory } = await (await Project.open(t.server, clone)).rpc("create", { name: "second" })
  expect(t.git(directory, "rev-parse", "--git-common-dir")).toBe(path.join(clone, ".git"))
})
