import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { lifecycle, startServer, write } from "../../../packages/testkit/index.js"
import { plugin } from "../../support/probe.js"
import { failure, read } from "../../support/suite.js"

/** A project on a host that lacks a member of one of its services while the plugin looks for it. */
function without(server, service, member) {
  const older = plugin(
    server.sandbox,
    `import { Fiber } from "effect"
     export default { id: "older-host", effect: (ctx) => ctx.worktree.transform(() => {
       delete Fiber.getCurrent().context.mapUnsafe.get("@opencode/${service}").${member}
     }) }`,
  )
  return server.project({ options: false, plugins: [older, lifecycle], files: { ".gitignore": ".env\n" } })
}

test("without the session seams, a removal needs force and still saves the work", async () => {
  await using server = await startServer()
  const project = await without(server, "Session", "wait")
  const directory = await project.create("blind")
  write(directory, { ".env": "secret" })
  expect((await failure(project.remove(directory))).message).toContain("cannot tell whether a session is running")
  await project.remove(directory, { force: true })
  const { snapshot } = await project.event("removed", directory)
  expect(existsSync(directory)).toBe(false)
  expect(read((await project.rpc("restore", { id: snapshot })).directory, ".env")).toBe("secret")
})
