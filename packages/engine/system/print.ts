export * as Print from "./print.js"

import { createHash } from "node:crypto"
import type { Stats } from "node:fs"
import { open, readFile, readlink } from "node:fs/promises"
import { Bytes } from "./bytes.js"
import { Tree } from "./tree.js"

// A print says exactly what is at a path: git's mode, and the id that its bytes have as a blob with nothing converted.

export const NONE = ""
export const FOLDER = "folder"
/** No path has this one. */
export const NEVER = "never"

/** The print of one path. */
export async function of(root: string, name: string, stats: Stats | undefined, algorithm = "sha1"): Promise<string> {
  if (!stats || stats.isDirectory()) return stats ? FOLDER : NONE
  if (!Tree.isData(stats)) return "special"
  const file = Bytes.file(root, name)
  const link = stats.isSymbolicLink() ? await readlink(file, "buffer") : undefined
  const hash = createHash(algorithm).update(`blob ${link?.length ?? stats.size}\0`)
  if (link || stats.size < 1024 * 1024) hash.update(link ?? (await readFile(file)))
  else for await (const chunk of (await open(file)).createReadStream()) hash.update(chunk)
  return `${link ? "120000" : stats.mode & 0o100 ? "100755" : "100644"} ${hash.digest("hex")}`
}

/** The print of a file that has just the bytes of one of git's blobs. */
export function ofBlob({ mode, object }: { readonly mode: string; readonly object: string }): string {
  return `${mode} ${object}`
}

/** The print of a path that has not been looked at yet. */
export async function at(root: string, name: string): Promise<string> {
  return of(root, name, await Tree.stat(root, name))
}

/** The prints of some paths. With `synced`, those files are on disk too when this returns. */
export async function all(root: string, names: readonly string[], how?: "synced"): Promise<Map<string, string>> {
  const prints = new Map(names.map((name) => [name, NONE]))
  await Tree.each(names, async (name) => {
    const stats = await Tree.stat(root, name)
    prints.set(name, await of(root, name, stats))
    if (how && stats?.isFile()) await Tree.sync(Bytes.file(root, name))
  })
  return prints
}

/** The prints of those of some paths that can be read. */
export async function readable(root: string, names: readonly string[]): Promise<Map<string, string>> {
  const prints = new Map<string, string>()
  await Tree.each(names, (name) =>
    at(root, name).then((print) => prints.set(name, print), Tree.unless("EACCES", "EPERM")),
  )
  return prints
}
