import { describe, expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { cases, lines, refusal } from "./support.js"

// A conflict that `update` has opened, and the ways in which people back out of one.

const { repository } = cases()

const keptIn = (text, folder, name) =>
  readFileSync(`${String(text).match(new RegExp(`are in (\\S+/${folder})\\.`))[1]}/${name}`, "utf8")

describe("where only uncommitted changes conflict", () => {
  const mine = { "a.txt": lines([5, "mine"]), "near.txt": lines([9, "mine"]), "b.txt": "mine\n", "new/n.txt": "new\n" }

  async function opened() {
    const main = await repository({}, { "near.txt": lines(), "gone.txt": "gone\n", "part.txt": "part\n" })
    const task = (await main.task()).stage({ "part.txt": "staged\n", "added.txt": "added\n" })
    task.write({ ...mine, "part.txt": "later\n", "gone.txt": null })
    main.commit({ "a.txt": lines([5, "theirs"]), "near.txt": lines([1, "theirs"]), "theirs.txt": "theirs\n" })
    const before = main.state()
    return { main, task, before, answer: await task.call("update", { resolve: true }) }
  }

  test("the others are staged or not as they were, and undo takes it all back", async () => {
    const { main, task, before, answer } = await opened()
    expect(task.status().split("\n")).toEqual([
      "UU a.txt",
      "A  added.txt",
      " M b.txt",
      " D gone.txt",
      " M near.txt",
      "MM part.txt",
      "?? new/n.txt",
    ])
    expect(task.git("show", ":part.txt")).toBe("staged")
    await main.undo(answer)
    expect(main.since(before)).toEqual([])
  })

  test("all of it lands once the conflict is settled", async () => {
    const { main, task } = await opened()
    const files = task.stage({ "a.txt": "both\n" }).files()
    await task.call("land")
    expect(main.files()).toEqual(files)
    expect(main.read("near.txt")).toBe(lines([1, "theirs"], [9, "mine"]))
  })

  test("`git reset --merge` leaves what was not staged", async () => {
    const { task } = await opened()
    task.git("restore", "--staged", "part.txt")
    task.git("reset", "--merge")
    expect([task.read("b.txt"), task.read("new/n.txt")]).toEqual(["mine\n", "new\n"])
    expect(task.read("near.txt")).toContain("mine")
  })

  test.each(["reset --hard", "checkout HEAD -- a.txt", "reset --hard; clean -fdq"])(
    "undo gives back all of it after git %s",
    async (commands) => {
      const { main, task, before, answer } = await opened()
      task.stage({ "a.txt": "a first try\n" })
      for (const command of commands.split("; ")) task.git(...command.split(" "))
      await main.undo(answer)
      expect(main.since(before)).toEqual([])
    },
  )

  test("after `git reset --hard`, the answer and a refused undo both lead to every version", async () => {
    const { main, task, answer } = await opened()
    task.git("reset", "--hard")
    task.write({ "a.txt": "later\n" })
    for (const text of [answer.notes, (await refusal(main.undo(answer))).message]) {
      for (const [name, content] of Object.entries({ ...mine, "added.txt": "added\n", "part.txt": "later\n" }))
        expect(keptIn(text, "uncommitted", name)).toBe(content)
      expect(keptIn(text, "staged", "part.txt")).toBe("staged\n")
    }
  })
})

test("where commits conflict, a version that was only staged outlasts `git merge --abort`", async () => {
  const main = await repository()
  const task = (await main.task()).commit({ "a.txt": "mine\n" }).stage({ "b.txt": "staged\n" })
  main.commit({ "a.txt": "theirs\n" })
  const { notes } = await task.write({ "b.txt": "later\n" }).call("update", { resolve: true })
  task.git("merge", "--abort")
  expect([task.read("b.txt"), keptIn(notes, "staged", "b.txt")]).toEqual(["later\n", "staged\n"])
})

describe("where commits conflict", () => {
  async function diverged(input = {}) {
    const main = await repository()
    const task = (await main.task("task", input)).commit({ "a.txt": "mine\n" })
    main.commit({ "a.txt": "theirs\n" })
    return { main, task }
  }

  test.each(["on a branch", "detached"])("undo is refused once the merge is committed, %s", async (where) => {
    const { main, task } = await diverged()
    if (where === "detached") task.git("switch", "--quiet", "--detach")
    main.commit({ "theirs.txt": "theirs\n" })
    const answer = await task.call("update", { resolve: true })
    task.commit({ "a.txt": "mine\n" })
    expect((await main.unchanged(() => refusal(main.undo(answer)))).reason).toBe("conflict")
    await task.write({ "f.txt": "f\n" }).call("land")
    expect(main.read("theirs.txt")).toBe("theirs\n")
  })

  test("undo after `git merge --abort` takes back the commit of the uncommitted changes", async () => {
    const { main, task } = await diverged()
    const before = task.write({ "a.txt": "more\n", "f.txt": "f\n" }).repo.state()
    const answer = await task.call("update", { resolve: true })
    task.git("merge", "--abort")
    await main.undo(answer)
    expect(main.since(before)).toEqual([])
  })

  test("uncommitted changes that settle it leave no merge under way", async () => {
    const { main, task } = await diverged()
    const answer = await task.write({ "a.txt": "theirs\n", "f.txt": "f\n" }).call("update", { resolve: true })
    expect([answer.conflicts, task.status(), task.head("HEAD^2")]).toEqual([undefined, "", main.head()])
  })

  test("a land by merge says what to do once the base has been amended", async () => {
    const main = (await repository()).commit({ "e.txt": "e\n" })
    const task = (await main.task()).commit({ "a.txt": "mine\n" })
    main.commit({ "a.txt": "theirs\n" }, "Amended", "--amend")
    await task.call("update", { resolve: true })
    task.commit({ "a.txt": "both\n" })
    expect((await task.refused("land", { mode: "merge" })).message).toEndWith("Use the mode squash.")
  })
})

test("a conflict in a version that is only staged is refused", async () => {
  const main = await repository()
  const task = (await main.task()).stage({ "b.txt": "staged\n" }).write({ "b.txt": main.read("b.txt") })
  main.commit({ "b.txt": "theirs\n" })
  expect(await task.refused("update", { resolve: true })).toMatchObject({ reason: "conflict", files: ["b.txt"] })
})

test("the answer names a file in conflict that has no markers", async () => {
  const main = await repository({}, { "b.bin": "\0" })
  const task = (await main.task()).write({ "a.txt": "mine\n", "b.bin": "\0mine" })
  main.commit({ "a.txt": "theirs\n", "b.bin": "\0theirs" })
  const { notes } = await task.call("update", { resolve: true })
  expect(notes[0]).toContain("no markers in b.bin,")
  expect(keptIn(notes, "uncommitted", "b.bin")).toBe("\0mine")
})
