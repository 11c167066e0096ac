import { describe, expect, spyOn, test } from "bun:test"
import { chmodSync, rmSync, symlinkSync, utimesSync } from "node:fs"
import { DAY } from "../../support/clock.js"
import { Inside } from "../../support/inside.js"
import { cases, lines, refusal } from "./support.js"

const { t, repository, barrier } = cases()

test("the latest operation is the one that ended last, however long ago it began", async () => {
  const gate = barrier()
  const main = await repository({ check: gate.command })
  const [slow, quick] = [await main.task("slow"), await main.task("quick")]
  t.clock.advance(-60_000)
  const landing = slow.write({ "f.txt": "f\n" }).call("land")
  await gate.reached()
  t.clock.advance(60_000)
  const renamed = await quick.call("rename", { branch: "renamed" })
  gate.open()
  const { operation } = await landing
  expect((await main.rpc("undo")).id).toBe(operation)
  t.clock.advance(3 * DAY)
  expect((await main.undo(renamed)).kind).toBe("rename")
})

test("an undo reads nothing of old operations, so that a long history costs it no memory", async () => {
  const main = await repository()
  const task = await main.task()
  t.clock.advance(-DAY)
  const old = await task.call("rename", { branch: "old" })
  t.clock.advance(DAY)
  const yesterday = new Date(t.clock.now() - DAY)
  utimesSync(Inside.journalFile(main, old.operation), yesterday, yesterday)
  const { operation } = await task.call("rename", { branch: "new" })
  using reads = spyOn(await import("node:fs"), "readFileSync")
  await main.rpc("undo")
  const files = reads.mock.calls.map(([file]) => file)
  expect(files).toContain(Inside.journalFile(main, operation))
  expect(files).not.toContain(Inside.journalFile(main, old.operation))
})

test("what an operation staged is not taken back once it has been committed", async () => {
  const main = await repository()
  const task = await main.task()
  const answer = await main.stage({ "f.txt": "f\n" }).rpc("carry", { directory: task.directory })
  task.git("commit", "--quiet", "--message", "Add f")
  expect(await main.unchanged(() => refusal(main.undo(answer)))).toMatchObject({ reason: "conflict", files: ["f.txt"] })
})

describe.each([
  ["land", {}],
  ["remove", { force: true }],
])("an undo of a %s is not undone once its worktree has", (method, input) => {
  test.each(["write", "stage", "commit"])("had a %s", async (how) => {
    const main = await repository()
    const task = (await main.task()).write({ "f.txt": "f\n" })
    const undone = await main.undo(await task.call(method, input))
    task[how]({ "later.txt": "later\n" })
    expect((await main.unchanged(() => refusal(main.undo(undone)))).reason).toBe("conflict")
  })
})

test("a land that was reset away by hand can be undone as the refusal says", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "f.txt": "f\n" })
  const answer = await task.call("land")
  main.git("reset", "--quiet", "--hard", "ORIG_HEAD")
  main.git(...(await refusal(main.undo(answer))).message.match(/`git (.*)`/)[1].split(" "))
  await main.undo(answer)
  expect([task.read("f.txt"), main.has("f.txt")]).toEqual(["f\n", false])
})

/** Each operation's input, and a file that it changes: in the primary checkout or in the worktree. */
const operations = {
  land: { input: {}, changes: ["main", "f.txt"] },
  update: { input: {}, changes: ["task", "a.txt"] },
  handoff: { input: {}, changes: ["main", "f.txt"] },
  switch: { input: { branch: "other" }, changes: ["task", "a.txt"] },
  reset: { input: {}, changes: ["task", "b.txt"] },
  remove: { input: { force: true }, changes: ["task", "b.txt"] },
}

/** Work of every kind in a worktree and beside it, some with line endings that git cannot give back. */
async function untidy(options = {}) {
  const main = await repository(options, { ".gitattributes": "*.md text\n", "notes.md": "one\n", "run.sh": "" })
  const task = (await main.task()).commit({ "f.txt": "f\n" }).stage({ "b.txt": "staged\n" })
  task.write({ "b.txt": "not staged\n", "notes.md": "one\r\ntwo\n", "new/file.txt": "new\n", ".env": "ignored\n" })
  chmodSync(task.at("run.sh"), 0o755)
  symlinkSync("f.txt", task.at("link"))
  main.commit({ "a.txt": lines([1, "moved on"]) }).git("branch", "other")
  main.stage({ "mine.txt": "staged\n" }).write({ "mine.txt": "not staged\n" })
  return { main, task }
}

describe.each(Object.keys(operations))("%s", (kind) => {
  const { input, changes } = operations[kind]

  test("is listed, is undone exactly, and comes back when the undo is undone", async () => {
    const { main, task } = await untidy()
    const [before, began] = [main.state(), t.clock.now()]
    const { operation } = await task.call(kind, input)
    const after = main.state()
    const [latest, ...older] = await main.history()
    expect(latest).toMatchObject({ id: operation, kind, name: "task", directory: task.directory, undoable: true })
    expect(latest.at).toBeWithin(began, t.clock.now() + 1)
    expect(older).toMatchObject([{ kind: "create", name: "task", undoable: false }])

    await main.undo({ operation })
    expect(main.since(before)).toEqual([])
    expect(await task.row()).toMatchObject({ name: "task", branch: "work/task", baseBranch: "main", managed: true })
    const [undo, undone] = await main.history()
    expect([undo, undone]).toMatchObject([
      { kind: "undo", undoable: true },
      { id: operation, undoable: false },
    ])
    await main.undo({ operation: undo.id })
    expect(main.since(after)).toEqual([])
  })

  test("is not undone over a file that has changed since", async () => {
    const checkouts = await untidy()
    const { main, task } = checkouts
    const done = await task.call(kind, input)
    checkouts[changes[0]].write({ [changes[1]]: "written since\n" })
    expect((await main.unchanged(() => refusal(main.undo(done)))).reason).toBe("conflict")
  })
})

test("an undo leaves alone the files that the operation did not change", async () => {
  const { main, task } = await untidy()
  const head = task.head()
  const done = await task.call("update")
  task.write({ "new/file.txt": "edited since\n", "later.txt": "later\n" })
  await main.undo(done)
  expect([task.head(), task.read("a.txt")]).toEqual([head, lines()])
  expect([task.read("new/file.txt"), task.read("later.txt")]).toEqual(["edited since\n", "later\n"])
})

test("a land is not undone once its branch has moved on", async () => {
  const { main, task } = await untidy()
  const done = await task.call("land")
  main.commit({ "later.txt": "later\n" })
  const { reason, message } = await main.unchanged(() => refusal(main.undo(done)))
  expect([reason, message]).toEqual(["conflict", expect.stringContaining(`git log ${done.commit.slice(0, 12)}`)])
})

test("a land is not undone once its commit is on a remote", async () => {
  const { main, task } = await untidy()
  main.remote()
  const done = await task.call("land")
  main.git("push", "--quiet")
  main.git("remote", "set-head", "origin", "main")
  const { reason, message } = await main.unchanged(() => refusal(main.undo(done)))
  expect([reason, message]).toEqual(["conflict", expect.stringContaining("is on origin/main")])
})

test("work whose land was undone lands again", async () => {
  const { main, task } = await untidy()
  const done = await task.call("land")
  const tree = main.head("HEAD^{tree}")
  await main.undo(done)
  await task.call("land")
  expect(main.head("HEAD^{tree}")).toBe(tree)
})

test("the latest that can be undone is the default, and an earlier one can be named", async () => {
  const { main, task } = await untidy()
  const head = task.head()
  const updated = await task.call("update")
  const second = (await main.task("second")).write({ "second.txt": "second\n" })
  await second.call("handoff")
  await main.task("third")
  expect((await main.history()).map(({ kind }) => kind)).toEqual(["create", "handoff", "create", "update", "create"])
  await main.rpc("undo")
  expect([main.has("second.txt"), task.head() === head]).toEqual([false, false])
  await main.undo(updated)
  expect(task.head()).toBe(head)
})

test("a create, an unknown id, an empty history and a second undo are refused", async () => {
  const { main, task } = await untidy()
  const refused = async (id?: string) => (await main.unchanged(() => refusal(main.rpc("undo", { id })))).reason
  expect(await refused("no-such-operation")).toBe("unknown")
  for (const id of [undefined, (await main.history())[0].id, "../.."])
    expect(await refused(id)).toBeOneOf(["unknown", "invalid"])
  const done = await task.call("update")
  await main.undo(done)
  expect(await refused(done.operation)).toBeOneOf(["invalid", "conflict"])
})

test("a refused operation leaves nothing to undo", async () => {
  const { main, task } = await untidy()
  await task.refused("remove")
  expect((await main.history()).filter(({ undoable }) => undoable)).toEqual([])
})

test("a worktree that comes back has its disposable folders made again by prepare", async () => {
  const main = await repository({ prepare: "mkdir -p node_modules && echo made > node_modules/a.js" })
  const task = await main.task()
  await task.ready()
  await main.undo(await task.call("remove"))
  await task.ready()
  expect([task.read("node_modules/a.js"), task.status()]).toEqual(["made\n", ""])
})

test.each(["land", "reset", "remove"])("%s can be undone after a restart, a gc and 29 days", async (kind) => {
  const { main, task } = await untidy()
  const before = main.state()
  const done = await task.call(kind, operations[kind].input)
  await main.project.settled()
  t.clock.advance(29 * DAY)
  await t.configure(main.project, { branch: "work/{name}" })
  await main.project.refresh()
  main.git("reflog", "expire", "--expire=now", "--all")
  main.git("gc", "--quiet", "--prune=now")
  await main.undo(done)
  expect(main.since(before)).toEqual([])
  expect(task.git("show", ":b.txt")).toBe("staged")
})

test("an undo is refused if an old file is no longer in the operation's folder", async () => {
  const main = await repository()
  const task = await main.task()
  main.commit({ "a.txt": "moved on\n" })
  const answer = await task.call("update")
  const folder = main.at(`.git/opencode-worktree/operations/${answer.operation}`)
  for (const name of new Bun.Glob("*/a.txt").scanSync(folder)) rmSync(`${folder}/${name}`)
  expect(await main.unchanged(() => refusal(main.undo(answer)))).toMatchObject({ reason: "conflict", files: ["a.txt"] })
})

test("nothing can be undone after 30 days", async () => {
  const { main, task } = await untidy()
  const done = await task.call("update")
  await main.project.settled()
  t.clock.advance(31 * DAY)
  await main.project.refresh()
  await main.project.settled()
  expect((await main.history()).filter(({ undoable }) => undoable)).toEqual([])
  expect((await main.unchanged(() => refusal(main.undo(done)))).reason).toBeOneOf(["unknown", "invalid"])
})

test("a removal that is cancelled leaves the worktree whole", async () => {
  const { main, task } = await untidy()
  const before = main.state()
  const { reached, release } = t.probe.hold("remove.before")
  const removing = task.call("remove", { force: true })
  removing.catch(() => {})
  try {
    await reached
    expect(await task.call("cancel")).toEqual({})
  } finally {
    release()
    await removing.catch(() => {})
  }
  expect((await refusal(removing)).reason).toBe("cancelled")
  expect(main.since(before)).toEqual([])
})

test("what was only staged comes back with the undo of a land, after a gc too", async () => {
  const main = await repository()
  const task = (await main.task()).stage({ "v.txt": "staged" }).write({ "v.txt": "edited" })
  const done = await task.call("land")
  main.git("gc", "--quiet", "--prune=now")
  await main.undo(done)
  expect([task.git("show", ":v.txt"), task.read("v.txt")]).toEqual(["staged", "edited"])
})

test("after the undo of a land, no ref leads to what it had committed", async () => {
  const main = await repository()
  const done = await (await main.task()).write({ "private.txt": "mine", ".env": "ignored" }).call("land")
  await main.undo(done)
  expect(main.git("for-each-ref", "--contains", done.commit)).toBe("")
})

test("an undo does not reach a later worktree of the same name", async () => {
  const main = await repository()
  const first = (await main.task()).write({ "old.txt": "old" })
  const done = await first.call("reset")
  await first.call("remove")
  expect((await main.task()).directory).toBe(first.directory)
  expect((await main.unchanged(() => refusal(main.undo(done)))).reason).toBe("conflict")
})

test("a handoff that has been committed is not undone", async () => {
  const main = await repository()
  const done = await (await main.task()).write({ "new.txt": "new" }).call("handoff")
  main.commit({ "new.txt": "new" })
  expect(await main.unchanged(() => refusal(main.undo(done)))).toMatchObject({ reason: "conflict", files: ["new.txt"] })
})

test("a worktree that was made by hand is still not ours when it has come back", async () => {
  const main = await repository()
  const directory = `${main.parent}/by-hand`
  main.git("worktree", "add", "--quiet", "-b", "by-hand", directory)
  await main.undo(await main.rpc("reset", { directory }))
  await main.undo(await main.rpc("remove", { directory }))
  expect([(await main.rpc("list")).worktrees[0].managed, (await main.rpc("status")).problems]).toEqual([false, []])
})

test("an undo of an undo says which way it went", async () => {
  const main = await repository()
  const first = await main.undo(await (await main.task()).write({ "f.txt": "f\n" }).call("handoff"))
  const second = await main.undo(first)
  expect([first.notes, second.notes, (await main.undo(second)).notes]).toEqual([
    undefined,
    ["The handoff stands again."],
    ["The handoff is undone again."],
  ])
})

describe.each(["land", "update"])("a %s that found a file as it would have written it", (method) => {
  async function undone() {
    const main = await repository()
    const task = await main.task()
    const [from, to] = method === "land" ? [task, main] : [main, task]
    from.commit({ "a.txt": "new\n" })
    to.write({ "a.txt": "new\n" })
    return { main, to, answer: await main.undo(await task.call(method)) }
  }

  test("stands again after two undos", async () => {
    const { main, to, answer } = await undone()
    await main.undo(answer)
    expect([to.read("a.txt"), to.git("status", "--short")]).toEqual(["new\n", ""])
  })

  test("does not once that change has been dropped, which would leave a revert of it", async () => {
    const { main, to, answer } = await undone()
    to.git("checkout", "--quiet", "--", "a.txt")
    expect(await main.unchanged(() => refusal(main.undo(answer)))).toMatchObject({
      reason: "conflict",
      files: ["a.txt"],
    })
  })
})

test("uncommitted work comes back after git has discarded a conflict that an undo had opened again", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "a.txt": "mine\n", "b.txt": "edited\n" }).stage({ "new.txt": "new\n" })
  main.commit({ "a.txt": "theirs\n" })
  const before = main.state()
  const again = await main.undo(await main.undo(await task.call("update", { resolve: true })))
  task.git("reset", "--quiet", "--hard")
  await main.undo(again)
  expect(main.since(before)).toEqual([])
})
