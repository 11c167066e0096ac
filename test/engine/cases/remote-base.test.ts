import { describe, expect, test } from "bun:test"
import { cases } from "./support.js"

// A base that is named as a remote's branch, where the local branch of that name is somewhere else.

const { repository } = cases()

describe("beside a local commit that is not pushed", () => {
  async function clear(options = {}) {
    const main = await repository(options)
    const { origin, other } = main.remote()
    main.commit({ "private.txt": "private\n" })
    const task = (await main.task("task", { base: "origin/main" })).commit({ "f.txt": "f\n" })
    return { main, origin, other, task }
  }

  test("an update follows the remote, and a publish pushes the work alone", async () => {
    const { main, origin, other, task } = await clear()
    expect((await task.call("update")).updated).toBe(false)
    expect((await main.rpc("list", { work: true })).worktrees[0].work.behind).toBe(0)
    other.commit({ "g.txt": "g\n" }).git("push", "--quiet")
    await task.call("update")
    expect(origin.added((await task.call("publish")).branch)).toEqual(["f.txt", "g.txt"])
  })

  test("a restored worktree still follows it", async () => {
    const { main, task } = await clear()
    await main.undo(await task.call("remove"))
    expect((await task.call("update")).updated).toBe(false)
  })

  test("a failed check does not lead to a push of that commit", async () => {
    const { origin, task } = await clear({ check: "false" })
    await expect(task.call("land")).rejects.toMatchObject({ reason: "command" })
    expect(await task.refused("publish")).toMatchObject({ reason: "review", files: ["private.txt"] })
    await task.call("update")
    expect(origin.added((await task.call("publish")).branch)).toEqual(["f.txt"])
  })

  test("a worktree that has landed follows the local branch, until that is undone", async () => {
    const { main, task } = await clear()
    const landed = await task.call("land", { remove: false })
    expect([(await task.call("update")).updated, task.added()]).toEqual([false, ["f.txt", "private.txt"]])
    await main.undo(landed)
    expect([(await task.call("update")).updated, task.added()]).toEqual([false, ["f.txt"]])
  })

  test("a land that conflicts with that commit says to resolve onto the local branch", async () => {
    const { task } = await clear()
    const { message } = await task.commit({ "private.txt": "mine\n" }).refused("land")
    const [, onto] = message.match(/`onto` (\S+)/)
    expect((await task.call("update", { onto, resolve: true })).conflicts).toEqual(["private.txt"])
    task.commit({ "private.txt": "both\n" }, "Settle")
    expect((await task.refused("publish")).reason).toBe("review")
  })

  test("a publish after a land asks first", async () => {
    const { origin, task } = await clear()
    await task.call("land", { remove: false })
    const { message } = await task.commit({ "g.txt": "g\n" }).refused("publish")
    await task.call("update", { onto: message.match(/`onto` (\S+)\./)[1] })
    expect(origin.added((await task.call("publish")).branch)).toEqual(["g.txt"])
  })

  test.each([{ from: "origin/topic" }, { pr: 7 }])("the option holds for a worktree with %j", async (input) => {
    const { main, other } = await clear({ base: "origin/main" })
    other.commit({ "g.txt": "g\n" }).git("push", "--quiet", "origin", "HEAD:topic", "HEAD:refs/pull/7/head")
    const { directory } = await main.rpc("create", { name: "theirs", ...input })
    expect((await main.rpc("update", { directory })).updated).toBe(false)
  })

  test("once its base is deleted, it follows the default branch on that remote", async () => {
    const { main, other } = await clear()
    other.git("push", "--quiet", "origin", "HEAD:release")
    main.git("fetch", "--quiet")
    const task = await main.task("second", { base: "origin/release" })
    other.commit({ "g.txt": "g\n" }).git("push", "--quiet", "origin", "HEAD:main", ":release")
    main.git("fetch", "--quiet", "--prune")
    await task.call("update")
    expect(task.added()).toEqual(["g.txt"])
  })
})

describe("in a fork", () => {
  async function fork(how: string) {
    const main = await repository()
    const { other: upstream } = main.remote()
    main.git("remote", "add", "upstream", upstream.directory)
    upstream.commit({ "e.txt": "e\n" })
    main.git("fetch", "--quiet", "upstream")
    const task = (await main.task("task", how === "base" ? { base: "upstream/main" } : {})).commit({ "f.txt": "f\n" })
    if (how === "onto") await task.call("update", { onto: "upstream/main" })
    return { main, upstream, task }
  }

  test.each(["base", "onto"])("an update fetches and follows the remote that `%s` has named", async (how) => {
    const { upstream, task } = await fork(how)
    upstream.commit({ "g.txt": "g\n" })
    await task.call("update")
    expect(task.added()).toEqual(["e.txt", "f.txt", "g.txt"])
  })

  test("a land moves the local branch up to that remote first", async () => {
    const { main, task } = await fork("base")
    await task.call("land")
    expect(main.added()).toEqual(["e.txt", "f.txt"])
  })
})

test("where the base and its remote have diverged, an update takes none of the remote's commits away", async () => {
  const main = await repository()
  const { other } = main.remote()
  const task = (await main.task()).commit({ "f.txt": "f\n" })
  other.commit({ "g.txt": "g\n" }).git("push", "--quiet")
  await task.call("update")
  main.commit({ "e.txt": "e\n" })
  expect((await task.call("update")).notes).toEqual([expect.stringContaining("diverged")])
  expect(task.added()).toEqual(["f.txt", "g.txt"])
})
