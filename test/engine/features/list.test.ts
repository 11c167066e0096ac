import { expect, test } from "bun:test"
import { existsSync, rmSync, utimesSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { files } from "../../support/state.js"

const t = engine()
const listed = async (project) =>
  Object.fromEntries((await project.rpc("list")).worktrees.map((row) => [row.name, row]))

test("each worktree has its branch, changes, distance, activity, port and protection", async () => {
  const project = await t.another({ options: { branch: "list/{name}" } })
  const [busy, quiet, watched] = [
    await project.create("busy"),
    await project.create("quiet"),
    await project.create("watched"),
  ]
  const head = t.commit(busy, { "a.txt": "" })
  for (const name of ["b", "c"]) t.commit(project.directory, { [name]: "" })
  write(busy, { "draft.txt": "" })
  t.git(watched, "branch", "--quiet", "--set-upstream-to", "list/busy")
  t.sessions.run(busy)
  t.terminals.push(watched)
  await project.rpc("pin", { directory: quiet, pinned: true })
  project.git("worktree", "lock", quiet)

  const { info: _, ...common } = await project.event("created", busy)
  expect(await listed(project)).toEqual({
    busy: {
      ...common,
      head,
      managed: true,
      baseBranch: "main",
      dirty: true,
      ahead: 1,
      behind: 2,
      activity: "working",
      port: expect.any(Number),
      state: "ready",
      server: null,
      merged: false,
      pushed: false,
      lastUsed: expect.closeTo(Date.now(), -5),
      protectedBy: ["session"],
    },
    quiet: expect.objectContaining({
      dirty: false,
      ahead: 0,
      behind: 2,
      activity: "idle",
      protectedBy: ["pinned", "locked"],
    }),
    watched: expect.objectContaining({ ahead: 0, behind: 1, activity: "terminal", protectedBy: ["terminal"] }),
  })
})

test("another tool's worktree is listed as unmanaged, and listing writes nothing", async () => {
  const project = await t.another()
  const directory = path.join(t.sandbox.folder("other"), "theirs")
  project.git("worktree", "add", "--quiet", "-b", "theirs", directory)
  // A newer time makes git want to refresh the index.
  utimesSync(path.join(directory, "README.md"), 2e9, 2e9)
  const everything = () => [files(directory, /^$/), files(path.join(project.directory, ".git"), /^$/)]
  const before = everything()
  expect((await listed(project)).theirs).toMatchObject({
    managed: false,
    branch: "theirs",
    dirty: false,
    port: null,
    protectedBy: ["unmanaged"],
  })
  expect(everything()).toEqual(before)
})

test("an unreadable, a missing and a hanging worktree each get a diagnostic on their own row", async () => {
  const project = await t.another()
  for (const name of ["fine", "unreadable", "hanging"]) await project.create(name)
  rmSync(await project.create("missing"), { recursive: true })
  const index = (name) => path.join(project.directory, ".git/worktrees", name, "index")
  await Bun.$`echo garbage > ${index("unreadable")}; rm ${index("hanging")}; mkfifo ${index("hanging")}`
  const rows = await listed(project)
  expect([rows.fine.dirty, rows.fine.diagnostic]).toEqual([false, undefined])
  expect(rows).toMatchObject({
    unreadable: { dirty: null, diagnostic: expect.stringContaining("index") },
    missing: { dirty: null, diagnostic: "the directory is missing or empty" },
    hanging: { dirty: null, diagnostic: "git did not answer in time" },
  })
})

test("ports overlap no other worktree's, last through a move and a reset, and were free when reserved", async () => {
  const directories = await Promise.all(Array.from({ length: 8 }, () => t.project.create("ports")))
  const before = await listed(t.project)
  const ports = Object.values(before)
    .map((row) => row.port)
    .toSorted((left, right) => left - right)
  expect(ports.slice(1).every((port, index) => port - ports[index] >= 10)).toBe(true)

  const [moved, again] = directories
  t.project.git("worktree", "move", moved, `${moved}-moved`)
  await t.project.refresh()
  await t.project.reset(`${moved}-moved`)
  expect((await listed(t.project))[`${path.basename(moved)}-moved`].port).toBe(before[path.basename(moved)].port)

  // The same path would start from the same block.
  const { port, name, slug } = before[path.basename(again)]
  await t.project.remove(again)
  await until(() => !existsSync(Inside.portFile(t.project, slug)))
  using _ = Bun.listen({ hostname: "127.0.0.1", port: port + 7, socket: { data() {} } })
  await t.project.create(name)
  expect((await listed(t.project))[name].port).not.toBe(port)
})
