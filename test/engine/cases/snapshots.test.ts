import { describe, expect, test } from "bun:test"
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs"
import path from "node:path"
import { until } from "../../../packages/testkit/index.js"
import { DAY } from "../../support/clock.js"
import { canMount, mount } from "../../support/disks.js"
import { base, cases, type Checkout, keptAt, keptIn, MIB, type Repo } from "./support.js"

const { t, open, repository, repositoryOn } = cases()

/** Lets days pass, and has what is then due done. */
async function pass(main: Repo, days: number) {
  await main.project.settled()
  t.clock.advance(days * DAY)
  await main.project.refresh()
  await main.project.settled()
}

/** Removes a worktree by force, and returns its snapshot as it is listed. */
async function removed(task: Checkout) {
  const { snapshot } = await task.call("remove", { force: true })
  return (await task.repo.snapshots()).find(({ id }) => id === snapshot)
}

/** Gives a worktree the ignored folder `data`, with a file that takes no room. */
function withData(task: Checkout, bytes: number) {
  task.repo.write({ ".git/info/exclude": "data/\n" })
  truncateSync(task.write({ "data/dump": "" }).at("data/dump"), bytes)
  return task
}

test("ignored folders with names as plain as dist and .cache are kept", async () => {
  const main = await repository({}, { ".gitignore": ".cache\ndist\nnode_modules\n" })
  const kept = { ".cache/results.json": "paid for\n", "deploy/dist/notes.md": "notes\n", "dist/by-hand.js": "mine\n" }
  const task = (await main.task()).write({ ...kept, "node_modules/made/index.js": "made\n" })
  const { snapshot } = await task.call("remove")
  expect(snapshot).toBeString()
  const back = await main.restore(snapshot)
  expect(back.files()).toEqual({ ...main.files(), ...kept })
})

test.each(["remove", "reset", "update", "switch", "handoff"])(
  "after %s, a mirror gets nothing that was never committed",
  async (method) => {
    const main = await repository()
    const { origin } = main.remote()
    const task = (await main.task()).stage({ "staged.txt": "a staged secret\n" })
    task.write({ "deploy.txt": "an untracked secret\n", "b.txt": "an edited secret\n" })
    const secrets = task.git("hash-object", "staged.txt", "deploy.txt", "b.txt").split("\n")
    main.commit({ "a.txt": "moved on\n" }).git("branch", "other")
    await task.call(method, { remove: { force: true }, switch: { branch: "other" } }[method])

    const clone = t.sandbox.folder("mirror")
    main.git("push", "--quiet", "--mirror")
    main.git("clone", "--quiet", "--mirror", "--no-local", ".", clone)
    for (const mirror of [origin.directory, clone]) {
      const objects = t.git(mirror, "cat-file", "--batch-all-objects", "--batch-check")
      expect(secrets.filter((secret) => objects.includes(secret))).toEqual([])
    }
  },
)

test.each(["a clone", "a mirror"])("in %s, a snapshot outlives fetch --prune and gc", async (kind) => {
  const [clone, linked] = [t.sandbox.folder("clone"), t.sandbox.folder("linked")]
  t.git(clone, "clone", "--quiet", ...(kind === "a mirror" ? ["--mirror"] : []), t.sandbox.repository(base), ".")
  if (kind === "a mirror") t.git(clone, "worktree", "add", "--quiet", "--detach", linked)
  const main = await open(kind === "a mirror" ? linked : clone)
  const task = (await main.task("task", { branch: null })).commit({ "new.txt": "committed\n" })
  task.stage({ "a.txt": "staged\n" }).write({ "a.txt": "edited again\n", "notes.txt": "untracked\n" })
  const look = (at: Checkout) => [at.head(), at.status(), at.git("show", ":a.txt"), at.files()]
  const before = look(task)
  const { id } = await removed(task)

  await pass(main, 2)
  main.git("fetch", "--quiet", "--prune")
  main.git("reflog", "expire", "--expire=now", "--all")
  main.git("gc", "--quiet", "--prune=now")
  expect(look(await main.restore(id))).toEqual(before)
})

test("a reference-transaction hook that allows only branches does not stop a removal", async () => {
  const main = await repository()
  const task = (await main.task("task", { branch: null })).commit({ "new.txt": "new\n" }).write({ "a.txt": "edited\n" })
  main.hook("reference-transaction", `! grep " refs/" | grep -qv " refs/heads/"`)
  const back = await main.restore((await removed(task)).id)
  expect([back.read("new.txt"), back.read("a.txt")]).toEqual(["new\n", "edited\n"])
})

test.each([
  ["refuses", "exit 1"],
  ["kills git", "kill -9 $PPID"],
])(
  "if a hook %s as a landed branch is deleted, the answer names the branch, no lock stays, and undo works",
  async (_, how) => {
    const main = await repository()
    const task = (await main.task("task", { branch: "task" })).commit({ "new.txt": "new\n" })
    const before = task.head()
    main.hook("reference-transaction", `if [ "$1" = prepared ] && grep -q " 00* refs/heads/task$"; then ${how}; fi`)
    const { notes, operation } = await task.call("land", { message: "Land" })
    expect(notes).toEqual([expect.stringContaining("The branch task could not be deleted")])
    expect([".git/packed-refs.lock", ".git/refs/heads/task.lock"].filter(main.has)).toEqual([])
    await main.rpc("undo", { id: operation })
    expect(task.head()).toBe(before)
  },
)

test("a snapshot names the folder that has its plain files", async () => {
  const main = await repository()
  const work = { "a.txt": "edited\n", "notes/plan.md": "untracked\n", ".env": "ignored\n" }
  const { files } = await removed((await main.task()).write(work))
  for (const [name, text] of Object.entries(work)) expect(readFileSync(path.join(files, name), "utf8")).toBe(text)
})

test.each(["restore", "undo"])("%s names the files that were moved out of the snapshot", async (method) => {
  const main = await repository()
  const task = (await main.task()).write({ ".env": "mine\n", "a.txt": "edited\n", "new/n.txt": "n\n", "z.txt": "z\n" })
  const { id, files } = await removed(task)
  for (const name of [".env", "a.txt", "new"]) rmSync(`${files}/${name}`, { recursive: true })
  const { notes } = await main.rpc(method, { id })
  expect(String(notes)).toContain(`no longer has .env, a.txt, new/n.txt`)
  expect(task.read("z.txt")).toBe("z\n")
})

test("a restore names a file that was moved out from below a thousand others", async () => {
  const main = await repository()
  const many = Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`data/${at}.txt`, "data\n"]))
  const { id, files } = await removed((await main.task()).write({ ...many, "data/deep/mine.txt": "mine\n" }))
  rmSync(`${files}/data/deep/mine.txt`)
  expect(String((await main.rpc("restore", { id })).notes)).toContain("no longer has data/deep/mine.txt,")
})

describe("expiry", () => {
  test("the only copy of a commit, a change or an untracked file stays, and the rest goes after 30 days", async () => {
    const main = await repository()
    const only = [
      await removed((await main.task("commit", { branch: null })).commit({ "new.txt": "new\n" })),
      await removed((await main.task("change")).write({ "a.txt": "edited\n" })),
      await removed((await main.task("staged")).stage({ "a.txt": "staged\n" }).write({ "a.txt": base["a.txt"] })),
      await removed((await main.task("untracked")).write({ "notes.txt": "notes\n" })),
    ]
    const ignored = await removed((await main.task("ignored")).write({ ".env": "ignored\n" }))
    expect(only.map(({ expires }) => expires)).toEqual([null, null, null, null])
    expect(ignored.expires).toBe(ignored.created + 30 * DAY)

    await pass(main, 29)
    expect(await main.snapshots()).toHaveLength(5)
    await pass(main, 2)
    await until(async () => (await main.snapshots()).length === 4)
    await pass(main, 400)
    expect((await main.snapshots()).map(({ id }) => id).toSorted()).toEqual(only.map(({ id }) => id).toSorted())
    expect((await main.restore(only[0].id)).read("new.txt")).toBe("new\n")
  })

  test("the uncommitted versions from before an open conflict stay, as git may have discarded them since", async () => {
    const main = await repository()
    const task = (await main.task()).stage({ "b.txt": "staged\n" }).write({ "a.txt": "mine\n", "b.txt": "later\n" })
    main.commit({ "a.txt": "theirs\n" })
    const { notes } = await task.call("update", { resolve: true })
    task.git("reset", "--hard")
    const folder = path.dirname(keptAt(notes, "uncommitted"))
    await pass(main, 400)
    await until(() => String(readdirSync(folder).toSorted()) === "journal,staged,uncommitted")
    expect([keptIn(notes, "uncommitted", "a.txt"), keptIn(notes, "staged", "b.txt")]).toEqual(["mine\n", "staged\n"])
  })

  test.if(canMount)("those of a worktree on another disk are where the answer says", async () => {
    using disk = mount(t.sandbox, ["-t", "tmpfs", "none"])
    const main = await open(t.sandbox.repository(base), {}, disk.at)
    const task = (await main.task()).write({ "a.txt": "mine\n" })
    main.commit({ "a.txt": "theirs\n" })
    const answer = await task.call("update", { resolve: true })
    await main.project.settled()
    expect(keptIn(answer.notes, "uncommitted", "a.txt")).toBe("mine\n")
    task.git("reset", "--hard")
    await main.undo(answer)
    expect(task.read("a.txt")).toBe("mine\n")
    await main.project.settled()
  })

  test("with snapshotDays, the only copy goes too", async () => {
    const main = await repository({ snapshotDays: 3 })
    const { created, expires } = await removed((await main.task()).write({ "notes.txt": "notes\n" }))
    expect(expires).toBe(created + 3 * DAY)
    await pass(main, 4)
    await until(async () => (await main.snapshots()).length === 0)
  })

  test("an ignored folder of over 100 MiB goes after 30 days from a snapshot that stays", async () => {
    const main = await repository()
    const task = withData(await main.task(), 101 * MIB).write({ "notes.txt": "notes\n", ".env": "small\n" })
    const { id, files, expires } = await removed(task)
    expect(expires).toBeNull()
    await pass(main, 29)
    expect(existsSync(path.join(files, "data/dump"))).toBe(true)
    await pass(main, 2)
    await until(() => !existsSync(path.join(files, "data")))
    const back = await main.restore(id)
    expect([back.read("notes.txt"), back.read(".env"), back.has("data")]).toEqual(["notes\n", "small\n", false])
    expect(String((await main.rpc("restore", { id })).notes)).not.toContain("no longer has")
  })

  test.skipIf(!canMount).each([
    ["goes", 4],
    ["stays", 64],
  ])("one of over 1 GiB %s after a day with %d GiB free", async (fate, gibibytes) => {
    using disk = mount(t.sandbox, ["-t", "tmpfs", "-o", `size=${gibibytes}g`, "none"])
    const main = await repositoryOn(disk.at)
    const { files } = await removed(withData(await main.task(), 1025 * MIB).write({ "notes.txt": "notes\n" }))
    await pass(main, 2)
    await until(() => existsSync(path.join(files, "data/dump")) === (fate === "stays"))
    expect(existsSync(path.join(files, "notes.txt"))).toBe(true)
  })
})

test("a restore says so if the worktree cannot have its branch back", async () => {
  const main = await repository()
  const task = (await main.task()).commit({ "f.txt": "f\n" }).write({ "g.txt": "g\n" })
  const { snapshot } = await task.call("remove", { force: true })
  main.git("branch", "--force", "work/task", "main")
  expect((await main.rpc("restore", { id: snapshot })).notes).toEqual([expect.stringContaining("on no branch")])
})
