import { expect, test } from "bun:test"
import { configuration, write } from "../../../packages/testkit/index.js"
import { failure, suite } from "../../support/suite.js"

const t = suite(2, () => ({ options: { setup: 'test "$OPENCODE_WORKTREE_NAME" != failing' } }))

const refusals = {
  invalid: () => t.project.rpc("create", { name: "../out" }),
  command: () => t.project.rpc("create", { name: "failing" }),
  hook: () => (t.probe.on("create.before", () => Promise.reject(new Error("no"))), t.project.rpc("create")),
  async off() {
    const directory = t.server.sandbox.folder("plain")
    write(directory, { "opencode.json": configuration(2, {}) })
    await t.server.request("POST", "/api/rpc/worktree/list", { directory, body: { input: {} } })
  },
  async session() {
    const directory = await t.project.create("running")
    await t.model.run(t.project, directory)
    await t.project.reset(directory)
  },
}

test.each(Object.keys(refusals))("an RPC refusal has the reason %s", async (reason) => {
  expect((await failure(refusals[reason]())).body.data).toEqual({ reason, forceRequired: reason === "session" })
})
