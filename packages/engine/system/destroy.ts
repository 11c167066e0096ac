import type { Effect } from "effect"
import { chmod, rm, rmdir, unlink } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Bytes } from "./bytes.js"
import { Tree } from "./tree.js"

/** Deletes a tree without following symlinks, even where a tool made its folders read-only. */
export function destroy(directory: string): Effect.Effect<void, LifecycleError> {
  return attempt(async () => {
    // Under Wine, Bun gives up at a hidden folder and reports no error.
    await rm(directory, { recursive: true, force: true }).catch(() => {})
    await byHand(path.dirname(directory), Bytes.of(path.basename(directory)))
  })
}

async function byHand(root: string, name: string): Promise<void> {
  const stats = await Tree.stat(root, name)
  const file = Bytes.file(root, name)
  if (!stats?.isDirectory()) return stats && unlink(file).catch(Tree.unless("ENOENT"))
  if ((stats.mode & 0o700) !== 0o700) await chmod(file, 0o700)
  for (const child of await Tree.children(root, name)) await byHand(root, Tree.under(name, child.name))
  await rmdir(file).catch(Tree.unless("ENOENT"))
}
