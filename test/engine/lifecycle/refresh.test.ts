import { describe, expect, test } from "bun:test"
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { Inside } from "../../support/inside.js"
import { entries, read } from "../../support/suite.js"

const t = engine(() => ({ options: { branch: "work/{name}" } }))

function forget(project, directory) {
  project.git("worktree", "remove", "--force", directory)
  mkdirSync(directory)
}

describe.each(["refresh", "remove"])("%s", (method) => {
  test("clears an empty directory that git has forgotten, with the last known branch", async () => {
    const directory = await t.project.create(`empty-${method}`)
    forget(t.project, directory)
    await t.project[method](directory)
    expect(await t.project.event("removed", directory)).toMatchObject({
      reason: "pruned",
      branch: `work/empty-${method}`,
    })
    expect(existsSync(directory)).toBe(false)
    expect(await t.project.rows()).not.toContain(directory)
  })

  test("clears a directory deleted from outside, and keeps its commits and staged changes", async () => {
    const directory = await t.project.create(`gone-${method}`)
    t.git(directory, "switch", "--quiet", "--detach")
    const head = t.commit(directory, { "committed.txt": "committed" })
    write(directory, { "staged.txt": "staged" })
    t.git(directory, "add", "staged.txt")
    rmSync(directory, { recursive: true })
    await t.project[method](directory)
    const event = await t.project.event("removed", directory)
    expect(event).toMatchObject({ reason: "pruned", branch: null, head })
    expect([...entries(t.project), ...(await t.project.rows())]).not.toContain(directory)

    t.project.git("gc", "--quiet", "--prune=now")
    await t.project.rpc("restore", { id: event.snapshot })
    expect([read(directory, "committed.txt"), t.git(directory, "status", "--short")]).toEqual([
      "committed",
      "A  staged.txt",
    ])
  })
})

test("creating the name of a worktree deleted by hand prunes it first", async () => {
  const directory = await t.project.create("reused")
  rmSync(directory, { recursive: true })
  expect(await t.project.create("reused")).toBe(directory)
  expect((await t.project.event("removed", directory)).reason).toBe("pruned")
})

test("a create where a disk is not mounted leaves that disk's worktrees alone", async () => {
  const parent = t.sandbox.folder("disk")
  const directory = await t.project.create("absent", { directory: parent })
  renameSync(parent, `${parent}.away`)
  expect(await t.project.create("absent", { directory: parent })).toBe(`${directory}-2`)
  await t.project.refresh()
  expect([entries(t.project).includes(directory), t.project.events("removed", directory)]).toEqual([true, []])

  renameSync(path.join(`${parent}.away`, "absent"), directory)
  await t.project.refresh()
  expect(await t.project.rows()).toContain(directory)
  rmSync(directory, { recursive: true })
  await t.project.refresh()
  expect((await t.project.event("removed", directory)).reason).toBe("pruned")
})

test.each([
  ["damaged", '{"version": 1, "slug":', "is unreadable"],
  ["newer", '{"version": 99, "future": true}', "from a newer release"],
])("a %s record is reported and left alone, and its worktree can still be removed", async (name, text, message) => {
  const directory = await t.project.create(name)
  const { slug } = await t.project.event("created", directory)
  const file = Inside.recordFile(t.project, slug)
  writeFileSync(file, text)
  await t.project.refresh()
  expect((await t.project.rpc("status")).problems.find((problem) => problem.includes(slug))).toContain(message)
  await t.project.remove(directory)
  expect((await t.project.event("removed", directory)).slug).toBe(slug)
  expect(read(file)).toBe(text)
})
