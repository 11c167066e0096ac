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
    "plugin.test.ts": blocks(pages["docs/testkit.md"], "ts")[0].replace("host: 2", `host: ${host}`),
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

  test("the shell lines of the RPC, storage and troubleshooting pages work", async () => {
    const project = repository()
    const env = {}
    const call = async (heading) => {
      const answer = await shell(project, blocks(sections(pages["docs/rpc.md"])[heading], "sh")[0], env)
      return answer.trim() && JSON.parse(answer).output
    }
    expect((await call("status")).problems).toEqual([])
    const first = await shell(project, blocks(pages["docs/troubleshooting.md"], "sh")[0])
    expect(JSON.parse(first).output.log).toEndWith("opencode/log/opencode.log")
    const { directory, projectID, branch } = await call("create")
    expect(branch).toBe("feat/login")
    Object.assign(env, { DIR: directory, PROJECT: projectID })
    for (const method of ["pin", "prepare", "serve"]) expect(await call(method)).toEqual({})
    expect((await call("branches")).branches).toContainEqual(expect.objectContaining({ name: branch, directory }))
    const renamed = (await call("rename")).branch
    expect([(await call("log")).path, (await call("switch")).branch]).toEqual([
      expect.stringContaining("login"),
      renamed,
    ])
    expect((await call("list")).worktrees).toMatchObject([{ directory, protectedBy: ["pinned"] }])
    identify({ directory: project })
    write(project, { "login.txt": "" })
    expect((await call("carry")).files).toEqual(["login.txt"])
    expect((await call("diff")).files).toEqual([{ path: "login.txt", status: "added" }])
    expect([(await call("update")).branch, (await call("handoff")).files, (await call("land")).into]).toEqual([
      renamed,
      ["login.txt"],
      "main",
    ])
    expect((await call("history")).operations[0]).toMatchObject({ kind: "land", undoable: true })
    expect((await call("undo")).kind).toBe("land")
    await call("land")
    write(directory, { "draft.txt": "draft" })
    env.ID = (await call("reset")).snapshot
    expect((await call("snapshots")).snapshots).toMatchObject([{ id: env.ID }])
    expect(read((await call("restore")).directory, "draft.txt")).toBe("draft")
    expect((await call("cleanup")).kept).toHaveLength(2)
    await call("Removing")
    expect(existsSync(directory)).toBe(false)

    expect(await shell(project, blocks(pages["docs/storage.md"], "sh")[0], env)).toStartWith(`${env.ID} Add a login`)
    expect(read(project, "../recovered/draft.txt")).toBe("draft")
    expect(await call("discard")).toEqual({})

    env.MOVED = path.join(sandbox.folder("moved"), "here")
    renameSync(`${directory}-2`, env.MOVED)
    await shell(project, `opencode api POST /api/worktree/refresh -d '{"projectID":"${projectID}"}'`)
    expect((await call("reconnect")).directory).toBe(env.MOVED)
    expect((await call("remove")).directory).toBe(env.MOVED)
    const remote = sandbox.folder("remote")
    sandbox.git(remote, "init", "--quiet", "--bare")
    sandbox.git(project, "remote", "add", "origin", remote)
    write((await call("create")).directory, { "more.txt": "" })
    expect(await call("publish")).toMatchObject({ remote: "origin", url: null })
    expect((await call("init")).path).toEndWith("worktree-lifecycle.json")
  })

  test("the typed calls of the RPC page work", async () => {
    // Every create leaves a file, so that there is a snapshot to restore.
    const project = sandbox.repository({
      "opencode.json": configuration(2, { options: { setup: "test -e .env || echo $$ > .env" } }),
      ".gitignore": ".env\n",
    })
    const report = "console.log(JSON.stringify([worktrees, (await rpc.list({}, at)).worktrees]))"
    const file = path.join(installed({ "calls.ts": script + report }), "calls.ts")
    expect(JSON.parse(await run(project, [process.execPath, file]))).toMatchObject([
      [{ name: "search", branch: "feat/search" }],
      [{ name: "search-2" }],
    ])
  })
})
