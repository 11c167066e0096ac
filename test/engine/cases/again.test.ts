import { describe, expect, test } from "bun:test"
import { cases, type Checkout, type Repo } from "./support.js"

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
