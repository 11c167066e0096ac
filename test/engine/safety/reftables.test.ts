import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { Harness } from "../../support/engine.js"
import { read } from "../../support/suite.js"

describe.skipIf(!process.env.NEWER_GIT)("with reftables, an operation goes on after a removal and a restore", () => {
  let t, sandbox, project
  beforeAll(async () => {
    t = new Harness()
    sandbox = t.sandbox
    const bin = sandbox.folder("bin")
    symlinkSync(path.resolve(process.env.NEWER_GIT), path.join(bin, "git"))
    Object.assign(sandbox.env, { PATH: bin + path.delimiter + sandbox.env.PATH, GIT_EDITOR: "true" })
    const primary = sandbox.folder("reftable")
    sandbox.git(primary, "init", "--quiet", "--ref-format=reftable", "--initial-branch=main")
    sandbox.commit(primary, { "a.txt": "a\n", "b.txt": "b\n" })
    project = await t.open(primary)
  })
  afterAll(() => t.stop())

  /** A worktree at one of two commits that conflict. `again` removes and restores it. */
  async function diverged(name) {
    const directory = await project.create(name)
    const git = (...args) => sandbox.git(directory, ...args)
    const theirs = sandbox.commit(directory, { "a.txt": "theirs\n" })
    git("checkout", "--quiet", "HEAD~1")
    sandbox.commit(directory, { "a.txt": "ours\n" })
    const again = async () => {
      await project.remove(directory, { force: true })
      const { snapshot } = await project.event("removed", directory)
      project.git("gc", "--quiet", "--prune=now")
      await project.rpc("restore", { id: snapshot })
    }
    return { directory, git, theirs, again }
  }

  test("a git that is killed leaves no lock on a table, and an older lock stays", async () => {
    const { directory, git } = await diverged("killed")
    const hooks = sandbox.folder("hooks")
    const own = path.join(git("rev-parse", "--absolute-git-dir"), "reftable")
    write(own, { "older.ref.lock": "" })
    utimesSync(path.join(own, "older.ref.lock"), 1, 1)
    const script = `#!/bin/sh\ngrep -q " HEAD$" || exit 0\n: > ${own}/ours.ref.lock\nkill -9 $PPID\n`
    writeFileSync(path.join(hooks, "reference-transaction"), script, { mode: 0o755 })
    git("config", "core.hooksPath", hooks)
    const error = await project.reset(directory).catch((failure) => failure)
    git("config", "--unset", "core.hooksPath")
    expect(error.message).toContain("SIGKILL")
    expect(readdirSync(own).filter((name) => name.endsWith(".lock"))).toEqual(["older.ref.lock"])
  })

  test("a merge with autostash", async () => {
    const { directory, git, theirs, again } = await diverged("merge")
    write(directory, { "b.txt": "stashed\n" })
    expect(() => git("merge", "--autostash", theirs)).toThrow()
    await again()
    git("add", "a.txt")
    git("merge", "--continue")
    expect([git("rev-parse", "HEAD^2"), read(directory, "b.txt")]).toEqual([theirs, "stashed\n"])
  })

  test("a cherry-pick", async () => {
    const { git, theirs, again } = await diverged("pick")
    expect(() => git("cherry-pick", theirs)).toThrow()
    await again()
    git("add", "a.txt")
    git("cherry-pick", "--continue")
    expect(git("log", "-1", "--format=%s")).toBe(git("log", "-1", "--format=%s", theirs))
  })

  test("a rebase that keeps merges", async () => {
    const { directory, git, theirs, again } = await diverged("rebase")
    const ours = git("rev-parse", "HEAD")
    git("checkout", "--quiet", "HEAD~1")
    sandbox.commit(directory, { "side.txt": "" })
    git("merge", "--quiet", "--no-ff", ours)
    expect(() => git("rebase", "--rebase-merges", theirs)).toThrow()
    await again()
    git("add", "a.txt")
    git("rebase", "--continue")
    expect(git("rev-list", "--count", "--merges", `${theirs}..HEAD`)).toBe("1")
  })

  test("a bisect", async () => {
    const { directory, git, again } = await diverged("bisect")
    const bad = sandbox.commit(directory, { "c.txt": "" })
    git("bisect", "start", bad, "main")
    await again()
    expect(git("bisect", "good")).toContain(`${bad} is the first`)
  })
})
