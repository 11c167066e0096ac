import { existsSync } from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"

/** The major version of OpenCode. */
export type Major = 1 | 2

const packages = {
  1: { name: "opencode-ai", binary: "opencode" },
  2: { name: "@opencode/cli", binary: "@opencode/cli" },
}

/**
 * The real executable: the one that `OPENCODE_TEST_V1` or `OPENCODE_TEST_V2` names, else the one installed for the
 * project under test. Both hosts call their command `opencode`, so it is taken from the platform's package.
 */
export function executable(host: Major): string {
  const named = process.env[`OPENCODE_TEST_V${host}`]
  if (named) return named
  const { name, binary } = packages[host]
  const windows = process.platform === "win32"
  const platform = `${binary}-${windows ? "windows" : process.platform}-${process.arch}`
  const folders = createRequire(path.join(process.cwd(), "package.json")).resolve.paths(platform) ?? []
  const found = folders
    .map((folder) => path.join(folder, platform, "bin", windows ? "opencode.exe" : "opencode"))
    .find(existsSync)
  if (!found)
    throw new Error(`OpenCode ${host} is not installed. Add ${name} to devDependencies, or set OPENCODE_TEST_V${host}.`)
  return found
}
