import { describe, expect, test } from "bun:test"
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { until } from "../../../packages/testkit/index.js"
import { cases, Checkout, lines, MIB, refusal } from "./support.js"

// The user's own commands among uncommitted work: what they destroy can be had back, and what they write does not land.

const { t, repository, barrier, pathWithGit } = cases()
const keep = { remove: false }

/** The folder that a note names. */
const folderIn = (text, version = "before") =>
  [text]
    .flat()
    .join("\n")
    .match(new RegExp(` ${version} is in (\\S+)\\.( |$)`, "m"))[1]
const keptIn = (text, name, version?) => readFileSync(`${folderIn(text, version)}/${name}`, "utf8")

describe("teardown", () => {
  const work = { "a.txt": "mine\n", "b.txt": null, "new/notes.txt": "notes\n", "dump.sql": "x".repeat(6 * MIB) }

  test("discards no change from the snapshot", async () => {
    const main = await repository({ teardown: "git checkout -- . && git clean -fdq" })
    const task = (await main.task()).write(work)
    const before = task.files()
    await main.undo(await task.call("remove", { force: true }))
    expect(task.files()).toEqual(before)
  })

  test("that fails leaves the changes in the worktree", async () => {
    const main = await repository({ teardown: "git checkout -- . && git clean -fdq && false" })
    expect((await (await main.task()).write(work).refused("remove", { save: true })).reason).toBe("command")
  })

  test("may write in a changed file, whose earlier text is then kept", async () => {
    const main = await repository({ teardown: "echo later > a.txt" })
    const task = (await main.task()).write({ "a.txt": "mine\n" })
    const { snapshot, notes } = await task.call("remove", { force: true })
    expect([(await main.restore(snapshot)).read("a.txt"), keptIn(notes, "a.txt")]).toEqual(["later\n", "mine\n"])
  })
})

test("what a person saves beside setup's lines while teardown runs is kept and named", async () => {
  const gate = barrier()
  const main = await repository({ setup: "echo port >> a.txt", teardown: gate.command })
  const task = await main.task()
  const removing = task.call("remove", { force: true })
  await gate.reached()
  task.write({ "a.txt": "saved meanwhile\n" })
  gate.open()
  expect(keptIn((await removing).notes, "a.txt", "replaced it")).toBe("saved meanwhile\n")
})

describe("in a submodule", () => {
  async function withLib(options) {
    const main = await repository(options)
    main.git(
      "submodule",
      "--quiet",
      "add",
      t.sandbox.repository({ "lib.txt": "lib\n", ".gitignore": "*.local\n" }),
      "lib",
    )
    main.git("commit", "--quiet", "--message", "Add lib")
    const task = await main.task()
    return { main, task, lib: new Checkout(t, task.at("lib")) }
  }
  const deinit = { teardown: "git submodule deinit --quiet --force --all" }

  test("the files that teardown discards leave a copy", async () => {
    const { task, lib } = await withLib(deinit)
    const files = { "lib.txt": "mine\n", "new.txt": "new\n", "a.local": "ignored\n" }
    lib.write(files)
    const { notes } = await task.call("remove", { force: true })
    expect(Object.keys(files).map((name) => keptIn(notes, `lib/${name}`))).toEqual(Object.values(files))
  })

  test.each([deinit, { setup: "git submodule update --quiet --init" }])(
    "a commit that %j leaves gets a branch",
    async (options) => {
      const { main, task, lib } = await withLib(options)
      const head = lib.commit({ "lib.txt": "mine\n" }).head()
      const { notes } = await main.undo(await task.call("remove", { force: true }))
      expect(lib.head(notes.join().match(/rescued-\w+/)[0])).toBe(head)
    },
  )
})

test.each(["setup", "teardown"])("a commit that %s resets away gets a branch", async (command) => {
  const main = await repository({ [command]: "git reset --quiet --hard main" })
  const task = (await main.task()).commit({ "f.txt": "f\n" })
  const head = task.head()
  const { notes } = await main.undo(await task.call("remove"))
  expect(main.head(notes.join().match(/rescued-\w+/)[0])).toBe(head)
})

describe("a file that is partly staged", () => {
  async function tornDown(teardown: string) {
    const main = await repository({ teardown })
    const task = (await main.task()).stage({ "a.txt": "staged\n" }).write({ "a.txt": "later\n" })
    chmodSync(task.at("b.txt"), 0o755)
    const before = main.state()
    const { notes } = await main.undo(await task.call("remove", { force: true }))
    return { task, notes, since: main.since(before) }
  }

  test("is whole after a teardown that discards what is not staged, and so is a mode", async () => {
    expect(await tornDown("git checkout -- .")).toMatchObject({ notes: undefined, since: [] })
  })

  test("keeps both versions after one that resets the index", async () => {
    const { task, notes } = await tornDown("git reset --quiet --hard")
    expect([task.read("a.txt"), keptIn(notes, "a.txt", "staged")]).toEqual(["later\n", "staged\n"])
  })
})

test.each([{}, { "b.txt": lines([0, "earlier"]) }])(
  "what a person saves while the setup of an undo runs is not taken for setup's, after %j",
  async (earlier) => {
    const gate = barrier()
    const main = await repository(
      { setup: `echo port >> a.txt; test ! -e f.txt || { ${gate.command}; }` },
      { "b.txt": lines() },
    )
    const task = (await main.task()).write({ "f.txt": "f\n", ...earlier })
    const saved = `${task.read("b.txt")}mine\n`
    const undoing = main.undo(await task.call("remove", { force: true }))
    await gate.reached()
    task.write({ "b.txt": saved, "g.txt": "g\n" })
    gate.open()
    await undoing
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["b.txt", "g.txt"] })
    task.git("add", "b.txt", "g.txt")
    await task.call("land")
    expect([main.read("a.txt"), main.read("b.txt"), main.added()]).toEqual([lines(), saved, ["f.txt", "g.txt"]])
  },
)

describe("where the changes cannot be copied", () => {
  async function blocked(options) {
    const flag = `${t.sandbox.folder("flag")}/fail`
    t.env.PATH = pathWithGit(`case "$*" in *--ignored=matching*) rm ${flag} 2>/dev/null && exit 128 ;; esac`)
    const task = (await (await repository(options)).task()).write({ "a.txt": "mine\n" })
    await Bun.write(flag, "")
    return task
  }

  test.each([
    ["check", "land", {}],
    ["teardown", "remove", { save: true }],
  ])("%s does not run", async (command, method, input) => {
    const task = await blocked({ [command]: "git checkout -- ." })
    expect((await task.refused(method, input)).message).toContain(`\`${command}\` was not run`)
  })

  test("what teardown writes all the same needs a look after a restore", async () => {
    const task = await blocked({ teardown: "echo ran > report.xml" })
    const restored = await task.repo.restore((await task.call("remove", { force: true })).snapshot)
    expect((await restored.refused("land")).files).toContain("report.xml")
  })

  test("a forced removal runs teardown, and says so", async () => {
    const task = await blocked({ teardown: "true" })
    expect((await task.call("remove", { force: true })).notes).toEqual([expect.stringContaining("`teardown` ran")])
  })
})

describe("after a kill", () => {
  async function kill(main, command: string, script: string, method: string, input: object) {
    const gate = barrier()
    const { child } = main.apart(method, input, { options: { [command]: `${script}; ${gate.command}` } })
    await gate.reached()
    process.kill(-child.pid, "SIGKILL")
    await child.exited
    gate.open()
    await main.rpc("list")
  }

  async function killed(command: string, method: string, script: string) {
    const main = await repository()
    const task = (await main.task()).write({ "a.txt": "mine\n", "f.txt": "f\n" })
    await kill(main, command, script, method, {
      directory: task.directory,
      ...(method === "remove" && { force: true }),
    })
    return { main, task, problems: async () => (await main.rpc("status")).problems }
  }

  test.each([
    ["check", "land"],
    ["teardown", "remove"],
  ])("what %s had written needs a look", async (command, method) => {
    const { task } = await killed(command, method, "echo ran > report.xml; echo ran >> b.txt")
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["b.txt", "report.xml"] })
  })

  test("what setup had written needs a look once that worktree is restored", async () => {
    const main = await repository()
    await kill(main, "setup", "echo port >> a.txt; echo port > conf.txt", "create", { name: "task" })
    const task = (await main.restore((await main.snapshots())[0].id)).write({ "f.txt": "f\n" })
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["a.txt", "conf.txt"] })
  })

  test("in a restore, the lines of setup are not there twice", async () => {
    const setup = "echo port >> a.txt"
    const main = await repository({ setup })
    const task = (await main.task()).write({ "f.txt": "f\n" })
    const before = task.files()
    await kill(main, "setup", setup, "restore", { id: (await task.call("remove", { force: true })).snapshot })
    for (const { id } of await main.snapshots()) expect((await main.restore(id)).files()).toEqual(before)
  })

  test.each([
    ["teardown", "remove"],
    ["check", "land"],
  ])("status names the changes that %s had discarded, until they are deleted", async (command, method) => {
    const { main, problems } = await killed(command, method, "git checkout -- .")
    t.clock.advance(31 * 24 * 3_600_000)
    await main.project.refresh()
    const told = await problems()
    expect([readdirSync(folderIn(told)), keptIn(told, "a.txt")]).toEqual([["a.txt"], "mine\n"])
    rmSync(told[0].match(/delete (\S+)\.$/)[1], { recursive: true })
    expect(await problems()).toEqual([])
  })

  test("status names the staged version and the commit that teardown had discarded", async () => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" }).stage({ "a.txt": "staged\n" })
    const head = task.write({ "a.txt": "later\n" }).head()
    await kill(main, "teardown", "git reset -q HEAD~", "remove", { directory: task.directory, force: true })
    const { problems } = await main.rpc("status")
    expect(keptIn(problems, "a.txt", "staged")).toBe("staged\n")
    expect(task.head(problems[0].match(/rescued-\w+/)[0])).toBe(head)
  })

  test("a command that had changed nothing leaves no message", async () => {
    expect(await (await killed("teardown", "remove", "true")).problems()).toEqual([])
  })
})

test.each(["as it was", "edited"])(
  "a setup that appends does not do so twice in a restored file that is %s",
  async (how) => {
    const setup = "for f in a.txt conf.txt .env; do echo PORT=1 >> $f; done"
    const main = await repository({ setup }, { ".gitignore": ".env\n" })
    const task = await main.task()
    for (const name of how === "edited" ? ["a.txt", "conf.txt", ".env"] : [])
      task.write({ [name]: `mine\n${task.read(name)}` })
    const before = task.write({ "f.txt": "f\n" }).files()
    const { notes } = await main.undo(await task.call("remove", { force: true }))
    expect([notes, task.files()]).toEqual([undefined, before])
    await task.call("land")
    expect(main.read("a.txt")).toBe(how === "edited" ? `mine\n${lines()}` : lines())
  },
)

test("what a setup that fails had written needs a look once that worktree is restored", async () => {
  const flag = `${t.sandbox.folder("flag")}/mended`
  const main = await repository({ setup: `test -e ${flag} || { echo port >> a.txt; false; }` })
  await refusal(main.rpc("create", { name: "task" }))
  await Bun.write(flag, "")
  const task = await main.restore((await main.snapshots())[0].id)
  expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["a.txt"] })
})

test("teardown's deletion of an ignored file leaves a copy", async () => {
  const main = await repository({ teardown: "rm -rf tmp" }, { ".gitignore": "tmp/\n" })
  const landed = await (await main.task()).write({ "tmp/notes.md": "mine\n", "f.txt": "f\n" }).call("land")
  expect(keptIn(landed.notes, "tmp/notes.md")).toBe("mine\n")
  expect((await main.undo(landed)).notes).toEqual(landed.notes)
})

test("a worktree that stays after its teardown says so, and is not ready until setup has run again", async () => {
  const database = `${t.sandbox.folder("outside")}/database`
  const main = await repository({ setup: `touch ${database}`, teardown: `rm ${database}; echo bye > bye.txt` })
  const task = (await main.task()).write({ "f.txt": "f\n" })
  expect(String((await task.call("land")).notes)).toContain("`teardown` has run")
  expect([(await task.row()).state, existsSync(database)]).toEqual(["failed", false])
  await task.call("prepare")
  await task.ready()
  expect(existsSync(database)).toBe(true)
})

test("a teardown that takes back what setup wrote leaves a land and its undo whole", async () => {
  const main = await repository({
    setup: "{ echo port; tail -n +2 a.txt; } > t; mv t a.txt; echo made > conf.txt",
    teardown: "rm conf.txt; git checkout -- a.txt",
  })
  const task = await main.task()
  task.git("commit", "--quiet", "--all", "--message", "All of it")
  const before = task.write({ "a.txt": lines([0, "port"], [9, "mine"]), "conf.txt": "made\nmine\n" }).files()
  const landed = await task.call("land")
  expect(task.has("")).toBe(false)
  await main.undo(landed)
  expect([task.files(), (await task.row()).state]).toEqual([before, "ready"])
})

test.each(["remove", "land"])(
  "a teardown that puts the usual port back does not outlive the undo of a %s",
  async (method) => {
    const port = (value) => `{ echo "port ${value}"; tail -n +2 a.txt; } > t; mv t a.txt`
    const main = await repository({ setup: port("$PORT"), teardown: port(3000) }, { "a.txt": lines([0, "port 3000"]) })
    const task = await main.task()
    const [own] = task.read("a.txt").split("\n")
    const text = (first) => lines([0, first], [1, "committed"], [9, "not committed"])
    const before = task
      .commit({ "a.txt": lines([0, own], [1, "committed"]) })
      .write({ "a.txt": text(own) })
      .files()
    await main.undo(await task.call(method, method === "remove" ? { force: true } : {}))
    expect(task.files()).toEqual(before)
    await task.call("land")
    expect(main.read("a.txt")).toBe(text("port 3000"))
  },
)

test("what teardown did to tracked files needs a look after a restore", async () => {
  const main = await repository({ teardown: "echo torn > a.txt; rm b.txt" })
  const removed = await (await main.task()).write({ "f.txt": "f\n" }).call("remove", { force: true })
  const task = await main.restore(removed.snapshot)
  expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["a.txt", "b.txt"] })
  task.git("restore", "a.txt", "b.txt")
  expect((await task.call("land", keep)).files).toEqual([{ path: "f.txt", status: "added" }])
})

test("a file that setup made and teardown deleted is made again by a restore, though it was committed", async () => {
  const main = await repository({ setup: "echo made > conf.txt", teardown: "rm conf.txt" })
  const task = (await main.task()).commit({ "conf.txt": "made\n", "f.txt": "f\n" })
  const { notes } = await main.undo(await task.call("remove"))
  expect([notes, task.read("conf.txt")]).toEqual([undefined, "made\n"])
})

describe("prepare", () => {
  const files = { "package-lock.json": "1\n", ".gitignore": ".env\nlocal/\n" }
  const prepare = "echo made > .env; mkdir -p local; echo made > local/settings"

  async function edited() {
    const main = await repository({ prepare }, files)
    const task = await main.task()
    expect((await main.project.event("prepared", task.directory)).notes).toBeUndefined()
    task.write({ ".env": "mine\n", "local/settings": "mine too\n", "f.txt": "f\n" })
    return { main: main.commit({ "package-lock.json": "2\n" }), task }
  }

  test("after an update keeps the ignored files that it overwrites, for 30 days", async () => {
    const { main, task } = await edited()
    await task.call("update")
    const { notes } = await main.project.event("prepared", task.directory, 2)
    expect([keptIn(notes, ".env"), keptIn(notes, "local/settings")]).toEqual(["mine\n", "mine too\n"])
    expect([existsSync(`${folderIn(notes)}/f.txt`), (await task.call("log")).text]).toEqual([
      false,
      expect.stringContaining(notes[0]),
    ])
    t.clock.advance(31 * 24 * 3_600_000)
    await main.project.refresh()
    await until(() => !existsSync(folderIn(notes)), { what: "the copies to expire" })
  })

  test("in a land does the same", async () => {
    const { task } = await edited()
    expect(keptIn((await task.call("land", keep)).notes, ".env")).toBe("mine\n")
  })

  test.each(["update", "reset"])("does not block the undo of the %s that ran it", async (method) => {
    const main = await repository({ prepare: "echo made > .env; echo again >> package-lock.json" }, files)
    const task = await main.task()
    await task.ready()
    task.write({ ".env": "mine\n" }).git("checkout", "package-lock.json")
    const before = task.head()
    main.commit({ "package-lock.json": "2\n" })
    const done = await task.call(method)
    await main.project.event("prepared", task.directory, 2)
    await main.undo(done)
    await main.project.event("prepared", task.directory, 3)
    expect([task.head(), task.read("package-lock.json")]).toEqual([before, "1\nagain\n"])
  })

  test("leaves a lockfile that was saved while it ran to be found after an undo", async () => {
    const gate = barrier()
    const main = await repository({ prepare: `grep -q 1 package-lock.json || { ${gate.command}; }` }, files)
    const task = await main.task()
    await task.ready()
    main.commit({ "package-lock.json": "2\n" })
    const done = await task.call("update")
    await gate.reached()
    task.write({ "package-lock.json": "mine\n" })
    gate.open()
    await main.project.event("prepared", task.directory, 2)
    expect(keptIn((await main.undo(done)).notes, "package-lock.json", "was there")).toBe("mine\n")
  })

  test("does not make a later edit of the lockfile its own", async () => {
    const { main, task } = await edited()
    const done = await task.call("update")
    await main.project.event("prepared", task.directory, 2)
    const ended = Date.now()
    await until(() => Date.now() > ended + 20)
    task.write({ "package-lock.json": "mine\n" })
    expect((await refusal(main.undo(done))).files).toEqual(["package-lock.json"])
  })

  test("keeps a change that was moved in", async () => {
    const main = await repository({ prepare: "echo 2 > package-lock.json" }, files)
    const task = await main.write({ "package-lock.json": "mine\n" }).task("task", { changes: "move" })
    const { notes } = await main.project.event("prepared", task.directory)
    expect(keptIn(notes, "package-lock.json")).toBe("mine\n")
  })

  test("does not make work of a file that setup made", async () => {
    const main = await repository({ setup: "echo secret > conf.txt", prepare: "echo built >> conf.txt" })
    const task = (await main.task()).write({ "f.txt": "f\n" })
    await task.ready()
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["conf.txt"] })
  })
})

describe("a check that fails", () => {
  test("says where the changes are that it discarded", async () => {
    const main = await repository({ check: "git checkout -- . && git clean -fdq && false" })
    const task = (await main.task()).write({ "a.txt": "mine\n", "f.txt": "f\n" })
    const { message } = await refusal(task.call("land"))
    expect([keptIn(message, "a.txt"), keptIn(message, "f.txt")]).toEqual(["mine\n", "f\n"])
  })

  test("says so if the commits have become staged changes", async () => {
    const main = await repository({ check: "false" })
    const task = (await main.task()).commit({ "a.txt": "draft\n" }).write({ "a.txt": lines(), "f.txt": "f\n" })
    main.commit({ "a.txt": lines([1, "the base's"]) })
    expect((await refusal(task.call("land"))).message).toContain("`undo` brings them back")
  })

  test("leaves a change of a tracked file that needs a look, until it has been staged once", async () => {
    const main = await repository({ check: "test -e f.txt || { echo port >> a.txt; false; }" })
    const task = (await main.task()).write({ "g.txt": "g\n" })
    await refusal(task.call("land"))
    main.commit({ "a.txt": lines([0, "the base's"]) })
    await task.write({ "f.txt": "f\n" }).call("update")
    for (const method of ["land", "handoff"])
      expect(await task.refused(method)).toMatchObject({ reason: "review", files: ["a.txt"] })
    await task.stage({ "a.txt": "mine\n" }).write({ "a.txt": "mine, later\n" }).call("land")
    expect(main.read("a.txt")).toBe("mine, later\n")
  })

  test("leaves output that needs a look", async () => {
    const main = await repository({ check: "echo ran > test.log; test -e f.txt" })
    const task = (await main.task()).write({ "g.txt": "g\n" })
    await refusal(task.call("land"))
    expect(await task.write({ "f.txt": "f\n" }).refused("land")).toMatchObject({
      reason: "review",
      files: ["test.log"],
    })
  })
})

describe("what setup wrote does not land", () => {
  const long = (...edits) => `${lines(...edits)}${"a line that stays as it is\n".repeat(20)}`
  const setup = `{ echo "port $OPENCODE_WORKTREE_PORT"; tail -n +2 app.txt; } > t; mv t app.txt; echo $OPENCODE_WORKTREE_PORT > conf.txt`
  const project = () => repository({ setup }, { "app.txt": long() })
  const edit = (task: Checkout, name = "app.txt") => task.write({ [name]: `${task.read(name)}mine\n` })

  test("when the worktree renames the file", async () => {
    const main = await project()
    const task = await main.task()
    task.git("mv", "app.txt", "lib.txt")
    await task.call("land", keep)
    expect(main.read("lib.txt")).toBe(long())
    await edit(task, "lib.txt").call("land")
    expect(main.read("lib.txt")).toBe(`${long()}mine\n`)
  })

  test("when the base renames it", async () => {
    const main = await project()
    const task = edit(await main.task())
    main.commit({ "app.txt": null, "lib.txt": long() })
    await task.call("update")
    expect(task.read("lib.txt")).toStartWith("port ")
    await task.call("land")
    expect(main.read("lib.txt")).toBe(`${long()}mine\n`)
  })

  test("when the changes are moved to another worktree", async () => {
    const main = await project()
    const first = edit(await main.task("first"))
    await (await main.task("second", { source: first.directory, changes: "move" })).call("land", { into: "main" })
    expect(main.read("app.txt")).toBe(`${long()}mine\n`)
  })

  test("when all of it is committed", async () => {
    const main = await project()
    const task = edit(await main.task())
    task.git("add", "--all")
    task.git("commit", "--quiet", "--message", "All of it")
    expect((await task.refused("land", { mode: "rebase" })).reason).toBe("review")
    expect(await task.call("land", keep)).toMatchObject({ left: ["app.txt", "conf.txt"], message: "All of it" })
    expect([main.read("app.txt"), main.has("conf.txt"), task.has("conf.txt")]).toEqual([`${long()}mine\n`, false, true])
  })

  test("when another worktree takes that branch up", async () => {
    const main = await project()
    const first = edit(await main.task("first"))
    first.git("add", "--all")
    first.git("commit", "--quiet", "--message", "All of it")
    await first.call("remove")
    await (await main.task("second", { from: "work/first" })).call("land")
    expect([main.read("app.txt"), main.has("conf.txt")]).toEqual([`${long()}mine\n`, false])
  })

  test("when it was committed, and a reset's snapshot is restored", async () => {
    const main = await project()
    const task = edit(await main.task())
    task.git("add", "--all")
    task.git("commit", "--quiet", "--message", "All of it")
    await (await main.restore((await task.call("reset")).snapshot)).call("land")
    expect([main.read("app.txt"), main.has("conf.txt")]).toEqual([`${long()}mine\n`, false])
  })

  test("when it was committed, and the base changes the next line", async () => {
    const main = await project()
    const task = edit(await main.task())
    task.git("commit", "--quiet", "--all", "--message", "All of it")
    const [port] = task.read("app.txt").split("\n")
    main.commit({ "app.txt": long([1, "the base's"]) })
    expect((await task.call("update")).notes).toBeUndefined()
    expect([task.git("log", "--format=%s", "main.."), task.read("app.txt")]).toEqual([
      "All of it",
      `${long([0, port], [1, "the base's"])}mine\n`,
    ])
    await task.call("land")
    expect(main.read("app.txt")).toBe(`${long([1, "the base's"])}mine\n`)
  })

  test("when it joins an edit that was moved in", async () => {
    const main = await project()
    const task = await edit(main).task("task", { changes: "move" })
    expect(task.read("app.txt")).toMatch(/^port \d+\n.*\nmine\n$/s)
    expect((await task.refused("remove")).reason).toBe("dirty")
    await task.call("land")
    expect(main.read("app.txt")).toBe(`${long()}mine\n`)
  })

  test("when its file is formatted or moved", async () => {
    const main = await repository({ setup: `mkdir -p cfg; echo "{ 'key': 'one' }" > cfg/a.json; echo key=two > b.ini` })
    const task = await main.task()
    task.write({ "cfg/a.json": '{\n  "key": "one",\n}\n', "b.ini": null, "c.ini": task.read("b.ini"), "f.txt": "f\n" })
    expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["cfg/a.json"] })
    task.git("add", "cfg/a.json")
    expect((await task.call("land")).left).toEqual(["c.ini"])
    expect(main.added()).toEqual(["cfg/a.json", "f.txt"])
  })

  test("when the file had no last line ending", async () => {
    const main = await repository({ setup: "printf '\\nPORT=1' >> n.txt" }, { "n.txt": "first" })
    const task = await main.task()
    await task.commit({ "n.txt": `${task.read("n.txt")}\nmine` }).call("land")
    expect(main.read("n.txt")).toBe("first\nmine")
  })

  test("and is not called merged when it is all that was committed", async () => {
    const task = await (await project()).task()
    task.git("commit", "--quiet", "--all", "--message", "All of it")
    expect((await task.refused("land")).message).toMatch(/no work.*app\.txt/)
  })

  test.each(["is", "is not"])("when the line beside it is edited, and that %s committed", async (committed) => {
    const main = await repository({ setup: "echo TOKEN=secret >> a.txt" })
    const task = edit(await main.task(), "a.txt")
    if (committed === "is") task.git("commit", "--quiet", "--all", "--message", "Mine")
    await task.call("land")
    expect(main.read("a.txt")).toBe(`${lines()}mine\n`)
  })

  test("and is no reason for a snapshot once the edits beside it have", async () => {
    const main = await project()
    const { notes } = await edit(await main.task()).call("land")
    expect([notes, await main.snapshots()]).toEqual([undefined, []])
  })

  test("when it failed on a restore, and has been run again", async () => {
    const flag = `${t.sandbox.folder("flag")}/broken`
    const main = await repository({ setup: `test ! -e ${flag} && echo port $$ >> b.txt` })
    const task = (await main.task()).write({ "f.txt": "f\n" })
    task.git("checkout", "b.txt")
    const removed = await task.call("remove", { force: true })
    await Bun.write(flag, "")
    await main.undo(removed)
    await Bun.file(flag).delete()
    await task.write({ "g.txt": "g\n" }).call("prepare")
    await task.ready()
    expect(task.read("b.txt")).toContain("port")
    expect((await task.call("land")).left).toEqual(["b.txt"])
  })

  test("and gives way, with a note, to the base's change of those lines", async () => {
    const main = await project()
    const task = edit(await main.task())
    main.commit({ "app.txt": long([0, "the base's"]) })
    expect((await task.call("update")).notes).toEqual([expect.stringMatching(/`setup` wrote in app\.txt/)])
    await task.call("land")
    expect(main.read("app.txt")).toBe(`${long([0, "the base's"])}mine\n`)
  })
})

test.each([
  ["  debug: true", "test:\n  debug: true\n  level: 2\n"],
  ["}", "function f() {\n}\n"],
])("a person's own line %j lands, though setup once wrote the like", async (line, block) => {
  const main = await repository({ setup: `echo '${line}' >> a.txt` })
  await (await main.task()).commit({ "a.txt": lines() + block }).call("land")
  expect(main.read("a.txt")).toBe(lines() + block)
})

test.each(["land", "remove"])(
  "a committed edit of a file that setup made outlives the undo of a %s",
  async (method) => {
    const main = await repository({ setup: "echo made > conf.txt" })
    const task = (await main.task()).commit({ "conf.txt": "made\nmine\n" })
    await main.undo(await task.call(method))
    expect(task.read("conf.txt")).toBe("made\nmine\n")
  },
)

test("a file that was ignored needs a look once the base stops ignoring it", async () => {
  const main = await repository({}, { ".gitignore": "data/\n" })
  const task = (await main.task()).write({ "data/rows.csv": "private\n", "f.txt": "f\n" })
  main.commit({ ".gitignore": "\n" })
  await task.call("update")
  expect(await task.refused("land")).toMatchObject({ reason: "review", files: ["data/rows.csv"] })
})

test.each(["land", "update"])(
  "work that was reset off the base, and that a %s leaves out, is saved for good",
  async (method) => {
    const main = await repository()
    const task = (await main.task()).commit({ "f.txt": "f\n" })
    const { commit } = await task.call("land", keep)
    main.git("reset", "--quiet", "--hard", "HEAD~")
    task.commit({ "g.txt": "g\n" })
    if (method === "update") await task.call("update")
    const { notes } = await task.call("land")
    const [snapshot] = await main.snapshots()
    expect([snapshot?.expires, notes.join()]).toEqual([null, expect.stringContaining(snapshot?.id)])
    main.git("reflog", "expire", "--expire=now", "--all")
    main.git("gc", "--quiet", "--prune=now")
    await main.restore(snapshot.id)
    expect(main.git("show", `${commit}:f.txt`)).toBe("f")
  },
)
