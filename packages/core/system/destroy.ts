import type { Effect } from "effect"
import { chmod, lstat, readdir, rm } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"

/** Deletes a tree without following symlinks, even where a tool made its folders read-only. */
export function destroy(directory: string): Effect.Effect<void, LifecycleError> {
  const remove = (): Promise<void> => rm(directory, { recursive: true, force: true })
  return attempt(() => remove().catch(() => makeWritable(directory).then(remove)))
}

async function makeWritable(directory: string): Promise<void> {
  if (!(await lstat(directory)).isDirectory()) return
  await chmod(directory, 0o700)
  for (const item of await readdir(directory, { withFileTypes: true }))
    if (item.isDirectory()) await makeWritable(path.join(directory, item.name))
}
