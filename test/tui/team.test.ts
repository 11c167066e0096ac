import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/index.js"
import { read } from "../support/suite.js"
import { keys } from "../support/terminal.js"
import { dialog, FROM, LIST } from "./steps.js"

const [LEFT, END] = ["\x1b[D", "\x1b[F"]
const ui = dialog({ options: { prepare: 'test "${PWD##*/}" != zebra' } })
const { t, open, choose, inside, make } = ui

test("a failed worktree comes first, a conflict is seen coming, and the diff is that worktree's", async () => {
  const { tui } = ui
  const directory = await make("price")
  t.commit(directory, { "price.txt": "eleven\n" })
  t.commit(t.project.directory, { "price.txt": "twelve\n" })
  await t.project.event("prepared", await make("zebra"))
  await open()
  await tui.see(/zebra failed · no work.* price conflict, 1 file \+1 -0 ↑1 ↓1/)
  await choose("price", "Path")
  await tui.answer(/Manage worktrees esc \/.*e Sent to the terminal's clipboard/)
  await choose("price", "Rename")
  await tui.answer("The branch of price", "-list")
  await tui.answer("price is on price-list now.")
  expect(t.git(directory, "branch", "--show-current")).toBe("price-list")
  await choose("price", "Diff")
  await tui.see("eleven")
  tui.press(keys.escape)
  await inside("price-list")
})

test("a create says what stays behind, and that can be taken along", async () => {
  const { tui } = ui
  write(t.project.directory, { "idea.txt": "idea" })
  await open()
  await tui.answer(LIST, "Create from")
  await tui.answer(FROM, "", keys.create)
  await tui.answer("New worktree: branch", "feat/idea")
  await tui.answer("New worktree: base", "main")
  await tui.answer("Empty for idea")
  await tui.answer(/changes to idea.txt stay behind.*To take them along/)
  await inside("feat/idea")
  await open()
  await choose("idea", "Take")
  await tui.answer("They leave that checkout")
  await tui.answer("These changes are now in the worktree: idea.txt")
  await tui.see(LIST)
  const [directory] = await t.project.rows()
  expect([read(directory, "idea.txt"), existsSync(path.join(t.project.directory, "idea.txt"))]).toEqual(["idea", false])
})

test("a cleanup offers the worktrees that hold no work, and they can be left out", async () => {
  const { tui } = ui
  const [done, blank] = [await make("done"), await make("blank")]
  for (const directory of [done, blank]) await t.project.event("prepared", directory)
  t.project.git("merge", t.commit(done, { "done.txt": "done" }))
  await open()
  await tui.answer(LIST, "", keys.cleanup)
  await tui.answer("Merged: done Empty: blank", "", keys.escape)
  await tui.answer(LIST, "", keys.cleanup)
  await tui.answer("Keep Empty Ones", "", LEFT + keys.enter)
  await tui.answer("Merged: done 1 will stay")
  await tui.answer("Removed 1 of")
  expect(await t.project.rows()).toEqual([blank])
  await tui.answer(LIST, "", keys.cleanup)
  await tui.answer("Empty: blank 0 will stay")
  await tui.answer("Removed 1 of")
  await tui.see(LIST)
  expect(await t.project.rows()).toEqual([])
})

test("a long list is cut, and a search reaches the rest of it", async () => {
  const { tui } = ui
  const branches = Array.from({ length: 70 }, (_, index) => `topic-${index + 10}`)
  for (const branch of branches) t.project.git("branch", branch, t.project.git("rev-list", "--max-parents=0", "main"))
  await open()
  await tui.answer(LIST, "Create from")
  await tui.gone("Asking the remotes")
  await tui.answer(FROM, "topic-", END)
  await tui.see("and 10 more Type to search them")
  await tui.answer("and 10 more", "79")
  await tui.answer("Empty for topic-79")
  await inside("topic-79")
})
