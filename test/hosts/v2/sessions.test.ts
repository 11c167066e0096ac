import { expect, test } from "bun:test"
import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import path from "node:path"
import { until, write } from "../../../packages/testkit/index.js"
import { Inside } from "../../support/inside.js"
import { prompt, session } from "../../support/model.js"
import { failure, read, suite } from "../../support/suite.js"

const t = suite(2, () => ({ files: { ".gitignore": ".worktrees/\n", "src/a": "" } }))
const get = async (id) => (await t.server.request("GET", `/api/session/${id}`)).data
const archived = async (id) => (await get(id)).time.archived !== undefined

async function told(directory) {
  await t.model.run(t.project, directory)
  t.model.finish()
  return JSON.stringify(t.model.requests.at(-1).messages).match(/You are in a git worktree.*?(?:servers\.|")/g)
}

test("an agent in a worktree is told so once, with its branch or detached state, base and ports", async () => {
  const { directory } = await t.project.rpc("create", { name: "told", branch: "feat/told", base: "main" })
  const [{ port }] = (await t.project.rpc("list")).worktrees
  expect(await told(directory)).toEqual([
    expect.stringMatching(
      new RegExp(`${directory}, on the branch feat/told, started from main.*Ports ${port} to ${port + 9} `),
    ),
  ])
  t.git(directory, "switch", "--quiet", "--detach")
  expect(await told(path.join(directory, "src"))).toEqual([expect.stringContaining("on a detached HEAD")])
  expect(await told(t.project.directory)).toBeNull()
})

test("the base that it is told follows a reset, and an existing branch has none", async () => {
  t.project.git("branch", "release")
  const { directory } = await t.project.rpc("create", { name: "rebased", base: "release" })
  const { head } = await t.project.rpc("reset", { directory })
  expect(await told(directory)).toEqual([expect.stringContaining(`started from ${head}`)])
  const attached = await t.project.rpc("create", { name: "attached", branch: "release", base: "main" })
  expect(await told(attached.directory)).toEqual([expect.stringContaining("on the branch release. Work here")])
})

test.each(["at its old path", "beside it"])(
  "a removed worktree's sessions are archived, and come back with it %s",
  async (where) => {
    const directory = await t.project.create(where)
    const sibling = await t.project.create(where)
    const [root, inner, outside] = await Promise.all(
      [directory, path.join(directory, "src"), sibling].map((place) => session(t.project, place)),
    )
    write(directory, { "draft.txt": "" })
    await t.project.remove(directory, { force: true })
    await until(async () => (await archived(root)) && archived(inner))
    expect(await archived(outside)).toBe(false)

    if (where === "beside it") await t.project.create(where)
    const restored = await t.project.rpc("restore", { id: (await t.project.event("removed", directory)).snapshot })
    expect(restored.directory === directory).toBe(where === "at its old path")
    const back = async (id, place) => !(await archived(id)) && (await get(id)).location.directory === place
    await until(async () => (await back(root, restored.directory)) && back(inner, path.join(restored.directory, "src")))
  },
)

test("a session never falls through to the primary checkout that its worktree was inside", async () => {
  const parent = path.join(t.project.directory, ".worktrees")
  const [removed, emptied] = [
    await t.project.create("removed", { directory: parent }),
    await t.project.create("emptied", { directory: parent }),
  ]
  const ids = [await session(t.project, removed), await session(t.project, emptied)]
  const asked = t.model.requests.length
  await t.project.remove(removed)
  await until(() => archived(ids[0]))
  expect((await failure(prompt(t.project, removed, ids[0]))).status).toBe(404)

  // A stray process makes the one directory again, and the other is emptied by hand.
  rmSync(emptied, { recursive: true })
  for (const [index, directory] of [removed, emptied].entries()) {
    mkdirSync(directory)
    await prompt(t.project, directory, ids[index])
    const failed = await until(() =>
      t.server.events.find((event) => event.type === "session.execution.failed" && event.data.sessionID === ids[index]),
    )
    expect(JSON.stringify(failed.data)).toContain("worktree is gone")
  }
  expect(t.model.requests).toHaveLength(asked)
})

test("the agent is told a base only if it is a ref name or a commit", async () => {
  const { directory, slug, head } = await t.project.rpc("create", { name: "odd-base" })
  const file = Inside.recordFile(t.project, slug)
  const record = JSON.parse(read(file))
  for (const base of ["HEAD^{/.|any words}", `any-words-g${head}`]) {
    writeFileSync(file, JSON.stringify({ ...record, base }))
    await t.model.run(t.project, directory)
    t.model.finish()
    expect(JSON.stringify(t.model.requests.at(-1).messages)).toContain("before you push). Work here")
  }
})
