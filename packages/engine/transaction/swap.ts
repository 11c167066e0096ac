export * as Swap from "./swap.js"

import { Effect } from "effect"
import type { Stats } from "node:fs"
import { mkdir, rmdir } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Eviction } from "../process/eviction.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import type { Transaction } from "./transaction.js"

// Files change by renames alone. The new ones are written whole, in the operation's folder. Then the old ones are
// renamed into that folder, and the new ones out of it. So where a file is says how far the step has come.

export interface Input {
  readonly root: string
  /** Files, or whole folders. */
  readonly aside: readonly string[]
  /** How some of them looked when they were judged. If one has changed since, the step fails. */
  readonly judged?: ReadonlyMap<string, Stats | undefined>
  /** Writes the new files under a folder. */
  readonly fill?: (folder: string) => Effect.Effect<unknown, LifecycleError>
  /** The checkout whose uncommitted work they are. */
  readonly source?: string | undefined
  /** What the folder with the old files is called. */
  readonly old?: string
  /** The folders to remove if that leaves them empty. By default, all that the old files were in. */
  readonly vacated?: Iterable<string>
}

/** Moves some files aside, and puts others in place. Returns the print of each of those. */
export const run = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  { root, aside, judged, fill, ...input }: Input,
): Effect.fn.Return<Map<string, string>, LifecycleError> {
  const side = yield* tx.side(root)
  const number = tx.journal.steps.length
  const names = { old: input.old ?? `old-${number}`, fresh: `new-${number}` }
  const [old, fresh] = [path.join(side, names.old), path.join(side, names.fresh)]
  yield* attempt(() => Promise.all([old, fresh].map((folder) => mkdir(folder, { recursive: true }))))
  if (fill) yield* fill(fresh)
  const files = (yield* attempt(() => Tree.leaves(fresh, ""))).filter(Boolean)
  const prints = yield* attempt(() => Print.all(fresh, files, "synced"))
  if (aside.length + files.length === 0) return prints
  const folders = Tree.parents(files)
  const made = yield* attempt(() => Tree.filter(folders, (name) => !Paths.isDirectory(Bytes.file(root, name))))
  const from = input.source
  const source = from ? { root: from, prints: [...(yield* attempt(() => Print.all(from, files)))] } : undefined
  const needed = Array.from(yield* attempt(() => filesAmong(root, aside)), (name) => ({ name }))
  yield* tx.step({ type: "swap", root, side, ...names, aside: [...aside], needed, placed: [...prints], made, source })

  const changed: string[] = []
  const moves = attempt(async () => {
    await moveAll({ from: root, to: old }, aside)
    await Tree.each([...(judged ?? [])], async ([name, was]) => {
      const now = await Tree.stat(old, name)
      if (was?.isFile() && !(["ino", "size", "mtimeMs"] as const).every((field) => was[field] === now?.[field]))
        changed.push(name)
    })
    if (changed.length > 0) return
    const vacated = Array.from(input.vacated ?? Tree.parents(aside))
    // A folder that will have files again stays, as somebody's shell may be in it.
    await Tree.removeEmpty(
      root,
      vacated.filter((name) => !folders.has(name)),
    )
    const displace = (name: string): Promise<void> => rmdir(Bytes.file(root, name))
    await moveAll({ from: fresh, to: root, displace }, files)
    await Promise.all([root, old].map(Tree.sync))
  })
  yield* Eviction.nameHolders(root)(moves)
  if (changed.length > 0)
    return yield* refuse(
      "busy",
      `Somebody is changing ${Bytes.text(changed[0] ?? "")}. Try again.`,
      changed.map(Bytes.text),
    )
  return prints
})

/** Renames a whole folder. */
export function move(tx: Transaction.Info, from: string, to: string): Effect.Effect<void, LifecycleError> {
  return Effect.andThen(
    tx.step({ type: "move", from, to }),
    attempt(() => Transfer.move({ from, to })),
  )
}

/** Records what one of the user's commands has changed, so that `undo` takes that back too. `fill` wrote the old files. */
export const watch = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  root: string,
  fill: (folder: string) => Effect.Effect<unknown, LifecycleError>,
): Effect.fn.Return<(names: readonly string[]) => Effect.Effect<void, LifecycleError>, LifecycleError> {
  const side = yield* tx.side(root)
  const old = `seen-${tx.journal.steps.length}`
  yield* Effect.andThen(
    attempt(() => mkdir(path.join(side, old), { recursive: true })),
    fill(path.join(side, old)),
  )
  return Effect.fnUntraced(function* (names) {
    const [before, after] = yield* attempt(() =>
      Promise.all([Print.all(path.join(side, old), names), Print.all(root, names)]),
    )
    const changed = names.filter((name) => before.get(name) !== after.get(name))
    const aside = changed.filter((name) => before.get(name) !== Print.NONE)
    const placed = Array.from(after).filter(([name, print]) => print !== Print.NONE && print !== before.get(name))
    const needed = aside.flatMap((name) => (before.get(name) === Print.FOLDER ? [] : { name, print: before.get(name) }))
    if (changed.length > 0)
      yield* tx.write({
        step: { type: "swap", root, side, old, fresh: `${old}-new`, aside, needed, placed, made: [], seen: true },
      })
  })
})

/** Copies some files to the operation's folder `old` and changes nothing, so that `undo` gives them back as they are. */
export const note = Effect.fnUntraced(function* (
  tx: Transaction.Info,
  root: string,
  names: readonly string[],
  old: string,
): Effect.fn.Return<void, LifecycleError> {
  const side = yield* tx.side(root)
  const to = path.join(side, old)
  const aside = yield* attempt(async () => filesAmong(root, await inside(root, names)))
  if (aside.length > 0) yield* attempt(() => Transfer.copyAll({ from: root, to }, aside))
  const prints = yield* attempt(() => Print.all(to, aside, "synced"))
  const placed = names.map((name): [string, string] => [name, prints.get(name) ?? Print.NONE])
  const needed = Array.from(prints, ([name, print]) => ({ name, print }))
  yield* tx.write({
    step: { type: "swap", root, side, old, fresh: `${old}-new`, aside, needed, placed, made: [], seen: true },
  })
})

async function filesAmong(root: string, names: readonly string[]): Promise<string[]> {
  const files = new Set<string>()
  await Tree.each(names, async (name) => {
    const stats = await Tree.stat(root, name)
    if (stats?.isFile() || stats?.isSymbolicLink()) files.add(name)
  })
  return names.filter((name) => files.has(name))
}

/** What stands where some files are to go, given the names that go aside first. */
export async function obstacles(
  root: string,
  placing: readonly string[],
  leaving: ReadonlySet<string>,
): Promise<string[]> {
  const found = new Set<string>()
  await Tree.each([...Tree.parents(placing)], async (name) => {
    if ((await Tree.stat(root, name))?.isDirectory() === false && !leaving.has(name)) found.add(name)
  })
  for (const name of await inside(root, placing)) {
    if (!(await Tree.stat(root, name))?.isDirectory()) continue
    for (const leaf of await Tree.leaves(root, name))
      if (!leaving.has(leaf) && !(await Tree.stat(root, leaf))?.isDirectory()) found.add(leaf)
  }
  return [...found]
}

/** Those of some names that lie in real folders. Through a symlink, a name would lead to somebody else's file. */
export async function inside(root: string, names: readonly string[]): Promise<string[]> {
  const broken = new Set<string>()
  await Tree.each(
    [...Tree.parents(names)],
    async (name) => (await Tree.stat(root, name))?.isDirectory() || broken.add(name),
  )
  return names.filter((name) => broken.size === 0 || Tree.parents([name]).isDisjointFrom(broken))
}

/** Moves some names, and makes the folders above them. */
export async function moveAll(way: Transfer.Way, names: readonly string[]): Promise<void> {
  const made = new Set<string>()
  for (const name of names) await Transfer.parents(way, name, made)
  await Tree.each(names, (name) => Transfer.move(way, name))
}
