import { afterAll, beforeAll, describe, expect, test } from "bun:test"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { lifecycle, Sandbox, startServer } from "../../packages/testkit/index.js"
import { hosts } from "../support/suite.js"

// The host installs the package's dependencies from the npm registry, as it does for a user.

const sandbox = new Sandbox()
const specs = {}

beforeAll(async () => {
  const folder = sandbox.folder("pack")
  const tarball = path.join(
    folder,
    (await Bun.$`npm pack --silent --pack-destination ${folder}`.cwd(lifecycle).text()).trim(),
  )
  await Bun.$`tar -xzf ${tarball}`.cwd(folder)
  const repository = path.join(folder, "package")
  sandbox.git(repository, "init", "--quiet")
  sandbox.commit(repository, {})
  specs["a tarball"] = `opencode-worktree-lifecycle@file:${tarball}`
  specs["a git URL"] = `opencode-worktree-lifecycle@git+${pathToFileURL(repository)}`
})
afterAll(() => sandbox.remove())

describe.each(hosts)("installing on OpenCode %d", (host) => {
  test.each(["a tarball", "a git URL"])(
    "from %s",
    async (kind) => {
      const registry = (await Bun.$`npm config get registry`.text()).trim()
      const env = {
        npm_config_offline: "false",
        npm_config_registry: registry,
        npm_config_cache: path.join(sandbox.root, "npm"),
      }
      await using server = await startServer({ host, env })
      const project = await server.project({
        options: false,
        plugins: [{ package: specs[kind], options: { branch: "installed/{name}" } }],
      })
      const directory = await project.create("one")
      expect((await project.event("created", directory)).branch).toBe("installed/one")
    },
    240_000,
  )
})
