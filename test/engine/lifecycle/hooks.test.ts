import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { branches, entries, failure, read, refusal } from "../../support/suite.js"

const refuse = (message) => () => Promise.reject(new Error(message))

const t = engine()

test("a branch that exists is attached, and one that is checked out elsewhere is refused", async () => {
  t.project.git("branch", "existing")
  t.probe.on("create.before", (draft) => void (draft.branch = "existing"))
  const directory = await t.project.create("attached")
  expect(t.git(directory, "branch", "--show-current")).toBe("existing")
  expect(await refusal(t.project.create("twice"), "taken")).toContain(`already checked out at ${directory}`)
  await t.project.remove(directory)
  expect(branches(t.project)).toContain("existing")
})

test.each([
  [{ name: "../out" }, "would leave the parent"],
  [{ name: 7 }, "name: Invalid input"],
  [{ branch: "bad..ref" }, 'git does not allow "bad..ref"'],
  [{ branch: "-D" }, 'git does not allow "-D"'],
  [{ base: "--orphan" }, '"--orphan" names no commit'],
])("the draft is checked after the hooks: %j", async (change, message) => {
  const before = entries(t.project)
  t.probe.on("create.before", (draft) => void Object.assign(draft, change))
  expect(await failure(t.project.create("checked"))).toMatchObject({
    reason: "invalid",
    message: expect.stringContaining(message),
  })
  expect(entries(t.project)).toEqual(before)
})

test("create.before refuses with its plugin's name, and nothing is made", async () => {
  const before = entries(t.project)
  t.probe.on("create.before", refuse("not on a Friday"))
  expect(await refusal(t.project.create("refused"), "hook")).toBe(
    "The worktree.create.before hook of probe failed: not on a Friday",
  )
  expect(entries(t.project)).toEqual(before)
})

test("a failed create.after rolls back through remove.before, and publishes nothing", async () => {
  t.probe.on("create.before", (draft) => void (draft.branch = "rolled-back"))
  t.probe.on("create.after", ({ directory }) => Promise.reject(new Error(`saw ${read(directory, "README.md")}`)))
  expect(await refusal(t.project.create("rollback"), "hook")).toContain("create.after hook of probe failed: saw # Test")
  const { directory } = t.probe.calls.find((call) => call.kind === "create.after").input
  expect(t.probe.seen("remove.before", directory)).toHaveLength(1)
  expect(existsSync(directory)).toBe(false)
  expect([...entries(t.project), ...(await t.project.rows())]).not.toContain(directory)
  expect(branches(t.project)).not.toContain("rolled-back")
  expect(Inside.pending(t.project)).toEqual([])

  t.probe.clear()
  await t.project.event("created", await t.project.create("rollback"))
  expect([t.project.events("created", directory).length, t.project.events("removed", directory).length]).toEqual([1, 0])
})

test("a failed remove.before stops a removal, unless it is forced", async () => {
  const directory = await t.project.create("kept")
  t.probe.on("remove.before", refuse("database is busy"))
  expect(await refusal(t.project.remove(directory), "hook")).toContain("database is busy")
  expect(existsSync(directory)).toBe(true)
  await t.project.remove(directory, { force: true })
  expect(existsSync(directory)).toBe(false)
  await until(() => /removal is forced.*database is busy/.test(t.log))
})

test("reset.before refuses a reset; a failed reset.after is reported, and its event still published", async () => {
  const directory = await t.project.create("around")
  write(directory, { "draft.txt": "" })
  t.probe.on("reset.before", refuse("wait"))
  expect(await refusal(t.project.reset(directory), "hook")).toContain("wait")
  expect(existsSync(path.join(directory, "draft.txt"))).toBe(true)

  t.probe.clear()
  t.probe.on("reset.after", refuse("seed failed"))
  expect(await refusal(t.project.reset(directory), "hook")).toMatch(/was reset.*seed failed/)
  expect(existsSync(path.join(directory, "draft.txt"))).toBe(false)
  await t.project.event("reset", directory)
  expect(t.project.events("reset", directory)).toHaveLength(1)
})

test("a hook that outlasts hookTimeout fails the operation", async () => {
  const project = await t.another({ options: { hookTimeout: 0.2 } })
  const hook = t.probe.hold("create.before")
  expect(await refusal(project.create("slow"), "hook")).toContain(
    "hook of probe failed: it timed out after 0.2 seconds",
  )
  hook.release()
})

test("git's own post-checkout hook runs as it does for `git worktree add`", async () => {
  const hooks = t.sandbox.folder("hooks")
  await Bun.write(path.join(hooks, "post-checkout"), `#!/bin/sh\necho "$PWD $*" > ${hooks}/ran\n`)
  await Bun.$`chmod +x ${hooks}/post-checkout`
  t.project.git("config", "core.hooksPath", hooks)
  const directory = await t.project.create("hooked").finally(() => t.project.git("config", "--unset", "core.hooksPath"))
  expect(read(hooks, "ran")).toBe(`${directory} ${"0".repeat(40)} ${t.project.git("rev-parse", "HEAD")} 1\n`)
})

test.each(["../x", "/tmp/x", ".git", "..", "a\nb", "a\0b", "x".repeat(300), ""])(
  "the name %j is refused, and nothing is made",
  async (name) => {
    const before = entries(t.project)
    expect(await failure(t.project.create(name))).toMatchObject({
      reason: "invalid",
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
  expect(await name(undefined)).toMatch(/^worktree-[0-9a-f]+$/)
})
