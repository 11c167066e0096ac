export * as Sweep from "./sweep.js"

import { Effect } from "effect"
import { rmdir, unlink } from "node:fs/promises"
import path from "node:path"
import { z } from "zod"
import { attempt, type LifecycleError, refuse } from "../error.js"
import type { Repository } from "../git/repository.js"
import { Host } from "../host.js"
import { openForWriting } from "../process/open-files.js"
import { Headroom } from "../store/headroom.js"
import { Journal } from "../store/journal.js"
import { Lock } from "../store/lock.js"
import { Record } from "../store/record.js"
import { Store } from "../store/store.js"
import { Trash } from "../store/trash.js"
import { Trouble } from "../store/trouble.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Folder } from "./folder.js"
import { Manifest } from "./manifest.js"
import { Save } from "./save.js"
import type { Survey } from "./survey.js"

// After an operation, what it took lies in the snapshot's folder. This deletes from there what was shown to be
// disposable, file by file and only if it has not changed since. Whatever is left is the snapshot.

const LARGE_BYTES = 1024 ** 3

const Times = z.object({
  /** A file stays if anything about it has changed since this time, on its file system's clock. */
  changed: z.number().optional(),
  /** Or if it has been written since this one. Renaming and linking count as changes, but not as writes. */
  written: z.number().optional(),
})
export type Times = z.infer<typeof Times>

const names = z.array(Manifest.Relative)
const Note = Times.extend({ record: Record.Info, days: z.number(), folders: names, files: names, ignored: names })
type Note = z.infer<typeof Note>

/** The sweeps that are still to be done, by id. */
export const store = Store.folder("sweeps", Note)

/** Notes what may be deleted once the operation has ended. */
export const plan = Effect.fnUntraced(function* (
  { repository, id, record }: Folder.Key,
  survey: Pick<Survey.Info, "disposable" | "ignored"> | undefined,
  times: Times,
): Host.Steps {
  const days = (yield* Host.Service).options.snapshotDays
  const { folders = [], files = [] } = survey?.disposable ?? {}
  const lists = { folders: [...folders], files: [...files], ignored: [...(survey?.ignored ?? [])] }
  yield* store.write(
    repository,
    id,
    { record, days, ...times, ...lists },
    Manifest.store.has(repository, id) ? "synced" : undefined,
  )
})

/** Does a sweep if it is due, or waits for the server that is doing it. */
export function run(repository: Repository.Info, id: string): Effect.Effect<void> {
  const due = (): boolean => store.has(repository, id) && !Journal.store.has(repository, id)
  const locked = Effect.gen(function* () {
    const note = due() ? yield* store.read(repository, id) : undefined
    if (note) yield* sweep({ repository, id, record: note.record }, note)
  }).pipe(
    Lock.exclusive(repository, `snapshot ${id}`),
    Trouble.about(repository, store.file(repository, id), `Could not finish sorting ${id}; it is tried again later`),
  )
  return Effect.suspend(() => (due() ? locked : Effect.void))
}

const sweep = Effect.fn("Worktree.sweep")(function* (
  key: Folder.Key,
  note: Note,
): Effect.fn.Return<void, LifecycleError> {
  const { repository, id, record } = key
  const [root] = Folder.files(key)
  const stuck = root ? yield* dispose(key, root, note) : new Set<string>()
  if (!Manifest.store.has(repository, id)) {
    if (!root || !(yield* leftOver(root, stuck))) {
      if (stuck.size > 0)
        yield* attempt(() => Trash.put(repository, id, root ?? "")).pipe(Effect.catch(() => destroy(root ?? "")))
      const empty = [Folder.home(key, "files"), Folder.home(key), Folder.beside(key)]
      for (const folder of empty) yield* Effect.ignore(attempt(() => rmdir(folder)))
      return yield* store.remove(repository, id)
    }
    yield* Effect.logWarning(`Something was written in ${record.directory} at the last moment, and is kept.`)
    yield* Save.filesOnly(key, note.days)
  }
  const measured = yield* measure(key, note)
  if (root === Folder.beside(key, "files")) yield* bringHome(key, root, measured)
  yield* store.remove(repository, id)
})

/** Returns the disposable things that could not be deleted. */
const dispose = Effect.fnUntraced(function* (
  { repository, id }: Folder.Key,
  root: string,
  { folders, files, changed = Infinity, written = Infinity }: Note,
): Effect.fn.Return<Set<string>, LifecycleError> {
  const stuck = new Set<string>()
  for (const name of folders) {
    const folder = Bytes.file(root, name)
    if (!Paths.exists(folder)) continue
    // A folder of dependencies takes seconds to delete, and nobody need wait for that.
    yield* attempt(() => Trash.putPart(repository, id, root, name)).pipe(
      Effect.catch(() => destroy(folder.toString())),
      Effect.catch(() => Effect.sync(() => stuck.add(name))),
    )
  }
  yield* attempt(async () => {
    const open = await openForWriting(root)
    await Tree.each(files, async (name) => {
      const stats = await Tree.stat(root, name).catch(() => undefined)
      if (!stats || stats.isDirectory() || stats.ctimeMs >= changed || stats.mtimeMs >= written || open.has(name))
        return
      await unlink(Bytes.file(root, name)).catch(() => stuck.add(name))
    })
    await Tree.removeEmpty(root, Tree.parents([...files, ...folders]))
  })
  return stuck
})

/** A folder that will not go although it looked empty has just been written to. */
function leftOver(root: string, stuck: ReadonlySet<string>): Effect.Effect<boolean, LifecycleError> {
  return attempt(async () => (await Tree.prune(root, stuck)) || (Paths.exists(root) && (await Tree.prune(root, stuck))))
}

/** Notes the snapshot's size and its large folders in the manifest, and returns the size of its files. */
const measure = Effect.fnUntraced(function* (key: Folder.Key, note: Note): Effect.fn.Return<number, LifecycleError> {
  const { repository, id } = key
  const manifest = yield* Manifest.store.read(repository, id)
  const size = (root: string, name = ""): Effect.Effect<number> => Effect.promise(() => Tree.size(root, name))
  const files = (yield* size(Folder.home(key))) + (yield* size(Folder.beside(key)))
  if (!manifest || !("days" in manifest)) return files
  const large: NonNullable<Manifest.Current["large"]> = []
  for (const name of files > LARGE_BYTES ? note.ignored : []) {
    const bytes = (yield* size(Folder.home(key, "files"), name)) + (yield* size(Folder.beside(key, "files"), name))
    if (bytes <= LARGE_BYTES) continue
    large.push({ path: name, bytes })
    yield* Effect.logWarning(
      `The ignored folder ${Bytes.text(name)} of ${note.record.directory} is over 1 GiB, so snapshot ${id} keeps it for one day only.`,
    )
  }
  yield* Manifest.store.write(repository, id, { ...manifest, bytes: files + manifest.packed, large }, "synced")
  return files
})

/** The folder of worktrees may be deleted or unmounted some day, so their snapshots do not stay there. */
const bringHome = Effect.fnUntraced(function* (
  key: Folder.Key,
  from: string,
  bytes: number,
): Effect.fn.Return<void, LifecycleError> {
  const stays = `The files stay in ${from}, where \`restore\` finds them.`
  if (bytes > Headroom.free(key.repository) / 2)
    return yield* refuse("space", `The repository's disk lacks room. ${stays}`)
  const open = yield* attempt(() => openForWriting(from))
  const failed = async (): Promise<void> => {}
  yield* attempt(() => Transfer.carry({ from, to: Folder.home(key, "files"), skip: (name) => open.has(name), failed }))
  if (yield* attempt(() => Tree.prune(path.dirname(from))))
    return yield* refuse("held", `Some files are in use or cannot be read. ${stays}`)
})
