import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import path from "node:path"
import { Sandbox, startServer, write } from "../../packages/testkit/index.js"
import { Forge } from "../support/forge.js"
import { keys, terminal } from "../support/terminal.js"
import { FROM, LIST } from "./steps.js"

test.skipIf(!Bun.which("gh"))("work goes out as a pull request, and a colleague's branch comes in", async () => {
  const sandbox = new Sandbox()
  const forge = new Forge(sandbox)
  await using _ = { [Symbol.asyncDispose]: () => forge.stop().then(() => sandbox.remove()) }
  // OpenCode adds localhost to NO_PROXY, which would take `gh` past the stand-in.
  const bin = sandbox.folder("bin")
  write(bin, { gh: `#!/bin/sh\nNO_PROXY= no_proxy= exec '${Bun.which("gh")}' "$@"\n` })
  chmodSync(path.join(bin, "gh"), 0o755)
  const PATH = `${bin}${path.delimiter}${sandbox.env.PATH}`
  await using server = await startServer({ env: { ...forge.env, PATH, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" } })
  const project = await server.project()
  project.git("config", "user.name", "Ada")
  project.git("config", "user.email", "ada@example.com")
  const bare = forge.adopt(project.directory)
  write((await project.rpc("create", { name: "login", branch: "login" })).directory, { "login.txt": "one\n" })
  await using tui = await terminal(server, project.directory)
  tui.press("/manage-work")
  await tui.answer("/manage-worktrees Open, create")
  await tui.answer(LIST, "login", keys.tab)
  await tui.answer("Worktree login (", "Publish")
  await tui.answer("The kind of pull request", "Dra")
  await tui.answer("Enter pushes", "Add a login")
  await tui.answer("The pull request was opened: http://forge.localhost/pull/1")
  expect(forge.requests).toMatchObject([{ title: "Add a login", draft: true }])
  forge.requests[0].checks = ["FAILURE"]
  await project.rpc("list", { online: true })
  await tui.see("login 1 file +1 -0 ↑1 · #1 draft, checks failing")

  sandbox.git(bare, "branch", "grace/tax", "main")
  const slow = Promise.withResolvers<void>()
  forge.gate = slow.promise
  await tui.answer(LIST, "Create from")
  await tui.see(/main local · checked out.*Asking the remotes/)
  slow.resolve()
  await tui.see(/#1 Add a login pull request.*origin\/grace\/tax remote not fetched/)
  // A typo matches nothing, so enter does nothing, and the search can be corrected.
  await tui.answer(FROM, "grace/taxx")
  tui.press("\x7f")
  await tui.answer("origin/grace/tax remote")
  await tui.answer("Empty for tax")
  await tui.see("Created tax (grace/tax)")
  expect(project.git("branch", "--list", "*taxx")).toBe("")
})
