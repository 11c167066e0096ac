export * as Cleanup from "./cleanup.js"

import { Say } from "../schema/say.js"
import type { Cleanup as Result } from "../sdk/rpc.js"
import { Notices } from "./notices.js"
import { Progress } from "./progress.js"
import { Scene } from "./scene.js"
import { Screen } from "./screen.js"
import { Words } from "./words.js"

/** A cleanup removes no more worktrees than its question has room to name. */
const AT_ONCE = 25
/** The lines of the question that are not names. */
const OTHER_LINES = 5

/** Why worktrees go. One that has several reasons is in the first group. */
const reasons = [
  { label: "Merged", input: { merged: true } },
  { label: "Old", input: {} },
  { label: "Empty", input: { empty: true } },
] as const
type Reason = (typeof reasons)[number]
const [, OLD, EMPTY] = reasons

interface Plan {
  readonly due: ReadonlyMap<string, Reason>
  /** The old ones that may have uncommitted changes. */
  readonly dirty: readonly string[]
  readonly total: number
  readonly notes: readonly string[]
}

/** Shows the worktrees that are merged, beyond `keep` or without work, and removes them if the user agrees. */
export async function run(scene: Scene.Info): Scene.Outcome {
  const { rpc, at } = scene.project
  const planned = await Progress.show(scene.context, "Planning the cleanup", plan(scene))
  const { due, notes } = planned
  if (due.size === 0)
    return Words.noted(
      "There is nothing to clean up. A cleanup removes worktrees that are merged, hold no work or are beyond the option keep, unless they are pinned or in use.",
      notes,
    )
  if (notes.length > 0) await scene.dialog.alert({ title: "Some merges may be missed", message: notes.join("\n\n") })
  const only = await agree(scene, planned)
  if (!only) return undefined
  const clean = async (): Promise<string> => {
    // Each goes only for the reason that was shown. The old ones are first: with the others gone,
    // `keep` would have room for some of them.
    const results: Result[] = []
    for (const reason of new Set([OLD, ...reasons])) {
      const some = only.filter((directory) => due.get(directory) === reason)
      if (some.length > 0) results.push(await rpc.cleanup({ only: some, ...reason.input }, at))
    }
    return summary(only, results)
  }
  return Scene.work(scene, "Cleaning up", () => Notices.expecting(only, clean))
}

async function plan({ project: { rpc, at } }: Scene.Info): Promise<Plan> {
  const due = new Map<string, Reason>()
  const notes: string[] = []
  let total = 0
  // In turn, since the first one fetches.
  for (const reason of reasons) {
    const found = await rpc.cleanup({ dryRun: true, ...reason.input }, at)
    for (const directory of found.removed) if (!due.has(directory)) due.set(directory, reason)
    notes.push(...(found.notes ?? []))
    total = found.removed.length + found.kept.length
  }
  const only = [...due.keys()].slice(0, AT_ONCE).filter((directory) => due.get(directory) === OLD)
  const old = only.length > 0 ? (await rpc.list({ only }, at)).worktrees : []
  return { due, total, notes, dirty: old.flatMap((item) => (item.dirty === false ? [] : item.directory)) }
}

/** Returns the worktrees that the user has seen named, and has agreed to. */
async function agree(scene: Scene.Info, planned: Plan): Promise<string[] | undefined> {
  const { due, dirty, total } = planned
  const { context } = scene
  const marked = (directory: string): string => Say.nameOf(directory) + (dirty.includes(directory) ? " (changes)" : "")
  const names = (some: string[]): string =>
    [...Map.groupBy(some, (directory) => due.get(directory)?.label)]
      .map(([label, group]) => `${label}: ${group.map(marked).join(", ")}`)
      .join("\n")
  const only = [...due.keys()].slice(0, AT_ONCE)
  const room = Screen.rows(context) - OTHER_LINES
  while (only.length > 1 && Screen.wrap(names(only), Screen.columns(context)).length > room) only.pop()
  const later = due.size > only.length ? ` Clean up again for ${due.size - only.length} more.` : ""
  const others = new Map([...due].filter(([, reason]) => reason !== EMPTY))
  const mixed = others.size > 0 && only.some((directory) => !others.has(directory))
  const answer = await scene.dialog.confirm({
    title: `Remove ${only.length} of the worktrees?`,
    message: `${names(only)}\n\n${total - due.size} will stay.${later} ${Words.DISCARDS}`,
    label: { confirm: "clean up", ...(mixed && { cancel: "keep empty ones" }) },
  })
  // The second button only asks again, so it is as safe as the "Cancel" whose place it takes.
  return answer ? only : answer === false && mixed ? agree(scene, { ...planned, due: others }) : undefined
}

function summary(named: readonly string[], results: readonly Result[]): string {
  const removed = results.flatMap((result) => result.removed)
  const kept = results.flatMap((result) => result.kept)
  const failed = new Set(kept.flatMap((item) => (item.error ? `${Say.nameOf(item.directory)}: ${item.error}` : [])))
  const told = [...removed, ...kept.flatMap((item) => (item.error ? item.directory : []))]
  const spared = named.filter(
    (directory) => !told.includes(directory) && kept.some((item) => item.directory === directory),
  )
  const back = removed.length > 0 ? ' To get back any work they held, choose "Restore a snapshot".' : ""
  return [
    `Removed ${removed.length} of the worktrees.${back}`,
    ...(spared.length > 0
      ? [`These stay, as they have changed or are in use:\n${Say.lines(spared.map(Say.nameOf))}`]
      : []),
    ...(failed.size > 0 ? [`These could not be removed:\n${Say.lines([...failed])}`] : []),
  ].join("\n\n")
}
