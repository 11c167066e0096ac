export * as Copies from "./copies.js"

import { Clock, Effect, type Scope } from "effect"
import { mkdir, readFile, rm, truncate } from "node:fs/promises"
import { attempt, type LifecycleError, some } from "../error.js"
import { Repository } from "../git/repository.js"
import { logged } from "../report.js"
import { Compare } from "../snapshot/compare.js"
import { Headroom } from "../store/headroom.js"
import { Journal } from "../store/journal.js"
import { Kept } from "../store/kept.js"
import { Lease } from "../store/lease.js"
import { Bytes } from "../system/bytes.js"
import { destroy } from "../system/destroy.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Swap } from "../transaction/swap.js"

// Copies of some of a worktree's files, from before one of the user's commands. Names are in the form of `Bytes`.

/** A larger file gets a second name in place of a copy. That outlives a deleting or replacing, and takes no time. */
const COPY_BYTES = 100 * 1024 ** 2
const BLOCK_BYTES = 4096
const TEXT_BYTES = 1024 ** 2

export interface Info extends Journal.Key {
  readonly run: Kept.Info
  /** The folder that has them. */
  readonly before: string
  /** What was copied. A file that was missing counts. */
  readonly names: ReadonlySet<string>
  /** Their modes, which the file system of the copies may not keep. */
  readonly modes: ReadonlyMap<string, number>
}

/** Those of some names that can be copied: they are no folder, and lie in real ones. */
export function files(root: string, names: readonly string[]): Effect.Effect<string[], LifecycleError> {
  return attempt(async () => {
    const found: string[] = []
    for (const name of await Swap.inside(root, names))
      if (!(await Tree.stat(root, name))?.isDirectory()) found.push(name)
    return found
  })
}

/** Copies some files. `missed` says why it failed for some. Until `close`, the end of the scope counts as a kill. */
export const make = Effect.fnUntraced(function* (
  repository: Repository.Info,
  run: Kept.Info,
  wanted: readonly string[],
): Effect.fn.Return<Info & { readonly missed: ReadonlyMap<string, unknown> }, LifecycleError, Scope.Scope> {
  const key = { repository, id: Journal.id(yield* Clock.currentTimeMillis) }
  const [before, names] = [Kept.folder(key, "before"), new Set(wanted)]
  yield* Lease.wait(repository, "turn", turn(key), 5)
  const { missed, modes } = yield* attempt(() => copy(key, { from: run.directory, to: before }, [...names])).pipe(
    Effect.tap(() => Kept.store.write(repository, key.id, run)),
    Effect.onError(() => Effect.ignore(destroy(Kept.folder(key)))),
  )
  return { ...key, run, before, names: names.difference(missed), modes, missed }
})

/** Those of some names whose files are no longer as their copies. */
export async function differing(
  { run: { directory: root }, before, names: all, modes }: Info,
  names: readonly string[],
): Promise<string[]> {
  const found = new Set<string>()
  await Tree.each(names, async (name) => {
    if (!all.has(name)) return
    const now = await Tree.stat(root, name)
    if (!now && !(await Tree.stat(before, name))) return
    const executable = now && (now.mode ^ (modes.get(name) ?? now.mode)) & 0o100
    if (executable || !(await Compare.every([name], () => Compare.same(root, before, name)))) found.add(name)
  })
  return names.filter((name) => found.has(name))
}

/** Where the command has run before, cuts back each file that has only had lines added which it had already. */
export async function dropRepeats({ run: { directory: root, again }, before, names }: Info): Promise<void> {
  await Tree.each(await Swap.inside(root, again ? [...names] : []), async (name) => {
    const [was, now] = [await Tree.stat(before, name), await Tree.stat(root, name)]
    if (!was?.isFile() || !now?.isFile() || now.size <= was.size || now.size > TEXT_BYTES) return
    const [old, text] = await Promise.all([before, root].map((at) => readFile(Bytes.file(at, name), "latin1")))
    const added = text?.slice(was.size).replace(/^\r?\n/, "")
    if (old && text?.startsWith(old) && `\n${old}`.includes(`\n${added}`))
      await truncate(Bytes.file(root, name), was.size)
  })
}

/** Puts some files back, and what is in their place in `aside`. Returns those that something has stood in the way of. */
export async function putBack(copies: Info, names: readonly string[], aside: string): Promise<string[]> {
  const [root, { before }] = [copies.run.directory, copies]
  if (names.length === 0) return []
  const there = await Swap.inside(root, names)
  if (there.length > 0) await Transfer.copyAll({ from: root, to: aside }, there)
  await Tree.each(there, (name) => rm(Bytes.file(root, name), { recursive: true, force: true }))
  await Transfer.copyAll({ from: before, to: root }, names)
  return differing(copies, names)
}

/** Deletes all but some of them. One that cannot be deleted now expires with those. */
export function keepOnly({ before, names }: Info, needed: readonly string[]): Effect.Effect<void> {
  const spare = [...names.difference(new Set(needed))]
  return attempt(() => Tree.each(spare, (name) => rm(Bytes.file(before, name), { force: true }))).pipe(
    logged(`Could not delete the spare copies in ${before}`),
  )
}

/** Notes that a run has been seen to, and that the person has been told of the copies that are left. */
export const close = Effect.fnUntraced(function* (key: Journal.Key): Effect.fn.Return<void, LifecycleError> {
  yield* Kept.store.remove(key.repository, key.id)
  yield* attempt(() => Tree.prune(Kept.folder(key)))
})

/** Some names for a message. The files of a repository's own folder count as one. */
export function listed(names: readonly string[]): string {
  return some([...new Set(names.map((name) => Bytes.text(name).replace(/(?<=\/\.git\/).*/s, "")))], 20)
}

/** The copies leave most of the disk free. */
async function copy(
  key: Journal.Key,
  way: Transfer.Way,
  names: readonly string[],
): Promise<{ readonly missed: Map<string, unknown>; readonly modes: Map<string, number> }> {
  const { repository } = key
  const [missed, modes] = [new Map<string, unknown>(), new Map<string, number>()]
  const near = await Transfer.near(way.from, Repository.makeFolder(repository, "kept"))
  await mkdir(Kept.folder(key), { mode: 0o700 })
  let room = Headroom.free(repository) / 4
  const large = new Set<string>()
  await Tree.each(names, async (name) => {
    const { size = 0, mode } = (await Tree.stat(way.from, name)) ?? {}
    if (mode) modes.set(name, mode)
    if (size + BLOCK_BYTES > room || (near && size > COPY_BYTES)) large.add(name)
    else room -= size + BLOCK_BYTES
  })
  const failed = async (name: string, error: unknown): Promise<void> => {
    missed.set(name, error)
    await rm(Bytes.file(way.to, name), { force: true })
  }
  const full = Object.assign(new Error("The disk has too little room."), { code: "ENOSPC" })
  await Transfer.copyAll({ ...way, failed, skip: (name) => large.has(name) }, names)
  await Tree.each([...large], (name) => (near ? Transfer.mirror({ ...way, failed }, name) : failed(name, full)))
  return { missed, modes }
}

/** The lease that is held while a run lasts. */
export function turn({ id }: Journal.Key): string {
  return `kept ${id}`
}
