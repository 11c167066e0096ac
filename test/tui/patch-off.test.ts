import { expect, test } from "bun:test"
import { lifecycle, startServer } from "../../packages/testkit/index.js"
import { plugin } from "../support/probe.js"
import { keys, terminal } from "../support/terminal.js"
import { LIST } from "./steps.js"

test("a patch that is off gets a toast and a warning in the list, and then no snapshot is promised", async () => {
  await using server = await startServer()
  const older = plugin(
    server.sandbox,
    `import { Fiber } from "effect"
     export default { id: "older-host", effect: (ctx) => ctx.worktree.transform(() => {
       delete Fiber.getCurrent().context.mapUnsafe.get("@opencode/Worktree").remove
     }) }`,
  )
  const project = await server.project({ options: false, plugins: [older, lifecycle] })
  await project.create("bare")
  await using tui = await terminal(server, project.directory)
  await tui.see(/Worktree plugin.*The remove patch is off/)
  tui.press("/manage-work")
  await tui.answer("/manage-worktrees Open, create")
  await tui.answer("Warning: 1 problem")
  await tui.answer("Manage worktrees esc The remove patch is off: this OpenCode has no Worktree.remove")
  await tui.answer(LIST, "bare", keys.tab)
  await tui.answer("Worktree bare (", "Remove")
  await tui.see("No snapshot is saved")
  expect(tui.words()).not.toContain("saved in a snapshot")
})
