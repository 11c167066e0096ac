import { describe, expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import path from "node:path"
import { until } from "../../../packages/testkit/index.js"
import { cases, Checkout, endsSoon, lines, refusal } from "./support.js"

const { t, repository, barrier } = cases()
const keep = { remove: false }

/** A file for commands to note things in. */
function notes() {
  const file = path.join(t.sandbox.folder("notes"), "notes")
  return { file, read: () => readFileSync(file, "utf8").trimEnd().split("\n") }
}

describe("the answer", () => {
  async function work(options = {}) {
    const main = await repository(options)
    const task = (await main.task()).commit({ "f.txt": "f\n" }, "Add f").commit({ "b.txt": null }, "Drop b")
    main.commit({ "g.txt": "moved on\n" })
    return { main, task: task.write({ "a.txt": "edited\n" }) }
  }
  const files = [
    { path: "a.txt", status: "modified" },
    { path: "b.txt", status: "deleted" },
    { path: "f.txt", status: "added" },
  ]

  test("names the commits, the files and the message", async () => {
    const { main, task } = await work()
    const answer = await task.call("land", { message: "Do it all" })
    expect(answer).toMatchObject({ into: "main", commit: main.head(), files, left: [], message: "Do it all" })
    expect(answer.commits.length).toBeGreaterThan(0)
    for (const { commit, subject } of answer.commits) expect(main.git("log", "-1", "--format=%s", commit)).toBe(subject)
    expect([main.git("log", "-1", "--format=%B"), main.status(), task.has(".")]).toEqual(["Do it all", "", false])
  })

  test.each([[undefined], [7]])("says where ignored files are kept, with snapshotDays %p", async (snapshotDays) => {
    const main = await repository({ snapshotDays }, { ".gitignore": "build\n" })
    const task = (await main.task()).write({ "f.txt": "f\n", "src/build/index.js": "mine\n" })
    const { notes } = await task.call("land")
    const [{ files: folder, expires }] = await main.snapshots()
    const day = new Date(expires).toISOString().slice(0, 10)
    expect(notes).toEqual([
      `The ignored files that it made or changed are left out. Until ${day} they are kept in ${folder}.`,
    ])
    expect(new Checkout(t, folder).read("src/build/index.js")).toBe("mine\n")
  })

  test("of a dry run is the same, with nothing changed, checked or published", async () => {
    const { main, task } = await work({ check: "exit 1" })
    const answer = await main.unchanged(() => task.call("land", { dryRun: true }))
    expect(answer).toMatchObject({ into: "main", commit: null, files, left: [], conflicts: [] })
    expect(main.project.events("landed")).toEqual([])
    expect((await main.history()).map(({ kind }) => kind)).toEqual(["create"])
    expect((await task.call("land", { check: false })).message).toBe(answer.message)
  })
})

test.each(["squash", "rebase", "merge"])("after a %s, a worktree that stays is at the landed commit", async (mode) => {
  const main = await repository()
  const task = (await main.task()).commit({ "f.txt": "f\n" }).write({ "g.txt": "g\n" })
  main.commit({ "a.txt": "moved on\n" })
  const { commit } = await task.call("land", { mode, ...keep })
  expect([main.head(), task.head(), task.status(), task.files()]).toEqual([commit, commit, "", main.files()])
  expect(task.git("branch", "--show-current")).toBe("work/task")
})

describe("a conflict", () => {
  async function conflicting() {
    const main = await repository({ check: ": > checked.txt" })
    const task = (await main.task()).commit({ "a.txt": lines([1, "mine"]), "f.txt": "f\n" })
    return { main: main.commit({ "a.txt": lines([1, "theirs"]) }), task }
  }

  test.each(["land", "update", "handoff"])("refuses %s with the files, and changes nothing", async (method) => {
    const { task } = await conflicting()
    expect(await task.refused(method)).toMatchObject({ reason: "conflict", files: ["a.txt"] })
  })

  test("is in the answer of a dry run", async () => {
    const { main, task } = await conflicting()
    expect(await main.unchanged(() => task.call("land", { dryRun: true }))).toMatchObject({ conflicts: ["a.txt"] })
  })

  test("is left open by an update that is to resolve it, and lands once it is resolved", async () => {
    const { main, task } = await conflicting()
    await task.call("update", { resolve: true })
    expect(task.git("diff", "--name-only", "--diff-filter=U")).toBe("a.txt")
    expect(task.read("a.txt")).toMatch(/^<{7} /m)
    expect((await task.refused("land")).reason).toBe("conflict")
    const command = /rebas/.test(task.git("status")) ? "rebase" : "merge"
    task.stage({ "a.txt": lines([1, "both"]) }).git("-c", "core.editor=true", command, "--continue")
    await task.call("land", { check: false })
    expect([main.read("a.txt"), main.added()]).toEqual([lines([1, "both"]), ["f.txt"]])
  })
})

test("an edit in the target's checkout stays, and refuses a land that would overwrite it", async () => {
  const main = await repository()
  const task = (await main.task()).commit({ "a.txt": "landing\n" })
  main.write({ "a.txt": "mine\n", "b.txt": "mine too\n" })
  expect(await task.refused("land")).toMatchObject({ reason: "dirty", files: ["a.txt"] })
  main.git("restore", "a.txt")
  await task.call("land")
  expect([main.read("a.txt"), main.read("b.txt"), main.status()]).toEqual(["landing\n", "mine too\n", " M b.txt"])
})

test("a running session refuses a land", async () => {
  const task = (await (await repository()).task()).commit({ "f.txt": "f\n" })
  t.sessions.run(task.directory)
  expect((await task.refused("land")).reason).toBe("session")
})

test("a base that is only behind its fetched upstream is moved forward first", async () => {
  const main = await repository()
  const { other } = main.remote()
  const task = (await main.task()).commit({ "f.txt": "f\n" })
  other.commit({ "g.txt": "g\n" }).git("push", "--quiet")
  main.git("fetch", "--quiet")
  await task.call("land")
  expect([main.head("main^"), main.added(), main.status()]).toEqual([other.head(), ["f.txt", "g.txt"], ""])
})

describe("prepare", () => {
  test("is waited for, so half a lockfile never lands", async () => {
    const gate = barrier()
    const main = await repository({ prepare: `echo half > deps.lock; ${gate.command}; echo whole > deps.lock` })
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    await gate.reached()
    const landing = task.call("land")
    const early = await endsSoon(landing)
    gate.open()
    await landing
    expect([early, main.read("f.txt")]).toEqual([false, "f\n"])
    expect(main.read("deps.lock")).not.toBe("half\n")
  })

  test.each(["an earlier update", "the land"])("runs again when %s brings a changed lockfile", async (when) => {
    const prepare = "mkdir -p node_modules && cp package-lock.json node_modules/installed"
    const check = "cmp package-lock.json node_modules/installed"
    const main = await repository({ prepare, check }, { "package-lock.json": "[]\n" })
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    await task.ready()
    main.commit({ "package-lock.json": '["a dependency"]\n' })
    if (when !== "the land") await task.call("update")
    await task.call("land")
    expect(main.read("f.txt")).toBe("f\n")
  })

  test("does not run again for other files", async () => {
    const ran = notes()
    const main = await repository({ prepare: `echo ran >> ${ran.file}` }, { "package-lock.json": "[]\n" })
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    await task.ready()
    main.commit({ "a.txt": "moved on\n" })
    await task.call("land")
    expect(ran.read()).toEqual(["ran"])
  })
})

describe("check", () => {
  test("runs in the worktree itself, on its branch and with the base's files", async () => {
    const seen = notes()
    const check = `{ pwd; echo $OPENCODE_WORKTREE_PATH; git branch --show-current; cat a.txt f.txt; } > ${seen.file}`
    const main = await repository({ check })
    const task = (await main.task()).write({ "f.txt": "uncommitted\n" })
    main.commit({ "a.txt": "moved on\n" })
    await task.call("land")
    expect(seen.read()).toEqual([task.directory, task.directory, "work/task", "moved on", "uncommitted"])
  })

  test("sees both sides through an install that points at the worktree", async () => {
    const setup = "mkdir node_modules && pwd > node_modules/editable"
    const check = 'cd "$(cat node_modules/editable)" && ! { test -e left.txt && test -e right.txt; }'
    const main = await repository({ setup, check })
    const task = (await main.task()).commit({ "left.txt": "passes alone\n" })
    const tip = main.commit({ "right.txt": "passes alone\n" }).head()
    expect((await refusal(task.call("land"))).reason).toBe("command")
    expect(main.head()).toBe(tip)
  })

  test("that fails shows its output, and leaves the worktree updated until an undo", async () => {
    const main = await repository({ check: "echo $((6 * 7)) tests failed; exit 1" })
    const task = (await main.task()).commit({ "f.txt": "f\n" }).stage({ "g.txt": "g\n" }).write({ "h.txt": "h\n" })
    const tip = main.commit({ "a.txt": "moved on\n" }).head()
    const [before, status] = [main.state(), task.status()]
    const { reason, message } = await refusal(task.call("land"))
    expect([reason, main.head(), task.head("HEAD^"), task.status()]).toEqual(["command", tip, tip, status])
    expect(message).toContain("42 tests failed")
    expect(message).not.toMatch(/nothing was changed/i)
    await main.rpc("undo")
    expect(main.since(before)).toEqual([])
  })

  test("that fails after changing ignored files is not said to have changed nothing", async () => {
    const main = await repository({ check: "echo rewritten > node_modules/a.js; exit 1" })
    const task = (await main.task()).commit({ "f.txt": "f\n" }).write({ "node_modules/a.js": "installed\n" })
    const { reason, message } = await refusal(task.call("land"))
    expect(reason).toBe("command")
    if (task.read("node_modules/a.js") !== "installed\n") expect(message).not.toMatch(/nothing was changed/i)
  })

  test("can be skipped", async () => {
    const main = await repository({ check: "exit 1" })
    await (await main.task()).commit({ "f.txt": "f\n" }).call("land", { check: false })
    expect(main.read("f.txt")).toBe("f\n")
  })

  test("that hangs shows its output, and can be cancelled", async () => {
    const gate = barrier()
    const main = await repository({ check: `echo test $((6 * 7)); ${gate.command}` })
    const task = (await main.task()).commit({ "f.txt": "f\n" }).write({ "g.txt": "g\n" })
    const before = main.commit({ "a.txt": "moved on\n" }).state()
    const landing = task.call("land")
    landing.catch(() => {})
    try {
      await gate.reached()
      await until(async () => (await task.call("log")).text.includes("test 42"))
      expect(await task.call("cancel")).toEqual({})
      expect((await refusal(landing)).reason).toBe("cancelled")
    } finally {
      gate.open()
      await landing.catch(() => {})
    }
    expect(main.since(before)).toEqual([])
    expect((await refusal(task.call("cancel"))).reason).toBe("unknown")
  })

  test("of lands on one branch is run on what each lands on", async () => {
    const main = await repository({ check: "! { test -e left.txt && test -e right.txt; }" })
    const tasks = []
    for (const name of ["left", "right", "third"]) tasks.push((await main.task(name)).commit({ [`${name}.txt`]: name }))
    const results = await Promise.allSettled(tasks.map((task) => task.call("land")))
    expect(results.flatMap(({ reason }) => reason?.reason ?? [])).toEqual(["command"])
    expect(main.added()).toEqual([expect.stringMatching(/left|right/), "third.txt"])
  })

  test("does not let an edit land that was made after it had looked", async () => {
    const gate = barrier()
    const main = await repository({ check: `grep -q good f.txt && { ${gate.command}; }` })
    const task = (await main.task()).write({ "f.txt": "good\n" })
    const landing = task.call("land")
    await gate.reached()
    task.write({ "f.txt": "never checked\n" })
    gate.open()
    await landing.catch((error) => expect(error.reason).toBeOneOf(["dirty", "command"]))
    expect(main.read("f.txt")).not.toBe("never checked\n")
    expect(task.read("f.txt")).toBe("never checked\n")
  })
})

describe("the commit", () => {
  test("is made on the real branch with the user's hooks, after the check", async () => {
    const ran = notes()
    const main = await repository({ check: `echo check >> ${ran.file}` })
    const task = (await main.task()).write({ "f.txt": "f\n" })
    for (const name of ["pre-commit", "post-commit"]) main.hook(name, `echo ${name} in $PWD >> ${ran.file}`)
    main.hook("commit-msg", 'branch=$(git symbolic-ref --short HEAD) && printf "\\nBranch: $branch\\n" >> "$1"')
    await task.call("land", { message: "Add f" })
    expect(ran.read()).toEqual(["check", `pre-commit in ${task.directory}`, `post-commit in ${task.directory}`])
    expect(main.git("log", "-1", "--format=%B")).toBe("Add f\n\nBranch: work/task")
  })

  test("is not made, and so not pushed by a hook, when the check fails", async () => {
    const main = await repository({ check: "exit 1" })
    const { origin } = main.remote()
    const task = (await main.task()).commit({ "f.txt": "f\n" }).write({ "g.txt": "g\n" })
    main.commit({ "a.txt": "moved on\n" })
    main.hook("post-commit", "git push --quiet --force origin HEAD:refs/heads/pushed")
    await refusal(task.call("land"))
    expect(origin.git("branch", "--list", "pushed")).toBe("")
  })

  test("can be refused by a hook, which leaves the work where it was", async () => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" }).write({ "g.txt": "g\n" })
    main.hook("pre-commit", "echo lint found $((6 * 7)) problems >&2; exit 1")
    expect((await task.refused("land")).message).toContain("lint found 42 problems")
  })

  test("keeps other authors", async () => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" }, "Add f", "--author=Ada <ada@example.com>")
    await task.commit({ "g.txt": "g\n" }).call("land", { message: "Add f and g" })
    expect(main.git("log", "-1", "--format=%(trailers)")).toBe("Co-authored-by: Ada <ada@example.com>")
  })

  test("has the message of a commit that describes all of it", async () => {
    const main = await repository()
    await (await main.task()).commit({ "f.txt": "f\n" }, "Add the parser\n\nIt reads dates.").call("land")
    expect(main.git("log", "-1", "--format=%B")).toBe("Add the parser\n\nIt reads dates.")
  })

  test.each([
    ["no commit", undefined],
    ["a commit that says nothing", "wip"],
  ])("has a message from the files' names after %s", async (_, subject) => {
    const main = await repository()
    const task = (await main.task("please-make-it-work")).write({ "parser.ts": "export {}\n" })
    if (subject) task.commit({ "parser.ts": "export {}\n" }, subject)
    await task.call("land")
    expect(main.git("log", "-1", "--format=%s")).toContain("parser")
    expect(main.git("log", "-1", "--format=%B")).not.toMatch(/wip|please/)
  })

  test("has a message that covers what was never committed too", async () => {
    const main = await repository()
    await (await main.task()).commit({ "f.txt": "f\n" }, "Add f").write({ "parser.ts": "export {}\n" }).call("land")
    expect(main.git("log", "-1", "--format=%B")).toContain("parser")
  })

  test("has its message whole, whatever i18n.logOutputEncoding is", async () => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" }, "添加登录页面 and its form")
    main.git("config", "i18n.logOutputEncoding", "gbk")
    await task.call("land")
    expect(main.git("log", "-1", "--encoding=utf-8", "--format=%s")).toBe("添加登录页面 and its form")
  })
})

test.each(["cherry-pick", "revert"])("a land is refused in the middle of a %s", async (command) => {
  const main = await repository()
  const task = (await main.task()).commit({ "a.txt": "one\n" }).commit({ "a.txt": "two\n" })
  expect(() => task.git(command, "HEAD^")).toThrow()
  task.git("add", "a.txt")
  expect((await task.refused("land")).reason).toBe("conflict")
})

test("prepare runs again before the check after the person's own rebase has changed a lockfile", async () => {
  const main = await repository(
    {
      prepare: "mkdir -p node_modules && cp package-lock.json node_modules/",
      check: "cmp package-lock.json node_modules/package-lock.json",
    },
    { "package-lock.json": "1" },
  )
  const task = (await main.task()).commit({ "f.txt": "f" })
  await task.ready()
  main.commit({ "package-lock.json": "2" })
  task.git("rebase", "--quiet", "main")
  await task.call("land")
  expect(main.read("f.txt")).toBe("f")
})

test("a commit that was switched away from and back to has landed, and needs no snapshot", async () => {
  const main = await repository()
  const task = (await main.task()).commit({ "f.txt": "f" })
  task.git("switch", "--quiet", "--detach", "HEAD~")
  task.git("switch", "--quiet", "-")
  expect((await task.commit({ "g.txt": "g" }).call("land")).notes ?? []).toEqual([])
  expect(await main.snapshots()).toEqual([])
})

test("`git add -N` is no yes to a file that needs a look", async () => {
  const main = await repository()
  const task = (await main.task()).write({ ".env.local": "KEY=1\n", "f.txt": "f\n" })
  task.git("add", "-N", ".")
  expect(await task.refused("land")).toMatchObject({ reason: "review", files: [".env.local"] })
  expect((await task.call("handoff")).left).toEqual([".env.local"])
  task.git("add", ".env.local")
  await task.call("land")
  expect(main.added()).toEqual([".env.local", "f.txt"])
})

test("the markers of a conflict that was added without being settled do not land", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "a.txt": lines([5, "ours"]) })
  main.commit({ "a.txt": lines([5, "theirs"]) })
  await task.call("update", { resolve: true })
  task.git("add", "--all")
  expect(await task.refused("land")).toMatchObject({ reason: "conflict", files: ["a.txt"] })
})

test("a commit that has what setup wrote lands only by a squash", async () => {
  const main = await repository({ setup: "echo password >> b.txt" })
  const task = (await main.task()).commit({ "f.txt": "f" }, "Add f", "--all")
  expect(await task.refused("land", { mode: "rebase" })).toMatchObject({ reason: "review", files: ["b.txt"] })
  await task.call("land")
  expect(main.git("log", "--patch")).not.toContain("password")
})

test("a rebase that would meet a conflict which a merge has settled names the other modes", async () => {
  const main = await repository()
  const task = (await main.task()).commit({ "b.txt": "mine\n" })
  main.commit({ "b.txt": "theirs\n" })
  await task.call("update", { resolve: true })
  task.commit({ "b.txt": "both\n" })
  expect((await task.refused("land", { mode: "rebase" })).message).toContain("Use the mode squash or merge")
})
