import { describe, expect, test } from "bun:test"
import { chmodSync, existsSync, renameSync, rmSync, statSync, utimesSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { spawnEngine } from "../../support/child.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { state } from "../../support/state.js"
import { entries, list, misdirect, read } from "../../support/suite.js"

const files = {
  "src/same.txt": "same\n",
  "src/edited.txt": "old\n",
  "src/gone.txt": "gone\n",
  "run.sh": "",
  thing: "",
  "docs/a.md": "",
}
const spare = (project, ...parts) => path.join(Inside.spareFolder(project), ...parts)

/** A spare is a second old by the time it is ready, so a file that git writes anew has another time. */
const identity = (folder) => statSync(path.join(folder, "src/same.txt")).mtimeMs

/** Waits for the spare, and returns what its use is known by. */
async function ready(project) {
  await until(() => existsSync(spare(project)))
  return identity(spare(project, "files"))
}

/** Creates a worktree, checks it against git's own, and says whether it came from the spare with that mark. */
async function created(project, mark, name?) {
  const directory = await project.create(name)
  const plain = path.join(t.sandbox.folder("plain"), "tree")
  project.git("worktree", "add", "--quiet", "--detach", plain, t.git(directory, "rev-parse", "HEAD"))
  expect(state(t.git, directory).files).toEqual(state(t.git, plain).files)
  for (const args of [
    ["status", "--porcelain", "--ignored"],
    ["ls-files", "--stage", "-v"],
  ])
    expect(t.git(directory, ...args)).toBe(t.git(plain, ...args))
  return identity(directory) === mark
}

const t = engine()

/** Opens a new project. Its first refresh starts the spare. */
async function open(on = t) {
  const project = await on.another({ files, options: { spare: true } })
  await project.refresh()
  return project
}

test("a create takes the spare and brings it up to date, and another is made", async () => {
  const project = await open()
  const mark = await ready(project)
  expect([await project.rows(), entries(project)]).toEqual([[], []])
  project.git("rm", "--quiet", "src/gone.txt", "thing")
  chmodSync(path.join(project.directory, "run.sh"), 0o755)
  t.commit(project.directory, { "src/edited.txt": "new\n", "thing/new.txt": "new\n" })
  expect(await created(project, mark)).toBe(true)
  expect(await created(project, await ready(project))).toBe(true)
  await project.settled()
})

describe("a spare that is in doubt", () => {
  const inside = (project, name) => spare(project, "files", name)

  test.each([
    ["a file was put into it", (p) => write(inside(p, "src"), { ".env": "" }), false],
    ["a repository was put into it", (p) => write(inside(p, "src"), { ".git/HEAD": "" }), false],
    ["its index is damaged", (p) => write(spare(p), { index: "" }), false],
    ["its stamp is gone", (p) => rmSync(spare(p, "stamp")), false],
    ["the attributes have changed", (p) => t.commit(p.directory, { ".gitattributes": "*.txt eol=crlf\n" }), false],
    ["git has attributes of its own", (p) => write(p.directory, { ".git/info/attributes": "* eol=crlf\n" }), false],
    ["git's settings have changed", (p) => p.git("config", "core.autocrlf", "true"), false],
    ["a folder of it is gone", (p) => rmSync(inside(p, "docs"), { recursive: true }), false],
    ["a file of it was made read-only", (p) => chmodSync(inside(p, "src/edited.txt"), 0o444), true],
    [
      "a file of it was edited, and its time put back",
      (p) => {
        const { atime, mtime } = statSync(inside(p, "src/edited.txt"))
        write(inside(p, "src"), { "edited.txt": "OLD\n" })
        utimesSync(inside(p, "src/edited.txt"), atime, mtime)
      },
      true,
    ],
  ])("gives what git gives when %s", async (_, disturb, used) => {
    const project = await open()
    const mark = await ready(project)
    disturb(project)
    expect(await created(project, mark)).toBe(used)
  })

  test("is passed over once git has a hook, which runs", async () => {
    const project = await open()
    const mark = await ready(project)
    const ran = path.join(t.sandbox.folder("hook"), "ran")
    write(project.directory, { ".git/hooks/post-checkout": `#!/bin/sh\necho "$1" > "${ran}"\n` })
    chmodSync(path.join(project.directory, ".git/hooks/post-checkout"), 0o755)
    expect([identity(await project.create()) === mark, read(ran)]).toEqual([false, `${"0".repeat(40)}\n`])
    await until(async () =>
      /spare has no effect: git has a post-checkout hook/.test((await project.rpc("status")).problems),
    )
  })

  test("leaves the primary checkout alone where git's settings name it as every worktree's files", async () => {
    const project = await open()
    await ready(project)
    misdirect(project)
    t.commit(project.directory, { "src/edited.txt": "new\n" })
    write(project.directory, { "src/edited.txt": "work\n" })
    const directory = await project.create()
    expect([read(project.directory, "src/edited.txt"), read(directory, "src/edited.txt")]).toEqual(["work\n", "new\n"])
  })

  test("is made although git calls a file modified as soon as it is checked out", async () => {
    const project = await open()
    await ready(project)
    t.commit(project.directory, { "src/windows.txt": "a\r\n" })
    write(project.directory, { ".gitattributes": "*.txt text\n" })
    project.git("add", ".gitattributes")
    project.git("commit", "--quiet", "-m", "Normalise line endings from now on")
    await project.create()
    const mark = await ready(project)
    const directory = await project.create()
    expect([identity(directory), read(directory, "src/windows.txt")]).toEqual([mark, "a\r\n"])
  })

  test("fetches nothing in a partial clone, and is made once a create has", async () => {
    const { sandbox } = t
    const options = { spare: true, base: "origin/next" }
    const origin = sandbox.repository(files)
    const directory = sandbox.folder("clone")
    t.git(origin, "config", "uploadpack.allowFilter", "true")
    t.git(origin, "switch", "--quiet", "-c", "next")
    t.commit(origin, { "one.txt": "1", "two.txt": "2", "three.txt": "3" })
    t.git(origin, "switch", "--quiet", "-")
    t.git(directory, "clone", "--quiet", "--filter=blob:none", `file://${origin}`, ".")
    const packs = () => list(path.join(directory, ".git/objects/pack"))
    const before = packs()
    const project = await t.open(directory, options)
    await project.refresh()
    await until(
      async () => existsSync(spare(project)) || /not been fetched/.test((await project.rpc("status")).problems),
    )
    expect(packs()).toEqual(before)
    await project.create()
    expect(await created(project, await ready(project))).toBe(true)
  })

  test("is brought up to date with as many workers as the repository's settings say", async () => {
    const trace = path.join(t.sandbox.folder("trace"), "git")
    await using child = spawnEngine(t.sandbox, { env: { GIT_TRACE2: trace } })
    const project = await open(child)
    const mark = await ready(project)
    project.git("config", "checkout.workers", "1")
    expect(identity(await project.create())).toBe(mark)
    expect(read(trace).match(/ start .* reset --hard.*/)[0]).not.toContain("checkout.workers")
  })

  test("goes to one of two servers that want it", async () => {
    const project = await open()
    await using child = spawnEngine(t.sandbox)
    const second = await child.open(project.directory, { spare: true })
    const mark = await ready(project)
    const made = await Promise.all([project.create("one"), second.create("two")])
    expect(made.filter((directory) => identity(directory) === mark)).toHaveLength(1)
    expect(state(t.git, made[0]).files).toEqual(state(t.git, made[1]).files)
    for (const directory of made) expect(t.git(directory, "status", "--porcelain")).toBe("")
  })

  test("is made again when only half of one is there, and deleted when the option goes", async () => {
    const project = await open()
    await ready(project)
    renameSync(spare(project), Inside.spareFolder(project, "making"))
    write(Inside.spareFolder(project, "making"), { "files/stray.txt": "", "index.lock": "" })
    await project.refresh()
    expect(await created(project, await ready(project))).toBe(true)
    await ready(project)
    await t.configure(project, {})
    await project.refresh()
    await until(() => !existsSync(spare(project)))
  })
})
