import { expect, test } from "bun:test"
import path from "node:path"
import { write } from "../../../packages/testkit/index.js"
import { engine } from "../../support/engine.js"
import { failure } from "../../support/suite.js"

const t = engine(() => ({ options: { setup: 'test "$OPENCODE_WORKTREE_NAME" != failing' } }))

const refusals = {
  primary: () => t.project.rpc("reset", { directory: t.project.directory }),
  unknown: () => t.project.rpc("restore", { id: "none" }),
  invalid: () => t.project.rpc("create", { name: "../out" }),
  taken: () => t.project.rpc("create", { branch: "main" }),
  command: () => t.project.rpc("create", { name: "failing" }),
  hook: () => (t.probe.on("create.before", () => Promise.reject(new Error("no"))), t.project.rpc("create")),
  async locked() {
    const directory = await t.project.create("locked")
    t.project.git("worktree", "lock", directory)
    await t.project.rpc("remove", { directory })
  },
  async git() {
    const project = await t.another()
    write(project.directory, { ".git/refs/heads/held.lock": "" })
    await project.rpc("create", { branch: "held" })
  },
  async nested() {
    const directory = await t.project.create("outer")
    t.project.git("worktree", "add", "--quiet", "--detach", path.join(directory, "inner"))
    await t.project.reset(directory)
  },
  async session() {
    const directory = await t.project.create("running")
    t.sessions.run(directory)
    await t.project.reset(directory)
  },
}

test.each(Object.keys(refusals))("a refusal has the reason %s", async (reason) => {
  expect(await failure(refusals[reason]())).toMatchObject({ reason, forceRequired: reason === "session" })
})
