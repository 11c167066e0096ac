export * as Disposable from "./disposable.js"

import { Result } from "effect"
import { readlinkSync } from "node:fs"
import path from "node:path"
import { WorktreeInclude } from "../git/worktreeinclude.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"

/** Folders that tools make again. docs/storage.md lists them. */
const names: readonly string[] = [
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
]
const markers = ["CACHEDIR.TAG", "pyvenv.cfg"]

/** Whether an ignored folder is one that tools make again. Its name is in the form of `Bytes`. */
export type Rule = (root: string, name: string) => boolean

/** The rule, with the patterns of the option `disposable`. */
export function rule(patterns: readonly string[]): Rule {
  const own = WorktreeInclude.matcher(patterns)
  return (root, name) => {
    const has = (child: string): boolean => look(() => Paths.exists(Bytes.file(root, `${name}/${child}`))) ?? false
    const text = Bytes.text(name).replace(/\/?$/, "/")
    if (text === "/" || own.spares(text)) return false
    // Somebody may have checked a repository out there.
    return own.matches(text) || ((names.includes(path.posix.basename(name)) || markers.some(has)) && !has(".git"))
  }
}

/** A worktree's files, where they are now and where they belong. */
export interface Place {
  readonly root: string
  readonly directory: string
  /** The checkout that it was made from. */
  readonly source: string
  readonly disposable: Rule
}

/** For each of some files that lies in such a folder, the outermost one. */
export function holding(
  { root, disposable }: Pick<Place, "root" | "disposable">,
  files: readonly string[],
): Map<string, string> {
  const folders = new Set([...Tree.parents(files)].filter((folder) => disposable(root, folder)))
  const found = new Map<string, string>()
  for (const name of folders.size > 0 ? files : [])
    for (const folder of Tree.parents([name])) if (folders.has(folder)) found.set(name, folder)
  return found
}

/** Whether a path is a link to such a folder of the source checkout. A rule like `node_modules/` does not ignore a link. */
export function link({ root, directory, source, disposable }: Place, name: string): boolean {
  const text = look(() => readlinkSync(Bytes.file(root, name)))
  if (text === undefined) return false
  const target = Paths.realOrGiven(path.resolve(directory, path.dirname(Bytes.text(name)), text))
  // The source's own folder may be a link too.
  if (Paths.same(target, Paths.realOrGiven(path.join(source, Bytes.text(name))))) return disposable(source, name)
  return Paths.contains(source, target) && disposable(source, Bytes.of(path.relative(source, target)))
}

function look<A>(read: () => A): A | undefined {
  return Result.getOrUndefined(Result.try(read))
}
