import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { write } from "../../packages/testkit/index.js"
import { session } from "../support/model.js"
import { read } from "../support/suite.js"
import { keys } from "../support/terminal.js"
import { dialog, LIST } from "./steps.js"

// Other sessions and terminals change the project while a list or a question is showing.

const FILE = ".opencode/worktree-lifecycle.json"
const ui = dialog({ files: { ".gitignore": `${FILE}\n` } })
const { t, open, choose, inside, make } = ui

test("the cursor stays on its worktree after an action, when others come, and when that one goes", async () => {
  const { tui } = ui
  const [, chosen] = [await make("bravo"), await make("charlie"), await make("delta")]
  await open()
  await choose("charlie", "Pin")
  await tui.see("charlie no work · pinned")
  await make("alpha")
  await tui.answer("alpha no work", "", keys.tab)
  await tui.see(/Worktree \w+ \(/)
  expect(tui.words()).toContain("Worktree charlie (")
  await tui.answer("Worktree charlie (", "Unpin")
  await tui.see("charlie no work · charlie")

  await t.project.remove(chosen)
  await tui.gone("charlie no work")
  tui.press(keys.tab)
  await tui.see(/Worktree \w+ \(|has been removed/)
  expect(tui.words()).toContain("charlie has been removed")
  tui.press(keys.enter)
  await tui.see(LIST)
})

test("the list goes on working when one's own worktree is removed from elsewhere", async () => {
  const { tui } = ui
  const directory = await make("mine")
  write(directory, { "draft.txt": "draft" })
  await open()
  await tui.answer(LIST, "mine")
  await inside("mine")
  await open()
  await t.project.remove(directory, { force: true })
  await tui.answer("mine removed", "", keys.restore)
  await tui.answer("Enter restores", "mine")
  await tui.see("Restored mine")
  expect(read(directory, "draft.txt")).toBe("draft")
})

test("the list opens on one's own worktree, and leads out of it once it has been removed", async () => {
  const { tui } = ui
  await make("another")
  const directory = await make("own")
  await open()
  await tui.answer(LIST, "own")
  await inside("own")
  await open()
  tui.press(keys.tab)
  await tui.see(/Worktree \w+ \(/)
  expect(tui.words()).toContain("Worktree own (")
  tui.press(keys.escape)
  await tui.see(LIST)
  await tui.close()

  await t.project.remove(directory)
  await open()
  expect(tui.words()).toContain("Go to the primary checkout")
  await tui.answer(LIST, "Go to the primary")
  await inside("main")
})

test("a yes does not reach another worktree that has taken the name, nor another branch", async () => {
  const { tui } = ui
  const directory = await make("task")
  const head = t.project.git("rev-parse", "HEAD")
  write(directory, { "first.txt": "first" })
  await open()
  await choose("task", "Land")
  await tui.answer("You see what lands first")
  await tui.answer("Land task on main?")
  await tui.see("The commit's subject")
  await t.project.remove(directory, { force: true })
  write(await make("task"), { "unfinished.txt": "another task" })
  tui.press(keys.enter)
  await tui.see(/has landed|Nothing was changed/)
  expect(t.project.git("rev-parse", "HEAD")).toBe(head)
  await tui.answer("task was removed meanwhile")

  await choose("task", "Hand off")
  await tui.see("Hand off task?")
  t.git(directory, "switch", "--quiet", "--create", "other")
  tui.press(keys.enter)
  await tui.answer("task is on other now. Nothing was changed.")
  await tui.see(LIST)
  expect(t.project.git("status", "--porcelain")).toBe("")
})

test("force is asked for again if a session has started meanwhile", async () => {
  const { tui } = ui
  const directory = await make("woken")
  write(directory, { "draft.txt": "draft" })
  await open()
  await choose("woken", "Remove")
  await tui.see(/Remove woken\?.*It has uncommitted changes/)
  await t.model.run(t.project, directory)
  tui.press(keys.enter)
  await tui.see(/Removed woken|the session is interrupted/)
  expect(existsSync(directory)).toBe(true)
  tui.press(keys.escape)
  await tui.see(LIST)
})

test("enter alone does not discard a snapshot", async () => {
  const { tui } = ui
  const directory = await make("precious")
  write(directory, { "draft.txt": "draft" })
  const { snapshot: id } = await t.project.rpc("remove", { directory, force: true })
  await open()
  await tui.answer(LIST, "", keys.restore)
  await tui.answer("Enter restores", "precious", keys.discard)
  await tui.answer("Discard the snapshot of precious?")
  await tui.see(/Discarded|Enter restores/)
  expect((await t.project.rpc("snapshots")).snapshots).toContainEqual(expect.objectContaining({ id }))
  tui.press(keys.escape)
  await tui.see(LIST)
})

test("long names that differ at the end are told apart, and wide characters keep to their column", async () => {
  const { tui } = ui
  for (const name of ["fix-the-login-redirect-on-safari", "fix-the-login-redirect-on-safari-2", "日本語".repeat(6)])
    await t.project.create(name)
  await open()
  await tui.see(/safari no work.*safari-2 no work.*日本語 no work · detached/)
})

test("a cleanup marks uncommitted work, removes each only for the reason it gave, and names those that stay", async () => {
  const { tui } = ui
  const [old, done] = [await make("old"), await make("done")]
  write(old, { "draft.txt": "draft" })
  t.commit(done, { "done.txt": "done" })
  t.project.git("merge", "done")
  await session(t.project, done)
  write(t.project.directory, { [FILE]: JSON.stringify({ keep: 1 }) })
  await open()
  await tui.see("done merged · done")
  await tui.answer(LIST, "", keys.cleanup)
  await tui.see("Remove 2 of the worktrees?")
  const question = tui.words()
  // Now the merged one has new work, and is the older of the two.
  write(done, { "more.txt": "more" })
  await session(t.project, old)
  tui.press(keys.enter)
  await tui.see(/Removed \d/)
  expect((await t.project.rows()).toSorted()).toEqual([done, old])
  expect(question).toContain("Merged: done Old: old (changes)")
  await tui.answer("These stay, as they have changed or are in use: done old")
  await tui.see(LIST)
})
