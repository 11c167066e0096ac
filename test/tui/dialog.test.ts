import { afterAll, afterEach, beforeAll, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/index.js"
import { read, suite } from "../support/suite.js"
import { keys, terminal } from "../support/terminal.js"

const t = suite(2, () => ({ files: { ".gitignore": ".env\n" } }))
let tui
const LIST = "Actions Create a worktree"

beforeAll(async () => {
  tui = await terminal(t.server, t.project.directory)
})
afterAll(() => tui[Symbol.asyncDispose]())
afterEach(async () => {
  await tui.close()
  for (const directory of await t.project.rows()) await t.project.remove(directory, { force: true })
})

async function open(screen = tui, shown = LIST) {
  screen.press(keys.palette)
  await screen.see("Commands esc")
  screen.press("Worktrees")
  await screen.answer("Worktrees Create, reset")
  await screen.see(shown)
}

async function choose(name, action, screen = tui) {
  await screen.answer(LIST, name)
  await screen.answer(`Worktree ${name} esc`, action)
}

test("it lists branch, changes, activity and protection, opens from the prompt too, and pins", async () => {
  const [login, search] = [
    await t.project.rpc("create", { name: "login", branch: "feat/login" }),
    await t.project.create("search"),
  ]
  write(login.directory, { "draft.txt": "draft" })
  const head = t.commit(search, { "search.txt": "search" })
  await t.model.run(t.project, login.directory)

  tui.press("/manage-work")
  await tui.answer("/manage-worktrees Create, reset")
  await tui.see(LIST)
  expect(tui.words()).toContain("login feat/login · changes · working session running")
  expect(tui.words()).toContain(`search detached ${head.slice(0, 7)} · clean · ↑1 · idle`)

  await choose("search", "Pin")
  await tui.see("↑1 · idle pinned")
  await choose("search", "Unpin")
  await tui.see("↑1 · idle Actions")
})

test("create takes a name, branch and base, shows its progress, and names the cause of a refusal", async () => {
  const base = t.project.git("rev-parse", "HEAD")
  t.commit(t.project.directory, { "later.txt": "later" })
  const setup = t.probe.hold("create.after")
  await open()
  await tui.answer(LIST, "Create")
  await tui.answer("New worktree: name", "billing")
  await tui.answer("New worktree: branch", "fix/billing")
  await tui.answer("New worktree: base", "HEAD~1")
  await tui.see(/Creating billing esc Working for [1-9]\d* s/)
  setup.release()
  await tui.answer("Created billing (fix/billing) in ~/")
  await tui.see("billing fix/billing · clean · ↓1 · idle")
  expect(t.project.git("rev-parse", "fix/billing")).toBe(base)

  await tui.answer(LIST, "Create")
  await tui.answer("New worktree: name", "../out")
  await tui.answer("New worktree: branch")
  await tui.answer("New worktree: base")
  await tui.answer("it would leave the parent directory. Nothing was created.")
  await tui.see(LIST)
  expect(await t.project.rows()).toHaveLength(1)
})

test("a removal that needs force says what it stops and saves, asks, and tells how to get the work back", async () => {
  const directory = await t.project.create("notes")
  write(directory, { "draft.txt": "draft", ".env": "SECRET=1" })
  await t.model.run(t.project, directory)
  await open()
  await choose("notes", "Remove")
  await tui.answer("Remove notes?")
  await tui.see("With force, the session is interrupted and the changes are saved in a snapshot")
  tui.press(keys.escape)
  await tui.see("notes detached")
  expect(tui.words()).toContain("changes · working")

  await choose("notes", "Remove")
  await tui.answer("Remove notes?")
  await tui.answer("Removing notes needs force")
  const { snapshot } = await t.project.event("removed", directory)
  await tui.answer(`Removed notes. Its work is in snapshot ${snapshot}. To get it back, choose "Restore a snapshot"`)
  expect(existsSync(directory)).toBe(false)

  await tui.answer(LIST, "Restore")
  await tui.answer("Restore a snapshot esc", "notes")
  await tui.answer("Restored notes")
  await tui.see(LIST)
  expect([read(directory, "draft.txt"), read(directory, ".env")]).toEqual(["draft", "SECRET=1"])
})

test("reset asks first and saves the work; work whose dialog is closed goes on, and ends in a toast", async () => {
  const directory = await t.project.create("spike")
  write(directory, { "draft.txt": "draft" })
  const head = t.project.git("rev-parse", "HEAD")
  await open()
  await choose("spike", "Reset")
  await tui.answer("Reset spike esc")
  await tui.answer("Reset spike to the default branch?")
  const { snapshot } = await t.project.event("reset", directory)
  await tui.answer(`Reset spike to ${head.slice(0, 7)}. Its work is in snapshot ${snapshot}`)
  expect(existsSync(path.join(directory, "draft.txt"))).toBe(false)

  const teardown = t.probe.hold("remove.before")
  await choose("spike", "Remove")
  await tui.answer("Remove spike?")
  await teardown.reached
  await tui.close()
  teardown.release()
  await tui.see("Removed spike. It had nothing to save.")
  await tui.see(head.slice(0, 12))
  expect(tui.words()).not.toContain(LIST)
})

test("clean up shows the dry run first, and removes only what it showed; one's own worktree stays", async () => {
  const project = await t.another()
  const [own, old, late] = [await project.create("own"), await project.create("old"), await project.create("late")]
  await project.rpc("pin", { directory: late, pinned: true })
  await t.configure(project, { keep: 0 })
  await using inside = await terminal(t.server, own)
  await open(inside)
  await inside.see("idle you are here")
  await choose("own", "Remove", inside)
  await inside.answer("You are working in own, so it was left as it is")

  await inside.answer(LIST, "Clean up")
  await inside.see("Remove 1 of the worktrees? esc old 2 will stay")
  expect(existsSync(old)).toBe(true)
  await project.rpc("pin", { directory: late, pinned: false })
  inside.press(keys.enter)
  await inside.see("Removed 1 of the worktrees")
  expect((await project.rows()).toSorted()).toEqual([late, own])
})

test("a long cleanup names each worktree that it will remove", async () => {
  const project = await t.another()
  const names = Array.from({ length: 10 }, (_, index) => `old${index}`)
  for (const name of names) await project.create(name)
  await t.configure(project, { keep: 0 })
  await using screen = await terminal(t.server, project.directory)
  await open(screen)
  await screen.answer(LIST, "Clean up")
  await screen.see("Remove 10 of the worktrees?")
  for (const name of names) await screen.see(name)
})

test("a cleanup of more than 25 removes 25, and says how many are left", async () => {
  const project = await t.another()
  await Promise.all(Array.from({ length: 26 }, () => project.create("old")))
  await t.configure(project, { keep: 0 })
  await using screen = await terminal(t.server, project.directory)
  await open(screen, "Worktrees esc Search")
  await screen.answer("Worktrees esc", "Clean up")
  await screen.answer(/Remove 25 of the worktrees.*Clean up again for 1 more/)
  await screen.see("Removed 25 of the worktrees")
  expect(await project.rows()).toHaveLength(1)
})

test("a removal says when it kept the branch", async () => {
  const { directory } = await t.project.rpc("create", { name: "unmerged", branch: "feat/unmerged" })
  t.commit(directory, { "work.txt": "work" })
  await open()
  await choose("unmerged", "Remove")
  await tui.answer("Remove unmerged?")
  await tui.answer("The branch feat/unmerged was kept")
  await tui.see(LIST)
})
