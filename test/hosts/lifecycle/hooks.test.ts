import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { lifecycle, write } from "../../../packages/testkit/index.js"
import { Inside } from "../../support/inside.js"
import { branches, entries, failure, hosts, read, suite } from "../../support/suite.js"

const refuse = (message) => () => Promise.reject(new Error(message))

describe.each(hosts)("hooks on OpenCode %d", (host) => {
  const t = suite(host)

  test("create.before changes the name, parent, base and branch", async () => {
    const base = t.project.git("rev-parse", "HEAD")
    t.commit(t.project.directory, { "later.txt": "" })
    const parent = path.join(t.server.sandbox.folder("custom"), "new")
    t.probe.on(
      "create.before",
      (draft) => void Object.assign(draft, { name: "renamed", parent, base, branch: "feat/Login" }),
    )
    const directory = await t.project.create("asked")
    expect(directory).toBe(path.join(parent, "renamed"))
    expect(t.git(directory, "status", "--short", "--branch")).toBe("## feat/Login")
    expect(t.git(directory, "rev-parse", "HEAD")).toBe(base)
    expect(t.probe.calls[0].input).toMatchObject({
      projectID: t.project.id,
      source: t.project.directory,
      name: "asked",
    })
  })

  test("hooks run in plugin order, before or after ours, and each sees the earlier ones' changes", async () => {
    const [first, last] = ["first", "last"].map((id) => t.probe.plugin(t.server.sandbox, id))
    const project = await t.server.project({ options: false, plugins: [first, lifecycle, last] })
    t.probe.on("create.before", (draft, call) => void (draft.name += `-${call.plugin}`))
    expect(path.basename(await project.create("x"))).toBe("x-first-last")
  })

  test("create.before refuses with its plugin's name, and nothing is made", async () => {
    const before = entries(t.project)
    t.probe.on("create.before", refuse("not on a Friday"))
    expect((await failure(t.project.create("refused"))).message).toBe(
      "The worktree.create.before hook of probe failed: not on a Friday",
    )
    expect(entries(t.project)).toEqual(before)
  })

  test("a failed create.after rolls back through remove.before, and publishes nothing", async () => {
    t.probe.on("create.before", (draft) => void (draft.branch = "rolled-back"))
    t.probe.on("create.after", ({ directory }) => Promise.reject(new Error(`saw ${read(directory, "README.md")}`)))
    expect((await failure(t.project.create("rollback"))).message).toContain(
      "create.after hook of probe failed: saw # Test",
    )
    const { directory } = t.probe.calls.find((call) => call.kind === "create.after").input
    expect(t.probe.seen("remove.before", directory)).toHaveLength(1)
    expect(existsSync(directory)).toBe(false)
    expect([...entries(t.project), ...(await t.project.rows())]).not.toContain(directory)
    expect(branches(t.project)).not.toContain("rolled-back")
    expect(Inside.pending(t.project)).toEqual([])

    t.probe.clear()
    await t.project.event("created", await t.project.create("rollback"))
    expect([t.project.events("created", directory).length, t.project.events("removed", directory).length]).toEqual([
      1, 0,
    ])
  })

  test("reset.before refuses a reset; a failed reset.after is reported, and its event still published", async () => {
    const directory = await t.project.create("around")
    write(directory, { "draft.txt": "" })
    t.probe.on("reset.before", refuse("wait"))
    expect((await failure(t.project.reset(directory))).message).toContain("wait")
    expect(existsSync(path.join(directory, "draft.txt"))).toBe(true)

    t.probe.clear()
    t.probe.on("reset.after", refuse("seed failed"))
    expect((await failure(t.project.reset(directory))).message).toMatch(/was reset.*seed failed/)
    expect(existsSync(path.join(directory, "draft.txt"))).toBe(false)
    await t.project.event("reset", directory)
    expect(t.project.events("reset", directory)).toHaveLength(1)
  })

  test("the options branch, base and fetch", async () => {
    const project = await t.another({ options: { branch: "agent/{name}", base: "origin/main", fetch: true } })
    const origin = t.server.sandbox.folder("origin")
    t.git(origin, "clone", "--quiet", project.directory, ".")
    project.git("remote", "add", "origin", origin)
    const tip = t.commit(origin, { "new.txt": "" })
    t.probe.on("create.before", (draft) => void (draft.name = "My Feature/x"))
    const directory = await project.create("anything")
    expect(await project.event("created", directory)).toMatchObject({
      name: "My Feature-x",
      branch: "agent/My-Feature/x",
      head: tip,
    })
    expect((await project.event("created", await project.create("same"))).branch).toBe("agent/My-Feature/x-2")
    await project.remove(directory)
    expect(branches(project)).toEqual(["agent/My-Feature/x-2", "main"])
  })

  test("a bad option is named, and nothing is done until it is corrected", async () => {
    const project = await t.server.project({ options: { hookTimeout: "soon", brnach: "x" } })
    expect((await failure(project.create("x"))).message).toMatch(
      /hookTimeout: .*expected number.*Unrecognized key: "brnach"/,
    )
    expect(entries(project)).toEqual([])
  })

  test.each(["../x", "/tmp/x", ".git", "..", "a\nb", "a\0b", "x".repeat(300), ...(host === 2 ? [""] : [])])(
    "the name %j gets a 400, and nothing is made",
    async (name) => {
      const before = entries(t.project)
      expect(await failure(t.project.create(name))).toMatchObject({
        status: 400,
        message: expect.stringContaining("Invalid worktree name"),
      })
      expect(entries(t.project)).toEqual(before)
    },
  )

  test("a name may be in any script, may have a slash, and may be left out", async () => {
    const name = async (asked) => path.basename(await t.project.create(asked))
    expect(await name("登录页面")).toBe("登录页面")
    expect(await name("feat/login")).toBe("feat-login")
    expect(await name("界".repeat(100))).toStartWith("界".repeat(70))
    expect(await name(undefined)).toMatch(/^[a-z]+-[a-z]+$/)
  })
})
