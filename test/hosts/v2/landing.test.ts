import { expect, test } from "bun:test"
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { Project, startServer, until, write } from "../../../packages/testkit/index.js"
import { gate } from "../../support/gate.js"
import { landable, lines, task } from "../../support/landing.js"
import { session } from "../../support/model.js"
import { failure, read, reason, suite } from "../../support/suite.js"

const t = suite(2)
const call = (id, route, body?) => t.server.request(body ? "POST" : "GET", `/api/session/${id}${route}`, { body })
const command = (id, name, text = "") => call(id, "/command", { name, text })
const notes = async (id) => JSON.stringify([await call(id, "/inbox"), await call(id, "/context")])
const told = (id, text) => until(async () => (await notes(id)).includes(text), { what: `a note with "${text}"` })
const asked = (text) => until(() => JSON.stringify(t.model.requests.at(-1) ?? "").includes(text), { what: text })

async function checked() {
  const check = gate(t.server.sandbox)
  const project = await landable(t, { check: check.command })
  const directory = await task(project, "task", { "new.txt": "new" })
  return { check, project, directory, id: await session(project, directory) }
}

test("a message that is sent during the check waits, and its whole turn runs in the primary checkout", async () => {
  const { check, project, directory, id } = await checked()
  const landing = command(id, "land")
  await check.started(directory)
  t.model.script.push(...["one", "two"].map((name) => ({ tool: "shell", input: { command: `pwd > ${name}.txt` } })))
  const message = call(id, "/prompt", { text: "Go on" })
  await told(id, "running the check")
  expect(t.model.script).toHaveLength(2)
  check.exit(directory)
  await Promise.all([landing, message, project.event("removed", directory)])
  await until(() => existsSync(`${project.directory}/two.txt`) && read(project.directory, "two.txt"))
  expect(["one", "two"].map((name) => read(project.directory, `${name}.txt`).trim())).toEqual([
    project.directory,
    project.directory,
  ])
})

test("a session that lands its own worktree hears of a branch that could not be deleted", async () => {
  const project = await landable(t, { branch: "work/{name}" })
  const id = await session(project, await task(project, "task", { "new.txt": "new" }))
  const refusal = `#!/bin/sh\n! grep -q " 00* refs/heads/work/task$"\n`
  writeFileSync(`${project.directory}/.git/hooks/reference-transaction`, refusal, { mode: 0o755 })
  await command(id, "land")
  await told(id, "The branch work/task could not be deleted")
})

test("a message that waits for a land from elsewhere keeps the worktree, and runs there", async () => {
  const { check, project, directory, id } = await checked()
  const landing = project.rpc("land", { directory })
  await check.started(directory)
  t.model.script.push({ tool: "shell", input: { command: "pwd > here.txt" } })
  const message = call(id, "/prompt", { text: "Go on" })
  await told(id, "running the check")
  check.exit(directory)
  expect((await landing).notes).toEqual([expect.stringContaining("A message is waiting")])
  await message
  await until(() => existsSync(`${directory}/here.txt`))
})

test("the session sees the step and the output of a land that somebody else began, and can cancel it", async () => {
  const { check, project, directory, id } = await checked()
  const landing = reason(project.rpc("land", { directory }))
  await check.started(directory)
  await told(id, "running the check.\\ninstalling")
  const [{ operation }] = (await project.rpc("list")).worktrees
  expect(operation).toMatchObject({ kind: "land", step: "running the check", output: "installing" })
  await command(id, "worktree-cancel")
  expect([await landing, project.git("ls-files", "new.txt")]).toEqual(["cancelled", ""])
  expect(await notes(id)).not.toContain("running the check")
})

test("a failed check is told to the session and the model, and /resolve asks the agent to fix it", async () => {
  const { check, directory, id } = await checked()
  check.exit(directory, 3)
  expect((await failure(command(id, "land"))).message).toContain("gave 3")
  await told(id, "To have the agent fix it: /resolve")
  await command(id, "resolve")
  await asked("check pass")
  await asked("gave 3")
})

test("after a conflict, /resolve opens it in the worktree and names its files to the agent", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "a.txt": lines([1, "ours"]) })
  t.commit(project.directory, { "a.txt": lines([1, "theirs"]) })
  const id = await session(project, directory)
  const { body } = await failure(project.rpc("land", { directory }))
  expect(body.data).toMatchObject({ reason: "conflict", files: ["a.txt"] })
  await told(id, "It conflicts with main in a.txt")
  await command(await session(project, project.directory), "resolve", "task")
  await asked("conflicts with its base branch in a.txt")
  expect(read(directory, "a.txt")).toContain("<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> main")
})

test("after a conflict with another branch than the base, the advice for /resolve names that branch", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "a.txt": lines([1, "ours"]) })
  project.git("switch", "--quiet", "--create", "release")
  t.commit(project.directory, { "a.txt": lines([1, "theirs"]) })
  const id = await session(project, directory)
  await failure(project.rpc("land", { directory, into: "release" }))
  await told(id, "To have the agent fix it: /resolve release")
  await command(id, "resolve", "release")
  expect(read(directory, "a.txt")).toContain("theirs\n>>>>>>> release")
})

test("the note of a land names its commits and files, and its undo brings the worktree back", async () => {
  const project = await landable(t)
  const before = project.git("rev-parse", "main")
  const directory = await task(project, "task", { "new.txt": "new" })
  write(directory, { "draft.txt": "draft" })
  const id = await session(project, directory)
  await command(id, "land")
  await project.event("removed", directory)
  // The commit does not describe the draft, so the session's model is asked.
  expect(project.git("log", "-1", "--format=%s")).toBe("A title")
  const text = await notes(id)
  for (const part of ["Change new.txt", "A draft.txt", "A new.txt"]) expect(text).toContain(part)
  await command(id, "worktree-undo", text.match(/worktree-undo ([\w-]+)/)[1])
  expect([project.git("rev-parse", "main"), read(directory, "draft.txt")]).toEqual([before, "draft"])
  t.model.script.push({ tool: "shell", input: { command: "pwd > here.txt" } })
  await call(id, "/prompt", { text: "Go on" })
  await until(() => [directory, project.directory].some((root) => existsSync(`${root}/here.txt`)))
  expect(existsSync(`${directory}/here.txt`)).toBe(true)
})

test("a land that is done again from the worktree's own session says why the worktree stays", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  await project.rpc("land", { directory })
  await project.rpc("undo")
  const id = await session(project, directory)
  await command(id, "worktree-undo")
  expect(await notes(id)).toContain("This session is in it")
  expect([read(project.directory, "new.txt"), existsSync(directory)]).toEqual(["new", true])
})

test.each(["", "My message"])(
  "a command typed behind a failed `/land %s` is not its commit message",
  async (message) => {
    const project = await landable(t, { check: "test -e passed || { touch passed; exit 1; }" })
    const before = project.git("rev-parse", "main")
    const id = await session(project, await task(project, "task", { "new.txt": "new", ".gitignore": "passed" }))
    await failure(command(id, "land", message))
    for (const _ of ["typed", "sent again"])
      expect((await failure(command(id, "land", `${message}/diff`))).message).toContain("type /diff again")
    await command(id, "land", `${message}/diff /worktree-list`)
    await told(id, "you are here")
    expect(project.git("rev-parse", "main")).toBe(before)
  },
)

test("the host's diff has the base of a worktree that is on no branch", async () => {
  const project = await landable(t)
  const { directory } = await project.rpc("create", { name: "detached" })
  t.commit(directory, { "committed.txt": "" })
  write(directory, { "draft.txt": "" })
  const get = async (route) => (await t.server.request("GET", `/api/vcs/${route}`, { directory })).data
  await project.load(directory)
  const { name, ref } = await get("base")
  const files = (await get(`diff?mode=branch&base=${ref}`)).map(({ file }) => file)
  expect([name, files.toSorted()]).toEqual(["main", ["committed.txt", "draft.txt"]])
})

test.each([
  ["with work", { "draft.txt": "draft" }],
  ["with nothing to save", {}],
])("/restore works in the session of a worktree that was removed %s", async (_, files) => {
  const project = await landable(t)
  const directory = await task(project, "task")
  write(directory, files)
  const id = await session(project, directory)
  await project.rpc("remove", { directory, force: true })
  await until(async () => (await call(id, "")).data.time.archived)
  await command(id, "restore")
  expect([existsSync(directory), existsSync(`${directory}/draft.txt`)]).toEqual([true, "draft.txt" in files])
  await until(async () => !(await call(id, "")).data.time.archived)
})

test("/restore brings back the commits of a worktree whose folder was just deleted by hand", async () => {
  const project = await landable(t)
  const directory = await task(project, "task")
  t.git(directory, "switch", "--quiet", "--detach")
  t.commit(directory, { "work.txt": "work" })
  const id = await session(project, directory)
  await command(id, "worktree-list")
  rmSync(directory, { recursive: true })
  await command(id, "restore")
  expect(existsSync(`${directory}/work.txt`)).toBe(true)
})

test("/restore says so if a worktree that was deleted by hand left no snapshot", async () => {
  const project = await landable(t)
  const directory = await task(project, "task")
  const id = await session(project, directory)
  await command(id, "worktree-list")
  rmSync(directory, { recursive: true })
  expect((await failure(command(id, "restore"))).message).toContain("left no snapshot")
})

test("/restore does not call a worktree lost that may be on a disk that is not here", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "draft.txt": "draft" })
  const id = await session(project, directory)
  await command(id, "worktree-list")
  t.git(directory, "worktree", "lock", directory)
  renameSync(directory, `${directory}-away`)
  expect((await failure(command(id, "restore"))).message).toContain("is missing, but has not been removed")
})

test("a session that is running on another server stops a land, until its turn has ended", async () => {
  await using second = await startServer({ sandbox: t.server.sandbox, config: t.model.config(2) })
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  await t.model.run(await Project.open(second, directory), directory)
  expect(await reason(project.rpc("land", { directory }))).toBe("session")
  t.model.finish()
  await until(() => project.rpc("land", { directory, dryRun: true }).catch(() => false))
})
