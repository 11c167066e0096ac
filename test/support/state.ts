import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs"

/** Every file under a directory with its mode and bytes, read without git. Names are kept as bytes. */
export function files(directory: string, skip = /(^|\/)(\.git|node_modules)$/, under = "") {
  const at = (name) => Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(name, "latin1")])
  const found = {}
  for (const item of readdirSync(at(under), "buffer")) {
    const name = under + Buffer.from(item).toString("latin1")
    const stats = lstatSync(at(name))
    if (skip.test(name)) continue
    if (stats.isDirectory()) Object.assign(found, files(directory, skip, `${name}/`))
    if (stats.isSymbolicLink()) found[name] = `-> ${readlinkSync(at(name))}`
    if (stats.isFile()) found[name] = `${(stats.mode & 0o777).toString(8)} ${readFileSync(at(name), "latin1")}`
  }
  return found
}

/** All that a user would notice of a checkout. */
export function state(git, directory: string) {
  return {
    files: files(directory),
    index: git(directory, "ls-files", "--stage", "-v"),
    status: git(directory, "status", "--porcelain=v2", "--branch", "--untracked-files=all", "--ignore-submodules=none"),
  }
}
