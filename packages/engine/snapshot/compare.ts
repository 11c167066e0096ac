export * as Compare from "./compare.js"

import { readFile, readlink } from "node:fs/promises"
import path from "node:path"
import { Disposable } from "../inventory/disposable.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Tree } from "../system/tree.js"

/** Past this size a file is not read. */
const READ_BYTES = 64 * 1024 * 1024

/** Whether a test holds for every name. One that cannot be made does not. */
export async function every(names: readonly string[], test: (name: string) => Promise<boolean>): Promise<boolean> {
  for (const name of names) if (!(await test(name).catch(() => false))) return false
  return true
}

/** Whether a file or symlink is the same in two trees. A large file counts only if it has its original's time too. */
export async function same(root: string, other: string, name: string): Promise<boolean> {
  const [left, right] = await Promise.all([Tree.stat(root, name), Tree.stat(other, name)])
  const [own, theirs] = [Bytes.file(root, name), Bytes.file(other, name)]
  if (left?.isSymbolicLink() && right?.isSymbolicLink()) return (await readlink(own)) === (await readlink(theirs))
  if (!left?.isFile() || !right?.isFile() || left.size !== right.size) return false
  if (left.size > READ_BYTES) return Math.abs(left.mtimeMs - right.mtimeMs) <= 1
  return (await readFile(own)).equals(await readFile(theirs))
}

/** Whether something that git does not track is only what provisioning brought from the source checkout. */
export async function provisioned(place: Disposable.Place, name: string): Promise<boolean> {
  const { root, directory, source } = place
  // The source's may be this very file, reached through a link.
  if (Paths.leadsInto(directory, path.dirname(path.join(source, Bytes.text(name))))) return false
  if (Disposable.link(place, name) || (await same(root, source, name))) return true
  // A copied link leads to the same place, or to the same place in the worktree.
  const target = async (at: string, home: string): Promise<string> =>
    path.resolve(home, path.dirname(Bytes.text(name)), await readlink(Bytes.file(at, name)))
  const [own, theirs] = [await target(root, directory), await target(source, source)]
  return own === theirs || path.relative(directory, own) === path.relative(source, theirs)
}
