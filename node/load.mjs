// Node loads no TypeScript from `node_modules`, so the files in this folder have jiti do it. Bun needs no help.
import { homedir } from "node:os"
import path from "node:path"

/** Imports a file of this package, by its path from the package's root. */
export async function load(file) {
  const url = new URL(`../${file}`, import.meta.url).href
  if (process.versions.bun) return import(url)
  const { createJiti } = await import("jiti")
  // By default the compiled code would be kept in the temporary folder, which other users can write to.
  const cache = process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache")
  const fsCache = path.join(cache, "opencode-worktree-lifecycle", "jiti")
  return createJiti(import.meta.url, { fsCache, interopDefault: false }).import(url)
}
