import { describe, expect, test } from "bun:test"
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import path from "node:path"
import { spawnEngine } from "../../support/child.js"
import { gitPause } from "../../support/git-pause.js"
import { cases, type Checkout, lines, refusal, type Repo } from "../cases/support.js"

// A person who finds an operation cut short, or who waits for a slow one, goes on working in the checkout.

const { t, repository, barrier } = cases()
const pause = gitPause(t.sandbox)
const old = { "one.txt": "old\n", "two.txt": "old\n", "three.txt": "old\n", "deep/gone.txt": "old\n" }
const work = {
  "one.txt": "new\n",
  "two.txt": "new\n",
  "three.txt": "new\n",
  "deep/gone.txt": null,
  "added.txt": "new\n",
}

/** Kills a call once the files of `checkout` have changed, and its index has not. */
const killHalfWay = (task: Checkout, method: string, input: object, checkout: Checkout) =>
  kill(task, method, input, ["before", `${checkout.directory} *--refresh`])

async function kill(task: Checkout, method: string, input: object, at: Parameters<typeof pause.at>) {
  await using child = spawnEngine(t.sandbox, { env: pause.env })
  using _ = { [Symbol.dispose]: pause.clear }
  const doomed = await child.open(task.repo.directory)
  pause.at(...at)
  const cutShort = doomed.rpc(method, { directory: task.directory, ...input }).catch(() => {})
  await pause.reached()
  await child.kill()
  await cutShort
}

/** Recovers, and returns the folder that `status` names, if it names one. */
async function recover(main: Repo) {
  await main.project.refresh()
  const { problems } = await main.rpc("status")
  expect(problems.length).toBeLessThan(2)
  return problems[0]?.match(/ ones are in (\S+)\. /)[1]
}

const kept = (folder: string, name: string) => readFileSync(path.join(folder, name), "utf8")
const unlock = (checkout: Checkout) =>
  rmSync(checkout.git("rev-parse", "--path-format=absolute", "--git-path", "index.lock"))

describe("after a land was killed half-way", () => {
  async function halfLanded() {
    const main = await repository({}, old)
    main.git("switch", "--quiet", "--create", "other")
    main.commit({ "one.txt": "other\n", "deep/gone.txt": null }).git("switch", "--quiet", "main")
    const task = (await main.task()).commit(work)
    await killHalfWay(task, "land", { message: "Land" }, main)
    expect([main.read("one.txt"), main.has("deep")]).toEqual(["new\n", false])
    return main
  }

  function repair(main: Repo) {
    unlock(main)
    main.git("restore", ".")
    main.git("clean", "--force", "--quiet")
  }

  test("a checkout that was repaired with git is left as it is, with nothing to look at", async () => {
    const main = await halfLanded()
    repair(main)
    expect([await recover(main), main.status()]).toEqual([undefined, ""])
  })

  test("later commits and edits stay", async () => {
    const main = await halfLanded()
    repair(main)
    main.commit({ "one.txt": "committed\n" }).write({ "two.txt": "edited\n", deep: null }).write({ deep: "a file\n" })
    const before = main.files()
    const folder = await recover(main)
    expect([main.files(), kept(folder, "two.txt"), kept(folder, "deep/gone.txt")]).toEqual([before, "old\n", "old\n"])
  })

  test("another branch gets none of the old files", async () => {
    const main = await halfLanded()
    repair(main)
    main.git("switch", "--quiet", "other")
    await recover(main)
    expect([main.status(), main.read("one.txt")]).toEqual(["", "other\n"])
  })

  test("the same work, merged by hand, stays", async () => {
    const main = await halfLanded()
    repair(main)
    main.git("merge", "--quiet", "--squash", "work/task")
    main.git("commit", "--quiet", "--message", "By hand")
    await recover(main)
    expect([main.status(), main.read("one.txt")]).toEqual(["", "new\n"])
  })

  test("what the person has not touched is still taken back", async () => {
    const main = await halfLanded()
    unlock(main)
    main.commit({ "one.txt": "committed\n" })
    await recover(main)
    expect([main.status(), main.read("one.txt"), main.read("two.txt")]).toEqual(["", "committed\n", "old\n"])
  })

  test("a file that was written while git was locked out gives way to the old one, and is kept", async () => {
    const main = await halfLanded()
    main.write({ "one.txt": "edited\n" })
    expect([kept(await recover(main), "one.txt"), main.status()]).toEqual(["edited\n", ""])
  })
})

test("uncommitted work that a killed reset had taken is kept, and so is what was written in its place", async () => {
  const main = await repository({}, old)
  const task = (await main.task())
    .stage({ "one.txt": "before\n" })
    .write({ "notes/a": "before\n", "notes/b": "before\n" })
  await killHalfWay(task, "reset", {}, task)
  unlock(task)
  task.write({ "one.txt": "after\n", "notes/a": "after\n" })
  const folder = await recover(main)
  expect(["one.txt", "notes/a", "notes/b"].map(task.read)).toEqual(["after\n", "after\n", "before\n"])
  expect([kept(folder, "one.txt"), kept(folder, "notes/a")]).toEqual(["before\n", "before\n"])
})

test("work that a killed land had committed stays on its branch, if the worktree has left that", async () => {
  const main = await repository({}, old)
  const task = (await main.task()).write(work)
  await killHalfWay(task, "land", { message: "Land" }, main)
  task.git("switch", "--quiet", "--create", "hotfix", "main")
  await recover(main)
  expect([main.git("show", "work/task:added.txt"), main.status(), task.status()]).toEqual(["new", "", ""])
})

describe("when a checkout is taken away from the commit that a killed land had made", () => {
  async function left(leave: (task: Checkout) => void) {
    const main = await repository({}, old)
    const task = (await main.task()).commit({ "mine.txt": "mine\n" }).write(work)
    task.git("switch", "--quiet", "--detach")
    main.git("branch", "--force", "work/task", "main")
    await killHalfWay(task, "land", { message: "Land" }, main)
    leave(task)
    await main.project.refresh()
    return { main, problems: (await main.rpc("status")).problems }
  }

  test.each([
    ["a switch", ["switch", "--quiet", "--create", "hotfix", "main"]],
    ["a reset", ["reset", "--quiet", "--hard", "main"]],
  ])("by %s, the work is on a branch that status names", async (_, args) => {
    const { main, problems } = await left((task) => task.git(...args))
    const [, branch, notice] = problems.join().match(/on the branch (\S+)\. .* delete (\S+)\.$/)
    expect(["mine.txt", "added.txt"].map((name) => main.git("show", `${branch}:${name}`))).toEqual(["mine", "new"])
    rmSync(notice)
    expect((await main.rpc("status")).problems).toEqual([])
  })

  test("and the person has made a branch of it, no other is made", async () => {
    const { main, problems } = await left((task) => {
      task.git("branch", "mine")
      task.git("switch", "--quiet", "work/task")
    })
    expect([problems, main.git("branch", "--list", "rescued-*")]).toEqual([[], ""])
  })
})

test("commits that a killed land was squashing get a branch, if the worktree has been forced off its own", async () => {
  const main = await repository({}, old)
  const task = (await main.task()).commit(work)
  const mine = task.head()
  await kill(task, "land", { message: "Land" }, ["before", "commit?--quiet"])
  unlock(task)
  task.git("switch", "--quiet", "--force", "--create", "hotfix", "main")
  await main.project.refresh()
  const [, branch] = (await main.rpc("status")).problems.join().match(/on the branch (\S+)\. /)
  expect(main.head(branch)).toBe(mine)
})

test.each([
  ["stash", ["stash", "--quiet"]],
  ["restore", ["restore", "--staged", "--worktree", "."]],
])("commits that a killed land was squashing get a branch, if `git %s` has taken their changes", async (_, args) => {
  const main = await repository({}, old)
  const task = (await main.task()).commit(work)
  const mine = task.head()
  await kill(task, "land", { message: "Land" }, ["before", "commit?--quiet"])
  unlock(task)
  task.git(...args)
  await main.project.refresh()
  const [, branch] = (await main.rpc("status")).problems.join().match(/on the branch (\S+)\. /)
  expect([main.head(branch), task.status()]).toEqual([mine, ""])
})

describe("an edit in a worktree that an undo was bringing back", () => {
  async function removed() {
    const setup = barrier()
    const main = await repository({}, old)
    const task = (await main.task()).write(work)
    const { operation } = await task.call("remove", { force: true })
    return { main, task, operation, setup }
  }

  test("is in a snapshot that status names after a kill, until that is restored", async () => {
    const { main, task, operation, setup } = await removed()
    await using child = spawnEngine(t.sandbox)
    const doomed = await child.open(main.directory, { setup: setup.command })
    const cutShort = doomed.rpc("undo", { id: operation }).catch(() => {})
    await setup.reached()
    await child.kill()
    await cutShort
    task.write({ "one.txt": "meanwhile\n" })
    await main.project.refresh()
    const [, id] = (await main.rpc("status")).problems.join().match(/the snapshot (\S+)\. /)
    await main.rpc("restore", { id })
    expect([task.read("one.txt"), (await main.rpc("status")).problems]).toEqual([
      "meanwhile\n",
      [expect.stringMatching(/^`setup` was cut short .* one\.txt changed/)],
    ])
  })

  test("is in a snapshot that the error names after a cancel", async () => {
    const { main, task, operation, setup } = await removed()
    await using child = spawnEngine(t.sandbox)
    const other = await child.open(main.directory, { setup: setup.command })
    const refused = refusal(other.rpc("undo", { id: operation }))
    await setup.reached()
    task.write({ "one.txt": "meanwhile\n" })
    await task.call("cancel")
    const [, id] = (await refused).message.match(/the snapshot (\S+)\. /)
    await main.rpc("restore", { id })
    expect(task.read("one.txt")).toBe("meanwhile\n")
  })
})

describe("a land that was killed after it had moved the branch", () => {
  async function moved(into: string) {
    const main = await repository({}, old)
    main.remote()
    main.git("branch", "other")
    const task = (await main.task()).write(work)
    await kill(task, "land", { message: "Land", into }, ["after", "update-ref*-m?land?task-"])
    return { main, task, landed: main.head(into) }
  }

  test("stands if that has been pushed", async () => {
    const { main, landed } = await moved("main")
    main.git("push", "--quiet")
    await recover(main)
    expect([main.head(), main.status(), main.read("added.txt")]).toEqual([landed, "", "new\n"])
  })

  test("is finished then, with its event and its removal, and cannot be undone", async () => {
    const { main, task, landed } = await moved("main")
    main.git("push", "--quiet")
    await recover(main)
    expect([main.project.events("landed"), existsSync(task.directory)]).toMatchObject([[{ commit: landed }], false])
    expect((await refusal(main.rpc("undo"))).reason).toBe("conflict")
  })

  test("stands if the person has committed in the worktree, and that lands next", async () => {
    const { main, task } = await moved("main")
    task.commit({ "more.txt": "more\n" })
    await recover(main)
    await task.call("land")
    expect(["added.txt", "more.txt"].map(main.read)).toEqual(["new\n", "more\n"])
  })

  test("stands if that has been checked out", async () => {
    const { main, landed } = await moved("other")
    main.git("switch", "--quiet", "other")
    await recover(main)
    expect([main.head(), main.status(), main.read("added.txt")]).toEqual([landed, "", "new\n"])
  })
})

test.each(["carry", "handoff"])(
  "work that a killed %s had copied is kept, if it was discarded at its source",
  async (method) => {
    const main = await repository({}, old)
    const task = await main.task()
    const [from, to] = method === "carry" ? [main, task] : [task, main]
    from.write({ "one.txt": "discarded\n", "two.txt": "still there\n" })
    await killHalfWay(task, method, {}, to)
    if (method === "carry") unlock(from)
    from.git("restore", "one.txt")
    const folder = await recover(main)
    expect([readdirSync(folder), kept(folder, "one.txt")]).toEqual([["one.txt"], "discarded\n"])
    expect([from.read("two.txt"), to.status()]).toEqual(["still there\n", ""])
  },
)

describe("when a land is cancelled in its check", () => {
  async function cancelled(meanwhile: (task: Checkout) => void) {
    const check = barrier()
    const main = await repository({ check: check.command }, old)
    const task = (await main.task()).commit({ "mine.txt": "mine\n" })
    task.git("switch", "--quiet", "--detach")
    main.commit(work)
    const refused = refusal(task.call("land", { message: "Land" }))
    await check.reached()
    meanwhile(task)
    await task.call("cancel")
    return { task, message: (await refused).message }
  }

  test("an edit of a file that it had updated stays", async () => {
    const { task, message } = await cancelled((checkout) => checkout.write({ "one.txt": "edited\n" }))
    expect([task.read("one.txt"), task.read("two.txt")]).toEqual(["edited\n", "old\n"])
    expect(message).toContain("They stay as they are")
  })

  test("a branch that the worktree has switched to keeps its files and index", async () => {
    const { task } = await cancelled((checkout) => checkout.git("switch", "--quiet", "--create", "side"))
    expect([task.status(), task.read("one.txt")]).toEqual(["", "new\n"])
  })
})

test("what a refusing hook made of an updated file gives way to the old one, and is kept", async () => {
  const main = await repository({}, { "both.txt": lines() })
  const task = (await main.task()).write({ "both.txt": lines([1, "mine"]) })
  main.commit({ "both.txt": lines([18, "theirs"]) })
  main.hook("pre-commit", "echo formatted >> both.txt; exit 1")
  await refusal(task.call("land", { message: "Land" }))
  expect(task.read("both.txt")).toBe(lines([1, "mine"]))
  expect(kept(await recover(main), "both.txt")).toBe(`${lines([1, "mine"], [18, "theirs"])}formatted\n`)
})

describe("after a land was killed in its check", () => {
  async function killed(main: Repo, task: Checkout) {
    const check = barrier()
    await using child = spawnEngine(t.sandbox)
    const doomed = await child.open(main.directory, { check: check.command })
    const cutShort = doomed.rpc("land", { directory: task.directory, message: "Land" }).catch(() => {})
    await check.reached()
    await child.kill()
    await cutShort
  }

  test("a merge that the person has begun keeps what the update brought", async () => {
    const main = await repository({}, old)
    const task = (await main.task()).commit({ "one.txt": "mine\n" })
    main.commit({ "two.txt": "theirs\n" })
    await killed(main, task)
    main.commit({ "one.txt": "theirs\n" })
    expect(() => task.git("merge", "main")).toThrow()
    await recover(main)
    task.stage({ "one.txt": "both\n" }).git("commit", "--quiet", "--no-edit")
    await task.call("land", { message: "Land" })
    expect(["one.txt", "two.txt"].map(main.read)).toEqual(["both\n", "theirs\n"])
  })

  test("a rebase that the person has begun keeps its HEAD", async () => {
    const main = await repository({}, old)
    const task = (await main.task()).commit({ "one.txt": "mine\n" })
    task.git("switch", "--quiet", "--detach")
    main.commit({ "two.txt": "theirs\n" })
    await killed(main, task)
    task.git("-c", "sequence.editor=echo break >>", "rebase", "--quiet", "--interactive", "main")
    const head = task.head()
    await recover(main)
    expect([task.head(), task.read("two.txt")]).toEqual([head, "theirs\n"])
  })
})

describe("an undo of a land that was killed", () => {
  async function undoing(at?: Parameters<typeof pause.at>) {
    const setup = barrier()
    const main = await repository({}, old)
    const base = main.head()
    const task = (await main.task()).commit({ "mine.txt": "mine\n" }).write(work)
    const { operation } = await task.call("land", { message: "Land" })
    await using child = spawnEngine(t.sandbox, { env: pause.env })
    using _ = { [Symbol.dispose]: pause.clear }
    const doomed = await child.open(main.directory, at ? {} : { setup: setup.command })
    if (at) pause.at(...at)
    const cutShort = doomed.rpc("undo", { id: operation }).catch(() => {})
    await (at ? pause : setup).reached()
    await child.kill()
    await cutShort
    return { main, task, base }
  }

  test("in its setup is rolled back under a commit on the branch, and can be done again once that has gone", async () => {
    const { main, task, base } = await undoing()
    main.commit({ "other.txt": "other\n" })
    await main.project.refresh()
    expect([main.read("mine.txt"), main.status(), task.has(".")]).toEqual(["mine\n", "", false])
    main.git("reset", "--quiet", "--hard", "HEAD^")
    await main.rpc("undo")
    expect([main.head(), task.read("one.txt")]).toEqual([base, "new\n"])
  })

  test("in its setup leaves the branch alone if the person has committed in the worktree, and that lands", async () => {
    const { main, task } = await undoing()
    task.commit({ "more.txt": "more\n" })
    await recover(main)
    await task.call("land", { message: "Again" })
    expect(["mine.txt", "one.txt", "more.txt"].map(main.read)).toEqual(["mine\n", "new\n", "more\n"])
  })

  test.each(["main", "task"])("once it had moved the branch is finished, under a commit in %s", async (where) => {
    const { main, task } = await undoing(["after", "repo-?????? *update-ref*-m?undo"])
    unlock(main)
    ;({ main, task })[where].commit({ "other.txt": "other\n" })
    await recover(main)
    expect([main.has("mine.txt"), main.project.events("created", task.directory).length]).toEqual([false, 2])
    await task.call("land", { message: "Again" })
    expect(["mine.txt", "one.txt", "other.txt"].map(main.read)).toEqual(["mine\n", "new\n", "other\n"])
  })
})
