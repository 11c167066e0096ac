import { expect, test } from "bun:test"
import { existsSync, renameSync } from "node:fs"
import path from "node:path"
import { configuration, Project, until, write } from "../../../packages/testkit/index.js"
import { failure, read, suite } from "../../support/suite.js"

// Wherever the primary checkout is not found, the host's own removal runs, and that deletes any folder.

const t = suite(1)
const config = { "opencode.json": configuration(1, { options: { setup: "echo done > setup.txt" } }) }
const dispose = (project) => t.server.request("POST", "/instance/dispose", { directory: project.directory })

async function refusesFolder(project) {
  const folder = t.server.sandbox.folder("plain")
  expect((await failure(project.remove(folder))).message).toContain("not a worktree")
  expect(existsSync(folder)).toBe(true)
}

async function patched(project) {
  await refusesFolder(project)
  const directory = await project.create()
  expect(read(directory, "setup.txt")).toBe("done\n")
  write(directory, { "draft.txt": "draft" })
  await project.remove(directory)
  expect((await project.event("removed", directory)).snapshot).toBeString()
}

test("a repository that has been moved stays patched", async () => {
  const project = await t.server.project({ files: config })
  await dispose(project)
  await until(() =>
    t.server.events.some((event) => event.type === "server.instance.disposed" && event.directory === project.directory),
  )
  renameSync(project.directory, `${project.directory}-moved`)
  await patched(await Project.open(t.server, `${project.directory}-moved`))
})

test("a clone that has the plugin is patched, though the clone that was opened first lacks it", async () => {
  const first = await t.server.project({ options: false })
  const clone = t.server.sandbox.folder("clone")
  first.git("clone", "--quiet", ".", clone)
  t.commit(clone, config)
  await patched(await Project.open(t.server, clone))
})

test("a worktree that was opened first is not taken for the primary checkout", async () => {
  const repository = t.server.sandbox.repository(config)
  const linked = path.join(t.server.sandbox.folder("parent"), "linked")
  t.git(repository, "worktree", "add", "--quiet", linked)
  await Project.open(t.server, linked)
  const project = await Project.open(t.server, repository)
  await project.remove(linked)
  expect(existsSync(linked)).toBe(false)
  await patched(project)
})

test.each(["/instance/dispose", "/global/dispose"])(
  "a request during %s waits for it, and is patched",
  async (route) => {
    const project = await t.another()
    const directory = await project.create("during")
    write(directory, { "work.txt": "" })
    const cleanup = t.probe.hold("cleanup", (_input, call) => call.instance === project.directory)
    const disposed = t.server.request("POST", route, { directory: project.directory })
    await cleanup.reached
    const removed = project.remove(directory)
    await until(() => !existsSync(directory) || t.server.log.includes(`Waiting for ${project.directory}`))
    cleanup.release()
    await Promise.all([disposed, removed])
    expect((await project.event("removed", directory)).snapshot).toBeString()
    expect(t.probe.seen("remove.before", directory)).toHaveLength(1)
  },
)

test("a request is refused, and changes nothing, if a disposal does not end", async () => {
  const project = await t.another()
  const directory = await project.create("stuck")
  const cleanup = t.probe.hold("cleanup", (_input, call) => call.instance === project.directory)
  await dispose(project)
  await cleanup.reached
  const { message } = await failure(project.remove(directory)).finally(cleanup.release)
  expect([message, existsSync(directory)]).toEqual([expect.stringContaining("still shutting down"), true])
})

test("plugins that the host loads again during a disposal are not taken out with the old ones", async () => {
  const gate = path.join(t.server.sandbox.folder("gate"), "gate")
  const afterRemove = `touch ${gate}.reached; until test -e ${gate}; do sleep 0.05; done`
  const project = await t.another({ options: { afterRemove } })
  await project.remove(await project.create("slow"))
  await until(() => existsSync(`${gate}.reached`))
  const from = t.server.events.length
  await dispose(project)
  await until(() => t.server.log.match(new RegExp(`disposing instance.*${project.directory}\\b`)))
  await t.server.request("GET", "/experimental/tool/ids", { directory: project.directory })
  write(path.dirname(gate), { gate: "" })
  await until(() => t.server.events.slice(from).some((event) => event.type === "server.instance.disposed"))
  await refusesFolder(project)
})

test.each(["", "a\0b"])("the directory %j is refused by name", async (directory) => {
  for (const method of ["remove", "reset"])
    expect((await failure(t.project[method](directory))).message).toStartWith(
      `Invalid directory: ${JSON.stringify(directory)}`,
    )
})
