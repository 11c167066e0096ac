export * as Disposable from "./disposable.js"

import { Result } from "effect"
import { lstatSync } from "node:fs"
import path from "node:path"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"

/** Folders that tools make again. docs/storage.md lists them. */
export const names: readonly string[] = [
  "node_modules",
  "bower_components",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".tox",
  ".next",
  ".nuxt",
  ".svelte-kit",
  ".turbo",
  ".parcel-cache",
  ".gradle",
  ".cache",
  "dist",
]
const markers = ["CACHEDIR.TAG", "pyvenv.cfg"]

/** Whether an ignored folder is one that tools make again. Its name is in the form of `Bytes`. */
export function folder(root: string, name: string): boolean {
  const marked = (marker: string): boolean =>
    Result.getOrElse(
      Result.try(() => Paths.exists(Bytes.file(root, `${name}/${marker}`))),
      () => false,
    )
  return names.includes(path.posix.basename(name)) || markers.some(marked)
}

/** Whether a path is a link to such a folder of the source checkout. A rule like `node_modules/` does not ignore a link. */
export function link(root: string, name: string, source: string): boolean {
  if (!Paths.orMissing(() => lstatSync(Bytes.file(root, name)))?.isSymbolicLink()) return false
  const target = Paths.realOrGiven(path.join(root, Bytes.text(name)))
  // The source's own folder may be a link too.
  if (Paths.same(target, Paths.realOrGiven(path.join(source, Bytes.text(name))))) return folder(source, name)
  return Paths.contains(source, target) && folder(source, Bytes.of(path.relative(source, target)))
}
