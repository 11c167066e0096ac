import path from "node:path"
import { pathToFileURL } from "node:url"
import type { Sandbox } from "../../packages/testkit/index.js"
import { assemble } from "../../scripts/bundle/package.js"

export const origins = ["a tarball", "a git URL"] as const

/** A fresh build of the package as a tarball and as a git repository, and the environment in which to install it. */
export async function packed(sandbox: Sandbox) {
  const folder = sandbox.folder("pack")
  const clone = await assemble(path.join(folder, "package"), { types: true })
  const name = await Bun.$`npm pack --silent --pack-destination ${folder}`.cwd(clone).text()
  sandbox.git(clone, "init", "--quiet")
  sandbox.commit(clone, {})
  const specs = {
    "a tarball": `opencode-worktree-lifecycle@file:${path.join(folder, name.trim())}`,
    "a git URL": `opencode-worktree-lifecycle@git+${pathToFileURL(clone)}`,
  }
  // A sandbox keeps npm offline, so an install that needed any other package would fail.
  const env = { npm_config_cache: path.join(sandbox.root, "npm") }
  return { clone, specs, env }
}
