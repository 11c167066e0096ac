import { expect, test } from "bun:test"
import { cpSync, existsSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { canMount } from "../../support/disks.js"
import { engine } from "../../support/engine.js"
import { state } from "../../support/state.js"
import { branches, entries, failure, misdirect, read, refusal, submodule } from "../../support/suite.js"

const t = engine(() => ({ options: { branch: "work/{name}" } }))

async function used(name) {
  const directory = await t.project.create(name, { directory: t.sandbox.folder("parent") })
  write(directory, { "staged.txt": "staged", "README.md": "edited" })
  t.git(directory, "add", "staged.txt")
  return { ...(await t.project.event("created", directory)), before: state(t.git, directory) }
}

/** Moves a worktree out of sight, has it pruned, and returns where it is. */
async function pruned(directory, project = t.project) {
  const moved = path.join(t.sandbox.folder("elsewhere"), "there")
  renameSync(directory, moved)
  await project.refresh()
  return moved
}

const listed = async (directory, project = t.project) =>
  (await project.rpc("list")).worktrees.find((item) => item.directory === directory)

test.each(["refresh", "remove", "create"])(
  "a worktree that was renamed by hand is followed by a %s",
  async (method) => {
    const { directory, slug, before } = await used(`by-${method}`)
    const moved = `${directory}-renamed`
    renameSync(directory, moved)
    if (method === "refresh") await t.project.refresh()
    if (method === "remove")
      expect(await refusal(t.project.remove(directory, { force: true }), "missing")).toContain(moved)
    if (method === "create") await t.project.create("by-create", { directory: path.dirname(directory) })
    expect(await listed(moved)).toMatchObject({ slug, managed: true })
    expect(await t.project.rows()).toContain(moved)
    expect([state(t.git, moved), t.project.events("removed", directory)]).toEqual([before, []])
  },
)

test.each([false, true])("one that turns up elsewhere is reconnected (its name is used again: %p)", async (again) => {
  const { directory, name, branch, before } = await used(`far-${again}`)
  const moved = await pruned(directory)
  expect([(await t.project.event("removed", directory)).reason, branches(t.project).includes(branch)]).toEqual([
    "pruned",
    false,
  ])
  const later = again && (await t.project.create(name))
  expect(await t.project.rpc("reconnect", { directory: moved })).toMatchObject({ branch: again ? null : branch })
  expect(state(t.git, moved)).toMatchObject({ files: before.files, index: before.index })
  expect((await listed(moved)).port).toBeNumber()
  if (later) expect(t.git(later, "status", "--short", "--branch")).toBe(`## ${branch}`)
  for (const other of [moved, t.sandbox.repository({})])
    expect(await refusal(t.project.rpc("reconnect", { directory: other }), "unknown")).toContain("Nothing was changed")
})

test("of several pruned worktrees of one name, each gets its own entry back, or none", async () => {
  const away = []
  for (const number of [1, 2, 3]) {
    const directory = await t.project.create("namesake")
    t.commit(directory, { "own.txt": `committed ${number}` })
    write(directory, { [`staged-${number}`]: "" })
    t.git(directory, "add", ".")
    const before = state(t.git, directory)
    away.push({ moved: await pruned(directory), before })
  }
  const refused = async (directory) => (await failure(t.project.rpc("reconnect", { directory }))).message
  const copy = path.join(t.sandbox.folder("copy"), "there")
  cpSync(away[0].moved, copy, { recursive: true })
  expect(await refused(copy)).toContain("no pruned entry fits")
  // As one whose own entry expired before these were made.
  utimesSync(path.join(copy, ".git"), 1e9, 1e9)
  expect(await refused(copy)).toContain("no pruned entry fits")
  // The first is pruned a second time, and so after the others.
  await t.project.rpc("reconnect", { directory: away[0].moved })
  away[0].moved = await pruned(away[0].moved)
  for (const { moved, before } of [away[1], away[0], away[2]]) {
    await t.project.rpc("reconnect", { directory: moved })
    expect(state(t.git, moved)).toMatchObject({ files: before.files, index: before.index })
    expect(t.git(moved, "show", "HEAD:own.txt")).toBe(read(moved, "own.txt"))
  }
})

test("two copies beside a missing worktree leave it as it is", async () => {
  const { directory } = await used("twice")
  cpSync(directory, `${directory}-copy`, { recursive: true })
  renameSync(directory, `${directory}-moved`)
  await t.project.refresh()
  expect(entries(t.project)).toContain(directory)
  expect((await t.project.rpc("status")).problems.join()).toContain("could each be it")
})

test.if(canMount)("a worktree in another container's private folder at the same path is not pruned", async () => {
  const parent = t.sandbox.folder("private")
  const line = `exec unshare --mount sh -c 'mount -t tmpfs none ${parent} && exec "$0" "$@"'`
  await using second = spawnEngine(t.sandbox, { line })
  const theirs = await second.open(t.project.directory, { branch: "work/{name}" })
  const directory = await theirs.create("contained", { directory: parent })
  expect(existsSync(directory)).toBe(false)
  await t.project.refresh()
  expect(entries(t.project)).toContain(directory)
  expect(await listed(directory, theirs)).toMatchObject({ branch: "work/contained", dirty: false })
})

test("the worktrees of a repository that was copied stay ours", async () => {
  const project = await t.another({ options: { branch: "work/{name}" } })
  const directory = await project.create("copied")
  const common = path.join(project.directory, ".git")
  cpSync(path.join(common, "worktrees"), path.join(common, "copy"), { recursive: true })
  rmSync(path.join(common, "worktrees"), { recursive: true })
  renameSync(path.join(common, "copy"), path.join(common, "worktrees"))
  expect((await listed(directory, project)).managed).toBe(true)
  await project.remove(directory)
  expect([branches(project), entries(project)]).toEqual([["main"], []])
})

test("a worktree's changes are its own, not those of the checkout that core.worktree names", async () => {
  const project = await t.another()
  const [dirty, clean] = [await project.create("dirty"), await project.create("clean")]
  misdirect(project)
  write(dirty, { "README.md": "work" })
  expect((await failure(project.remove(dirty))).forceRequired).toBe(true)
  write(project.directory, { "README.md": "other work" })
  await project.remove(clean)
})

test("a pruned worktree that lies beside a missing one of its name is not taken for that", async () => {
  const directory = await t.project.create("beside")
  t.commit(directory, { "first.txt": "first" })
  const before = state(t.git, directory)
  const away = await pruned(directory)
  const later = await t.project.create("beside")
  t.commit(later, { "second.txt": "second" })
  const back = `${directory}-old`
  renameSync(away, back)
  rmSync(later, { recursive: true })
  await t.project.refresh()
  expect(entries(t.project)).not.toContain(back)
  await t.project.rpc("reconnect", { directory: back })
  expect(state(t.git, back)).toMatchObject({ files: before.files, index: before.index })
})

test("a reconnect does not mistake a name that goes on with an @ for its own", async () => {
  const [directory, longer] = [await t.project.create("react"), await t.project.create("react@19")]
  await pruned(longer)
  expect(await t.project.rpc("reconnect", { directory: await pruned(directory) })).toMatchObject({
    branch: "work/react",
  })
})

test("a refused reconnect advises a repair only where that takes no other worktree's entry", async () => {
  const advice = async (directory) => (await failure(t.project.rpc("reconnect", { directory }))).message
  const copy = path.join(t.sandbox.folder("copy"), "there")
  cpSync(await pruned(await t.project.create("advised")), copy, { recursive: true })
  const later = await t.project.create("advised")
  expect(await advice(copy)).not.toContain("worktree repair")
  const moved = path.join(t.sandbox.folder("elsewhere"), "there")
  renameSync(later, moved)
  expect(await advice(moved)).toContain("worktree repair")
})

test("one whose branch cannot be made again is reconnected without it", async () => {
  const { directory, branch, head, before } = await used("blocked")
  const moved = await pruned(directory)
  t.project.git("branch", `${branch}/part`)
  expect(await t.project.rpc("reconnect", { directory: moved })).toMatchObject({ branch: null, head })
  expect(state(t.git, moved)).toMatchObject({ files: before.files, index: before.index })
})

test("one without a commit is not reconnected to a branch that has taken its branch's name", async () => {
  const directory = await t.project.create("orphan")
  t.git(directory, "switch", "--quiet", "--orphan", "pages")
  const moved = await pruned(directory)
  t.project.git("branch", "pages")
  expect(await refusal(t.project.rpc("reconnect", { directory: moved }), "unknown")).toContain("Rename that")
  t.project.git("branch", "--move", "pages", "other-pages")
  expect(await t.project.rpc("reconnect", { directory: moved })).toMatchObject({ branch: "pages", head: null })
})

test("one whose commit git has deleted is refused before anything changes", async () => {
  const project = await t.another({ options: { branch: "work/{name}" } })
  const directory = await project.create("collected")
  const head = t.commit(directory, { "own.txt": "own" })
  const moved = await pruned(directory, project)
  for (const { id } of (await project.rpc("snapshots")).snapshots) await project.rpc("discard", { id })
  project.git("branch", "-D", "work/collected")
  project.git("gc", "--quiet", "--prune=now")
  const { message } = await failure(project.rpc("reconnect", { directory: moved }))
  expect([entries(project), message]).toEqual([[], expect.stringContaining(`its commit ${head}`)])
})

test.each(["renamed", "reconnected"])("a worktree that is %s keeps its submodule", async (how) => {
  const project = await t.another({ options: { branch: "work/{name}" } })
  submodule(project)
  const directory = await project.create("outer")
  t.commit(path.join(directory, "lib"), { "own.txt": "own" })
  write(directory, { "lib/lib.txt": "work" })
  const before = state(t.git, path.join(directory, "lib"))
  const moved = how === "renamed" ? `${directory}-renamed` : await pruned(directory, project)
  if (how === "renamed") renameSync(directory, moved)
  await project.refresh()
  const later = await project.create("outer")
  if (how === "reconnected") await project.rpc("reconnect", { directory: moved })
  expect(state(t.git, path.join(moved, "lib"))).toEqual(before)
  expect([moved, later].map((checkout) => t.git(checkout, "status", "--short"))).toEqual([" M lib", ""])
})

test.each(["restore", "reconnect"])("a %s leaves alone the checkout that a submodule is a link to", async (method) => {
  const project = await t.another()
  submodule(project)
  const directory = await project.create("linked")
  rmSync(path.join(directory, "lib"), { recursive: true })
  symlinkSync(path.join(project.directory, "lib"), path.join(directory, "lib"))
  const before = read(project.directory, "lib/.git")
  if (method === "restore") {
    await project.remove(directory, { force: true })
    await project.rpc("restore", { id: (await project.event("removed", directory)).snapshot })
  } else await project.rpc("reconnect", { directory: await pruned(directory, project) })
  expect(read(project.directory, "lib/.git")).toBe(before)
})
