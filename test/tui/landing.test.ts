import { afterEach, expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { gate } from "../support/gate.js"
import { read } from "../support/suite.js"
import { keys } from "../support/terminal.js"
import { dialog, LIST } from "./steps.js"

const FILE = ".opencode/worktree-lifecycle.json"
const WAYS = "You see what lands first"
const [HISTORY, CANCEL, CLEAR] = ["\x19", "\x0b", "\x03"]
const ui = dialog({ files: { ".gitignore": `.env\nnode_modules\n${FILE}\n` } })
const { t, open, choose, inside, make } = ui
afterEach(() => rmSync(path.join(t.project.directory, FILE), { force: true }))

/** Waits until the agent has been asked something, and ends its turn. */
async function asked(text: string) {
  await until(() => JSON.stringify(t.model.requests.at(-1) ?? "").includes(text), { what: text })
  await ui.tui.see("esc interrupt")
  t.model.finish()
}

/** A worktree with one commit, whose check waits for the test. */
async function checked(name: string) {
  const check = gate(t.server.sandbox)
  write(t.project.directory, { [FILE]: JSON.stringify({ check: `seq -f 'case %g' 40; ${check.command}` }) })
  const directory = await make(name)
  t.commit(directory, { [`${name}.txt`]: name })
  return { check, directory }
}

async function enter(name: string) {
  await open()
  await ui.tui.answer(LIST, name)
  await inside(name)
}

async function rebase(name: string) {
  await choose(name, "Land")
  await ui.tui.answer(WAYS, "Rebase")
  await ui.tui.answer(`Land ${name} on main?`)
}

test("land shows what lands and its message, leaves the worktree, and is undone from the history", async () => {
  const { tui } = ui
  const before = t.project.git("rev-parse", "main")
  const directory = await make("cart")
  for (let n = 0; n < 20; n++) write(directory, { [`part${n}.txt`]: "part" })
  write(directory, { "total.txt": "total" })
  t.git(directory, "add", ".")
  t.git(directory, "commit", "-m", "Add a total", "-m", "It has tax.\nIt has no tip.")
  write(directory, { ".env": "SECRET=1" })
  await enter("cart")
  await open()
  await choose("cart", "Land")
  await tui.answer(WAYS)
  await tui.answer(/Land cart on main\?.*Commits:.*Files: A part0.txt.*and \d+ more.*It can be undone.*Next/)
  await tui.answer(/This body stays: It has tax. It has no tip.*Add a total/, " today")
  await tui.answer(/has landed on main.*You are in the primary checkout now.*History and undo/)
  expect([read(t.project.directory, "total.txt"), existsSync(directory)]).toEqual(["total", false])
  expect(t.project.git("log", "-1", "--format=%B")).toStartWith("Add a total today\n\nIt has tax.\nIt has no tip.")
  await tui.see(LIST)
  await tui.close()
  await inside("main")
  // Its session's tab has the worktree's name.
  await tui.gone("cart")

  await open()
  await tui.answer("new ctrl+a restore ctrl+r undo ctrl+y clean up ctrl+l", "", HISTORY)
  await tui.answer("land cart can be undone")
  await tui.answer("Undo the land of cart?")
  await tui.answer("Undid the land of cart. The worktree is back.")
  await tui.see(LIST)
  expect([t.project.git("rev-parse", "main"), read(directory, ".env")]).toEqual([before, "SECRET=1"])
})

test("a conflict names its files, and a yes takes it to the agent", async () => {
  const { tui } = ui
  const [first, second] = [await make("first"), await make("second")]
  t.commit(first, { "price.txt": "1" })
  t.commit(second, { "price.txt": "2" })
  await open()
  await rebase("first")
  await tui.answer("The work of first has landed on main")
  await choose("second", "Land")
  await tui.answer(WAYS)
  await tui.answer(/Ask the agent in second to fix it\?.*It conflicts with main in: price\.txt/)
  await asked("conflicts with its base branch in price.txt")
  await inside("second")
  expect([read(t.project.directory, "price.txt"), read(second, "price.txt")]).toEqual([
    "1",
    expect.stringContaining("<<<<<<<"),
  ])
})

test("a land shows its check's output, is followed again and cancelled; a failed check goes to the agent", async () => {
  const { tui } = ui
  const { check, directory } = await checked("slow")
  await open()
  await rebase("slow")
  await check.started(directory)
  await tui.answer(/ctrl\+k cancels it.*running the check.*case 40 installing/, "", CANCEL)
  await tui.answer(/Manage worktrees esc.*cancelled/)

  const landing = t.project.rpc("land", { directory }).catch(({ body }) => body.data.reason)
  await tui.see("land under way")
  await choose("slow", "Progress")
  await tui.answer("case 40 installing", "", CANCEL)
  await tui.answer("The land of slow has ended.")
  expect(await landing).toBe("cancelled")

  check.exit(directory, 3)
  await rebase("slow")
  await tui.answer(/Ask the agent in slow to fix it\?.*gave 3.*Resolve/)
  await asked("check pass")
  await inside("slow")
  expect(t.project.git("ls-files", "slow.txt")).toBe("")
})

test("a session shows the progress of its /land, and /worktree-cancel stops it", async () => {
  const { tui } = ui
  await checked("hung")
  await enter("hung")
  await tui.answer("ctrl+p commands", "/land Add it")
  await tui.see(/running the check.*installing To stop it: \/worktree-cancel/)
  tui.press("/worktree-canc")
  await tui.answer("/worktree-cancel Stop the land")
  await tui.gone("Stop the land")
  tui.press(keys.enter)
  await tui.see("The operation in hung was cancelled")
  await tui.gone("running the check")
  // The host puts a command that failed back in the prompt.
  await tui.answer("/land Add it", "", CLEAR)
  await tui.gone("/land Add it")
  expect(t.project.git("ls-files", "hung.txt")).toBe("")
})

test("/restore works in the session of a worktree that was removed", async () => {
  const { tui } = ui
  const directory = await make("lost")
  write(directory, { "draft.txt": "draft" })
  await enter("lost")
  await t.project.remove(directory, { force: true })
  await tui.answer("ctrl+p commands", "/restore ")
  await tui.see("has been restored")
  expect(read(directory, "draft.txt")).toBe("draft")
})
