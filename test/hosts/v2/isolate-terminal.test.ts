import { expect, test } from "bun:test"
import { until } from "../../../packages/testkit/index.js"
import { suite } from "../../support/suite.js"
import { hostList, keys, terminal } from "../../support/terminal.js"

const t = suite(2)
const setup = "echo no network; false"

/** Sends something that starts a turn, in which the model runs `pwd`. Returns what that printed. */
async function turn(send) {
  t.model.script.push({ tool: "shell", input: { command: "pwd" } })
  const asked = t.model.requests.length
  await send()
  await until(() => t.model.requests.length > asked + 1)
  const printed = t.model.toolResult
  t.model.finish()
  return printed.match(/\/[^"\\]+/)[0]
}

test.each([
  ["Fix login", { isolate: true }, "fix-login"],
  ["/isolate Add search", {}, "add-search"],
])("%s runs in a worktree, and the terminal follows", async (text, options, name) => {
  const project = await t.another({ options })
  await using tui = await terminal(t.server, project.directory)
  const ran = await turn(() => tui.answer("Ask anything", text))
  expect(ran).toEndWith(`/${name}`)
  expect(await project.rows()).toEqual([ran])
  await tui.see("Moved to")
  await tui.see(new RegExp(`/${name}\\S* .*ctrl\\+p commands`))
})

test("with `isolate`, a failing setup is shown, and the message stays in the prompt", async () => {
  const project = await t.another({ options: { isolate: true, setup } })
  await using tui = await terminal(t.server, project.directory)
  const asked = t.model.requests.length
  await tui.answer("Ask anything", "Fix login")
  await tui.seeToast(/Your message was not sent.*\.log no network.*Fix login/)
  expect([t.model.requests.length, await project.rows()]).toEqual([asked, []])
})

test("after the host's ctrl+a fails, the message runs in the primary checkout only when sent again", async () => {
  const project = await t.another({ options: { setup } })
  await using tui = await terminal(t.server, project.directory)
  const asked = t.model.requests.length
  await tui.answer("Ask anything", "/worktrees")
  await tui.answer(hostList, "", keys.create)
  await tui.answer("Name worktree", "task")
  await tui.gone("Name worktree")
  await tui.answer("Ask anything", "Fix login")
  await tui.seeToast(/Your message was not sent.*no network Send it again.*Fix login/)
  expect(t.model.requests).toHaveLength(asked)
  expect(await turn(() => tui.press(keys.enter))).toBe(project.directory)
})
