import { describe, expect, test } from "bun:test"
import { cases, type Checkout, lines, type Repo } from "./support.js"

// What has been taken back is work again, and the next land has all of it.

const { repository } = cases()

const beginnings: Record<string, (main: Repo) => Promise<Checkout>> = {
  "one commit": async (main) => (await main.task()).commit({ "f.txt": "f\n" }),
  "an uncommitted file": async (main) => (await main.task()).write({ "f.txt": "f\n" }),
  async "a commit that an update has replayed"(main) {
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    main.commit({ "a.txt": "moved on\n" })
    await task.call("update")
    return task
  },
  async "a commit that its branch had before"(main) {
    main.git("switch", "--quiet", "--create", "work/task")
    main.commit({ "f.txt": "f\n" }).git("switch", "--quiet", "main")
    return main.task()
  },
}

async function landsWhole(task: Checkout) {
  await task.write({ "g.txt": "g\n" }).call("land", { into: "main", message: "Again" })
  expect(task.repo.added()).toEqual(["f.txt", "g.txt"])
}

describe.each(Object.keys(beginnings))("with %s", (beginning) => {
  test.each([
    ["land", { into: "main", mode: "rebase", remove: false }],
    ["land", { into: "main", mode: "rebase" }],
    ["land", { into: "main", mode: "squash" }],
    ["land", { into: "main", mode: "merge" }],
    ["reset", {}],
    ["remove", { force: true }],
  ])("all lands after an undo of %s %j", async (method, input) => {
    const main = await repository()
    const task = await beginnings[beginning](main)
    await main.undo(await task.call(method, input))
    await landsWhole(task)
  })

  test("all lands after a land was undone, done again and undone", async () => {
    const main = await repository()
    const task = await beginnings[beginning](main)
    const landed = await task.call("land", { into: "main", mode: "rebase" })
    await main.undo(await main.undo(await main.undo(landed)))
    await landsWhole(task)
  })
})

test("a commit lands after the person has merged it with git and taken that back", async () => {
  const main = await repository()
  const task = await beginnings["one commit"](main)
  main.git("merge", "--quiet", "--ff-only", "work/task")
  main.git("reset", "--quiet", "--hard", "HEAD^")
  await landsWhole(task)
})

test("a commit that a worktree took from its base is not its work once that land is undone", async () => {
  const main = await repository()
  const [other, task] = [await main.task("other"), await main.task()]
  const landed = await other.commit({ "theirs.txt": "theirs\n" }).call("land", { mode: "rebase" })
  task.git("merge", "--quiet", "--ff-only", "main")
  await main.undo(landed)
  await landsWhole(task.write({ "f.txt": "f\n" }))
})

describe("once work has been squashed onto the base by hand, a commit that takes a part of it back", () => {
  test.each([
    ["deletes a file", { "debug.txt": "on\n" }, { "debug.txt": null }],
    ["reverts a line", { "a.txt": lines([3, "debug"]) }, { "a.txt": lines() }],
  ])("and so %s is not merged, and lands", async (_, added, removed) => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" }).commit(added)
    main.git("merge", "--quiet", "--squash", "work/task")
    main.commit({ "other.txt": "other\n" })
    task.commit(removed)
    expect((await main.rpc("cleanup", { merged: true })).removed).toEqual([])
    await task.call("land")
    expect([main.added(), main.read("a.txt")]).toEqual([["f.txt", "other.txt"], lines()])
  })
})

test("a branch stays when its worktree is removed, if only the one stacked on it has its commits", async () => {
  const main = await repository()
  const parent = (await main.task("parent")).commit({ "f.txt": "f\n" })
  const child = (await main.task("child", { base: "work/parent" })).commit({ "g.txt": "g\n" })
  expect(await parent.call("remove")).toMatchObject({ keptBranch: "work/parent" })
  await child.call("land")
  expect(main.added("work/parent")).toEqual(["f.txt", "g.txt"])
})

test("commits on a worktree's own branch land after the reflog has forgotten them", async () => {
  const main = await repository()
  const task = await beginnings["one commit"](main)
  task.git("switch", "--quiet", "--detach", "main")
  task.git("reflog", "expire", "--expire=now", "--all")
  task.git("switch", "--quiet", "work/task")
  await landsWhole(task)
})

describe("earlier work that is left out is named", () => {
  async function landed(into: string) {
    const main = await repository()
    main.git("branch", "dev")
    const task = await beginnings["one commit"](main)
    const { commit } = await task.call("land", { into, remove: false })
    return { main, task, short: commit.slice(0, 12) }
  }

  test("by a land, after the base was reset by hand", async () => {
    const { main, task, short } = await landed("main")
    main.git("reset", "--quiet", "--hard", "HEAD^")
    task.write({ "g.txt": "g\n" })
    for (const dryRun of [true, false]) expect((await task.call("land", { dryRun })).notes?.join()).toContain(short)
  })

  test("by a refusal and an update, after it has landed on another branch", async () => {
    const { task, short } = await landed("dev")
    expect((await task.refused("land")).message).toContain(short)
    expect((await task.call("update")).notes?.join()).toContain(short)
  })

  test("but not if the base has its changes", async () => {
    const { main, task } = await landed("main")
    main.git("commit", "--quiet", "--amend", "--message", "Reworded")
    expect(await task.write({ "g.txt": "g\n" }).call("land")).not.toHaveProperty("notes")
  })
})
