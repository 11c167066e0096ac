import { expect, test } from "bun:test"
import path from "node:path"
import { until, write } from "../../packages/testkit/index.js"
import { session } from "../support/model.js"
import { keys } from "../support/terminal.js"
import { dialog, LIST } from "./steps.js"

const FILE = ".opencode/worktree-lifecycle.json"
const options = {
  // It waits for the test to write its exit code.
  prepare: "seq -f 'step %g' 40; until [ -s code ]; do sleep 0.05; done; c=$(cat code); rm code; echo code $c; exit $c",
  serve: 'echo "listening on $PORT as $$"; exec sleep 600',
}
const ui = dialog({ files: { ".gitignore": "code\n", [FILE]: JSON.stringify(options) } })
const { t, open, choose, make } = ui

const configure = (values: object) => write(t.project.directory, { [FILE]: JSON.stringify(values) })

test("prepare is followed in the log, fails with a toast, is cancelled and runs again; the server restarts", async () => {
  const { tui } = ui
  const { directory, port } = await t.project.rpc("create", { name: "shop", branch: "shop" })
  await open()
  await tui.see(`shop preparing · no work · shop stopped :${port}`)
  await choose("shop", "Log")
  await tui.answer(/Log of shop.*step 40/, "", keys.home)
  await tui.answer("step 1 step 2", "", keys.escape)
  await tui.see(LIST)
  write(directory, { code: "3" })
  await tui.see("Preparing shop failed")
  await tui.see("shop failed ·")

  await choose("shop", "Prepare again")
  await tui.answer("Log of shop", "", keys.escape)
  await tui.see("shop preparing ·")
  await choose("shop", "Cancel prepare")
  await tui.see("shop failed ·")
  expect(await t.project.event("prepared", directory, 2)).toMatchObject({ cancelled: true })

  await choose("shop", "Prepare again")
  await tui.see("Log of shop")
  write(directory, { code: "0" })
  await tui.answer(`listening on ${port}`, "", keys.escape)
  await tui.see(`serving :${port}`)
  await choose("shop", "Address")
  await tui.answer(`Manage worktrees esc http://localhost:${port}`)
  const starts = async () => (await t.project.rpc("log", { directory })).text.match(/listening on \d/g).length
  await choose("shop", "Restart server")
  await until(async () => (await starts()) === 2)
  await choose("shop", "Stop server")
  await tui.see(`stopped :${port}`)
  await choose("shop", "Start server")
  await tui.see(`serving :${port}`)
  expect(await until(async () => (await starts()) === 3)).toBe(true)
  await choose("shop", "Remove")
  await tui.see("Remove shop?")
  expect(tui.words()).toContain(`Its server on port ${port} is stopped.`)
  tui.press(keys.escape)
  await tui.see(LIST)
})

test("a removal by retention gets a toast; clean up removes what `keep` has no room for", async () => {
  const { tui } = ui
  configure({ keep: 1 })
  const old = await make("old")
  await make("recent")
  await tui.see("Retention removed old")
  expect(await t.project.event("removed", old)).toMatchObject({ reason: "retention" })

  configure({ keep: 0 })
  await open()
  await tui.answer(LIST, "Clean up")
  await tui.answer("Remove 1 of the worktrees? esc Old: recent 0 will stay")
  await tui.answer("Removed 1 of the worktrees")
  await tui.see(LIST)
  expect(await t.project.rows()).toEqual([])
})

test("a cleanup of more than 25 names and removes 25, and says how many are left", async () => {
  const { tui } = ui
  configure({})
  const directories = await Promise.all(Array.from({ length: 26 }, (_, index) => t.project.create(`old${index}`)))
  t.project.git("merge", ...directories.map((directory) => t.commit(directory, { [path.basename(directory)]: "work" })))
  await open()
  await tui.answer(LIST, "", keys.cleanup)
  await tui.see(/Remove 25 of the worktrees.*Clean up again for 1 more.*Cancel/)
  const named: string[] = tui.words().match(/old\d+/g)
  tui.press(keys.enter)
  await tui.answer("Removed 25 of the worktrees")
  await tui.see(LIST)
  expect(await t.project.rows()).toEqual(directories.filter((item) => !named.includes(path.basename(item))))
})

test("invalid options get a toast, and the dialog gives the whole reason", async () => {
  const { tui } = ui
  configure({ kep: 1 })
  await session(t.project, t.project.directory)
  await tui.see(/Worktree plugin.*Invalid worktree-lifecycle options.*See \/manage-worktrees/)
  tui.press("/manage-work")
  await tui.answer("/manage-worktrees Open, create")
  await tui.see("Manage worktrees: failed")
  expect(tui.words()).toContain('Unrecognized key: "kep"')
})
