import { afterAll, describe, expect, test } from "bun:test"
import { existsSync, symlinkSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Forge } from "../../support/forge.js"
import { identify } from "../../support/landing.js"
import { failure, read, refusal } from "../../support/suite.js"

const t = engine()
const forge = new Forge(t.sandbox)
const PATH = [process.env.GLAB && path.dirname(process.env.GLAB), process.env.PATH].filter(Boolean).join(path.delimiter)
Object.assign(t.env, forge.env, { PATH })
afterAll(() => forge.stop())

async function team(host?: string, options = {}) {
  const project = await t.another({ options })
  identify(project)
  const bare = forge.adopt(project.directory, host)
  const directory = await project.create("login")
  write(directory, { "login.txt": "one\n" })
  const colleague = (branch: string, files) => {
    const clone = t.sandbox.folder("clone")
    t.git(clone, "clone", "--quiet", "--branch", branch, bare, ".")
    const commit = t.commit(clone, files)
    t.git(clone, "push", "--quiet")
    return commit
  }
  const row = async (input = {}) => (await project.rpc("list", input)).worktrees[0]
  return {
    project,
    bare,
    directory,
    colleague,
    row,
    publish: (input = {}) => project.rpc("publish", { directory, ...input }),
  }
}

describe.skipIf(!Bun.which("gh") && !process.env.CI)("with gh", () => {
  test("it commits, pushes and opens a request, which a second time updates; a merge is cleaned up in one step", async () => {
    const { project, bare, directory, publish, row, colleague } = await team()
    const first = await publish({ message: "Add a login\n\nWith a form.", draft: true })
    expect(first).toMatchObject({ branch: "login", remote: "origin", request: "opened", url: forge.requests[0]?.url })
    expect(forge.requests).toMatchObject([
      { branch: "login", base: "main", title: "Add a login", body: "With a form.", draft: true },
    ])
    expect(t.git(directory, "status", "--short", "--branch")).toBe("## login...origin/login")

    t.commit(directory, { "login.txt": "two\n" })
    expect(await row()).toMatchObject({ pushed: false, request: { number: 1, state: "draft", checks: null } })
    Object.assign(forge.requests[0], { draft: false, checks: ["SUCCESS", "FAILURE"] })
    expect([(await publish()).request, forge.requests.length, t.git(bare, "show", "login:login.txt")]).toEqual([
      "updated",
      1,
      "two",
    ])
    expect(await row()).toMatchObject({ pushed: true, request: { state: "open", checks: "failing" } })

    // The reviewer changed the squash, so only the forge knows that this is merged.
    colleague("main", { "login.txt": "two, tidied\n" })
    forge.requests[0].state = "merged"
    expect((await project.rpc("cleanup", { merged: true })).removed).toEqual([directory])
  })

  test("a list never waits for the forge, and has its answer later", async () => {
    const { publish, row } = await team()
    await publish()
    const gate = Promise.withResolvers<void>()
    forge.gate = gate.promise
    forge.requests[0].checks = ["SUCCESS"]
    t.clock.advance(120_000)
    expect((await row().finally(gate.resolve)).request.checks).toBeNull()
    await until(async () => (await row()).request.checks === "passing")
  })

  test("the starting points have unfetched branches and open requests", async () => {
    const { project, bare, publish } = await team()
    await publish({ message: "Add a login" })
    t.git(bare, "branch", "theirs", "main")
    const { branches, requests } = await project.rpc("branches", { online: true })
    expect(branches).toContainEqual({ name: "origin/theirs", remote: true, at: null, directory: null })
    expect(requests).toEqual([{ number: 1, title: "Add a login" }])
  })
})

test.skipIf(!Bun.which("glab", { PATH }))("with glab it opens a merge request", async () => {
  const { publish, row } = await team("gitlab.localhost")
  expect(await publish({ message: "Add a login" })).toMatchObject({
    request: "opened",
    url: "http://forge.localhost/pull/1",
  })
  forge.requests[0].checks = ["success"]
  expect((await publish()).request).toBe("updated")
  expect((await row()).request).toMatchObject({ state: "open", checks: "passing" })
})

test("without gh it gives the address at which to open one", async () => {
  const bin = t.sandbox.folder("bin")
  for (const name of ["git", "sh", "git-upload-pack", "git-receive-pack"])
    symlinkSync(Bun.which(name), path.join(bin, name))
  t.env.PATH = bin
  const { project, publish } = await team(undefined, { branch: "feat/{name}" }).finally(() => (t.env.PATH = PATH))
  const url = `https://github.localhost/team/${path.basename(project.directory)}/compare/main...feat/login?expand=1`
  expect(await publish()).toMatchObject({ url, request: null })
})

test("it replaces its own commits, and never another's", async () => {
  const { project, bare, directory, publish, colleague } = await team()
  await publish()
  t.git(directory, "commit", "--quiet", "--amend", "--message", "Reworded")
  await publish()
  expect(t.git(bare, "log", "-1", "--format=%s", "login")).toBe("Reworded")

  const theirs = colleague("login", { "review.txt": "" })
  write(directory, { "more.txt": "" })
  await refusal(publish(), "conflict")
  expect(t.git(directory, "status", "--short")).toBe("?? more.txt")
  // Once it has pushed on top of that commit, it still may not drop it.
  await project.rpc("update", { directory })
  expect((await project.rpc("diff", { directory })).files.map((file) => file.path)).toEqual([
    "login.txt",
    "more.txt",
    "review.txt",
  ])
  await publish()
  t.git(directory, "reset", "--quiet", "--hard", `${theirs}~`)
  await refusal(publish(), "conflict")
  expect(t.git(bare, "rev-parse", "login~")).toBe(theirs)
})

test("a name that the remote has is passed over, and the base, a secret and no work are refused", async () => {
  const { project, bare, directory, publish } = await team()
  t.git(bare, "branch", "login", "main")
  await refusal(publish({ branch: "main" }), "invalid")
  write(directory, { ".env.local": "TOKEN=1" })
  expect((await failure(publish())).files).toEqual([".env.local"])
  write(directory, { ".gitignore": ".env.local" })
  expect((await publish()).branch).toBe("login-2")
  await refusal(project.rpc("publish", { directory: await project.create("idle") }), "invalid")
})

test("a push that the remote refuses leaves the commit, which can be undone", async () => {
  const { project, bare, directory, publish } = await team()
  writeFileSync(path.join(bare, "hooks/pre-receive"), "#!/bin/sh\necho protected; exit 1", { mode: 0o755 })
  expect(await refusal(publish(), "git")).toMatch(/committed on login.*protected/s)
  await project.rpc("undo")
  expect(t.git(directory, "status", "--short", "--branch")).toBe("## HEAD (no branch)\n?? login.txt")
})

test("update and cleanup fetch first, and go on if they cannot", async () => {
  const { project, directory, colleague } = await team()
  colleague("main", { "theirs.txt": "new" })
  await project.rpc("update", { directory })
  expect(read(directory, "theirs.txt")).toBe("new")
  t.commit(directory, {})
  colleague("main", { "login.txt": "one\n" })
  expect((await project.rpc("cleanup", { merged: true, dryRun: true })).removed).toEqual([directory])
  project.git("config", "core.sshCommand", "false")
  expect((await project.rpc("update", { directory })).notes).toEqual([expect.stringContaining("not fetched")])
  expect((await project.rpc("cleanup", { merged: true })).notes).toEqual([expect.stringContaining("Could not fetch")])
  expect(existsSync(directory)).toBe(false)
})

test("`from` takes a colleague's unfetched branch, and refuses a typo", async () => {
  const { project, bare, colleague } = await team()
  t.git(bare, "branch", "fix/search", "main")
  const head = colleague("fix/search", { "search.txt": "" })
  await refusal(project.rpc("create", { from: "fix/serach" }), "invalid")
  expect(await project.rpc("create", { from: "fix/search" })).toMatchObject({
    name: "search",
    branch: "fix/search",
    head,
  })
  expect(await project.rpc("create", { from: "main", name: "off" })).toMatchObject({
    branch: null,
    head: project.git("rev-parse", "main"),
  })
})

test("a subagent's worktree does not publish its parent's uncommitted files", async () => {
  const { project, bare } = await team()
  write(project.directory, { "draft.txt": "private", ".env.local": "TOKEN=1" })
  const directory = await project.create("child", { changes: "start" })
  write(directory, { "child.txt": "" })
  expect(await project.rpc("diff", { directory })).toMatchObject({ files: [{ path: "child.txt" }], review: [] })
  await refusal(project.rpc("publish", { directory }), "invalid")
  expect(t.git(bare, "branch")).toBe("* main")
  await project.rpc("update", { directory, onto: "main" })
  await project.rpc("publish", { directory })
  expect(t.git(bare, "diff", "--name-only", "main", "child")).toBe("child.txt")
})
