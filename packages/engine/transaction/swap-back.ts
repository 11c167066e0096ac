export * as SwapBack from "./swap-back.js"

import type { Effect } from "effect"
import { mkdir, utimes } from "node:fs/promises"
import path from "node:path"
import { attempt, type LifecycleError } from "../error.js"
import { Journal } from "../store/journal.js"
import type { Steps } from "../store/steps.js"
import { Bytes } from "../system/bytes.js"
import { Paths } from "../system/paths.js"
import { Print } from "../system/print.js"
import { Transfer } from "../system/transfer.js"
import { Tree } from "../system/tree.js"
import type { Since } from "./since.js"
import { Swap } from "./swap.js"

// The rollback of renames. Where an old file and somebody's later one want the same place, one of them gets it, and
// the other is kept in a folder that `status` names.

const KEPT = {
  found: "The earlier ones are back, and the changed ones are in",
  earlier: "They stay as they are, and may have only a part of its changes. The earlier ones are in",
  copies: "Copies of the earlier ones are in",
}

/** Takes back what is in the place of each new file, and puts the old files back. The person's later work stays. */
export function files(
  journal: Journal.Info,
  step: Steps.Swap,
  { unlocked, committed }: Since.Info,
): Effect.Effect<void, LifecycleError> {
  const { root, side } = step
  const [old, fresh] = [path.join(side, step.old), path.join(side, step.fresh)]
  const prints = new Map(step.placed)
  // What a hook of the operation made of a new file is no work of the person's.
  const byHooks = new Map(
    journal.steps.flatMap((other) => (other.type === "swap" && other.seen && other.root === root ? other.placed : [])),
  )
  const isWork = async (name: string): Promise<boolean> =>
    unlocked &&
    (committed(name) || ![prints.get(name), byHooks.get(name), Print.NONE].includes(await Print.at(root, name)))
  return attempt(async () => {
    if (!Paths.isDirectory(root) || !Paths.isDirectory(side))
      throw new Error(`${Paths.isDirectory(root) ? side : root} is not there`)
    const placed: string[] = []
    await Tree.each([...prints.keys()], async (name) => {
      if (!Paths.exists(Bytes.file(fresh, name)) && !(await isWork(name))) placed.push(name)
    })
    await Swap.moveAll({ from: root, to: fresh }, await Swap.inside(root, placed))
    await Tree.each(placed, async (name) => (await Tree.stat(fresh, name)) ?? mark(fresh, name))
    await Tree.removeEmpty(root, step.made)
    const aside = await Tree.filter(step.aside, (name) => Paths.exists(Bytes.file(old, name)))
    if (unlocked) {
      const blocked = new Set(await Swap.obstacles(root, aside, new Set()))
      const free = aside.filter((name) => !committed(name) && Tree.parents([name]).isDisjointFrom(blocked))
      await Swap.moveAll({ from: old, to: root }, free)
      const keep = keeper(journal, "earlier", side, old, root)
      for (const name of aside)
        for (const leaf of await Tree.leaves(old, name))
          if ((await Print.at(old, leaf)) !== (await Print.at(root, leaf))) await keep(leaf)
    } else await Swap.moveAll({ from: old, to: root, displace: keeper(journal, "found", side, root) }, aside)
    await keepOnlyCopies(journal, step)
    // A build tool may have seen the new files, and goes by their times.
    const now = new Date()
    await Tree.each(await Swap.inside(root, placed), async (name) => {
      if ((await Tree.stat(root, name))?.isFile()) await utimes(Bytes.file(root, name), now, now).catch(() => {})
    })
  })
}

/** A person who saw their work arrive may have discarded it where it came from. */
async function keepOnlyCopies(journal: Journal.Info, { side, source, ...step }: Steps.Swap): Promise<void> {
  if (!source) return
  const fresh = path.join(side, step.fresh)
  const keep = keeper(journal, "copies", side, fresh, source.root)
  for (const [name, print] of source.prints) {
    if ((await Tree.stat(fresh, name))?.isDirectory() !== false || (await Print.at(source.root, name)) === print)
      continue
    await keep(name)
    await mark(fresh, name)
  }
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
      const keep = keeper(journal, "found", step.side, fresh, step.root)
      for (const [name, print] of step.placed) {
        const isMark = now.get(name) === Print.FOLDER && (await Tree.children(fresh, name)).length === 0
        if (now.get(name) === print || now.get(name) === Print.NONE || isMark) continue
        await keep(name)
        await mark(fresh, name)
      }
    }
  })
}

/** Renames a whole folder back. What has been put in the place of its files is kept. */
export function folder(journal: Journal.Info, { from, to }: Steps.Move): Effect.Effect<void, LifecycleError> {
  return attempt(async () => {
    const side = journal.sides.find((known) => Paths.contains(known, to)) ?? Journal.folder(journal)
    if (!Paths.exists(path.dirname(side))) throw new Error(`${side} is not there`)
    if (!Paths.exists(to)) return
    await mkdir(path.dirname(from), { recursive: true })
    await Transfer.move({ from: to, to: from, displace: keeper(journal, "found", side, from) })
  })
}

/** Leaves a mark for a new file that has gone, or a second try would take the old file in the checkout for it. */
function mark(fresh: string, name: string): Promise<unknown> {
  return mkdir(Bytes.file(fresh, name), { recursive: true })
}

/** Moves something of `from` to where it is kept until the person has looked at it. */
function keeper(
  journal: Journal.Info,
  which: keyof typeof KEPT,
  side: string,
  from: string,
  home = from,
): (name: string) => Promise<void> {
  return async (name) => {
    let to = path.join(side, which)
    for (let more = 2; await Tree.stat(to, name); more++) to = path.join(side, `${which}-${more}`)
    const trouble =
      `Some files in ${home} were changed while its ${Journal.noun(journal)} was unfinished. ${KEPT[which]} ${to}. ` +
      "Take what you need, and delete that folder."
    if (!journal.troubles.some((known) => known.path === to)) Journal.append(journal, { trouble, path: to })
    await mkdir(name ? Bytes.file(to, path.posix.dirname(name)) : side, { recursive: true })
    await Transfer.move({ from, to }, name)
  }
}
