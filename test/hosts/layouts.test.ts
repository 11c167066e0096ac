import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { configuration, Project, startServer, until, write } from "../../packages/testkit/index.js"
import { Inside } from "../support/inside.js"
import { startWrapped } from "../support/limited.js"
import { session } from "../support/model.js"
import { failure, hosts, read, suite } from "../support/suite.js"

const options = {
  setup: 'echo "$OPENCODE_WORKTREE_BASE $OPENCODE_WORKTREE_PORT" > setup.txt',
  teardown: "rm setup.txt",
}

/** A bare repository with one checkout beside it, which is returned. */
function bare(sandbox, name, files, checkout = "main") {
  const top = sandbox.folder("bare")
  const origin = sandbox.repository({ ".gitignore": ".env\n", ".worktreeinclude": ".env\n", ...files })
  sandbox.git(top, "clone", "--quiet", "--bare", origin, name)
  if (name === ".bare") write(top, { ".git": "gitdir: ./.bare\n" })
  sandbox.git(path.join(top, name), "worktree", "add", "--quiet", "-B", checkout, path.join(top, checkout))
  write(path.join(top, checkout), { ".env": "secret" })
  return path.join(top, checkout)
}

async function works(project) {
  const directory = await project.create("task")
  expect(read(directory, "setup.txt")).toMatch(new RegExp(`^${project.directory} \\d{5}\n$`))
  expect(read(directory, ".env")).toBe("secret")
  const id = await session(project, directory)
  if (project.server.host === 2)
    expect((await project.rpc("list")).worktrees.map((row) => row.directory)).toEqual([directory])
  write(directory, { "draft.txt": "draft" })
  await project.remove(directory, { force: true })
  const { snapshot } = await project.event("removed", directory)
  const saved = Inside.snapshotFiles(project, snapshot)
  expect([read(saved, "draft.txt"), existsSync(path.join(saved, "setup.txt"))]).toEqual(["draft", false])
  if (project.server.host === 2)
    await until(async () => (await project.server.request("GET", `/api/session/${id}`)).data.time.archived)
  expect((await failure(project.remove(project.directory, { force: true }))).message).toContain("primary checkout")
}

describe.each(hosts)("layouts on OpenCode %d", (host) => {
  const t = suite(host)

  test.each([
    [".bare", "main"],
    ["repo.git", "main"],
    [".git", "work"],
  ])("the bare %s, with the plugin configured in %s", async (name, checkout) => {
    const files = { "opencode.json": configuration(host, { options }) }
    await works(await Project.open(t.server, bare(t.server.sandbox, name, files, checkout)))
  })

  if (host === 1)
    test("an agent that setup adds is there after ready, though the app asked before", async () => {
      const directory = Promise.withResolvers()
      const gate = t.probe.hold("create.after", (input) => (directory.resolve(input.directory), true))
      const creating = t.project.create("agents")
      const agents = async () =>
        (await t.server.request("GET", "/agent", { directory: await directory.promise })).map((agent) => agent.name)
      expect(await agents()).not.toContain("added")
      write(await directory.promise, { ".opencode/agent/added.md": "---\ndescription: Added\n---\nWork\n" })
      gate.release()
      await creating
      expect(await agents()).toContain("added")
    })
})

test("a bare repository with the plugin configured globally, from the first request on", async () => {
  await using server = await startServer({ config: JSON.parse(configuration(2, { options })) })
  for (const name of [".bare", "repo.git"]) {
    const project = await Project.open(server, bare(server.sandbox, name, {}))
    await server.kill("SIGTERM")
    await server.start()
    await works(project)
  }
})

test("a removal works when the folder that the server was started in is gone", async () => {
  await using server = await startWrapped('mkdir "$HOME/start"; cd "$HOME/start"; exec')
  await Bun.$`rmdir ${server.sandbox.env.HOME}/start`
  const project = await server.project()
  const directory = await project.create("homeless")
  await project.remove(directory)
  expect(existsSync(directory)).toBe(false)
})
