import { describe, expect, test } from "bun:test"
import { readFileSync, rmSync } from "node:fs"
import { until } from "../../../packages/testkit/index.js"
import { DAY } from "../../support/clock.js"
import { cases, type Checkout, lines, MIB, type Repo } from "./support.js"

// What counts as a worktree's work, and so what lands.

const { t, repository } = cases()
const keep = { remove: false }

describe("a new file that needs a look", () => {
  const key = ["BEGIN", "END"].map((word) => `-----${word} OPENSSH PRIVATE KEY-----\n`).join("bm90IGEga2V5\n")

  /** Each leaves something untracked in the worktree, and returns its name at the top level. */
  const kinds: Record<string, (task: Checkout, main: Repo) => string> = {
    "has a secret's name": (task) => (task.write({ ".env.local": "A=1\n" }), ".env.local"),
    "holds a private key": (task) => (task.write({ "notes.txt": key }), "notes.txt"),
    "is over 5 MiB": (task) => (task.write({ "dump.sql": Buffer.alloc(5 * MIB + 1, "x") }), "dump.sql"),
    "is in a folder that tools make again"(task) {
      task.write({ ".venv/pyvenv.cfg": "home = /usr/bin\n", ".venv/lib/site.py": "" })
      return ".venv"
    },
    "is in a repository of its own"(task) {
      task.write({ "app/index.js": "scaffolded\n" }).git("init", "--quiet", "app")
      return "app"
    },
    "was taken out of git by the worktree"(task) {
      task.git("rm", "--quiet", "--cached", "b.txt")
      task.git("commit", "--quiet", "--message", "Stop tracking it")
      task.write({ "b.txt": "the real key\n" })
      return "b.txt"
    },
    "was taken out of git by a merge commit"(task, main) {
      main.commit({ "g.txt": "moved on\n" })
      task.git("merge", "--quiet", "--no-ff", "--no-commit", "main")
      task.git("rm", "--quiet", "--cached", "b.txt")
      task.git("commit", "--quiet", "--no-edit")
      task.write({ "b.txt": "the real key\n" })
      return "b.txt"
    },
    "was taken out of git by an amend"(task) {
      task.commit({ "g.txt": "g\n", "local.json": "the real key\n" })
      task.git("rm", "--quiet", "--cached", "local.json")
      task.git("commit", "--quiet", "--amend", "--no-edit")
      return "local.json"
    },
    "was ignored by a rule that is stashed"(task) {
      task.write({ ".gitignore": "scratch/\n", "scratch/notes.txt": "private\n" }).git("stash", "--quiet")
      return "scratch"
    },
    "was taken out of git by a commit that a rebase has dropped"(task, main) {
      kinds["was taken out of git by the worktree"](task, main)
      main.commit({ "b.txt": null })
      task.git("rebase", "--quiet", "main")
      return "b.txt"
    },
    ...Object.fromEntries(
      ["merge --no-edit", "rebase", "reset --keep"].map((command) => [
        `was ignored until git ${command}`,
        (task, main) => {
          main.commit({ ".gitignore": ".env\nnode_modules/\n" })
          task.write({ "out/report.txt": "private\n" }).git(...command.split(" "), "--quiet", "main")
          return "out"
        },
      ]),
    ),
    "is ignored by the target since the worktree began"(task, main) {
      main.commit({ ".gitignore": `${main.read(".gitignore")}local.json\n` })
      task.write({ "local.json": "{}\n" })
      return "local.json"
    },
    "is ignored by the start commit"(task) {
      task.commit({ ".gitignore": ".env\nnode_modules/\n" }).write({ "out/report.txt": "made\n" })
      return "out"
    },
    "is ignored by the source checkout"(task, main) {
      main.write({ "drafts/.gitignore": "*\n" })
      task.write({ "drafts/idea.txt": "an idea\n" })
      return "drafts"
    },
  }

  test.each(Object.keys(kinds))("stops a land if it %s", async (kind) => {
    const main = await repository({}, { ".gitignore": ".env\nnode_modules/\nout/\n" })
    const task = (await main.task()).commit({ "f.txt": "f\n" }, "Add f").write({ "plain.txt": "plain\n" })
    const name = kinds[kind](task, main)
    const { reason, files } = await task.refused("land")
    expect(reason).toBe("review")
    expect([...new Set(files.map((file) => file.split("/")[0]))]).toEqual([name])
  })

  test.each(["committed", "staged"])("still does after an update takes in its %s removal from git", async (state) => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    task.git("rm", "--quiet", "--cached", "b.txt")
    if (state === "committed") task.git("commit", "--quiet", "--message", "Stop tracking it")
    main.commit({ "b.txt": null })
    await task.write({ "b.txt": "the real key\n" }).call("update")
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["b.txt"] })
  })

  describe.each(["--expire=now", "--expire-unreachable=now"])("after git reflog expire %s", (option) => {
    // Git's times are whole seconds.
    const nextSecond = (end = Date.now() + 1100) => until(() => Date.now() > end)
    const later = {
      nothing: () => {},
      "a commit": (task) => task.git("commit", "--quiet", "--allow-empty", "--message", "Go on"),
      "a rebase": (task, main) => (main.commit({ "h.txt": "h\n" }), task.git("rebase", "--quiet", "main")),
    }

    test.each(Object.keys(later))("and then %s, includes one that an amend took out of git", async (step) => {
      const main = await repository()
      const task = await main.task()
      const name = kinds["was taken out of git by an amend"](task, main)
      task.git("reflog", "expire", option, "--all")
      later[step](task, main)
      expect(await task.refused("land")).toMatchObject({ reason: "review", files: [name] })
    })

    test("includes it after a removal and a restore too", async () => {
      const main = await repository()
      const task = await main.task()
      const name = kinds["was taken out of git by an amend"](task, main)
      task.git("reflog", "expire", option, "--all")
      const back = await main.restore((await task.call("remove", { force: true })).snapshot)
      expect(await back.refused("land")).toMatchObject({ reason: "review", files: [name] })
    })

    test.each(["before", "after"])("includes one that stopped a land %s that, and is saved anew", async (when) => {
      const main = await repository()
      const task = await main.task()
      const name = kinds["was taken out of git by an amend"](task, main)
      if (when === "before") await task.refused("land")
      task.git("reflog", "expire", option, "--all")
      if (when === "after") await task.refused("land")
      await nextSecond()
      rmSync(task.at(name))
      task.write({ [name]: "another key\n" })
      expect(await task.refused("land")).toMatchObject({ reason: "review", files: [name] })
    })

    test("does not include one that is made later", async () => {
      const main = await repository()
      const task = (await main.task()).commit({ "f.txt": "f\n" })
      task.git("commit", "--quiet", "--amend", "--message", "Add f")
      task.git("reflog", "expire", option, "--all")
      await nextSecond()
      await task.write({ "new.txt": "new\n" }).call("land")
      expect(main.read("new.txt")).toBe("new\n")
    })

    test("does not include one in a worktree that is still at its start", async () => {
      const main = await repository()
      const task = (await main.task()).write({ "new.txt": "new\n" })
      task.git("reflog", "expire", option, "--all")
      await task.call("land")
      expect(main.read("new.txt")).toBe("new\n")
    })
  })

  test("includes one that has been there for longer than git keeps a detour in the reflog", async () => {
    const task = (await (await repository()).task()).write({ "notes.txt": "private\n" })
    const after = (days: number, call) => (
      t.clock.advance(days * DAY),
      call().finally(() => t.clock.advance(-days * DAY))
    )
    await after(29, () => task.call("land", { dryRun: true }))
    expect(await after(31, () => task.refused("land"))).toMatchObject({ reason: "review", files: ["notes.txt"] })
  })

  test("includes one that was ignored until a switch", async () => {
    const main = await repository({}, { ".gitignore": "out/\n" })
    const task = (await main.task()).write({ "out/report.txt": "private\n" })
    main.commit({ ".gitignore": null }).git("branch", "other")
    await task.call("switch", { branch: "other" })
    expect(await task.refused("land", { into: "main" })).toMatchObject({ reason: "review", files: ["out/report.txt"] })
  })

  test("is named with the others, and lands after git add", async () => {
    const main = await repository()
    const task = (await main.task()).write({ ".env.local": "A=1\n", "key.txt": key })
    expect((await task.refused("land")).files?.toSorted()).toEqual([".env.local", "key.txt"])
    task.git("add", ".env.local")
    expect((await task.refused("land")).files).toEqual(["key.txt"])
    await task.write({ "key.txt": null }).call("land")
    expect(main.added()).toEqual([".env.local"])
  })
})

test("a file that the base deleted, and that the worktree makes again after a merge, needs no look", async () => {
  const main = await repository()
  const task = (await main.task()).commit({ "f.txt": "f\n" })
  main.commit({ "b.txt": null })
  task.git("merge", "--quiet", "--no-edit", "main")
  await task.write({ "b.txt": "again\n" }).call("land")
  expect(main.read("b.txt")).toBe("again\n")
})

test("other new files land with the rest, and ignored ones do not", async () => {
  const main = await repository()
  const plain = { ".env.example": "A=\n", "data.bin": Buffer.alloc(5 * MIB, "x"), "src/new.ts": "export {}\n" }
  await (await main.task()).write({ ...plain, ".env": "A=1\n", "node_modules/made.js": "" }).call("land")
  expect(main.added()).toEqual(Object.keys(plain))
})

describe("what setup wrote", () => {
  const setup = "echo $OPENCODE_WORKTREE_PORT > port.txt; echo made > generated.txt"

  test("is left out of a land and a handoff, and named", async () => {
    const main = await repository({ setup }, { "port.txt": "3000\n" })
    const task = (await main.task()).write({ "f.txt": "f\n" })
    const port = task.read("port.txt")
    await task.call("handoff")
    expect(main.status()).toBe("?? f.txt")
    const { files, left } = await task.call("land", keep)
    expect([files, left.toSorted()]).toEqual([[{ path: "f.txt", status: "added" }], ["generated.txt", "port.txt"]])
    expect([main.read("port.txt"), main.has("generated.txt"), task.read("port.txt")]).toEqual(["3000\n", false, port])
  })

  test("is still left out after an update", async () => {
    const main = await repository({ setup }, { "port.txt": "3000\n" })
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    main.commit({ "a.txt": "moved on\n" })
    await task.call("update")
    await task.call("land")
    expect([main.read("port.txt"), main.added()]).toEqual(["3000\n", ["f.txt", "port.txt"]])
  })

  test("is told from what somebody else writes while a reset runs it again", async () => {
    const main = await repository({ setup }, { "port.txt": "3000\n" })
    const task = await main.task()
    t.probe.on("reset.after", () => void task.write({ "a.txt": "typed\n", "notes.txt": "typed\n" }))
    await task.call("reset")
    expect((await task.refused("remove")).reason).toBe("dirty")
    task.git("add", ...(await task.refused("land")).files)
    const { files, left } = await task.call("land", keep)
    expect([files.map((file) => file.path), left]).toEqual([
      ["a.txt", "notes.txt"],
      ["generated.txt", "port.txt"],
    ])
  })

  test("is work once it has been changed", async () => {
    const main = await repository({ setup }, { "port.txt": "3000\n" })
    await (await main.task()).write({ "generated.txt": "by hand\n" }).call("land")
    expect([main.read("generated.txt"), main.read("port.txt")]).toEqual(["by hand\n", "3000\n"])
  })

  test("gives way to changes that were moved in, and is kept where a note says", async () => {
    const main = await repository({ setup }, { "port.txt": "3000\n" })
    main.write({ "port.txt": "3000\nmine\n", "generated.txt": "mine\n" })
    const { directory, notes } = await main.rpc("create", { name: "task", changes: "move" })
    const [, folder] = notes.join().match(/generated.txt, port.txt.* is in (\S+)\.$/)
    expect(readFileSync(`${folder}/generated.txt`, "utf8")).toBe("made\n")
    await main.rpc("land", { directory })
    expect([main.read("port.txt"), main.read("generated.txt")]).toEqual(["3000\nmine\n", "mine\n"])
  })

  test.each(["remove", "land"])("gives way to changes that an undo of %s has brought back", async (method) => {
    const main = await repository({ setup }, { "port.txt": "3000\n" })
    const task = (await main.task()).stage({ "port.txt": "3000\n", "generated.txt": "mine\n" })
    const { notes } = await main.undo(await task.call(method, method === "remove" ? { force: true } : {}))
    expect([task.read("generated.txt"), notes?.join()]).toEqual(["mine\n", expect.stringContaining("generated.txt")])
  })

  test("stays in an ignored file that was restored, and a note says where the earlier one is", async () => {
    const main = await repository({ setup: "echo made > .env" })
    const task = (await main.task()).write({ ".env": "mine\n" })
    const { notes } = await main.rpc("restore", { id: (await task.call("remove")).snapshot })
    const [, folder] = notes.join().match(/\.env.* is in (\S+)\.$/)
    expect([task.read(".env"), readFileSync(`${folder}/.env`, "utf8")]).toEqual(["made\n", "mine\n"])
  })

  test("stops a land whose hook adds it along with an edit of that file", async () => {
    const main = await repository({ setup: "echo port >> a.txt" })
    const task = (await main.task()).write({ "a.txt": `${lines([1, "mine"])}port\n` })
    main.hook("pre-commit", "git add a.txt")
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["a.txt"] })
  })

  test("is left out when it was committed, and a restore has written it again", async () => {
    const main = await repository({ setup: "echo port >> a.txt" })
    const task = await main.task()
    task.git("commit", "--quiet", "--all", "--message", "Commit it all")
    await main.undo(await task.call("remove"))
    await task.write({ "f.txt": "f\n" }).call("land")
    expect(main.read("a.txt")).toBe(lines())
  })

  test("is nothing to land by itself", async () => {
    const main = await repository({ setup })
    expect((await (await main.task()).refused("land")).reason).toBe("invalid")
  })
})

describe.each(["squash", "rebase", "merge"])("a %s lands only the worktree's own work", (mode) => {
  /** A branch with a commit that main lacks. */
  function branch(main: Repo, name: string) {
    main.git("switch", "--quiet", "--create", name)
    main.commit({ [`${name}.txt`]: "not for main\n" }).git("switch", "--quiet", "main")
  }

  async function landsAlone(task: Checkout) {
    await task.commit({ "f.txt": "f\n" }).call("land", { into: "main", mode })
    const everAdded = task.repo.git("log", "--format=", "--name-only", "main").split("\n")
    expect(everAdded.filter((name) => name && !["a.txt", "b.txt", ".gitignore"].includes(name))).toEqual(["f.txt"])
  }

  test("when it began on another branch", async () => {
    const main = await repository()
    branch(main, "develop")
    await landsAlone(await main.task("task", { base: "develop" }))
  })

  test("after a switch", async () => {
    const main = await repository()
    branch(main, "release")
    const task = await main.task()
    await task.call("switch", { branch: "release" })
    await landsAlone(task)
  })

  test("after a secret was amended out of the base", async () => {
    const main = (await repository()).commit({ "a.txt": "changed\n", "token.txt": "secret\n" })
    const task = await main.task()
    main.commit({ "token.txt": null }, "Change a", "--amend")
    await landsAlone(task)
  })
})

describe("the start follows", () => {
  test.each(["rebase", "merge"])("the user's own %s", async (command) => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    main.commit({ "gone.txt": "for a while\n" })
    task.git(command, "--quiet", "main")
    main.commit({ "gone.txt": null })
    const { files } = await task.call("land")
    expect(main.added()).toEqual(["f.txt"])
    expect(files).toEqual([{ path: "f.txt", status: "added" }])
  })

  test("the fork point, in a worktree that was made by hand", async () => {
    const main = await repository()
    main.git("worktree", "add", "--quiet", "-b", "by-hand", `${main.parent}/by-hand`)
    t.commit(`${main.parent}/by-hand`, { "f.txt": "f\n" })
    main.commit({ "g.txt": "g\n" })
    const { files } = await main.rpc("land", { directory: `${main.parent}/by-hand` })
    expect([main.added(), files]).toEqual([["f.txt", "g.txt"], [{ path: "f.txt", status: "added" }]])
  })

  test.each([
    ["kept", "main"],
    ["kept", "the worktree"],
    ["restored", "main"],
    ["restored", "the worktree"],
  ])("a land, so a %s worktree can delete what it landed after %s is amended", async (fate, amended) => {
    const main = await repository()
    let task = (await main.task()).commit({ "f.txt": "f\n", "g.txt": "g\n" }).write({ ".env": "makes a snapshot\n" })
    await task.call("land", { remove: fate === "restored" })
    if (fate === "restored") task = await main.restore((await main.snapshots())[0].id)
    const side = amended === "main" ? main : task
    side.git("commit", "--quiet", "--amend", "--message", "Reworded")
    await task.write({ "f.txt": null, "h.txt": "h\n" }).call("land")
    expect(main.added()).toEqual(["g.txt", "h.txt"])
  })

  test("a land, so a file that landed uncommitted can be edited and updated", async () => {
    const main = await repository()
    const task = (await main.task()).write({ "f.txt": "first\n" })
    const { commit } = await task.call("land", keep)
    expect([task.head(), task.status()]).toEqual([commit, ""])
    main.commit({ "a.txt": "moved on\n" })
    await task.write({ "f.txt": "second\n" }).call("update")
    expect([task.head(), task.status(), task.read("f.txt")]).toEqual([main.head(), " M f.txt", "second\n"])
  })
})

describe("work that is on the base already", () => {
  test("and was reverted there is refused as reverted", async () => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    await task.call("land", keep)
    main.git("revert", "--no-edit", "HEAD")
    expect(await task.refused("land")).toMatchObject({ reason: "invalid", message: expect.stringMatching(/reverted/) })
  })

  test("by a squash on the remote is refused as merged, and an update moves on", async () => {
    const main = await repository()
    const { other } = main.remote()
    const task = (await main.task()).commit({ "a.txt": lines([3, "draft"]) }).commit({ "a.txt": lines([3, "final"]) })
    other.commit({ "a.txt": lines([3, "final"]) }, "The pull request (#1)").commit({ "a.txt": lines([3, "later"]) })
    other.git("push", "--quiet")
    main.git("fetch", "--quiet")
    expect(await task.refused("land")).toMatchObject({ reason: "invalid", message: expect.stringMatching(/merged/) })
    await task.call("update")
    expect([task.head(), task.status()]).toEqual([other.head(), ""])
  })

  test("does not include a bump of a submodule that git is told to ignore", async () => {
    const main = await repository()
    const library = t.sandbox.repository({ "lib.txt": "1\n" })
    const first = t.git(library, "rev-parse", "HEAD")
    t.commit(library, { "lib.txt": "2\n" })
    main.git("submodule", "--quiet", "add", library, "lib")
    main.git("config", "--file", ".gitmodules", "submodule.lib.ignore", "all")
    main.git("add", ".gitmodules")
    main.git("commit", "--quiet", "--message", "Add the library")
    const task = await main.task()
    task.git("-C", "lib", "checkout", "--quiet", first)
    task.git("update-index", "lib")
    task.commit({ "f.txt": "f\n" })
    expect((await task.refused("handoff")).reason).toBe("invalid")
    main.commit({ "f.txt": "f\n" }, "The same file, without the bump")
    expect((await task.row()).merged).toBe(false)
  })
})

describe("the base", () => {
  async function stack() {
    const main = await repository()
    const a = (await main.task("a")).commit({ "a.txt": lines([1, "draft"]) }).commit({ "a.txt": lines([1, "a"]) })
    const b = (await main.task("b", { base: "work/a" })).commit({ "a.txt": lines([1, "a"], [2, "b"]) })
    return { main, a, b }
  }

  describe.each([
    ["lands", (a: Checkout) => a.call("land")],
    [
      "is merged and deleted",
      async (a: Checkout) => {
        a.repo.git("merge", "--quiet", "--no-ff", "--no-edit", "work/a")
        a.repo.git("worktree", "remove", a.directory)
        a.repo.git("branch", "--delete", "work/a")
      },
    ],
  ])("becomes main when it %s", (_, finish) =>
    test.each(["land", "update", "handoff"])("for %s", async (method) => {
      const { main, a, b } = await stack()
      await finish(a)
      main.commit({ "b.txt": "moved on\n" })
      await b.call(method, method === "land" ? keep : {})
      const to = method === "update" ? b : main
      expect([to.read("a.txt"), to.read("b.txt")]).toEqual([lines([1, "a"], [2, "b"]), "moved on\n"])
      expect((await b.row()).baseBranch).toBe("main")
    }),
  )

  test("becomes the branch that it went to, which need not be the default", async () => {
    const { main, a, b } = await stack()
    main.git("branch", "develop")
    await a.call("land", { into: "develop" })
    expect((await b.call("land")).into).toBe("develop")
    expect([main.git("show", "develop:a.txt"), main.read("a.txt")]).toEqual([
      lines([1, "a"], [2, "b"]).trimEnd(),
      lines(),
    ])
  })

  test("is changed by an update onto another branch, which takes only the work along", async () => {
    const main = await repository()
    main.git("branch", "release")
    main.commit({ "unreleased.txt": "only on main\n" })
    const task = (await main.task()).commit({ "f.txt": "f\n" }).write({ "g.txt": "g\n" })
    await task.call("update", { onto: "release" })
    expect([task.added(), task.status(), (await task.row()).baseBranch]).toEqual([["f.txt"], "?? g.txt", "release"])
    expect((await task.call("land")).into).toBe("release")
  })
})

test("an update names a new file that is ignored from then on", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "lib/new.js": "new\n", "f.txt": "f\n" })
  main.commit({ ".gitignore": "lib/\n" })
  expect((await task.call("update")).notes).toEqual([expect.stringMatching(/ignores lib\/new\.js now/)])
})

test("a land names the snapshot that has an edit which git was told to overlook", async () => {
  const main = await repository()
  const task = (await main.task()).write({ "b.txt": "hidden\n", "f.txt": "f\n" })
  task.git("update-index", "--skip-worktree", "b.txt")
  const { notes } = await task.call("land")
  expect(notes?.join()).toContain((await main.snapshots())[0].id)
})

test("a base that has been renamed is still the base", async () => {
  const main = await repository()
  main.git("switch", "--quiet", "--create", "feat")
  const task = await main.commit({ "e.txt": "e\n" }).task()
  main.git("branch", "--move", "featur")
  main.git("branch", "--move", "feature")
  expect((await task.row()).baseBranch).toBe("feature")
  await task.write({ "f.txt": "f\n" }).call("land")
  expect([main.added("main"), main.added("feature")]).toEqual([[], ["e.txt", "f.txt"]])
})

test.each(["feat", "feat-1"])(
  "where another branch takes a renamed base's name, the person chooses %s",
  async (onto) => {
    const main = await repository()
    main.remote()
    main.git("switch", "--quiet", "--create", "feat")
    const task = (await main.commit({ "e.txt": "e\n" }).task()).commit({ "f.txt": "f\n" })
    main.git("branch", "--move", "feat-1")
    main.git("branch", "feat", "main")
    for (const method of ["land", "update", "publish"])
      expect(await task.refused(method)).toMatchObject({
        reason: "invalid",
        message: expect.stringContaining("feat-1"),
      })
    await task.call("update", { onto })
    expect((await task.call("land")).into).toBe(onto)
    expect(main.added(onto)).toEqual(onto === "feat" ? ["f.txt"] : ["e.txt", "f.txt"])
  },
)

test("a rename of an earlier branch of the base's name is not followed", async () => {
  const main = await repository()
  main.git("branch", "feat")
  main.git("branch", "--move", "feat", "old")
  t.clock.advance(2000)
  main.git("branch", "feat")
  const task = await main.task("task", { base: "feat" }).finally(() => t.clock.advance(-2000))
  expect((await task.row()).baseBranch).toBe("feat")
  main.git("branch", "--delete", "feat")
  expect((await task.row()).baseBranch).toBe("main")
})

test("ORIG_HEAD is where an update or a land found the branch, as after git's own", async () => {
  const main = await repository()
  const task = (await main.task()).commit({ "f.txt": "f\n" })
  const before = [main.commit({ "e.txt": "e\n" }).head(), task.head()]
  await task.call("update")
  const left = task.head("ORIG_HEAD")
  await task.call("land")
  expect([main.head("ORIG_HEAD"), left]).toEqual(before)
})

test.each(["merge", "rebase", "reset --hard"])(
  "a commit that `git %s` brought, and that is left out, is named",
  async (how) => {
    const main = (await repository()).commit({ "e.txt": "e\n" })
    main.git("branch", "feat")
    main.git("reset", "--quiet", "--keep", "HEAD~")
    const task = await main.task()
    task.git(...how.split(" "), "--quiet", "feat")
    const { notes } = await task.commit({ "f.txt": "f\n" }).call("land")
    expect([main.added(), notes]).toEqual([["f.txt"], [expect.stringContaining(main.head("feat").slice(0, 12))]])
  },
)

test("a part of the work does not land during a bisect", async () => {
  const task = await (await repository()).task()
  for (const name of ["e", "f", "g", "h"]) task.commit({ [name]: name })
  task.git("bisect", "start", "HEAD", "main")
  expect((await task.refused("land")).message).toContain("git bisect reset")
})
