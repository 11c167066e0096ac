import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { until, write } from "../../../packages/testkit/index.js"
import { gate } from "../../support/gate.js"
import { landable, task } from "../../support/landing.js"
import { session } from "../../support/model.js"
import { failure, read, suite } from "../../support/suite.js"

const t = suite(2)
const call = (id, route, body) => t.server.request(body ? "POST" : "GET", `/api/session/${id}${route}`, { body })
const command = (id, name, text = "") => call(id, "/command", { name, text })
const notes = async (id) => JSON.stringify([await call(id, "/inbox"), await call(id, "/context")])

test("after /land the session is in the primary checkout, and is told what happened", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  write(directory, { "draft.txt": "draft" })
  const id = await session(project, directory)
  await command(id, "land", "Add two files")
  await project.event("removed", directory)
  expect([
    project.git("log", "-1", "--format=%s"),
    read(project.directory, "draft.txt"),
    existsSync(directory),
  ]).toEqual(["Add two files", "draft", false])
  const { location, time } = (await call(id, "")).data
  expect([location.directory, time.archived]).toEqual([project.directory, undefined])
  await call(id, "/prompt", { text: "And now?" })
  await until(() => JSON.stringify(t.model.requests.at(-1) ?? "").includes("has landed on main"))
})

test("/handoff, /land by name and /restore, which takes the latest snapshot", async () => {
  const project = await landable(t)
  const outside = await session(project, project.directory)
  expect((await failure(command(outside, "land"))).message).toContain("/land NAME")
  expect((await failure(command(outside, "restore"))).message).toContain("no snapshots")
  const inside = await session(project, await task(project, "handed", { "handed.txt": "handed" }))
  await command(inside, "handoff")
  expect([read(project.directory, "handed.txt"), await notes(inside)]).toEqual([
    "handed",
    expect.stringContaining("handed.txt"),
  ])

  await task(project, "landed", { "landed.txt": "landed" })
  await command(outside, "land", "landed")
  expect(project.git("show", "main:landed.txt")).toBe("landed")
  const { directory } = await project.rpc("remove", { directory: "handed" })
  await command(outside, "restore")
  expect([read(directory, "handed.txt"), await notes(outside)]).toEqual([
    "handed",
    expect.stringContaining("has been restored"),
  ])
})

test("/land keeps a worktree that was edited during the check", async () => {
  const check = gate(t.server.sandbox)
  const project = await landable(t, { check: check.command })
  const directory = await task(project, "task", { "new.txt": "new" })
  const route = `/api/session/${await session(project, directory)}`
  const landing = t.server.request("POST", `${route}/command`, { body: { name: "land", text: "" } })
  await check.started(directory)
  write(directory, { "late.txt": "late" })
  check.exit(directory)
  await landing
  await t.server.request("POST", `${route}/prompt`, { body: { text: "And now?" } })
  await until(async () => {
    const told = await Promise.all(["inbox", "context"].map((part) => t.server.request("GET", `${route}/${part}`)))
    return JSON.stringify([told, t.model.requests.at(-1)]).includes("has changed since") || !existsSync(directory)
  })
  expect(read(directory, "late.txt")).toBe("late")
})

test("every client is offered /worktree-list and /publish, and they answer", async () => {
  const project = await landable(t)
  const directory = await task(project, "shared", { "new.txt": "new" })
  await project.load(directory)
  const { data } = await t.server.request("GET", "/api/command", { directory })
  expect(data.map(({ name }) => name)).toEqual(expect.arrayContaining(["worktree-list", "publish"]))
  const remote = `${project.directory}.git`
  project.git("clone", "--quiet", "--bare", project.directory, remote)
  project.git("remote", "add", "origin", remote)
  t.commit(directory, { "more.txt": "more" })
  const id = await session(project, directory)
  await command(id, "publish")
  await command(id, "worktree-list")
  const branch = t.git(directory, "branch", "--show-current")
  expect(t.git(remote, "rev-parse", branch)).toBe(t.git(directory, "rev-parse", "HEAD"))
  expect(await notes(id)).toMatch(/origin.*you are here/)
})
