import { describe, expect, test } from "bun:test"
import { renameSync, rmSync, writeFileSync } from "node:fs"
import { cases, keptAt, keptIn, lines, refusal } from "./support.js"

// A conflict that `update` has opened, and the ways in which people back out of one.

const { repository } = cases()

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

  test("an edit stays unstaged in a file that is staged too, and that the base has changed", async () => {
    const main = await repository({}, { "near.txt": lines() })
    const task = (await main.task()).stage({ "near.txt": lines([5, "staged"]) })
    task.write({ "a.txt": "mine\n", "near.txt": lines([5, "staged"], [9, "loose"]) })
    main.commit({ "a.txt": "theirs\n", "near.txt": lines([1, "theirs"]) })
    await task.call("update", { resolve: true })
    expect(task.git("show", ":near.txt")).toBe(lines([1, "theirs"], [5, "staged"]).trim())
    expect(task.read("near.txt")).toBe(lines([1, "theirs"], [5, "staged"], [9, "loose"]))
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

  test.each([
    ["deleted", (folder) => rmSync(folder, { recursive: true })],
    ["moved back by hand", (folder, task) => renameSync(`${folder}/b.txt`, task.at("b.txt"))],
    ["edited", (folder) => writeFileSync(`${folder}/b.txt`, "scribbled\n")],
  ])("undo is refused once a copy has been %s", async (_, change) => {
    const { main, task, answer } = await opened()
    change(keptAt(answer.notes, "uncommitted"), task)
    const { reason, files } = await main.unchanged(() => refusal(main.undo(answer)))
    expect([reason, files]).toEqual(["conflict", expect.arrayContaining(["b.txt"])])
  })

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

  describe("and there are uncommitted changes", () => {
    const mine = { "a.txt": "more\n", "near.txt": lines([9, "mine"]), "b.txt": "mine\n", "try.js": "scratch\n" }

    async function opened() {
      const main = await repository({}, { "near.txt": lines() })
      const task = (await main.task()).commit({ "a.txt": "mine\n" }).write(mine)
      main.commit({ "a.txt": "theirs\n", "near.txt": lines([1, "theirs"]) })
      const [before, head] = [main.state(), task.head()]
      return { main, task, before, head, answer: await task.call("update", { resolve: true }) }
    }

    test("nothing is committed or staged", async () => {
      const { task, head } = await opened()
      expect(task.head()).toBe(head)
      expect(task.status().split("\n")).toEqual(["UU a.txt", " M b.txt", "MM near.txt", "?? try.js"])
      expect(task.git("show", ":2:a.txt")).toBe("more")
      expect(task.git("show", ":near.txt")).toBe(lines([1, "theirs"]).trim())
    })

    test("all of them land once the merge is committed", async () => {
      const { main, task } = await opened()
      const files = task.commit({ "a.txt": "both\n" }).files()
      await task.call("land")
      expect(main.files()).toEqual(files)
      expect(main.read("near.txt")).toBe(lines([1, "theirs"], [9, "mine"]))
    })

    test.each([
      ["publish", {}],
      ["land", { mode: "merge" }],
    ])("those that are taken back afterwards are in no commit of a %s", async (method, input) => {
      const { main, task } = await opened()
      main.remote()
      task.commit({ "a.txt": "both\n" }).write({ "try.js": null }).git("restore", "b.txt")
      await task.call(method, input)
      expect(main.git("log", "--all", "--full-history", "--format=%s", "HEAD", "--", "try.js")).toBe("")
      expect(main.git("log", "--all", "--full-history", "--format=%s", "-Smine", "--", "b.txt")).toBe("")
    })

    test.each(["status", "restore near.txt; merge --abort", "reset --hard", "reset --hard; clean -fdq"])(
      "the answer leads to every version, and undo gives them back, after git %s",
      async (commands) => {
        const { main, task, before, answer } = await opened()
        for (const command of commands.split("; ")) task.git(...command.split(" "))
        for (const [name, content] of Object.entries(mine))
          expect(keptIn(answer.notes, "uncommitted", name)).toBe(content)
        await main.undo(answer)
        expect(main.since(before)).toEqual([])
      },
    )

    test("`git merge --abort` leaves those that the merge did not touch", async () => {
      const { task } = await diverged()
      const before = [task.write({ "b.txt": "mine\n", "f.txt": "f\n" }).head(), task.status(), task.files()]
      await task.call("update", { resolve: true })
      task.git("merge", "--abort")
      expect([task.head(), task.status(), task.files()]).toEqual(before)
    })

    test("an edit stays unstaged in a file that the base has renamed", async () => {
      const main = await repository({}, { "old.txt": lines([2, "old"]) })
      const task = (await main.task()).commit({ "a.txt": "mine\n" })
      main.commit({ "old.txt": null, "new.txt": lines([2, "old"]), "a.txt": "theirs\n" })
      await task.write({ "old.txt": lines([2, "old"], [9, "loose"]) }).call("update", { resolve: true })
      expect(task.commit({ "a.txt": "both\n" }).git("diff", "--name-only", "-Sloose")).toBe("new.txt")
    })

    test.each([
      ["a version that was erased since", (task) => task.stage({ "b.txt": "secret\n" }).write({ "b.txt": "b\n" })],
      ["the end of a file's tracking", (task) => task.git("rm", "--quiet", "--cached", "b.txt")],
    ])("as in git, no merge begins while %s is staged", async (_, stage) => {
      const { task } = await diverged()
      stage(task)
      expect(await task.refused("update", { resolve: true })).toMatchObject({ reason: "dirty", files: ["b.txt"] })
    })

    test("those that settle it wait for `git add` and `git commit`", async () => {
      const { main, task } = await diverged()
      const answer = await task.write({ "a.txt": "theirs\n", "f.txt": "f\n" }).call("update", { resolve: true })
      expect([answer.conflicts, task.status(), task.read("a.txt")]).toEqual([
        ["a.txt"],
        "UU a.txt\n?? f.txt",
        "theirs\n",
      ])
      expect(answer.notes[0]).toStartWith("The uncommitted changes have settled a.txt.")
      expect(task.commit({ "a.txt": "theirs\n" }).head("HEAD^2")).toBe(main.head())
    })

    test.each([
      ["stays", { "f.txt": "f\n" }, "a file\n"],
      ["was deleted", { thing: null }, undefined],
    ])("a file in a folder's way that %s is in conflict under one name", async (_, changes, text) => {
      const main = await repository()
      const task = (await main.task()).commit({ thing: "a file\n" }).write(changes)
      main.commit({ "thing/inner": "a folder\n" })
      const { conflicts } = await task.call("update", { resolve: true })
      expect(conflicts.map(task.read)).toEqual([text])
    })

    test("on a branch that the worktree was switched to, nothing is committed either", async () => {
      const main = await repository()
      const task = await main.task()
      main.git("switch", "--quiet", "--create", "release")
      const head = main.commit({ "a.txt": "release's\n" }).head()
      main.git("switch", "--quiet", "main")
      main.commit({ "a.txt": "main's\n" })
      task.git("switch", "--quiet", "release")
      await task.write({ "f.txt": "f\n" }).call("update", { resolve: true })
      expect([task.head(), task.status()]).toEqual([head, "UU a.txt\n?? f.txt"])
    })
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
