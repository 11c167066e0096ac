export * as Unpack from "./unpack.js"

import { Effect } from "effect"
import { mkdir, readFile, rm, rmdir, writeFile } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, messageOf, some } from "../error.js"
import { Checkout } from "../git/checkout.js"
import type { Entry } from "../git/entry.js"
import { GitCrypt } from "../git/git-crypt.js"
import { IndexFile } from "../git/index-file.js"
import { Objects } from "../git/objects.js"
import { Submodule } from "../git/submodule.js"
import { Contents } from "../store/contents.js"
import { Journal } from "../store/journal.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Save } from "./save.js"
import type { Snapshots } from "./snapshots.js"

/** Fills a new, empty worktree: git's state, then the files that were kept, then all that git can give back. */
export const into = Effect.fn("Worktree.unpack")(function* (
  { journal, manifest }: Snapshots.Info,
  entry: Entry.Info,
  sound: boolean,
): Effect.fn.Return<string[], LifecycleError> {
  const { directory, gitdir } = entry
  const checkout = new Checkout(gitdir, directory)
  const state = Journal.folder(journal, "git")
  // A broken snapshot's index may name objects that are lost.
  const skip = (name: string): boolean =>
    Save.notState.test(name) || (!sound && name !== "" && !name.startsWith("modules"))
  yield* attempt(async () => {
    for (const name of Paths.list(state).filter((item) => !skip(item)))
      await rm(path.join(gitdir, name), { recursive: true, force: true })
    await Transfer.copy({ from: state, to: gitdir, skip })
  })
  yield* GitCrypt.link(journal.repository, entry)
  const [own, ...submodules] = manifest.checkouts
  yield* mendIndex(checkout, manifest.record.head, own?.damaged)
  const notes = yield* files(journal, directory)
  // Until then, a `.git` file among them leads nowhere, or into the worktree that the snapshot was made of.
  if (manifest.gitdir !== null)
    yield* Submodule.follow({ directory: manifest.record.directory, gitdir: manifest.gitdir }, entry)
  if (sound) yield* reflog(state, checkout)
  else notes.push("The snapshot is broken, so what was staged or only in its commits could not be restored.")
  // Refs such as AUTO_MERGE and ORIG_HEAD keep nothing from `git gc`, and git can go on without them.
  const present = new Set(yield* Objects.present(checkout, sound ? Object.values(manifest.refs) : []))
  for (const [ref, commit] of Object.entries(manifest.refs).filter(([, object]) => present.has(object)))
    yield* checkout.git([...(yield* checkout.withoutHooks()), "update-ref", "--no-deref", ref, commit])

  // Where the index could not be read, every file was kept, so one that is missing was deleted.
  if (!own?.damaged) yield* fillIn(checkout, own?.deleted)
  for (const { folder, deleted, damaged, ...submodule } of submodules) {
    const inner = new Checkout(path.join(gitdir, submodule.gitdir), path.join(directory, Bytes.text(folder)))
    yield* attempt(() => mkdir(inner.root, { recursive: true }))
    yield* Submodule.connect(inner.gitdir, inner.root)
    yield* damaged ? mendIndex(inner, (yield* inner.head()).head, damaged) : fillIn(inner, deleted)
  }
  return notes
})

/** Copies a snapshot's files into a directory. Returns what the person should know. */
export function files(journal: Journal.Info, to: string): Effect.Effect<string[], LifecycleError> {
  return attempt(async () => {
    const notes: string[] = []
    const gone = await Contents.missing(journal)
    if (gone.length > 0)
      notes.push(
        `The snapshot no longer has ${some(gone.map(Bytes.text).toSorted(), 20)}, so that is missing, unless git or provisioning had a version of it. If you moved that out of ${Journal.folder(journal, "files")}, keep your copy.`,
      )
    for (const from of Journal.places(journal, "files")) {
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

/** Makes the index anew from HEAD if it is missing or still cannot be read. Git may only have failed once. */
const mendIndex = Effect.fnUntraced(function* (
  checkout: Checkout,
  head: string | null,
  damaged = false,
): Effect.fn.Return<void, LifecycleError> {
  const index = path.join(checkout.gitdir, "index")
  if (Paths.exists(index) && (!damaged || (yield* Effect.isSuccess(IndexFile.read(checkout))))) return
  yield* attempt(() => rm(index, { force: true }))
  if (head) yield* checkout.git(["read-tree", "HEAD"])
})

/** Has git write the files of the index that are missing, apart from those in `except`. */
const fillIn = Effect.fnUntraced(function* (
  checkout: Checkout,
  except: readonly string[] = [],
): Effect.fn.Return<void, LifecycleError> {
  const names = [...new Set(yield* checkout.list(["ls-files", "--deleted", "-z"])).difference(new Set(except))]
  if (names.length > 0)
    yield* checkout.git(["checkout-index", "--index", "-z", "--stdin"], { ...Bytes.input(names), group: true })
})

/** The reflog shows which commits were made in the worktree, and keeps those that it had left behind. */
const reflog = Effect.fnUntraced(function* (state: string, checkout: Checkout): Effect.fn.Return<void, LifecycleError> {
  const [from, to] = [path.join(state, "logs", "HEAD"), path.join(checkout.gitdir, "logs", "HEAD")]
  if (!Paths.exists(from) || !Paths.exists(to)) return
  const [earlier, own] = yield* attempt(() => Promise.all([readFile(from, "latin1"), readFile(to, "latin1")]))
  const lines = Array.from(earlier.matchAll(/^(\w+) (\w+) .*\n/gm))
  const ids = new Set(lines.flatMap((line) => line.slice(1)))
  const known = new Set(yield* Objects.present(checkout, [...ids]))
  const whole = lines.filter((line) => line.slice(1).every((id) => known.has(id) || /^0+$/.test(id)))
  // A move from zeros is a beginning, and would hide a gap at the end of the earlier ones.
  const later = own.replace(/^0+ (\w+)/, "$1 $1")
  yield* attempt(() => writeFile(to, whole.map(([line]) => line).join("") + later, "latin1"))
})
