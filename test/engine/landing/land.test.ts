import { expect, test } from "bun:test"
import { chmodSync, existsSync, rmSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { gate } from "../../support/gate.js"
import { Inside } from "../../support/inside.js"
import { landable, lines, task } from "../../support/landing.js"
import { state } from "../../support/state.js"
import { branches, failure, list, read, reason, refusal } from "../../support/suite.js"

const t = engine()
const everything = (project, ...worktrees) => [
  project.git("for-each-ref"),
  list(path.dirname(worktrees[0])),
  ...[project.directory, ...worktrees].map((directory) => state(t.git, directory)),
]

test.each([
  ["squash", ["Update README.md, a.txt, draft ü.txt and 1 more file"]],
  ["rebase", ["Update README.md and draft ü.txt", "Change new.txt", "Change a.txt"]],
  ["merge", ["Merge feat/task"]],
])("%s lands commits and uncommitted changes, and leaves the person's own edits", async (mode, subjects) => {
  const project = await landable(t, { branch: "feat/{name}" })
  const directory = await task(project, "task", { "a.txt": lines([1, "task"]) }, { "new.txt": "new" })
  write(directory, { "draft ü.txt": "draft", ".env": "secret" })
  rmSync(path.join(directory, "README.md"))
  const tip = t.commit(project.directory, { "a.txt": lines([15, "main"]) })
  write(project.directory, { "b.txt": "staged", "mine.txt": "mine" })
  project.git("add", "b.txt")
  write(project.directory, { "b.txt": "edited" })

  const landed = await project.rpc("land", { directory: "task", mode })
  expect(landed).toMatchObject({
    directory,
    branch: "feat/task",
    into: "main",
    commit: project.git("rev-parse", "main"),
  })
  expect(landed).toMatchObject(await project.event("landed", directory))
  expect(project.git("log", "--first-parent", "--format=%s %cn", `${tip}..`).split("\n")).toEqual(
    subjects.map((text) => `${text} Owner`),
  )
  expect(project.git("status", "--short")).toBe("MM b.txt\n?? mine.txt")
  expect(list(project.directory).toSorted()).toEqual([
    ".git",
    ".gitignore",
    "a.txt",
    "b.txt",
    "draft ü.txt",
    "mine.txt",
    "new.txt",
  ])
  expect([read(project.directory, "a.txt"), project.git("show", ":b.txt")]).toEqual([
    lines([1, "task"], [15, "main"]),
    "staged",
  ])
  expect([list(path.dirname(directory)), branches(project)]).toEqual([[], ["main"]])

  const { snapshot } = await project.event("removed", directory)
  const restored = await project.rpc("restore", { id: snapshot })
  expect([restored.head, read(restored.directory, ".env")]).toEqual([landed.head, "secret"])
})

test("a commit that the worktree had switched away from is in a snapshot after a land", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "first.txt": "first" })
  const left = t.git(directory, "rev-parse", "HEAD")
  t.git(directory, "switch", "--quiet", "--detach", "main")
  t.commit(directory, { "second.txt": "second" })
  await project.rpc("land", { directory })
  project.git("gc", "--quiet", "--prune=now")
  const [{ id, expires }] = (await project.rpc("snapshots")).snapshots
  await project.rpc("restore", { id })
  expect([expires, project.git("show", `${left}:first.txt`)]).toEqual([null, "first"])
})

test("a staged version that a land has replaced comes back with an undo", async () => {
  const project = await landable(t)
  const directory = await task(project, "task")
  write(directory, { "a.txt": "staged" })
  t.git(directory, "add", "a.txt")
  write(directory, { "a.txt": "edited" })
  await project.rpc("land", { directory })
  project.git("gc", "--quiet", "--prune=now")
  await project.rpc("undo")
  expect([t.git(directory, "show", ":a.txt"), read(directory, "a.txt")]).toEqual(["staged", "edited"])
})

test("a conflict names its files, and changes nothing in any mode", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "a.txt": lines([1, "task"]), "b.txt": lines([1, "task"]) })
  write(directory, { "draft.txt": "draft" })
  t.commit(project.directory, { "a.txt": lines([1, "main"]) })
  const before = everything(project, directory)
  for (const mode of ["squash", "rebase", "merge"]) {
    const error = await failure(project.rpc("land", { directory, mode }))
    expect([error.reason, error.files]).toEqual(["conflict", ["a.txt"]])
    expect(everything(project, directory)).toEqual(before)
  }
})

test.each([
  ["an edit", (project) => write(project.directory, { "a.txt": lines([15, "mine"]) }), "a.txt"],
  ["an untracked file", (project) => write(project.directory, { "new/file.txt": "mine" }), "new/file.txt"],
  ["an ignored file", (project) => write(project.directory, { ".env": "mine" }), ".env"],
  ["a file where a folder goes", (project) => write(project.directory, { new: "mine" }), "new"],
  [
    "an edit that git was told not to see",
    (project) => {
      project.git("update-index", "--assume-unchanged", "a.txt")
      write(project.directory, { "a.txt": "mine" })
    },
    "a.txt",
  ],
  [
    "a change that is only staged",
    (project) => {
      write(project.directory, { "a.txt": "mine" })
      project.git("add", "a.txt")
      write(project.directory, { "a.txt": lines() })
    },
    "a.txt",
  ],
])("it is refused if it would overwrite %s", async (_, arrange, name) => {
  const project = await landable(t)
  const directory = await task(project, "task", { "a.txt": lines([1, "task"]), "new/file.txt": "new" })
  write(directory, { ".env": "committed" })
  t.git(directory, "add", "--force", ".env")
  arrange(project)
  const before = everything(project, directory)
  const error = await failure(project.rpc("land", { directory }))
  expect([error.reason, error.files]).toEqual(["dirty", [name]])
  expect(everything(project, directory)).toEqual(before)
})

test("it is refused for a session, by a hook, with nothing to land, and for a branch that is not there", async () => {
  const project = await landable(t)
  const directory = await project.create("task")
  expect(await reason(project.rpc("land", { directory }))).toBe("invalid")
  write(directory, { "new.txt": "new" })
  const before = everything(project, directory)
  for (const into of ["nowhere", "--all"])
    expect(await reason(project.rpc("land", { directory, into }))).toBe("invalid")
  t.probe.on("land.before", () => Promise.reject(new Error("frozen")))
  expect(await reason(project.rpc("land", { directory }))).toBe("hook")
  expect(t.probe.seen("land.before", directory).at(-1).input.into).toBe("main")
  t.sessions.run(directory)
  expect(await reason(project.rpc("land", { directory }))).toBe("session")
  expect([everything(project, directory), project.events("landed")]).toEqual([before, []])
})

test("it lands on a branch that is not checked out, keeps the worktree if asked, and then lands only what is new", async () => {
  const project = await landable(t)
  project.git("branch", "release")
  const directory = await task(project, "task", { "a.txt": lines([1, "first"]) })
  const before = state(t.git, project.directory)
  await project.rpc("land", { directory, into: "release", message: "# $(First)\n\nBody", remove: false })
  expect(project.git("log", "-1", "--format=%B", "release")).toStartWith("# $(First)\n\nBody\n\nCo-authored-by: ")
  t.commit(directory, { "a.txt": lines([1, "second"]) })
  await project.rpc("land", { directory, into: "release" })
  expect([`${project.git("show", "release:a.txt")}\n`, state(t.git, project.directory)]).toEqual([
    lines([1, "second"]),
    before,
  ])
})

test("several at once all arrive, each checked on what it lands on, with the worktree's dependencies", async () => {
  const seen = path.join(t.sandbox.folder("check"), "seen")
  const project = await landable(t, {
    check: ["test -e node_modules/dep", `ls *.task | wc -l >> ${seen}`, "test ! -e bad.task"],
  })
  const names = ["one", "two", "three"]
  for (const name of [...names, "bad"])
    write(await task(project, name, { [`${name}.task`]: "" }), { "node_modules/dep": "" })
  await Promise.all(names.map((directory) => project.rpc("land", { directory })))
  expect([read(seen), project.git("ls-files", "*.task")]).toEqual(["1\n2\n3\n", "one.task\nthree.task\ntwo.task"])

  const [bad] = await project.rows()
  const before = everything(project, bad)
  expect(await reason(project.rpc("land", { directory: bad }))).toBe("command")
  await project.rpc("undo")
  expect(everything(project, bad)).toEqual(before)
})

test("a commit on the base during the check is checked too, and an edit in the worktree keeps it", async () => {
  const check = gate(t.sandbox)
  const project = await landable(t, { check: check.command })
  const directory = await task(project, "task", { "new.txt": "new" })
  const landing = project.rpc("land", { directory })
  await check.started(directory)
  const tip = t.commit(project.directory, { "main.txt": "main" })
  write(directory, { "late.txt": "late" })
  check.exit(directory)
  await check.started(directory)
  check.exit(directory)
  expect((await landing).notes).toEqual([expect.stringContaining("has changed since")])
  expect([project.git("rev-parse", "main^"), read(directory, "late.txt")]).toEqual([tip, "late"])
})

test("the commit is signed, and goes through the person's hooks", async () => {
  const project = await landable(t)
  const directory = await task(project, "task", { "new.txt": "new" })
  const tools = t.sandbox.folder("tools")
  const signature = "-----BEGIN PGP SIGNATURE-----\\nsigned\\n-----END PGP SIGNATURE-----\\n"
  const scripts = {
    sign: `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED ' >&2; printf -- '${signature}'`,
    "pre-commit": `test -e ${tools}/allowed || { echo lint failed; exit 1; }`,
    "commit-msg": 'printf "\\nChecked: yes\\n" >> "$1"',
  }
  for (const [name, text] of Object.entries(scripts)) {
    write(tools, { [name]: `#!/bin/sh\n${text}\n` })
    chmodSync(path.join(tools, name), 0o755)
  }
  for (const setting of [
    ["core.hooksPath", tools],
    ["commit.gpgSign", "true"],
    ["gpg.program", `${tools}/sign`],
  ])
    project.git("config", ...setting)
  expect(await refusal(project.rpc("land", { directory }), "git")).toContain("lint failed")
  write(tools, { allowed: "" })
  await project.rpc("land", { directory })
  expect(project.git("cat-file", "commit", "main")).toMatch(/author Owner.*gpgsig.*Checked: yes/s)
  expect([existsSync(directory), Inside.pending(project)]).toEqual([false, []])
})
