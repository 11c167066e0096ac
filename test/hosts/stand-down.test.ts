import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { startServer, until } from "../../packages/testkit/index.js"
import { read } from "../support/suite.js"

// `npm run test:hosts` runs this on an OpenCode 1 that is too old for the patches.

test("the plugin stands down, says so, and leaves a working server", async () => {
  await using server = await startServer({ host: 1 })
  const project = await server.project({ options: { branch: "patched/{name}", setup: "exit 1" } })
  const toast = await until(() => server.events.find((event) => event.type === "tui.toast.show"))
  expect(toast.data.message).toContain("The worktree patches are off")
  await until(() => server.log.includes(toast.data.message))

  const directory = await project.create("one")
  expect([read(directory, "README.md"), server.sandbox.git(directory, "branch", "--show-current")]).toEqual([
    "# Test\n",
    "opencode/one",
  ])
  await project.reset(directory)
  await project.remove(directory)
  expect([existsSync(directory), await project.rows(), project.events("created")]).toEqual([false, [], []])
})
