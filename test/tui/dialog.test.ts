import { expect, test } from "bun:test"
import { existsSync, truncateSync } from "node:fs"
import path from "node:path"
import { write } from "../../packages/testkit/index.js"
import { session } from "../support/model.js"
import { read } from "../support/suite.js"
import { keys } from "../support/terminal.js"
import { dialog, FROM, LIST } from "./steps.js"

const ui = dialog({ files: { ".gitignore": ".env\ndata\n" } })
const { t, open, choose, inside, make } = ui

const sessions = async (directory: string) =>
  (await t.server.request("GET", `/api/session?directory=${encodeURIComponent(directory)}`)).data
const snapshots = async () => (await t.project.rpc("snapshots")).snapshots

test("the palette opens it; each line shows state, port, last use and merged, and changes while it is open", async () => {
  const { tui } = ui
  const { directory, port } = await t.project.rpc("create", { name: "login", branch: "feat/login" })
  tui.press(keys.palette)
  await tui.answer("Commands esc", "Manage worktrees")
  await tui.see(`login no work · feat/login :${port} · now`)
  write(directory, { "login.txt": "login" })
  await tui.see("login 1 file +1 -0 · feat/login")
  t.commit(directory, { "login.txt": "login" })
  await tui.see("login 1 file +1 -0 ↑1 · feat/login")
  t.project.git("merge", "--squash", "feat/login")
  t.project.git("commit", "-m", "Add login")
  await tui.see("login merged · feat/login")

  await choose("login", "Pin")
  await tui.see("login merged · pinned")
  await choose("login", "Unpin")
  await tui.see("login merged · feat/login")
  expect((await t.project.rpc("list")).worktrees).toMatchObject([{ merged: true, protectedBy: [] }])
})

test("enter opens a worktree's latest session, or a new one", async () => {
  const { tui } = ui
  const [used, unused] = [await make("used"), await make("unused")]
  await session(t.project, used)
  const latest = await session(t.project, used)
  await t.server.request("POST", `/api/session/${latest}/synthetic`, {
    body: { text: "The latest one", description: "The latest one", resume: false },
  })
  await open()
  await tui.answer(LIST, "used")
  await inside("used")
  await tui.see("The latest one")
  expect(await sessions(used)).toHaveLength(2)

  await open()
  await tui.see("used no work · you are here")
  await tui.answer(LIST, "unused")
  await inside("unused")
  expect(await sessions(unused)).toMatchObject([{ title: "unused" }])
  await open()
  await choose("used", "New session")
  await inside("used")
  expect(await sessions(used)).toHaveLength(3)
})

test("create shows its progress and ends in the worktree, from a name, a branch or a pull request", async () => {
  const { tui } = ui
  await open()
  await tui.answer(LIST, "", keys.create)
  await tui.answer("New worktree: name", "../out")
  await tui.answer("it would leave the parent directory. Nothing was created.")

  const setup = t.probe.hold("create.after")
  await tui.answer(LIST, "Create a")
  await tui.answer("New worktree: name", "billing")
  await tui.see(/Creating billing esc Working for [1-9]\d* s/)
  setup.release()
  await tui.see("Created billing")
  // The toast can come before the new session's prompt, and what is typed into the old one is lost.
  await tui.see("/billing shift+tab")
  await open()
  await tui.see("billing no work · you are here")

  t.project.git("branch", "fix/tax", "HEAD")
  await tui.answer(LIST, "Create from")
  await tui.answer(FROM, "fix/tax")
  await tui.answer("Empty for tax")
  await inside("fix/tax")

  const origin = t.server.sandbox.folder("origin")
  t.git(origin, "clone", "--quiet", t.project.directory, ".")
  t.git(origin, "switch", "--quiet", "--create", "pull")
  const head = t.commit(origin, { "pull.txt": "pull" })
  t.git(origin, "update-ref", "refs/pull/42/head", head)
  t.git(origin, "switch", "--quiet", "--detach")
  t.git(origin, "update-ref", "refs/pull/43/head", t.commit(origin, { "fork.txt": "fork" }))
  t.project.git("remote", "add", "origin", origin)
  await open()
  await tui.answer(LIST, "Create from")
  await tui.answer(FROM, "#42")
  await inside("pr/42")

  // A commit that is on no branch of the remote comes from a fork, and is not entered.
  await open()
  await tui.answer(LIST, "Create from")
  await tui.answer(FROM, "#43")
  await tui.answer(/Created pr-43 .*It is a pull request from a fork/)
  await tui.see("pr-43 untrusted · 2 files +2 -0 ↑2")
  await tui.see(/pr-42 1 file [^:]*you are here/)
  t.project.git("remote", "remove", "origin")
  expect(t.project.git("rev-parse", "pr/42")).toBe(head)
  expect(await t.project.rows()).toHaveLength(4)
})

test("a removal asks once, says what it stops and saves, and a restore ends in the worktree", async () => {
  const { tui } = ui
  const directory = await make("notes")
  t.commit(directory, { "work.txt": "work" })
  write(directory, { "draft.txt": "draft", ".env": "SECRET=1" })
  await t.model.run(t.project, directory)
  await open()
  await choose("notes", "Remove")
  await tui.answer(
    /Remove notes\?.*session is interrupted.*uncommitted changes.*saved.*even if a teardown or hook fails/,
  )
  const { snapshot } = await t.project.event("removed", directory)
  await tui.answer(new RegExp(`Removed notes. Its work is in snapshot ${snapshot}.*The branch notes was kept`))
  expect(existsSync(directory)).toBe(false)

  await tui.answer(LIST, "", keys.restore)
  await tui.answer(/notes now · notes [\d.]+ (Ki)?B · kept until discarded/, "notes")
  await inside("notes")
  expect([read(directory, "draft.txt"), read(directory, ".env")]).toEqual(["draft", "SECRET=1"])
})

test("one's own worktree can be removed; a snapshot says when a large folder expires, and is discarded on a yes", async () => {
  const { tui } = ui
  const directory = await make("large")
  write(directory, { "data/dump": "" })
  truncateSync(path.join(directory, "data/dump"), 2 ** 30 + 1)
  await open()
  await tui.answer(LIST, "large")
  await inside("large")
  await open()
  await choose("large", "Remove")
  await tui.answer("Remove large?")
  await tui.answer(/The large ignored folder data\S* expires in \d+[hd]\. You are in the primary checkout now/)
  const { snapshot: id } = await t.project.event("removed", directory)

  await tui.answer(LIST, "Restore")
  await tui.answer(/large .* 1 GiB · expires in 30d/, "large", keys.discard)
  await tui.answer(/Discard the snapshot of large\?.*Delete it for good/, "", keys.escape)
  await tui.answer("Restore a snapshot esc", "large", keys.discard)
  await tui.see("Discard the snapshot of large?")
  expect(await snapshots()).toContainEqual(expect.objectContaining({ id }))
  await tui.answer("Keep it", "Discard i")
  await tui.answer("Discarded the snapshot of large")
  await tui.see(LIST)
  expect(await snapshots()).not.toContainEqual(expect.objectContaining({ id }))
})

test("reset asks first and saves the work; work whose dialog is closed goes on, and ends in a toast", async () => {
  const { tui } = ui
  const directory = await t.project.create("spike")
  write(directory, { "draft.txt": "draft" })
  const head = t.project.git("rev-parse", "HEAD")
  await open()
  await choose("spike", "Reset")
  await tui.answer("Reset spike esc")
  await tui.answer("Reset spike?")
  const { snapshot } = await t.project.event("reset", directory)
  await tui.answer(`Reset spike to ${head.slice(0, 7)}. Its work is in snapshot ${snapshot}`)
  expect(existsSync(path.join(directory, "draft.txt"))).toBe(false)

  const teardown = t.probe.hold("remove.before")
  await choose("spike", "Remove")
  await tui.answer("Remove spike?")
  await teardown.reached
  await tui.close()
  teardown.release()
  await tui.seeToast(/Removed spike. It had nothing to save.*History and undo/)
  expect(tui.words()).not.toContain(LIST)
})

test("update brings in the base, and hand off copies the work to the primary checkout", async () => {
  const { tui } = ui
  const directory = await make("search")
  write(directory, { "search.txt": "search" })
  t.commit(t.project.directory, { "news.txt": "news" })
  await open()
  await tui.see("search 1 file +1 -0 ↓1")
  await choose("search", "Update")
  await tui.answer("Updated search from main.")
  expect(read(directory, "news.txt")).toBe("news")
  await choose("search", "Update")
  await tui.answer("search is up to date with main already.")

  await choose("search", "Hand off")
  await tui.answer("Hand off search?")
  await tui.answer("as uncommitted changes: search.txt")
  await tui.see("search 1 file +1 -0 · search")
  expect([t.project.git("status", "--porcelain"), read(directory, "search.txt")]).toEqual(["?? search.txt", "search"])
  t.project.git("clean", "-f")
})

test("clean up names the merged worktrees first, and removes only those that it named", async () => {
  const { tui } = ui
  await open()
  await tui.answer(LIST, "", keys.cleanup)
  await tui.answer("There is nothing to clean up")
  const [done, late, busy] = [await make("done"), await make("late"), await make("busy")]
  for (const directory of [done, late, busy]) t.commit(directory, { [`${path.basename(directory)}.txt`]: "work" })
  t.project.git("merge", "done")
  await tui.answer(LIST, "Clean up")
  await tui.see("Remove 1 of the worktrees? esc Merged: done 2 will stay")
  expect(existsSync(done)).toBe(true)
  t.project.git("merge", "--no-edit", "late")
  tui.press(keys.enter)
  await tui.answer("Removed 1 of the worktrees")
  await tui.see(LIST)
  expect((await t.project.rows()).toSorted()).toEqual([busy, late])
})
