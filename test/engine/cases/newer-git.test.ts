import { describe, expect, test } from "bun:test"
import path from "node:path"
import { base, cases, refusal } from "./support.js"

// NEWER_GIT is the path of a second git, for the features that the system's lacks.

const { t, open, repository, pathWithGit } = cases()
const git = process.env.NEWER_GIT ? path.resolve(process.env.NEWER_GIT) : Bun.which("git")
const version = /\d+\.\d+\.\d+/.exec(Bun.spawnSync([git, "--version"]).stdout.toString())[0]
const lacks = (since: string) => !Bun.semver.satisfies(version, `>=${since}`)
t.sandbox.env.PATH = pathWithGit("", git)

describe.skipIf(lacks("2.45"))("with reftables", () => {
  const reftable = () => {
    const primary = t.sandbox.folder("reftable")
    t.git(primary, "init", "--quiet", "--ref-format=reftable", "--initial-branch=main")
    t.commit(primary, base)
    return open(primary)
  }

  test.each([
    ["--expire=now", []],
    ["--expire=now", ["reset", "--quiet", "--hard"]],
    ["--expire-unreachable=now", ["commit", "--quiet", "--allow-empty", "--message", "Go on"]],
  ])("a file that an amend took out of git needs a look after git reflog expire %s and %j", async (option, next) => {
    const task = (await (await reftable()).task()).commit({ "g.txt": "g\n", "local.json": "the real key\n" })
    task.git("rm", "--quiet", "--cached", "local.json")
    task.git("commit", "--quiet", "--amend", "--no-edit")
    task.git("reflog", "expire", option, "--all")
    if (next.length > 0) task.git(...next)
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["local.json"] })
  })

  test("a new file lands while the reflog is whole", async () => {
    const main = await reftable()
    const task = (await main.task()).write({ "new.txt": "new\n" })
    for (const step of [[], ["--amend"], []])
      task.git("commit", "--quiet", "--allow-empty", "--message", "Step", ...step)
    await task.call("land")
    expect(main.read("new.txt")).toBe("new\n")
  })

  test.each(["cherry-pick", "revert"])("a land is refused in the middle of a %s", async (command) => {
    const main = await reftable()
    const start = main.head()
    const task = (await main.task()).commit({ "a.txt": "one\n" }).commit({ "a.txt": "two\n" })
    expect(() => task.git(command, "HEAD^")).toThrow()
    task.git("add", "a.txt")
    expect((await refusal(task.call("land"))).reason).toBe("conflict")
    expect(main.head()).toBe(start)
  })
})

test.skipIf(lacks("2.41"))("a rebase lands no merge commit, whatever rebase.rebaseMerges is", async () => {
  const main = await repository()
  const task = await main.task()
  task.git("switch", "--quiet", "--create", "side")
  task.commit({ "side.txt": "side\n" }).git("switch", "--quiet", "-")
  task.commit({ "f.txt": "f\n" }).git("merge", "--quiet", "--no-edit", "side")
  main.commit({ "a.txt": "moved on\n" }).git("config", "rebase.rebaseMerges", "true")
  await task.call("land", { mode: "rebase" })
  expect([main.git("rev-list", "--merges", "main"), main.added()]).toEqual(["", ["f.txt", "side.txt"]])
})

test.skipIf(lacks("2.54"))("a hook in git's configuration that allows only branches stops no removal", async () => {
  const main = await repository()
  const task = (await main.task("task", { branch: null })).commit({ "new.txt": "new\n" }).write({ "a.txt": "edited\n" })
  main.hook("only-branches", `! grep " refs/" | grep -qv " refs/heads/"`)
  main.git("config", "hook.guard.event", "reference-transaction")
  main.git("config", "hook.guard.command", main.at(".git/hooks/only-branches"))
  const back = await main.restore((await task.call("remove", { force: true })).snapshot)
  expect([back.read("new.txt"), back.read("a.txt")]).toEqual(["new\n", "edited\n"])
})

test.skipIf(lacks("2.45"))("a git that is killed as it tidies up after a land's commit leaves no lock", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "f.txt": "f\n" })
  main.hook("reference-transaction", `[ "$1" = prepared ] && grep -q " AUTO_MERGE$" && kill -9 $PPID\nexit 0`)
  expect((await task.refused("land")).message).toContain("SIGKILL")
})
