import { describe, expect, test } from "bun:test"
import { chmodSync, rmSync } from "node:fs"
import { cases, type Checkout, MIB } from "./support.js"

// The commits in a worktree's history that are not its work, once somebody has rewritten the branch that they came from.

const { repository } = cases()
const keep = { remove: false }
const earlier = "--date=2020-01-01T00:00:00Z"

/** Runs the git command of a refusal that begins with this word. */
function follow(task: Checkout, { message }, word: string) {
  task.git(...message.match(new RegExp(`\`git (${word} .*?)\``))[1].split(" "))
}

describe("a commit that the worktree began at", () => {
  test("is named and kept, if the base has given it up and no branch has it", async () => {
    const main = (await repository()).commit({ "e.txt": "meant for the task\n" })
    const [commit, task] = [main.head(), await main.task()]
    main.git("reset", "--quiet", "--keep", "HEAD~")
    const { notes } = await task.commit({ "f.txt": "f\n" }).call("land")
    expect(notes.join()).toContain(commit.slice(0, 12))
    expect((await main.snapshots()).map(({ expires }) => expires)).toEqual([null])
  })

  test("is named and kept, though the base has since written its files anew", async () => {
    const main = (await repository()).commit({ "e.txt": "meant for the task\n" })
    const [commit, task] = [main.head(), await main.task()]
    main.git("reset", "--quiet", "--keep", "HEAD~")
    main.commit({ "e.txt": "something else\n" })
    const { notes } = await task.commit({ "f.txt": "f\n" }).call("land")
    expect(notes.join()).toContain(commit.slice(0, 12))
    expect((await main.snapshots()).map(({ expires }) => expires)).toEqual([null])
  })

  const copies = {
    amended: (task: Checkout) => task.commit({ "f.txt": "f\n" }, "Both", "--amend"),
    rebased: (task: Checkout) => task.commit({ "f.txt": "f\n" }).git("rebase", "--quiet", "main"),
    "amended and rebased": (task: Checkout) =>
      task.commit({ "f.txt": "f\n" }, "Both", "--amend").git("rebase", "--quiet", "main"),
    "amended under a new name": (task: Checkout) =>
      task.commit({ "f.txt": "f\n" }, "Both", "--amend", "--reset-author"),
    squashed: (task: Checkout) => {
      task.commit({ "f.txt": "f\n" }).git("reset", "--quiet", "--soft", "main~")
      task.commit({}, "Both")
    },
    "reset to files": (task: Checkout) => task.commit({ "f.txt": "f\n" }).git("reset", "--quiet", "main~"),
    "squashed onto a new branch": (task: Checkout) => {
      task.commit({ "f.txt": "f\n" }).git("switch", "--quiet", "--create", "fresh", "main")
      task.git("merge", "--quiet", "--squash", "work/task")
    },
    "rebased long ago": (task: Checkout) => {
      task.commit({ "f.txt": "f\n" }).git("rebase", "--quiet", "main")
      task.git("reflog", "expire", "--expire=all", "--all")
    },
  }
  test.each(Object.keys(copies).flatMap((how) => ["squash", "merge", "rebase"].map((mode) => [how, mode])))(
    "needs a look once it is given up there and %s here, and then lands by a %s",
    async (how, mode) => {
      const main = (await repository()).commit({ "e.txt": "a secret, or meant for the task\n" }, "Oops", earlier)
      const task = await main.task()
      main.git("reset", "--quiet", "--keep", "HEAD~")
      main.commit({ "g.txt": "g\n" })
      copies[how](task)
      const refusal = await task.refused("land", { mode })
      expect(refusal).toMatchObject({ reason: "review", files: ["e.txt"] })
      follow(task, refusal, "config")
      await task.call("land", { mode })
      expect(main.added()).toEqual(["e.txt", "f.txt", "g.txt"])
    },
  )

  async function squashed() {
    const main = (await repository()).commit({ "n.txt": "one\ntwo\n" })
    const { origin } = main.remote()
    const task = await main.commit({ "n.txt": "one\nsecret\ntwo\n" }, "Oops").task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    task.git("reset", "--quiet", "--soft", "main")
    return { main, origin, task: task.commit({ "n.txt": "one\n  secret\nmine\n" }, "Both") }
  }

  test("is found among later edits, and the rest lands once its line is out", async () => {
    const { main, task } = await squashed()
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["n.txt"] })
    await task.write({ "n.txt": "one\nmine\n" }).call("land")
    expect(main.read("n.txt")).toBe("one\nmine\n")
  })

  test("is not handed off", async () => {
    const { task } = await squashed()
    expect(await task.refused("handoff")).toMatchObject({ reason: "review", files: ["n.txt"] })
  })

  test("is still found in a new worktree on the same branch", async () => {
    const { main, task } = await squashed()
    task.git("switch", "--quiet", "--detach")
    const next = await main.task("next", { from: "work/task" })
    expect(await next.refused("land")).toMatchObject({ reason: "review", files: ["n.txt"] })
  })

  test("is not published in a commit, though a later one takes it out", async () => {
    const { origin, task } = await squashed()
    const refusal = await task.commit({ "n.txt": "one\nmine\n" }).refused("publish")
    expect(refusal).toMatchObject({ reason: "review", files: ["n.txt"] })
    follow(task, refusal, "reset")
    await task.call("publish")
    expect(origin.git("log", "--all", "-Ssecret")).toBe("")
  })

  test.each([
    ["a file that has moved", { "e.txt": "secret\n" }, { "e.txt": null, "moved.txt": "secret\n" }, "moved.txt"],
    ["a formatted line", { "e.js": 'key = "secret"\n' }, { "e.js": "key='secret';\n" }, "e.js"],
    ["a key", { "e.js": "a = sk_live_0123456789\n" }, { "e.js": null, "f.js": "f(sk_live_0123456789)\n" }, "f.js"],
    ["a short password in a new line", { "e.js": "pw = hunter\n" }, { "e.js": "login('hunter')\n" }, "e.js"],
    ["a password in another file", { "e.js": "pw = a$b!c\n" }, { "e.js": null, "f.yml": "pass: 'a$b!c'\n" }, "f.yml"],
    ["a password in an address", { "e.js": "пароль\n" }, { "e.js": null, "f.js": "db://me:пароль@host\n" }, "f.js"],
    ["a word of a binary file", { "e.db": "\0\x01opensesame\0" }, { "e.db": null, "f.js": "opensesame\n" }, "f.js"],
    ["a word after a byte order mark", { "e.txt": "\ufeffhunter\r\n" }, { "e.txt": "pw: hunter\n" }, "e.txt"],
    ["a word in UTF-16", { "e.txt": Buffer.from("\ufeffhunter", "utf16le") }, { "e.txt": "pw: hunter\n" }, "e.txt"],
    ["a part of a word", { "e.js": "pw=Zq8hunterXy\n" }, { "e.js": null, "f.js": "me%3AZq8hunterXy@h\n" }, "f.js"],
    ["a file's name", { "e.js": "pw=hunter\n" }, { "e.js": null, "hunter.txt": "f\n" }, "hunter.txt"],
    ["a word of a sentence", { "e.md": "The password is hunter.\n" }, { "e.md": null, "f.js": "f(hunter)\n" }, "f.js"],
    ["a word of a command", { "e.sh": "mysql root hunter\n" }, { "e.sh": null, "f.js": "f(hunter)\n" }, "f.js"],
    ["a word after an option", { "e.sh": "mysql -phunter\n" }, { "e.sh": null, "f.js": "f(hunter)\n" }, "f.js"],
    ["a word after an escape", { "e.sh": "me\\nhunter\\n" }, { "e.sh": null, "f.js": "f(hunter)\n" }, "f.js"],
    ["a word that was stressed", { "e.md": "_hunter_\n" }, { "e.md": null, "f.js": "f(hunter)\n" }, "f.js"],
    ["a word among other letters", { "e.md": "密码是hunter请\n" }, { "e.md": null, "f.md": "口令hunter\n" }, "f.md"],
    ["the end of a long word", { "e.md": `${"a".repeat(50)}пароль。` }, { "e.md": null, "f.md": "пароль\n" }, "f.md"],
    ["an empty file", { "e.txt": "" }, { "f.txt": "f\n" }, "e.txt"],
    ["a large file", { "dump.sql": "row\n".repeat(6 * MIB) }, {}, "dump.sql"],
    ["a deletion", { "n.txt": null }, {}, "n.txt"],
  ])("is found as %s", async (_, theirs, ours, file) => {
    const main = (await repository()).commit({ "n.txt": "n\n" })
    const task = await main.commit(theirs).task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    task.git("reset", "--quiet", "--soft", "main")
    expect(await task.commit(ours, "Both").refused("land")).toMatchObject({ reason: "review", files: [file] })
  })

  async function reset() {
    const main = (await repository()).commit({ "far/away.js": "const common = 1\n" })
    const tasks = [await main.commit({ "e.js": "const common = rare\n" }).task(), await main.task("other")]
    main.git("reset", "--quiet", "--keep", "HEAD~")
    tasks[0].git("reset", "--quiet", "--hard", "main")
    return { main, tasks }
  }

  /** Merges a new branch, with a change that neither side has. */
  function mergeWith(checkout: Checkout, files) {
    const tree = checkout.git("rev-parse", "HEAD^{tree}")
    checkout.git(
      "merge",
      "--quiet",
      "--no-ff",
      "--no-commit",
      checkout.git("commit-tree", "-p", "HEAD", "-m", "Side", tree),
    )
    return checkout.commit(files, "Merge")
  }

  test.each([
    ["line", "e.js"],
    ["value", "f.js"],
  ])("is not published as a %s that only a merge adds, though a later commit takes it out", async (_, file) => {
    const { main, tasks } = await reset()
    main.remote()
    mergeWith(tasks[0], { [file]: "const common = rare\n" }).commit({ [file]: null, "g.txt": "g\n" })
    expect(await tasks[0].refused("publish")).toMatchObject({ reason: "review", files: [file] })
  })

  test("leaves a land by a merge no way to replay what a merge added, and that is told to squash", async () => {
    const main = await repository()
    const task = mergeWith(await main.commit({ "e.txt": "first\n" }).task(), { "f.txt": "f\n" })
    main.commit({ "e.txt": "second\n" }, "Amended", "--amend")
    await task.call("update")
    expect((await task.refused("land", { mode: "merge" })).message).toContain("Use the mode squash.")
    await task.call("land")
    expect(main.added()).toEqual(["e.txt", "f.txt"])
  })

  test("is not published to a base that has begun anew", async () => {
    const main = await repository()
    main.remote()
    const task = (await main.commit({ "e.txt": "e\n" }).task()).commit({ "f.txt": "f\n" })
    main.git("reset", "--quiet", "--keep", main.git("commit-tree", "-m", "Anew", "HEAD~^{tree}"))
    main.git("push", "--quiet", "--force")
    expect(await task.refused("publish")).toMatchObject({ reason: "review" })
  })

  test("is found where it is a merge that added the value", async () => {
    const main = await repository()
    const task = await mergeWith(main, { "e.txt": "pw=hunter\n" }).task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    task.commit({ "f.txt": "hunter\n" })
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["f.txt"] })
  })

  test.each(["e.txt", "f.txt"])("needs a yes if %s is too large to be searched", async (large) => {
    const text = (name: string) => ({ [name]: `${"row\n".repeat(name === large ? 6 * MIB : 0)}pw=hunter\n` })
    const main = await repository()
    const task = await main.commit(text("e.txt")).task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    const refusal = await task.commit(text("f.txt")).refused("land")
    expect(refusal).toMatchObject({ reason: "review", files: [large] })
    follow(task, refusal, "config")
    await task.call("land")
    expect(main.added()).toEqual(["f.txt"])
  })

  test("stops a land if git has lost its file", async () => {
    const { main, tasks } = await reset()
    const blob = tasks[1].git("rev-parse", "HEAD:e.js")
    rmSync(main.at(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`))
    const refusal = await tasks[0].commit({ "f.js": "f(rare)\n" }).refused("land")
    expect([refusal.reason, refusal.message.includes(blob)]).toEqual(["git", true])
  })

  test("is not found by words that the base has in any file", async () => {
    const { main, tasks } = await reset()
    await tasks[0].commit({ "f.js": "const mine = common\n" }).call("land")
    expect(main.read("f.js")).toBe("const mine = common\n")
  })

  test.each([
    ["a name", "password=Zq8hunterXy\n", "Ask for a password\n"],
    ["a name that its file declares", "const RETRY_LIMIT = 5\nf(RETRY_LIMIT)\n", "g(RETRY_LIMIT)\n"],
    ["a part of a longer word", "a = form\n", "format()\n"],
  ])("is not found by %s", async (_, theirs, ours) => {
    const main = await repository()
    const task = await main.commit({ "e.txt": theirs }).task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    task.git("reset", "--quiet", "--hard", "main")
    await task.commit({ "f.txt": ours }).call("land")
    expect(main.added()).toEqual(["f.txt"])
  })

  test.each(["land", "handoff", "publish"])(
    "stops a %s of a value that was only copied, updated or not",
    async (method) => {
      const main = await repository()
      main.remote()
      const task = await main.commit({ "e.txt": "password=hunter\n" }, "Set it to hunter").task()
      main.git("reset", "--quiet", "--keep", "HEAD~")
      task.commit({ "f.yml": "a: b\npass: hunter\n" })
      const refusal = await task.refused(method)
      expect(refusal).toMatchObject({ reason: "review", files: ["f.yml"] })
      expect([refusal.message.includes("f.yml:2 (hu…)"), refusal.message.includes("hunter")]).toEqual([true, false])
      await task.call("update")
      expect((await task.refused(method)).files).toEqual(["f.yml"])
    },
  )

  test("stays out of the work when the advice for a copied value is followed", async () => {
    const main = await repository()
    const { origin } = main.remote()
    const task = (await main.commit({ "e.txt": "pw=hunter\n" }).task()).commit({ "f.txt": "hunter\n" })
    main.git("reset", "--quiet", "--keep", "HEAD~")
    const refusal = await task.refused("publish")
    follow(task.stage({ "f.txt": "f\n" }), refusal, "reset")
    await task.commit({}, "Again").call("update")
    expect(origin.added((await task.call("publish")).branch)).toEqual(["f.txt"])
    expect(origin.git("log", "--all", "-Shunter")).toBe("")
  })

  test("is not found by values that the base has on its remote alone", async () => {
    const main = await repository()
    const { other } = main.remote()
    const task = await main.commit({ "e.js": "a = helper_1\n" }).task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    other.commit({ "e.js": "b = helper_1\n" }).git("push", "--quiet")
    main.git("fetch", "--quiet")
    await task.commit({ "f.js": "f(helper_1)\n" }).call("handoff")
    expect(main.read("f.js")).toBe("f(helper_1)\n")
  })

  test("is found in a message, if that is to land", async () => {
    const main = await repository()
    const task = await main.commit({ "e.txt": "password=hunter\n" }, "Set it to hunter").task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    task.commit({ "e.txt": null, "f.txt": "f\n" }, "Set it to hunter", "--amend")
    expect((await task.refused("land")).message).toContain(`the message of ${task.head().slice(0, 12)}`)
    await task.call("land", { message: "Add f" })
    expect(main.git("log", "--format=%s")).not.toContain("hunter")
  })

  test("is not published by a yes to its values, nor by a yes in another worktree", async () => {
    const { main, tasks } = await reset()
    const [task, other] = tasks
    main.remote()
    follow(other, await other.commit({ "g.js": "g(rare)\n" }).refused("publish"), "config")
    const refusal = await other.refused("publish")
    expect(refusal.files).toEqual(["e.js"])
    follow(other, refusal, "config")
    await other.call("publish")
    follow(task, await task.commit({ "f.js": "f(rare)\n" }).refused("land"), "config")
    await task.call("land")
    expect(main.added()).toEqual(["f.js", "far/away.js"])
  })

  test("is found as a mode", async () => {
    const main = (await repository()).commit({ "n.sh": "n\n" })
    chmodSync(main.at("n.sh"), 0o755)
    const task = await main.stage({ "n.sh": "n\n" }).commit({}).task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    task.git("reset", "--quiet", "--soft", "main")
    expect(await task.commit({ "f.txt": "f\n" }).refused("land")).toMatchObject({ reason: "review", files: ["n.sh"] })
  })

  test.each([
    ["a name", "", "common", undefined],
    ["a key", "", "sk_live_0123456789", "review"],
    ["a key in an address", "https://host/hooks/", "3f2a9c1e-77b0-4d5e-a1c3-9e8d7c6b5a40", "review"],
  ])("of a branch that lives on is known by its keys alone: %s", async (_, before, word, reason) => {
    const main = await repository()
    main.git("switch", "--quiet", "--create", "develop")
    const task = await main.commit({ "e.js": `a = ${before}${word}\n` }).task()
    main.git("switch", "--quiet", "main")
    task.commit({ "f.js": `f(${word})\n` }).git("rebase", "--quiet", "--onto", "main", "develop")
    expect((await task.call("land", { into: "main" }).catch((error) => error)).reason).toBe(reason)
  })

  test("is not published by an amend here, once the base has amended a secret out of it", async () => {
    const main = await repository()
    main.remote()
    const task = await main.commit({ "e.txt": "e\n", "key.txt": "secret\n" }).task()
    main.commit({ "key.txt": null }, "Without the key", "--amend")
    task.commit({ "f.txt": "f\n" }, "Both", "--amend")
    expect(await task.refused("publish")).toMatchObject({ reason: "review", files: ["key.txt"] })
  })

  test("may be written again, once an update has taken it out", async () => {
    const main = await repository()
    const task = await main.commit({ "e.txt": "e\n" }).task()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    await task.commit({ "f.txt": "draft\n" }).commit({ "f.txt": "f\n" }, "Mine", "--amend").call("update")
    await task.commit({ "e.txt": "e\n" }).call("land")
    expect(main.added()).toEqual(["e.txt", "f.txt"])
  })

  test("does not stop a squash by hand if the base has only rebased it", async () => {
    const main = await repository()
    const { other } = main.remote()
    const task = (await main.commit({ "e.txt": "e\n" }).task()).commit({ "f.txt": "f\n" })
    other.commit({ "g.txt": "g\n" }).git("push", "--quiet")
    main.git("pull", "--quiet", "--rebase")
    task.git("reset", "--quiet", "--soft", "HEAD~2")
    await task.commit({}, "Both").call("land")
    expect(main.added()).toEqual(["e.txt", "f.txt", "g.txt"])
  })

  test("is published only with a yes, though another branch of the remote has it", async () => {
    const main = await repository()
    const { origin } = main.remote()
    const task = (await main.commit({ "e.txt": "e\n" }).task()).commit({ "f.txt": "f\n" })
    main.git("push", "--quiet", "origin", "main:elsewhere")
    main.git("reset", "--quiet", "--keep", "HEAD~")
    const refusal = await task.refused("publish")
    expect(refusal).toMatchObject({ reason: "review", files: ["e.txt"] })
    follow(task, refusal, "config")
    expect(origin.added((await task.call("publish")).branch)).toEqual(["e.txt", "f.txt"])
  })

  test("is counted in the answer of a publish, if the base has it only here", async () => {
    const main = await repository()
    main.remote()
    const task = (await main.commit({ "e.txt": "e\n" }).task()).commit({ "f.txt": "f\n" })
    expect((await task.call("publish")).notes).toContainEqual(expect.stringContaining("1 commit from before its start"))
  })

  test("is named and kept if it was another branch's, though the base has other files of those names", async () => {
    const main = await repository()
    main.git("switch", "--quiet", "--create", "idea")
    const [task, commit] = [await main.commit({ "e.txt": "an idea\n" }).task(), main.head()]
    main.git("switch", "--quiet", "main")
    main.commit({ "e.txt": "something else\n" }).git("branch", "--quiet", "-D", "idea")
    const { notes } = await task.commit({ "f.txt": "f\n" }).call("land")
    expect(notes.join()).toContain(commit.slice(0, 12))
    expect((await main.snapshots()).map(({ expires }) => expires)).toEqual([null])
  })

  test("stays out when its copy is dropped, and lands when it is cherry-picked", async () => {
    const main = (await repository()).commit({ "e.txt": "e\n" }, "Oops", earlier)
    const [commit, task] = [main.head(), await main.task()]
    main.git("reset", "--quiet", "--keep", "HEAD~")
    main.commit({ "g.txt": "g\n" })
    copies.rebased(task)
    task.git("rebase", "--quiet", "--onto", "main", "HEAD~")
    await task.call("land", keep)
    expect(main.added()).toEqual(["f.txt", "g.txt"])
    task.git("cherry-pick", commit)
    main.commit({ "h.txt": "h\n" })
    task.git("rebase", "--quiet", "main")
    await task.call("land")
    expect(main.added()).toEqual(["e.txt", "f.txt", "g.txt", "h.txt"])
  })

  test("needs a look if a rebase takes it along to another branch than the base", async () => {
    const main = await repository()
    main.git("switch", "--quiet", "--create", "develop")
    const task = await main.commit({ "e.txt": "e\n" }, "Unreleased", earlier).task()
    main.git("switch", "--quiet", "main")
    main.commit({ "g.txt": "g\n" })
    copies.rebased(task)
    expect(await task.refused("land", { into: "main" })).toMatchObject({ reason: "review", files: ["e.txt"] })
  })

  test("is not published once the base has amended a secret out of it", async () => {
    const main = await repository()
    const { origin } = main.remote()
    const task = await main.commit({ "e.txt": "e\n", "key.txt": "secret\n" }).task()
    main.commit({ "key.txt": null }, "Without the key", "--amend")
    task.commit({ "f.txt": "f\n" })
    expect(await task.refused("publish")).toMatchObject({ reason: "review", files: ["e.txt", "key.txt"] })
    await task.call("update")
    const { branch } = await task.call("publish")
    expect([origin.added(branch), origin.git("log", "--all", "--", "key.txt")]).toEqual([["e.txt", "f.txt"], ""])
  })

  test("needs no word if its worktree has worked on and landed", async () => {
    const main = await repository()
    const parent = (await main.task("parent")).commit({ "e.txt": "first\n" })
    const task = await main.task("task", { base: "work/parent" })
    await parent.commit({ "e.txt": "second\n" }).call("land")
    expect((await task.commit({ "f.txt": "f\n" }).call("land")).notes ?? []).toEqual([])
  })

  test("needs no word if the base has amended it", async () => {
    const main = (await repository()).commit({ "e.txt": "first\n" })
    const task = await main.task()
    main.commit({ "e.txt": "second\n" }, "Amended", "--amend")
    expect((await task.commit({ "f.txt": "f\n" }).call("land")).notes ?? []).toEqual([])
  })

  test.each([{}, { "h.txt": "h\n" }])("can lose a file by an amend alone, and then %j", async (more) => {
    const main = await repository()
    const task = (await main.task()).write({ "f.txt": "f\n", "g.txt": "g\n" })
    await task.call("land", { remove: false })
    await task.commit({ "g.txt": null }, "Only f", "--amend").write(more).call("land")
    expect(main.added()).toEqual(["f.txt", ...Object.keys(more)])
  })
})

describe("a secret that a stacked worktree's parent took out before it landed", () => {
  async function stacked() {
    const main = await repository()
    main.remote()
    const parent = (await main.task("parent")).commit({ "e.txt": "e\n", "key.txt": "secret\n" }, "Parent", earlier)
    const task = (await main.task("task", { base: "work/parent" })).commit({ "f.txt": "f\n" })
    await parent.commit({ "key.txt": null }, "Parent", "--amend").call("land")
    return task
  }

  test("is not published", async () => {
    expect(await (await stacked()).refused("publish")).toMatchObject({ reason: "review", files: ["e.txt", "key.txt"] })
  })

  test("is not published from a branch that was made by hand", async () => {
    const task = await stacked()
    task.git("switch", "--quiet", "--create", "mine")
    expect((await task.refused("publish")).reason).toBe("review")
  })

  test("does not land after a rebase", async () => {
    const task = await stacked()
    task.git("rebase", "--quiet", "main")
    expect((await task.refused("land")).reason).toBe("review")
  })
})

describe("a commit that was forced off the remote", () => {
  test.each(["an update", "git"])("is not published again, once %s has brought it in", async (how) => {
    const main = await repository()
    const { other } = main.remote()
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    other.commit({ "key.txt": "secret\n" }, "Oops", earlier).git("push", "--quiet")
    if (how === "git") task.git("pull", "--quiet", "--rebase", "origin", "main")
    else await task.call("update")
    other.git("push", "--quiet", "--force", "origin", "HEAD~:main")
    main.git("fetch", "--quiet")
    expect(await task.refused("publish")).toMatchObject({ reason: "review", files: ["key.txt"] })
  })

  test.each(["as it is", "squashed"])("is not published %s from a clone that has not heard of that", async (how) => {
    const main = await repository()
    const { origin, other } = main.remote()
    main.commit({ "key.txt": "secret\n" }, "Oops").git("push", "--quiet")
    // A clone has no reflog of the remote's branches.
    main.git("reflog", "expire", "--expire=all", "refs/remotes/origin/main")
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    other.commit({ "g.txt": "g\n" }).git("push", "--quiet", "--force")
    if (how === "squashed") task.git("reset", "--quiet", "--soft", "main~")
    await expect(task.call("publish")).rejects.toMatchObject({ reason: "review", files: ["key.txt"] })
    if (how === "squashed") task.stage({ "key.txt": null })
    else {
      main.git("pull", "--quiet", "--rebase")
      await task.call("update")
    }
    await task.call("publish")
    expect(origin.git("log", "--all", "--", "key.txt")).toBe("")
  })

  test("does not land from a pull, where the base follows a branch of another name", async () => {
    const main = await repository()
    const { other } = main.remote()
    main.git("push", "--quiet", "--set-upstream", "origin", "main:trunk")
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    other.commit({ "key.txt": "secret\n" }).git("push", "--quiet", "origin", "HEAD:trunk")
    task.git("pull", "--quiet", "--no-rebase", "--no-edit", "origin", "trunk")
    other.git("push", "--quiet", "--force", "origin", "HEAD~:trunk")
    main.git("fetch", "--quiet")
    await task.call("land")
    expect(main.added()).toEqual(["f.txt"])
  })

  test("leaves the files of a published worktree at an update, which then has no more to do", async () => {
    const main = await repository()
    const { origin } = main.remote()
    main.commit({ "e.txt": "e\n", "key.txt": "secret\n" }).git("push", "--quiet")
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    await task.call("publish")
    main.commit({ "key.txt": null }, "Without the key", "--amend").git("push", "--quiet", "--force")
    const before = main.state()
    await main.undo(await task.call("update"))
    expect(main.since(before)).toEqual([])
    await task.call("update")
    expect((await task.call("update")).updated).toBe(false)
    expect(origin.added((await task.call("publish")).branch)).toEqual(["e.txt", "f.txt"])
    main.commit({ "g.txt": "g\n" })
    await task.call("update")
    await task.call("land")
    expect(main.added()).toEqual(["e.txt", "f.txt", "g.txt"])
  })
})

test("a pull that has only rebased the base does not stop a publish", async () => {
  const main = await repository()
  const { origin, other } = main.remote()
  const task = (await main.commit({ "e.txt": "e\n" }).task()).commit({ "f.txt": "f\n" })
  other.commit({ "g.txt": "g\n" }).git("push", "--quiet")
  main.git("pull", "--quiet", "--rebase")
  expect(origin.added((await task.call("publish")).branch)).toEqual(["e.txt", "f.txt"])
})

describe("work on the line next to one from a commit that is not its own", () => {
  const text = (first: string, second: string) => ({ "n.txt": `${first}\n${second}\n` })

  async function neighbours() {
    const main = (await repository()).commit(text("1", "2"))
    main.git("branch", "release")
    const task = (await main.commit(text("theirs", "2")).task()).commit(text("theirs", "mine"))
    return { main, task }
  }

  test.each(["an update", "git"])("lands once that is given up and the conflict is settled, after %s", async (how) => {
    const { main, task } = await neighbours()
    main.git("reset", "--quiet", "--keep", "HEAD~")
    main.commit({ "g.txt": "g\n" })
    if (how === "git") task.git("merge", "--quiet", "--no-edit", "main")
    expect((await task.call("update", { resolve: true })).conflicts).toEqual(["n.txt"])
    await task.commit(text("1", "mine"), "Settle").call("land")
    expect(main.read("n.txt")).toBe("1\nmine\n")
  })

  test("lands on another base once the conflict is settled, and is not published with that commit", async () => {
    const { main, task } = await neighbours()
    main.remote()
    await task.call("update", { onto: "release", resolve: true })
    task.commit(text("1", "mine"), "Settle")
    expect((await task.refused("publish")).reason).toBe("review")
    await task.call("land")
    expect(main.git("show", "release:n.txt")).toBe("1\nmine")
  })

  test("is told what to do on a branch that it was switched to, where an update has no conflict to open", async () => {
    const main = (await repository()).commit(text("1", "2"))
    const task = await main.task()
    main.git("switch", "--quiet", "--create", "release")
    main.commit(text("theirs", "2")).git("switch", "--quiet", "main")
    main.commit({ "g.txt": "g\n" })
    task.git("switch", "--quiet", "release")
    await task.commit(text("theirs", "mine")).call("update")
    const [release, { message }] = [main.head("release"), await task.refused("land")]
    for (const [, command] of message.matchAll(/`git (.*?)`/g)) task.git(...command.split(" "))
    await task.call("land")
    expect([main.read("n.txt"), main.head("release")]).toEqual(["theirs\nmine\n", release])
  })
})

test("a published worktree takes only its work onto another base, and is published without the rest", async () => {
  const main = await repository()
  const { origin } = main.remote()
  main.git("branch", "release")
  main.commit({ "unreleased.txt": "only on main\n" }).git("push", "--quiet", "--all")
  const task = (await main.task()).commit({ "f.txt": "f\n" })
  await task.call("publish")
  await task.call("update", { onto: "release" })
  expect(task.added()).toEqual(["f.txt"])
  follow(task, await task.refused("publish"), "reset")
  const { branch } = await task.call("publish")
  expect([origin.added(branch), origin.head(`${branch}~`)]).toEqual([["f.txt"], main.head("release")])
})

test("a branch that the worktree was switched to is published with its commits, after an update too", async () => {
  const main = await repository()
  const { origin } = main.remote()
  const task = await main.task()
  main.git("switch", "--quiet", "--create", "release")
  main.commit({ "e.txt": "e\n" }).git("switch", "--quiet", "main")
  main.commit({ "g.txt": "g\n" })
  task.git("switch", "--quiet", "release")
  await task.commit({ "f.txt": "f\n" }).call("update")
  expect(origin.added((await task.call("publish")).branch)).toEqual(["e.txt", "f.txt", "g.txt"])
})

test("a teammate's branch that was squashed by hand is published once the advice is followed", async () => {
  const main = await repository()
  const { origin, other } = main.remote()
  other.commit({ "e.txt": "e\n" }).git("push", "--quiet", "origin", "HEAD:topic")
  const task = await main.task("task", { from: "origin/topic" })
  task.git("reset", "--quiet", "--soft", "main")
  follow(task, await task.commit({ "f.txt": "f\n" }).refused("publish"), "pull")
  await task.call("publish")
  expect(origin.added("topic")).toEqual(["e.txt", "f.txt"])
})

test("a published worktree has no conflict with the lines of its parent, once that has landed", async () => {
  const main = await repository()
  main.remote()
  const parent = (await main.task("parent")).commit({ "list.txt": "parent\n" }, "Parent", earlier)
  const task = (await main.task("task", { base: "work/parent" })).commit({ "list.txt": "parent\nmine\n" })
  await task.call("publish")
  await parent.call("land", { message: "Squashed" })
  await task.call("update")
  await task.call("land")
  expect(main.read("list.txt")).toBe("parent\nmine\n")
})

test("a published worktree is published again once its parent has worked on and landed", async () => {
  const main = await repository()
  const { origin } = main.remote()
  const parent = (await main.task("parent")).commit({ "e.txt": "first\n" })
  const task = (await main.task("task", { base: "work/parent" })).commit({ "f.txt": "f\n" })
  for (const one of [parent, task]) await one.call("publish")
  await parent.commit({ "e.txt": "second\n" }).call("land")
  main.git("push", "--quiet")
  await task.call("update")
  expect(origin.git("diff", "--name-only", `main...${(await task.call("publish")).branch}`)).toBe("f.txt")
})

test("nobody is told just to pull, where that would bring back what the base has amended away", async () => {
  const main = await repository()
  main.remote()
  main.commit({ "e.txt": "e\n", "key.txt": "secret\n" }).git("push", "--quiet")
  const [commit, task] = [main.head(), (await main.task()).commit({ "f.txt": "f\n" })]
  main.commit({ "key.txt": null }, "Without the key", "--amend")
  const warning = `would bring back what was taken off main: ${commit.slice(0, 12)}`
  expect((await task.refused("land")).message).toContain(warning)
  expect((await task.call("update")).notes.join()).toContain(warning)
  main.git("push", "--quiet", "--force")
  await task.call("land")
  expect(main.added()).toEqual(["e.txt", "f.txt"])
})

test("an update says so if the base and its remote have diverged", async () => {
  const main = await repository()
  const { other } = main.remote()
  const task = await main.commit({ "e.txt": "e\n" }).task()
  other.commit({ "g.txt": "g\n" }).git("push", "--quiet")
  expect((await task.call("update")).notes).toEqual([expect.stringContaining("diverged. To get the commits of both")])
})

test("an update that opens a conflict on a branch that the worktree was switched to keeps that branch's changes", async () => {
  const main = await repository()
  const task = await main.task()
  main.git("switch", "--quiet", "--create", "release")
  main.commit({ "e.txt": "release's\n", "both.txt": "release's\n" }).git("switch", "--quiet", "main")
  main.commit({ "both.txt": "main's\n" })
  task.git("switch", "--quiet", "release")
  expect((await task.call("update", { resolve: true })).conflicts).toEqual(["both.txt"])
  expect(task.read("e.txt")).toBe("release's\n")
})

test("work that was reset off the base comes back by the commits that a land names", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "f.txt": "f\n" })
  await task.call("land", keep)
  main.git("reset", "--quiet", "--keep", "HEAD~")
  main.commit({ "g.txt": "g\n" })
  await task.call("update")
  task.git("cherry-pick", (await task.refused("land")).message.match(/cherry-pick (\w+\.\.\w+)/)[1])
  await task.call("land")
  expect(main.added()).toEqual(["f.txt", "g.txt"])
})
