import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { lifecycle, startServer, write } from "../../packages/testkit/index.js"
import { plugin } from "../support/probe.js"
import { failure, read } from "../support/suite.js"
import { terminal } from "../support/terminal.js"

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

test("the dialog warns of a patch that is off, and then promises no snapshot", async () => {
  await using server = await startServer()
  const project = await without(server, "Worktree", "remove")
  await project.create("bare")
  await using tui = await terminal(server, project.directory)
  tui.press("/manage-work")
  await tui.answer("/manage-worktrees Create, reset")
  await tui.answer("Warning: 1 problem")
  await tui.answer("The remove patch is off: this OpenCode has no Worktree.remove")
  await tui.answer("Actions Create a worktree", "bare")
  await tui.answer("Worktree bare esc", "Remove")
  await tui.see("No snapshot is saved")
  expect(tui.words()).not.toContain("saved in a snapshot")
})
