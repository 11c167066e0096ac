import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import { executable, lifecycle, Sandbox, startServer } from "../../../packages/testkit/index.js"
import { origins, packed } from "../../support/packed.js"
import { hosts, read } from "../../support/suite.js"
import { terminal } from "../../support/terminal.js"

const sandbox = new Sandbox()
let clone, specs, env
beforeAll(async () => void ({ clone, specs, env } = await packed(sandbox)))
afterAll(() => sandbox.remove())

describe.each(hosts)("installing on OpenCode %d", (host) => {
  test.each(origins)(
    "from %s",
    async (kind) => {
      await using server = await startServer({ host, env })
      const project = await server.project({
        options: false,
        plugins: [{ package: specs[kind], options: { branch: "installed/{name}" } }],
      })
      const directory = await project.create("one")
      expect((await project.event("created", directory)).branch).toBe("installed/one")
      if (host === 1) return

      await using tui = await terminal(server, project.directory)
      tui.press("/manage-work")
      await tui.answer("/manage-worktrees Open, create")
      await tui.see(/Manage worktrees esc .* installed\/one/)
    },
    240_000,
  )

  test("with the README's line, for every project; a project's own entry gives the options", async () => {
    await using server = await startServer({ host, env })
    await server.kill("SIGTERM")
    const args = host === 2 ? ["plugin", "add"] : ["plugin", "--global"]
    expect(read(lifecycle, "README.md")).toContain(`opencode ${args.join(" ")} "git+file://$PWD"`)
    const spec = `git+file://${clone}`
    await Bun.$`${executable(host)} ${args} ${spec}`
      .cwd(clone)
      .env({ ...server.sandbox.env, ...env })
      .quiet()
    await server.start()

    const branchIn = async (plugins) => {
      const project = await server.project({ options: false, plugins })
      return (await project.event("created", await project.create("one"))).branch
    }
    expect(await branchIn([])).toBe(host === 2 ? null : "opencode/one")
    expect(await branchIn([{ package: spec, options: { branch: "own/{name}" } }])).toBe("own/one")
  }, 240_000)
})
