export * as Unpack from "./unpack.js"

import { Effect } from "effect"
import { mkdir, rm, rmdir } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, messageOf } from "../error.js"
import type { Entry } from "../git/entry.js"
import { Files } from "../git/files.js"
import { Git } from "../git/git.js"
import { GitCrypt } from "../git/git-crypt.js"
import { Submodule } from "../git/submodule.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Commits } from "./commits.js"
import { Folder } from "./folder.js"
import { Format1 } from "./format1.js"
import { Health } from "./health.js"
import { Pack } from "./pack.js"
import type { Snapshots } from "./snapshots.js"

/** Fills a new, empty worktree: git's state, then the files that were kept, then all that git can give back. */
export const into = Effect.fn("Worktree.unpack")(function* (
  snapshot: Snapshots.Info,
  entry: Entry.Info,
): Effect.fn.Return<string[], LifecycleError> {
  const { repository, manifest } = snapshot
  const { directory, gitdir } = entry
  const sound = !Health.broken.has(repository, snapshot.id)
  const state = Folder.home(snapshot, "git")
  yield* attempt(async () => {
    // A broken snapshot's index may name objects that are lost.
    const skip = (name: string): boolean => !sound && name !== "" && !name.startsWith("modules")
    for (const name of sound ? Paths.list(state) : [])
      await rm(path.join(gitdir, name), { recursive: true, force: true })
    await Transfer.copy({ from: state, to: gitdir, skip })
    if (!Paths.exists(Folder.home(snapshot, "lfs"))) return
    await mkdir(Pack.lfs(repository), { recursive: true })
    await Transfer.copy({ from: Folder.home(snapshot, "lfs"), to: Pack.lfs(repository) })
  })
  yield* GitCrypt.link(repository, entry)
  if (!Paths.exists(path.join(gitdir, "index")) && manifest.record.head)
    yield* Git.run(directory, ["read-tree", "HEAD"])
  const notes = yield* files(snapshot, directory)
  // Until then, a `.git` file among them leads nowhere, or into the worktree that the snapshot was made of.
  if (manifest.gitdir !== null)
    yield* Submodule.follow({ directory: manifest.record.directory, gitdir: manifest.gitdir }, entry)
  if (!sound) notes.push("The snapshot is broken, so what was staged or only in its commit could not be restored.")
  if (!("days" in manifest)) return yield* Effect.as(Format1.unpack(snapshot, manifest, entry, sound), notes)

  for (const [ref, commit] of Object.entries(sound ? manifest.refs : {}))
    yield* Commits.updateRef({ ...repository, checkout: directory }, ["--no-deref", ref, commit])
  const [own, ...submodules] = manifest.checkouts
  yield* Files.fillIn(directory, own?.deleted)
  for (const { folder, deleted, ...submodule } of submodules) {
    const checkout = path.join(directory, Bytes.text(folder))
    yield* attempt(() => mkdir(checkout, { recursive: true }))
    yield* Submodule.connect(path.join(gitdir, submodule.gitdir), checkout)
    yield* Files.fillIn(checkout, deleted)
  }
  return notes
})

/** Copies a snapshot's files into a directory. Returns what the person should know. */
export function files(snapshot: Folder.Key, to: string): Effect.Effect<string[], LifecycleError> {
  return attempt(async () => {
    const notes: string[] = []
    for (const from of Folder.files(snapshot)) {
      // What may not be read may still be moved.
      const failed = async (name: string, error: unknown): Promise<void> => {
        if (!["EACCES", "EPERM"].includes(Object(error).code)) throw error
        await rmdir(Bytes.file(to, name)).catch(() => {})
        const note = await Transfer.move({ from, to }, name).then(
          () => "cannot be read, so it was moved out of the snapshot",
          (caught: unknown) => `could not be restored, and is still in ${from}: ${messageOf(caught)}`,
        )
        notes.push(`${Bytes.text(name)} ${note}.`)
      }
      await Transfer.copy({ from, to, failed })
    }
    return notes.slice(0, 20)
  })
}
