import { describe, expect, test } from "bun:test"
import { existsSync, statSync } from "node:fs"
import path from "node:path"
import { configuration, Project, startServer, until, write } from "../../packages/testkit/index.js"
import { startWrapped } from "../support/limited.js"
import { session } from "../support/model.js"
import { failure, hosts, list, read, stored, submodule, suite } from "../support/suite.js"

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
  expect(project.git("ls-tree", "--name-only", `refs/opencode/snapshots/${snapshot}`, "draft.txt", "setup.txt")).toBe(
    "draft.txt",
  )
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

  test("setup runs in bash", async () => {
    const project = await t.server.project({
      options: { setup: 'source ./env.sh && echo "$GREETING" > said' },
      files: { "env.sh": "GREETING=hello" },
    })
    expect(read(await project.create("bash"), "said")).toBe("hello\n")
  })

  test("a link to the source's node_modules needs neither force nor a snapshot", async () => {
    const project = await t.server.project({
      options: { setup: 'ln -s "$OPENCODE_WORKTREE_BASE/node_modules" .' },
      files: { ".gitignore": "node_modules/\n" },
    })
    write(project.directory, { "node_modules/a": "a" })
    const directory = await project.create("linked")
    if (host === 2) expect((await project.rpc("list")).worktrees[0].dirty).toBe(false)
    await project.remove(directory)
    expect((await project.event("removed", directory)).snapshot).toBeNull()
    await until(() => list(stored(project, "trash")).length === 0)
    expect(read(project.directory, "node_modules/a")).toBe("a")
  })

  test("a second entry for a submodule's path does not get a local repository cloned", async () => {
    const project = await t.another()
    submodule(project)
    const other = t.server.sandbox.repository({ "private.txt": "" })
    const theirs = t.git(other, "rev-parse", "HEAD")
    project.git("switch", "--quiet", "-c", "theirs")
    const entry = `[submodule "second"]\n\tpath = lib\n\turl = ${other}\n`
    write(project.directory, { ".gitmodules": read(project.directory, ".gitmodules") + entry })
    project.git("update-index", "--cacheinfo", `160000,${theirs},lib`, ".gitmodules")
    project.git("commit", "--quiet", "-m", "Name another repository")
    project.git("switch", "--quiet", "main")
    const config = read(project.directory, ".git/config")
    t.probe.on("create.before", (draft) => void (draft.base = "theirs"))
    expect(list(path.join(await project.create("theirs"), "lib"))).toEqual([])
    expect(read(project.directory, ".git/config")).toBe(config)
  })

  test("a submodule that is a partial clone can read its history", async () => {
    const project = await t.another()
    const origin = t.server.sandbox.repository({ "lib.txt": "first\n" })
    t.commit(origin, { "lib.txt": "second\n" })
    t.git(origin, "config", "uploadpack.allowFilter", "true")
    project.git("clone", "--quiet", "--filter=blob:none", `file://${origin}`, "lib")
    project.git("submodule", "--quiet", "add", `file://${origin}`, "lib")
    t.commit(project.directory, {})
    expect(t.git(path.join(await project.create("partial"), "lib"), "log", "-p")).toContain("+first")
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

test("in a repository that a group shares, our objects and folders are the group's too", async () => {
  await using server = await startWrapped("umask 077; exec")
  const directory = server.sandbox.folder("shared")
  server.sandbox.git(directory, "init", "--quiet", "--shared=group")
  server.sandbox.commit(directory, { "opencode.json": configuration(2, {}) })
  const project = await Project.open(server, directory)
  const worktree = await project.create("shared")
  write(worktree, { "draft.txt": "draft" })
  await project.remove(worktree, { force: true })
  await project.create("stays")
  const closed = await Bun.$`find objects refs opencode-worktree -path '*/snapshots/*/*' -prune -o \
    '(' -type d ! -perm -g+rwx ! -path '*/snapshots/2*' ! -path '*/locks/*' ! -path '*/trash/*' -o -type f ! -perm -g+r ! -path '*/trash/*' ')' -print`
    .cwd(path.join(directory, ".git"))
    .nothrow()
    .text()
  expect([closed, statSync(stored(project, "worktrees")).mode & 0o070]).toEqual(["", 0o070])
})

test("a removal works when the folder that the server was started in is gone", async () => {
  await using server = await startWrapped('mkdir "$HOME/start"; cd "$HOME/start"; exec')
  await Bun.$`rmdir ${server.sandbox.env.HOME}/start`
  const project = await server.project()
  const directory = await project.create("homeless")
  await project.remove(directory)
  expect(existsSync(directory)).toBe(false)
})
