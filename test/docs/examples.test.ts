import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { existsSync, renameSync, mkdirSync, symlinkSync } from "node:fs"
import path from "node:path"
import { configuration, executable, freePort, lifecycle, Sandbox, write } from "../../packages/testkit/index.js"
import { identify } from "../support/landing.js"
import { hosts, read } from "../support/suite.js"
import { blocks, pages, sections } from "./pages.js"

const sandbox = new Sandbox()
afterAll(() => sandbox.remove())

/** A folder that has this package and its development dependencies installed. */
function installed(files) {
  const outer = sandbox.folder("reader")
  const directory = path.join(outer, "project")
  mkdirSync(path.join(directory, "node_modules"), { recursive: true })
  symlinkSync(path.join(lifecycle, "node_modules"), path.join(outer, "node_modules"))
  symlinkSync(lifecycle, path.join(directory, "node_modules/opencode-worktree-lifecycle"))
  write(directory, files)
  return directory
}

async function run(cwd: string, command: string[], env = {}) {
  const result = await Bun.$`${command}`
    .cwd(cwd)
    .env({ ...sandbox.env, ...env })
    .nothrow()
    .quiet()
  const output = `${result.stdout}${result.stderr}`
  if (result.exitCode !== 0) throw new Error(`${command.join(" ")}\n${output}`)
  return output
}

// The calls on the RPC page go on from each other.
const script = blocks(pages["docs/rpc.md"], "ts").join("")

test("every TypeScript example type-checks", async () => {
  const examples = Object.entries(pages).flatMap(([name, text]) =>
    (name === "docs/rpc.md" ? [script] : blocks(text, "ts")).map((code, n) => [`${path.basename(name)}-${n}.ts`, code]),
  )
  const config = {
    extends: path.join(lifecycle, "tsconfig.json"),
    compilerOptions: { noUnusedLocals: false },
    include: ["*.ts"],
  }
  const directory = installed({ ...Object.fromEntries(examples), "tsconfig.json": JSON.stringify(config) })
  const tsc = path.join(lifecycle, "node_modules/typescript/bin/tsc")
  expect(await run(directory, [process.execPath, tsc, "--listFiles"])).toContain("events-and-hooks.md-0.ts")
})

test.each(hosts)("the testkit's example passes on OpenCode %d", async (host) => {
  const directory = installed({
    "plugin.test.ts": blocks(sections(pages["docs/events-and-hooks.md"]).Testkit, "ts")[0].replace(
      "host: 2",
      `host: ${host}`,
    ),
    "index.ts": `
      import { worktrees } from "opencode-worktree-lifecycle"
      function connect(context) {
        const tree = worktrees(context)
        tree.hook("create.before", (draft) => (draft.branch = "feat/" + draft.name))
        return tree.dispose
      }
      export default { id: "naming", setup: connect, server: async (input) => ({ dispose: connect(input) }) }`,
  })
  expect(await run(directory, [process.execPath, "test"])).toContain(" 1 pass")
})

describe("with OpenCode's background service", () => {
  const repository = () => sandbox.repository({ "opencode.json": configuration(2, {}) })
  const bin = sandbox.folder("bin")
  const shell = (cwd: string, line: string, env = {}) =>
    run(cwd, ["sh", "-ec", line], { PATH: `${bin}${path.delimiter}${process.env.PATH}`, ...env })

  beforeAll(async () => {
    symlinkSync(executable(2), path.join(bin, "opencode"))
    // Its usual port may belong to the service of whoever runs the tests.
    await shell(bin, `opencode service set port ${await freePort()}; opencode service start`)
  })
  afterAll(() => shell(bin, "opencode service stop"))

  test("the shell lines work, and the methods answer through `opencode api`", async () => {
    const project = repository()
    const env = {}
    const call = async (method, input = {}) => {
      const line = `opencode api POST /api/rpc/worktree/${method} -H "x-opencode-directory:$PWD" -d "$INPUT"`
      return JSON.parse(await shell(project, line, { INPUT: JSON.stringify({ input }) })).output
    }
    const login = { directory: "login" }
    expect((await call("status")).problems).toEqual([])
    const first = await shell(project, blocks(pages["docs/troubleshooting.md"], "sh")[0])
    expect(JSON.parse(first).output.log).toEndWith("opencode/log/opencode.log")
    const { directory, projectID, branch } = await call("create", { name: "login", branch: "feat/login" })
    expect(branch).toBe("feat/login")
    expect(JSON.parse(await shell(project, blocks(pages["docs/rpc.md"], "sh")[0])).output).toEqual({})
    expect(await call("prepare", { ...login, cancel: true })).toEqual({})
    expect(await call("serve", { ...login, stop: true })).toEqual({})
    expect((await call("branches")).branches).toContainEqual(expect.objectContaining({ name: branch, directory }))
    const renamed = (await call("rename", { ...login, branch: "feat/login-page" })).branch
    expect([(await call("log", login)).path, (await call("switch", { ...login, branch: renamed })).branch]).toEqual([
      expect.stringContaining("login"),
      renamed,
    ])
    expect((await call("list")).worktrees).toMatchObject([{ directory, protectedBy: ["pinned"] }])
    identify({ directory: project })
    write(project, { "login.txt": "" })
    expect((await call("carry", login)).files).toEqual(["login.txt"])
    expect((await call("diff", login)).files).toEqual([{ path: "login.txt", status: "added" }])
    const land = { ...login, message: "Add a login", remove: false }
    expect([
      (await call("update", login)).branch,
      (await call("handoff", login)).files,
      (await call("land", land)).into,
    ]).toEqual([renamed, ["login.txt"], "main"])
    expect((await call("history")).operations[0]).toMatchObject({ kind: "land", undoable: true })
    expect((await call("undo")).kind).toBe("land")
    await call("land", land)
    write(directory, { "draft.txt": "draft" })
    env.ID = (await call("reset", login)).snapshot
    expect((await call("snapshots")).snapshots).toMatchObject([{ id: env.ID }])
    expect(read((await call("restore", { id: env.ID })).directory, "draft.txt")).toBe("draft")
    expect((await call("cleanup", { dryRun: true })).kept).toHaveLength(2)
    await shell(
      project,
      `opencode api DELETE /api/worktree -d '${JSON.stringify({ projectID, directory, force: false })}'`,
    )
    expect(existsSync(directory)).toBe(false)

    expect(await shell(project, blocks(pages["docs/storage.md"], "sh")[0], env)).toContain(`${env.ID} Add a login`)
    expect(read(project, "../recovered/draft.txt")).toBe("draft")
    expect(await call("discard", { id: env.ID })).toEqual({})

    env.MOVED = path.join(sandbox.folder("moved"), "here")
    renameSync(`${directory}-2`, env.MOVED)
    await shell(project, `opencode api POST /api/worktree/refresh -d '{"projectID":"${projectID}"}'`)
    expect((await call("reconnect", { directory: env.MOVED })).directory).toBe(env.MOVED)
    expect((await call("remove", { directory: "here", force: true })).directory).toBe(env.MOVED)
    const remote = sandbox.folder("remote")
    sandbox.git(remote, "init", "--quiet", "--bare")
    sandbox.git(project, "remote", "add", "origin", remote)
    write((await call("create", { name: "login", branch: "feat/login" })).directory, { "more.txt": "" })
    expect(await call("publish", { ...login, draft: true })).toMatchObject({ remote: "origin", url: null })
    expect((await call("init")).path).toEndWith("worktree-lifecycle.json")
  })

  test("worktrees go where the guide says", async () => {
    const [, setting] = /`("worktree": .*?)`/.exec(pages["docs/guide.md"])
    const config = { ...JSON.parse(configuration(2, {})), ...JSON.parse(`{${setting}}`) }
    const create = `opencode api POST /api/rpc/worktree/create -H "x-opencode-directory:$PWD" -d '{"input":{"name":"here"}}'`
    const placed = async (project) => JSON.parse(await shell(project, create)).output.directory
    const project = sandbox.repository({ "opencode.json": JSON.stringify(config) })
    expect(await placed(project)).toBe(path.join(project, "../app-worktrees/here"))
    expect(await placed(repository())).toStartWith(path.join(sandbox.env.XDG_DATA_HOME, "opencode/worktree"))
  })

  test("the typed calls of the RPC page work", async () => {
    // Every create leaves a file, so that there is a snapshot to restore.
    const project = sandbox.repository({
      "opencode.json": configuration(2, { options: { setup: "test -e .env || echo $$ > .env" } }),
      ".gitignore": ".env\n",
    })
    // The options file that `init` writes is carried into the worktree, and lands.
    identify({ directory: project })
    const report = "console.log(JSON.stringify([worktrees, (await rpc.list({}, at)).worktrees]))"
    const file = path.join(installed({ "calls.ts": script + report }), "calls.ts")
    // The refusal of `publish`, which has no remote here, comes after the report.
    const [output] = (await run(project, [process.execPath, file])).split("\n")
    expect(JSON.parse(output)).toMatchObject([[{ name: "search", branch: "feat/search" }], [{ name: "search-2" }]])
  })
})
