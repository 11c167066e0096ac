import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { Project, startServer, until, write } from "../../../packages/testkit/index.js"
import { plugin } from "../../support/probe.js"
import { state } from "../../support/state.js"
import { built, branches, entries, failure, read, startCommand, suite } from "../../support/suite.js"

const t = suite(1, () => ({ files: { ".gitignore": ".env\n" } }))
const call = (project, method, route, body, directory = project.directory) =>
  t.server.request(method, `/experimental/worktree${route}`, { directory, body })

test("requests, answers, errors, worktree.ready and the start commands are as they are without the plugin", async () => {
  const observe = async (options) => {
    const project = await t.server.project({ options })
    const ran = path.join(t.server.sandbox.folder("start"), "ran")
    await startCommand(project, `echo project >> ${ran}`)
    const info = await call(project, "POST", "", { name: " My Feature! ", startCommand: `echo request >> ${ran}` })
    const { directory } = info
    const listed = await project.rows()
    const ready = await until(() =>
      t.server.events.find((event) => event.type === "worktree.ready" && event.directory === directory),
    )
    await until(() => existsSync(ran) && read(ran).includes("request"))
    const started = read(ran)
    const { status, body } = await failure(call(project, "POST", "/reset", { directory: project.directory }))
    const answers = [
      await call(project, "POST", "/reset", { directory }),
      await call(project, "DELETE", "", { directory }),
    ]
    const again = await call(project, "DELETE", "", { directory })
    const seen = {
      info,
      listed,
      ready,
      started,
      answers,
      again,
      error: [status, body.name, Object.keys(body.data)],
      left: [await project.rows(), branches(project)],
    }
    return JSON.parse(JSON.stringify(seen).replaceAll(project.id, "ID"))
  }
  const patched = await observe({})
  expect(patched).toEqual(await observe(false))
  expect(patched.info).toMatchObject({ name: "my-feature", branch: "opencode/my-feature" })
})

test("the request is answered before the checkout; created comes before ready; a later failure is worktree.failed", async () => {
  const hook = t.probe.hold("create.after")
  const { directory } = await call(t.project, "POST", "", { name: "early" })
  await hook.reached
  hook.release()
  const types = () =>
    t.server.events.filter(
      (event) => [event.directory, event.data?.directory].includes(directory) && event.type.startsWith("worktree."),
    )
  await until(() => types().length === 2)
  expect(types().map((event) => event.type)).toEqual(["worktree.created", "worktree.ready"])

  t.probe.on("create.after", () => Promise.reject(new Error("no database")))
  const doomed = await call(t.project, "POST", "", { name: "doomed" })
  const failed = await until(() =>
    t.server.events.find((event) => event.type === "worktree.failed" && event.directory === doomed.directory),
  )
  expect(failed.data.message).toContain("no database")
  expect(await t.project.rows()).not.toContain(doomed.directory)
})

test("a name whose branch was kept gets a suffix, and a template sees the name as it was typed", async () => {
  const first = await t.project.create("kept")
  t.commit(first, { "work.txt": "" })
  await t.project.remove(first)
  expect(await call(t.project, "POST", "", { name: "kept" })).toMatchObject({
    name: "kept-2",
    branch: "opencode/kept-2",
  })
  const project = await t.server.project({ options: { branch: "{name}" } })
  expect(await project.event("created", await project.create("feat/Login"))).toMatchObject({
    name: "feat-login",
    branch: "feat/Login",
  })
})

test("a plugin needs no SDK, keeps its place among those that use it, and hears of a request to any directory", async () => {
  const file = path.join(t.server.sandbox.folder("plain"), "heard")
  const plain = plugin(
    t.server.sandbox,
    `import { appendFileSync } from "node:fs"
     export default { id: "plain", server: async ({ directory }) => ({
       "worktree.create.before": async (input, output) => { output.name += "-plain" },
       "worktree.remove.before": async (input) => appendFileSync("${file}", ["hook", input.force, input.branch, directory] + "\\n"),
       event: async ({ event }) => event.type === "worktree.removed" && appendFileSync("${file}", ["event", event.properties.branch, directory] + "\\n"),
     }) }`,
  )
  const sdk = (id) =>
    plugin(
      t.server.sandbox,
      `import { worktrees } from "./sdk/index.ts"
       export default { id: "${id}", server: async (input) => {
         const tree = worktrees(input)
         tree.hook("create.before", (draft) => { draft.name += "-${id}" })
         return { dispose: tree.dispose }
       } }`,
    )
  const project = await t.server.project({ plugins: [sdk("a"), plain, sdk("z")] })
  const directory = await project.create("x")
  expect(path.basename(directory)).toBe("x-a-plain-z")
  await t.server.request("POST", "/instance/dispose", { directory: project.directory })
  await call(project, "DELETE", "", { directory }, directory)
  expect(read(file)).toBe(
    `hook,true,opencode/x-a-plain-z,${project.directory}\nevent,opencode/x-a-plain-z,${project.directory}\n`,
  )
  expect(path.basename(await project.create("y"))).toBe("y-a-plain-z")
})

test("a worktree made through a workspace gets the hooks and events, on a server that is new", async () => {
  await using server = await startServer({
    host: 1,
    env: { OPENCODE_EXPERIMENTAL_WORKSPACES: "1" },
    sandbox: t.server.sandbox,
  })
  const project = new Project(server, t.project.directory, t.project.id)
  t.probe.on("create.before", (draft) => void (draft.name = "workspace"))
  const workspace = await server.request("POST", "/experimental/workspace", {
    directory: project.directory,
    body: { type: "worktree", branch: null },
  })
  expect(await project.event("created", workspace.directory)).toMatchObject({ name: "workspace", branch: null })
  await server.request("POST", "/experimental/workspace/sync-list", { directory: project.directory })
  await server.request("DELETE", `/experimental/workspace/${workspace.id}`, { directory: project.directory })
  await project.event("removed", workspace.directory)
  expect([
    t.probe.calls.filter((item) => item.kind === "create.before").length,
    entries(project).includes(workspace.directory),
  ]).toEqual([1, false])
})

test("what a removal or a reset saves is in the folder that the log names, and is restored whole by a 2.x server", async () => {
  const project = await t.server.project({ files: { ".gitignore": ".env\n" } })
  const origin = t.server.sandbox.repository({ "lib.txt": "" })
  project.git("submodule", "--quiet", "add", origin, "lib")
  project.git("commit", "--quiet", "-m", "Add a submodule")
  const saved = []
  for (const [method, name] of [
    ["remove", "removed"],
    ["reset", "reset"],
  ]) {
    const directory = await project.create(method)
    const commit = t.commit(path.join(directory, "lib"), { "fix.txt": "" })
    write(directory, { "README.md": "staged" })
    t.git(directory, "add", "README.md")
    write(directory, { "README.md": "unstaged", "new.txt": "new", ".env": "secret" })
    const { files, index } = state(t.git, directory)
    await project[method](directory)
    saved.push({ id: (await project.event(name, directory)).snapshot, files, index, commit })
  }
  for (const { id } of saved) {
    const [, folder] = await until(() => t.server.log.match(new RegExp(`${id}, with its plain files in ([^"\\n]*)`)))
    expect([read(folder, "new.txt"), read(folder, "README.md")]).toEqual(["new", "unstaged"])
  }

  write(project.directory, { "opencode.json": JSON.stringify({ plugins: [built] }) })
  await using newer = await startServer()
  const opened = await Project.open(newer, project.directory)
  for (const { id, commit, ...before } of saved) {
    const { directory } = await opened.rpc("restore", { id })
    expect(state(t.git, directory)).toMatchObject(before)
    expect(t.git(path.join(directory, "lib"), "rev-parse", "HEAD")).toBe(commit)
  }
})
