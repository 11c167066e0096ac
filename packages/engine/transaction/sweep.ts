export * as Sweep from "./sweep.js"

import { Effect } from "effect"
import { rm, unlink } from "node:fs/promises"
import path from "node:path"
import { z } from "zod"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { openForWriting } from "../process/open-files.js"
import { Contents } from "../store/contents.js"
import { Headroom } from "../store/headroom.js"
import { Janitor } from "../store/janitor.js"
import { Journal } from "../store/journal.js"
import { Lease } from "../store/lease.js"
import { Manifest } from "../store/manifest.js"
import { Relative } from "../store/steps.js"
import { Store } from "../store/store.js"
import { Trash } from "../store/trash.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Paths } from "../system/paths.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"

// After an operation, all that it took lies in its folder. This deletes from there what was shown to be disposable,
// file by file and only if it has not changed since. Whatever is left is kept.

const LARGE_BYTES = 100 * 1024 ** 2

const names = z.array(Relative)
const Note = z.object({
  /** A file stays if anything about it has changed since this time, on its file system's clock. */
  changed: z.number().optional(),
  /** Or if it has been written since this one. Renaming and linking count as changes, but not as writes. */
  written: z.number().optional(),
  /** What may go from `files`. */
  folders: names,
  files: names,
  /** What stays without being work, and the ignored folders that are. */
  spared: names.optional(),
  ignored: names,
})
export type Note = z.infer<typeof Note>

/** The sweeps that are still to be done, by operation. */
export const store = Store.files("operations/*/sweep.json", Note)

/** Does what is due for an operation that has ended, or waits for the server that is doing it. */
export function run(key: Journal.Key): Effect.Effect<void> {
  const { repository, id } = key
  const due = (): Journal.Info | undefined => {
    const journal = Paths.exists(Journal.pendingFile(key)) ? undefined : Journal.peek(key)
    const spent = journal && !journal.committed && !Journal.troubled(journal)
    return journal && (spent || store.has(repository, id) || journal.sides.some(Paths.exists)) ? journal : undefined
  }
  const locked = Effect.suspend(() => {
    const journal = due()
    return journal ? sweep(journal) : Effect.void
  }).pipe(
    Lease.exclusive(repository, `folder ${id}`),
    Janitor.watch(repository, Journal.folder(key), `Could not finish sorting ${id}; it is tried again later`),
  )
  return Effect.suspend(() => (due() ? locked : Effect.void))
}

const sweep = Effect.fn("Worktree.sweep")(function* (journal: Journal.Info): Effect.fn.Return<void, LifecycleError> {
  const { repository, id } = journal
  if (!journal.committed) {
    if (Journal.troubled(journal)) return
    for (const side of journal.sides) yield* destroy(side)
    return yield* Effect.asVoid(attempt(() => Trash.put(repository, id, Journal.folder(journal))))
  }
  const note = yield* store.read(repository, id)
  const manifest = yield* Manifest.store.read(repository, id)
  if (note && manifest) {
    const [root] = Journal.places(journal, "files")
    const stuck = root ? yield* dispose(journal, root, note) : []
    const spared = new Set([...stuck, ...(note.spared ?? [])])
    // A folder that will not go although it looked empty has just been written to.
    const left = async (at: string): Promise<boolean> => (await Tree.prune(at, spared)) || Tree.prune(at, spared)
    const late = !manifest.work && journal.kind !== "reset" && root !== undefined && (yield* attempt(() => left(root)))
    if (late) yield* Effect.logWarning(`Something was written in ${journal.directory} at the last moment, and is kept.`)
    if (late || manifest.work) {
      const measured = { ...manifest, ...(yield* measure(journal, note)), ...(late && { work: true, authored: true }) }
      yield* Manifest.store.write(repository, id, measured, "synced")
      yield* attempt(() => Contents.note(journal))
    }
  }
  for (const side of journal.sides.filter(Paths.exists)) yield* bringHome(journal, side)
  yield* store.remove(repository, id)
})

/** Returns the disposable things that could not be deleted. */
const dispose = Effect.fnUntraced(function* (
  { repository, id }: Journal.Key,
  root: string,
  { folders, files, changed = Infinity, written = Infinity }: Note,
): Effect.fn.Return<string[], LifecycleError> {
  const stuck: string[] = []
  for (const name of folders) {
    const folder = Bytes.file(root, name)
    if (!Paths.exists(folder)) continue
    // A folder of dependencies takes seconds to delete, and nobody need wait for that.
    yield* attempt(() => Trash.put(repository, id, root, name)).pipe(
      Effect.catch(() => destroy(folder.toString())),
      Effect.catch(() => Effect.sync(() => stuck.push(name))),
    )
  }
  yield* attempt(async () => {
    const open = files.length > 0 ? await openForWriting(root) : new Set()
    await Tree.each(files, async (name) => {
      const stats = await Tree.stat(root, name).catch(() => undefined)
      if (!stats || stats.isDirectory() || stats.ctimeMs >= changed || stats.mtimeMs >= written || open.has(name))
        return
      await unlink(Bytes.file(root, name)).catch(() => stuck.push(name))
    })
    await Tree.removeEmpty(root, Tree.parents([...files, ...folders]))
  })
  return stuck
})

/** A snapshot's size, and its large ignored folders. */
function measure(journal: Journal.Info, note: Note): Effect.Effect<Pick<Manifest.Info, "bytes" | "large">> {
  const size = async (part: string, name = ""): Promise<number> =>
    (await Promise.all(Journal.places(journal, part).map((root) => Tree.size(root, name)))).reduce(
      (sum, bytes) => sum + bytes,
      0,
    )
  return Effect.promise(async () => {
    const bytes = await size("")
    const folders: NonNullable<Manifest.Info["large"]> = []
    for (const name of bytes > LARGE_BYTES ? note.ignored : [])
      folders.push({ path: name, bytes: await size("files", name) })
    return { bytes, large: folders.filter((item) => item.bytes > LARGE_BYTES) }
  })
}

/** The folder of worktrees may be deleted or unmounted some day, so nothing that is kept stays there. */
const bringHome = Effect.fnUntraced(function* (
  journal: Journal.Info,
  from: string,
): Effect.fn.Return<void, LifecycleError> {
  // The person has been told where to find those.
  const told = new Set(journal.troubles.map((trouble) => Bytes.of(path.relative(from, trouble.path))))
  const stays = `The files stay in ${from}, where \`restore\` and \`undo\` find them.`
  if ((yield* Effect.promise(() => Tree.size(from))) > Headroom.free(journal.repository) / 2)
    return yield* refuse("space", `The repository's disk lacks room. ${stays}`)
  const open = yield* attempt(() => openForWriting(from))
  const skip = (name: string): boolean => name === ".gitignore" || open.has(name) || told.has(name)
  yield* attempt(() => Transfer.carry({ from, to: Journal.folder(journal), skip, failed: async () => {} }))
  if (yield* attempt(() => Tree.prune(from, told.add(".gitignore"))))
    return yield* refuse("held", `Some files are in use or cannot be read. ${stays}`)
  if (Paths.list(from).length === 1) yield* attempt(() => rm(from, { recursive: true }))
})
