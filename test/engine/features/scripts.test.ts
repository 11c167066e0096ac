import { expect, test } from "bun:test"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { failure, read, reason, refusal } from "../../support/suite.js"

const t = engine(() => ({ files: { ".gitignore": ".env\n" } }))

test("a name stands for its worktree, unless two share it", async () => {
  const made = await t.project.rpc("create", { name: "feat/named" })
  expect(made.port).toBe((await t.project.rpc("list")).worktrees[0].port)
  await t.project.rpc("pin", { directory: "feat/named", pinned: true })
  const twin = await t.project.create("feat-named", { directory: t.sandbox.folder("twin") })
  const { message } = await failure(t.project.rpc("remove", { directory: "feat-named" }))
  expect([message.includes(made.directory), message.includes(twin)]).toEqual([true, true])
  write(twin, { "draft.txt": "" })
  expect(await reason(t.project.rpc("remove", { directory: twin }))).toBe("dirty")
  expect(await t.project.rpc("remove", { directory: twin, force: true })).toEqual({
    ...(await t.project.event("removed", twin)),
    operation: expect.any(String),
  })
  expect((await t.project.rpc("remove", { directory: "feat-named" })).directory).toBe(made.directory)
  expect(await reason(t.project.rpc("remove", { directory: "feat-named" }))).toBe("unknown")
})

test.each(["pull", "merge-requests"])(
  "a request under refs/%s is fetched onto its branch, and again when it has grown",
  async (kind) => {
    const project = await t.another()
    expect(await reason(project.rpc("create", { pr: 42 }))).toBe("invalid")
    const origin = t.sandbox.folder("origin")
    t.git(origin, "clone", "--quiet", project.directory, ".")
    project.git("remote", "add", "origin", origin)
    for (const name of ["a.txt", "b.txt"]) {
      const head = t.commit(origin, { [name]: "" })
      t.git(origin, "update-ref", `refs/${kind}/42/head`, head)
      expect(await project.rpc("create", { pr: 42 })).toMatchObject({ name: "pr-42", branch: "pr/42", head })
      await project.rpc("remove", { directory: "pr-42" })
    }
    t.git(origin, "update-ref", `refs/${kind}/42/head`, "HEAD~2")
    t.git(origin, "checkout", "--quiet", "HEAD~2")
    t.git(origin, "update-ref", `refs/${kind}/42/head`, t.commit(origin, {}))
    expect(await reason(project.rpc("create", { pr: 42 }))).toBe("conflict")
    expect(await refusal(project.rpc("create", { pr: 7 }), "git")).toContain("did not give a pull or merge request 7")
    expect(await project.rows()).toEqual([])
  },
)

test("switch changes a checkout's branch, keeps its changes, and overwrites nothing", async () => {
  const project = await t.another({ files: { ".gitignore": ".env\n.worktrees/\n" } })
  const { directory } = await project.rpc("create", { name: "topic", branch: "topic" })
  write(directory, { ".env": "committed", "README.md": "theirs" })
  t.git(directory, "add", "--force", ".env")
  const head = t.commit(directory, {})
  const to = (branch, at = project.directory) => project.rpc("switch", { directory: at, branch })
  expect([await reason(to("topic")), await reason(to("nowhere")), await reason(to("--orphan"))]).toEqual([
    "taken",
    "invalid",
    "invalid",
  ])
  project.git("branch", "other")
  expect((await to("other", "topic")).branch).toBe("other")

  write(project.directory, { ".env": "mine", "README.md": "mine", "notes.txt": "notes" })
  expect(await failure(to("topic"))).toMatchObject({ reason: "dirty", files: [".env", "README.md"] })
  await Bun.$`rm .env && git checkout -q README.md`.cwd(project.directory)
  t.sessions.run(project.directory)
  expect(await reason(to("topic"))).toBe("session")
  t.sessions.finish()
  t.sessions.run(await project.create("inner", { directory: path.join(project.directory, ".worktrees") }))
  expect([await to("topic"), read(project.directory, "notes.txt")]).toMatchObject([{ branch: "topic", head }, "notes"])
})

test("switch leaves no commit behind on a detached HEAD", async () => {
  const project = await t.another()
  const directory = await project.create("detached")
  const head = t.commit(directory, { "work.txt": "work" })
  project.git("branch", "other")
  expect(await reason(project.rpc("switch", { directory, branch: "other" }))).toBe("dirty")
  project.git("branch", "mine", head)
  expect((await project.rpc("switch", { directory, branch: "other" })).branch).toBe("other")
})
