export * as Transplant from "./transplant.js"

import { existsSync, type Stats } from "node:fs"
import { chmod, lstat, mkdir, readlink, symlink, utimes } from "node:fs/promises"
import path from "node:path"
import { messageOf } from "../../error.js"
import { Name } from "../../name.js"
import { Bytes } from "../../system/bytes.js"
import { Paths } from "../../system/paths.js"
import { Transfer } from "../../system/transfer.js"
import { Tree } from "../../system/tree.js"

/**
 * `copy` copies one path of the source checkout to the same place in a worktree, so that it works
 * there. It overwrites nothing, and tells `report` of what it leaves out. Names are in the form of `Bytes`.
 */
export function between(
  source: string,
  directory: string,
  report: (name: string, why: string) => void,
): { readonly copy: (name: string) => Promise<void>; readonly checkLinks: () => void } {
  const links: string[] = []
  const from = (name: string): Buffer => Bytes.file(source, name)
  const to = (name: string): Buffer => Bytes.file(directory, name)

  /** Runs `fill` in a folder, made with the source's mode if it is not there. */
  async function within(name: string, fill: () => Promise<void>): Promise<void> {
    const existing = await Tree.stat(directory, name)
    // The worktree's branch may have a file, or a symlink that leads out of it, where the source has a folder.
    if (existing) return existing.isDirectory() ? fill() : report(name, "the worktree has something else there")
    const { mode } = await lstat(from(name))
    await mkdir(to(name), { mode: mode | 0o700 })
    await fill().finally(() => chmod(to(name), mode))
  }

  async function folder(name: string): Promise<void> {
    const children = await Tree.children(source, name)
    if (children.some((child) => child.name === ".git" && !child.isDirectory()))
      return report(name, "it is a worktree or submodule, whose git directory cannot be shared")
    if (children.some((child) => child.name === "pyvenv.cfg"))
      return report(name, "it is a virtualenv, whose copy would run the source's code; make it with the option prepare")
    const files = children.filter((child) => !child.isDirectory())
    await within(name, async () => {
      await Tree.each(files, (child) => item(`${name}/${child.name}`))
      for (const child of children) if (child.isDirectory()) await item(`${name}/${child.name}`)
    })
  }

  async function file(name: string, { atime, mtime }: Stats): Promise<void> {
    // A reset that was killed copies again, and finds its last draft by this name.
    const draft = `.opencode-copy-${Name.hash(name)}`
    await Transfer.copyWhole({ from: source, to: directory }, name, (copy) => utimes(copy, atime, mtime), draft)
  }

  async function item(name: string): Promise<void> {
    try {
      const stats = await lstat(from(name))
      if (stats.isDirectory()) return await folder(name)
      if (stats.isFile()) return await file(name, stats)
      if (await Tree.stat(directory, name)) return
      if (!stats.isSymbolicLink()) return report(name, "it is a socket, pipe or device")
      links.push(name)
      await symlink(repoint(name, await readlink(from(name))), to(name))
    } catch (error) {
      // A full disk is no fault of one file.
      if (Object(error).code === "ENOSPC") throw error
      report(name, messageOf(error))
    }
  }

  /** A link into the source checkout leads to the same place in the worktree, and any other leads where it did. */
  function repoint(name: string, target: string): string {
    const parent = path.dirname(path.join(source, Bytes.text(name)))
    const absolute = path.resolve(parent, target)
    const real = path.join(Paths.realOrGiven(path.dirname(absolute)), path.basename(absolute))
    const inside = [absolute, real].find((spelling) => Paths.contains(source, spelling))
    return inside ? path.relative(parent, inside) || "." : absolute
  }

  const below = (parents: readonly string[], rest: readonly string[]): Promise<void> => {
    const here = [...parents, ...rest.slice(0, 1)]
    return rest.length > 1 ? within(here.join("/"), () => below(here, rest.slice(1))) : item(here.join("/"))
  }
  return {
    copy: (name) => below([], name.split("/")),
    checkLinks: () => {
      for (const name of links)
        if (existsSync(from(name)) && !existsSync(to(name)))
          report(name, "it is a link to something that is not copied; name that in .worktreeinclude too")
    },
  }
}
