export * as Copies from "./copies.js"

import { Clock, Effect, type Scope } from "effect"
import { readFile, rm, truncate } from "node:fs/promises"
import { attempt, type LifecycleError, some } from "../error.js"
import { Repository } from "../git/repository.js"
import type { Target } from "../inventory/target.js"
import { logged } from "../report.js"
import { Compare } from "../snapshot/compare.js"
import { Headroom } from "../store/headroom.js"
import { Journal } from "../store/journal.js"
import { Kept } from "../store/kept.js"
import { Lease } from "../store/lease.js"
import { Bytes } from "../system/bytes.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import { Swap } from "../transaction/swap.js"

// Copies of some of a worktree's files, from before one of the user's commands. Names are in the form of `Bytes`.

/** A larger file gets a second name in place of a copy. That outlives a deleting or replacing, and takes no time. */
const COPY_BYTES = 100 * 1024 ** 2
const BLOCK_BYTES = 4096
const TEXT_BYTES = 1024 ** 2

export interface Info extends Journal.Key {
  readonly root: string
  /** The folder that has them. */
  readonly before: string
  /** What was copied. A file that was missing counts. */
  readonly names: ReadonlySet<string>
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

/** Copies some files. `missed` says why it failed for some. Until `keep`, the end of the scope counts as a kill. */
export const make = Effect.fnUntraced(function* (
  { repository, directory: root }: Target.Info,
  command: string,
  names: readonly string[],
): Effect.fn.Return<Info & { readonly missed: ReadonlyMap<string, unknown> }, LifecycleError, Scope.Scope> {
  const key = { repository, id: Journal.id(yield* Clock.currentTimeMillis) }
  const before = Kept.folder(key, "before")
  if (names.length === 0) return { ...key, root, before, names: new Set(), missed: new Map() }
  yield* Lease.wait(repository, "turn", turn(key), 5)
  const missed = yield* attempt(() => copy(repository, { from: root, to: before }, names)).pipe(
    Effect.tap(() => Kept.store.write(repository, key.id, { directory: root, command })),
    Effect.onError(() => Effect.ignore(attempt(() => rm(Kept.folder(key), { recursive: true, force: true })))),
  )
  return { ...key, root, before, names: new Set(names).difference(missed), missed }
})

/** Those of some names whose files are no longer as their copies. */
export function differing({ root, before, names: all }: Info, names: readonly string[]): Promise<string[]> {
  const found = new Set<string>()
  return Tree.each(names, async (name) => {
    const either = all.has(name) && ((await Tree.stat(root, name)) ?? (await Tree.stat(before, name)))
    if (either && !(await Compare.every([name], () => Compare.same(root, before, name)))) found.add(name)
  }).then(() => names.filter((name) => found.has(name)))
}

/** Cuts back each file that has only had lines added at its end which it had already. */
export async function dropRepeats({ root, before, names }: Info): Promise<void> {
  await Tree.each(await Swap.inside(root, [...names]), async (name) => {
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
  const { root, before } = copies
  if (names.length === 0) return []
  const there = await Swap.inside(root, names)
  if (there.length > 0) await Transfer.copyAll({ from: root, to: aside }, there)
  await Tree.each(there, (name) => rm(Bytes.file(root, name), { recursive: true, force: true }))
  await Transfer.copyAll({ from: before, to: root }, names)
  return differing(copies, names)
}

/** Deletes all but some of them. The caller tells the person of those. */
export const keep = Effect.fnUntraced(function* (
  copies: Info,
  needed: readonly string[],
): Effect.fn.Return<void, LifecycleError> {
  yield* attempt(() => dropOthers(copies, needed))
  yield* Kept.store.remove(copies.repository, copies.id)
  yield* attempt(() => Tree.prune(Kept.folder(copies)))
})

/** Looks at the copies whose command was cut short, and keeps those of the files that have changed. */
export const recover = Effect.fnUntraced(function* (repository: Repository.Info): Effect.fn.Return<void> {
  for (const id of Kept.store.keys(repository))
    if (!Kept.store.peek(repository, id)?.changed)
      yield* settle({ repository, id }).pipe(Effect.scoped, logged(`Could not look at the copies ${id}`))
})

/** What the person has yet to look at of those. */
export function problems(repository: Repository.Info): string[] {
  return Kept.store.keys(repository).flatMap((id) => {
    const key = { repository, id }
    const { directory, command, changed } = Kept.store.peek(repository, id) ?? {}
    if (!directory || Lease.held(repository, "turn", turn(key))) return []
    const what = changed ? `${some(changed.map(Bytes.text), 20)} changed meanwhile` : "files may have changed"
    return `\`${command}\` was cut short in ${directory}, and ${what}. What was there before is in ${Kept.folder(key, "before")}. To end this message, delete ${Kept.folder(key)}.`
  })
}

const settle = Effect.fnUntraced(function* (key: Journal.Key): Effect.fn.Return<void, LifecycleError, Scope.Scope> {
  const { repository, id } = key
  const record = (yield* Lease.take(repository, "turn", turn(key))) && (yield* Kept.store.read(repository, id))
  if (!record || record.changed) return
  const before = Kept.folder(key, "before")
  const names = yield* files(before, yield* attempt(() => Tree.leaves(before, "")))
  const copies = { ...key, root: record.directory, before, names: new Set(names) }
  const changed = (yield* attempt(() => differing(copies, names))).toSorted()
  if (changed.length === 0) return yield* keep(copies, [])
  yield* Kept.store.write(repository, id, { ...record, changed })
  yield* attempt(() => dropOthers(copies, changed))
})

function dropOthers({ before, names }: Info, needed: readonly string[]): Promise<void> {
  return Tree.each([...names.difference(new Set(needed))], (name) => rm(Bytes.file(before, name), { force: true }))
}

/** The copies leave most of the disk free. Returns the failure of each file that has none. */
async function copy(
  repository: Repository.Info,
  way: Transfer.Way,
  names: readonly string[],
): Promise<Map<string, unknown>> {
  const near = await Transfer.near(way.from, Repository.makeFolder(repository, "kept"))
  let room = Headroom.free(repository) / 4
  const large = new Set<string>()
  await Tree.each(names, async (name) => {
    const size = (await Tree.stat(way.from, name))?.size ?? 0
    if (size + BLOCK_BYTES > room || (near && size > COPY_BYTES)) large.add(name)
    else room -= size + BLOCK_BYTES
  })
  const missed = new Map<string, unknown>()
  const failed = async (name: string, error: unknown): Promise<void> => {
    missed.set(name, error)
    await rm(Bytes.file(way.to, name), { force: true })
  }
  const full = Object.assign(new Error("The disk has too little room."), { code: "ENOSPC" })
  await Transfer.copyAll({ ...way, failed, skip: (name) => large.has(name) }, names)
  await Tree.each([...large], (name) => (near ? Transfer.mirror({ ...way, failed }, name) : failed(name, full)))
  return missed
}

function turn({ id }: Journal.Key): string {
  return `kept ${id}`
}
