import { expect, test } from "bun:test"
import { existsSync, readdirSync, rmSync } from "node:fs"
import { until, write } from "../../../packages/testkit/index.js"
import { failure, read, suite } from "../../support/suite.js"
import { keys, terminal } from "../../support/terminal.js"

const t = suite(1, () => ({ options: { setup: "echo done > setup.txt" }, files: { ".gitignore": "setup.txt\n" } }))
const call = (method, route, body?) =>
  t.server.request(
    method,
    `/experimental/project/${t.project.id}/copy${route}?location[directory]=${t.project.directory}`,
    { body },
  )
const create = (name) =>
  call("POST", "", { strategy: "git_worktree", directory: t.server.sandbox.folder("copies"), name })
const listed = async () =>
  JSON.stringify(
    await t.server.request("GET", `/project/${t.project.id}/directories`, { directory: t.project.directory }),
  )

test("the copy routes provision, announce, ask for force, save and prune", async () => {
  const { directory } = await create("one")
  await t.project.event("created", directory)
  await until(() => existsSync(`${directory}/setup.txt`))
  expect(await listed()).toContain(directory)
  write(directory, { "draft.txt": "draft" })
  expect((await failure(call("DELETE", "", { directory, force: false }))).forceRequired).toBe(true)
  expect(readdirSync(`${t.project.directory}/.git/worktrees`)).toEqual(["one"])
  expect(read(directory, "draft.txt")).toBe("draft")
  await call("DELETE", "", { directory, force: true })
  expect((await t.project.event("removed", directory)).snapshot).toBeString()
  expect(await listed()).not.toContain(directory)

  const lost = (await create("two")).directory
  await until(() => existsSync(`${lost}/setup.txt`))
  rmSync(lost, { recursive: true })
  await until(async () => (await call("POST", "/refresh"), !t.project.git("worktree", "list").includes(lost)))
})

test("/move in the terminal makes a worktree, and saves its commit when it deletes it", async () => {
  const project = await t.another()
  await using ui = await terminal(t.server, project.directory)
  const open = async () => {
    ui.press("/move")
    await ui.see(/\/move .*Move/)
    ui.press(keys.enter)
    await ui.see("Move session")
  }
  await open()
  await ui.see("Current")
  // The dialog takes no keys while it is loading. As a plain byte, ctrl+m would be enter.
  await until(() => !ui.words().includes("Move session") || ui.press("\x1b[109;5u"), { seconds: 5 })
  await ui.answer("ctrl+p commands", "Work")
  const { directory, name } = await until(() => project.events("created")[0])
  await until(() => t.model.requests.length > 0)
  t.model.finish()
  await ui.see("Done")
  t.commit(directory, { "work.txt": "work" })
  await open()
  await ui.see(name)
  // The first press asks, and the second deletes.
  await until(() => project.events("removed").length > 0 || ui.press(keys.discard), { seconds: 15 })
  expect((await project.event("removed", directory)).snapshot).toBeString()
})
