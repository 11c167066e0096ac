export * as Swap from "./swap.js"

import { Effect } from "effect"
import type { Stats } from "node:fs"
import { mkdir, rmdir, utimes } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError, refuse } from "../error.js"
import { Eviction } from "../process/eviction.js"
import { Journal } from "../store/journal.js"
import type { Steps } from "../store/steps.js"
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
  yield* tx.step({ type: "swap", root, side, ...names, aside: [...aside], placed: [...prints], made })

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

/** Takes back whatever is in the place of each new file, whoever wrote it, and puts the old files back. */
export function revert(journal: Journal.Info, step: Steps.Swap): Effect.Effect<void, LifecycleError> {
  const { root, side } = step
  const [old, fresh] = [path.join(side, step.old), path.join(side, step.fresh)]
  return attempt(async () => {
    if (!Paths.isDirectory(root) || !Paths.isDirectory(side))
      throw new Error(`${Paths.isDirectory(root) ? side : root} is not there`)
    const placed = await Tree.filter(
      step.placed.map(([name]) => name),
      (name) => !Paths.exists(Bytes.file(fresh, name)),
    )
    await moveAll({ from: root, to: fresh }, await inside(root, placed))
    // One that has been deleted leaves a mark, or a second try would take the old file for it.
    await Tree.each(
      placed,
      async (name) => (await Tree.stat(fresh, name)) ?? mkdir(Bytes.file(fresh, name), { recursive: true }),
    )
    await Tree.removeEmpty(root, step.made)
    const aside = await Tree.filter(step.aside, (name) => Paths.exists(Bytes.file(old, name)))
    await moveAll({ from: old, to: root, displace: displacer(journal, side, root) }, aside)
    // A build tool may have seen the new files, and goes by their times.
    const now = new Date()
    await Tree.each(await inside(root, placed), async (name) => {
      if ((await Tree.stat(root, name))?.isFile()) await utimes(Bytes.file(root, name), now, now).catch(() => {})
    })
  })
}

/** Keeps those of the files that a rollback took back which are not as the operation wrote them. */
export function rescue(journal: Journal.Info): Effect.Effect<void, LifecycleError> {
  return attempt(async () => {
    for (const [at, step] of journal.steps.entries()) {
      if (step.type !== "swap" || !journal.reverted.has(at)) continue
      const fresh = path.join(step.side, step.fresh)
      const now = await Print.all(
        fresh,
        step.placed.map(([name]) => name),
      )
      const keep = displacer(journal, step.side, fresh, step.root)
      for (const [name, print] of step.placed) {
        const isMark = now.get(name) === Print.FOLDER && (await Tree.children(fresh, name)).length === 0
        if (now.get(name) === print || now.get(name) === Print.NONE || isMark) continue
        await keep(name)
        await mkdir(Bytes.file(fresh, name))
      }
    }
  })
}

/** Renames a whole folder. */
export function move(tx: Transaction.Info, from: string, to: string): Effect.Effect<void, LifecycleError> {
  return Effect.andThen(
    tx.step({ type: "move", from, to }),
    attempt(() => Transfer.move({ from, to })),
  )
}

/** Renames it back. What has been put in the place of its files is kept. */
export function moveBack(journal: Journal.Info, { from, to }: Steps.Move): Effect.Effect<void, LifecycleError> {
  return attempt(async () => {
    const side = journal.sides.find((folder) => Paths.contains(folder, to)) ?? Journal.folder(journal)
    if (!Paths.exists(path.dirname(side))) throw new Error(`${side} is not there`)
    if (!Paths.exists(to)) return
    await mkdir(path.dirname(from), { recursive: true })
    await Transfer.move({ from: to, to: from, displace: displacer(journal, side, from) })
  })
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
    if (changed.length > 0)
      yield* tx.write({
        step: { type: "swap", root, side, old, fresh: `${old}-new`, aside, placed, made: [], seen: true },
      })
  })
})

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

async function moveAll(way: Transfer.Way, names: readonly string[]): Promise<void> {
  const made = new Set<string>()
  for (const name of names) await Transfer.parents(way, name, made)
  await Tree.each(names, (name) => Transfer.move(way, name))
}

/** Moves something of `from` to where it is kept until the person has looked at it. */
function displacer(journal: Journal.Info, side: string, from: string, home = from): (name: string) => Promise<void> {
  return async (name) => {
    let to = path.join(side, "found")
    for (let more = 2; await Tree.stat(to, name); more++) to = path.join(side, `found-${more}`)
    const trouble =
      `Some files in ${home} were changed while its ${journal.kind} was unfinished. The earlier ones are back, ` +
      `and the changed ones are in ${to}. Take what you need, and delete that folder.`
    if (!journal.troubles.some((known) => known.path === to)) Journal.append(journal, { trouble, path: to })
    await mkdir(name ? Bytes.file(to, path.posix.dirname(name)) : side, { recursive: true })
    await Transfer.move({ from, to }, name)
  }
}
