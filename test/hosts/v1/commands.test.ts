import { beforeAll, expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { Repository } from "../../../packages/engine/index.js"
import { Presence } from "../../../packages/engine/store/presence.js"
import { configuration, executable, Project, until, write } from "../../../packages/testkit/index.js"
import { session } from "../../support/model.js"
import { entries, failure, read, startCommand, suite } from "../../support/suite.js"
import { keys, terminal } from "../../support/terminal.js"

const t = suite(1)
beforeAll(() => {
  t.project.git("config", "--global", "user.name", "Tester")
  t.project.git("config", "--global", "user.email", "tester@example.com")
})
const bash = (command) => ({ tool: "bash", input: { command, description: "Run" } })
const post = (id, route, body) => t.server.request("POST", `/session/${id}/${route}`, { body })
const say = (id, text) => post(id, "message", { parts: [{ type: "text", text }] })
const command = async (id, name, text = "") =>
  (await post(id, "command", { command: name, arguments: text })).parts[0]?.text
const where = async (id) => (await t.server.request("GET", `/session/${id}`)).directory
const toasts = () => t.server.events.filter(({ type }) => type === "tui.toast.show").map(({ data }) => data.message)

/** Has the agent run one shell command in the turn that `send` starts, and ends that turn. */
async function turn(send: () => Promise<unknown>, script = "echo work > work.txt") {
  const before = t.model.requests.length
  t.model.script = [bash(script)]
  const sent = send()
  await Promise.race([sent, until(() => t.model.requests.length > before + 1)])
  t.model.finish()
  await sent
}

/** Types a line in the terminal. The space closes the list of completions. */
async function enter(ui, text: string) {
  ui.press(`${text} `)
  await until(() => ui.screen().includes(`┃  ${text}`))
  ui.press(keys.enter)
}

/** A session in a new worktree that has some work. */
async function working(project: Project, name: string) {
  const directory = await project.create(name)
  write(directory, { [`${name}.txt`]: name })
  return { directory, id: await session(project, directory) }
}

test("/isolate works with history and from a worktree, and says what stays behind or takes it along", async () => {
  const project = await t.another()
  const id = await session(project, project.directory)
  await turn(() => say(id, "Begin"), "echo draft > draft.txt")
  await turn(() => command(id, "isolate", "--move First"), "git add . && git commit -qm Draft && touch later.txt")
  const first = await where(id)
  expect([read(first, "draft.txt"), existsSync(`${project.directory}/draft.txt`)]).toEqual(["draft\n", false])
  expect(JSON.stringify(t.model.requests.at(-1).messages)).toContain(`The working directory is now ${first}`)
  await turn(() => say(id, "/isolate Second"))
  const second = await where(id)
  expect([path.basename(second), read(second, "draft.txt"), read(second, "work.txt")]).toEqual([
    "second",
    "draft\n",
    "work\n",
  ])
  await until(() => toasts().some((text) => text.includes(`later.txt stay behind in ${first}`)))
})

test("a subagent that `isolateAgents` names is refused, and both the person and its parent are told", async () => {
  const project = await t.another({ options: { isolateAgents: ["general"] } })
  const before = t.model.requests.length
  t.model.script = [{ tool: "task", input: { subagent_type: "general", description: "Edit", prompt: "Edit" } }]
  await t.model.run(project, project.directory)
  expect([t.model.requests.length - before, t.model.toolResult]).toEqual([
    2,
    expect.stringContaining("only OpenCode 2"),
  ])
  await until(() => toasts().some((text) => text.includes("only OpenCode 2")))
})

test("/isolate runs its task in a worktree, /land brings the session back, and no file of the primary checkout moves", async () => {
  const project = await t.another()
  await startCommand(project, "touch ../started")
  write(project.directory, { "mine.txt": "mine" })
  const id = await session(project, project.directory)
  expect(await command(id, "worktree-list")).toContain("There are no worktrees")
  await turn(() => command(id, "isolate", "Add search"))
  const directory = await where(id)
  expect(t.git(directory, "branch", "--show-current")).toBe("opencode/add-search")
  expect([existsSync(`${directory}/mine.txt`), existsSync(`${project.directory}/work.txt`)]).toEqual([false, false])
  await until(() => t.server.events.some(({ type, data }) => type === "worktree.ready" && data.name === "add-search"))
  await until(() => existsSync(`${directory}/../started`))
  expect(await command(id, "worktree-list")).toMatch(/add-search.*: opencode\/add-search, 1 file.*you are here/)

  const other = await session(project, directory)
  expect(await command(id, "land", "Add the search")).toContain(`This session is now in ${project.directory}.`)
  expect([await where(id), await where(other)]).toEqual([project.directory, project.directory])
  expect(project.git("log", "-1", "--format=%s")).toBe("Add the search")
  expect([existsSync(directory), read(project.directory, "mine.txt")]).toEqual([false, "mine"])
  await turn(() => say(id, "Go on"), "pwd")
  expect(t.model.toolResult).toContain(project.directory)
  expect(JSON.stringify(t.model.requests)).not.toMatch(/\/land|\/isolate|\/worktree-|not meant for the model/)

  expect(await command(id, "worktree-undo")).toContain("Undid the land of add-search")
  expect([read(directory, "work.txt"), existsSync(`${project.directory}/work.txt`)]).toEqual(["work\n", false])
  expect([await where(id), await where(other)]).toEqual([directory, directory])

  expect(await command(id, "worktree-undo")).toContain("The worktree was removed")
  expect([await where(id), await where(other)]).toEqual([project.directory, project.directory])
  await command(id, "worktree-undo")
  expect([await where(id), await where(other)]).toEqual([directory, directory])
})

test("the option moves a new session once, to the same subfolder, for a message or another command", async () => {
  const config = { command: { fix: { template: "Fix $ARGUMENTS" } } }
  const project = await t.another({ options: { isolate: true }, config, files: { "app/a.txt": "a" } })
  const id = await session(project, `${project.directory}/app`)
  await post(id, "shell", { agent: "build", command: "true" })
  const before = t.model.requests.length
  const both = Promise.all([say(id, "One"), say(id, "One")])
  await until(() => t.model.requests.length > before)
  const ended = both.then(() => true)
  await until(() => (t.model.finish(), Promise.race([ended, false])))
  expect(entries(project).map((directory) => `${directory}/app`)).toEqual([await where(id)])

  const second = await session(project, project.directory)
  await turn(() => command(second, "fix", "login"))
  expect(path.basename(await where(second))).toBe("fix-login")
  expect(read(await where(second), "work.txt")).toBe("work\n")
})

test("a message whose worktree cannot be made is not sent, and the person is told", async () => {
  const turns = t.model.requests.length
  for (const options of [{ isolate: true, setup: "exit 3" }, { isolate: "yes" }]) {
    const project = await t.another({ options })
    const id = await session(project, project.directory)
    for (const send of [() => say(id, "Work"), () => say(id, "/isolate Work"), () => command(id, "isolate", "Work")]) {
      const { message } = await failure(send())
      expect(message).toContain("Your message was not sent")
      await until(() => toasts().includes(message))
    }
    expect(entries(project)).toEqual([])
  }
  expect(t.model.requests.length).toBe(turns)
})

test("what cannot be done is refused in a toast, and the model hears nothing", async () => {
  const [id, plain] = [await session(t.project, t.project.directory), t.server.sandbox.folder("plain")]
  write(plain, { "opencode.json": configuration(1, {}) })
  const [inside, outside] = [(await working(t.project, "refusals")).id, await session(t.project, plain)]
  const turns = t.model.requests.length
  for (const [at, text, expected] of [
    [id, "/land", "Name one"],
    [id, "/isolate", "Say what the task is"],
    [id, "/restore nothing", "No snapshot"],
    [id, "/manage-worktrees", "needs OpenCode 2"],
    [inside, "/isolate --move", "Say what the task is"],
    [outside, "/isolate Work", "not a git repository"],
    [outside, "/worktree-list", "not a git repository"],
  ]) {
    const { message } = await failure(say(at, text))
    expect(message).toContain(expected)
    await until(() => toasts().includes(message))
  }
  expect(t.model.requests.length).toBe(turns)
})

test("a running session is listed, stops a land, and gets no note that it would answer", async () => {
  const project = await t.another()
  const { directory } = await working(project, "busy")
  const id = await t.model.run(project, directory)
  expect((await failure(command(id, "land"))).message).toContain("session")
  expect(await command(id, "worktree-list")).toMatch(/busy \("A title"\): .*working/)
  await until(() => toasts().some((message) => message.includes("working")))
  expect(await t.server.request("GET", `/session/${id}/message`)).toHaveLength(2)
})

test("/handoff and /land by name work for a worktree that lacks the plugin", async () => {
  const primary = t.server.sandbox.repository({ ".gitignore": "opencode.json\n" })
  write(primary, { "opencode.json": configuration(1, {}) })
  const project = await Project.open(t.server, primary)
  const { id, directory } = await working(project, "bare")
  expect(await command(id, "handoff")).toContain("bare.txt")
  expect(read(primary, "bare.txt")).toBe("bare")
  expect(await command(await session(project, primary), "land", "bare")).toContain("The worktree was removed")
  expect([await where(id), existsSync(directory)]).toEqual([primary, false])
})

test("/restore brings back the commits of a worktree whose folder was just deleted by hand", async () => {
  const { id, directory } = await working(t.project, "deleted")
  t.git(directory, "switch", "--quiet", "--detach")
  t.commit(directory, { "work.txt": "work" })
  rmSync(directory, { recursive: true })
  expect(await command(id, "restore")).toContain(directory)
  expect(existsSync(`${directory}/work.txt`)).toBe(true)
})

test("a session whose worktree was removed is told so, and /restore brings it back", async () => {
  const { id, directory } = await working(t.project, "lost")
  await t.project.remove(directory)
  expect((await failure(say(id, "Work"))).message).toContain("type /restore")
  expect(await command(id, "restore")).toContain(directory)
  await turn(() => say(id, "Work"), "cat lost.txt")
  expect(t.model.toolResult).toContain("lost")
  expect((await t.server.request("GET", "/path", { directory })).worktree).toBe(directory)
})

test("/worktree-cancel stops a land, and /resolve gives a failed check to the agent", async () => {
  const project = await t.another({ options: { check: "test -f slow.txt && exec sleep 600; echo broken; exit 1" } })
  const slow = await working(project, "slow")
  const landing = failure(command(slow.id, "land"))
  await until(() => toasts().some((message) => message.includes("running the check")))
  expect(await command(slow.id, "worktree-cancel")).toContain("was cancelled")
  await landing
  expect(await where(slow.id)).toBe(slow.directory)

  const { id } = await working(project, "failing")
  expect((await failure(command(id, "land"))).message).toContain("broken")
  await turn(() => command(id, "resolve"))
  expect(JSON.stringify(t.model.requests.at(-1))).toMatch(/check pass.*broken/)
})

test("a message that comes during a land waits, and then runs in a folder that is there", async () => {
  const project = await t.another({ options: { check: "touch ../began; until test -f ../go; do sleep 0.05; done" } })
  const { id, directory } = await working(project, "wait")
  const landing = command(id, "land")
  await until(() => existsSync(`${directory}/../began`))
  const turns = t.model.requests.length
  const sent = turn(() => say(id, "More"), "pwd")
  await until(() => Presence.all(Repository.find(directory), "message").length > 0)
  expect(t.model.requests.length).toBe(turns)
  write(path.dirname(directory), { go: "" })
  expect(await landing).toContain("A message is waiting")
  await sent
  expect([await where(id), t.model.toolResult]).toEqual([directory, expect.stringContaining(directory)])
})

test("a second clone's session gets a worktree of that clone, and comes back to it", async () => {
  const first = await t.another()
  const clone = t.server.sandbox.folder("clone")
  t.git(clone, "clone", "--quiet", first.directory, ".")
  const id = await session(first, clone)
  await turn(() => command(id, "isolate", "Second"))
  await command(id, "land", "Work")
  expect([await where(id), read(clone, "work.txt")]).toEqual([clone, "work\n"])
  expect(existsSync(`${first.directory}/work.txt`)).toBe(false)
})

test("a person's own command of the same name is theirs", async () => {
  const project = await t.another({ config: { command: { land: { template: "Land the plane" } } } })
  const id = await session(project, project.directory)
  await turn(() => command(id, "land"), "true")
  expect(JSON.stringify(t.model.requests.at(-1))).toContain("Land the plane")
})

test("`opencode run` ends after a command, and is refused a worktree that it could not follow", async () => {
  const project = await t.another({ options: { isolate: true } })
  const run = async (...args) => {
    const env = { ...t.server.sandbox.env, OPENCODE_CONFIG_CONTENT: JSON.stringify(t.model.config(1)) }
    const child = Bun.spawn([executable(1), "run", ...args], {
      cwd: project.directory,
      env: { ...env, PWD: project.directory },
      stderr: "pipe",
      timeout: 25_000,
    })
    return [await child.exited, (await child.stdout.text()) + (await child.stderr.text())]
  }
  expect(await run("Work")).toEqual([1, expect.stringContaining("Your message was not sent")])
  expect(await run("--command", "worktree-list")).toEqual([0, expect.stringContaining("There are no worktrees")])
})

test("a worktree that the terminal was opened in stays after its land, and is not torn down", async () => {
  const project = await t.another({ options: { teardown: 'touch "$OPENCODE_WORKTREE_BASE/torn"' } })
  const { directory } = await working(project, "home")
  await using ui = await terminal(t.server, directory)
  await enter(ui, "/land")
  await ui.see("To take that back")
  await ui.see("This session is still in")
  expect([read(project.directory, "home.txt"), existsSync(directory)]).toEqual(["home", true])
  expect(existsSync(`${project.directory}/torn`)).toBe(false)
})

test("a day in the terminal: isolate, approve, list, land and undo", async () => {
  const project = await t.another({ config: { permission: { bash: "ask" } } })
  await using ui = await terminal(t.server, project.directory)
  const before = t.model.requests.length
  t.model.script = [bash("echo work > work.txt")]
  await enter(ui, "/isolate Add search")
  await ui.see("Allow once")
  await until(() => t.model.requests.length > before + 1 || ui.press(keys.enter))
  t.model.finish()
  await ui.see("Done")
  const [directory] = entries(project)
  expect(read(directory, "work.txt")).toBe("work\n")
  await enter(ui, "/worktree-list")
  await ui.see("you are here")
  await enter(ui, "/land Add the search")
  await ui.see("To take that back")
  expect([read(project.directory, "work.txt"), existsSync(directory)]).toEqual(["work\n", false])
  await enter(ui, "/land")
  await ui.see("not in a worktree")
  await enter(ui, "/worktree-undo")
  await ui.see("Undid the land")
})
