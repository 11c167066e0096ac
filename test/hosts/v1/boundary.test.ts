import { expect, test } from "bun:test"
import { existsSync, readdirSync } from "node:fs"
import path from "node:path"
import { configuration, Project, startServer, until, write } from "../../../packages/testkit/index.js"
import { prompt, session } from "../../support/model.js"
import { failure, pty, read, suite } from "../../support/suite.js"

const t = suite(1)
const bash = (command) => ({ tool: "bash", input: { command, description: "Run" } })

/** Has the agent make some calls. Gives the request for permission, which it rejects, or else the last result. */
async function attempt(project, directory, ...script) {
  const [from, turns] = [t.server.events.length, t.model.requests.length]
  t.model.script = [...script]
  const id = await session(project, directory)
  await prompt(project, directory, id)
  const asked = () => t.server.events.slice(from).find((event) => event.type === "permission.asked")?.data
  await until(() => asked() || t.model.requests.length > turns + script.length)
  const outcome = { asked: asked(), result: t.model.toolResult }
  await t.server.request("POST", `/session/${id}/abort`, { directory })
  return outcome
}

/** A project whose configuration, and so this plugin, is in no worktree. */
function ignored(options) {
  const directory = t.server.sandbox.repository({ ".gitignore": "opencode.json\n" })
  write(directory, { "opencode.json": configuration(1, options) })
  return Project.open(t.server, directory)
}

test("the primary checkout's rules hold in a worktree that lacks them and the plugin, for subagents too", async () => {
  const permission = { bash: { "touch asked*": "ask", "touch denied*": "deny" } }
  const agent = { general: { permission: { bash: { "touch sub*": "ask" } } } }
  const project = await ignored({ config: { permission, agent } })
  const directory = await project.create()
  expect((await attempt(project, directory, bash("touch asked"))).asked.patterns).toEqual(["touch asked"])
  expect((await attempt(project, directory, bash("touch denied"))).result).toContain("prevents you")
  const task = { tool: "task", input: { description: "Work", prompt: "Work", subagent_type: "general" } }
  expect((await attempt(project, directory, task, bash("touch sub"))).asked.patterns).toEqual(["touch sub"])
  await attempt(project, directory, bash("touch sub-free"))
  expect(readdirSync(directory).toSorted()).toEqual([".git", ".gitignore", "sub-free"])
})

test("the fence denies edits to another checkout, asks before changing commands, and lets reading be", async () => {
  const config = { permission: { external_directory: "allow" } }
  const project = await t.server.project({ config })
  const [primary, directory] = [project.directory, await project.create()]
  const edit = (root) => ({ tool: "write", input: { filePath: path.join(root, "new.txt"), content: "new" } })
  expect((await attempt(project, directory, edit(primary))).result).toContain(`Change ${directory}/new.txt instead`)
  expect(existsSync(`${primary}/new.txt`)).toBe(false)
  write(primary, { "README.md": "changed" })
  project.git("stash")
  for (const command of [`cd ${primary} && ls`, `git -C ${primary} checkout -b other`, "git stash pop"])
    expect((await attempt(project, directory, bash(command))).asked?.metadata.reason, command).toBeString()
  const free = [bash(`cat ${primary}/README.md`), bash(`git -C ${primary} log`), edit(directory)]
  expect((await attempt(project, directory, ...free)).asked).toBeUndefined()
  expect(read(directory, "new.txt")).toBe("new")

  const open = await t.server.project({ config, options: { fence: false } })
  await attempt(open, await open.create(), edit(open.directory))
  expect(read(open.directory, "new.txt")).toBe("new")
})

test("the agent's shell and terminals get the worktree's variables, with the plugin there or not", async () => {
  const options = { env: { SEEN: "port {port}" } }
  for (const project of [await t.server.project({ options }), await ignored({ options })]) {
    const directory = await project.create()
    expect((await attempt(project, directory, bash("echo $SEEN=$PORT"))).result).toMatch(/port (\d+)=\1/)
    await pty(t.server, directory, "echo $SEEN=$PORT > seen")
    await until(() => existsSync(`${directory}/seen`) && /port (\d+)=\1/.test(read(directory, "seen")))
  }
})

test("a worktree with a stranger's configuration is not opened", async () => {
  const directory = await t.project.create("stranger")
  await t.server.request("POST", "/instance/dispose", { directory })
  await until(() =>
    t.server.events.some((event) => event.type === "server.instance.disposed" && event.directory === directory),
  )
  // No route of this host makes one from a pull request.
  const git = path.join(t.project.directory, ".git")
  const file = readdirSync(git, { recursive: true, encoding: "utf8" }).find((name) =>
    /stranger.*record\.json$/.test(name),
  )
  write(git, { [file]: JSON.stringify({ ...JSON.parse(read(git, file)), untrusted: { config: true } }) })
  expect((await failure(t.project.load(directory))).message).toContain("fork's pull request")
})

test("the options file is not read when project configuration is off", async () => {
  const config = JSON.parse(configuration(1, {}))
  const server = await startServer({ host: 1, config, env: { OPENCODE_DISABLE_PROJECT_CONFIG: "1" } })
  try {
    const files = { ".opencode/worktree-lifecycle.json": JSON.stringify({ setup: "touch ran" }) }
    const project = await server.project({ options: false, files })
    const directory = await project.create()
    await project.event("created", directory)
    expect(existsSync(`${directory}/ran`)).toBe(false)
  } finally {
    await server.stop()
  }
})
