import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { session } from "../../support/model.js"
import { entries, read, suite } from "../../support/suite.js"

const lines = (...changed: [number, string][]) =>
  Array.from({ length: 30 }, (_, index) => `${new Map(changed).get(index + 1) ?? `line ${index + 1}`}\n`).join("")
const files = { "file.txt": lines(), "app/index.js": "" }
const t = suite(2)
const call = (id, route, body?) => t.server.request(body ? "POST" : "GET", `/api/session/${id}${route}`, { body })

/** A call of the subagent, whose task is a shell command. */
const subagent = (description: string, command: string, more = {}) => ({
  tool: "subagent",
  input: { agent: "isolated", description, prompt: `RUN ${command}`, ...more },
})
const edit = (line: number, text: string) => `sed -i '${line}s/.*/${text}/' file.txt`

/** Has a parent make these calls. Each subagent runs its command, and ends as `end` says. */
async function delegate(id: string, calls, end = (_task: string): unknown => "Finished") {
  const parent = { heard: "", results: [] as string[], tasks: [] as string[] }
  let called = false
  t.model.respond = (messages) => {
    const texts = messages.map(({ content }) => (typeof content === "string" ? content : JSON.stringify(content)))
    if (!texts.includes("Delegate")) {
      const task = texts.findLast((text) => text.includes("RUN "))
      const since = messages.slice(texts.lastIndexOf(task))
      if (since.some(({ role }) => role === "tool")) return end(task)
      parent.tasks.push(task)
      return [{ tool: "shell", input: { command: task.split("RUN ")[1] } }]
    }
    if (!called) return ((called = true), calls)
    parent.heard = texts.join("\n")
    parent.results = texts.filter((_, index) => messages[index].role === "tool").slice(-calls.length)
    return "Done"
  }
  await call(id, "/prompt", { text: "Delegate" })
  return parent
}
async function results(id: string, calls, end?) {
  const parent = await delegate(id, calls, end)
  await until(() => parent.heard, { seconds: 60 })
  await t.server.request("POST", `/api/experimental/session/${id}/wait`)
  return parent
}
const childOf = (result: string) => result.match(/ses_\w+/)[0]

test("three subagents edit one file at once, from the parent's uncommitted files, and all three edits arrive", async () => {
  const project = await t.another({ files, options: { serve: "touch $OPENCODE_WORKTREE_PATH.served; sleep 600" } })
  write(project.directory, { "file.txt": lines([30, "parent"]), "draft.txt": "draft" })
  const id = await session(project, project.directory)
  const all = Promise.withResolvers<string>()
  const places = new Set<string>()
  const calls = [1, 10, 20].map((line) => subagent(`Edit ${line}`, `test -f draft.txt && ${edit(line, "child")}`))
  const parent = await results(id, calls, async (task) => {
    if (places.add(task.match(/You work in (\S+),/)[1]).size < 3) return all.promise
    const servers = (await project.rpc("list")).worktrees.map(({ server }) => server)
    all.resolve(`${servers} ${read(project.directory, "file.txt").includes("child")}`)
    return all.promise
  })
  expect(await all.promise).toBe("stopped,stopped,stopped false")
  expect(parent.results).toEqual(Array(3).fill(expect.stringMatching(/have arrived.*file\.txt/)))
  expect(read(project.directory, "file.txt")).toBe(lines([1, "child"], [10, "child"], [20, "child"], [30, "parent"]))
  expect([entries(project), await project.rows()]).toEqual([[], []])

  write(project.directory, { "draft.txt": "since" })
  const sessionID = childOf(parent.results[0])
  const again = await results(id, [subagent("More", "cp draft.txt copy.txt", { sessionID })])
  expect([again.results[0], read(project.directory, "copy.txt")]).toEqual([
    expect.stringContaining("copy.txt"),
    "since",
  ])
  expect(entries(project)).toEqual([])
}, 120_000)

test("after a conflict the worktree stays, the parent is told where, and a follow-up goes on there", async () => {
  const project = await t.another({ files })
  const id = await session(project, project.directory)
  const parent = await results(id, [subagent("Clash", `${edit(1, "child")}; touch new.txt`)], () => {
    write(project.directory, { "file.txt": lines([1, "parent"]) })
    return "Finished"
  })
  const [kept] = entries(project)
  expect(parent.results[0]).toMatch(new RegExp(`conflict.*file\\.txt.*It is in the worktree ${kept}`, "s"))
  expect([read(kept, "file.txt"), existsSync(`${project.directory}/new.txt`)]).toEqual([lines([1, "child"]), false])
  await results(id, [subagent("Yield", edit(1, "parent"), { sessionID: childOf(parent.results[0]) })])
  expect([entries(project), existsSync(`${project.directory}/new.txt`)]).toEqual([[], true])
})

test("in the background, from a subfolder of a worktree, the files are there before the parent hears of it", async () => {
  const project = await t.another({ files })
  const own = await project.create("parent")
  const id = await session(project, path.join(own, "app"))
  const parent = await delegate(id, [subagent("Behind", "echo new > new.txt", { background: true })])
  await until(() => parent.heard.includes("have arrived"))
  expect([read(own, "app/new.txt"), existsSync(`${project.directory}/app/new.txt`)]).toEqual(["new\n", false])
  expect(entries(project)).toEqual([own])
})

test("one that fails or is interrupted keeps its work, and the parent is told where", async () => {
  const project = await t.another({ files })
  const id = await session(project, project.directory)
  const refused = () => Response.json({ error: { message: "No more" } }, { status: 400 })
  const failed = await results(id, [subagent("Fails", "touch half.txt")], refused)
  const kept = (name) => entries(project).find((entry) => entry.endsWith(name))
  expect(failed.results[0]).toMatch(new RegExp(`No more.*It is in the worktree ${kept("fails")}`, "s"))

  for (const name of ["parent", "child"]) {
    const reached = Promise.withResolvers<void>()
    const parent = await delegate(
      id,
      [subagent(name, "touch half.txt")],
      () => (reached.resolve(), new Promise(() => {})),
    )
    await reached.promise
    const { data } = await t.server.request("GET", "/api/session", { directory: kept(name) })
    await call(name === "parent" ? id : data.find(({ title }) => title === name).id, "/interrupt", {})
    const told = async () => (name === "parent" ? JSON.stringify(await call(id, "/inbox")) : parent.heard)
    await until(async () => (await told()).includes(`It is in the worktree ${kept(name)}`), { what: name })
    await t.server.request("POST", `/api/experimental/session/${id}/wait`)
  }
  expect([...entries(project), project.directory].map((at) => existsSync(`${at}/half.txt`))).toEqual([
    true,
    true,
    true,
    false,
  ])
})

test("if its worktree cannot be made it does not run, and the parent is told why", async () => {
  const project = await t.another({ files, options: { setup: "echo broken; exit 3" } })
  const parent = await results(await session(project, project.directory), [subagent("Never", "touch ran.txt")])
  expect([parent.results[0], parent.tasks]).toEqual([expect.stringMatching(/was not started.*broken/s), []])
})

test("`isolateAgents` isolates the agents that it names, and no other", async () => {
  const project = await t.another({ files, options: { isolateAgents: ["general"] } })
  const calls = [subagent("Own", "pwd > own.txt", { agent: "general" }), subagent("Look", "true", { agent: "explore" })]
  const parent = await results(await session(project, project.directory), calls)
  expect(read(project.directory, "own.txt")).toEndWith("/own\n")
  expect(parent.results[1]).not.toContain("worktree")
})

test("it works when the file that names the plugin is ignored, and so is not in the worktree", async () => {
  const project = await t.another({ files })
  project.git("rm", "--quiet", "--cached", "--ignore-unmatch", "opencode.json")
  t.commit(project.directory, { ".gitignore": "opencode.json\n" })
  const parent = await results(await session(project, project.directory), [subagent("Bare", "ls > seen.txt")])
  expect(parent.results[0]).toContain("seen.txt")
  expect(read(project.directory, "seen.txt")).not.toContain("opencode.json")
})

test("the end of a background job that the host has resumed after a restart still brings the work back", async () => {
  const project = await t.another({ files })
  const id = await session(project, project.directory)
  const reached = Promise.withResolvers<void>()
  const calls = [subagent("Long", "touch long.txt", { background: true })]
  const parent = await delegate(id, calls, () => (reached.resolve(), new Promise(() => {})))
  await reached.promise
  await until(() => parent.heard)
  await t.server.kill()
  await t.server.start()
  await project.load(project.directory)
  // A plain `opencode serve` resumes no job, so this is the message that the host would send.
  const metadata = { source: "subagent", childID: childOf(parent.results[0]), state: "completed" }
  await call(id, "/synthetic", { text: "Finished", metadata })
  await until(() => parent.heard.includes("have arrived"))
  expect(existsSync(`${project.directory}/long.txt`)).toBe(true)
})

test("with `isolate`, the work of a first command that runs as one goes to its parent's new worktree", async () => {
  const command = "---\nagent: isolated\n---\nRUN touch made.txt"
  const project = await t.another({ files: { ".opencode/commands/make.md": command }, options: { isolate: true } })
  const id = await session(project, project.directory)
  t.model.respond = (messages) =>
    JSON.stringify(messages).includes("You work in") && !messages.some(({ role }) => role === "tool")
      ? [{ tool: "shell", input: { command: "touch made.txt" } }]
      : "Done"
  await call(id, "/command", { name: "make", text: "" })
  await until(async () => JSON.stringify(await call(id, "/context")).includes("have arrived"))
  const { directory } = (await call(id, "")).data.location
  expect([directory, project.directory].map((at) => existsSync(`${at}/made.txt`))).toEqual([true, false])
})
