import path from "node:path"
import { pathToFileURL } from "node:url"
import { lifecycle, type Sandbox } from "../../packages/testkit/index.js"

/** The package as a tarball and as a git repository, and the environment in which a host can install it. */
export async function packed(sandbox: Sandbox) {
  const folder = sandbox.folder("pack")
  const clone = path.join(folder, "package")
  const name = await Bun.$`npm pack --silent --pack-destination ${folder}`.cwd(lifecycle).text()
  const tarball = path.join(folder, name.trim())
  await Bun.$`tar -xzf ${tarball}`.cwd(folder)
  sandbox.git(clone, "init", "--quiet")
  sandbox.commit(clone, {})
  const specs = {
    "a tarball": `opencode-worktree-lifecycle@file:${tarball}`,
    "a git URL": `opencode-worktree-lifecycle@git+${pathToFileURL(clone)}`,
  }
  const env = {
    npm_config_offline: "false",
    npm_config_registry: (await Bun.$`npm config get registry`.text()).trim(),
    npm_config_cache: path.join(sandbox.root, "npm"),
  }
  return { clone, specs, env }
}
