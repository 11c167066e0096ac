import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { configuration, until, write } from "../../../packages/testkit/index.js"
import { Inside } from "../../support/inside.js"
import { plugin } from "../../support/probe.js"
import { failure, list, misdirect, read, suite } from "../../support/suite.js"

const t = suite(2)

const fromPlugin = async (directory, method, input) =>
  (await t.server.request("POST", "/api/rpc/probe/call", { directory, body: { input: { method, input } } })).output

async function fromAgent(directory, tool, input) {
  t.model.script.push({
    tool: "execute",
    input: { code: `return await tools.opencode.${tool}(${JSON.stringify(input)})` },
  })
  await t.model.run(t.project, directory)
  t.model.finish()
  return t.model.toolResult
}

test("another plugin's calls get the hooks and events, even one that removes the worktree it is loaded in", async () => {
  const { directory } = (await fromPlugin(t.project.directory, "create", { name: "by/plugin" })).output
  expect(path.basename(directory)).toBe("by-plugin")
  await t.project.load(directory)
  // Eviction cuts this call short, but not the removal.
  await fromPlugin(directory, "remove", { directory, force: false }).catch(() => {})
  await t.project.event("removed", directory)
  expect([t.probe.seen("create.after", directory).length, t.probe.seen("remove.before", directory).length]).toEqual([
    1, 1,
  ])
})

test("an agent's worktree starts at its own HEAD", async () => {
  const own = await t.project.create("own-head")
  t.commit(own, { "own.txt": "own" })
  await fromAgent(own, "worktree_create", { name: "from-own" })
  const { directory } = await until(() => t.project.events("created").find((event) => event.name === "from-own"))
  expect(t.git(directory, "rev-parse", "HEAD")).toBe(t.git(own, "rev-parse", "HEAD"))
})

test("the agent's tools get the hooks and events, and are told why a hook refused", async () => {
  expect(await fromAgent(t.project.directory, "worktree_create", { name: "by-agent" })).toContain("by-agent")
  const { directory } = await until(() => t.project.events("created").find((event) => event.name === "by-agent"))
  t.probe.on("remove.before", () => Promise.reject(new Error("still deployed")))
  expect(await fromAgent(t.project.directory, "worktree_remove", { directory })).toContain("still deployed")
  t.probe.clear()
  await fromAgent(t.project.directory, "worktree_remove", { directory })
  await t.project.event("removed", directory)
})

test("a session that asks to remove its own worktree is refused, even with force", async () => {
  const directory = await t.project.create("self")
  expect(await fromAgent(directory, "worktree_remove", { directory, force: true })).toContain(
    "cannot remove its own worktree",
  )
  expect(existsSync(directory)).toBe(true)
})

test("RPC works from any directory of the project, and names the field of bad input", async () => {
  const made = await t.project.rpc("create", { name: "rpc", branch: "feat/Login", base: "main" })
  expect(made).toMatchObject({ name: "rpc", branch: "feat/Login", projectID: t.project.id })
  expect(await t.project.rpc("reset", { directory: made.directory }, made.directory)).toMatchObject({ slug: made.slug })
  expect((await failure(t.project.rpc("reset", { directory: 5 }))).message).toStartWith("directory: ")
  expect((await failure(t.project.rpc("reset", { directory: "./rpc" }))).message).toContain("not an absolute path")
  expect((await failure(t.project.rpc("create", { nmae: "x" }))).message).toContain('"nmae"')
})

test("RPC that is sent to a folder which is no repository names that folder", async () => {
  const folder = t.server.sandbox.folder("plain")
  write(folder, { "opencode.json": configuration(2, {}) })
  await t.project.load(folder)
  expect((await failure(t.project.rpc("list", {}, folder))).message).toStartWith(`${folder} is not a git repository`)
})

test("a removal runs to its end when its caller goes away", async () => {
  const directory = await t.project.create("abandoned")
  const hook = t.probe.hold("remove.before")
  const caller = new AbortController()
  const body = { projectID: t.project.id, directory, force: false }
  const request = failure(t.server.request("DELETE", "/api/worktree", { body, signal: caller.signal }))
  await hook.reached
  caller.abort()
  await request
  await t.project.rows()
  hook.release()
  await t.project.event("removed", directory)
})

test("after reloads nothing happens twice, and a project that drops the plugin is stock again", async () => {
  const forgetful = plugin(
    t.server.sandbox,
    `import { worktrees } from "./sdk/index.ts"
     export default { id: "forgetful", setup(ctx) { worktrees(ctx).hook("create.before", (draft) => { draft.name += "-x" }) } }`,
  )
  const plugins = [t.probe.plugin(t.server.sandbox), forgetful]
  const project = await t.server.project({ plugins })
  const configure = async (options) => {
    t.probe.clear()
    write(project.directory, { "opencode.json": configuration(2, { options, plugins }) })
    await t.probe.next("cleanup", project.directory)
    await project.load(project.directory)
  }
  await t.server.request("DELETE", "/api/debug/location", { directory: project.directory })
  await project.load(project.directory)
  await configure({ branch: "reloaded/{name}" })
  const directory = await project.create("once")
  await project.remove(directory)
  await Promise.all([project.event("removed", directory), t.probe.next("removed", directory)])
  expect(project.events("created").map((event) => event.branch)).toEqual(["reloaded/once-x"])
  expect(["create.after", "created", "removed"].map((kind) => t.probe.seen(kind, directory).length)).toEqual([1, 1, 1])

  await configure(false)
  expect(path.basename(await project.create("stock"))).toBe("stock")
  expect(t.probe.calls.filter((call) => call.kind.startsWith("create"))).toEqual([])
})

test("a reload while afterRemove runs waits for it, and the project goes on", async () => {
  const gate = path.join(t.server.sandbox.folder("gate"), "open")
  const project = await t.another({ options: { afterRemove: `until [ -e ${gate} ]; do sleep 0.05; done` } })
  await project.remove(await project.create("before"))
  const plugins = [t.probe.plugin(t.server.sandbox, "reloaded")]
  write(project.directory, { "opencode.json": configuration(2, { options: { branch: "new/{name}" }, plugins }) })
  await t.probe.next("cleanup", project.directory)
  write(path.dirname(gate), { open: "" })
  await until(() => !existsSync(Inside.portFile(project, project.events("created")[0].slug)))
  expect((await project.rpc("create", { name: "after" })).branch).toBe("new/after")
})

test("a worktree of a second clone of the project is made and removed in that clone", async () => {
  const project = await t.another()
  const clone = t.server.sandbox.folder("clone")
  t.git(clone, "clone", "--quiet", project.directory, ".")
  await project.load(clone)
  const directory = await project.create("of-clone", { from: clone })
  expect(t.git(clone, "worktree", "list")).toContain(directory)
  await project.remove(directory)
  expect(t.git(clone, "worktree", "list")).not.toContain(directory)
  await project.event("removed", directory)
})

test.each(["copy", "git"])("another plugin's strategy, named %s, makes and removes its own worktrees", async (id) => {
  const home = t.server.sandbox.folder("copies")
  const strategy = plugin(
    t.server.sandbox,
    `import fs from "node:fs"
     import path from "node:path"
     export default { id: "copier", setup: async (ctx) => void (await ctx.worktree.transform((editor) => editor.add({
       id: "${id}",
       async create(input) {
         const directory = path.join("${home}", path.basename(input.directory))
         fs.cpSync(input.sourceDirectory, directory, { recursive: true })
         return { directory }
       },
       async remove({ directory }) { fs.renameSync(directory, directory + ".removed") },
       list: async () => [],
     }))) }`,
  )
  const project = await t.server.project({
    options: { branch: "copy/{name}" },
    plugins: [t.probe.plugin(t.server.sandbox), strategy],
  })
  t.probe.on("create.before", (draft) => void (draft.name = "hooked"))
  // Every call first settles the operations that look abandoned.
  t.probe.on("create.after", () => project.rpc("list"))
  const directory = await project.create("asked")
  expect(await project.event("created", directory)).toMatchObject({
    directory: path.join(home, "hooked"),
    branch: "copy/hooked",
  })
  await project.load(directory)
  await project.refresh()
  await project.remove(directory)
  expect(await project.event("removed", directory)).toMatchObject({ branch: "copy/hooked", reason: "removed" })
  expect(t.probe.seen("cleanup", directory).map((call) => call.input)).toEqual([{ existed: true }])
  expect([list(home), await project.rows()]).toEqual([["hooked.removed"], []])
  expect((await project.rpc("snapshots")).snapshots).toEqual([])

  t.probe.clear()
  const used = await project.create("used")
  const commit = t.commit(used, { "work.txt": "work" })
  await project.remove(used)
  await project.rpc("restore", { id: (await project.event("removed", used)).snapshot })
  expect([t.git(used, "rev-parse", "HEAD"), t.git(used, "status", "--short"), await project.rows()]).toEqual([
    commit,
    "",
    [used],
  ])
})

const ownGit = () =>
  plugin(
    t.server.sandbox,
    `import { execFileSync } from "node:child_process"
     export default { id: "own-git", setup: async (ctx) => {
       const worktree = (...args) => execFileSync("git", ["worktree", ...args], { cwd: ctx.location.directory })
       await ctx.worktree.transform((editor) => editor.add({
         id: "git",
         create: async ({ directory }) => (worktree("add", "--detach", directory), { directory }),
         remove: async ({ directory }) => void worktree("remove", "--force", directory),
         list: async () => [],
       }))
     } }`,
  )

test("a branch is not checked out in another strategy's worktree if core.worktree leads elsewhere", async () => {
  const project = await t.server.project({ plugins: [ownGit()], options: { branch: "{name}" } })
  project.git("switch", "--quiet", "-c", "topic")
  t.commit(project.directory, { "README.md": "topic" })
  project.git("switch", "--quiet", "main")
  misdirect(project)
  const outcome = await project.create("topic").catch((error) => error.message)
  expect([project.git("status", "--short"), outcome]).toEqual(["", expect.stringContaining("core.worktree")])
})

test("restore brings the work back where a plugin has replaced the git strategy", async () => {
  const project = await t.server.project({ plugins: [ownGit()] })
  const directory = await project.create("theirs")
  write(project.directory, { ".git/info/exclude": ".notes/\n" })
  write(directory, { "draft.txt": "draft", ".notes/plan.md": "plan" })
  await project.remove(directory, { force: true })
  await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
  expect([read(directory, "draft.txt"), read(directory, ".notes/plan.md")]).toEqual(["draft", "plan"])
})

test("the Effect form of the SDK", async () => {
  const file = path.join(t.server.sandbox.folder("effect"), "seen")
  const effectful = plugin(
    t.server.sandbox,
    `import { Effect } from "effect"
     import { worktrees } from "./sdk/effect.ts"
     export default { id: "effectful", effect: (ctx) => Effect.gen(function* () {
       const tree = yield* worktrees(ctx, { id: "effectful" })
       yield* tree.hook("create.before", (draft) => draft.name === "no" ? Effect.fail(new Error("not that")) : Effect.sync(() => { draft.branch = "effect" }))
       yield* tree.on("created", (event) => Effect.promise(() => Bun.write("${file}", event.branch)))
     }) }`,
  )
  const project = await t.server.project({ plugins: [effectful] })
  expect((await failure(project.create("no"))).message).toContain("of effectful failed: not that")
  await project.create("yes")
  await until(() => existsSync(file) && read(file) === "effect")
})
