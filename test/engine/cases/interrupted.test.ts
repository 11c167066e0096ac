import { describe, expect, test } from "bun:test"
import { readdirSync, rmSync, statSync, watch } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { canMount, fill, mount } from "../../support/disks.js"
import { cases, type Checkout, lines, MIB, refusal, type Repo } from "./support.js"

// Real kills and a really full disk, at a real size. test/faults tries every point, on small repositories.

const { t, repository, repositoryOn } = cases()
const methods = ["land", "update", "handoff"]
const inputOf = (method: string) => (method === "land" ? { message: "Land", remove: false } : {})
const numbered = (count: number, text: (at: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`many/${at}.txt`, text(at)]))

/** The checkout whose files a method brings, and the one that it writes them to. */
const ends = (method: string, main: Repo, task: Checkout) => (method === "update" ? [main, task] : [task, main])

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Kills a call, and with `group` its git too, as `folder` first changes. Then it recovers. */
async function killAndRecover(task: Checkout, method: string, folder: string, group: boolean) {
  const { repo } = task
  const { child } = repo.apart(method, { directory: task.directory, ...inputOf(method) })
  const watcher = watch(folder, () => {
    watcher.close()
    if (isAlive(child.pid)) process.kill(group ? -child.pid : child.pid, "SIGKILL")
  })
  await child.exited
  watcher.close()
  await until(() => !isAlive(-child.pid), { what: "the end of its git" })

  await repo.project.refresh()
  expect((await repo.rpc("status")).problems).toEqual([])
}

/** The same, and runs the call again if it was taken back. */
async function killAndFinish(task: Checkout, method: string, folder: string, group: boolean, isDone: () => boolean) {
  const { repo } = task
  const before = repo.state()
  await killAndRecover(task, method, folder, group)
  if (repo.since(before).length === 0) await task.call(method, inputOf(method))
  expect(isDone()).toBe(true)
  expect([...repo.state().keys()].filter((name) => name.endsWith(".lock"))).toEqual([])
}

test("an uncommitted line in a 39 MB file survives a kill as update writes it", async () => {
  const filler = `${"x".repeat(999)}\n`.repeat(39_000)
  const text = (first: string, last: string) => `${first}\n${lines()}${filler}${lines()}${last}\n`
  const main = await repository({}, { "data/large.txt": text("first", "last") })
  const task = (await main.task()).write({ "data/large.txt": text("first", "mine") })
  main.commit({ "data/large.txt": text("theirs", "last") })
  const isDone = () => task.read("data/large.txt") === text("theirs", "mine") && task.head() === main.head()
  await killAndFinish(task, "update", task.at("data"), true, isDone)
  expect(task.status()).toBe(" M data/large.txt")
})

describe.each(methods)("%s", (method) => {
  test.each([
    ["alone", false],
    ["with its git", true],
  ])("is undone or finished when it is killed %s among many files", async (_, group) => {
    const changed = numbered(400, (at) => `new ${at}\n`)
    const main = await repository(
      {},
      numbered(400, (at) => `old ${at}\n`),
    )
    const task = await main.task()
    const [from, to] = ends(method, main, task)
    from.commit(changed, "Change them all")
    to.write({ "a.txt": "mine\n" })
    const wanted = { ...to.files(), ...changed }
    await killAndFinish(task, method, to.at("many"), group, () => Bun.deepEquals(to.files(), wanted))
    expect(to.git("diff", "--cached", "--name-only")).toBe("")
    if (method !== "handoff") expect([to.status(), to.head()]).toEqual([" M a.txt", from.head()])
  })

  test.skipIf(!canMount)("changes nothing when the disk fills, and says why", async () => {
    using disk = mount(t.sandbox, ["-t", "tmpfs", "-o", "size=16m", "none"])
    const main = await repositoryOn(disk.at)
    main.commit(numbered(12, (at) => `old ${at}\n`))
    const task = await main.task()
    const [from, to] = ends(method, main, task)
    const changed = numbered(12, (at) => `new ${at}\n`.repeat(40_000))
    from.commit(changed, "Change them all")
    to.write({ "a.txt": "mine\n" })
    write(disk.at, { "filler/room": Buffer.alloc(2 * MIB) })
    fill(path.join(disk.at, "filler"))
    rmSync(path.join(disk.at, "filler/room"))

    expect((await task.refused(method, inputOf(method))).reason).toBe("space")
    rmSync(path.join(disk.at, "filler"), { recursive: true })
    await task.call(method, inputOf(method))
    expect([to.read("a.txt"), to.read("many/11.txt") === changed["many/11.txt"]]).toEqual(["mine\n", true])
  })
})

describe("a reset that is cut short as it copies an included file", () => {
  async function including(main: Repo, bytes: number) {
    main.commit({ ".gitignore": "*.db\n", ".worktreeinclude": "*.db\n", "data/tracked.txt": "" })
    const task = await main.task()
    main.write({ "data/seed.db": Buffer.alloc(bytes, "x") })
    return task
  }

  test.skipIf(!canMount)("by a full disk leaves no part of that file", async () => {
    using disk = mount(t.sandbox, ["-t", "tmpfs", "-o", "size=16m", "none"])
    const task = await including(await repositoryOn(disk.at), 10 * MIB)
    expect((await refusal(task.call("reset"))).message).toContain("was reset")
    expect(readdirSync(task.at("data"))).toEqual(["tracked.txt"])
  })

  test("by a kill has the whole file after recovery", async () => {
    const task = await including(await repository(), 100 * MIB)
    await killAndRecover(task, "reset", task.at("data"), true)
    expect(readdirSync(task.at("data")).toSorted()).toEqual(["seed.db", "tracked.txt"])
    expect(statSync(task.at("data/seed.db")).size).toBe(100 * MIB)
  })
})
