import { expect, test } from "bun:test"
import { existsSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { alive, branches, entries, failure, read, refusal } from "../../support/suite.js"

const t = engine(() => ({ options: { branch: "feat/{name}" } }))

/** Gives a project a remote, and returns a function that puts a new commit on one of its branches. */
function remote(project, name = "origin") {
  const folder = t.sandbox.folder(name)
  t.git(folder, "clone", "--quiet", project.directory, ".")
  project.git("remote", "add", name, folder)
  return (branch, fetched = true) => {
    t.git(folder, "checkout", "--quiet", ...(t.git(folder, "branch", "--list", branch) ? [] : ["-b"]), branch)
    const commit = t.commit(folder, {})
    if (fetched) project.git("fetch", "--quiet", name)
    return commit
  }
}

let push
const create = async (name, draft = {}, project = t.project) => {
  t.probe.on("create.before", (input) => void Object.assign(input, draft))
  const directory = await project.create(name)
  return until(() => project.events("created").findLast((event) => event.directory === directory))
}
const upstream = ({ directory }) => t.git(directory, "rev-parse", "--abbrev-ref", "@{upstream}")

test.each([
  ["topic", "topic", true],
  ["origin/spelled/out", "spelled/out", true],
  ["origin/unfetched", "unfetched", false],
])("%s gives the remote's branch, with tracking", async (asked, branch, fetched) => {
  push ??= remote(t.project)
  const head = push(branch, fetched)
  const made = await create(branch, { branch: asked })
  expect([made.branch, made.head, upstream(made)]).toEqual([branch, head, `origin/${branch}`])
  expect(made.notes[0]).toContain(`It is on origin/${branch}`)
  expect(branches(t.project).filter((name) => name.includes("origin"))).toEqual([])
})

test("a local branch is moved up to origin/NAME, but never away from its own commits", async () => {
  t.project.git("branch", "behind", push("behind"))
  const head = push("behind")
  const made = await create("behind", { branch: "origin/behind" })
  expect(made).toMatchObject({ branch: "behind", head })
  const own = t.commit(made.directory, {})
  await t.project.remove(made.directory)
  expect(await refusal(create("again", { branch: "origin/behind" }), "conflict")).toContain("has commits that")
  expect(await refusal(create("none", { branch: "origin/none" }), "git")).toContain("Could not fetch none")
  expect(t.project.git("rev-parse", "behind")).toBe(own)
})

test("a name that two remotes have is refused with both, unless git has a default", async () => {
  push("shared")
  const head = remote(t.project, "fork")("shared")
  expect(await refusal(create("shared", { branch: "shared" }), "invalid")).toContain("fork/shared or origin/shared")
  t.project.git("config", "checkout.defaultRemote", "fork")
  expect((await create("shared", { branch: "shared" })).head).toBe(head)
})

test("a name that is used again with a base starts at that base; a removal says that it kept the branch", async () => {
  const { directory } = await create("fix")
  const old = t.commit(directory, { "old.txt": "" })
  await t.project.remove(directory)
  expect((await t.project.event("removed", directory)).keptBranch).toBe("feat/fix")
  const main = t.project.git("rev-parse", "main")
  expect(await create("fix", { base: "main" })).toMatchObject({ branch: "feat/fix-2", head: main })
  t.probe.clear()
  await t.project.create("fix")
  expect(await t.project.event("created", directory, 2)).toMatchObject({
    head: old,
    notes: [expect.stringContaining("the existing branch feat/fix")],
  })
})

test("a branch that is named outright is refused with a base that is not in its history", async () => {
  t.project.git("branch", "older")
  t.commit(t.project.directory, {})
  const before = entries(t.project)
  const { message } = await failure(create("older", { branch: "older", base: "main" }))
  expect([message, entries(t.project)]).toEqual([expect.stringContaining("main is not in its history"), before])
  expect((await create("older", { branch: "older", base: "main~1" })).branch).toBe("older")
})

test("the reflog names the base, where the host's /diff looks for it", async () => {
  const { branch } = await create("diff")
  expect(t.project.git("reflog", "--format=%gs", branch)).toBe("branch: Created from main")
})

test("a reset goes to the option base, and leaves somebody's own branch where it is", async () => {
  const project = await t.another({ options: { base: "develop", branch: "feat/{name}" } })
  project.git("branch", "develop")
  t.commit(project.directory, {})
  const { directory } = await create("reset", {}, project)
  expect((await project.rpc("list")).worktrees[0].baseBranch).toBe("develop")
  t.git(directory, "switch", "--quiet", "-c", "mine")
  const mine = t.commit(directory, { "mine.txt": "" })
  await project.reset(directory)
  expect(await project.event("reset", directory)).toMatchObject({
    branch: null,
    head: project.git("rev-parse", "develop"),
  })
  expect([project.git("rev-parse", "mine"), existsSync(path.join(directory, "mine.txt"))]).toEqual([mine, false])
})

test("with fetch, a remote that is gone or never answers leaves the local ref, and says so", async () => {
  const project = await t.another({ options: { fetch: true, hookTimeout: 1 } })
  const head = remote(project)("main") && project.git("rev-parse", "main")
  rmSync(project.git("remote", "get-url", "origin"), { recursive: true })
  const notes = [expect.stringMatching(/uses HEAD as it is here.*Could not fetch main from origin/)]
  expect(await create("gone", {}, project)).toMatchObject({ head, notes })

  // This stands in for ssh, and reaches nothing.
  const ssh = path.join(t.sandbox.folder("ssh"), "ssh")
  writeFileSync(ssh, `#!/bin/sh\necho $$ $SSH_ASKPASS_REQUIRE $(ps -o tty= -p $$) > ${ssh}.seen; exec sleep 600`, {
    mode: 0o755,
  })
  project.git("config", "core.sshCommand", ssh)
  project.git("remote", "set-url", "origin", "127.0.0.1:repository")
  expect(await create("silent", {}, project)).toMatchObject({ head, notes })
  const [pid, ...prompts] = read(`${ssh}.seen`).trim().split(" ")
  expect(prompts).toEqual(["never", expect.stringMatching(/^\?+$/)])
  await until(() => !alive(Number(pid)))
})

test("a fetch never moves a local branch, even in a mirror", async () => {
  const project = await t.another({ options: { fetch: true, base: "develop" } })
  const head = remote(project)("develop")
  project.git("switch", "--quiet", "develop")
  const own = t.commit(project.directory, {})
  project.git("switch", "--quiet", "main")
  project.git("config", "remote.origin.fetch", "+refs/heads/*:refs/heads/*")
  const { directory } = await create("mirror", {}, project)
  await project.reset(directory)
  expect([project.git("rev-parse", "develop", "origin/develop"), t.git(directory, "rev-parse", "HEAD")]).toEqual([
    `${own}\n${head}`,
    own,
  ])
})

test("a single-branch clone tracks another branch, and fetches a base that it has not seen", async () => {
  const project = await t.another({ options: { fetch: true } })
  const theirs = remote(project)
  project.git("remote", "set-branches", "origin", "main")
  const [topic, newer] = [theirs("topic"), theirs("newer")]
  expect((await create("topic", { branch: "origin/topic" }, project)).head).toBe(topic)
  expect(project.git("config", "branch.topic.merge")).toBe("refs/heads/topic")
  expect((await create("newer", { base: "newer" }, project)).head).toBe(newer)
  project.git("fetch", "--quiet", "origin", "newer:refs/remotes/origin/stale")
  expect((await create("stale", { branch: "stale" }, project)).notes.at(-1)).toContain("Could not fetch stale")
})

test("a local branch that hides a remote's, or follows another remote, is not taken for it", async () => {
  const project = await t.another()
  const head = remote(project)("topic")
  project.git("branch", "origin/topic")
  expect(await refusal(create("hidden", { branch: "origin/topic" }, project), "conflict")).toContain("names both")
  const made = await create("topic", { branch: "topic" }, project)
  expect(made.head).toBe(head)
  await project.remove(made.directory)
  remote(project, "fork")
  project.git("push", "--quiet", "fork", "refs/heads/topic")
  expect(await refusal(create("fork", { branch: "fork/topic" }, project), "conflict")).toContain("follows origin/topic")
})

test("in a repository with no commit, the message says to commit first", async () => {
  const directory = t.sandbox.folder("empty")
  t.git(directory, "init", "--quiet")
  expect(await refusal((await t.open(directory)).create("x"), "invalid")).toContain("Commit first")
})

test("a failure of git's is put in our words first", async () => {
  const project = await t.another({ files: { ".gitattributes": "README.md filter=broken\n" } })
  project.git("config", "filter.broken.smudge", "false")
  project.git("config", "filter.broken.clean", "cat")
  project.git("config", "filter.broken.required", "true")
  const message = await refusal(project.create("filtered"), "git")
  expect(message).toMatch(/^Could not create .*`git [\w-]+` failed. Correct what git reports, and try again: /)
})

test("on a branch with no commit yet, the remote's HEAD does not stand in for this one", async () => {
  const project = await t.another()
  remote(project)("main")
  project.git("remote", "set-head", "origin", "main")
  project.git("checkout", "--quiet", "--orphan", "fresh")
  expect(await refusal(project.create("unborn"), "invalid")).toContain("has no commit yet")
})
